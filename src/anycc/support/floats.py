"""Exact IEEE 754 binary32 and binary64 arithmetic on bit patterns, rounding to nearest with ties to even.

`width` is 32 or 64. A binary32 pattern is the non-negative `int` below 2**32; a binary64 pattern is the
`int` with the same 64 bits. An invalid operation gives the positive quiet NaN, as gcc's folding does.
"""

from typing import Final

from anycc.lib.std.intrinsics import leading_zeros, unsigned_mul_high, unsigned_shr, wrap_mul, wrap_shl, wrap_sub
from anycc.support.naturals import Natural
from anycc.support.text import DIGIT_VALUES

UNORDERED: Final = 2

_LARGEST: Final = 0x7FFFFFFFFFFFFFFF
_SMALLEST: Final = -_LARGEST - 1
_WORKING_BITS: Final = 62  # Significands are held this long, so that a sum of two still fits.
_DECIDING_DIGITS: Final = 800  # No midpoint between two doubles has more significant digits.
_EXPONENT_LIMIT: Final = 1 << 40


def _fraction_bits(width: int) -> int:
    return 23 if width == 32 else 52


def _least_exponent(width: int) -> int:
    """The smallest subnormal number is 2 to this power."""
    return -149 if width == 32 else -1074


def _infinity(width: int) -> int:
    return 0xFF << 23 if width == 32 else 0x7FF << 52


def _quiet_nan(width: int) -> int:
    return _infinity(width) | 1 << (_fraction_bits(width) - 1)


def _sign_bit(width: int) -> int:
    return 1 << 31 if width == 32 else _SMALLEST


def _sign(width: int, bits: int) -> int:
    return bits & _sign_bit(width)


def _magnitude(width: int, bits: int) -> int:
    return bits & ~_sign_bit(width)


def _unpack(width: int, magnitude: int) -> tuple[int, int]:
    """Split a finite, non-zero magnitude into significand * 2**exponent, the significand of working length."""
    fraction_bits = _fraction_bits(width)
    scale = max((magnitude >> fraction_bits) - 1, 0)
    significand = magnitude - (scale << fraction_bits)
    shift = leading_zeros(significand) - (64 - _WORKING_BITS)
    return significand << shift, scale + _least_exponent(width) - shift


def _shift_right_sticky(value: int, count: int) -> int:
    """Shift right, and set the lowest bit if any one bit was lost."""
    if count >= 63:
        return 1 if value != 0 else 0
    return value >> count | (1 if value & ((1 << count) - 1) != 0 else 0)


def _round(width: int, significand: int, exponent: int) -> int:
    """The magnitude nearest to significand * 2**exponent."""
    if significand == 0:
        return 0
    fraction_bits = _fraction_bits(width)
    length = 64 - leading_zeros(significand)
    scale = max(exponent + length - fraction_bits - 1 - _least_exponent(width), 0)
    if scale + 1 >= _infinity(width) >> fraction_bits:
        return _infinity(width)
    excess = scale + _least_exponent(width) - exponent
    guarded = _shift_right_sticky(significand, excess - 2) if excess >= 2 else significand << (2 - excess)
    rounded = (guarded + 1 + (guarded >> 2 & 1)) >> 2
    # The hidden bit, and a carry out of the fraction, both belong in the exponent field.
    return (scale << fraction_bits) + rounded


def float_is_nan(width: int, bits: int) -> bool:
    return _magnitude(width, bits) > _infinity(width)


def _propagate_nan(width: int, a: int, b: int) -> int:
    return (a if float_is_nan(width, a) else b) | _quiet_nan(width)


def float_add(width: int, a: int, b: int) -> int:
    if float_is_nan(width, a) or float_is_nan(width, b):
        return _propagate_nan(width, a, b)
    if _magnitude(width, a) < _magnitude(width, b):
        a, b = b, a
    if a ^ b == _sign_bit(width):
        return _quiet_nan(width) if _magnitude(width, a) == _infinity(width) else 0
    if _magnitude(width, a) == _infinity(width) or _magnitude(width, b) == 0:
        return a
    larger, exponent = _unpack(width, _magnitude(width, a))
    smaller, smaller_exponent = _unpack(width, _magnitude(width, b))
    smaller = _shift_right_sticky(smaller, exponent - smaller_exponent)
    total = larger + smaller if _sign(width, a ^ b) == 0 else larger - smaller
    return _sign(width, a) | _round(width, total, exponent)


def float_sub(width: int, a: int, b: int) -> int:
    return float_add(width, a, b if float_is_nan(width, b) else b ^ _sign_bit(width))


def float_mul(width: int, a: int, b: int) -> int:
    if float_is_nan(width, a) or float_is_nan(width, b):
        return _propagate_nan(width, a, b)
    sign = _sign(width, a ^ b)
    smaller = min(_magnitude(width, a), _magnitude(width, b))
    larger = max(_magnitude(width, a), _magnitude(width, b))
    if larger == _infinity(width):
        return _quiet_nan(width) if smaller == 0 else sign | larger
    if smaller == 0:
        return sign
    x, x_exponent = _unpack(width, smaller)
    y, y_exponent = _unpack(width, larger)
    product = unsigned_mul_high(x, y) | (1 if wrap_mul(x, y) != 0 else 0)
    return sign | _round(width, product, x_exponent + y_exponent + 64)


