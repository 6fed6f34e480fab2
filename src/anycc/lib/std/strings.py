"""`str`: its representation, and the methods that need to see it. `text` has the bodies of the others."""

from __future__ import annotations

from typing import Final

from anycc.lib.std import characters, text
from anycc.lib.std.heap import allocate
from anycc.lib.std.intrinsics import unsigned_less
from anycc.lib.std.lists import locate, repeated_length
from anycc.lib.std.memory import CALLER, Byte, Int32, Pointer, Site, copy_items, reinterpret
from anycc.lib.std.spans import (
    MAX_LENGTH,
    OMITTED,
    TEXT_HEADER_SIZE,
    clamp,
    data_of,
    find_byte,
    quad_at,
    same_aligned_bytes,
    same_bytes,
    stride,
)
from anycc.lib.std.traps import trap

_CHARACTER_SIZE: Final = 16  # Of a whole string of one character.
_HASH_FACTOR: Final = 0x2545F4914F6CDD1D


class Str:
    """The characters follow the fields: a byte each if all are below 256 (narrow), else 32 bits each (wide)."""

    def __init__(self) -> None:
        self.narrow_length: Int32 = 0  # 0 if wide, so that one comparison checks an index and the width.
        self.length: Int32 = 0
        self.hash: Int32 = 0  # 0 until it is needed.

    def is_narrow(self) -> bool:
        return self.narrow_length == self.length

    def _wide_data(self) -> Pointer[Int32]:
        return reinterpret(Pointer[Int32], data_of(self))

    def code(self, position: int) -> int:
        """The code point at a position that is known to exist."""
        return data_of(self)[position] if self.is_narrow() else self._wide_data()[position]

    def put(self, position: int, code: int) -> None:
        """Fill in one character of a `blank` string."""
        if self.is_narrow():
            data_of(self)[position] = code
        else:
            self._wide_data()[position] = code

    def put_all(self, position: int, source: Str) -> int:
        """Copy `source` into a `blank` string, and return the position after it."""
        if self.is_narrow():
            copy_items(data_of(self) + position, data_of(source), source.length)
        else:
            for index in range(source.length):
                self._wide_data()[position + index] = source.code(index)
        return position + source.length

    def __len__(self) -> int:
        return self.length

    def end(self) -> int:
        return self.length

    def item(self, index: int) -> str:
        return character(self.code(index))

    def code_at(self, index: int, site: Site = CALLER) -> int:
        if unsigned_less(index, self.narrow_length):
            return data_of(self)[index]
        return self._unusual_code_at(index, site)

    def _unusual_code_at(self, index: int, site: Site) -> int:
        return self.code(locate(index, self.length, site))

    def __getitem__(self, index: int, site: Site = CALLER) -> str:
        if unsigned_less(index, self.narrow_length):
            return _narrow_character(data_of(self)[index])
        return character(self._unusual_code_at(index, site))

    def slice(self, start: int = 0, stop: int = MAX_LENGTH) -> str:
        start = clamp(start, self.length)
        count = max(clamp(stop, self.length) - start, 0)
        if self.is_narrow():
            return from_latin1(data_of(self) + start, count)
        return self._pick(start, count, 1)

    def stepped(self, start: int = OMITTED, stop: int = OMITTED, step: int = 1, site: Site = CALLER) -> str:
        if step == 0:
            trap("a slice's step is zero", site)
        first, count = stride(self.length, start, stop, step)
        return self._pick(first, count, step)

    def _pick(self, first: int, count: int, step: int) -> str:
        bits = 0
        for index in range(count):
            bits |= self.code(first + index * step)
        result = blank(count, bits < 256)
        for index in range(count):
            result.put(index, self.code(first + index * step))
        return result.plain()

    def plain(self) -> str:
        """This string under the name that mypy knows it by."""
        return reinterpret(str, self)

    def __hash__(self) -> int:
        return self.hash if self.hash != 0 else self._compute_hash()

    def _compute_hash(self) -> int:
        data = data_of(self)
        count = self._byte_count()
        value = count
        for index in range(0, count - 3, 4):
            value = (value ^ value >> 32) * _HASH_FACTOR + quad_at(data, index)
        for index in range(count & -4, count):
            value = value * 257 + data[index]
        self.hash = (value ^ value >> 32) * _HASH_FACTOR >> 32
        return self.hash

    def _byte_count(self) -> int:
        return self.length if self.is_narrow() else 4 * self.length

    def __eq__(self, other: Str) -> bool:  # type: ignore[override]
        return self.length == other.length and self._same_characters(other)

    def _same_characters(self, other: Str) -> bool:
        if self.narrow_length != other.narrow_length:
            return False
        return self is other or same_aligned_bytes(data_of(self), data_of(other), self._byte_count())

    def __lt__(self, other: Str) -> bool:
        for index in range(min(self.length, other.length)):
            if self.code(index) != other.code(index):
                return self.code(index) < other.code(index)
        return self.length < other.length

    def __add__(self, other: Str) -> str:
        result = blank(self.length + other.length, self.is_narrow() and other.is_narrow())
        result.put_all(result.put_all(0, self), other)
        return result.plain()

    def __mul__(self, times: int) -> str:
        length = repeated_length(self.length, times)
        result = blank(length, self.is_narrow())
        position = 0
        while position < length:
            position = result.put_all(position, self)
        return result.plain()

    def join(self, parts: list[Str]) -> str:
        length = self.length * max(len(parts) - 1, 0)
        narrow = length == 0 or self.is_narrow()
        for part in parts:
            length += part.length
            narrow = narrow and part.is_narrow()
        result = blank(length, narrow)
        position = 0
        for index, part in enumerate(parts):
            if index != 0 and self.length != 0:
                position = result.put_all(position, self)
            position = result.put_all(position, part)
        return result.plain()

    def _matches(self, position: int, part: Str) -> bool:
        """Whether `part`, which is known to fit, stands at `position`."""
        if self.is_narrow():
            return part.is_narrow() and same_bytes(data_of(self) + position, data_of(part), part.length)
        index = 0
        while index < part.length and self.code(position + index) == part.code(index):
            index += 1
        return index == part.length

    def _search_start(self, start: int) -> int:
        """Unlike a slice's bound, a start past the end stays there: not even "" is found from it."""
        return start if start >= 0 else max(start + self.length, 0)

    def startswith(self, prefix: Str, start: int = 0) -> bool:
        start = self._search_start(start)
        return start <= self.length - prefix.length and self._matches(start, prefix)

    def endswith(self, suffix: Str) -> bool:
        return suffix.length <= self.length and self._matches(self.length - suffix.length, suffix)

    def find(self, part: Str, start: int = 0, stop: int = MAX_LENGTH) -> int:
        position = self._search_start(start)
        last = clamp(stop, self.length) - part.length
        while position <= last:
            if self.is_narrow() and part.length != 0:
                position = find_byte(data_of(self), part.code(0), position, last + 1)
            if position < 0 or self._matches(position, part):
                return position
            position += 1
        return -1

    def rfind(self, part: Str, start: int = 0, stop: int = MAX_LENGTH) -> int:
        first = self._search_start(start)
        position = clamp(stop, self.length) - part.length
        while position >= first:
            if self._matches(position, part):
                return position
            position -= 1
        return -1

    def index(self, part: Str, start: int = 0, stop: int = MAX_LENGTH, site: Site = CALLER) -> int:
        return found(self.find(part, start, stop), site)

    def rindex(self, part: Str, start: int = 0, stop: int = MAX_LENGTH, site: Site = CALLER) -> int:
        return found(self.rfind(part, start, stop), site)

    def __contains__(self, part: Str) -> bool:
        if part.narrow_length == 1 and self.is_narrow():
            return find_byte(data_of(self), data_of(part)[0], 0, self.length) >= 0
        return self.find(part) >= 0

    def count(self, part: Str, start: int = 0, stop: int = MAX_LENGTH) -> int:
        total = 0
        position = self.find(part, start, stop)
        while position >= 0:
            total += 1
            position = self.find(part, position + max(part.length, 1), stop)
        return total

    def encode(self, encoding: str = "utf-8", site: Site = CALLER) -> bytes:
        limit = text.single_byte_limit(encoding, site)
        if (limit == 256 and self.is_narrow()) or self.isascii():
            return reinterpret(bytes, from_latin1(data_of(self), self.length))
        if limit != 0:
            trap(f"the text cannot be encoded as {encoding}", site)
        return text.encode_utf8(self.plain())

    def isascii(self) -> bool:
        data = data_of(self)
        bits = 0
        for index in range(self.narrow_length):
            bits |= data[index]
        return bits < 128 and self.is_narrow()

    def isdigit(self, site: Site = CALLER) -> bool:
        return characters.all_are(self.plain(), characters.DIGIT, site)

    def isalpha(self, site: Site = CALLER) -> bool:
        return characters.all_are(self.plain(), characters.LETTER, site)

    def isalnum(self, site: Site = CALLER) -> bool:
        return characters.all_are(self.plain(), characters.LETTER | characters.NUMERIC, site)

    def isupper(self, site: Site = CALLER) -> bool:
        return characters.cases_in(self.plain(), site) == characters.UPPER

    def islower(self, site: Site = CALLER) -> bool:
        return characters.cases_in(self.plain(), site) == characters.LOWER

    def isspace(self) -> bool:
        return self.length != 0 and not self.strip()

    def lower(self, site: Site = CALLER) -> str:
        return from_codes(characters.lowered(self.plain(), site))

    def upper(self, site: Site = CALLER) -> str:
        return from_codes(characters.raised(self.plain(), site))

    def strip(self, chars: str | None = None) -> str:
        return text.strip(self.plain(), chars, True, True)

    def lstrip(self, chars: str | None = None) -> str:
        return text.strip(self.plain(), chars, True, False)

    def rstrip(self, chars: str | None = None) -> str:
        return text.strip(self.plain(), chars, False, True)

    def removeprefix(self, prefix: Str) -> str:
        return self.slice(prefix.length if self.startswith(prefix) else 0)

    def removesuffix(self, suffix: Str) -> str:
        return self.slice(0, self.length - suffix.length if self.endswith(suffix) else self.length)

    def split(self, sep: str | None = None, maxsplit: int = -1, site: Site = CALLER) -> list[str]:
        if sep is None:
            return text.split_words(self.plain(), maxsplit)
        return text.split(self.plain(), sep, maxsplit, site)

    def rsplit(self, sep: str, maxsplit: int = -1, site: Site = CALLER) -> list[str]:
        return text.split_from_right(self.plain(), sep, maxsplit, site)

    def splitlines(self) -> list[str]:
        return text.split_lines(self.plain())

    def partition(self, separator: Str) -> tuple[str, str, str]:
        position = self.find(separator)
        return (self.slice(), "", "") if position < 0 else self._cut(position, separator.length)

    def rpartition(self, separator: Str) -> tuple[str, str, str]:
        position = self.rfind(separator)
        return ("", "", self.slice()) if position < 0 else self._cut(position, separator.length)

    def _cut(self, position: int, length: int) -> tuple[str, str, str]:
        return self.slice(0, position), self.slice(position, position + length), self.slice(position + length)

    def replace(self, old: str, new: str, count: int = -1) -> str:
        return text.replace(self.plain(), old, new, count)

    def ljust(self, width: int, fill: str = " ") -> str:
        return self.plain() + fill * (width - self.length)

    def rjust(self, width: int, fill: str = " ") -> str:
        return fill * (width - self.length) + self.plain()

    def zfill(self, width: int) -> str:
        sign = 1 if self.length != 0 and self.item(0) in "+-" else 0
        return self.slice(0, sign) + "0" * (width - self.length) + self.slice(sign)

    def __str__(self) -> str:
        return self.plain()

    def __repr__(self) -> str:
        return text.quoted(self.plain(), False)


