"""Keep in a register what an innermost loop keeps updating in one place, such as a global or `p->total`.

The stores stay, so memory is always right. The loads go, as each would wait for the store of the round before.
"""

from dataclasses import dataclass
from typing import Final

from anycc.ir.cfg import order_blocks, split_edge
from anycc.ir.function import Block, Function, Inst
from anycc.ir.loops import Loop, Loops
from anycc.ir.ops import OPS, VOLATILE, Op
from anycc.ir.ssa import promote_variables
from anycc.ir.types import SCALARS, Ty
from anycc.opt.duplication import copy_inst
from anycc.opt.memory import is_plain_access, may_overlap, writes_memory

_LARGEST_LOOP: Final = 200
_MOST_PLACES: Final = 8


@dataclass(eq=False, slots=True)
class _Place:
    load: Inst  # the first
    variable: int

    def is_used_by(self, inst: Inst) -> bool:
        load = self.load
        return (
            is_plain_access(inst)
            and inst.args[0] is load.args[0]
            and inst.imm == load.imm
            and inst.scalar is load.scalar
        )

    def is_disturbed_by(self, inst: Inst) -> bool:
        if inst.op is Op.STORE and not inst.flags & VOLATILE:
            return not self.is_used_by(inst) and may_overlap(inst, self.load)
        return writes_memory(inst) or inst.flags & VOLATILE != 0

    def reload(self) -> list[Inst]:
        load = copy_inst(self.load, list(self.load.args))
        return [load, Inst(Op.SET, Ty.VOID, [load], self.variable)]


def carry_places(fn: Function) -> bool:
    if len(fn.blocks) < 2:
        return False
    loops = Loops(fn)
    plans: dict[Loop, list[_Place]] = {}
    count = 0
    for loop in loops.loops:
        if loop.is_innermost and not loop.header.cold and len(loop.header.preds) == len(loop.latches) + 1:
            places = _find_places(loops, loop, count)
            count += len(places)
            if places:
                plans[loop] = places
    if not plans:
        return False
    for loop, places in plans.items():
        entry = [pred for pred in loop.header.preds if pred not in loop.latches][0]
        before = split_edge(entry, loop.header)
        for place in places:
            before.insts[:0] = place.reload()
        for block in loop.blocks:
            _rewrite(block, places)
    order_blocks(fn)
    promote_variables(fn, count)
    return True


def _find_places(loops: Loops, loop: Loop, first_variable: int) -> list[_Place]:
    insts = [inst for block in loop.blocks for inst in block.insts]
    if len(insts) > _LARGEST_LOOP:
        return []
    stores = [inst for inst in insts if inst.op is Op.STORE]
    if not stores:
        return []
    inside = set(insts + [phi for block in loop.blocks for phi in block.phis])
    places: list[_Place] = []
    for load in insts:
        if load.op is Op.LOAD and load.args[0] not in inside and SCALARS[load.scalar].size >= 4:
            place = _Place(load, first_variable + len(places))
            is_new = len(places) < _MOST_PLACES and not any(other.is_used_by(load) for other in places)
            is_updated = place.is_used_by(load) and any(place.is_used_by(store) for store in stores)
            if is_new and is_updated and _can_carry(loops, loop, place):
                places.append(place)
    return places


def _can_carry(loops: Loops, loop: Loop, place: _Place) -> bool:
    """A place that can always be read may be disturbed now and then. Any other must be read on entry anyway."""
    disturbing = [block for block in loop.blocks if any(place.is_disturbed_by(inst) for inst in block.insts)]
    if _is_always_readable(place.load):
        return len(disturbing) <= 2 and not any(loops.runs_in_every_round(loop, block) for block in disturbing)
    insts = loop.header.insts
    return not disturbing and place.load in insts and _only_computes(insts[: insts.index(place.load)])


def _only_computes(insts: list[Inst]) -> bool:
    return all(OPS[inst.op].pure or is_plain_access(inst) for inst in insts)


def _is_always_readable(load: Inst) -> bool:
    base = load.args[0]
    data = base.symbol.data if base.op is Op.ADDRESS and base.imm == 0 and base.symbol is not None else None
    size = base.imm if base.op is Op.SLOT else data.size if data is not None else 0
    return 0 <= load.imm <= size - SCALARS[load.scalar].size


def _rewrite(block: Block, places: list[_Place]) -> None:
    out: list[Inst] = []
    stale: list[_Place] = []
    for inst in block.insts:
        used = [place for place in places if place.is_used_by(inst)]
        for place in list(stale):
            if place in used or inst is block.insts[-1]:
                stale.remove(place)
                out.extend([] if inst.op is Op.STORE else place.reload())
        if used and inst.op is Op.LOAD:
            inst.forward = Inst(Op.GET, inst.ty, [], used[0].variable)
            out.append(inst.forward)
            continue
        out.append(inst)
        if used:
            out.append(Inst(Op.SET, Ty.VOID, [inst.args[1]], used[0].variable))
        stale.extend([place for place in places if place not in stale and place.is_disturbed_by(inst)])
    block.insts = out