def float_div(width: int, a: int, b: int) -> int:
    if float_is_nan(width, a) or float_is_nan(width, b):
        return _propagate_nan(width, a, b)
    sign = _sign(width, a ^ b)
    dividend = _magnitude(width, a)
    divisor = _magnitude(width, b)
    if dividend == _infinity(width) or divisor == 0:
        return _quiet_nan(width) if dividend == divisor else sign | _infinity(width)
    if dividend == 0 or divisor == _infinity(width):
        return sign
    remainder, x_exponent = _unpack(width, dividend)
    y, y_exponent = _unpack(width, divisor)
    quotient = 0
    for _ in range(_WORKING_BITS):
        quotient <<= 1
        if remainder >= y:
            remainder -= y
            quotient |= 1
        remainder <<= 1
    quotient |= 1 if remainder != 0 else 0
    return sign | _round(width, quotient, x_exponent - y_exponent - (_WORKING_BITS - 1))


def float_compare(width: int, a: int, b: int) -> int:
    """-1, 0 or 1 as `a` is less than, equal to or greater than `b`; `UNORDERED` if either is a NaN."""
    if float_is_nan(width, a) or float_is_nan(width, b):
        return UNORDERED
    x = _magnitude(width, a) if _sign(width, a) == 0 else -_magnitude(width, a)
    y = _magnitude(width, b) if _sign(width, b) == 0 else -_magnitude(width, b)
    return -1 if x < y else 1 if x > y else 0


def float_from_int(width: int, value: int, signed: bool) -> int:
    """`value` is a 64-bit integer, signed or not."""
    sign = 0
    if signed and value < 0:
        sign = _sign_bit(width)
        value = wrap_sub(0, value)
    if value < 0:
        return sign | _round(width, unsigned_shr(value, 1) | value & 1, 1)
    return sign | _round(width, value, 0)


def float_to_int(width: int, bits: int, signed: bool) -> int:
    """Truncate to a 64-bit integer. A value out of range saturates, and a NaN gives 0."""
    negative = _sign(width, bits) != 0
    if float_is_nan(width, bits) or _magnitude(width, bits) == 0 or (negative and not signed):
        return 0
    significand, exponent = _unpack(width, _magnitude(width, bits))
    if exponent + _WORKING_BITS > (63 if signed else 64):
        return -1 if not signed else _SMALLEST if negative else _LARGEST
    value = wrap_shl(significand, exponent) if exponent >= 0 else significand >> min(-exponent, 63)
    return -value if negative else value


def float_convert(from_width: int, to_width: int, bits: int) -> int:
    if from_width == to_width:
        return bits
    sign = _sign_bit(to_width) if _sign(from_width, bits) != 0 else 0
    magnitude = _magnitude(from_width, bits)
    payload = magnitude - _infinity(from_width)
    if payload > 0:
        shift = _fraction_bits(64) - _fraction_bits(32)
        return sign | _quiet_nan(to_width) | (payload << shift if to_width == 64 else payload >> shift)
    if payload == 0:
        return sign | _infinity(to_width)
    if magnitude == 0:
        return sign
    significand, exponent = _unpack(from_width, magnitude)
    return sign | _round(to_width, significand, exponent)


def parse_float(width: int, text: str) -> int:
    """Read a well-formed decimal or hexadecimal number with no sign, suffix or digit separators."""
    base = 16 if text.startswith("0x") or text.startswith("0X") else 10
    digits = Natural(0)
    digit_count = 0
    places = 0  # The value is digits * base**places, before the exponent applies.
    after_point = False
    inexact = False
    index = 2 if base == 16 else 0
    while index < len(text):
        digit = DIGIT_VALUES[ord(text[index])]
        if text[index] == ".":
            after_point = True
        elif digit >= base:
            break
        elif digit_count < _DECIDING_DIGITS:
            digits.multiply_add(base, digit)
            digit_count += 1 if digit != 0 or digit_count > 0 else 0
            places -= 1 if after_point else 0
        else:
            inexact = inexact or digit != 0
            places += 0 if after_point else 1
        index += 1
    if digit_count == 0:
        return 0
    if inexact:
        digits.multiply_add(base, 1)
        digit_count += 1
        places -= 1
    exponent = _parse_exponent(text, index + 1)
    if base == 16:
        return _round_ratio(width, digits, Natural(1), 4 * places + exponent)
    exponent += places
    if abs(digit_count + exponent) > 400:
        return _infinity(width) if digit_count + exponent > 0 else 0
    divisor = Natural(1)
    scaled = digits if exponent > 0 else divisor
    scaled.multiply_by_power(5, abs(exponent))
    return _round_ratio(width, digits, divisor, exponent)


def _parse_exponent(text: str, start: int) -> int:
    value = 0
    for index in range(start, len(text)):
        digit = DIGIT_VALUES[ord(text[index])]
        if digit < 10:
            value = min(value * 10 + digit, _EXPONENT_LIMIT)
    return -value if start < len(text) and text[start] == "-" else value


def _round_ratio(width: int, dividend: Natural, divisor: Natural, exponent: int) -> int:
    """The magnitude nearest to dividend / divisor * 2**exponent. Both numbers are used up."""
    excess = dividend.bit_length() - divisor.bit_length() - (_WORKING_BITS - 2)
    scaled = divisor if excess > 0 else dividend
    scaled.multiply_by_power(2, abs(excess))
    quotient = dividend.reduce(divisor)
    return _round(width, quotient | (1 if dividend.bit_length() > 0 else 0), exponent + excess)
