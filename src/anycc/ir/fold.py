"""What each operation gives on constants. The front ends and the optimiser all evaluate through here.

Operands and results are in the form of a CONST's `imm`.
"""

from anycc.ir.ops import OPS, Op
from anycc.ir.types import TYPES, Scalar, Ty
from anycc.lib.std.intrinsics import (
    count_ones,
    leading_zeros,
    trailing_zeros,
    unsigned_div,
    unsigned_less,
    unsigned_mul_high,
    unsigned_rem,
    unsigned_shr,
    wrap_add,
    wrap_mul,
    wrap_shl,
    wrap_sub,
)
from anycc.support.floats import (
    float_add,
    float_compare,
    float_convert,
    float_div,
    float_from_int,
    float_mul,
    float_sub,
    float_to_int,
)


def sign_extend(value: int, bits: int) -> int:
    if bits == 64:
        return value
    sign = 1 << (bits - 1)
    return (value & (sign - 1)) - (value & sign)


def wrap(ty: Ty, value: int) -> int:
    """The low bits of `value` as a constant of `ty`."""
    if ty is Ty.I32:
        return ((value & 0xFFFFFFFF) ^ 0x80000000) - 0x80000000
    return value & 0xFFFFFFFF if ty is Ty.F32 else value


def as_unsigned(ty: Ty, value: int) -> int:
    """Zero-extend an integer constant to 64 bits."""
    return value & 0xFFFFFFFF if ty is Ty.I32 else value


def minimum(ty: Ty) -> int:
    return -0x80000000 if ty is Ty.I32 else -0x7FFFFFFFFFFFFFFF - 1


def maximum(ty: Ty) -> int:
    return ~minimum(ty)


def as_loaded(scalar: Scalar, value: int) -> int:
    """What a load of `scalar` gives after a store of `value`."""
    match scalar:
        case Scalar.I8:
            return sign_extend(value, 8)
        case Scalar.U8:
            return value & 0xFF
        case Scalar.I16:
            return sign_extend(value, 16)
        case Scalar.U16:
            return value & 0xFFFF
        case Scalar.I32:
            return sign_extend(value, 32)
        case Scalar.F32:
            return value & 0xFFFFFFFF
        case _:
            return value


def would_trap(op: Op, ty: Ty, a: int, b: int) -> bool:
    """Such operands must not reach `fold_binary`."""
    if not OPS[op].may_trap:
        return False
    return b == 0 or (b == -1 and a == minimum(ty) and (op is Op.SDIV or op is Op.SREM))


def fold_binary(op: Op, ty: Ty, a: int, b: int) -> int:
    """`ty` is the type of the first operand."""
    if OPS[op].on_floats:
        return _float_binary(op, TYPES[ty].bits, a, b)
    if op >= Op.EQ:
        return 1 if _holds(op, ty, a, b) else 0
    return wrap(ty, _integer_binary(op, ty, a, b))


def _integer_binary(op: Op, ty: Ty, a: int, b: int) -> int:
    count_mask = TYPES[ty].bits - 1
    match op:
        case Op.ADD:
            return wrap_add(a, b)
        case Op.SUB:
            return wrap_sub(a, b)
        case Op.MUL:
            return wrap_mul(a, b)
        case Op.AND:
            return a & b
        case Op.OR:
            return a | b
        case Op.XOR:
            return a ^ b
        case Op.SHL:
            return wrap_shl(a, b & count_mask)
        case Op.SAR:
            return a >> (b & count_mask)
        case Op.SHR:
            return unsigned_shr(as_unsigned(ty, a), b & count_mask)
        case Op.ROTL:
            return wrap_shl(a, b & count_mask) | unsigned_shr(as_unsigned(ty, a), -b & count_mask)
        case Op.SDIV:
            return _truncated_quotient(a, b)
        case Op.SREM:
            return a - _truncated_quotient(a, b) * b
        case Op.UDIV:
            return unsigned_div(as_unsigned(ty, a), as_unsigned(ty, b))
        case Op.UREM:
            return unsigned_rem(as_unsigned(ty, a), as_unsigned(ty, b))
        case _:
            assert op is Op.UMULH
            return unsigned_mul_high(a, b)


