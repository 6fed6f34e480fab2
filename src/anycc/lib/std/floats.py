"""A float's decimal digits, exactly as CPython prints them.

Every float is a whole number over a power of ten. That number is worked out in full, as a string of digits, so that
rounding and comparing are operations on strings. Nothing here uses an f-string: one is being built when it is called.
"""

from typing import Final

from anycc.lib.std.text import DIGITS

_FRACTION_BITS: Final = 52
_SPECIAL_EXPONENT: Final = 0x7FF
_EXPONENT_BIAS: Final = 1075
_LIMB_DIGITS: Final = 9
_LIMB: Final = 1_000_000_000
_USUAL_PRECISION: Final = 6
_LONGEST_PLAIN_REPR: Final = 16


def format_magnitude(bits: int, kind: str, precision: int) -> str:
    """The float with these bits, less its sign. `kind` is "e", "f", "g" or ""; a negative `precision` is none."""
    biased = bits >> _FRACTION_BITS & _SPECIAL_EXPONENT
    fraction = bits & (1 << _FRACTION_BITS) - 1
    if biased == _SPECIAL_EXPONENT:
        return "nan" if fraction != 0 else "inf"
    mantissa = fraction | 1 << _FRACTION_BITS if biased != 0 else fraction
    exponent = max(biased, 1) - _EXPONENT_BIAS
    if not kind and precision < 0:
        digits, point = _shortest(mantissa, exponent, fraction == 0 and biased > 1)
        return _general(digits, point, _LONGEST_PLAIN_REPR, 1)
    if precision < 0:
        precision = _USUAL_PRECISION
    digits = _expand(mantissa, exponent)
    point = len(digits) + min(exponent, 0) if mantissa != 0 else 1
    if kind == "f":
        digits, point = _round(digits, point, point + precision)
        return _plain(digits, point, precision)
    if kind == "e":
        digits, point = _round(digits, point, precision + 1)
        return _scientific(digits, point, precision)
    precision = max(precision, 1)
    digits, point = _round(digits, point, precision)
    return _general(digits, point, precision, 0) if kind == "g" else _general(digits, point, precision - 1, 1)


def _expand(mantissa: int, exponent: int) -> str:
    """The digits of mantissa * 2**exponent; with a negative exponent, that many are after the point."""
    limbs = [mantissa % _LIMB, mantissa // _LIMB]
    remaining = abs(exponent)
    while remaining > 0:
        step = min(remaining, 12)
        remaining -= step
        factor = 1
        for _ in range(step):
            factor *= 2 if exponent > 0 else 5
        carry = 0
        for index in range(len(limbs)):
            carry += limbs[index] * factor
            limbs[index] = carry % _LIMB
            carry //= _LIMB
        if carry != 0:
            limbs.append(carry)
    return "".join([_decimal(limb, _LIMB_DIGITS) for limb in reversed(limbs)]).lstrip("0")


def _decimal(value: int, width: int) -> str:
    return "" if value == 0 and width <= 0 else _decimal(value // 10, width - 1) + DIGITS[value % 10]


def _next_up(digits: str) -> str:
    """One more than `digits`. It is longer if they were all nines."""
    head = digits.rstrip("9")
    zeros = "0" * (len(digits) - len(head))
    return head[:-1] + chr(ord(head[-1]) + 1) + zeros if head else "1" + zeros


def _rounds_up(digits: str, count: int) -> bool:
    """Whether keeping `count` digits rounds up; a tie goes to the even digit."""
    rest = digits[count:].rstrip("0")
    return rest > "5" or (rest == "5" and count > 0 and ord(digits[count - 1]) & 1 != 0)


def _round(digits: str, point: int, count: int) -> tuple[str, int]:
    """Keep `count` digits. `point` is the number of digits before the decimal point."""
    if count < 0:
        return "", point
    kept = digits[:count]
    if not _rounds_up(digits, count):
        return kept, point
    rounded = _next_up(kept)
    return rounded, point + len(rounded) - len(kept)


def _shortest(mantissa: int, exponent: int, closer_below: bool) -> tuple[str, int]:
    """The fewest digits that read back as the same float, and of those the nearest."""
    if mantissa == 0:
        return "", 1
    # Whatever lies between the two midpoints to the neighbours reads back; so do they, if the mantissa is even.
    high = "0" + _expand(4 * mantissa + 2, exponent - 2)
    low = _expand(4 * mantissa - (1 if closer_below else 2), exponent - 2).rjust(len(high), "0")
    exact = _expand(4 * mantissa, exponent - 2).rjust(len(high), "0")
    even = mantissa & 1 == 0
    count = 1
    while True:
        down = exact[:count].ljust(len(exact), "0")
        up = _next_up(exact[:count]).ljust(len(exact), "0")
        down_fits = down > low or (even and down == low)
        up_fits = up < high or (even and up == high)
        if down_fits or up_fits:
            digits = (up if up_fits and (not down_fits or _rounds_up(exact, count)) else down).lstrip("0")
            return digits, len(digits) + min(exponent - 2, 0)
        count += 1


def _general(digits: str, point: int, longest_plain: int, least_decimals: int) -> str:
    digits = digits.rstrip("0")
    if -3 <= point <= longest_plain:
        return _plain(digits, point, max(len(digits) - point, least_decimals))
    return _scientific(digits, point, max(len(digits) - 1, 0))


def _plain(digits: str, point: int, decimals: int) -> str:
    if point <= 0:
        digits = "0" * (1 - point) + digits
        point = 1
    digits = digits.ljust(point + decimals, "0")
    return digits[:point] + "." + digits[point : point + decimals] if decimals > 0 else digits[:point]


def _scientific(digits: str, point: int, decimals: int) -> str:
    return _plain(digits, 1, decimals) + ("e+" if point > 0 else "e-") + _decimal(abs(point - 1), 2)
