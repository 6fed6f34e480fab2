"""Join the loads of neighbouring bytes that a portable program shifts together.

p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]    =>    bswap(load i32 [p])
"""

from dataclasses import dataclass
from typing import Final

from anycc.ir.function import Function, Inst
from anycc.ir.ops import UNALIGNED, VOLATILE, Op
from anycc.ir.types import TYPES, Scalar, Ty
from anycc.opt.bits import has_constant, possible_ones
from anycc.opt.dead_code import count_uses
from anycc.opt.emitter import Emitter, integer_scalar
from anycc.opt.memory import writes_memory

_MAX_DEPTH: Final = 10


@dataclass(eq=False, slots=True)
class _Byte:
    load: Inst
    shift: int


def widen_loads(fn: Function) -> bool:
    return any(inst.scalar is Scalar.U8 for block in fn.blocks for inst in block.insts) and _Widener(fn).run()


class _Widener(Emitter):
    def __init__(self, fn: Function) -> None:
        super().__init__(fn)
        self.uses = count_uses(fn)
        self.first_fresh = 0  # the id after the last write to memory, or the block's first

    def run(self) -> bool:
        changed = False
        for block in self.fn.blocks:
            self.out.clear()
            self.first_fresh = block.insts[0].id
            for inst in block.insts:
                self.out.append(inst)
                if inst.op is Op.OR or inst.op is Op.ADD or inst.op is Op.XOR:
                    # The parts of a sum are widened first, but keep their operands for the whole to see.
                    parts: list[_Byte] = []
                    if self._gather(inst, 0, _MAX_DEPTH, parts) and len(parts) in (2, 4, 8):
                        self.position = inst.position
                        inst.forward = self._widen(inst.ty, parts)
                        changed = changed or inst.forward is not None
                elif inst.op > Op.LOAD and writes_memory(inst):
                    self.first_fresh = inst.id + 1
            block.insts[:] = self.out
        if changed:
            self.fn.apply_forwards()
        return changed

    def _gather(self, value: Inst, shift: int, depth: int, parts: list[_Byte]) -> bool:
        if value.id < self.first_fresh or depth == 0 or (depth < _MAX_DEPTH and self.uses[value.id] > 1):
            return False
        if value.op is Op.LOAD:
            parts.append(_Byte(value, shift))
            return value.scalar is Scalar.U8 and not value.flags & VOLATILE
        if value.op is Op.OR or value.op is Op.ADD or value.op is Op.XOR:
            return all(self._gather(arg, shift, depth - 1, parts) for arg in value.args)
        if value.op is Op.ZEXT or (value.op is Op.SEXT and possible_ones(value.args[0]) >= 0):
            start = len(parts)
            found = self._gather(value.args[0], shift, depth - 1, parts)
            return found and all(part.shift - shift < 32 for part in parts[start:])
        if has_constant(value, Op.SHL) and 0 <= value.args[1].imm < TYPES[value.ty].bits:
            return self._gather(value.args[0], shift + value.args[1].imm, depth - 1, parts)
        return False

    def _widen(self, ty: Ty, parts: list[_Byte]) -> Inst | None:
        parts.sort(key=lambda part: part.shift)
        size = len(parts)
        lowest = parts[0]
        step = 1 if parts[1].load.imm > lowest.load.imm else -1
        for index, part in enumerate(parts):
            in_line = part.load.args[0] is lowest.load.args[0] and part.load.imm == lowest.load.imm + step * index
            if not in_line or part.shift != lowest.shift + 8 * index or part.shift >= TYPES[ty].bits:
                return None
        swaps = (step < 0) != self.fn.module.model.big_endian
        if swaps and size == 2:
            return None  # Two loads, a shift and an or are no slower.
        scalar = integer_scalar(size)
        value = self.load(scalar, lowest.load.args[0], min(lowest.load.imm, parts[-1].load.imm), UNALIGNED)
        if swaps:
            value = self.unary(Op.BSWAP, value.ty, value)
        value = self.resize(value, ty)
        return self.with_const(Op.SHL, value, lowest.shift) if lowest.shift else value
