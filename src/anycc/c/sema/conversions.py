"""Implicit conversions and casts (C17 6.3, 6.5.4, 6.5.16.1)."""

from enum import IntEnum, auto
from typing import Final

from anycc.c.sema.constants import is_never_null, is_null_pointer_constant, known_value
from anycc.c.sema.context import Context
from anycc.c.sema.folding import convert, make_conversion, make_reinterpretation, wrapped
from anycc.c.tree import (
    AddressOf,
    Assign,
    Comma,
    CompoundLiteral,
    Constant,
    Contents,
    Convert,
    Dereference,
    Expr,
    Let,
    Member,
    Name,
    Store,
    StringLiteral,
    Update,
    Variable,
)
from anycc.c.types.model import ATOMIC, CONST, UNKNOWN, Field, Type, TypeKind
from anycc.c.types.relations import compatible_unqualified
from anycc.c.types.spelling import describe
from anycc.lib.std.intrinsics import wrap_add


class Purpose(IntEnum):
    """Why a value is converted as if by assignment."""

    ASSIGNMENT = 0
    INITIALISATION = auto()
    ARGUMENT = auto()
    RESULT = auto()


_PURPOSE_PHRASES: Final = [
    "assigning to {target} from {source}",
    "initializing {target} with an expression of type {source}",
    "passing {source} to parameter of type {target}",
    "returning {source} from a function with result type {target}",
]


def is_lvalue(expression: Expr) -> bool:
    while isinstance(expression, Member):
        expression = expression.whole
    return (
        isinstance(expression, Name)
        or isinstance(expression, Dereference)
        or isinstance(expression, StringLiteral)
        or isinstance(expression, CompoundLiteral)
    )


def bit_field_of(expression: Expr) -> Field | None:
    """The bit-field whose value this is, which decides its promotion."""
    while True:
        if isinstance(expression, Member):
            return expression.member if expression.member.width != UNKNOWN else None
        if isinstance(expression, Assign) or isinstance(expression, Update):
            expression = expression.target
        elif isinstance(expression, Comma):
            expression = expression.result
        elif isinstance(expression, Let):
            expression = expression.body
        else:
            return None


def pointer_to_object(operand: Expr, type: Type, location: int) -> Expr:
    """The address of an lvalue, or of a temporary copy of any other value."""
    root = operand
    offset = 0
    while isinstance(root, Member):
        offset += root.member.offset
        root = root.whole
    if isinstance(root, Name):
        if isinstance(root.target, Variable):
            root.target.address_taken = True
    elif isinstance(root, Dereference) and isinstance(root.pointer, Constant):
        return Constant(type, location, wrapped(wrap_add(root.pointer.value, offset), type))
    return AddressOf(type, location, operand)


def rvalue(cx: Context, expression: Expr) -> Expr:
    """The expression as an operand: arrays and functions become pointers (C17 6.3.2.1)."""
    type = expression.type
    if type.decays:
        target = type.base if type.is_array else type
        return pointer_to_object(expression, cx.types.pointer_to(target), expression.location)
    if type.size == UNKNOWN and not type.is_void:
        return cx.reject(expression, f"incomplete type {describe(type)} where a complete type is required")
    return known_value(cx, expression) if type.qualifiers == CONST else expression


def promoted_type(cx: Context, expression: Expr) -> Type:
    type = expression.type
    whole = cx.types.signed_int
    if type.plain is whole or not type.is_integer:
        return type.unqualified
    member = bit_field_of(expression)
    if member is not None and member.width <= whole.bits:
        return whole if member.width < whole.bits or type.signed else cx.types.unsigned_int
    return cx.types.promoted(type)


def promote(cx: Context, expression: Expr) -> Expr:
    """An operand after the integer promotions."""
    value = rvalue(cx, expression)
    return convert(cx, value, promoted_type(cx, value))


def promote_argument(cx: Context, expression: Expr) -> Expr:
    value = promote(cx, expression)
    if value.type.is_void:
        return cx.reject(value, "argument has type 'void'")
    return convert(cx, value, cx.types.argument_type(value.type))


def condition(cx: Context, expression: Expr) -> Expr:
    """An operand that is compared with zero."""
    value = rvalue(cx, expression)
    if not value.type.is_scalar:
        return cx.reject(value, f"used type {describe(value.type)} where arithmetic or pointer type is required")
    if value.type.is_pointer and is_never_null(cx, value):
        if isinstance(expression, Name):
            text = f"address of '{expression.target.name}' will always evaluate to 'true'"
            cx.warn_about("address", expression, text)
        return cx.integer(1, value.location)
    return value


