"""The unary, binary and conditional operators (C17 6.5.3 to 6.5.15, 6.5.17)."""

from typing import Final

from anycc.c.sema.constants import address_difference, is_never_null, is_null_pointer_constant
from anycc.c.sema.context import Context
from anycc.c.sema.conversions import condition, promote, rvalue
from anycc.c.sema.folding import (
    constant_truth,
    convert,
    is_constant,
    make_binary,
    make_conversion,
    make_reinterpretation,
    make_unary,
    wrapped,
)
from anycc.c.sema.signs import check_signs
from anycc.c.tree import (
    AddressOf,
    Comma,
    Conditional,
    Constant,
    Expr,
    Held,
    Let,
    Logical,
    Name,
    Not,
    Operator,
    PointerOffset,
    StringLiteral,
)
from anycc.c.types.model import ATOMIC, UNKNOWN, Type, TypeKind, qualify, vector_of
from anycc.c.types.relations import compatible_unqualified, composite
from anycc.c.types.spelling import describe
from anycc.c.types.table import real_part_type
from anycc.lib.std.intrinsics import trailing_zeros, wrap_add, wrap_mul

SPELLINGS: Final = "+ - * / % & | ^ * << >> == != < <= > >=".split(" ")


def unary_plus(cx: Context, operand: Expr, location: int) -> Expr:
    value = promote(cx, operand)
    if not value.type.is_arithmetic and not value.type.is_vector:
        return _invalid_operand(cx, value, "+", location)
    return make_conversion(cx, value, value.type.unqualified, location)


def unary(cx: Context, operator: Operator, operand: Expr, location: int) -> Expr:
    value = promote(cx, operand)
    type = value.type.base if value.type.is_vector else value.type
    if not type.is_arithmetic or (type.is_float and operator is Operator.COMPLEMENT):
        return _invalid_operand(cx, value, "-" if operator is Operator.NEGATE else "~", location)
    return make_unary(cx, location, operator, value)


def _invalid_operand(cx: Context, value: Expr, spelling: str, location: int) -> Expr:
    return cx.reject_between(location, value, value, f"invalid operand to unary '{spelling}' ({describe(value.type)})")


def logical_not(cx: Context, operand: Expr, location: int) -> Expr:
    value = condition(cx, operand)
    if is_constant(value):
        return cx.integer(0 if constant_truth(cx, value) else 1, location)
    return value if value.type.is_error else Not(cx.types.signed_int, location, value)


def binary(cx: Context, operator: Operator, left: Expr, right: Expr, location: int) -> Expr:
    left = promote(cx, left)
    right = promote(cx, right)
    a = left.type
    b = right.type
    if a.is_integer and b.is_integer:
        return _integer_binary(cx, operator, left, right, location)
    if a.is_arithmetic and b.is_arithmetic:
        return _floating_binary(cx, operator, left, right, location)
    if a.is_vector or b.is_vector:
        return _vector_binary(cx, operator, left, right, location)
    if operator >= Operator.EQUAL:
        return _pointer_comparison(cx, operator, left, right, location)
    if a.is_pointer and b.is_integer and operator <= Operator.SUBTRACT:
        return pointer_offset(cx, left, right, operator is Operator.SUBTRACT, location)
    if a.is_integer and b.is_pointer and operator is Operator.ADD:
        return pointer_offset(cx, right, left, False, location)
    if a.is_pointer and b.is_pointer and operator is Operator.SUBTRACT:
        return _pointer_difference(cx, left, right, location)
    return _invalid_operands(cx, operator, left, right, location)


def _invalid_operands(cx: Context, operator: Operator, left: Expr, right: Expr, location: int) -> Expr:
    text = f"invalid operands to binary '{SPELLINGS[operator]}' ({describe(left.type)} and {describe(right.type)})"
    return cx.reject_between(location, left, right, text)


def _integer_binary(cx: Context, operator: Operator, left: Expr, right: Expr, location: int) -> Expr:
    if operator is Operator.SHIFT_LEFT or operator is Operator.SHIFT_RIGHT:
        if isinstance(right, Constant) and not 0 <= right.value < left.type.bits and cx.unevaluated_depth == 0:
            fault = "is negative" if right.value < 0 else ">= width of type"
            cx.warn(
                "shift-count-negative" if right.value < 0 else "shift-count-overflow", location, f"shift count {fault}"
            )
        return make_binary(cx, left.type.unqualified, location, operator, left, right)
    type = cx.types.common(left.type, right.type).unqualified
    result = type
    if operator >= Operator.EQUAL:
        result = cx.types.signed_int
        if left.type.signed != right.type.signed and not type.signed:
            check_signs(cx, operator, left, right, location)
    elif isinstance(right, Constant) and right.value == 0 and cx.unevaluated_depth == 0:
        if operator is Operator.DIVIDE or operator is Operator.REMAINDER:
            cx.warn("div-by-zero", location, "division by zero is undefined")
    return make_binary(cx, result, location, operator, convert(cx, left, type), convert(cx, right, type))


