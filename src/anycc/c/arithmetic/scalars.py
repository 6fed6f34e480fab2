"""Operators and conversions on values that fit one IR value. A narrow integer is kept extended as its type asks."""

from typing import Final

from anycc.c.tree import Operator
from anycc.c.types.model import Type
from anycc.ir.builder import Builder
from anycc.ir.function import Inst
from anycc.ir.ops import Op
from anycc.ir.types import Scalar, Ty
from anycc.lib.std.intrinsics import unsigned_shr

# Each binary operator, in order, on signed, unsigned and floating operands.
_BINARY: Final = [
    (Op.ADD, Op.ADD, Op.FADD),
    (Op.SUB, Op.SUB, Op.FSUB),
    (Op.MUL, Op.MUL, Op.FMUL),
    (Op.SDIV, Op.UDIV, Op.FDIV),
    (Op.SREM, Op.UREM, Op.UNDEF),
    (Op.AND, Op.AND, Op.UNDEF),
    (Op.OR, Op.OR, Op.UNDEF),
    (Op.XOR, Op.XOR, Op.UNDEF),
    (Op.UNDEF, Op.UMULH, Op.UNDEF),
    (Op.SHL, Op.SHL, Op.UNDEF),
    (Op.SAR, Op.SHR, Op.UNDEF),
    (Op.EQ, Op.EQ, Op.FEQ),
    (Op.NE, Op.NE, Op.FNE),
    (Op.SLT, Op.ULT, Op.FLT),
    (Op.SLE, Op.ULE, Op.FLE),
    (Op.SLT, Op.ULT, Op.FLT),
    (Op.SLE, Op.ULE, Op.FLE),
    (Op.ADD_OVERFLOWS, Op.UNDEF, Op.UNDEF),
    (Op.SUB_OVERFLOWS, Op.UNDEF, Op.UNDEF),
    (Op.MUL_OVERFLOWS, Op.UNDEF, Op.UNDEF),
]

_UNARY: Final = {
    Operator.NEGATE: Op.NEG,
    Operator.COMPLEMENT: Op.NOT,
    Operator.LEADING_ZEROS: Op.CLZ,
    Operator.TRAILING_ZEROS: Op.CTZ,
    Operator.COUNT_ONES: Op.POPCOUNT,
    Operator.SWAP_BYTES: Op.BSWAP,
}


def value_type(type: Type) -> Ty:
    if type.is_float:
        return Ty.F32 if type.size == 4 else Ty.F64
    return Ty.I64 if type.size == 8 else Ty.I32


def integer_type(size: int) -> Ty:
    return Ty.I64 if size == 8 else Ty.I32


def integer_scalar(size: int, signed: bool) -> Scalar:
    if size >= 4:
        return Scalar.I64 if size == 8 else Scalar.I32
    if size == 1:
        return Scalar.I8 if signed else Scalar.U8
    return Scalar.I16 if signed else Scalar.U16


def memory_scalar(type: Type) -> Scalar:
    if type.is_float:
        return Scalar.F32 if type.size == 4 else Scalar.F64
    return integer_scalar(type.size, type.signed)


def low_mask(bits: int) -> int:
    return unsigned_shr(-1, 64 - bits)


def extend(builder: Builder, value: Inst, bits: int, signed: bool) -> Inst:
    """Keep the low `bits` of an integer, and fill the rest with their sign or with zeros."""
    spare = (64 if value.ty is Ty.I64 else 32) - bits
    if spare <= 0:
        return value
    if not signed:
        return builder.binary(Op.AND, value, builder.const(value.ty, low_mask(bits)))
    if bits == 8 or bits == 16:
        return builder.unary(Op.SEXT8 if bits == 8 else Op.SEXT16, value)
    return builder.binary(Op.SAR, builder.binary(Op.SHL, value, builder.i32(spare)), builder.i32(spare))


def choose(builder: Builder, test: Inst, if_true: Inst, if_false: Inst) -> Inst:
    if test.op is Op.CONST:
        return if_true if test.imm != 0 else if_false
    return builder.select(test, if_true, if_false)


def truth(builder: Builder, value: Inst, type: Type) -> Inst:
    """1 if the value is not zero, else 0."""
    return builder.binary(Op.FNE if type.is_float else Op.NE, value, builder.const(value.ty, 0))


def binary(builder: Builder, operator: Operator, type: Type, left: Inst, right: Inst) -> Inst:
    """`type` is that of the operands. A shift's count may have any width."""
    on_signed, on_unsigned, on_floats = _BINARY[operator]
    op = on_signed if type.signed else on_floats if type.is_float else on_unsigned
    if operator >= Operator.EQUAL:
        if operator is Operator.GREATER or operator is Operator.GREATER_EQUAL:
            return builder.binary(op, right, left)
        return builder.binary(op, left, right)
    if operator >= Operator.SHIFT_LEFT:
        right = builder.resize(right, Ty.I32, False)
    result = builder.binary(op, left, right)
    return result if type.bits == 32 or type.bits == 64 else extend(builder, result, type.bits, type.signed)


def unary(builder: Builder, operator: Operator, type: Type, operand: Inst) -> Inst:
    if type.is_float:
        return builder.unary(Op.FNEG, operand)
    return extend(builder, builder.unary(_UNARY[operator], operand), type.bits, type.signed)


def convert(builder: Builder, value: Inst, source: Type, target: Type) -> Inst:
    if target.is_bool:
        return value if source.is_bool else truth(builder, value, source)
    ty = value_type(target)
    if source.is_float:
        return _from_float(builder, value, target, ty)
    if target.is_float:
        as_signed = source.signed or source.bits < 32
        return builder.convert(Op.SIGNED_TO_FLOAT if as_signed else Op.UNSIGNED_TO_FLOAT, ty, value)
    value = builder.resize(value, ty, source.signed)
    if target.bits == 32 or target.bits == 64 or holds_every_value(target, source):
        return value
    return extend(builder, value, target.bits, target.signed)


def holds_every_value(target: Type, source: Type) -> bool:
    if source.signed == target.signed:
        return source.bits <= target.bits
    return target.signed and source.bits < target.bits


def _from_float(builder: Builder, value: Inst, target: Type, ty: Ty) -> Inst:
    if target.is_float:
        return value if value.ty is ty else builder.convert(Op.FLOAT_TO_FLOAT, ty, value)
    if target.signed or target.bits < 32:
        whole = builder.convert(Op.FLOAT_TO_SIGNED, ty, value)
    elif target.bits == 64:
        whole = builder.convert(Op.FLOAT_TO_UNSIGNED, ty, value)
    else:
        # Through a signed type that holds every value: faster, and small negative numbers wrap as on x86-64.
        whole = builder.resize(builder.convert(Op.FLOAT_TO_SIGNED, Ty.I64, value), ty, False)
    return extend(builder, whole, target.bits, target.signed)
