"""Work out before a tight loop the part of each address that stays the same.

    base + (row + (sext(j - 1) << 2))    =>    (base + row) + (wide_j << 2) - 4

An address is taken apart into a sum of terms, and put together again with the fixed ones first. The sum goes through
an extension only where the ranges of the counters show that nothing wraps. Left alone, the JIT would move the base
outwards, and so compute the whole address in every round.
"""

from dataclasses import dataclass
from typing import Final

from anycc.ir.builder import MAX_OFFSET
from anycc.ir.cfg import order_blocks, split_edge
from anycc.ir.function import Block, Function, Inst
from anycc.ir.loops import Loop, Loops
from anycc.ir.ops import OPS, Op
from anycc.ir.types import Ty
from anycc.opt.bits import has_constant
from anycc.opt.duplication import copy_inst
from anycc.opt.emitter import Emitter
from anycc.opt.ranges import Ranges

_LARGEST_LOOP: Final = 120
_MOST_BASES: Final = 8  # each takes a register
_MOST_TERMS: Final = 6
_MAX_FACTOR: Final = 1 << 24
_MAX_DEPTH: Final = 8


@dataclass(eq=False, slots=True)
class _Sum:
    """An I32 among the terms stands for its sign extension."""

    terms: dict[Inst, int]  # with their factors
    constant: int = 0


def regroup_loop_addresses(fn: Function) -> bool:
    if fn.pointer is not Ty.I64:
        return False
    loops = Loops(fn)
    tight = [loop for loop in loops.tight_loops() if len(loop.header.preds) == 2]
    tight = [loop for loop in tight if sum(len(block.insts) for block in loop.blocks) <= _LARGEST_LOOP]
    if not tight:
        return False
    ranges = Ranges(loops)
    rewriters = [_Rewriter(fn, loop, ranges) for loop in tight]
    rewriters = [rewriter for rewriter in rewriters if rewriter.plan()]
    for rewriter in rewriters:
        rewriter.rewrite()
    if rewriters:
        order_blocks(fn)
        fn.apply_forwards()
    return len(rewriters) > 0


