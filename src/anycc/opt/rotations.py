"""Recognise the ways in which C spells a rotation."""

from typing import Final

from anycc.ir.function import Inst
from anycc.ir.ops import Op
from anycc.ir.types import TYPES, Ty
from anycc.opt.bits import has_constant, possible_ones
from anycc.opt.emitter import Emitter

LOW_HALF: Final = 0xFFFFFFFF


def rotation(emitter: Emitter, op: Op, a: Inst, b: Inst) -> Inst | None:
    """Of `a | b` or `a ^ b`. With counts of zero the latter is no rotation, so its counts must be constants."""
    left, right = (a, b) if a.op is Op.SHL else (b, a)
    if left.op is not Op.SHL or right.op is not Op.SHR or left.args[0] is not right.args[0]:
        return None
    count = left.args[1]
    if _complete(count, right.args[1], TYPES[a.ty].bits) and (op is Op.OR or count.op is Op.CONST):
        return emitter.binary(Op.ROTL, left.args[0], count)
    return None


def rotation_of_low_half(emitter: Emitter, value: Inst) -> Inst | None:
    """The low half of an I64, where portable code rotates 32 bits in an `unsigned long`."""
    if value.op is not Op.OR:
        return None
    left, right = (value.args[0], value.args[1]) if value.args[0].op is Op.SHL else (value.args[1], value.args[0])
    if not has_constant(left, Op.SHL) or not has_constant(right, Op.SHR) or left.args[1].imm + right.args[1].imm != 32:
        return None
    source = right.args[0]
    is_masked = has_constant(source, Op.AND) and source.args[1].imm == LOW_HALF and source.args[0] is left.args[0]
    if is_masked or (source is left.args[0] and possible_ones(source) >> 32 == 0):
        return emitter.binary(Op.ROTL, emitter.resize(source, Ty.I32), left.args[1])
    return None


def _complete(one: Inst, other: Inst, bits: int) -> bool:
    """Do two counts add up to the width? A count outside it may be taken modulo the width."""
    if one.op is Op.CONST and other.op is Op.CONST:
        return one.imm + other.imm == bits
    one = _modulo(one, bits)
    other = _modulo(other, bits)
    return _negated(one, bits) is other or _negated(other, bits) is one


def _modulo(count: Inst, bits: int) -> Inst:
    """The count without the steps that keep its low bits."""
    while Op.SEXT <= count.op <= Op.TRUNC or (has_constant(count, Op.AND) and ~count.args[1].imm & (bits - 1) == 0):
        count = count.args[0]
    return count


def _negated(count: Inst, bits: int) -> Inst | None:
    is_difference = count.op is Op.SUB and count.args[0].op is Op.CONST and count.args[0].imm % bits == 0
    return _modulo(count.args[-1], bits) if is_difference or count.op is Op.NEG else None
