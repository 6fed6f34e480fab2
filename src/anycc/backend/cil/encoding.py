"""The byte encodings that PE files and CLI metadata use."""


def put(out: bytearray, value: int, size: int) -> None:
    """Append the low `size` bytes of `value`, least significant first."""
    for index in range(size):
        out.append((value >> (8 * index)) & 0xFF)


def put_each(out: bytearray, values: list[int], size: int) -> None:
    for value in values:
        put(out, value, size)


def align_up(value: int, alignment: int) -> int:
    return (value + alignment - 1) & -alignment


def pad_to(out: bytearray, alignment: int) -> None:
    out.extend(bytes(-len(out) & (alignment - 1)))


def compressed(value: int) -> bytes:
    """An unsigned integer in one, two or four bytes. [ECMA-335 II.23.2]"""
    if value < 0x80:
        return bytes([value])
    if value < 0x4000:
        return bytes([0x80 | value >> 8, value & 0xFF])
    return bytes([0xC0 | value >> 24, (value >> 16) & 0xFF, (value >> 8) & 0xFF, value & 0xFF])


def counted(data: bytes) -> bytes:
    return compressed(len(data)) + data


def code_points(text: str) -> list[int]:
    """Decode text that holds UTF-8, a byte to a character. A byte that does not fit is taken for Latin-1."""
    points: list[int] = []
    at = 0
    while at < len(text):
        lead = ord(text[at])
        extra = 0 if lead < 0xC2 or lead > 0xF4 else 1 if lead < 0xE0 else 2 if lead < 0xF0 else 3
        tail = text[at + 1 : at + 1 + extra]
        if extra > 0 and len(tail) == extra and all(ord(c) & 0xC0 == 0x80 for c in tail):
            lead &= 0x3F >> extra
            for c in tail:
                lead = lead << 6 | ord(c) & 0x3F
            at += extra
        points.append(lead)
        at += 1
    return points


def utf16(text: str) -> bytes:
    out = bytearray()
    for point in code_points(text):
        if point > 0xFFFF:
            put(out, 0xD800 | (point - 0x10000) >> 10, 2)
            put(out, 0xDC00 | point & 0x3FF, 2)
        else:
            put(out, point, 2)
    return bytes(out)


def content_guid(parts: list[bytearray]) -> bytes:
    """A version 4 GUID that depends on nothing but the bytes given, so that builds repeat."""
    a, b, c, d = 1, 2, 3, 4
    for part in parts:
        for byte in part:
            a, b, c, d = b, c, d, ((a + d + byte) * 0x2C9277B5 + (a >> 15)) & 0xFFFFFFFF
    out = bytearray()
    put_each(out, [a, b, c, d], 4)
    out[7] = out[7] & 0x0F | 0x40
    out[8] = out[8] & 0x3F | 0x80
    return bytes(out)
