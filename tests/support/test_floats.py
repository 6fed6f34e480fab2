"""The software floats against the machine's, and against exact fractions."""

import math
import operator
import random
import struct
from fractions import Fraction

import pytest

from anycc.support import floats

FORMATS = {32: ("<I", "<f", 23), 64: ("<q", "<d", 52)}
both_widths = pytest.mark.parametrize("width", [32, 64])


def value_of(width, bits):
    integer, floating, _ = FORMATS[width]
    return struct.unpack(floating, struct.pack(integer, bits))[0]


def bits_of(width, value):
    integer, floating, _ = FORMATS[width]
    try:
        return struct.unpack(integer, struct.pack(floating, value))[0]
    except OverflowError:
        return bits_of(width, math.copysign(math.inf, value))


def nearest(width, exact):
    """Round a non-negative fraction once; going through a double would round a binary32 twice."""
    if exact == 0:
        return 0
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent -= Fraction(2) ** exponent > exact
    unit = Fraction(2) ** max(exponent - FORMATS[width][2], -149 if width == 32 else -1074)
    rounded = round(exact / unit) * unit
    return bits_of(width, math.inf if rounded >= 2**1024 else float(rounded))


def patterns(width, count):
    """Patterns that crowd the edges: extreme exponents, and fractions that are nearly all ones or zeros."""
    rng = random.Random(width)
    fraction_bits = FORMATS[width][2]
    top = (1 << width - 1 - fraction_bits) - 1
    for _ in range(count):
        exponent = rng.choice([0, 1, top - 1, top, rng.randint(0, top), *[top // 2 + rng.randint(-30, 66)] * 4])
        sparse = rng.getrandbits(3) << rng.randrange(fraction_bits - 2)
        fraction = rng.choice([0, sparse, (1 << fraction_bits) - 1 - sparse, rng.getrandbits(fraction_bits)])
        bits = rng.getrandbits(1) << width - 1 | exponent << fraction_bits | fraction
        yield bits - (bits >> 63 << 64)


def divide(x, y):
    return x / y if y != 0 else x * math.copysign(math.inf, y)


def assert_same(width, bits, value):
    assert floats.float_is_nan(width, bits) if math.isnan(value) else bits == bits_of(width, value)


@both_widths
def test_arithmetic_and_comparison(width):
    operations = [
        (floats.float_add, operator.add),
        (floats.float_sub, operator.sub),
        (floats.float_mul, operator.mul),
        (floats.float_div, divide),
    ]
    source = patterns(width, 8000)
    for a, b in zip(source, source, strict=True):
        for other in (b, a, a ^ 1):
            x, y = value_of(width, a), value_of(width, other)
            for soft, hard in operations:
                assert_same(width, soft(width, a, other), hard(x, y))
            expected = 2 if math.isnan(x) or math.isnan(y) else (x > y) - (x < y)
            assert floats.float_compare(width, a, other) == expected


@both_widths
def test_conversions(width):
    rng = random.Random(1)
    for bits in patterns(width, 2000):
        x = value_of(width, bits)
        assert_same(96 - width, floats.float_convert(width, 96 - width, bits), x)
        whole = 0 if math.isnan(x) else int(max(min(x, 1e30), -1e30))
        assert floats.float_to_int(width, bits, True) == max(min(whole, 2**63 - 1), -(2**63))
        assert floats.float_to_int(width, bits, False) % 2**64 == max(min(whole, 2**64 - 1), 0)
        unsigned = (rng.getrandbits(rng.randint(1, 64)) << rng.randrange(64) | rng.getrandbits(1)) % 2**64
        signed = unsigned - (unsigned >> 63 << 64)
        assert floats.float_from_int(width, signed, False) == nearest(width, Fraction(unsigned))
        magnitude = value_of(width, nearest(width, Fraction(abs(signed))))
        assert floats.float_from_int(width, signed, True) == bits_of(width, math.copysign(magnitude, signed))


@both_widths
def test_parsing_at_and_beside_midpoints(width):
    for bits in patterns(width, 300):
        low = abs(value_of(width, bits))
        high = value_of(width, bits_of(width, low) + 1) if math.isfinite(low) else math.inf
        if math.isfinite(high):
            assert floats.parse_float(width, repr(low)) == floats.parse_float(width, low.hex()) == bits_of(width, low)
            midpoint = int((Fraction(low) + Fraction(high)) / 2 * 10**1200)
            for digits in (midpoint - 1, midpoint, midpoint + 1):
                assert floats.parse_float(width, f"{digits}e-1200") == nearest(width, Fraction(digits, 10**1200))


@pytest.mark.parametrize(
    "text",
    ["0.0e999", ".5", "5.", "1e309", "1e-400", "2.5e-324", "1e99999999999999999999", "0." + "0" * 900 + "1E+901"],
)
def test_parsing_extremes(text):
    assert floats.parse_float(64, text) == bits_of(64, float(text))