def as_str(value: str) -> Str:
    return reinterpret(Str, value)


def found(position: int, site: Site) -> int:
    if position < 0:
        trap("the substring was not found", site)
    return position


def blank(length: int, narrow: bool) -> Str:
    """A string whose characters are still to be filled in."""
    result = reinterpret(Str, allocate(TEXT_HEADER_SIZE + (length if narrow else 4 * length)))
    result.narrow_length = length if narrow else 0
    result.length = length
    result.hash = 0
    return result


def from_latin1(data: Pointer[Byte], length: int) -> str:
    if length <= 1:
        return "" if length == 0 else _narrow_character(data[0])
    result = blank(length, True)
    copy_items(data_of(result), data, length)
    return result.plain()


def from_codes(codes: list[int]) -> str:
    result = blank(len(codes), all(code < 256 for code in codes))
    for index, code in enumerate(codes):
        result.put(index, code)
    return result.plain()


def character(code: int) -> str:
    if code < 256:
        return _narrow_character(code)
    result = blank(1, False)
    result.put(0, code)
    return result.plain()


def _narrow_character(code: int) -> str:
    return reinterpret(str, _NARROW_CHARACTERS + code * _CHARACTER_SIZE)


def _make_narrow_characters() -> Pointer[Byte]:
    table = allocate(256 * _CHARACTER_SIZE)
    for code in range(256):
        entry = reinterpret(Str, table + code * _CHARACTER_SIZE)
        entry.narrow_length = 1
        entry.length = 1
        entry.hash = 0
        entry.put(0, code)
    return table


_NARROW_CHARACTERS: Final = _make_narrow_characters()
