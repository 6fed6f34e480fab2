"""Loops of one or two blocks whose counters move by constants, and short cuts through them.

On the way in, guards work out how many times the loop will go round. If that is enough, a short cut does those
iterations at once, and the loop starts with its counters moved on. The loop itself stays, to finish, and to
serve short counts and overlapping arrays; so nothing after it changes.

A load from a fixed place, such as a row's pointer or a struct's length, counts as unchanging: a guard checks that
the short cut does not write there.
"""

from typing import Final

from anycc.ir.cfg import end_with_branch, end_with_jump, split_edge
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import OPS, Op
from anycc.ir.types import SCALARS, Ty
from anycc.opt.algebra import counts
from anycc.opt.bits import exact_log2, has_constant
from anycc.opt.duplication import copy_inst
from anycc.opt.emitter import Emitter
from anycc.opt.memory import is_plain_access

NOT_LINEAR: Final = 1 << 40
_MOST_ROUNDS: Final = 1 << 27  # so that no array's length overflows
_MAX_LOOP_SIZE: Final = 40
_MAX_STEP: Final = 1 << 16


class CountedLoop(Emitter):
    """Also emits the short cut: `begin`, any guards, the work, then `end`."""

    def __init__(self, fn: Function, header: Block, latch: Block) -> None:
        super().__init__(fn)
        self.header = header
        self.blocks = [header] if latch is header else [header, latch]
        self.back = header.preds.index(latch)
        self.insts = [inst for block in self.blocks for inst in block.insts[:-1]]
        self.effects = [inst for inst in self.insts if not OPS[inst.op].pure or OPS[inst.op].may_trap]
        self.fixed_loads: list[Inst] = []  # `analyse` takes them out of the effects
        self.steps: dict[Inst, int] = {}  # how much each of the loop's values grows in one iteration
        self.carried: list[Inst] = []  # the phis that are not counters
        self.exit = header if len(header.succs) > 1 else latch
        self.guard = header  # the block being written
        self.entry = header  # where a failed guard goes
        self.rounds = self.const(Ty.I32, 0)

    def analyse(self) -> bool:
        """Is it a counted loop that only computes, loads and stores?"""
        exits = [block for block in self.blocks if len(block.succs) > 1]
        if len(exits) != 1 or self.exit.insts[-1].op is not Op.BRANCH or len(self.insts) > _MAX_LOOP_SIZE:
            return False
        if not self.effects or not all(is_plain_access(inst) for inst in self.effects):
            return False
        for phi in self.header.phis:
            self._set_step(phi, phi.args[self.back].args[1].imm if counts(phi, self.back) else NOT_LINEAR)
            if self.steps[phi] == NOT_LINEAR:
                self.carried.append(phi)
        has_stored = False
        for inst in self.insts:
            has_stored = has_stored or inst.op is Op.STORE
            # The guards load early. After a store, an address that was itself loaded might not be valid that early.
            if inst.op is Op.LOAD and self.step(inst.args[0]) == 0 and not (has_stored and inst.args[0] in self.steps):
                self.steps[inst] = 0
                self.fixed_loads.append(inst)
            else:
                self._set_step(inst, self._derive_step(inst))
        self.effects = [inst for inst in self.effects if inst not in self.fixed_loads]
        return len(self.effects) > 0 and self._counter_side() >= 0

    def step(self, value: Inst) -> int:
        return self.steps.get(value, 0)

    def _set_step(self, value: Inst, step: int) -> None:
        self.steps[value] = step if -_MAX_STEP <= step <= _MAX_STEP else NOT_LINEAR

    def _derive_step(self, inst: Inst) -> int:
        """An extension counts as linear here, and the guard checks that it was."""
        steps = [self.step(arg) for arg in inst.args]
        if not OPS[inst.op].pure or NOT_LINEAR in steps:
            return NOT_LINEAR
        if inst.op is Op.ADD or inst.op is Op.SUB:
            return steps[0] + steps[1] if inst.op is Op.ADD else steps[0] - steps[1]
        if inst.op is Op.SEXT or inst.op is Op.ZEXT:
            return steps[0]
        if has_constant(inst, Op.SHL) and 0 <= inst.args[1].imm <= 3:
            return steps[0] << inst.args[1].imm
        return 0 if all(step == 0 for step in steps) else NOT_LINEAR

    def _stays_if_true(self) -> bool:
        return self.exit.succs[0] in self.blocks

    def _sides(self) -> list[Inst]:
        test = self.exit.insts[-1].args[0]
        return test.args if Op.EQ <= test.op <= Op.ULE else [test, self.const(Ty.I32, 0)]

    def _counter_side(self) -> int:
        """Which operand of the exit's test moves towards the other, which stands still; or -1."""
        op = self.exit.insts[-1].args[0].op
        steps = [self.step(side) for side in self._sides()]
        side = 0 if steps[1] == 0 else 1
        if steps[1 - side] != 0 or steps[side] == NOT_LINEAR or exact_log2(abs(steps[side])) < 0:
            return -1
        if not Op.SLT <= op <= Op.ULE:
            return side if self._stays_if_true() == (op is not Op.EQ) else -1
        is_below = self._stays_if_true() == (side == 0)
        return side if is_below == (steps[side] > 0) else -1

    def at_start(self, value: Inst) -> Inst:
        return self._at(value, self.const(Ty.I32, 0))

    def _at(self, value: Inst, rounds: Inst) -> Inst:
        """What `value` is after the loop has gone round so many times."""
        if value not in self.steps:
            return value
        if value.op is Op.PHI:
            moved = self.with_const(Op.MUL, self.resize(rounds, value.ty), self.steps[value])
            return self.binary(Op.ADD, value.args[1 - self.back], moved)
        return self.place(copy_inst(value, [self._at(arg, rounds) for arg in value.args]))

    def begin(self, least: int, multiple: int) -> None:
        """Start a short cut over at least so many elements. It sets `rounds`."""
        self.entry = split_edge(self.header.preds[1 - self.back], self.header)
        self.guard = split_edge(self.entry.preds[0], self.entry)
        self.guard.insts = []
        self.guard.succs = []
        self.entry.preds = []
        self.out = self.guard.insts
        self.position = self.effects[-1].position
        side = self._counter_side()
        counter = self._sides()[side]
        ends = [self.at_start(counter), self.at_start(self._sides()[1 - side])]
        if self.step(counter) > 0:
            ends.reverse()
        rounds = self.with_const(Op.SHR, self.binary(Op.SUB, ends[0], ends[1]), exact_log2(abs(self.step(counter))))
        self.require(self.with_const(Op.ULT, self.with_const(Op.SUB, rounds, least), _MOST_ROUNDS))
        first_test = self.at_start(self.exit.insts[-1].args[0])
        self.require(self.with_const(Op.NE if self._stays_if_true() else Op.EQ, first_test, 0))
        self.rounds = self.with_const(Op.AND, rounds, -multiple)
        last = self.with_const(Op.SUB, self.rounds, 1)
        for value in [counter] + [effect.args[0] for effect in self.effects]:
            if self._is_extended(value):
                moved = self.binary(Op.SUB, self._at(value, last), self.at_start(value))
                expected = self.with_const(Op.MUL, self.resize(last, value.ty), self.step(value))
                self.require(self.binary(Op.EQ, moved, expected))
        for store in self.effects:
            for load in self.fixed_loads if store.op is Op.STORE else []:
                self.require_apart(load, store)

    def length(self, access: Inst) -> Inst:
        """Of all that a load or store touches in the short cut, in bytes."""
        count = self.const(Ty.I32, 1) if access in self.fixed_loads else self.rounds
        return self.with_const(Op.MUL, self.resize(count, self.fn.pointer), SCALARS[access.scalar].size)

    def _is_extended(self, value: Inst) -> bool:
        if self.step(value) == 0 or value.op is Op.PHI:
            return False
        return value.op is Op.SEXT or value.op is Op.ZEXT or any(self._is_extended(arg) for arg in value.args)

    def lowest_address(self, access: Inst) -> Inst:
        """Of all that a load or store touches in the short cut."""
        address = access.args[0]
        first = (
            self.at_start(address)
            if self.step(address) >= 0
            else self._at(address, self.with_const(Op.SUB, self.rounds, 1))
        )
        return self.with_const(Op.ADD, first, access.imm)

    def require(self, condition: Inst) -> None:
        following = Block()
        end_with_branch(self.guard, condition, following, self.entry, 0, self.position)
        self.guard = following
        self.out = following.insts

    def require_apart(self, one: Inst, other: Inst) -> None:
        first, second = self.lowest_address(one), self.lowest_address(other)
        self.require(self.binary(Op.ULE, self.length(one), self.binary(Op.SUB, second, first)))
        self.require(self.binary(Op.ULE, self.length(other), self.binary(Op.SUB, first, second)))

    def end(self, carried: Inst | None = None) -> None:
        """Enter the loop, with the new value of its one carried phi if it has one."""
        for phi in self.header.phis:
            phi.args.append(carried if carried is not None and phi in self.carried else self._at(phi, self.rounds))
        end_with_jump(self.guard, self.header)


def find_counted_loops(fn: Function) -> list[CountedLoop]:
    loops: list[CountedLoop] = []
    for header in fn.blocks:
        if len(header.preds) == 2 and header.phis and not header.cold:
            for latch in header.preds:
                if latch is header or (len(latch.preds) == 1 and latch.preds[0] is header):
                    loop = CountedLoop(fn, header, latch)
                    if loop.analyse():
                        loops.append(loop)
    return loops
