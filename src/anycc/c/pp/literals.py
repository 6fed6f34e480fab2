"""What numbers, character constants and string literals mean.  [C23 6.4.4, 6.4.5]"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Final

from anycc.c.pp.tokens import Token
from anycc.lib.std.intrinsics import unsigned_less, unsigned_mul_high, wrap_add, wrap_mul
from anycc.source.diagnostics import Diagnostics
from anycc.support.floats import parse_float
from anycc.support.text import DIGIT_VALUES, append_utf8, decode_utf8
from anycc.target.data_model import DataModel


@dataclass(eq=False, slots=True)
class Number:
    value: int = 0  # An integer's 64 bits, or a floating constant's bit pattern.
    float_width: int = 0  # 32 or 64; 0 for an integer.
    is_decimal: bool = True
    is_unsigned: bool = False
    long_count: int = 0  # `l` is 1, also in a `long double`; `ll` is 2.
    is_bit_precise: bool = False
    is_imaginary: bool = False


class Encoding(IntEnum):
    PLAIN = 0
    UTF8 = 1
    UTF16 = 2
    UTF32 = 3
    WIDE = 4


@dataclass(eq=False, slots=True)
class StringLiteral:
    encoding: Encoding
    unit_size: int
    data: bytes  # In the target's byte order, without the closing null.


_PREFIXES: Final = {
    "": Encoding.PLAIN,
    "u8": Encoding.UTF8,
    "u": Encoding.UTF16,
    "U": Encoding.UTF32,
    "L": Encoding.WIDE,
}
_LENGTH_SUFFIXES: Final = {"": 0, "l": 1, "L": 1, "ll": 2, "LL": 2, "wb": 0, "WB": 0}
_FLOAT_SUFFIXES: Final = {"": 64, "f": 32, "l": 64, "d": 64, "f32": 32, "f64": 64, "f32x": 64}
_ESCAPES: Final = {"a": 7, "b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13, "e": 27, "E": 27}
_SMALL: Final = 1 << 58  # Below this, one more digit cannot overflow.


def plain_number(text: str) -> int:
    """The value of a short decimal or hexadecimal constant with no suffix, or -1 for any other token."""
    is_hexadecimal = text.startswith("0x") and len(text) > 2
    if not 0 < len(text) <= 10 or (text[0] == "0" and len(text) > 1 and not is_hexadecimal):
        return -1
    base = 16 if is_hexadecimal else 10
    value = 0
    for index in range(2 if is_hexadecimal else 0, len(text)):
        digit = DIGIT_VALUES[ord(text[index])]
        if digit >= base:
            return -1
        value = value * base + digit
    return value


def parse_number(token: Token, diagnostics: Diagnostics) -> Number:
    """A malformed number is reported, and some value stands in for it."""
    text = token.word.text
    if len(text) == 1:
        return Number(ord(text) - 48)
    if text.find("'") >= 0:
        text = text.replace("'", "")
    base = 10
    start = 0
    if text[0] == "0" and len(text) > 2:
        if text[1] in "xX" and (DIGIT_VALUES[ord(text[2])] < 16 or text[2] == "."):
            base = 16
            start = 2
        elif text[1] in "bB" and text[2] in "01":
            base = 2
            start = 2
    end = _digits_end(text, start, max(base, 10))
    if end < len(text) and base != 2 and text[end] in (".pP" if base == 16 else ".eE"):
        return _floating(text, end, base, token.location, diagnostics)
    if base == 10 and text[0] == "0":
        base = 8
    number = Number(is_decimal=base == 10)
    value = 0
    overflowed = False
    for index in range(start, end):
        digit = DIGIT_VALUES[ord(text[index])]
        if digit >= base:
            name = "octal" if base == 8 else "binary"
            diagnostics.error(token.location, f"invalid digit '{text[index]}' in {name} constant")
            return number
        if 0 <= value < _SMALL:
            value = value * base + digit
        else:
            overflowed = overflowed or unsigned_mul_high(value, base) != 0
            value = wrap_add(wrap_mul(value, base), digit)
            overflowed = overflowed or unsigned_less(value, digit)
    number.value = value
    if end < len(text) and not _apply_integer_suffix(number, text[end:]):
        diagnostics.error(token.location, f"invalid suffix '{text[end:]}' on integer constant")
    elif overflowed:
        diagnostics.error(token.location, "integer constant is too large for any integer type")
    return number


def _digits_end(text: str, index: int, base: int) -> int:
    while index < len(text) and DIGIT_VALUES[ord(text[index])] < base:
        index += 1
    return index


def _without_imaginary(number: Number, suffix: str) -> str:
    for index in range(len(suffix)):
        if suffix[index] in "iIjJ":
            number.is_imaginary = True
            return suffix[:index] + suffix[index + 1 :]
    return suffix


def _apply_integer_suffix(number: Number, suffix: str) -> bool:
    suffix = _without_imaginary(number, suffix)
    if suffix and suffix[0] in "uU":
        number.is_unsigned = True
        suffix = suffix[1:]
    elif suffix and suffix[-1] in "uU":
        number.is_unsigned = True
        suffix = suffix[:-1]
    number.long_count = _LENGTH_SUFFIXES.get(suffix, 0)
    number.is_bit_precise = suffix in ("wb", "WB")
    return suffix in _LENGTH_SUFFIXES


def _floating(text: str, end: int, base: int, location: int, diagnostics: Diagnostics) -> Number:
    """`end` is just past the digits before the point."""
    number = Number(float_width=64, is_decimal=base == 10)
    if text[end] == ".":
        end = _digits_end(text, end + 1, base)
    if base == 16 and end == len("0x.") and text[end - 1] == ".":
        diagnostics.error(location, "no digits in hexadecimal floating constant")
        return number
    if end < len(text) and text[end] in ("pP" if base == 16 else "eE"):
        digits = end + 2 if end + 1 < len(text) and text[end + 1] in "+-" else end + 1
        end = _digits_end(text, digits, 10)
        if end == digits:
            diagnostics.error(location, "exponent has no digits")
            return number
    elif base == 16:
        diagnostics.error(location, "hexadecimal floating constants require an exponent")
        return number
    suffix = _without_imaginary(number, text[end:]).replace("F", "f").replace("L", "l").replace("D", "d")
    if suffix not in _FLOAT_SUFFIXES:
        diagnostics.error(location, f"invalid or unsupported suffix '{text[end:]}' on floating constant")
        return number
    number.float_width = _FLOAT_SUFFIXES[suffix]
    number.long_count = 1 if suffix == "l" else 0
    number.value = parse_float(number.float_width, text[:end])
    if number.value == (0x7F800000 if number.float_width == 32 else 0x7FF << 52):
        diagnostics.warning("overflow", location, "floating constant exceeds the range of its type")
    return number


def unit_size(encoding: Encoding, model: DataModel) -> int:
    if encoding is Encoding.WIDE:
        return model.wchar_size
    return 4 if encoding is Encoding.UTF32 else 2 if encoding is Encoding.UTF16 else 1


def parse_character(token: Token, model: DataModel, diagnostics: Diagnostics) -> tuple[Encoding, int]:
    """The value is already in the range of the constant's type; a plain constant's type is `int`."""
    text = token.word.text
    quote = text.find("'")
    encoding = _PREFIXES[text[:quote]]
    size = unit_size(encoding, model)
    units = _code_units(token, quote, size, diagnostics)
    if not units:
        diagnostics.error(token.location, "empty character constant")
        return encoding, 0
    value = units[-1]
    signed_size = 4 if encoding is Encoding.WIDE else 0
    if encoding is not Encoding.PLAIN:
        if len(units) > 1:
            diagnostics.error(token.location, "character constant too long for its type")
    elif len(units) == 1:
        signed_size = 1 if model.char_is_signed else 0
    else:
        if len(units) > model.int_size:
            diagnostics.warning("", token.location, "character constant too long for its type")
        else:
            diagnostics.warning("multichar", token.location, "multi-character character constant")
        signed_size = model.int_size
        value = 0
        for unit in units:
            value = (value << 8 | unit) & ((1 << 8 * model.int_size) - 1)
    if signed_size > 0 and value >> (8 * signed_size - 1) != 0:
        value -= 1 << 8 * signed_size
    return encoding, value


def parse_strings(tokens: list[Token], model: DataModel, diagnostics: Diagnostics) -> StringLiteral:
    """Join adjacent string literals into one."""
    encoding = Encoding.PLAIN
    for token in tokens:
        text = token.word.text
        if text[0] != '"':
            own = _PREFIXES[text[: text.find('"')]]
            if encoding is not Encoding.PLAIN and encoding is not own:
                diagnostics.error(token.location, "cannot join string literals with different prefixes")
            encoding = own
    size = unit_size(encoding, model)
    data = bytearray()
    for token in tokens:
        text = token.word.text
        quote = text.find('"')
        if size == 1 and text.find("\\") < 0:
            data.extend(text[quote + 1 : -1].encode("latin-1"))
            continue
        for unit in _code_units(token, quote, size, diagnostics):
            for index in range(size):
                data.append(unit >> 8 * (size - 1 - index if model.big_endian else index) & 0xFF)
    return StringLiteral(encoding, size, bytes(data))


def narrow_string(token: Token, diagnostics: Diagnostics) -> str:
    """The bytes of one string literal, whatever its prefix."""
    units = _code_units(token, token.word.text.find('"'), 1, diagnostics)
    return "".join([chr(unit) for unit in units])


def _code_units(token: Token, quote: int, size: int, diagnostics: Diagnostics) -> list[int]:
    text = token.word.text
    units: list[int] = []
    index = quote + 1
    while index < len(text) - 1:
        if text[index] == "\\":
            index = _escape(token, index + 1, size, units, diagnostics)
        elif size == 1:
            units.append(ord(text[index]))
            index += 1
        else:
            code_point, index = decode_utf8(text, index)
            _append_code_point(units, code_point, size)
    return units


def _escape(token: Token, index: int, size: int, units: list[int], diagnostics: Diagnostics) -> int:
    """Decode the escape sequence whose backslash is just before `index`, and return its end."""
    text = token.word.text
    letter = text[index]
    start = index + 1
    base = 16
    most_digits = len(text)
    if DIGIT_VALUES[ord(letter)] < 8:
        start = index
        base = 8
        most_digits = 3
    elif letter in "uU":
        most_digits = 4 if letter == "u" else 8
    elif letter != "x":
        if letter not in _ESCAPES and letter not in "\\'\"?({[%":
            diagnostics.warning("", token.location, f"unknown escape sequence '\\{letter}'")
        units.append(_ESCAPES.get(letter, ord(letter)))
        return start
    value = 0
    out_of_range = False
    end = start
    while end - start < most_digits and DIGIT_VALUES[ord(text[end])] < base:
        value = (value & 0xFFFFFFFF) * base + DIGIT_VALUES[ord(text[end])]
        out_of_range = out_of_range or value >> 8 * size != 0
        end += 1
    if letter in "uU":
        if end - start < most_digits or value > 0x10FFFF or 0xD800 <= value <= 0xDFFF:
            diagnostics.error(token.location, f"'{text[index - 1 : end]}' is not a valid universal character name")
            value = 0
        _append_code_point(units, value, size)
        return end
    if end == start:
        diagnostics.error(token.location, "'\\x' used with no following hex digits")
    elif out_of_range:
        diagnostics.warning("", token.location, f"{'hex' if base == 16 else 'octal'} escape sequence out of range")
    units.append(value & ((1 << 8 * size) - 1))
    return end


def _append_code_point(units: list[int], code_point: int, size: int) -> None:
    if size == 1:
        encoded = bytearray()
        append_utf8(encoded, code_point)
        for byte in encoded:
            units.append(byte)
    elif size == 2 and code_point > 0xFFFF:
        units.append(0xD800 + ((code_point - 0x10000) >> 10))
        units.append(0xDC00 + (code_point & 0x3FF))
    else:
        units.append(code_point)
