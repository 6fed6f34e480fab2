"""Remove the stores that a later one overwrites unseen."""

from typing import Final

from anycc.ir.function import Function, Inst
from anycc.ir.ops import OPS, Op
from anycc.ir.types import SCALARS
from anycc.opt.memory import is_plain_access, may_overlap

_MAX_TRACKED: Final = 16


def _same_place(a: Inst, b: Inst) -> bool:
    return a.args[0] is b.args[0] and a.imm == b.imm and SCALARS[a.scalar].size == SCALARS[b.scalar].size


def remove_dead_stores(fn: Function) -> bool:
    changed = False
    for block in fn.blocks:
        if len(block.insts) <= 2:
            continue
        later: list[Inst] = []  # stores that nothing reads before they happen
        kept: list[Inst] = []
        for inst in reversed(block.insts):
            if not is_plain_access(inst):
                if later and not OPS[inst.op].pure:
                    later = []
            elif inst.op is Op.LOAD:
                later = [store for store in later if not may_overlap(store, inst)]
            elif any(_same_place(store, inst) for store in later):
                continue
            elif len(later) < _MAX_TRACKED:
                later.append(inst)
            kept.append(inst)
        if len(kept) < len(block.insts):
            kept.reverse()
            block.insts = kept
            changed = True
    return changed
