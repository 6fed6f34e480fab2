"""Finding and loading the files that `#include` and `#embed` name."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from anycc.c.pp.kinds import Kind
from anycc.c.pp.options import PreprocessorOptions
from anycc.c.pp.scanning import replace_trigraphs
from anycc.c.pp.tokens import Word
from anycc.c.pp.words import WordTable, location_of
from anycc.lib.std.system import OsError, exists, is_directory, read_file, real_path
from anycc.source.diagnostics import Diagnostics
from anycc.source.source_map import NO_LOCATION, normalise_text, unsupported_encoding

OFF_THE_PATH: Final = -1
_FINITE_DEVICES: Final = ["/dev/null", "/dev/shm/"]


@dataclass(eq=False, slots=True)
class HeaderName:
    text: str
    is_angled: bool
    location: int
    end: int  # The index of the token after it.


@dataclass(eq=False, slots=True)
class Contents:
    """What is known of one file, by whichever path it is reached."""

    text: bytes
    was_entered: bool = False
    is_once_only: bool = False
    guard: Word | None = None  # While this macro is defined, including the file has no effect.


@dataclass(eq=False, slots=True)
class Header:
    path: str
    is_system: bool
    directory_number: int  # Its place on the search path, from which `#include_next` goes on.
    contents: Contents | None = None


def read_header_name(line: list[int], words: WordTable, diagnostics: Diagnostics) -> HeaderName | None:
    first = words.word_of(line[0])
    location = location_of(line[0])
    text = first.text
    end = 1
    if first.kind is Kind.LESS:
        while end < len(line) - 1 and words.word_of(line[end]).kind is not Kind.GREATER:
            end += 1
        text = "<" + words.spell(line, 1, end) + words.word_of(line[end]).text
        end += 1
    is_angled = text.startswith("<") and text.endswith(">")
    if not is_angled and not (first.kind is Kind.STRING and text.startswith('"')):
        diagnostics.error(location, 'expected "FILENAME" or <FILENAME>')
    elif len(text) == 2 or text.find("\0") >= 0:
        diagnostics.error(location, "the file name is empty or holds a null character")
    else:
        return HeaderName(text[1:-1], is_angled, location, end)
    return None


def _joined(directory: str, name: str) -> str:
    return directory + name if not directory or directory.endswith("/") else f"{directory}/{name}"


def _directory_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


class Headers:
    def __init__(self, options: PreprocessorOptions, diagnostics: Diagnostics) -> None:
        self.used: dict[str, bool] = {}  # Each path that was read, and whether it is a system header.
        self._options = options
        self._diagnostics = diagnostics
        self._search_path = list(options.quote_directories)
        self._first_angled = len(self._search_path)
        self._extend_search_path(options.directories, options.system_directories)
        self._first_system = len(self._search_path)
        self._extend_search_path(options.system_directories, [])
        self._is_file: dict[str, bool] = {}
        self._found: dict[tuple[str, int, bool], Header] = {}
        self._by_real_path: dict[str, Contents] = {}

    def find(self, name: HeaderName, includer: Header, is_next: bool) -> Header | None:
        if name.text.startswith("/"):
            return self._probe(name.text, False, OFF_THE_PATH)
        first = self._first_angled if name.is_angled else 0
        if is_next and includer.directory_number != OFF_THE_PATH:
            first = includer.directory_number + 1
        elif not name.is_angled and not is_next:
            beside = self._probe(_directory_of(includer.path) + name.text, includer.is_system, OFF_THE_PATH)
            if beside is not None:
                return beside
        for number in range(first, len(self._search_path)):
            header = self._probe(_joined(self._search_path[number], name.text), number >= self._first_system, number)
            if header is not None:
                return header
        return None

    def find_resource(self, name: HeaderName, includer: Header) -> Header | None:
        """Search for `#embed`."""
        directories = self._options.embed_directories
        if name.text.startswith("/"):
            directories = [""]
        elif not name.is_angled:
            directories = [_directory_of(includer.path)] + directories
        for directory in directories:
            header = self._probe(_joined(directory, name.text), False, OFF_THE_PATH)
            if header is not None:
                return header
        return None

    def read(self, header: Header, location: int) -> bytes:
        try:
            self._real_path(header, location)
            data = read_file(header.path)
        except OsError as error:
            self._diagnostics.fatal(location, f"{header.path}: {error.reason}")
        self.used[header.path] = header.is_system
        return data

    def load(self, header: Header, location: int) -> Contents:
        contents = header.contents
        if contents is None:
            real = self._real_path(header, location)
            contents = self._by_real_path.get(real)
            if contents is None:
                contents = Contents(self._source_text(header.path, self.read(header, location), location))
                self._by_real_path[real] = contents
            header.contents = contents
        return contents

    def main_file(self, path: str, data: bytes) -> Header:
        contents = Contents(self._source_text(path, data, NO_LOCATION))
        self.used[path] = False
        if exists(path) and not path.startswith("/dev/") and not path.startswith("/proc/"):  # A pipe has no real path.
            self._by_real_path[real_path(path)] = contents
        return Header(path, False, OFF_THE_PATH, contents)

    def _real_path(self, header: Header, location: int) -> str:
        """A pipe such as /dev/stdin exists, but has none."""
        try:
            real = real_path(header.path)
        except OsError:
            real = "/dev/"
        if real.startswith("/dev/") and not any(real.startswith(device) for device in _FINITE_DEVICES):
            self._diagnostics.fatal(location, f"{header.path}: a device or a pipe cannot be included")
        return real

    def _source_text(self, path: str, data: bytes, location: int) -> bytes:
        encoding = unsupported_encoding(data)
        if encoding:
            if location == NO_LOCATION:
                location = self._diagnostics.sources.add_file(path, b"\n").base
            self._diagnostics.fatal(location, f"'{path}' is encoded in {encoding}; save it as UTF-8")
        text = normalise_text(data)
        return text if self._options.gnu or self._options.standard >= 2023 else replace_trigraphs(text)

    def _extend_search_path(self, directories: list[str], later: list[str]) -> None:
        """A directory is searched once, and a system directory stays one even if `-I` names it too."""
        seen = {real_path(directory) for directory in later if is_directory(directory)}
        for directory in directories:
            if is_directory(directory) and real_path(directory) not in seen:
                seen.add(real_path(directory))
                self._search_path.append("" if directory == "." else directory)

    def _probe(self, path: str, is_system: bool, directory_number: int) -> Header | None:
        if path not in self._is_file:
            self._is_file[path] = exists(path) and not is_directory(path)
        if not self._is_file[path]:
            return None
        key = (path, directory_number, is_system)
        if key not in self._found:
            self._found[key] = Header(path, is_system, directory_number)
        return self._found[key]
