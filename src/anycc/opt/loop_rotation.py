"""Move a loop's test to its end, with a copy before the loop: `while (c) s` becomes `if (c) do s while (c)`.

The JIT often leaves such a loop entered in the middle, and then shuffles registers on every round.
"""

from typing import Final

from anycc.ir.cfg import add_edge
from anycc.ir.function import Function
from anycc.ir.loops import Loop, Loops
from anycc.ir.ops import Op
from anycc.opt.duplication import Duplicator

_MAX_COPIED: Final = 8


def rotate_loops(fn: Function) -> bool:
    if len(fn.blocks) < 4:
        return False
    loops = Loops(fn)
    headers = [loop.header for loop in loops.tight_loops() if _tests_first(loop, loops)]
    if not headers:
        return False
    entries = [[pred for pred in header.preds if pred.index < header.index][0] for header in headers]
    # A loop that follows straight on another's test waits, as its way in is about to change.
    rotated = set(headers)
    chosen = [index for index, entry in enumerate(entries) if entry not in rotated]
    duplicator = Duplicator(fn, [headers[index] for index in chosen])
    for index in chosen:
        header = headers[index]
        entry = entries[index]
        copy = duplicator.copy(header)
        for succ in header.succs:
            add_edge(copy, succ)
        entry.succs[entry.succs.index(header)] = copy
        copy.preds.append(entry)
        header.preds.remove(entry)
    duplicator.finish()
    return True


def _tests_first(loop: Loop, loops: Loops) -> bool:
    header = loop.header
    if header.cold or header.insts[-1].op is not Op.BRANCH or len(header.insts) > _MAX_COPIED or len(header.preds) != 2:
        return False
    inside = [succ for succ in header.succs if loops.contains(loop, succ.index)]
    latch = header.preds[0] if header.preds[0].index >= header.index else header.preds[1]
    return len(inside) == 1 and len(latch.succs) == 1 and len(inside[0].preds) == 1
