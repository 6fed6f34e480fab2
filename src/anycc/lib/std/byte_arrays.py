"""`bytearray`."""

from __future__ import annotations

from anycc.lib.std.byte_strings import copy_bytes
from anycc.lib.std.heap import reallocate
from anycc.lib.std.intrinsics import unsigned_less
from anycc.lib.std.lists import locate, repeated_length
from anycc.lib.std.memory import CALLER, Byte, Int32, Pointer, Site, address_of, copy_items, fill_bytes, reinterpret
from anycc.lib.std.spans import MAX_LENGTH, clamp, data_of, find_byte, same_aligned_bytes, same_bytes
from anycc.lib.std.traps import trap


def _checked(value: int, site: Site) -> int:
    if not unsigned_less(value, 256):
        trap("a byte must be in range(0, 256)", site)
    return value


class ByteArray:
    def __init__(self) -> None:
        self.data: Pointer[Byte] = reinterpret(Pointer[Byte], None)
        self.length: Int32 = 0
        self.capacity: Int32 = 0

    def __len__(self) -> int:
        return self.length

    def end(self) -> int:
        return self.length

    def item(self, index: int) -> int:
        return self.data[index]

    def __getitem__(self, index: int, site: Site = CALLER) -> int:
        return self.data[locate(index, self.length, site)]

    def __setitem__(self, index: int, value: int, site: Site = CALLER) -> None:
        self.data[locate(index, self.length, site)] = _checked(value, site)

    def append(self, value: int, site: Site = CALLER) -> None:
        length = self.length
        if length == self.capacity:
            self._grow(1)
        self.length = length + 1
        self.data[length] = _checked(value, site)

    def _grow(self, extra: int) -> None:
        capacity = max(self.length + extra, 2 * self.capacity, 16)
        self.data = reallocate(address_of(self), self.data, self.capacity, capacity)
        self.capacity = capacity

    def _resize_gap(self, start: int, stop: int, size: int) -> None:
        """Move what follows `[start:stop]` so that the slice has room for `size` bytes."""
        extra = size - (stop - start)
        if self.length + extra > self.capacity:
            self._grow(extra)
        if stop < self.length and extra != 0:
            copy_items(self.data + (start + size), self.data + stop, self.length - stop)
        self.length += extra

    def add_bytes(self, data: Pointer[Byte], count: int) -> None:
        if count != 0:
            length = self.length
            if length + count > self.capacity:
                self._grow(count)
            self.length = length + count
            copy_items(self.data + length, data, count)

    def add_zeros(self, count: int) -> None:
        if count != 0:
            length = self.length
            self._resize_gap(length, length, count)
            fill_bytes(self.data + length, 0, count)

    def extend(self, other: bytes) -> None:
        self.add_bytes(data_of(other), len(other))

    def extend_bytearray(self, other: ByteArray) -> None:
        if other is self:
            self.extend(self.frozen())
        else:
            self.add_bytes(other.data, other.length)

    def extend_list(self, values: list[int], site: Site = CALLER) -> None:
        for value in values:
            self.append(value, site)

    def __iadd__(self, other: bytes) -> ByteArray:
        self.extend(other)
        return self

    def iadd_bytearray(self, other: ByteArray) -> ByteArray:
        self.extend_bytearray(other)
        return self

    def __add__(self, other: bytes) -> ByteArray:
        return self.copy().__iadd__(other)

    def __mul__(self, times: int) -> ByteArray:
        result = ByteArray()
        length = repeated_length(self.length, times)
        while result.length < length:
            result.add_bytes(self.data, self.length)
        return result

    def __imul__(self, times: int) -> ByteArray:
        self.set_slice(self.frozen() * times)
        return self

    def insert(self, index: int, value: int, site: Site = CALLER) -> None:
        index = clamp(index, self.length)
        self._resize_gap(index, index, 1)
        self.data[index] = _checked(value, site)

    def pop(self, index: int = -1, site: Site = CALLER) -> int:
        index = locate(index, self.length, site)
        value = self.data[index]
        self._resize_gap(index, index + 1, 0)
        return value

    def __delitem__(self, index: int, site: Site = CALLER) -> None:
        self.pop(index, site)

    def clear(self) -> None:
        self.length = 0

    def reverse(self) -> None:
        self.set_slice(self.frozen()[::-1])

    def set_slice(self, other: bytes, start: int = 0, stop: int = MAX_LENGTH) -> None:
        start = clamp(start, self.length)
        self._resize_gap(start, max(start, clamp(stop, self.length)), len(other))
        if other:
            copy_items(self.data + start, data_of(other), len(other))

    def delete_slice(self, start: int = 0, stop: int = MAX_LENGTH) -> None:
        self.set_slice(b"", start, stop)

    def slice(self, start: int = 0, stop: int = MAX_LENGTH) -> ByteArray:
        start = clamp(start, self.length)
        result = ByteArray()
        result.add_bytes(self.data + start, max(clamp(stop, self.length) - start, 0))
        return result

    def copy(self) -> ByteArray:
        return self.slice()

    def frozen(self) -> bytes:
        return copy_bytes(self.data, self.length)

    def __eq__(self, other: ByteArray) -> bool:  # type: ignore[override]
        return self.length == other.length and same_aligned_bytes(self.data, other.data, self.length)

    def eq_bytes(self, other: bytes) -> bool:
        return self.length == len(other) and self.startswith(other)

    def find_int(self, value: int, start: int = 0, stop: int = MAX_LENGTH) -> int:
        return find_byte(self.data, value, clamp(start, self.length), clamp(stop, self.length))

    def __contains__(self, value: int) -> bool:
        return find_byte(self.data, value, 0, self.length) >= 0

    def startswith(self, prefix: bytes) -> bool:
        return len(prefix) <= self.length and same_aligned_bytes(self.data, data_of(prefix), len(prefix))

    def endswith(self, suffix: bytes) -> bool:
        start = self.length - len(suffix)
        return start >= 0 and same_bytes(self.data + start, data_of(suffix), len(suffix))

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        if encoding == "latin-1":
            return reinterpret(str, self.frozen())
        return self.frozen().decode(encoding, errors)

    def hex(self) -> str:
        return self.frozen().hex()

    def __repr__(self) -> str:
        return f"bytearray({self.frozen()!r})"