def _floating_binary(cx: Context, operator: Operator, left: Expr, right: Expr, location: int) -> Expr:
    """One operand at least is floating or complex. A real operand stays real."""
    type = cx.types.common(left.type, right.type).unqualified
    last = Operator.NOT_EQUAL if type.is_complex else Operator.GREATER_EQUAL
    if (operator > Operator.DIVIDE and not Operator.EQUAL <= operator <= last) or real_part_type(type).has_parts:
        return _invalid_operands(cx, operator, left, right, location)
    left = convert(cx, left, type if left.type.is_complex else real_part_type(type))
    right = convert(cx, right, type if right.type.is_complex else real_part_type(type))
    return make_binary(cx, cx.types.signed_int if operator >= Operator.EQUAL else type, location, operator, left, right)


def _vector_binary(cx: Context, operator: Operator, left: Expr, right: Expr, location: int) -> Expr:
    """A scalar operand stands for a vector with that value in every lane."""
    type = (left.type if left.type.is_vector else right.type).unqualified
    other = right.type if left.type.is_vector else left.type
    lane = type.base
    if other.is_vector:
        matches = other.size == type.size and other.length == type.length and other.base.is_float == lane.is_float
    else:
        matches = other.is_integer or (other.is_float and lane.is_float)
    if not matches or (lane.is_float and Operator.DIVIDE < operator < Operator.EQUAL):
        return _invalid_operands(cx, operator, left, right, location)
    if not left.type.is_vector:
        left = convert(cx, left, lane)
    elif not right.type.is_vector:
        right = convert(cx, right, lane)
    elif other.base is not lane:
        right = make_reinterpretation(cx, right, type)
    if operator >= Operator.EQUAL:
        type = vector_of(cx.types.integer_of_size(lane.size, True), type.length)
    return make_binary(cx, type, location, operator, left, right)


def _pointer_comparison(cx: Context, operator: Operator, left: Expr, right: Expr, location: int) -> Expr:
    if not _is_pointer_operand(left.type) or not _is_pointer_operand(right.type):
        return _invalid_operands(cx, operator, left, right, location)
    type = right.type if left.type.is_integer else left.type
    if is_null_pointer_constant(cx, right):
        if operator <= Operator.NOT_EQUAL and is_never_null(cx, left):
            return cx.integer(0 if operator is Operator.EQUAL else 1, location)
    elif not is_null_pointer_constant(cx, left):
        _check_compared_pointers(cx, left, right, location)
    if left.type.is_integer:
        left = convert(cx, left, type)
    if right.type.is_integer:
        right = convert(cx, right, type)
    distance = address_difference(cx, left, right)
    if distance is not None:
        return binary(cx, operator, distance, cx.integer(0, location), location)
    return make_binary(cx, cx.types.signed_int, location, operator, left, right)


def _is_pointer_operand(type: Type) -> bool:
    return type.is_pointer or type.is_integer or type.kind is TypeKind.NULLPTR


def _check_compared_pointers(cx: Context, left: Expr, right: Expr, location: int) -> None:
    a = left.type
    b = right.type
    if a.is_integer or b.is_integer:
        text = f"comparison between pointer and integer ({describe(a)} and {describe(b)})"
        cx.warn("pointer-integer-compare", location, text)
    elif not (a.base.is_void or b.base.is_void or compatible_unqualified(cx.types, a.base, b.base)):
        text = f"comparison of distinct pointer types ({describe(a)} and {describe(b)})"
        cx.warn("compare-distinct-pointer-types", location, text)
    elif _is_string(left) or _is_string(right):
        cx.warn("address", location, "comparison with a string literal compares addresses; use strcmp")


def _is_string(value: Expr) -> bool:
    return isinstance(value, AddressOf) and isinstance(value.operand, StringLiteral)


def _stride(cx: Context, pointer: Expr) -> Expr:
    """The size of what is pointed to. GNU C counts void and functions as one byte."""
    target = pointer.type.base
    if target.dynamic_size is not None:
        return convert(cx, Name(cx.types.size_t, pointer.location, target.dynamic_size), cx.types.ptrdiff_t)
    if target.size == UNKNOWN and not target.is_void and not target.is_function:
        return cx.reject(pointer, f"arithmetic on a pointer to an incomplete type {describe(target)}")
    return Constant(cx.types.ptrdiff_t, pointer.location, 1 if target.size == UNKNOWN else target.size)


def pointer_offset(cx: Context, pointer: Expr, index: Expr, backwards: bool, location: int) -> Expr:
    type = pointer.type.unqualified
    index = convert(cx, index, cx.types.ptrdiff_t)
    scale = type.base.size
    if scale == UNKNOWN:
        index = binary(cx, Operator.MULTIPLY, index, _stride(cx, pointer), location)
        scale = 1
        if index.type.is_error:
            return index
    if backwards:
        scale = -scale
    if isinstance(pointer, Constant) and isinstance(index, Constant):
        return Constant(type, location, wrapped(wrap_add(pointer.value, wrap_mul(index.value, scale)), type))
    return PointerOffset(type, location, pointer, index, scale)


