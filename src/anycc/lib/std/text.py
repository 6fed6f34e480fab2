"""The methods of `str` and `bytes` that can be written with the other methods."""

from typing import Final

from anycc.lib.std.characters import is_line_end, is_space
from anycc.lib.std.memory import Site
from anycc.lib.std.traps import trap

DIGITS: Final = "0123456789abcdefghijklmnopqrstuvwxyz"
_REPLACEMENT_CHARACTER: Final = 0xFFFD


def strip(text: str, unwanted: str | None, left: bool, right: bool) -> str:
    start = 0
    stop = len(text)
    while left and start < stop and _is_among(text[start], unwanted):
        start += 1
    while right and start < stop and _is_among(text[stop - 1], unwanted):
        stop -= 1
    return text[start:stop]


def _is_among(letter: str, unwanted: str | None) -> bool:
    return is_space(ord(letter)) if unwanted is None else letter in unwanted


def split(text: str, separator: str, limit: int, site: Site) -> list[str]:
    if not separator:
        trap("the separator is empty", site)
    parts: list[str] = []
    start = 0
    position = text.find(separator)
    while position >= 0 and len(parts) != limit:
        parts.append(text[start:position])
        start = position + len(separator)
        position = text.find(separator, start)
    parts.append(text[start:])
    return parts


def split_from_right(text: str, separator: str, limit: int, site: Site) -> list[str]:
    parts = [part[::-1] for part in split(text[::-1], separator[::-1], limit, site)]
    parts.reverse()
    return parts


def split_words(text: str, limit: int) -> list[str]:
    words: list[str] = []
    position = 0
    while position < len(text):
        start = position
        while position < len(text) and not is_space(ord(text[position])):
            position += 1
        if position != start:
            if len(words) == limit:
                position = len(text)
            words.append(text[start:position])
        position += 1
    return words


def split_lines(text: str) -> list[str]:
    lines: list[str] = []
    position = 0
    while position < len(text):
        start = position
        while position < len(text) and not is_line_end(ord(text[position])):
            position += 1
        lines.append(text[start:position])
        position += 2 if text.startswith("\r\n", position) else 1
    return lines


def replace(text: str, old: str, new: str, limit: int) -> str:
    parts: list[str] = []
    start = 0
    position = text.find(old)
    while position >= 0 and len(parts) != limit:
        parts.append(text[start:position])
        start = position + len(old)
        position = text.find(old, max(start, position + 1))
    parts.append(text[start:])
    return new.join(parts)


def quoted(text: str, ascii_only: bool) -> str:
    """`repr`. Unlike CPython, it takes every character beyond U+00FF to be printable."""
    quote = '"' if "'" in text and '"' not in text else "'"
    parts = [quote]
    for letter in text:
        code = ord(letter)
        if letter in (quote, "\\"):
            parts.append("\\" + letter)
        elif letter in "\t\n\r":
            parts.append("\\" + "tnr"["\t\n\r".find(letter)])
        elif code < 0x20 or 0x7F <= code <= 0xA0 or code == 0xAD or (ascii_only and code >= 0x80):
            parts.append("\\x" + DIGITS[code >> 4] + DIGITS[code & 15])
        else:
            parts.append(letter)
    parts.append(quote)
    return "".join(parts)


def single_byte_limit(encoding: str, site: Site) -> int:
    """How many characters the encoding has if it gives each one byte; 0 for UTF-8."""
    if encoding in ("latin-1", "latin1"):
        return 256
    if encoding == "ascii":
        return 128
    if encoding not in ("utf-8", "utf8"):
        trap("the dialect's encodings are utf-8, latin-1 and ascii", site)
    return 0


def encode_utf8(text: str) -> bytes:
    data = bytearray()
    for letter in text:
        code = ord(letter)
        if code < 0x80:
            data.append(code)
            continue
        followers = 1 if code < 0x800 else 2 if code < 0x10000 else 3
        data.append((0xFF80 >> followers | code >> 6 * followers) & 0xFF)
        for place in range(followers - 1, -1, -1):
            data.append(0x80 | code >> 6 * place & 0x3F)
    return bytes(data)


def decode_utf8(data: bytes, lenient: bool, site: Site) -> list[int]:
    """The code points. If `lenient`, U+FFFD stands for each longest start of a sequence that goes wrong."""
    codes: list[int] = []
    position = 0
    while position < len(data):
        code, position = _decode_one(data, position)
        if code < 0 and not lenient:
            trap("the bytes are not valid UTF-8", site)
        codes.append(code if code >= 0 else _REPLACEMENT_CHARACTER)
    return codes


def _decode_one(data: bytes, position: int) -> tuple[int, int]:
    """A code point, or -1, and the position after it.  [Unicode 15, table 3-7]"""
    first = data[position]
    position += 1
    if first < 0x80:
        return first, position
    if not 0xC2 <= first <= 0xF4:
        return -1, position
    followers = 1 if first < 0xE0 else 2 if first < 0xF0 else 3
    code = first & 0x3F >> followers
    low = 0xA0 if first == 0xE0 else 0x90 if first == 0xF0 else 0x80
    high = 0x9F if first == 0xED else 0x8F if first == 0xF4 else 0xBF
    for _ in range(followers):
        if position == len(data) or not low <= data[position] <= high:
            return -1, position
        code = code << 6 | data[position] & 0x3F
        position += 1
        low = 0x80
        high = 0xBF
    return code, position
