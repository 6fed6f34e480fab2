"""Wrapping and unsigned arithmetic on the dialect's 64-bit `int`.

The bodies are what CPython runs. The dialect's front end knows these functions by name and
gives each one machine operation. An unsigned value travels as the `int` with the same 64 bits.
"""

from typing import Final

_MASK: Final = (1 << 64) - 1
_SIGN: Final = 1 << 63


def _signed(value: int) -> int:
    return ((value + _SIGN) & _MASK) - _SIGN


def wrap_add(a: int, b: int) -> int:
    return _signed(a + b)


def wrap_sub(a: int, b: int) -> int:
    return _signed(a - b)


def wrap_mul(a: int, b: int) -> int:
    return _signed(a * b)


def wrap_shl(a: int, count: int) -> int:
    """Shift left, dropping the bits that leave. Only the low six bits of `count` matter."""
    return _signed(a << (count & 63))


def unsigned_shr(a: int, count: int) -> int:
    """Shift right, bringing in zeros. Only the low six bits of `count` matter."""
    return _signed((a & _MASK) >> (count & 63))


def unsigned_less(a: int, b: int) -> bool:
    return a & _MASK < b & _MASK


def unsigned_div(a: int, b: int) -> int:
    return _signed((a & _MASK) // (b & _MASK))


def unsigned_rem(a: int, b: int) -> int:
    return _signed((a & _MASK) % (b & _MASK))


def unsigned_mul_high(a: int, b: int) -> int:
    """The upper 64 bits of the 128-bit product."""
    return _signed((a & _MASK) * (b & _MASK) >> 64)


def leading_zeros(a: int) -> int:
    return 64 - (a & _MASK).bit_length()


def trailing_zeros(a: int) -> int:
    return (a & -a).bit_length() - 1 if a else 64


def count_ones(a: int) -> int:
    return (a & _MASK).bit_count()
