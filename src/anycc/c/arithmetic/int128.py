"""128-bit integers, each a list of two I64 values: the low half, then the high half."""

from typing import Final

from anycc.c.arithmetic.runtime import call_helper
from anycc.c.arithmetic.scalars import choose
from anycc.c.tree import Operator
from anycc.ir.builder import Builder
from anycc.ir.function import Inst
from anycc.ir.ops import Op
from anycc.ir.types import Scalar, Ty

_BITWISE: Final = {Operator.AND: Op.AND, Operator.OR: Op.OR, Operator.XOR: Op.XOR}
_DOUBLE_BIAS: Final = 1023
_DOUBLE_FRACTION_BITS: Final = 52


def binary(builder: Builder, operator: Operator, signed: bool, a: list[Inst], b: list[Inst]) -> list[Inst]:
    """A comparison gives one I32. A shift's count is the first part of `b`."""
    match operator:
        case Operator.ADD:
            return _add(builder, a, b)
        case Operator.SUBTRACT:
            return _subtract(builder, a, b)
        case Operator.MULTIPLY:
            return _multiply(builder, a, b)
        case Operator.DIVIDE | Operator.REMAINDER:
            return _divide(builder, operator is Operator.REMAINDER, signed, a, b)
        case Operator.AND | Operator.OR | Operator.XOR:
            return [builder.binary(_BITWISE[operator], x, y) for x, y in zip(a, b)]
        case Operator.SHIFT_LEFT:
            return _shift_left(builder, a, builder.resize(b[0], Ty.I32, False))
        case Operator.SHIFT_RIGHT:
            return _shift_right(builder, Op.SAR if signed else Op.SHR, a, builder.resize(b[0], Ty.I32, False))
        case Operator.EQUAL | Operator.NOT_EQUAL:
            low = builder.binary(Op.XOR, a[0], b[0])
            differing = builder.binary(Op.OR, low, builder.binary(Op.XOR, a[1], b[1]))
            return [builder.binary(Op.EQ if operator is Operator.EQUAL else Op.NE, differing, _zero(builder))]
        case Operator.LESS | Operator.LESS_EQUAL:
            return [_below(builder, signed, operator is Operator.LESS_EQUAL, a, b)]
        case _:
            return [_below(builder, signed, operator is Operator.GREATER_EQUAL, b, a)]


def unary(builder: Builder, operator: Operator, a: list[Inst]) -> list[Inst]:
    if operator is Operator.NEGATE:
        return _subtract(builder, [_zero(builder), _zero(builder)], a)
    return [builder.unary(Op.NOT, half) for half in a]


def widen(builder: Builder, value: Inst, signed: bool) -> list[Inst]:
    low = builder.resize(value, Ty.I64, signed)
    return [low, _sign_mask(builder, low) if signed else _zero(builder)]


def to_float(builder: Builder, a: list[Inst], signed: bool, ty: Ty) -> Inst:
    """Round the top 64 bits, with a sticky bit for the others, and scale the result."""
    sign = _sign_mask(builder, a[1]) if signed else _zero(builder)
    magnitude = _negate_if(builder, sign, a)
    zeros = builder.unary(Op.CLZ, magnitude[1])
    aligned = _shift_left(builder, magnitude, builder.resize(zeros, Ty.I32, False))
    sticky = builder.resize(builder.binary(Op.NE, aligned[0], _zero(builder)), Ty.I64, False)
    top = builder.convert(Op.UNSIGNED_TO_FLOAT, ty, builder.binary(Op.OR, aligned[1], sticky))
    scale = _power_of_two(builder, builder.binary(Op.SUB, builder.const(Ty.I64, 64), zeros))
    result = builder.binary(Op.FMUL, top, scale if ty is Ty.F64 else builder.convert(Op.FLOAT_TO_FLOAT, ty, scale))
    return choose(builder, sign, builder.unary(Op.FNEG, result), result)


def from_float(builder: Builder, value: Inst) -> list[Inst]:
    if value.ty is Ty.F32:
        value = builder.convert(Op.FLOAT_TO_FLOAT, Ty.F64, value)
    sign = _sign_mask(builder, builder.convert(Op.BITCAST, Ty.I64, value))
    magnitude = choose(builder, sign, builder.unary(Op.FNEG, value), value)
    unit = _power_of_two(builder, builder.const(Ty.I64, 64))
    high = builder.convert(Op.FLOAT_TO_UNSIGNED, Ty.I64, builder.binary(Op.FDIV, magnitude, unit))
    taken = builder.binary(Op.FMUL, builder.convert(Op.UNSIGNED_TO_FLOAT, Ty.F64, high), unit)
    low = builder.convert(Op.FLOAT_TO_UNSIGNED, Ty.I64, builder.binary(Op.FSUB, magnitude, taken))
    return _negate_if(builder, sign, [low, high])


def _zero(builder: Builder) -> Inst:
    return builder.const(Ty.I64, 0)


def _sign_mask(builder: Builder, half: Inst) -> Inst:
    return builder.binary(Op.SAR, half, builder.i32(63))


