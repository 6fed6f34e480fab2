"""Turning a file into packed tokens, and passing over the groups that a condition turns off."""

from __future__ import annotations

from typing import Final

from anycc.c.pp import limits
from anycc.c.pp.kinds import Kind
from anycc.c.pp.options import PreprocessorOptions
from anycc.c.pp.scanning import (
    APOSTROPHE,
    BACKSLASH,
    IS_BLANK,
    IS_NAME_BYTE,
    NEWLINE,
    PUNCTUATOR_STEPS,
    QUOTE,
    SLASH,
    SPACE,
    comment_end,
    identifier_in_utf8,
    quoted_end,
    scan_token,
    skip_splices,
)
from anycc.c.pp.words import (
    END_WORD,
    HASH_FACTOR,
    HASH_MASK,
    LINE_START,
    LOCATION_SHIFT,
    SPACE_BEFORE,
    SPACING,
    WORD_SHIFT,
    WordTable,
    pack_token,
)
from anycc.source.diagnostics import Diagnostics
from anycc.source.source_map import NO_LOCATION, SourceFile

# What a token's first byte says about it. Only the commonest tokens have a way of their own.
_BLANK: Final = 0
_NAME: Final = 1
_LONE_PUNCTUATOR: Final = 2
_OPERATOR: Final = 3
_LINE_END: Final = 4
_GENERAL: Final = 5

_LONGEST_LOOKAHEAD: Final = 12  # How far past a token's end `scan_token` may look.


def _byte_class(byte: int) -> int:
    if IS_BLANK[byte]:
        return _BLANK
    if IS_NAME_BYTE[byte] and byte not in b"0123456789":
        return _NAME
    if byte in b"()[]{},;?~":
        return _LONE_PUNCTUATOR
    if byte in b"=*&-+!<>|^:":
        return _OPERATOR
    return _LINE_END if byte == NEWLINE else _GENERAL


_CLASSES: Final = [_byte_class(byte) for byte in range(256)]
_MATTERS_WHEN_SKIPPING: Final = [byte in b"\n/\\\"'" for byte in range(256)]


