"""Classes and cases of characters. They agree with CPython up to U+00FF, and trap beyond it, for want of tables."""

from typing import Final

from anycc.lib.std.memory import Site
from anycc.lib.std.traps import trap

UPPER: Final = 1
LOWER: Final = 2
LETTER: Final = UPPER | LOWER
DIGIT: Final = 4
NUMERIC: Final = 8

_CASE_DISTANCE: Final = 32


def is_space(code: int) -> bool:
    """Exact for every code point."""
    if code < 0x80:
        return 0x09 <= code <= 0x0D or 0x1C <= code <= 0x20
    return 0x2000 <= code <= 0x200A or code in (0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000)


def is_line_end(code: int) -> bool:
    return 0x0A <= code <= 0x0D or 0x1C <= code <= 0x1E or code in (0x85, 0x2028, 0x2029)


def _classes(code: int, site: Site) -> int:
    if code > 0xFF:
        trap("the dialect knows no classes or cases of characters beyond U+00FF", site)
    if code in (0xD7, 0xF7):  # The multiplication and division signs stand among the letters.
        return 0
    if 0x41 <= code <= 0x5A or 0xC0 <= code <= 0xDE:
        return UPPER
    if 0x61 <= code <= 0x7A or code >= 0xDF or code in (0xAA, 0xB5, 0xBA):
        return LOWER
    if 0x30 <= code <= 0x39 or code in (0xB2, 0xB3, 0xB9):
        return DIGIT | NUMERIC
    return NUMERIC if 0xBC <= code <= 0xBE else 0


def all_are(text: str, classes: int, site: Site) -> bool:
    return len(text) != 0 and all(_classes(ord(letter), site) & classes != 0 for letter in text)


def cases_in(text: str, site: Site) -> int:
    cases = 0
    for letter in text:
        cases |= _classes(ord(letter), site) & LETTER
    return cases


def lowered(text: str, site: Site) -> list[int]:
    return [ord(letter) + (_CASE_DISTANCE if _classes(ord(letter), site) == UPPER else 0) for letter in text]


def raised(text: str, site: Site) -> list[int]:
    codes: list[int] = []
    for letter in text:
        code = ord(letter)
        if code == 0xDF:  # Sharp s has no capital of its own.
            codes.append(ord("S"))
            code = ord("S")
        elif code == 0xB5:
            code = 0x39C
        elif code == 0xFF:
            code = 0x178
        elif _classes(code, site) == LOWER and code not in (0xAA, 0xBA):
            code -= _CASE_DISTANCE
        codes.append(code)
    return codes
