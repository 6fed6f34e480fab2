"""Keeping SSA form where control can arrive in the middle of an expression.

In `a + setjmp(buffer)`, or in a statement expression with a label, an operand is computed before a block that
other edges lead to, so it no longer dominates its use. Passing it through a variable gives it the phis it needs.
"""

from anycc.ir.builder import Builder, Variable
from anycc.ir.function import Block, Inst
from anycc.ir.ops import Op, is_leaf
from anycc.ir.types import Ty


def pass_values_through_variables(builder: Builder) -> None:
    """Do that for every value that is used outside its own block. All blocks must have ended."""
    blocks = _reachable(builder.fn.blocks[0])
    homes = {inst: block for block in blocks for inst in block.insts}
    variables: dict[Inst, Variable] = {}
    for block in blocks:
        rewritten: list[Inst] = []
        for inst in block.insts:
            for index, operand in enumerate(inst.args):
                if not is_leaf(operand.op) and homes.get(operand) is not block:
                    if operand not in variables:
                        variables[operand] = builder.variable(operand.ty)
                    inst.args[index] = Inst(Op.GET, operand.ty, [], variables[operand].number)
                    rewritten.append(inst.args[index])
            rewritten.append(inst)
        block.insts = rewritten
    for value, variable in variables.items():
        home = homes.get(value)
        if home is not None:
            home.insts.insert(len(home.insts) - 1, Inst(Op.SET, Ty.VOID, [value], variable.number))


def _reachable(entry: Block) -> list[Block]:
    blocks = [entry]
    seen = {entry}
    done = 0
    while done < len(blocks):
        for successor in blocks[done].succs:
            if successor not in seen:
                seen.add(successor)
                blocks.append(successor)
        done += 1
    return blocks