def _power_of_two(builder: Builder, exponent: Inst) -> Inst:
    biased = builder.binary(Op.ADD, exponent, builder.const(Ty.I64, _DOUBLE_BIAS))
    return builder.convert(Op.BITCAST, Ty.F64, builder.binary(Op.SHL, biased, builder.i32(_DOUBLE_FRACTION_BITS)))


def _negate_if(builder: Builder, mask: Inst, a: list[Inst]) -> list[Inst]:
    return _subtract(builder, [builder.binary(Op.XOR, half, mask) for half in a], [mask, mask])


def _add(builder: Builder, a: list[Inst], b: list[Inst]) -> list[Inst]:
    low = builder.binary(Op.ADD, a[0], b[0])
    carry = builder.resize(builder.binary(Op.ULT, low, a[0]), Ty.I64, False)
    return [low, builder.binary(Op.ADD, builder.binary(Op.ADD, a[1], b[1]), carry)]


def _subtract(builder: Builder, a: list[Inst], b: list[Inst]) -> list[Inst]:
    borrow = builder.resize(builder.binary(Op.ULT, a[0], b[0]), Ty.I64, False)
    return [builder.binary(Op.SUB, a[0], b[0]), builder.binary(Op.SUB, builder.binary(Op.SUB, a[1], b[1]), borrow)]


def _multiply(builder: Builder, a: list[Inst], b: list[Inst]) -> list[Inst]:
    cross = builder.binary(Op.ADD, builder.binary(Op.MUL, a[0], b[1]), builder.binary(Op.MUL, a[1], b[0]))
    return [builder.binary(Op.MUL, a[0], b[0]), builder.binary(Op.ADD, builder.binary(Op.UMULH, a[0], b[0]), cross)]


def _below(builder: Builder, signed: bool, or_equal: bool, a: list[Inst], b: list[Inst]) -> Inst:
    by_low = builder.binary(Op.ULE if or_equal else Op.ULT, a[0], b[0])
    by_high = builder.binary(Op.SLT if signed else Op.ULT, a[1], b[1])
    return choose(builder, builder.binary(Op.EQ, a[1], b[1]), by_low, by_high)


def _crossing(builder: Builder, op: Op, half: Inst, count: Inst) -> Inst:
    """`half` shifted by 64 - count, in two steps so that a count of zero gives zero."""
    once = builder.binary(op, half, builder.i32(1))
    return builder.binary(op, once, builder.binary(Op.XOR, count, builder.i32(63)))


def _shift_left(builder: Builder, a: list[Inst], count: Inst) -> list[Inst]:
    far = builder.binary(Op.AND, count, builder.i32(64))
    near = builder.binary(Op.AND, count, builder.i32(63))
    low = builder.binary(Op.SHL, a[0], near)
    high = builder.binary(Op.OR, builder.binary(Op.SHL, a[1], near), _crossing(builder, Op.SHR, a[0], near))
    return [choose(builder, far, _zero(builder), low), choose(builder, far, low, high)]


def _shift_right(builder: Builder, op: Op, a: list[Inst], count: Inst) -> list[Inst]:
    far = builder.binary(Op.AND, count, builder.i32(64))
    near = builder.binary(Op.AND, count, builder.i32(63))
    high = builder.binary(op, a[1], near)
    low = builder.binary(Op.OR, builder.binary(Op.SHR, a[0], near), _crossing(builder, Op.SHL, a[1], near))
    fill = _sign_mask(builder, a[1]) if op is Op.SAR else _zero(builder)
    return [choose(builder, far, high, low), choose(builder, far, fill, high)]


def _divide(builder: Builder, wants_remainder: bool, signed: bool, a: list[Inst], b: list[Inst]) -> list[Inst]:
    if signed:
        a_sign = _sign_mask(builder, a[1])
        b_sign = _sign_mask(builder, b[1])
        size = _divide(builder, wants_remainder, False, _negate_if(builder, a_sign, a), _negate_if(builder, b_sign, b))
        return _negate_if(builder, a_sign if wants_remainder else builder.binary(Op.XOR, a_sign, b_sign), size)
    if all(half.op is Op.CONST for half in a + b) and b[0].imm | b[1].imm != 0:
        quotient = _constant_quotient(builder, a, b)
    else:
        halves = builder.slot(16, 8)
        call_helper(builder, "__anycc_divide_128", Ty.VOID, [halves] + a + b)
        quotient = [builder.load(Scalar.I64, halves), builder.load(Scalar.I64, halves, 8)]
    return _subtract(builder, a, _multiply(builder, quotient, b)) if wants_remainder else quotient


def _constant_quotient(builder: Builder, rest: list[Inst], divisor: list[Inst]) -> list[Inst]:
    quotient = widen(builder, _zero(builder), False)
    one = widen(builder, builder.i32(1), False)
    for bit in range(127, -1, -1):
        count = builder.i32(bit)
        if _below(builder, False, True, divisor, _shift_right(builder, Op.SHR, rest, count)).imm != 0:
            rest = _subtract(builder, rest, _shift_left(builder, divisor, count))
            quotient = _add(builder, quotient, _shift_left(builder, one, count))
    return quotient
