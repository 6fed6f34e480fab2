"""Which way a choice seldom goes, where the JIT has no profile to tell it."""

from anycc.ir.chances import LEAST_LIMIT, overflowing_side
from anycc.ir.function import Block, Function, Inst
from anycc.ir.loops import Loops
from anycc.ir.ops import Op
from anycc.lib.std.intrinsics import wrap_sub


def rare_successors(fn: Function) -> list[Block | None]:
    """By block. The JIT has its own guess for a branch that closes or leaves a loop."""
    loops = Loops(fn)
    rare: list[Block | None] = [None] * len(fn.blocks)
    for block in fn.blocks:
        loop = loops.innermost[block.index]
        if loop is not None and block.insts[-1].op is Op.BRANCH:
            if all(succ.index > block.index and loops.contains(loop, succ.index) for succ in block.succs):
                rare[block.index] = _rare_successor(block)
    return rare


def _rare_successor(block: Block) -> Block | None:
    if_true, if_false = block.succs[0], block.succs[1]
    branch = block.insts[-1]
    if branch.imm:
        return if_false if branch.imm > 0 else if_true
    if if_true.cold != if_false.cold:
        return if_true if if_true.cold else if_false
    overflowing = overflowing_side(branch.args[0])
    if overflowing >= 0:
        return block.succs[overflowing]
    if _calls(if_true) != _calls(if_false):
        return if_true if _calls(if_true) else if_false
    return None


def saturates(select: Inst) -> bool:
    """A value seldom passes the limit that it is cut to, so a branch is well predicted, and beats a mask."""
    test = select.args[0]
    limits = [arm.imm for arm in select.args[1:] if arm.op is Op.CONST]
    if len(limits) != 1 or -LEAST_LIMIT < limits[0] < LEAST_LIMIT or not Op.SLT <= test.op <= Op.ULE:
        return False
    return any(bound.op is Op.CONST and -1 <= wrap_sub(bound.imm, limits[0]) <= 1 for bound in test.args)


def _calls(block: Block) -> bool:
    return len(block.preds) == 1 and block.calls_function()