class _Rewriter(Emitter):
    def __init__(self, fn: Function, loop: Loop, ranges: Ranges) -> None:
        super().__init__(fn)
        self.loop = loop
        self.ranges = ranges
        self.entry = 1 if loop.header.preds[0] in loop.blocks else 0
        self.inside = {inst for block in loop.blocks for inst in block.phis + block.insts}
        self.varying = {phi for block in loop.blocks for phi in block.phis}
        self.sums: dict[Inst, _Sum] = {}  # by access
        self.before: list[Inst] = []
        self.hoisted: dict[Inst, Inst] = {}
        self.widened: dict[Inst, Inst] = {}

    def plan(self) -> bool:
        bases: list[dict[Inst, int]] = []
        for block in self.loop.blocks:
            for inst in block.insts:
                if not OPS[inst.op].pure or OPS[inst.op].may_trap or any(arg in self.varying for arg in inst.args):
                    self.varying.add(inst)
                if not Op.LOAD <= inst.op <= Op.STORE or block.cold or inst.args[0] not in self.inside:
                    continue
                total = _Sum({})
                self._add(total, inst.args[0], 1, block, _MAX_DEPTH)
                base = {term: factor for term, factor in total.terms.items() if term not in self.varying}
                fits = len(total.terms) <= _MOST_TERMS and abs(total.constant + inst.imm) < MAX_OFFSET
                if fits and base and len(total.terms) - len(base) <= 1 and (base in bases or len(bases) < _MOST_BASES):
                    self.sums[inst] = total
                    if base not in bases:
                        bases.append(base)
        return len(self.sums) > 0

    def _add(self, total: _Sum, value: Inst, factor: int, block: Block, depth: int) -> None:
        op = value.op
        args = value.args
        if op is Op.CONST and abs(value.imm >> 1) < _MAX_FACTOR:
            total.constant += factor * value.imm
            return
        if depth > 0 and value in self.varying and (value.ty is Ty.I64 or self.ranges.cannot_wrap(value, block)):
            if op is Op.ADD or op is Op.SUB:
                self._add(total, args[0], factor, block, depth - 1)
                self._add(total, args[1], factor if op is Op.ADD else -factor, block, depth - 1)
                return
            scale = 1 if op is Op.SEXT else _scale_of(value)
            if 0 < scale * abs(factor) < _MAX_FACTOR:
                self._add(total, args[0], factor * scale, block, depth - 1)
                return
        total.terms[value] = total.terms.get(value, 0) + factor

    def rewrite(self) -> None:
        for block in self.loop.blocks:
            insts = block.insts
            block.insts = []
            for inst in insts:
                if inst in self.sums:
                    self._rebuild(inst, self.sums[inst], block)
                block.insts.append(inst)
        for counter, wide in self.widened.items():
            self._replace_counter(counter, wide)
        header = self.loop.header
        split_edge(header.preds[self.entry], header).insts[:0] = self.before

    def _rebuild(self, access: Inst, total: _Sum, block: Block) -> None:
        self.position = access.position
        self.out = self.before
        address = self.const(Ty.I64, 0)
        for term, factor in total.terms.items():
            if term not in self.varying:
                address = self._plus(address, self._hoist(term), factor)
        for term, factor in total.terms.items():
            if term in self.varying:
                wide = self._widen(term)
                self.out = block.insts
                address = self._plus(address, wide, factor)
        access.args[0] = address
        access.imm += total.constant

    def _plus(self, address: Inst, term: Inst, factor: int) -> Inst:
        return self.binary(Op.ADD, address, self.with_const(Op.MUL, self.resize(term, Ty.I64, True), factor))

    def _hoist(self, value: Inst) -> Inst:
        if value not in self.inside:
            return value
        if value not in self.hoisted:
            self.hoisted[value] = copy_inst(value, [self._hoist(arg) for arg in value.args])
            self.before.append(self.hoisted[value])
        return self.hoisted[value]

    def _widen(self, value: Inst) -> Inst:
        """The loop's own counter gets a twin of 64 bits."""
        if value.ty is Ty.I64 or value not in self.loop.header.phis or not self.ranges.is_counter(value):
            return value
        if value not in self.widened:
            self.widened[value] = Inst(Op.PHI, Ty.I64, [])
        return self.widened[value]

    def _replace_counter(self, counter: Inst, wide: Inst) -> None:
        header = self.loop.header
        self.out = self.before
        start = self.resize(counter.args[self.entry], Ty.I64, True)
        following = Inst(Op.ADD, Ty.I64, [wide, self.const(Ty.I64, counter.args[1 - self.entry].args[1].imm)])
        latch = header.preds[1 - self.entry]
        latch.insts.insert(len(latch.insts) - 1, following)
        wide.args = [start, following] if self.entry == 0 else [following, start]
        header.phis[header.phis.index(counter)] = wide
        self._widen_test(counter, wide)
        # Each use narrows it for itself, as a value of the header would become a second counter on rotation.
        for block in self.loop.blocks:
            self.out = []
            for inst in block.insts:
                if inst.op is Op.SEXT and inst.args[0] is counter:
                    inst.forward = wide
                    continue
                if counter in inst.args:
                    narrow = self.resize(wide, Ty.I32)
                    inst.args = [narrow if arg is counter else arg for arg in inst.args]
                self.out.append(inst)
            block.insts = self.out
        counter.forward = Inst(Op.TRUNC, Ty.I32, [wide])
        header.insts.insert(0, counter.forward)

    def _widen_test(self, counter: Inst, wide: Inst) -> None:
        insts = self.loop.header.insts
        branch = insts.pop()
        test = branch.args[0]
        if counter in test.args:
            bound = test.args[1 if test.args[0] is counter else 0]
            is_fixed = bound not in self.varying
            self.out = self.before if is_fixed else insts
            bound = self.resize(self._hoist(bound) if is_fixed else bound, Ty.I64, True)
            self.out = insts
            branch.args[0] = self.emit(test.op, Ty.I32, [wide if arg is counter else bound for arg in test.args])
        insts.append(branch)


def _scale_of(value: Inst) -> int:
    """What a product or a shift multiplies by, or 0."""
    if has_constant(value, Op.SHL) and 0 <= value.args[1].imm < 24:
        return 1 << value.args[1].imm
    return value.args[1].imm if has_constant(value, Op.MUL) and 0 < value.args[1].imm < _MAX_FACTOR else 0
