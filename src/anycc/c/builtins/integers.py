"""Builtins that count bits, swap bytes and detect overflow."""

from typing import Final

from anycc.c.arithmetic.scalars import holds_every_value
from anycc.c.builtins.invocation import Invocation
from anycc.c.sema import lvalues, operators
from anycc.c.sema.conversions import bit_field_of
from anycc.c.sema.folding import make_binary, make_unary
from anycc.c.tree import Expr, Operator
from anycc.c.types.model import CONST, Type

_OVERFLOW_TESTS: Final = {
    Operator.ADD: Operator.ADD_OVERFLOWS,
    Operator.SUBTRACT: Operator.SUBTRACT_OVERFLOWS,
    Operator.MULTIPLY: Operator.MULTIPLY_OVERFLOWS,
}


def count_bits(use: Invocation) -> Expr:
    counted = make_unary(use.cx, use.location, use.operator, use.converted(0, use.named_type()))
    return use.cast(counted, use.cx.types.signed_int)


def parity(use: Invocation) -> Expr:
    return use.binary(Operator.AND, count_bits(use), use.integer(1))


def first_set(use: Invocation) -> Expr:
    value = use.hold(use.converted(0, use.named_type()))
    zeros = use.cast(make_unary(use.cx, use.location, Operator.TRAILING_ZEROS, value), use.cx.types.signed_int)
    return use.choose(value, use.binary(Operator.ADD, zeros, use.integer(1)), use.integer(0))


def redundant_sign_bits(use: Invocation) -> Expr:
    value = use.hold(use.converted(0, use.named_type()))
    sign = use.binary(Operator.SHIFT_RIGHT, value, use.integer(value.type.bits - 1))
    zeros = make_unary(use.cx, use.location, Operator.LEADING_ZEROS, use.binary(Operator.XOR, value, sign))
    return use.binary(Operator.SUBTRACT, use.cast(zeros, use.cx.types.signed_int), use.integer(1))


def swap_bytes(use: Invocation) -> Expr:
    type = use.named_type()
    value = use.converted(0, type)
    if type.has_parts:
        value = use.hold(value)
        high = _swapped_half(use, value, type)
        low = _swapped_half(use, use.binary(Operator.SHIFT_RIGHT, value, use.integer(64)), type)
        return use.binary(Operator.OR, use.binary(Operator.SHIFT_LEFT, high, use.integer(64)), low)
    if type.size >= 4:
        return make_unary(use.cx, use.location, Operator.SWAP_BYTES, value)
    swapped = make_unary(use.cx, use.location, Operator.SWAP_BYTES, use.cast(value, use.cx.types.unsigned_int))
    return use.cast(use.binary(Operator.SHIFT_RIGHT, swapped, use.integer(16)), type)


def _swapped_half(use: Invocation, value: Expr, type: Type) -> Expr:
    half = use.cast(value, use.cx.types.unsigned_long_long)
    return use.cast(make_unary(use.cx, use.location, Operator.SWAP_BYTES, half), type)


def rotate(use: Invocation) -> Expr:
    type = use.named_type()
    value = use.hold(use.converted(0, type))
    count = use.hold(use.converted(1, use.cx.types.unsigned_int))
    mask = use.integer(type.bits - 1)
    back = Operator.SHIFT_RIGHT if use.operator is Operator.SHIFT_LEFT else Operator.SHIFT_LEFT
    moved = use.binary(use.operator, value, use.binary(Operator.AND, count, mask))
    rest = use.binary(Operator.AND, use.binary(Operator.SUBTRACT, use.integer(0), count), mask)
    return use.cast(use.binary(Operator.OR, moved, use.binary(back, value, rest)), type)


def multiply_high(use: Invocation) -> Expr:
    type = use.named_type()
    return use.binary(Operator.MULTIPLY_HIGH, use.converted(0, type), use.converted(1, type))


def overflow(use: Invocation) -> Expr:
    """`__builtin_add_overflow(a, b, &result)` and its kin, with or without a type in their names."""
    cx = use.cx
    typed = use.word != ""
    a = use.hold(use.converted(0, use.named_type()) if typed else use.value(0))
    b = use.hold(use.converted(1, use.named_type()) if typed else use.value(1))
    pointer = use.hold(use.converted(2, cx.types.pointer_to(use.named_type())) if typed else use.value(2))
    type = pointer.type.base
    if not pointer.type.is_pointer or not type.is_integer or type.is_bool or type.qualifiers & CONST:
        return use.refuse(pointer, "a pointer to a non-const integer")
    result, overflowed = _checked(use, a, b, type.unqualified)
    store = lvalues.assign(cx, lvalues.dereference(cx, pointer, use.location), result, use.location)
    return operators.after([store], overflowed)


