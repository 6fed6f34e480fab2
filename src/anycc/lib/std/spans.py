"""Runs of items in memory: the index arithmetic and byte loops that the sequence types share."""

from typing import Final

from anycc.lib.std.memory import Byte, Int32, Pointer, reinterpret

# Lengths are stored in 32 bits. As a slice's bound this means "to the end".
MAX_LENGTH: Final = (1 << 31) - 1
# A bound left out of a slice with a step, where the step's sign decides which end is meant.
OMITTED: Final = -(1 << 62)
# The bytes in front of the characters of a `str` or a `bytes`.
TEXT_HEADER_SIZE: Final = 12

_EACH_BYTE: Final = 0x01010101


def data_of(text: object) -> Pointer[Byte]:
    """The first byte of a `bytes`, or of a `str` that has one for each character."""
    return reinterpret(Pointer[Byte], text) + TEXT_HEADER_SIZE


def clamp(bound: int, length: int) -> int:
    """A slice's bound as a position between 0 and `length`."""
    if bound < 0:
        return max(bound + length, 0)
    return min(bound, length)


def stride(length: int, start: int, stop: int, step: int) -> tuple[int, int]:
    """The first index and the number of items of `[start:stop:step]`. `step` is not zero."""
    if step > 0:
        first = 0 if start == OMITTED else clamp(start, length)
        distance = (length if stop == OMITTED else clamp(stop, length)) - first
    else:
        first = length - 1 if start == OMITTED else _clamp_backwards(start, length)
        distance = first - (-1 if stop == OMITTED else _clamp_backwards(stop, length))
    return first, (distance - 1) // abs(step) + 1 if distance > 0 else 0


def _clamp_backwards(bound: int, length: int) -> int:
    if bound < 0:
        return max(bound + length, -1)
    return min(bound, length - 1)


def same_bytes(left: Pointer[Byte], right: Pointer[Byte], count: int) -> bool:
    index = 0
    while index < count:
        if left[index] != right[index]:
            return False
        index += 1
    return True


def same_aligned_bytes(left: Pointer[Byte], right: Pointer[Byte], count: int) -> bool:
    """Both start at a multiple of 4, as the data of every string and bytearray does."""
    index = 0
    while index + 4 <= count:
        if quad_at(left, index) != quad_at(right, index):
            return False
        index += 4
    return same_bytes(left + index, right + index, count - index)


def quad_at(data: Pointer[Byte], index: int) -> int:
    """Four aligned bytes in the machine's order."""
    return reinterpret(Pointer[Int32], data + index)[0]


def find_byte(data: Pointer[Byte], value: int, start: int, stop: int) -> int:
    """The first index of `value` in `data[start:stop]`, or -1. `data` starts at a multiple of 4."""
    pattern = value * _EACH_BYTE
    while start < stop:
        if data[start] == value:
            return start
        start += 1
        if start & 3 == 0:
            while start + 8 <= stop and not _has_zero_byte(
                quad_at(data, start) ^ pattern, quad_at(data, start + 4) ^ pattern
            ):
                start += 8
    return -1


def _has_zero_byte(first: int, second: int) -> bool:
    """Of the low four bytes of each. Taking one from every byte sets a top bit that was clear only from a zero on."""
    return ((first - _EACH_BYTE) & ~first | (second - _EACH_BYTE) & ~second) & 0x80 * _EACH_BYTE != 0
