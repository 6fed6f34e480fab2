"""Integers and strings in byte buffers: fixed-width, and the variable-length form of object files."""

from anycc.lib.std.intrinsics import unsigned_shr, wrap_shl


class MalformedData(Exception):
    """The bytes end early or hold a value that cannot be right."""


def put_integer(out: bytearray, at: int, size: int, value: int, big_endian: bool) -> None:
    """Overwrite `size` bytes (at most 8) with the low bits of `value`."""
    for index in range(size):
        out[at + (size - 1 - index if big_endian else index)] = (value >> (8 * index)) & 0xFF


def get_integer(data: bytes, at: int, size: int, big_endian: bool) -> int:
    """Read `size` bytes (at most 8) without sign extension; bytes past the end count as zero."""
    value = 0
    for index in range(min(size, len(data) - at)):
        value |= wrap_shl(data[at + index], 8 * (size - 1 - index if big_endian else index))
    return value


def write_unsigned(out: bytearray, value: int) -> None:
    """LEB128 of the 64 bits of `value`."""
    if value < 0:
        out.append(value & 0x7F | 0x80)
        value = unsigned_shr(value, 7)
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)


def write_signed(out: bytearray, value: int) -> None:
    """Zigzag form, so that small negative numbers stay short."""
    write_unsigned(out, value * 2 if 0 <= value < 0x10000 else wrap_shl(value, 1) ^ (value >> 63))


def write_bytes(out: bytearray, data: bytes) -> None:
    write_unsigned(out, len(data))
    out.extend(data)


def write_text(out: bytearray, text: str) -> None:
    write_bytes(out, text.encode("latin-1"))


class Reader:
    """Reads what the `write_` functions wrote, and raises MalformedData rather than run off the end."""

    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data = data
        self.at = at
        self.end = len(data)

    def unsigned(self) -> int:
        at = self.at
        if at < self.end:
            first = self.data[at]
            if first < 0x80:
                self.at = at + 1
                return first
        return self._long_unsigned()

    def _long_unsigned(self) -> int:
        value = 0
        shift = 0
        while self.at < self.end and shift < 64:
            byte = self.data[self.at]
            self.at += 1
            value |= (byte & 0x7F) << shift if shift < 56 else wrap_shl(byte & 0x7F, shift)
            if byte < 0x80:
                return value
            shift += 7
        raise MalformedData

    def signed(self) -> int:
        value = self.unsigned()
        return (value >> 1 if value >= 0 else unsigned_shr(value, 1)) ^ -(value & 1)

    def below(self, limit: int) -> int:
        """An index into something of length `limit`."""
        value = self.unsigned()
        if not 0 <= value < limit:
            raise MalformedData
        return value

    def count(self) -> int:
        """The length of a sequence whose items take a byte or more each."""
        value = self.unsigned()
        if not 0 <= value <= self.end - self.at:
            raise MalformedData
        return value

    def blob(self) -> bytes:
        size = self.count()
        self.at += size
        return self.data[self.at - size : self.at]

    def text(self) -> str:
        return self.blob().decode("latin-1")