def assigned(cx: Context, expression: Expr, target: Type, purpose: Purpose) -> Expr:
    """Convert as if by assignment to an object of type `target`."""
    value = rvalue(cx, expression)
    source = value.type
    if source.plain is target.plain and not source.is_void:
        return value
    if source.is_arithmetic and target.is_arithmetic:
        converted = convert(cx, value, target)
        if isinstance(value, Constant) and isinstance(converted, Constant) and source.size > target.size:
            _check_constant_fits(cx, value, converted)
        return converted
    if source.is_error or target.is_error:
        return cx.invalid(value.location)
    if target.is_pointer and source.is_pointer:
        _check_pointers(cx, value, target, purpose)
        return value
    if (target.is_pointer or target.kind is TypeKind.NULLPTR) and is_null_pointer_constant(cx, value):
        return convert(cx, value, target)
    if target.is_bool and source.is_scalar:
        return convert(cx, condition(cx, value), target)
    if (target.is_pointer and source.is_integer) or (target.is_integer and source.is_pointer):
        direction = "integer to pointer" if target.is_pointer else "pointer to integer"
        cx.warn_about(
            "int-conversion", value, f"incompatible {direction} conversion {_phrase(purpose, source, target)}"
        )
        return convert(cx, value, target)
    if target.is_vector and source.is_vector and target.size == source.size:
        return make_reinterpretation(cx, value, target.unqualified)
    if target.record is not None and target.record.transparent and purpose is Purpose.ARGUMENT:
        for member in target.record.fields:
            if _suits_transparent_member(cx, value, member.type):
                return _union_of(cx, target, member, convert(cx, value, member.type))
    return cx.reject(value, f"incompatible types {_phrase(purpose, source, target)}")


def _phrase(purpose: Purpose, source: Type, target: Type) -> str:
    phrase = _PURPOSE_PHRASES[purpose].replace("{source}", describe(source.unqualified))
    return phrase.replace("{target}", describe(target.unqualified))


def _check_constant_fits(cx: Context, before: Constant, after: Constant) -> None:
    if before.type.is_integer and after.type.is_integer and not after.type.is_bool:
        lost = before.value >> (after.type.bits - 1)
        if lost < -2 or lost > 1:
            types = f"from {describe(before.type)} to {describe(after.type)}"
            cx.warn_about("overflow", before, f"conversion {types} changes value from {before.value} to {after.value}")


def _check_pointers(cx: Context, value: Expr, target: Type, purpose: Purpose) -> None:
    held = value.type.base
    wanted = target.base
    if held.is_void or wanted.is_void or compatible_unqualified(cx.types, held, wanted):
        if held.qualifiers & ~wanted.qualifiers & ~ATOMIC:
            cx.warn_about("discarded-qualifiers", value, f"{_phrase(purpose, value.type, target)} discards qualifiers")
    elif held.is_integer and wanted.is_integer and held.rank == wanted.rank:
        cx.warn_about("pointer-sign", value, f"pointer targets differ in sign {_phrase(purpose, value.type, target)}")
    else:
        text = f"incompatible pointer types {_phrase(purpose, value.type, target)}"
        cx.warn_about("incompatible-pointer-types", value, text)


def _suits_transparent_member(cx: Context, value: Expr, member: Type) -> bool:
    if member.is_pointer and value.type.is_pointer:
        held = value.type.base
        return held.is_void or member.base.is_void or compatible_unqualified(cx.types, held, member.base)
    if member.is_pointer:
        return is_null_pointer_constant(cx, value)
    return compatible_unqualified(cx.types, value.type, member)


def _union_of(cx: Context, union: Type, member: Field, value: Expr) -> Expr:
    variable = cx.temporary(union.unqualified, value.location)
    variable.contents = Contents(union.size, bytearray(), [Store(0, value, member if member.is_bit_field() else None)])
    return CompoundLiteral(variable.type, value.location, variable)


def cast(cx: Context, type: Type, operand: Expr, location: int) -> Expr:
    target = type.unqualified
    value = rvalue(cx, operand)
    source = value.type
    if source.is_error or target.is_error:
        return cx.invalid(location)
    if target.is_void and isinstance(value, Name) and isinstance(value.target, Variable):
        # `(void)name` only silences warnings; it is no use of the value.
        if value.target.first_read == value.location:
            value.target.first_read = 0
    if target.is_void or (target.record is not None and source.plain is target.plain):
        return Convert(target, location, value)
    if target.is_scalar and source.is_scalar and target.size != UNKNOWN:
        return _scalar_cast(cx, target, value, location)
    if target.is_vector or source.is_vector:
        other = source if target.is_vector else target
        if target.size == source.size and (other.is_vector or other.is_integer):
            return make_reinterpretation(cx, value, target)
    if target.record is not None and target.record.is_union:
        for member in target.record.fields:
            if compatible_unqualified(cx.types, member.type, source):
                return _union_of(cx, target, member, value)
    return cx.reject_between(location, value, value, f"cannot cast from {describe(source)} to {describe(target)}")


def _scalar_cast(cx: Context, target: Type, value: Expr, location: int) -> Expr:
    source = value.type
    if target.is_bool:
        value = condition(cx, value)
    elif target.is_pointer != source.is_pointer:
        other = source if target.is_pointer else target
        if other.is_float or other.is_complex:
            return cx.reject_between(
                location, value, value, f"cannot cast from {describe(source)} to {describe(target)}"
            )
        if other.size < cx.types.void_pointer.size and not isinstance(value, Constant):
            if target.is_pointer:
                cx.warn("int-to-pointer-cast", location, f"cast to pointer from smaller type {describe(source)}")
            else:
                cx.warn("pointer-to-int-cast", location, f"cast from pointer to smaller type {describe(target)}")
    return make_conversion(cx, value, target, location)
