"""Source files, and the map that lets one `int` stand for a place in any of them.

Each file gets a range of locations, one for each byte, so `file.base + offset` is a location.
Above `FIRST_MACRO_LOCATION` each macro expansion gets a range too, as long as the macro's body:
a location there tells both where a token was spelled and which use of the macro produced it.
"""

from __future__ import annotations

from typing import Final

NO_LOCATION: Final = 0
FIRST_MACRO_LOCATION: Final = 1 << 31
LOCATION_LIMIT: Final = 1 << 36

_BYTE_ORDER_MARK: Final = b"\xef\xbb\xbf"
_WIDE_MARKS: Final = [
    (b"\xff\xfe\0\0", "UTF-32"),
    (b"\0\0\xfe\xff", "UTF-32"),
    (b"\xff\xfe", "UTF-16"),
    (b"\xfe\xff", "UTF-16"),
]


def unsupported_encoding(data: bytes) -> str:
    """Name the encoding if it is one whose characters are wider than a byte; otherwise ""."""
    for mark, name in _WIDE_MARKS:
        if data.startswith(mark):
            return name
    if len(data) >= 4 and (data[0] == 0) == (data[2] == 0) != (data[1] == 0) == (data[3] == 0):
        return "UTF-16"
    return ""


def normalise_text(data: bytes) -> bytes:
    """Drop a byte order mark, and end every line, the last one too, with a line feed alone."""
    if data.startswith(_BYTE_ORDER_MARK):
        data = data[len(_BYTE_ORDER_MARK) :]
    if data.find(b"\r") >= 0:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def _last_at_most(ascending: list[int], value: int) -> int:
    """The index of the last element that does not exceed `value`, or -1."""
    low = 0
    high = len(ascending)
    while low < high:
        middle = (low + high) >> 1
        if ascending[middle] <= value:
            low = middle + 1
        else:
            high = middle
    return low - 1


class SourceFile:
    """One reading of a file: a header that is included twice has two of these."""

    def __init__(self, path: str, text: bytes, base: int, included_from: int, is_system: bool) -> None:
        self.path = path
        self.text = text
        self.base = base
        self.included_from = included_from
        self.is_system = is_system
        self._line_starts: list[int] = [0]
        self._last_line = 0
        self._renumbered_from: list[int] = []
        self._renumbered_by: list[int] = []
        self._renamed_to: list[str] = []
        self._renamed_is_system: list[bool] = []

    def line_index(self, offset: int) -> int:
        """The line that holds `offset`, from 0. Lines are indexed only as far as anyone asks."""
        starts = self._line_starts
        line = self._last_line
        if line + 1 < len(starts) and starts[line] <= offset < starts[line + 1]:
            return line
        start = starts[-1]
        if offset < start:
            line = _last_at_most(starts, offset)
        else:
            while start <= offset and start < len(self.text):
                start = self.text.find(b"\n", start) + 1
                starts.append(start)
            line = len(starts) - 2
        self._last_line = line
        return line

    def line_start(self, offset: int) -> int:
        return self._line_starts[self.line_index(offset)]

    def line_end(self, offset: int) -> int:
        return self._line_starts[self.line_index(offset) + 1] - 1

    def renumber(self, offset: int, path: str, line: int, is_system: bool) -> None:
        """Obey `#line`: the line after the one that holds `offset` is `line` of `path`."""
        index = self.line_index(offset) + 1
        self._renumbered_from.append(index)
        self._renumbered_by.append(line - index)
        self._renamed_to.append(path)
        self._renamed_is_system.append(is_system)

    def is_system_at(self, offset: int) -> bool:
        if self.is_system or not self._renumbered_from:
            return self.is_system
        change = _last_at_most(self._renumbered_from, self.line_index(offset))
        return change >= 0 and self._renamed_is_system[change]

    def position(self, offset: int) -> tuple[str, int, int]:
        index = self.line_index(offset)
        column = offset - self._line_starts[index] + 1
        change = _last_at_most(self._renumbered_from, index) if self._renumbered_from else -1
        if change < 0:
            return self.path, index + 1, column
        return self._renamed_to[change], index + self._renumbered_by[change], column


class SourceMap:
    """Call `add_file` in the map's own region. Every look-up is safe in any region."""

    def __init__(self) -> None:
        self.files: list[SourceFile] = []
        self.next_file_location = NO_LOCATION + 1
        self.next_macro_location = FIRST_MACRO_LOCATION
        self._file_bases: list[int] = []
        self._last_file = 0
        self._expansion_bases: list[int] = []
        self._expansion_bodies: list[int] = []
        self._expansion_sites: list[int] = []
        self._outermost_sites: list[int] = []
        self._expansion_names: list[str] = []

    def add_file(self, path: str, text: bytes, included_from: int = NO_LOCATION, is_system: bool = False) -> SourceFile:
        """Add a file whose text has been through `normalise_text`."""
        file = SourceFile(path, text, self.next_file_location, included_from, is_system)
        self.files.append(file)
        self._file_bases.append(file.base)
        self.next_file_location += len(text) + 1
        return file

    def add_expansion(self, name: str, body: int, length: int, site: int) -> int:
        """Record a use, at `site`, of the macro spelled at `body`. Returns what to add to the body's locations."""
        self._outermost_sites.append(self.file_location(site))
        base = self.next_macro_location
        self.next_macro_location = base + length
        self._expansion_bases.append(base)
        self._expansion_bodies.append(body)
        self._expansion_sites.append(site)
        self._expansion_names.append(name)
        return base - body

    def expansion(self, location: int) -> tuple[str, int, int]:
        """For a macro location: the macro's name, the place in its body, and the place of its use."""
        index = _last_at_most(self._expansion_bases, location)
        spelled = self._expansion_bodies[index] + location - self._expansion_bases[index]
        return self._expansion_names[index], spelled, self._expansion_sites[index]

    def file_location(self, location: int) -> int:
        """The place in a file that produced `location`: the use of the outermost macro."""
        if location < FIRST_MACRO_LOCATION:
            return location
        bases = self._expansion_bases
        return self._outermost_sites[-1 if location >= bases[-1] else _last_at_most(bases, location)]

    def spelling_location(self, location: int) -> int:
        """The place in a file where the token at `location` is written."""
        return location if location < FIRST_MACRO_LOCATION else self.expansion(location)[1]

    def file_at(self, location: int) -> SourceFile:
        """The file that holds `location`, which is not a macro location."""
        file = self.files[self._last_file]
        if file.base <= location <= file.base + len(file.text):
            return file
        self._last_file = _last_at_most(self._file_bases, location)
        return self.files[self._last_file]

    def position(self, location: int) -> tuple[str, int, int]:
        """The path, line and byte column, counted from 1 and as `#line` has set them."""
        if location == NO_LOCATION:
            return "", 0, 0
        location = self.file_location(location)
        file = self.file_at(location)
        return file.position(location - file.base)

    def in_system_header(self, location: int) -> bool:
        """Is the token written in a system header, perhaps in a macro that is used elsewhere?"""
        if location == NO_LOCATION:
            return False
        location = self.spelling_location(location)
        file = self.file_at(location)
        return file.is_system_at(location - file.base)

    def precedes(self, one: int, other: int) -> bool:
        """Is file location `one` read before `other`? An included file counts as standing at its `#include`."""
        while True:
            one_file = self.file_at(one)
            other_file = self.file_at(other)
            if one_file is other_file:
                return one < other
            later = one_file if one_file.base > other_file.base else other_file
            if later.included_from == NO_LOCATION:
                return later is other_file
            if later is one_file:
                one = later.included_from
            else:
                other = later.included_from
