"""Give a loop that only fills or copies memory a short cut.

On the way in, a guard works out how many times the loop will go round. If that is enough, one FILL or COPY
does those iterations, and the loop starts with its counters moved on. The loop itself stays, to finish, and
to serve short counts and overlapping copies; so nothing after it changes.
"""

from typing import Final

from anycc.ir.cfg import end_with_branch, end_with_jump, order_blocks, split_edge
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import OPS, VOLATILE, Op
from anycc.ir.types import SCALARS, Ty
from anycc.lib.std.intrinsics import unsigned_shr, wrap_mul
from anycc.opt.algebra import has_constant
from anycc.opt.bits import exact_log2
from anycc.opt.emitter import Emitter

_LEAST_BYTES: Final = 32
_MOST_BYTES: Final = 1 << 30
_MAX_LOOP_SIZE: Final = 24
_MAX_STEP: Final = 1 << 16
_NOT_LINEAR: Final = 1 << 40


def shortcut_loops(fn: Function) -> None:
    headers = [block for block in fn.blocks if len(block.preds) == 2 and block.phis and _latch(block) is not None]
    if not headers:
        return
    fn.number()
    changed = False
    for header in headers:
        latch = _latch(header)
        if latch is not None and _Shortcut(fn, header, latch).run():
            changed = True
    if changed:
        order_blocks(fn)


def _latch(header: Block) -> Block | None:
    """The last block of a loop of one or two."""
    for pred in header.preds:
        if pred is header or (len(pred.preds) == 1 and pred.preds[0] is header):
            return pred
    return None


