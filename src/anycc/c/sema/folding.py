"""Constructors for the nodes that fold when their operands are constants. The operands are already checked."""

from anycc.c.arithmetic import parts
from anycc.c.arithmetic.scalars import low_mask, value_type
from anycc.c.sema.context import Context
from anycc.c.sema.images import read_constant, write_constant
from anycc.c.tree import Binary, Constant, Convert, Expr, Operator, PartsConstant, Reinterpret, Unary
from anycc.c.types.model import Type
from anycc.ir.fold import sign_extend
from anycc.ir.function import Inst
from anycc.ir.ops import Op


def is_constant(expression: Expr) -> bool:
    return isinstance(expression, Constant) or isinstance(expression, PartsConstant)


def wrapped(value: int, type: Type) -> int:
    """`value` as a `Constant` of `type` holds it."""
    return sign_extend(value, type.bits) if type.signed else value & low_mask(type.bits)


def make_binary(cx: Context, type: Type, location: int, operator: Operator, left: Expr, right: Expr) -> Expr:
    if is_constant(left) and is_constant(right):
        result = parts.binary(cx.folder, operator, left.type, right.type, _leaves(cx, left), _leaves(cx, right))
        folded = _constant(type, location, result)
        if folded is not None:
            return folded
    return Binary(type, location, operator, left, right)


def make_unary(cx: Context, location: int, operator: Operator, operand: Expr) -> Expr:
    type = operand.type.unqualified
    if is_constant(operand):
        folded = _constant(type, location, parts.unary(cx.folder, operator, type, _leaves(cx, operand)))
        if folded is not None:
            return folded
    return Unary(type, location, operator, operand)


def make_conversion(cx: Context, operand: Expr, type: Type, location: int) -> Expr:
    """The result is never an lvalue."""
    source = operand.type
    if isinstance(operand, Constant) and type.in_register and not (source.is_float or type.is_float or type.is_bool):
        return Constant(type, location, wrapped(operand.value, type))
    if is_constant(operand) and not type.is_void:
        folded = _constant(type, location, parts.convert(cx.folder, cx.types, source, type, _leaves(cx, operand)))
        if folded is not None:
            return folded
    return Convert(type, location, operand)


def convert(cx: Context, operand: Expr, type: Type) -> Expr:
    """An implicit conversion, which needs no node if it changes nothing."""
    if operand.type.plain is type.plain or operand.type.is_error:
        return operand
    if type.is_error:
        return cx.invalid(operand.location)
    return make_conversion(cx, operand, type.unqualified, operand.location)


def make_reinterpretation(cx: Context, operand: Expr, type: Type) -> Expr:
    if not is_constant(operand):
        return Reinterpret(type, operand.location, operand)
    image = bytearray()
    write_constant(cx.types, image, 0, operand)
    return read_constant(cx.types, image, 0, type, operand.location)


def constant_truth(cx: Context, constant: Expr) -> bool:
    if isinstance(constant, Constant) and not constant.type.is_float:
        return constant.value != 0
    return parts.truth(cx.folder, cx.types, constant.type, _leaves(cx, constant)).imm != 0


def _leaves(cx: Context, constant: Expr) -> list[Inst]:
    ty = value_type(parts.part_type(cx.types, constant.type))
    if isinstance(constant, Constant):
        return [cx.folder.const(ty, constant.value)]
    assert isinstance(constant, PartsConstant)
    return [cx.folder.const(ty, part) for part in constant.parts]


def _constant(type: Type, location: int, values: list[Inst]) -> Expr | None:
    """None if the builder did not fold it all, as for a division by zero."""
    if not all(value.op is Op.CONST for value in values):
        return None
    if type.has_parts:
        return PartsConstant(type, location, [value.imm for value in values])
    return Constant(type, location, wrapped(values[0].imm, type))
