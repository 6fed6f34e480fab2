"""The types of numbers, character constants and string literals (C23 6.4.4, 6.4.5)."""

from anycc.c.pp.literals import Encoding, Number, parse_character, parse_number, parse_strings
from anycc.c.pp.tokens import Token
from anycc.c.sema.context import Context
from anycc.c.sema.folding import wrapped
from anycc.c.tree import Constant, Expr, PartsConstant, StringLiteral
from anycc.c.types.model import Type, array_of
from anycc.c.types.table import MAX_BIT_INT_WIDTH
from anycc.lib.std.intrinsics import leading_zeros


def number(cx: Context, token: Token) -> Expr:
    parsed = parse_number(token, cx.diagnostics)
    types = cx.types
    if parsed.float_width == 0:
        type = _integer_type(cx, parsed, token.location)
    elif parsed.float_width == 32:
        type = types.single
    else:
        type = types.double if parsed.long_count == 0 else types.long_double
    if parsed.is_imaginary:
        return PartsConstant(types.complex_of(type), token.location, [0, parsed.value])
    return Constant(type, token.location, parsed.value)


def _integer_type(cx: Context, parsed: Number, location: int) -> Type:
    types = cx.types
    if 0 <= parsed.value < 0x8000 and parsed.long_count == 0 and not parsed.is_unsigned and not parsed.is_bit_precise:
        return types.signed_int
    bits = 64 - leading_zeros(parsed.value)
    if parsed.is_bit_precise:
        width = max(bits, 1) + (0 if parsed.is_unsigned else 1)
        if width > MAX_BIT_INT_WIDTH:
            cx.error(location, f"bit-precise integers wider than {MAX_BIT_INT_WIDTH} bits are not supported")
        return types.bit_precise(min(width, MAX_BIT_INT_WIDTH), not parsed.is_unsigned)
    for type in [types.signed_int, types.long, types.long_long][parsed.long_count :]:
        if bits < type.bits and not parsed.is_unsigned:
            return type
        may_be_unsigned = parsed.is_unsigned or not parsed.is_decimal or (cx.standard < 1999 and type is types.long)
        if bits <= type.bits and may_be_unsigned:
            return types.unsigned_version(type)
    cx.warn("implicitly-unsigned-literal", location, "integer constant is so large that it is unsigned")
    return types.unsigned_long_long


def character(cx: Context, token: Token) -> Expr:
    encoding, value = parse_character(token, cx.types.model, cx.diagnostics)
    if encoding is Encoding.PLAIN:
        type = cx.types.signed_int
    else:
        type = cx.types.unsigned_char if encoding is Encoding.UTF8 else _unit_type(cx, encoding)
    return Constant(type, token.location, wrapped(value, type))


def string(cx: Context, tokens: list[Token]) -> StringLiteral:
    parsed = parse_strings(tokens, cx.types.model, cx.diagnostics)
    type = array_of(_unit_type(cx, parsed.encoding), len(parsed.data) // parsed.unit_size + 1)
    return StringLiteral(type, tokens[0].location, parsed.data)


def _unit_type(cx: Context, encoding: Encoding) -> Type:
    match encoding:
        case Encoding.UTF8 if cx.standard >= 2023:
            return cx.types.unsigned_char
        case Encoding.UTF16:
            return cx.types.unsigned_short
        case Encoding.UTF32:
            return cx.types.unsigned_int
        case Encoding.WIDE:
            return cx.types.wchar_t
        case _:
            return cx.types.char
