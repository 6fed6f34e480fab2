"""A source position in one int: an index into `Module.files`, a line and a column. Zero means none."""

from typing import Final

_COLUMN_BITS: Final = 12
_FILE_SHIFT: Final = 40
_MAX_COLUMN: Final = (1 << _COLUMN_BITS) - 1
_MAX_LINE: Final = (1 << (_FILE_SHIFT - _COLUMN_BITS)) - 1


def make_position(file: int, line: int, column: int) -> int:
    return file << _FILE_SHIFT | min(line, _MAX_LINE) << _COLUMN_BITS | min(column, _MAX_COLUMN)


def position_file(position: int) -> int:
    return position >> _FILE_SHIFT


def position_line(position: int) -> int:
    return position >> _COLUMN_BITS & _MAX_LINE


def position_column(position: int) -> int:
    return position & _MAX_COLUMN


def move_position(position: int, file_base: int) -> int:
    """The same place, once its module's files start at `file_base` in a linked module."""
    return position + (file_base << _FILE_SHIFT) if position else 0
