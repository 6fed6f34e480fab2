"""Preprocessed text, for -E and -dM."""

from __future__ import annotations

from typing import Final

from anycc.c.pp.context import Context
from anycc.c.pp.directives import ENTER_FILE, RESUME_FILE
from anycc.c.pp.kinds import Kind
from anycc.c.pp.macros import Builtin
from anycc.c.pp.preprocessor import Preprocessor
from anycc.c.pp.scanning import NEWLINE, SPACE, comment_end, scan_token
from anycc.c.pp.words import LINE_START, LOCATION_SHIFT, SPACE_BEFORE, WORD_MASK, WORD_SHIFT, quoted

_BATCH: Final = 1024
_MOST_BLANK_LINES: Final = 8
_MOST_INDENTATION: Final = 200
_MARKER_FLAGS: Final = {ENTER_FILE + "\n": " 1", RESUME_FILE + "\n": " 2"}
_NEVER_JOINS: Final = [byte in b"()[]{},;?~" for byte in range(256)]
_JOINS_LATER: Final = [b"//", b"/*", b"..", b"%:%"]  # Not one token, but a comment or the start of a longer token.


def preprocessed_text(preprocessor: Preprocessor, line_markers: bool) -> bytes:
    """Run an opened preprocessor to the end of its input."""
    return _Writer(preprocessor.context, line_markers).write()


def macro_listing(preprocessor: Preprocessor) -> bytes:
    """Run an opened preprocessor to the end of its input, and list the macros that are then defined."""
    preprocessed_text(preprocessor, False)
    table = preprocessor.context.macros
    lines = [
        table.spell(macro) + "\n"
        for number, macro in enumerate(table.macros)
        if number > 0 and macro.name.macro == number and macro.builtin is Builtin.NONE
    ]
    return "".join(lines).encode("latin-1")


class _Writer:
    def __init__(self, context: Context, line_markers: bool) -> None:
        self._context = context
        self._sources = context.diagnostics.sources
        self._line_markers = line_markers
        self._text = bytearray()
        self._path = ""
        self._line = 0
        self._line_is_empty = True
        self._comments_written = 0
        self._joins: dict[int, bool] = {}

    def write(self) -> bytes:
        context = self._context
        context.makes_text = True
        words = context.words.words
        spellings = context.words.spellings
        output = context.expander.output
        comments = context.comments
        text = self._text
        self._mark(context.files[0].lexer.file.base, "")
        previous = 0
        while True:
            output.clear()
            context.expander.expand(_BATCH)
            for token in output:
                index = token >> WORD_SHIFT & WORD_MASK
                kind = words[index].kind
                if comments and self._write_comments_before(token >> LOCATION_SHIFT):
                    token |= SPACE_BEFORE
                    if self._sources.position(token >> LOCATION_SHIFT)[1] == self._line:
                        token &= ~LINE_START
                if kind is Kind.END:
                    self._end_line()
                    return bytes(text)
                if kind is Kind.PRAGMA:
                    self._write_directive(words[index].text, token >> LOCATION_SHIFT)
                    continue
                if token & LINE_START or self._line_is_empty:
                    column = self._move_to(token >> LOCATION_SHIFT)
                    # A `#` that a macro gave must not look like a directive.
                    for _ in range(min(max(column - 1, 1 if kind is Kind.HASH else 0), _MOST_INDENTATION)):
                        text.append(SPACE)
                    self._line_is_empty = False
                elif token & SPACE_BEFORE or self._would_join(previous, index):
                    text.append(SPACE)
                text.extend(spellings[index])
                previous = index

    def _write_comments_before(self, location: int) -> bool:
        """Were there any?"""
        sources = self._sources
        comments = self._context.comments
        first = self._comments_written
        location = sources.file_location(location)
        while self._comments_written < len(comments) and sources.precedes(comments[self._comments_written], location):
            self._write_comment(comments[self._comments_written])
            self._comments_written += 1
        return self._comments_written > first

    def _write_comment(self, location: int) -> None:
        file = self._sources.file_at(location)
        start = location - file.base
        comment = file.text[start : comment_end(file.text, start)]
        if self._line_is_empty or self._sources.position(location)[1] != self._line:
            self._move_to(location)
        else:
            self._text.append(SPACE)
        self._text.extend(comment)
        self._line += comment.count(b"\n")
        self._line_is_empty = False
        if not comment.startswith(b"/*"):
            self._end_line()

    def _would_join(self, left: int, right: int) -> bool:
        spellings = self._context.words.spellings
        if _NEVER_JOINS[spellings[left][-1]] or _NEVER_JOINS[spellings[right][0]]:
            return False
        pair = left * (WORD_MASK + 1) + right
        if pair not in self._joins:
            joined = spellings[left] + spellings[right] + b"\n"
            length = len(spellings[left])
            is_longer = scan_token(joined, 0, self._context.options)[1] != length
            self._joins[pair] = is_longer or joined[: length + 1] in _JOINS_LATER
        return self._joins[pair]

    def _write_directive(self, text: str, location: int) -> None:
        if text in _MARKER_FLAGS:
            self._mark(location, _MARKER_FLAGS[text])
        else:
            self._move_to(location)
            self._text.extend(text.encode("latin-1"))
            self._line += 1

    def _end_line(self) -> None:
        if not self._line_is_empty:
            self._text.append(NEWLINE)
            self._line += 1
            self._line_is_empty = True

    def _move_to(self, location: int) -> int:
        """Start the output line for `location`, and return its column."""
        self._end_line()
        path, line, column = self._sources.position(location)
        if path != self._path or not 0 <= line - self._line <= _MOST_BLANK_LINES:
            self._mark(location, "")
        elif self._line_markers:
            for _ in range(line - self._line):
                self._text.append(NEWLINE)
        self._line = line
        return column

    def _mark(self, location: int, flags: str) -> None:
        self._end_line()
        if self._line_markers:
            path, line, _ = self._sources.position(location)
            self._path = path
            self._line = line
            system = " 3" if self._sources.in_system_header(self._sources.file_location(location)) else ""
            self._text.extend(f"# {line} {quoted(path)}{flags}{system}\n".encode("latin-1"))
