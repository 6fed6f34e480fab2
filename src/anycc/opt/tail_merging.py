"""Move the instructions that all of a block's predecessors end with into the block itself.

    p: x = add a, 4; jump b            b: v = phi(p: a, q: c)
    q: y = add c, 4; jump b     =>        z = add v, 4
    b: z = phi(p: x, q: y)

An interpreter that repeats its dispatch after every opcode shrinks most, and the JIT has less to compile.
"""

from anycc.ir.function import Block, Function, Inst, resolve
from anycc.ir.ops import CAUGHT, Op, is_leaf
from anycc.opt.dead_code import count_uses


def merge_tails(fn: Function) -> bool:
    joins = [block for block in fn.blocks if len(block.preds) > 1 and all(len(pred.succs) == 1 for pred in block.preds)]
    if not joins:
        return False
    uses = count_uses(fn)
    changed = False
    for block in joins:
        moved: list[Inst] = []
        while block not in block.preds and _move_one(block, uses, moved):
            changed = True
        moved.reverse()
        block.insts[:0] = moved
    if changed:
        fn.apply_forwards()
    return changed


def _is_alike(a: Inst, b: Inst) -> bool:
    same_kind = a.op is b.op and a.ty is b.ty and a.scalar is b.scalar and len(a.args) == len(b.args)
    return same_kind and a.imm == b.imm and a.flags == b.flags and a.symbol is b.symbol


def _phi_of(block: Block, values: list[Inst]) -> Inst | None:
    for phi in block.phis:
        if all(resolve(arg) is values[place] for place, arg in enumerate(phi.args)):
            return phi
    return None


def _move_one(block: Block, uses: list[int], moved: list[Inst]) -> bool:
    if any(len(pred.insts) < 2 for pred in block.preds):
        return False
    copies = [pred.insts[-2] for pred in block.preds]
    first = copies[0]
    if first.op is Op.ALLOCA or first.op is Op.UNWOUND or first.flags & CAUGHT:
        return False
    if not all(_is_alike(first, copy) for copy in copies):
        return False
    result = _phi_of(block, copies)
    if any(uses[copy.id] != (0 if result is None else 1) for copy in copies):
        return False
    columns = [[resolve(copy.args[index]) for copy in copies] for index in range(len(first.args))]
    if not _may_merge_operands(block, columns, 0 if result is None else 1):
        return False
    first.args = [_merge_operand(block, column, uses) for column in columns]
    for pred in block.preds:
        pred.insts.pop(len(pred.insts) - 2)
    if result is not None:
        block.phis.remove(result)
        result.forward = first
        uses[first.id] = uses[result.id]
    moved.append(first)
    return True


def _is_uniform(column: list[Inst]) -> bool:
    return all(value is column[0] for value in column)


def _may_merge_operands(block: Block, columns: list[list[Inst]], phis_saved: int) -> bool:
    """No more values may be live into the block than one extra, and no constant may become a variable."""
    phis_needed = 0
    for column in columns:
        if any(value.ty is not column[0].ty for value in column):
            return False
        if not _is_uniform(column) and _phi_of(block, column) is None:
            if any(is_leaf(value.op) and value.op is not Op.PARAM for value in column):
                return False
            phis_needed += 1
    return phis_needed <= phis_saved + (1 if len(block.preds) > 2 else 0)


def _merge_operand(block: Block, column: list[Inst], uses: list[int]) -> Inst:
    if _is_uniform(column):
        if column[0].id >= 0:
            uses[column[0].id] -= len(column) - 1
        return column[0]
    phi = _phi_of(block, column)
    if phi is None:
        phi = Inst(Op.PHI, column[0].ty, column)
        phi.id = len(uses)
        phi.home = block.index
        uses.append(0)
        block.phis.append(phi)
    else:
        for value in column:
            if value.id >= 0:
                uses[value.id] -= 1
    uses[phi.id] += 1
    return phi
