"""The values of number and string tokens."""

from typing import Final

from anycc.dialect.errors import DialectError
from anycc.dialect.parse.syntax import Expr, Integer, Real, Text, Unsupported

MAX_INT: Final = 0x7FFF_FFFF_FFFF_FFFF
MIN_INT: Final = -MAX_INT - 1

_MAX_CODE_POINT: Final = 0x10FFFF
_BASES: Final = {"0x": 16, "0o": 8, "0b": 2}
_ESCAPE_LETTERS: Final = "abfnrtv\\'\""
_ESCAPED: Final = "\a\b\f\n\r\t\v\\'\""
_HEX_ESCAPE_DIGITS: Final = {"x": 2, "u": 4, "U": 8}


def _digit(char: str) -> int:
    value = "0123456789abcdef".find(char.lower())
    return value if value >= 0 else 16


def _is_decimal(text: str) -> bool:
    return text != "" and all(_digit(char) < 10 for char in text)


def number_literal(text: str, position: int) -> Expr:
    base = _BASES.get(text[:2], 10)
    if base == 10 and not _is_decimal(text):
        mantissa, marker, exponent = text.partition("e")
        whole, _, fraction = mantissa.partition(".")
        if _is_decimal(whole + fraction) and (not marker or _is_decimal(exponent.lstrip("+-"))):
            return Real(position, text)
    digits = text if base == 10 else text[2:]
    if digits == "" or any(_digit(char) >= base for char in digits):
        raise DialectError(position, f"'{text}' is not a number of the dialect")
    value = 0
    for char in digits:
        if value > (MAX_INT - _digit(char)) // base:
            return Unsupported(position, "an int has 64 bits; write the negative number that has the same bits")
        value = value * base + _digit(char)
    return Integer(position, value)


def string_literal(body: str, prefix: str, position: int) -> Expr:
    """Decode UTF-8 source and its escapes into one character per code point."""
    is_bytes = "b" in prefix
    chars: list[str] = []
    at = 0
    while at < len(body):
        code = ord(body[at])
        at += 1
        if code == ord("\\") and "r" not in prefix and at < len(body):
            if body[at] == "\n":
                at += 1
                continue
            code, at = _escape(body, at, is_bytes, position)
        elif code >= 0x80:
            if is_bytes:
                raise DialectError(position, "a bytes literal must be ASCII; use '\\x' escapes")
            code, at = _code_point(body, at, code, position)
        if code > (0xFF if is_bytes else _MAX_CODE_POINT):
            raise DialectError(position, "the escape is out of range")
        chars.append(chr(code))
    return Text(position, "".join(chars), is_bytes)


def _code_point(body: str, at: int, lead: int, position: int) -> tuple[int, int]:
    """Read the rest of the UTF-8 sequence that starts with the byte `lead`."""
    count = 1 if lead < 0xE0 else 2 if lead < 0xF0 else 3
    code = lead & (0x3F >> count)
    for index in range(at, at + count):
        if not 0xC2 <= lead <= 0xF4 or index == len(body) or ord(body[index]) >> 6 != 2:
            raise DialectError(position, "the string is not UTF-8; save the file as UTF-8")
        code = code << 6 | ord(body[index]) & 0x3F
    return code, at + count


def _escape(body: str, at: int, is_bytes: bool, position: int) -> tuple[int, int]:
    """Read the escape whose backslash is just before `at`: its code point, and where it ends."""
    letter = body[at]
    if letter in _ESCAPE_LETTERS:
        return ord(_ESCAPED[_ESCAPE_LETTERS.find(letter)]), at + 1
    code = 0
    end = at
    while end < min(at + 3, len(body)) and _digit(body[end]) < 8:
        code = code * 8 + _digit(body[end])
        end += 1
    if end > at:
        return code, end
    if letter == "N" and not is_bytes:
        raise DialectError(position, "'\\N' escapes are not in the dialect; use '\\x'")
    if letter not in _HEX_ESCAPE_DIGITS or (is_bytes and letter != "x"):
        return ord("\\"), at
    end = at + 1 + _HEX_ESCAPE_DIGITS[letter]
    for index in range(at + 1, end):
        if index >= len(body) or _digit(body[index]) == 16:
            raise DialectError(position, f"the '\\{letter}' escape has too few digits")
        code = code * 16 + _digit(body[index])
    return code, end