class Lexer:
    def __init__(
        self, file: SourceFile, words: WordTable, options: PreprocessorOptions, diagnostics: Diagnostics
    ) -> None:
        self.file = file
        self.position = 0
        self.directive = NO_LOCATION  # The `#` that the lexer has just passed, until the line is read.
        self.comments: list[int] | None = None  # Gets the location of each comment outside the directives.
        self._text = file.text
        self._words = words
        self._options = options
        self._diagnostics = diagnostics

    def at_end(self) -> bool:
        return self.position >= len(self._text)

    def scan_text(self, out: list[int], wanted: int) -> None:
        """Append whole lines until there are `wanted` more tokens, a directive starts or the file ends."""
        self._scan(out, len(out) + wanted, SPACING)

    def scan_line(self, out: list[int]) -> None:
        """Append the rest of the line, and then an end token."""
        self._scan(out, 0, 0)
        out.append(pack_token(END_WORD, self.file.base + self.position - 1, 0))

    def scan_directive_name(self) -> int:
        """The token after a `#`: an end token if the line holds no more."""
        start = self._skip_blanks(self.position)
        self.position = start
        self.directive = NO_LOCATION
        word = END_WORD if self._text[start] == NEWLINE else self._general_token(start)
        return pack_token(word, self.file.base + start, 0)

    def scan_header_name(self, out: list[int]) -> None:
        """Append the `<name>` that comes next, if one does, as a single token."""
        text = self._text
        start = self._skip_blanks(self.position)
        self.position = start
        if text[start] == ord("<"):
            end = text.find(b">", start, text.find(b"\n", start)) + 1
            if end > 0:
                out.append(pack_token(self._words.index_of(text, start, end, Kind.OTHER), self.file.base + start, 0))
                self.position = end

    def skip_line(self) -> None:
        text = self._text
        matters = _MATTERS_WHEN_SKIPPING
        position = self.position
        while True:
            while not matters[text[position]]:
                position += 1
            byte = text[position]
            if byte == NEWLINE:
                self.position = position + 1
                return
            if byte == QUOTE or (byte == APOSTROPHE and not self._is_digit_separator(position)):
                position = quoted_end(text, position)
                position += 0 if text[position] == NEWLINE else 1
            else:
                position = max(self._skip_blanks(position), position + 1)

    def skip_to_directive(self) -> bool:
        """From the start of a line, go past the next directive's `#`. False at the end of the file."""
        text = self._text
        while self.position < len(text):
            start = self._skip_blanks(self.position)
            self.position = start
            if text[start] not in b"#%":
                self.skip_line()
            elif self._words.words[self._general_token(start)].kind is Kind.HASH:
                return True
            else:
                self.skip_line()
        return False

    def _scan(self, out: list[int], enough: int, flags: int) -> None:
        text = self._text
        base = self.file.base
        words = self._words
        classes = _CLASSES
        is_name_byte = IS_NAME_BYTE
        steps = PUNCTUATOR_STEPS
        position = self.position
        while True:
            start = position
            byte = text[position]
            byte_class = classes[byte]
            position += 1
            if byte_class == _BLANK:
                while text[position] == SPACE:
                    position += 1
                flags |= SPACE_BEFORE
                continue
            if byte_class == _LONE_PUNCTUATOR:
                word = steps[byte]
            elif byte_class == _NAME:
                code = byte
                byte = text[position]
                while is_name_byte[byte]:
                    code = (code * HASH_FACTOR + byte) & HASH_MASK
                    position += 1
                    byte = text[position]
                if byte in (BACKSLASH, QUOTE, APOSTROPHE):
                    word = self._general_token(start)
                    position = self.position
                else:
                    word = words.index_of_hashed(text, start, position, Kind.IDENTIFIER, code)
            elif byte_class == _OPERATOR:
                word = steps[byte]
                while steps[word << 8 | text[position]] != 0:
                    word = steps[word << 8 | text[position]]
                    position += 1
                if text[position] == BACKSLASH:
                    word = self._general_token(start)
                    position = self.position
            elif byte_class == _LINE_END:
                if len(out) >= enough or position == len(text):
                    break
                flags = SPACING
                continue
            else:
                position = self._skip_comment_or_splice(start)
                if position > start:
                    if self.comments is not None and byte == SLASH and enough > 0:
                        self.comments.append(base + start)
                    flags |= SPACE_BEFORE if byte == SLASH else 0
                    continue
                word = self._general_token(start)
                position = self.position
                if flags & LINE_START and words.words[word].kind is Kind.HASH:
                    self.directive = base + start
                    break
            out.append((base + start) << LOCATION_SHIFT | word << WORD_SHIFT | flags)
            flags = 0
        self.position = position
        if len(words.words) > limits.DISTINCT_SPELLINGS:
            self._diagnostics.fatal(base + start, f"more than {limits.DISTINCT_SPELLINGS} different tokens")

    def _skip_comment_or_splice(self, start: int) -> int:
        byte = self._text[start]
        if byte != SLASH:
            return skip_splices(self._text, start) if byte == BACKSLASH else start
        end = comment_end(self._text, start)
        if end < 0:
            self._diagnostics.fatal(self.file.base + start, "unterminated comment")
        return end

    def _skip_blanks(self, position: int) -> int:
        text = self._text
        while True:
            while IS_BLANK[text[position]]:
                position += 1
            if text[position] != SLASH and text[position] != BACKSLASH:
                return position
            end = self._skip_comment_or_splice(position)
            if end == position:
                return end
            position = end

    def _is_digit_separator(self, position: int) -> bool:
        text = self._text
        if self._options.standard < 2023 or not IS_NAME_BYTE[text[position + 1]]:
            return False
        start = position
        while start > 0 and IS_NAME_BYTE[text[start - 1]]:
            start -= 1
        return text[start] in b"0123456789" or (0 < start < position and text[start - 1] == APOSTROPHE)

    def _general_token(self, start: int) -> int:
        """Read any token at all, move past it, and return its word."""
        text = self._text
        kind, end = scan_token(text, start, self._options)
        # A splice may hide just past the token's end too, as in `..\` and then `.` on the next line.
        if text.find(b"\\", start, end + 2) < 0:
            self.position = end
            return self._words.index_of(text, start, end, kind)
        window = end - start + 2 * _LONGEST_LOOKAHEAD
        while True:
            joined = self._joined(start, window)
            kind, end = scan_token(joined, 0, self._options)
            if len(joined) <= window or end + _LONGEST_LOOKAHEAD < window:
                break
            window *= 2
        self.position = start
        for _ in range(end):
            self.position = skip_splices(text, self.position) + 1
        spelling = identifier_in_utf8(joined, 0, end) if kind is Kind.IDENTIFIER else joined[:end]
        return self._words.index_of(spelling, 0, len(spelling), kind)

    def _joined(self, position: int, most: int) -> bytes:
        """Up to `most` bytes of the logical line, without splices, and a line feed."""
        text = self._text
        joined = bytearray()
        while len(joined) < most and text[position] != NEWLINE:
            joined.append(text[position])
            position = skip_splices(text, position + 1)
        joined.append(NEWLINE)
        return bytes(joined)
