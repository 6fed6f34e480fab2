"""Mark the blocks that rarely run: those bound for an error, and those behind an unlikely branch."""

from anycc.ir.function import Block, Function
from anycc.ir.module import COLD
from anycc.ir.ops import Op


def mark_cold_blocks(fn: Function) -> bool:
    for block in reversed(fn.blocks):
        block.cold = block.index > 0 and _leads_to_error(block)
    # A loop is hot whatever led into it, but for a hint.
    behind_hint = [False] * len(fn.blocks)
    for block in fn.blocks:
        if block.index > 0:
            if all(p.index >= block.index or behind_hint[p.index] or _is_unlikely(p, block) for p in block.preds):
                behind_hint[block.index] = True
                block.cold = True
    return False


def _leads_to_error(block: Block) -> bool:
    if block.insts[-1].op > Op.RETURN:
        return True
    for inst in block.insts:
        if inst.symbol is not None and inst.symbol.flags & COLD:
            return True
    return len(block.succs) > 0 and all(succ.index > block.index and succ.cold for succ in block.succs)


def _is_unlikely(source: Block, target: Block) -> bool:
    last = source.insts[-1]
    return last.op is Op.BRANCH and last.imm != 0 and (last.imm < 0) == (target is source.succs[0])
