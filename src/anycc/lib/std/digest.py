"""A fast fingerprint of some bytes, the same on every engine. It is no defence against a forger.

The data, read as one little-endian number with its length added, is divided by 2**64 for each of its 64-bit words,
modulo a prime. That is one big division for CPython, and one Montgomery step per word for compiled code.
"""

from typing import Final

from anycc.lib.std.intrinsics import unsigned_less, unsigned_mul_high, wrap_add, wrap_mul, wrap_shl
from anycc.lib.std.memory import COMPILED

_PRIME: Final = 0x6A09E667F3BCC91D
_PRIME_INVERSE: Final = 0x1A4D6BA869224135  # Modulo 2**64.


def digest(data: bytes) -> int:
    """A number of 63 bits."""
    if COMPILED:
        return digest_by_words(data)
    else:  # noqa: RET505
        words = (len(data) + 7) // 8
        return (int.from_bytes(data, "little") + len(data)) % _PRIME * pow(2, -64 * words, _PRIME) % _PRIME


def digest_by_words(data: bytes) -> int:
    state = len(data)
    for start in range(0, len(data), 8):
        word = 0
        for index in range(start, min(start + 8, len(data))):
            word |= wrap_shl(data[index], 8 * index)
        low = wrap_add(word, state)
        state = (1 if unsigned_less(low, word) else 0) - unsigned_mul_high(wrap_mul(low, _PRIME_INVERSE), _PRIME)
        if state < 0:
            state += _PRIME
    return state
