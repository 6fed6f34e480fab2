"""Calls of string functions that a literal argument makes cheaper."""

from collections.abc import Callable
from typing import Final

from anycc.c.sema.context import Context
from anycc.c.sema.folding import convert, make_binary
from anycc.c.tree import (
    AddressOf,
    Call,
    Conditional,
    Constant,
    Dereference,
    Expr,
    Held,
    Let,
    Operator,
    Primitive,
    PrimitiveCall,
    StringLiteral,
)


def _text_of(value: Expr) -> bytes | None:
    """Of a literal, up to its first zero."""
    if not isinstance(value, AddressOf) or not isinstance(value.operand, StringLiteral):
        return None
    data = value.operand.data + b"\0"
    return data[: data.find(b"\0")]


def _length(cx: Context, call: Call) -> Expr:
    text = _text_of(call.arguments[0])
    if text is None or len(call.arguments) != 1 or not call.type.is_integer or not call.type.in_register:
        return call
    return Constant(call.type, call.location, len(text))


def _copy(cx: Context, call: Call) -> Expr:
    text = _text_of(call.arguments[-1])
    if text is None or len(call.arguments) != 2 or not call.arguments[0].type.is_pointer or not call.type.is_pointer:
        return call
    size = Constant(cx.types.size_t, call.location, len(text) + 1)
    return PrimitiveCall(call.type, call.location, Primitive.COPY, call.arguments + [size])


def _comparison(cx: Context, call: Call) -> Expr:
    """The first bytes mostly differ, and then there is no need to call."""
    type = cx.types.signed_int
    location = call.location
    if len(call.arguments) < 2 or call.type.plain is not type:
        return call
    pointer = call.arguments[0]
    text = _text_of(call.arguments[1])
    reads_a_byte = all(isinstance(limit, Constant) and limit.value != 0 for limit in call.arguments[2:])
    if text is None or not pointer.type.is_pointer or not reads_a_byte:
        return call
    held = Held(pointer.type, location)
    byte = Dereference(cx.types.unsigned_char, location, held)
    first = cx.integer(text[0] if text else 0, location)
    difference = make_binary(cx, type, location, Operator.SUBTRACT, convert(cx, byte, type), first)
    kept = Held(type, location)
    rest = Call(call.type, location, call.callee, [held] + call.arguments[1:])
    choice = Let(type, location, kept, difference, Conditional(type, location, kept, kept, rest))
    return Let(type, location, held, pointer, choice)


STRING_CALLS: Final[dict[str, Callable[[Context, Call], Expr]]] = {
    "strlen": _length,
    "strcpy": _copy,
    "strcmp": _comparison,
    "strncmp": _comparison,
    "memcmp": _comparison,
}
