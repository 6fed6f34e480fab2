"""The quoted source line and the caret line under a diagnostic."""

from typing import Final

from anycc.source.source_map import SourceFile

_TAB: Final = 9
_SPACE: Final = 32
_TAB_WIDTH: Final = 8
_CONTEXT: Final = 120  # Bytes shown on each side of the caret: a generated file may be one long line.
_QUOTES: Final = b"\"'"
_BACKSLASH: Final = 92
_NEWLINE: Final = 10


def _is_word_byte(byte: int) -> bool:
    return 97 <= byte | 32 <= 122 or 48 <= byte <= 57 or byte == 95 or byte >= 128


def _token_end(text: bytes, offset: int) -> int:
    """Where the word or quoted literal at `offset` ends, by rules that fit both C and Python."""
    first = text[offset]
    end = offset + 1
    if _is_word_byte(first):
        while _is_word_byte(text[end]):
            end += 1
    elif first in _QUOTES:
        while end < len(text) and text[end] != _NEWLINE:
            if text[end] == first:
                return end + 1
            end += 2 if text[end] == _BACKSLASH else 1
        return offset + 1
    return end


def excerpt(file: SourceFile, caret: int, first: int, last: int) -> tuple[str, str]:
    """The line that holds offset `caret`, and marks from the token at `first` to the token at `last`."""
    text = file.text
    caret = min(caret, len(text) - 1)
    line_start = file.line_start(caret)
    line_end = file.line_end(caret)
    start = max(line_start, caret - _CONTEXT)
    end = min(line_end, caret + _CONTEXT)
    marked_from = min(first, caret)
    marked_to = _token_end(text, min(max(last, caret), line_end))
    shown = bytearray(b"..." if start > line_start else b"")
    marks = bytearray(b"   " if start > line_start else b"")
    in_sequence = False
    for offset in range(start, end):
        byte = text[offset]
        continues = in_sequence and byte & 0xC0 == 0x80
        in_sequence = continues or byte >= 0xC2
        width = _TAB_WIDTH - len(marks) % _TAB_WIDTH if byte == _TAB else 1
        for column in range(width):
            shown.append(_SPACE if byte < _SPACE or byte == 127 else byte)
            if offset == caret and column == 0:
                marks.extend(b"^")
            elif not continues:
                marks.extend(b"~" if marked_from <= offset < marked_to else b" ")
    if caret == end:
        marks.extend(b"^")
    if end < line_end:
        shown.extend(b"...")
    return shown.decode("latin-1"), marks.decode("latin-1").rstrip(" ")
