"""Positions in Python source, and the error that stops the front end."""

from typing import Final

COLUMN_BITS: Final = 12
LINE_BITS: Final = 20


def make_position(file: int, line: int, column: int) -> int:
    """Pack a file's index with a line and a column that count from 1. A column too far right is clamped."""
    return (file << LINE_BITS | line) << COLUMN_BITS | min(column, (1 << COLUMN_BITS) - 1)


def file_of(position: int) -> int:
    return position >> (LINE_BITS + COLUMN_BITS)


def line_of(position: int) -> int:
    return position >> COLUMN_BITS & ((1 << LINE_BITS) - 1)


def column_of(position: int) -> int:
    return position & ((1 << COLUMN_BITS) - 1)


class DialectError(Exception):
    """The program is not Python, or not in the dialect."""

    def __init__(self, position: int, message: str) -> None:
        super().__init__(message)
        self.position = position
        self.message = message
