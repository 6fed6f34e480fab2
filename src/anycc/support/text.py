"""Digits and UTF-8, for text that holds one byte in each character."""

from typing import Final

NOT_A_DIGIT: Final = 99


def _digit_value(byte: int) -> int:
    if 48 <= byte <= 57:
        return byte - 48
    return (byte | 32) - 87 if 97 <= byte | 32 <= 122 else NOT_A_DIGIT


DIGIT_VALUES: Final = [_digit_value(byte) for byte in range(256)]

_LEAD_BITS: Final = [0, 0xC0, 0xE0, 0xF0]
_SMALLEST: Final = [0, 0x80, 0x800, 0x10000]


def append_utf8(out: bytearray, code_point: int) -> None:
    trailing = 0 if code_point < 0x80 else 1 if code_point < 0x800 else 2 if code_point < 0x10000 else 3
    out.append(_LEAD_BITS[trailing] | code_point >> 6 * trailing)
    for index in reversed(range(trailing)):
        out.append(0x80 | code_point >> 6 * index & 0x3F)


def decode_utf8(text: str, index: int) -> tuple[int, int]:
    """The code point at `index`, and where it ends. A byte that starts no valid sequence is read as Latin-1."""
    lead = ord(text[index])
    trailing = 0 if lead < 0xC0 else 1 if lead < 0xE0 else 2 if lead < 0xF0 else 3
    end = index + 1 + trailing
    code_point = lead - _LEAD_BITS[trailing]
    for position in range(index + 1, end):
        if position >= len(text) or ord(text[position]) & 0xC0 != 0x80:
            return lead, index + 1
        code_point = code_point << 6 | ord(text[position]) & 0x3F
    if code_point < _SMALLEST[trailing] or code_point > 0x10FFFF or 0xD800 <= code_point <= 0xDFFF:
        return lead, index + 1
    return code_point, end
