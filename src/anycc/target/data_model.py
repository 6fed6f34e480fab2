"""The sizes, alignments and byte order that a target gives C's types."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class DataModel:
    """Sizes are in bytes. `long double` is `double` on every target."""

    pointer_size: int
    long_size: int
    int_size: int = 4
    long_long_align: int = 8
    double_align: int = 8
    wchar_size: int = 4
    char_is_signed: bool = True
    big_endian: bool = False


LP64: Final = DataModel(pointer_size=8, long_size=8)
ILP32: Final = DataModel(pointer_size=4, long_size=4)