def would_overflow(use: Invocation) -> Expr:
    a = use.hold(use.value(0))
    b = use.hold(use.value(1))
    example = use.hold(use.value(2))
    if not example.type.is_integer:
        return use.refuse(example, "an integer")
    member = bit_field_of(use.arguments[2])
    type = example.type.unqualified if member is None else use.cx.types.bit_precise(member.width, example.type.signed)
    return _checked(use, a, b, type)[1]


def _checked(use: Invocation, a: Expr, b: Expr, type: Type) -> tuple[Expr, Expr]:
    """The result wrapped to `type`, and whether the exact result differs from it."""
    cx = use.cx
    for operand in [a, b]:
        if not operand.type.is_integer:
            return cx.invalid(use.location), use.refuse(operand, "an integer")
    if type.signed and type.bits in (32, 64) and holds_every_value(type, a.type) and holds_every_value(type, b.type):
        a = use.cast(a, type)
        b = use.cast(b, type)
        flag = make_binary(cx, cx.types.signed_int, use.location, _OVERFLOW_TESTS[use.operator], a, b)
        return use.binary(use.operator, a, b), use.cast(flag, cx.types.boolean)
    if max(a.type.bits, b.type.bits) > 64:
        return _checked_by_magnitude(use, a, b, type)
    # This type holds the exact result: only a product of two unsigned operands needs its top bit.
    is_unsigned = use.operator is Operator.MULTIPLY and not a.type.signed and not b.type.signed
    wide = cx.types.integer_of_size(8 if max(a.type.bits, b.type.bits) <= 32 else 16, not is_unsigned)
    exact = use.hold(use.binary(use.operator, use.cast(a, wide), use.cast(b, wide)))
    result = use.hold(use.cast(exact, type))
    differs = use.binary(Operator.NOT_EQUAL, use.cast(result, wide), exact)
    flipped = use.binary(Operator.XOR, _is_negative(use, result), _is_negative(use, exact))
    return result, use.cast(use.binary(Operator.OR, differs, flipped), cx.types.boolean)


def _is_negative(use: Invocation, value: Expr) -> Expr:
    return use.binary(Operator.LESS, value, use.integer(0)) if value.type.signed else use.integer(0)


def _magnitude(use: Invocation, value: Expr) -> Expr:
    bits = use.cast(value, use.cx.types.unsigned_int128)
    return use.hold(use.choose(_is_negative(use, value), make_unary(use.cx, use.location, Operator.NEGATE, bits), bits))


def _checked_by_magnitude(use: Invocation, a: Expr, b: Expr, type: Type) -> tuple[Expr, Expr]:
    """No type is wider than a 128-bit operand, so work with signs and magnitudes."""
    wide = use.cx.types.unsigned_int128
    result = use.hold(use.cast(use.binary(use.operator, use.cast(a, wide), use.cast(b, wide)), type))
    x = _magnitude(use, a)
    y = _magnitude(use, b)
    x_negative = _is_negative(use, a)
    signs_differ = use.binary(Operator.XOR, x_negative, _is_negative(use, b))
    if use.operator is Operator.MULTIPLY:
        size = use.hold(use.binary(Operator.MULTIPLY, x, y))
        divisor = use.choose(x, x, use.cast(use.integer(1), wide))
        lost = use.choose(
            x, use.binary(Operator.NOT_EQUAL, use.binary(Operator.DIVIDE, size, divisor), y), use.integer(0)
        )
        negative = signs_differ
    else:
        cancels = use.hold(
            use.binary(Operator.XOR, signs_differ, use.integer(1 if use.operator is Operator.SUBTRACT else 0))
        )
        crosses = use.hold(use.binary(Operator.AND, cancels, use.binary(Operator.LESS, x, y)))
        gap = use.choose(crosses, use.binary(Operator.SUBTRACT, y, x), use.binary(Operator.SUBTRACT, x, y))
        size = use.hold(use.choose(cancels, gap, use.binary(Operator.ADD, x, y)))
        lost = use.choose(cancels, use.integer(0), use.binary(Operator.LESS, size, x))
        negative = use.binary(Operator.XOR, x_negative, crosses)
    flipped = use.choose(size, use.binary(Operator.XOR, negative, _is_negative(use, result)), use.integer(0))
    differs = use.binary(Operator.OR, flipped, use.binary(Operator.NOT_EQUAL, _magnitude(use, result), size))
    return result, use.cast(use.binary(Operator.OR, lost, differs), use.cx.types.boolean)
