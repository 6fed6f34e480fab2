"""Built-in functions and operators that take more than an instruction or two. Arithmetic here checks by hand."""

from typing import Final

from anycc.lib.std import libc
from anycc.lib.std.byte_arrays import ByteArray
from anycc.lib.std.byte_strings import copy_bytes
from anycc.lib.std.intrinsics import count_ones, leading_zeros, unsigned_div, unsigned_less, unsigned_shr
from anycc.lib.std.lists import repeated_length
from anycc.lib.std.memory import CALLER, Byte, Pointer, Site, fill_bytes, float_bits, float_from_bits, reinterpret
from anycc.lib.std.spans import data_of
from anycc.lib.std.strings import as_str, blank, character
from anycc.lib.std.text import DIGITS
from anycc.lib.std.traps import overflow, trap, zero_division

_SIGN_BIT: Final = -(1 << 62) * 2
_TWO_TO_THE_63: Final = 9223372036854775808.0
_LAST_CODE_POINT: Final = 0x10FFFF


def combine_hashes(first: int, second: int) -> int:
    return (first ^ first >> 29) * 0x2545F4914F6CDD1D + second


def ord_of(text: str, site: Site = CALLER) -> int:
    if len(text) != 1:
        trap("ord() needs one character", site)
    return as_str(text).code(0)


def chr_of(code: int, site: Site = CALLER) -> str:
    if not unsigned_less(code, _LAST_CODE_POINT + 1):
        trap("chr() needs a code point", site)
    return character(code)


def int_from_str(text: str, base: int = 10, site: Site = CALLER) -> int:
    digits = text.strip().lower()
    negative = digits.startswith("-")
    if negative or digits.startswith("+"):
        digits = digits[1:]
    prefix = digits[:2]
    prefix_base = 16 if prefix == "0x" else 8 if prefix == "0o" else 2 if prefix == "0b" else 0
    if prefix_base != 0 and base in (0, prefix_base):
        base = prefix_base
        digits = digits[2:].removeprefix("_")
    elif base == 0 and not (digits.startswith("0") and digits.strip("0_")):
        base = 10
    allowed = DIGITS[:base]
    if not 2 <= base <= len(DIGITS) or not _is_digits(digits, allowed):
        trap(f"not an integer: '{text}'", site)
    largest = _SIGN_BIT if negative else _SIGN_BIT - 1
    magnitude = 0
    for letter in digits:
        if letter != "_":
            digit = allowed.find(letter)
            if unsigned_less(unsigned_div(largest - digit, base), magnitude):
                overflow(site)
            magnitude = magnitude * base + digit
    return -magnitude if negative else magnitude


def _is_digits(text: str, allowed: str) -> bool:
    """Whether `text` is digits with single underscores between them."""
    after_digit = False
    for letter in text:
        if letter not in allowed and not (after_digit and letter == "_"):
            return False
        after_digit = letter != "_"
    return after_digit


def _unsigned(text: str) -> str:
    return text[1:] if text.startswith("-") or text.startswith("+") else text


def float_from_str(text: str, site: Site = CALLER) -> float:
    number = text.strip().lower()
    body = _unsigned(number)
    mantissa, marker, exponent = body.partition("e")
    whole, _, fraction = mantissa.partition(".")
    decimal = DIGITS[:10]
    well_formed = (
        len(whole) + len(fraction) != 0
        and (not whole or _is_digits(whole, decimal))
        and (not fraction or _is_digits(fraction, decimal))
        and (not marker or _is_digits(_unsigned(exponent), decimal))
    )
    if not well_formed and body not in ("inf", "infinity", "nan"):
        trap(f"not a number: '{text}'", site)
    return libc.strtod(data_of(number.replace("_", "") + "\0"), reinterpret(Pointer[Byte], None))


def int_from_float(value: float, site: Site = CALLER) -> int:
    """Works on the bits, as `int(value)` here would be a call of itself."""
    if not -_TWO_TO_THE_63 <= value < _TWO_TO_THE_63:
        overflow(site)
    bits = float_bits(value)
    exponent = (bits >> 52 & 0x7FF) - 1023
    magnitude = unsigned_shr(bits << 11 | _SIGN_BIT, 63 - exponent) if exponent >= 0 else 0
    return -magnitude if bits < 0 else magnitude


