"""Shorten the path by which one round of a one-block loop waits for the round before.

- A load of what the last round stored, as `a[i - 1]` after `a[i]`, becomes a phi.
- In `min(min(carried, a), b)`, the carried value is compared last.
"""

from typing import Final

from anycc.ir.cfg import order_blocks, split_edge
from anycc.ir.function import Block, Function, Inst, resolve_operands
from anycc.ir.ops import OPS, Op
from anycc.ir.types import SCALARS
from anycc.lib.std.intrinsics import wrap_sub
from anycc.opt.algebra import counts
from anycc.opt.bits import has_constant
from anycc.opt.duplication import copy_inst
from anycc.opt.emitter import Emitter
from anycc.opt.memory import is_plain_access

_MAX_LOOP_SIZE: Final = 200
_MAX_DEPTH: Final = 6
_MAX_DISTANCE: Final = 1 << 20
_UNRELATED: Final = 1 << 40


def shorten_recurrences(fn: Function) -> bool:
    blocks = [block for block in fn.blocks if len(block.preds) == 2 and block in block.preds]
    changed = False
    for block in blocks:
        if len(block.insts) <= _MAX_LOOP_SIZE:
            changed = _Loop(fn, block).run() or changed
    if changed:
        order_blocks(fn)
        fn.apply_forwards()
    return changed


class _Loop(Emitter):
    def __init__(self, fn: Function, block: Block) -> None:
        super().__init__(fn)
        self.block = block
        self.back = block.preds.index(block)
        self.inside = set(block.phis + block.insts)

    def run(self) -> bool:
        block = self.block
        effects = [inst for inst in block.insts[:-1] if not OPS[inst.op].pure]
        if all(is_plain_access(inst) for inst in effects):
            self._carry_stores(effects)
        carries = len(self.out) > 0
        if carries:
            split_edge(block.preds[1 - self.back], block).insts[:0] = self.out
            block.insts = [inst for inst in block.insts if inst.forward is None]
        return self._reorder_extremes() or carries

    def _carry_stores(self, accesses: list[Inst]) -> None:
        stores = [store for store in accesses if store.op is Op.STORE]
        for index, load in enumerate(accesses):
            if load.op is not Op.LOAD or SCALARS[load.scalar].size < 4 or not stores:
                continue
            store = stores[-1]
            if accesses.index(stores[0]) < index or store.scalar is not load.scalar:
                continue
            if self._distance(load.args[0], store.args[0], _MAX_DEPTH) + load.imm == store.imm:
                self.position = load.position
                values = [self.load(load.scalar, self._at_start(load.args[0]), load.imm, load.flags), store.args[1]]
                if self.back == 0:
                    values.reverse()
                load.forward = Inst(Op.PHI, load.ty, values)
                self.block.phis.append(load.forward)

    def _distance(self, later: Inst, now: Inst, depth: int) -> int:
        """The constant by which `later` in the next round exceeds `now` in this one, or _UNRELATED."""
        if later is now and later not in self.inside:
            return 0
        if depth == 0:
            return _UNRELATED
        if now in self.inside and has_constant(now, Op.ADD):
            return _sum(self._distance(later, now.args[0], depth - 1), wrap_sub(0, now.args[1].imm))
        if later not in self.inside:
            return _UNRELATED
        if has_constant(later, Op.ADD):
            return _sum(self._distance(later.args[0], now, depth - 1), later.args[1].imm)
        if later.op is Op.PHI:
            is_counter = later is now and counts(later, self.back)
            return _sum(later.args[self.back].args[1].imm, 0) if is_counter else _UNRELATED
        if later.op is not now.op or not OPS[later.op].pure or OPS[later.op].may_trap or not later.args:
            return _UNRELATED
        distances = [self._distance(a, b, depth - 1) for a, b in zip(later.args, now.args)]
        if later.op is Op.ADD:
            return _sum(distances[0], distances[1])
        if has_constant(later, Op.SHL) and 0 <= later.args[1].imm <= 8 and distances[1] == 0:
            return _sum(distances[0] << later.args[1].imm, 0)
        return 0 if all(distance == 0 for distance in distances) else _UNRELATED

    def _at_start(self, value: Inst) -> Inst:
        if value not in self.inside:
            return value
        if value.op is Op.PHI:
            return value.args[1 - self.back]
        return self.place(copy_inst(value, [self._at_start(arg) for arg in value.args]))

    def _reorder_extremes(self) -> bool:
        block = self.block
        for phi in block.phis:
            resolve_operands(phi)
        carried = {phi for phi in block.phis if phi.args[self.back].op is Op.SELECT}
        if not carried:
            return False
        changed = False
        self.out = []
        for inst in block.insts:
            resolve_operands(inst)
            changed = self._put_carried_last(inst, carried) or changed
            self.out.append(inst)
            if any(arg in carried for arg in inst.args):
                carried.add(inst)
        block.insts = self.out
        return changed

    def _put_carried_last(self, outer: Inst, carried: set[Inst]) -> bool:
        kind = _extreme_of(outer)
        if not kind:
            return False
        inner, other = _carried_first(outer, carried)
        if _extreme_of(inner) != kind or inner not in carried or other in carried:
            return False
        late, early = _carried_first(inner, carried)
        if early in carried:
            return False
        self.position = outer.position
        outer.args = self._choice(kind, late, self.emit(Op.SELECT, outer.ty, self._choice(kind, early, other)))
        return True

    def _choice(self, kind: int, a: Inst, b: Inst) -> list[Inst]:
        test = self.binary(Op.SLT if abs(kind) == 1 else Op.ULT, a, b)
        return [test, a, b] if kind < 0 else [test, b, a]


def _sum(a: int, b: int) -> int:
    return a + b if -_MAX_DISTANCE < a < _MAX_DISTANCE and -_MAX_DISTANCE < b < _MAX_DISTANCE else _UNRELATED


def _extreme_of(value: Inst) -> int:
    """Negative for the lesser of two integers and positive for the greater: 1 if signed, else 2. Otherwise 0."""
    if value.op is not Op.SELECT or not Op.SLT <= value.args[0].op <= Op.ULE:
        return 0
    test = value.args[0]
    kind = 1 if test.op <= Op.SLE else 2
    if value.args[1] is test.args[0] and value.args[2] is test.args[1]:
        return -kind
    return kind if value.args[1] is test.args[1] and value.args[2] is test.args[0] else 0


def _carried_first(select: Inst, carried: set[Inst]) -> tuple[Inst, Inst]:
    a, b = select.args[1], select.args[2]
    return (a, b) if a in carried else (b, a)