class _Shortcut(Emitter):
    def __init__(self, fn: Function, header: Block, latch: Block) -> None:
        super().__init__(fn)
        self.header = header
        self.blocks = [header] if latch is header else [header, latch]
        self.back = header.preds.index(latch)
        self.insts = [inst for block in self.blocks for inst in block.insts[:-1]]
        self.steps: dict[Inst, int] = {}  # how much each of the loop's values grows in one iteration

    def run(self) -> bool:
        exits = [block for block in self.blocks if len(block.succs) > 1]
        effects = [inst for inst in self.insts if not OPS[inst.op].pure or OPS[inst.op].may_trap]
        if len(exits) != 1 or len(self.insts) > _MAX_LOOP_SIZE or not self._find_steps():
            return False
        if exits[0].insts[-1].op is not Op.BRANCH or not self._is_idiom(effects):
            return False
        test = exits[0].insts[-1].args[0]
        stays = exits[0].succs[0] in self.blocks
        if self._counter_side(test, stays) < 0:
            return False
        self.position = effects[-1].position
        self._build(test, stays, effects)
        return True

    def _step(self, value: Inst) -> int:
        return self.steps.get(value, 0)

    def _find_steps(self) -> bool:
        for phi in self.header.phis:
            following = phi.args[self.back]
            if not has_constant(following, Op.ADD) or following.args[0] is not phi:
                return False
            if not -_MAX_STEP <= following.args[1].imm <= _MAX_STEP:
                return False
            self.steps[phi] = following.args[1].imm
        for inst in self.insts:
            step = self._derive_step(inst)
            self.steps[inst] = step if -_MAX_STEP <= step <= _MAX_STEP else _NOT_LINEAR
        return True

    def _derive_step(self, inst: Inst) -> int:
        """An extension counts as linear here, and the guard checks that it was."""
        steps = [self._step(arg) for arg in inst.args]
        if not OPS[inst.op].pure or _NOT_LINEAR in steps:
            return _NOT_LINEAR
        if inst.op is Op.ADD or inst.op is Op.SUB:
            return steps[0] + steps[1] if inst.op is Op.ADD else steps[0] - steps[1]
        if inst.op is Op.SEXT or inst.op is Op.ZEXT:
            return steps[0]
        if has_constant(inst, Op.SHL) and 0 <= inst.args[1].imm <= 3:
            return steps[0] << inst.args[1].imm
        return 0 if all(step == 0 for step in steps) else _NOT_LINEAR

    def _is_idiom(self, effects: list[Inst]) -> bool:
        if not 0 < len(effects) <= 2 or effects[-1].op is not Op.STORE:
            return False
        store = effects[-1]
        value = store.args[1]
        size = SCALARS[store.scalar].size
        step = self._step(store.args[0])
        if abs(step) != size or any(effect.flags & VOLATILE for effect in effects):
            return False
        if len(effects) == 2:
            is_load = value is effects[0] and value.op is Op.LOAD and SCALARS[value.scalar].size == size
            return is_load and self._step(value.args[0]) == step
        if size == 1:
            return self._step(value) == 0
        mask = unsigned_shr(-1, 64 - 8 * size)
        return value.op is Op.CONST and value.imm & mask == wrap_mul(value.imm & 0xFF, 0x0101010101010101) & mask

    def _sides(self, test: Inst) -> list[Inst]:
        return test.args if Op.EQ <= test.op <= Op.ULE else [test, self.const(Ty.I32, 0)]

    def _counter_side(self, test: Inst, stays: bool) -> int:
        """Which operand of the test moves towards the other, which stands still; or -1."""
        steps = [self._step(side) for side in self._sides(test)]
        side = 0 if steps[1] == 0 else 1
        if steps[1 - side] != 0 or steps[side] == _NOT_LINEAR or exact_log2(abs(steps[side])) < 0:
            return -1
        if not Op.SLT <= test.op <= Op.ULE:
            return side if stays == (test.op is not Op.EQ) else -1
        is_below = stays == (side == 0)
        return side if is_below == (steps[side] > 0) else -1

    def _at(self, value: Inst, rounds: Inst) -> Inst:
        """What `value` is after the loop has gone round so many times."""
        if value not in self.steps:
            return value
        if value.op is Op.PHI:
            moved = self.with_const(Op.MUL, self.resize(rounds, value.ty), self.steps[value])
            return self.binary(Op.ADD, value.args[1 - self.back], moved)
        copy = Inst(value.op, value.ty, [self._at(arg, rounds) for arg in value.args], value.imm, self.position)
        copy.symbol = value.symbol
        return self.place(copy)

    def _build(self, test: Inst, stays: bool, effects: list[Inst]) -> None:
        entry = split_edge(self.header.preds[1 - self.back], self.header)
        guard = split_edge(entry.preds[0], entry)
        guard.insts = []
        guard.succs = []
        entry.preds = []
        self.out = guard.insts
        size = SCALARS[effects[-1].scalar].size
        side = self._counter_side(test, stays)
        counter = self._sides(test)[side]
        start = self.const(counter.ty, 0)
        ends = [self._at(counter, start), self._at(self._sides(test)[1 - side], start)]
        if self._step(counter) > 0:
            ends.reverse()
        distance = self.binary(Op.SUB, ends[0], ends[1])
        rounds = self.with_const(Op.SHR, distance, exact_log2(abs(self._step(counter))))
        spare = self.with_const(Op.SUB, rounds, _LEAST_BYTES // size)
        guard = self._require(guard, self.with_const(Op.ULT, spare, _MOST_BYTES // size), entry)
        enters = self.with_const(Op.NE if stays else Op.EQ, self._at(test, start), 0)
        guard = self._require(guard, enters, entry)
        last = self.with_const(Op.SUB, rounds, 1)
        for value in [counter] + [effect.args[0] for effect in effects]:
            if self._is_extended(value):
                moved = self.binary(Op.SUB, self._at(value, last), self._at(value, start))
                expected = self.with_const(Op.MUL, self.resize(last, value.ty), self._step(value))
                guard = self._require(guard, self.binary(Op.EQ, moved, expected), entry)
        lowest = start if self._step(effects[-1].args[0]) > 0 else last
        places = [self.with_const(Op.ADD, self._at(effect.args[0], lowest), effect.imm) for effect in effects]
        length = self.with_const(Op.MUL, self.resize(rounds, self.fn.pointer), size)
        if len(places) == 2:
            for index in range(2):
                apart = self.binary(Op.SUB, places[index], places[1 - index])
                guard = self._require(guard, self.binary(Op.ULE, length, apart), entry)
            self.emit(Op.COPY, Ty.VOID, [places[1], places[0], length])
        else:
            byte = self.reinterpret(self._at(effects[0].args[1], start), Ty.I32)
            self.emit(Op.FILL, Ty.VOID, [places[0], self.with_const(Op.AND, byte, 0xFF), length])
        for phi in self.header.phis:
            phi.args.append(self._at(phi, rounds))
        end_with_jump(guard, self.header)

    def _is_extended(self, value: Inst) -> bool:
        if self._step(value) == 0 or value.op is Op.PHI:
            return False
        return value.op is Op.SEXT or value.op is Op.ZEXT or any(self._is_extended(arg) for arg in value.args)

    def _require(self, block: Block, condition: Inst, otherwise: Block) -> Block:
        following = Block()
        end_with_branch(block, condition, following, otherwise, 0, self.position)
        self.out = following.insts
        return following
