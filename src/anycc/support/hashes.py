"""SHA-256.  [FIPS 180-4]"""

from typing import Final

_MASK: Final = 0xFFFFFFFF
_BLOCK_SIZE: Final = 64

_INITIAL_STATE: Final = [
    0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19,
]  # fmt: skip

_ROUND_CONSTANTS: Final = [
    0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4, 0xAB1C5ED5,
    0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE, 0x9BDC06A7, 0xC19BF174,
    0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F, 0x4A7484AA, 0x5CB0A9DC, 0x76F988DA,
    0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7, 0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967,
    0x27B70A85, 0x2E1B2138, 0x4D2C6DFC, 0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85,
    0xA2BFE8A1, 0xA81A664B, 0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070,
    0x19A4C116, 0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
    0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7, 0xC67178F2,
]  # fmt: skip


def sha256(data: bytes) -> bytes:
    state = list(_INITIAL_STATE)
    schedule = [0] * len(_ROUND_CONSTANTS)
    whole = len(data) - len(data) % _BLOCK_SIZE
    _compress(state, schedule, data, whole)
    tail = bytearray(data[whole:])
    tail.append(0x80)
    while len(tail) % _BLOCK_SIZE != _BLOCK_SIZE - 8:
        tail.append(0)
    _append_big_endian(tail, len(data) * 8, 8)
    _compress(state, schedule, bytes(tail), len(tail))
    digest = bytearray()
    for word in state:
        _append_big_endian(digest, word, 4)
    return bytes(digest)


def sha256_hex(data: bytes) -> str:
    return "".join([f"{byte:02x}" for byte in sha256(data)])


def _append_big_endian(out: bytearray, value: int, size: int) -> None:
    for index in reversed(range(size)):
        out.append(value >> 8 * index & 0xFF)


def _compress(state: list[int], schedule: list[int], data: bytes, end: int) -> None:
    """A rotation is a right shift of a word with a copy of its low 31 bits above it: as much as an `int` holds."""
    for start in range(0, end, _BLOCK_SIZE):
        for t in range(16):
            at = start + 4 * t
            schedule[t] = data[at] << 24 | data[at + 1] << 16 | data[at + 2] << 8 | data[at + 3]
        for t in range(16, 64):
            x = schedule[t - 15]
            y = schedule[t - 2]
            xx = (x & 0x7FFFFFFF) << 32 | x
            yy = (y & 0x7FFFFFFF) << 32 | y
            sigmas = ((xx >> 7 ^ xx >> 18 ^ x >> 3) & _MASK) + ((yy >> 17 ^ yy >> 19 ^ y >> 10) & _MASK)
            schedule[t] = (schedule[t - 16] + schedule[t - 7] + sigmas) & _MASK
        a, b, c, d = state[0], state[1], state[2], state[3]
        e, f, g, h = state[4], state[5], state[6], state[7]
        for t in range(64):
            aa = (a & 0x7FFFFFFF) << 32 | a
            ee = (e & 0x7FFFFFFF) << 32 | e
            first = (
                h + ((ee >> 6 ^ ee >> 11 ^ ee >> 25) & _MASK) + (g ^ e & (f ^ g)) + _ROUND_CONSTANTS[t] + schedule[t]
            )
            second = ((aa >> 2 ^ aa >> 13 ^ aa >> 22) & _MASK) + (a & b | c & (a | b))
            h, g, f, e = g, f, e, (d + first) & _MASK
            d, c, b, a = c, b, a, (first + second) & _MASK
        state[0] = (state[0] + a) & _MASK
        state[1] = (state[1] + b) & _MASK
        state[2] = (state[2] + c) & _MASK
        state[3] = (state[3] + d) & _MASK
        state[4] = (state[4] + e) & _MASK
        state[5] = (state[5] + f) & _MASK
        state[6] = (state[6] + g) & _MASK
        state[7] = (state[7] + h) & _MASK
