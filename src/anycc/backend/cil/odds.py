"""Which way a branch seldom goes, for the methods that the JIT optimises without a profile."""

from anycc.ir.function import Block, Function
from anycc.ir.loops import Loops
from anycc.ir.ops import Op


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
    if _calls(if_true) != _calls(if_false):
        return if_true if _calls(if_true) else if_false
    return None


def _calls(block: Block) -> bool:
    return len(block.preds) == 1 and block.calls_function()
