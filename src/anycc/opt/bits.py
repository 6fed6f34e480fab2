"""What a value's definition says about its bits."""

from typing import Final

from anycc.ir.fold import as_unsigned, wrap
from anycc.ir.function import Inst
from anycc.ir.ops import OPS, Kind, Op
from anycc.ir.types import TYPES, Scalar
from anycc.lib.std.intrinsics import leading_zeros, unsigned_shr, wrap_shl

_DEPTH: Final = 4
_MAX_PHI_OPERANDS: Final = 4


def possible_ones(value: Inst, depth: int = _DEPTH) -> int:
    """A mask of the bits that may be set, sign-extended like a constant. It is negative if the value may be."""
    op = value.op
    if op is Op.CONST:
        return value.imm
    if op is Op.LOAD:
        return 0xFF if value.scalar is Scalar.U8 else 0xFFFF if value.scalar is Scalar.U16 else -1
    if OPS[op].kind is Kind.COMPARE:
        return 1
    if depth == 0 or not value.args:
        return -1
    return wrap(value.ty, _from_operands(value, depth - 1))


def _from_operands(value: Inst, depth: int) -> int:
    args = value.args
    match value.op:
        case Op.AND:
            return possible_ones(args[0], depth) & possible_ones(args[1], depth)
        case Op.OR | Op.XOR:
            return possible_ones(args[0], depth) | possible_ones(args[1], depth)
        case Op.ADD:
            either = possible_ones(args[0], depth) | possible_ones(args[1], depth)
            return _up_to(either) * 2 + 1 if 0 <= either < 1 << 61 else -1
        case Op.SHL | Op.SHR | Op.SAR:
            return _shifted(value, possible_ones(args[0], depth))
        case Op.ZEXT:
            return possible_ones(args[0], depth) & 0xFFFFFFFF
        case Op.SEXT | Op.TRUNC:
            return possible_ones(args[0], depth)
        case Op.UDIV:
            return _up_to(possible_ones(args[0], depth))
        case Op.UREM:
            return _up_to(possible_ones(args[1], depth))
        case Op.CLZ | Op.CTZ | Op.POPCOUNT:
            return 0x7F
        case Op.SELECT:
            return possible_ones(args[1], depth) | possible_ones(args[2], depth)
        case Op.PHI:
            ones = 0 if len(args) <= _MAX_PHI_OPERANDS else -1
            for arg in args:
                if ones != -1:
                    ones |= possible_ones(arg, min(depth, 1))
            return ones
        case _:
            return -1


def _shifted(shift: Inst, ones: int) -> int:
    count = shift.args[1]
    if count.op is not Op.CONST:
        return -1 if shift.op is Op.SHL else _up_to(ones)
    amount = count.imm & (TYPES[shift.ty].bits - 1)
    if shift.op is Op.SHL:
        return wrap_shl(ones, amount)
    return ones >> amount if shift.op is Op.SAR else unsigned_shr(as_unsigned(shift.ty, ones), amount)


def _up_to(ones: int) -> int:
    """Every bit from the highest in `ones` down."""
    return unsigned_shr(-1, leading_zeros(ones)) if ones else 0


def has_constant(value: Inst, op: Op) -> bool:
    """Is `value` of the form `x op constant`?"""
    return value.op is op and value.args[1].op is Op.CONST


def is_boolean(value: Inst) -> bool:
    return possible_ones(value) & ~1 == 0


def exact_log2(value: int) -> int:
    """-1 unless `value` is a positive power of two."""
    return 63 - leading_zeros(value) if value > 0 and value & (value - 1) == 0 else -1