def _with_sign_of(magnitude: float, source: float) -> float:
    return float_from_bits(float_bits(magnitude) & ~_SIGN_BIT | float_bits(source) & _SIGN_BIT)


def float_modulo(dividend: float, divisor: float, site: Site = CALLER) -> float:
    if divisor == 0.0:
        zero_division(site)
    remainder = libc.fmod(dividend, divisor)
    if remainder == 0.0:
        return _with_sign_of(0.0, divisor)
    return remainder + divisor if (remainder < 0.0) != (divisor < 0.0) else remainder


def float_floor_divide(dividend: float, divisor: float, site: Site = CALLER) -> float:
    if divisor == 0.0:
        zero_division(site)
    remainder = libc.fmod(dividend, divisor)
    quotient = (dividend - remainder) / divisor
    if remainder != 0.0 and (remainder < 0.0) != (divisor < 0.0):
        quotient -= 1.0
    if quotient == 0.0:
        return _with_sign_of(0.0, dividend / divisor)
    whole = libc.floor(quotient)  # The division may have left it just off a whole number.
    return whole + 1.0 if quotient - whole > 0.5 else whole


def float_power(base: float, exponent: float, site: Site = CALLER) -> float:
    if base == 0.0 and exponent < 0.0:
        zero_division(site)
    result = libc.pow(base, exponent)
    if _is_finite(base) and _is_finite(exponent) and not _is_finite(result):
        trap("the power is too large, or not a real number", site)
    return result


def _is_finite(value: float) -> bool:
    return float_bits(value) >> 52 & 0x7FF != 0x7FF


def power(base: int, exponent: int, site: Site = CALLER) -> int:
    if exponent < 0:
        trap("a negative power of an int", site)
    if -1 <= base <= 1:
        return 1 if exponent == 0 else base if exponent & 1 != 0 else base * base
    result = 1
    for _ in range(exponent):
        product = result * base
        if product // base != result:
            overflow(site)
        result = product
    return result


def int_bit_length(value: int) -> int:
    return 64 - leading_zeros(-value if value < 0 else value)


def int_bit_count(value: int) -> int:
    return count_ones(-value if value < 0 else value)


def int_to_bytes(
    value: int, length: int = 1, byteorder: str = "big", signed: bool = False, site: Site = CALLER
) -> bytes:
    bits_needed = 64 - leading_zeros(~value if value < 0 else value) + (1 if signed and value != 0 else 0)
    if (value < 0 and not signed) or bits_needed > 8 * length:
        overflow(site)
    result = blank(length, True)
    little = byteorder == "little"
    for place in range(length):
        data_of(result)[place if little else length - 1 - place] = value & 0xFF
        value >>= 8
    return reinterpret(bytes, result)


def int_from_bytes(data: bytes, byteorder: str = "big", signed: bool = False, site: Site = CALLER) -> int:
    little = byteorder == "little"
    value = -1 if signed and len(data) != 0 and data[-1 if little else 0] >= 0x80 else 0
    for place in range(len(data)):
        if value << 8 >> 8 != value:
            overflow(site)
        value = value << 8 | data[len(data) - 1 - place if little else place]
    return value


def _checked_count(count: int, site: Site) -> int:
    if count < 0:
        trap("a negative count of bytes", site)
    return repeated_length(1, count)


def bytes_from_int(count: int, site: Site = CALLER) -> bytes:
    result = blank(_checked_count(count, site), True)
    fill_bytes(data_of(result), 0, count)
    return reinterpret(bytes, result)


def bytes_from_list(values: list[int], site: Site = CALLER) -> bytes:
    return bytearray_from_list(values, site).frozen()


def bytes_from_bytes(data: bytes) -> bytes:
    return copy_bytes(data_of(data), len(data))


def bytes_from_bytearray(data: ByteArray) -> bytes:
    return data.frozen()


def bytearray_from_int(count: int, site: Site = CALLER) -> ByteArray:
    result = ByteArray()
    result.add_zeros(_checked_count(count, site))
    return result


def bytearray_from_list(values: list[int], site: Site = CALLER) -> ByteArray:
    result = ByteArray()
    result.extend_list(values, site)
    return result


def bytearray_from_bytes(data: bytes) -> ByteArray:
    return ByteArray().__iadd__(data)


def bytearray_from_bytearray(data: ByteArray) -> ByteArray:
    return data.copy()
