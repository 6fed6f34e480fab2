"""Copying blocks for some of their predecessors, as jump threading does.

The blocks first trade their ties to the rest of the function for variables: phis, their successors'
phis, and values that other blocks use. Copies and edges are then free to make, and `finish` rebuilds SSA.
"""

from anycc.ir.cfg import order_blocks
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import Op
from anycc.ir.ssa import promote_variables
from anycc.ir.types import Ty


def copy_inst(inst: Inst, args: list[Inst]) -> Inst:
    copy = Inst(inst.op, inst.ty, args, inst.imm, inst.position)
    copy.scalar = inst.scalar
    copy.flags = inst.flags
    copy.symbol = inst.symbol
    copy.table = inst.table
    return copy


class Duplicator:
    def __init__(self, fn: Function, originals: list[Block]) -> None:
        self.fn = fn
        self.variable_count = 0
        for block in originals:
            self._demote_phis(block)
            for succ in block.succs:
                self._demote_phis(succ)
        self._demote_shared_values(originals)

    def _new_variable(self) -> int:
        self.variable_count += 1
        return self.variable_count - 1

    def _demote_phis(self, block: Block) -> None:
        """Each phi becomes, in place, a read of a variable that the predecessors assign."""
        if not block.phis:
            return
        for phi in block.phis:
            phi.op = Op.GET
            phi.imm = self._new_variable()
            for place, pred in enumerate(block.preds):
                _insert_last(pred, Inst(Op.SET, Ty.VOID, [phi.args[place]], phi.imm))
            phi.args = []
        block.insts = block.phis + block.insts
        block.phis = []

    def _demote_shared_values(self, originals: list[Block]) -> None:
        variable_of = [-1] * self.fn.number()
        is_original = [False] * len(self.fn.blocks)
        for block in originals:
            is_original[block.index] = True
        shared: list[Inst] = []
        for block in self.fn.blocks:
            rebuilt: list[Inst] = []
            for inst in block.insts:
                for place, arg in enumerate(inst.args):
                    if is_original[arg.home] and arg.home != block.index and arg.op > Op.PHI:
                        inst.args[place] = self._read(arg, variable_of, shared)
                        rebuilt.append(inst.args[place])
                rebuilt.append(inst)
            block.insts = rebuilt
        for block in self.fn.blocks:
            for phi in block.phis:
                for place, arg in enumerate(phi.args):
                    if is_original[arg.home] and arg.op > Op.PHI and arg.id >= 0:
                        phi.args[place] = self._read(arg, variable_of, shared)
                        _insert_last(block.preds[place], phi.args[place])
        for value in shared:
            _insert_last(self.fn.blocks[value.home], Inst(Op.SET, Ty.VOID, [value], variable_of[value.id]))

    def _read(self, value: Inst, variable_of: list[int], shared: list[Inst]) -> Inst:
        if variable_of[value.id] < 0:
            variable_of[value.id] = self._new_variable()
            shared.append(value)
        return Inst(Op.GET, value.ty, [], variable_of[value.id])

    def copy(self, original: Block) -> Block:
        """A block with the same instructions, and no edges yet."""
        copies: dict[Inst, Inst] = {}
        block = Block()
        for inst in original.insts:
            copies[inst] = copy_inst(inst, [copies.get(arg, arg) for arg in inst.args])
            block.insts.append(copies[inst])
        return block

    def finish(self) -> None:
        order_blocks(self.fn)
        promote_variables(self.fn, self.variable_count)


def _insert_last(block: Block, inst: Inst) -> None:
    block.insts.insert(len(block.insts) - 1, inst)
