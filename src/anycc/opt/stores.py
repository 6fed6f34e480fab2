"""Stores that a later one overwrites unseen, and stores that a loop reads back in its next round."""

from typing import Final

from anycc.ir.cfg import order_blocks, split_edge
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import OPS, VOLATILE, Op
from anycc.ir.types import SCALARS
from anycc.opt.emitter import Emitter
from anycc.opt.memory import may_overlap

_MAX_TRACKED: Final = 16
_MAX_LOOP_SIZE: Final = 200


def _is_plain_access(inst: Inst) -> bool:
    return Op.LOAD <= inst.op <= Op.STORE and not inst.flags & VOLATILE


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
            if not _is_plain_access(inst):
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


def carry_stores_around_loops(fn: Function) -> bool:
    """In a loop of one block, a load of what the last round stored at a fixed place becomes a phi."""
    loops = [block for block in fn.blocks if len(block.preds) == 2 and block in block.preds]
    if not loops:
        return False
    fn.number()
    changed = False
    for block in loops:
        effects = [inst for inst in block.insts[:-1] if not OPS[inst.op].pure]
        if len(block.insts) <= _MAX_LOOP_SIZE and all(_is_plain_access(inst) for inst in effects):
            changed = _carry(fn, block, effects) or changed
    if changed:
        order_blocks(fn)
        fn.apply_forwards()
    return changed


def _carry(fn: Function, block: Block, accesses: list[Inst]) -> bool:
    back = block.preds.index(block)
    emitter = Emitter(fn)
    for index, load in enumerate(accesses):
        if load.op is not Op.LOAD or load.args[0].home == block.index or SCALARS[load.scalar].size < 4:
            continue
        writers = [store for store in accesses if store.op is Op.STORE and may_overlap(store, load)]
        if len(writers) == 1 and writers[0] in accesses[index:] and writers[0].scalar is load.scalar:
            if _same_place(writers[0], load):
                emitter.position = load.position
                values = [emitter.load(load.scalar, load.args[0], load.imm, load.flags), writers[0].args[1]]
                if back == 0:
                    values.reverse()
                load.forward = Inst(Op.PHI, load.ty, values)
                block.phis.append(load.forward)
    if emitter.out:
        block.insts = [inst for inst in block.insts if inst.forward is None]
        before = split_edge(block.preds[1 - back], block)
        before.insts = emitter.out + before.insts
    return len(emitter.out) > 0
