"""Make a pure call once, before a loop whose test would repeat it: `for (i = 0; i < strlen(s); i++)`."""

from anycc.ir.cfg import order_blocks, split_edge
from anycc.ir.function import Block, Function, Inst
from anycc.ir.loops import Loop, Loops
from anycc.ir.ops import CAUGHT, OPS, VOLATILE, Op
from anycc.opt.memory import writes_memory


def hoist_invariant_calls(fn: Function) -> bool:
    headers = [block for block in fn.blocks if len(block.preds) == 2 and any(_is_pure_call(i) for i in block.insts)]
    if not any(block.heads_loop() for block in headers):
        return False
    loops = Loops(fn)
    writing: set[Loop] = set()
    for loop in loops.loops:
        if any(writes_memory(inst) or inst.flags & VOLATILE for block in loop.blocks for inst in block.insts):
            writing.add(loop)
        if loop in writing and loop.parent is not None:
            writing.add(loop.parent)
    candidates = set(headers)
    changed = False
    for loop in loops.loops:
        if loop.header in candidates and loop not in writing and len(loop.latches) == 1:
            changed = _hoist(loop.header, loop.latches[0]) or changed
    if changed:
        order_blocks(fn)
    return changed


def _is_pure_call(inst: Inst) -> bool:
    return inst.op is Op.CALL and not writes_memory(inst) and not inst.flags & CAUGHT


def _hoist(header: Block, latch: Block) -> bool:
    """The header runs whenever the loop is entered, so nothing is done that would not have been."""
    varying = set(header.phis)
    for inst in header.insts:
        can_move = OPS[inst.op].pure or inst.op is Op.LOAD or _is_pure_call(inst)
        if not can_move or any(arg in varying for arg in inst.args):
            varying.add(inst)
    fixed = [inst for inst in header.insts if inst not in varying]
    if not any(_is_pure_call(inst) for inst in fixed):
        return False
    header.insts = [inst for inst in header.insts if inst in varying]
    split_edge(header.preds[1 if header.preds[0] is latch else 0], header).insts[:0] = fixed
    return True
