"""The least and the greatest that an I32 can be, as far as the counters of loops and its own bits show."""

from dataclasses import dataclass
from typing import Final

from anycc.ir.function import Block, Inst
from anycc.ir.loops import Loop, Loops
from anycc.ir.ops import Op
from anycc.ir.types import Ty
from anycc.opt.algebra import counts
from anycc.opt.bits import has_constant, possible_ones

_LEAST: Final = -0x80000000
_GREATEST: Final = 0x7FFFFFFF
_MAX_DEPTH: Final = 6

Range = tuple[int, int]


@dataclass(eq=False, slots=True)
class _Counter:
    loop: Loop
    in_body: Range  # once the header's test has passed
    anywhere: Range


class Ranges:
    def __init__(self, loops: Loops) -> None:
        self._loops = loops
        self._counters: dict[Inst, _Counter] = {}
        for loop in reversed(loops.loops):
            last = loop.header.insts[-1]
            if len(loop.header.preds) == 2 and last.op is Op.BRANCH and last.args[0].op in (Op.SLT, Op.SLE):
                self._find_counter(loop, last.args[0], 0)
                self._find_counter(loop, last.args[0], 1)

    def is_counter(self, phi: Inst) -> bool:
        """Does it move by a constant towards the other operand of its header's test, and never wrap?"""
        return phi in self._counters

    def cannot_wrap(self, value: Inst, block: Block) -> bool:
        """Does this operation give its exact result, when that is used in `block`?"""
        return _fits(self._exact(value, block, _MAX_DEPTH))

    def _find_counter(self, loop: Loop, test: Inst, side: int) -> None:
        header = loop.header
        phi = test.args[side]
        inside = [self._loops.contains(loop, succ.index) for succ in header.succs]
        if phi.ty is not Ty.I32 or phi not in header.phis or inside[0] == inside[1]:
            return
        back = 0 if self._loops.contains(loop, header.preds[0].index) else 1
        if not counts(phi, back):
            return
        step = phi.args[back].args[1].imm
        stays_below = inside[0] == (side == 0)
        gap = 1 if inside[0] == (test.op is Op.SLT) else 0  # between the last value in the body and the bound
        first_low, first_high = self._of(phi.args[1 - back], header.preds[1 - back], _MAX_DEPTH)
        bound_low, bound_high = self._of(test.args[1 - side], header, _MAX_DEPTH)
        if stays_below and step > 0:
            in_body = (first_low, bound_high - gap)
            anywhere = (first_low, max(first_high, bound_high - gap + step))
        elif not stays_below and step < 0:
            in_body = (bound_low + gap, first_high)
            anywhere = (min(first_low, bound_low + gap + step), first_high)
        else:
            return
        if _fits(anywhere) and in_body[0] <= in_body[1]:
            self._counters[phi] = _Counter(loop, in_body, anywhere)

    def _of(self, value: Inst, block: Block, depth: int) -> Range:
        if value.op is Op.CONST:
            return (value.imm, value.imm)
        counter = self._counters.get(value)
        if counter is not None:
            has_passed = block is not counter.loop.header and self._loops.contains(counter.loop, block.index)
            return counter.in_body if has_passed else counter.anywhere
        exact = self._exact(value, block, depth)
        if _fits(exact):
            return exact
        ones = possible_ones(value)
        return (0, ones) if ones >= 0 else (_LEAST, _GREATEST)

    def _exact(self, value: Inst, block: Block, depth: int) -> Range:
        """Of a sum or a product, before it is cut to 32 bits. For anything else, a range that does not fit."""
        op = value.op
        is_shift = has_constant(value, Op.SHL) and 0 <= value.args[1].imm < 31
        if depth == 0 or not (Op.ADD <= op <= Op.MUL or is_shift):
            return (_LEAST - 1, _GREATEST + 1)
        low, high = self._of(value.args[0], block, depth - 1)
        other_low, other_high = self._of(value.args[1], block, depth - 1)
        if is_shift:
            return (low << other_low, high << other_low)
        if op is Op.MUL:
            corners = [low * other_low, low * other_high, high * other_low, high * other_high]
            return (min(corners), max(corners))
        return (low + other_low, high + other_high) if op is Op.ADD else (low - other_high, high - other_low)


def _fits(bounds: Range) -> bool:
    return bounds[0] >= _LEAST and bounds[1] <= _GREATEST