def _pointer_difference(cx: Context, left: Expr, right: Expr, location: int) -> Expr:
    if not compatible_unqualified(cx.types, left.type.base, right.type.base):
        text = f"{describe(left.type)} and {describe(right.type)} are not pointers to compatible types"
        return cx.reject_between(location, left, right, text)
    type = cx.types.ptrdiff_t
    distance: Expr | None = address_difference(cx, left, right)
    if distance is None:
        distance = make_binary(cx, type, location, Operator.SUBTRACT, convert(cx, left, type), convert(cx, right, type))
    stride = _stride(cx, left)
    if not isinstance(stride, Constant) or stride.value & (stride.value - 1) != 0:
        return binary(cx, Operator.DIVIDE, distance, stride, location)
    if stride.value <= 1:
        return distance
    # The division is exact, so a shift does it.
    return binary(cx, Operator.SHIFT_RIGHT, distance, cx.integer(trailing_zeros(stride.value), location), location)


def logical(cx: Context, is_and: bool, left: Expr, right: Expr, location: int) -> Expr:
    """Both operands have been through `condition`."""
    if left.type.is_error or right.type.is_error:
        return cx.invalid(location)
    if is_constant(left):
        if constant_truth(cx, left) != is_and:
            return cx.integer(0 if is_and else 1, location)
        if is_constant(right):
            return cx.integer(1 if constant_truth(cx, right) else 0, location)
    if isinstance(left, Logical) and left.is_and == is_and:
        left.operands.append(right)
        return left
    return Logical(cx.types.signed_int, location, is_and, [left, right])


def conditional(cx: Context, test: Expr, then: Expr, otherwise: Expr, location: int) -> Expr:
    """`test` has been through `condition`."""
    then = promote(cx, then)
    otherwise = promote(cx, otherwise)
    type = _conditional_type(cx, then, otherwise, location)
    if type.is_error or test.type.is_error:
        return cx.invalid(location)
    if is_constant(test):
        return make_conversion(cx, then if constant_truth(cx, test) else otherwise, type, location)
    return Conditional(type, location, test, convert(cx, then, type), convert(cx, otherwise, type))


def conditional_without_middle(cx: Context, first: Expr, otherwise: Expr, location: int) -> Expr:
    """GNU C's `first ?: otherwise`."""
    first = promote(cx, first)
    if is_constant(first) or first.type.is_error or is_never_null(cx, first):
        return conditional(cx, condition(cx, first), first, otherwise, location)
    held = Held(first.type.unqualified, first.location)
    body = conditional(cx, condition(cx, held), held, otherwise, location)
    return Let(body.type, location, held, first, body)


def _conditional_type(cx: Context, then: Expr, otherwise: Expr, location: int) -> Type:
    a = then.type.unqualified
    b = otherwise.type.unqualified
    if a.is_arithmetic and b.is_arithmetic:
        common = cx.types.common(a, b)
        if common.is_complex and common.base.has_parts:
            return cx.reject_between(location, then, otherwise, f"{describe(common)} is not supported").type
        return common
    if a.is_void or b.is_void:
        return cx.types.void
    if a.plain is b.plain or (a.is_pointer and is_null_pointer_constant(cx, otherwise)):
        return a
    if b.is_pointer and is_null_pointer_constant(cx, then):
        return b
    if a.is_pointer and b.is_pointer:
        return _common_pointer(cx, a, b, location)
    if (a.is_pointer and b.is_integer) or (a.is_integer and b.is_pointer):
        text = f"pointer/integer type mismatch in conditional expression ({describe(a)} and {describe(b)})"
        cx.warn("int-conversion", location, text)
        return a if a.is_pointer else b
    if a.is_vector and compatible_unqualified(cx.types, a, b):
        return a
    return cx.reject_between(
        location, then, otherwise, f"incompatible operand types ({describe(a)} and {describe(b)})"
    ).type


def _common_pointer(cx: Context, a: Type, b: Type, location: int) -> Type:
    target = cx.types.void
    if compatible_unqualified(cx.types, a.base, b.base):
        target = composite(cx.types, a.base, b.base)
    elif not a.base.is_void and not b.base.is_void:
        text = f"pointer type mismatch in conditional expression ({describe(a)} and {describe(b)})"
        cx.warn("incompatible-pointer-types", location, text)
    return cx.types.pointer_to(qualify(target, (a.base.qualifiers | b.base.qualifiers) & ~ATOMIC))


def comma(cx: Context, effects: list[Expr], last: Expr, location: int) -> Expr:
    result = rvalue(cx, last)
    return Comma(result.type.unqualified, location, effects, result)


def after(effects: list[Expr], result: Expr) -> Expr:
    """`result`, once the effects have happened."""
    return result if len(effects) == 0 else Comma(result.type.unqualified, result.location, effects, result)