def _truncated_quotient(a: int, b: int) -> int:
    quotient = a // b
    return quotient + 1 if quotient < 0 and a % b != 0 else quotient


def _holds(op: Op, ty: Ty, a: int, b: int) -> bool:
    match op:
        case Op.EQ:
            return a == b
        case Op.NE:
            return a != b
        case Op.SLT:
            return a < b
        case Op.SLE:
            return a <= b
        case Op.ULT:  # Sign extension keeps the unsigned order.
            return unsigned_less(a, b)
        case Op.ULE:
            return not unsigned_less(b, a)
        case Op.ADD_OVERFLOWS:
            total = wrap(ty, wrap_add(a, b))
            return (a ^ total) & (b ^ total) < 0
        case Op.SUB_OVERFLOWS:
            return (a ^ b) & (a ^ wrap(ty, wrap_sub(a, b))) < 0
        case _:
            assert op is Op.MUL_OVERFLOWS
            low = wrap_mul(a, b)
            high = wrap_sub(wrap_sub(unsigned_mul_high(a, b), b if a < 0 else 0), a if b < 0 else 0)
            return high != low >> 63 or wrap(ty, low) != low


def _float_binary(op: Op, width: int, a: int, b: int) -> int:
    match op:
        case Op.FADD:
            return float_add(width, a, b)
        case Op.FSUB:
            return float_sub(width, a, b)
        case Op.FMUL:
            return float_mul(width, a, b)
        case Op.FDIV:
            return float_div(width, a, b)
        case Op.FEQ:
            return 1 if float_compare(width, a, b) == 0 else 0
        case Op.FNE:
            return 1 if float_compare(width, a, b) != 0 else 0
        case Op.FLT:
            return 1 if float_compare(width, a, b) < 0 else 0
        case _:
            assert op is Op.FLE
            return 1 if float_compare(width, a, b) <= 0 else 0


def fold_unary(op: Op, ty: Ty, source: Ty, a: int) -> int:
    """A unary operation or a conversion, from `source` to `ty`."""
    bits = TYPES[source].bits
    match op:
        case Op.SEXT | Op.TRUNC | Op.BITCAST:
            return wrap(ty, a)
        case Op.ZEXT:
            return as_unsigned(source, a)
        case Op.NEG:
            return wrap(ty, wrap_sub(0, a))
        case Op.NOT:
            return ~a
        case Op.FNEG:
            return a ^ wrap_shl(1, bits - 1)
        case Op.SEXT8:
            return sign_extend(a, 8)
        case Op.SEXT16:
            return sign_extend(a, 16)
        case Op.CLZ:
            return leading_zeros(as_unsigned(source, a)) - (64 - bits)
        case Op.CTZ:
            return min(trailing_zeros(a), bits)
        case Op.POPCOUNT:
            return count_ones(as_unsigned(source, a))
        case Op.BSWAP:
            swapped = 0
            for shift in range(0, bits, 8):
                swapped = wrap_shl(swapped, 8) | (a >> shift & 0xFF)
            return wrap(ty, swapped)
        case Op.SIGNED_TO_FLOAT:
            return float_from_int(TYPES[ty].bits, a, True)
        case Op.UNSIGNED_TO_FLOAT:
            return float_from_int(TYPES[ty].bits, as_unsigned(source, a), False)
        case Op.FLOAT_TO_SIGNED:
            return max(minimum(ty), min(float_to_int(bits, a, True), maximum(ty)))
        case Op.FLOAT_TO_UNSIGNED:
            value = float_to_int(bits, a, False)
            return -1 if ty is Ty.I32 and unsigned_less(0xFFFFFFFF, value) else wrap(ty, value)
        case _:
            assert op is Op.FLOAT_TO_FLOAT
            return float_convert(bits, TYPES[ty].bits, a)
