"""`list`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from anycc.lib.std.heap import allocate, reallocate
from anycc.lib.std.intrinsics import unsigned_less
from anycc.lib.std.memory import (
    CALLER,
    CHECKED,
    Byte,
    Int32,
    Pointer,
    Site,
    address_of,
    check_references,
    copy_items,
    item_size,
    less,
    reinterpret,
)
from anycc.lib.std.sorting import sorted_order
from anycc.lib.std.spans import MAX_LENGTH, OMITTED, clamp, stride
from anycc.lib.std.traps import bad_index, out_of_memory, trap

T = TypeVar("T")
K = TypeVar("K")


def locate(index: int, length: int, site: Site) -> int:
    """A subscript as a position. The usual case costs one comparison."""
    if not unsigned_less(index, length):
        index += length
        if not unsigned_less(index, length):
            bad_index(site)
    return index


def repeated_length(length: int, times: int) -> int:
    if times <= 0 or length == 0:
        return 0
    if times > MAX_LENGTH or length * times > MAX_LENGTH:
        out_of_memory()
    return length * times


class List(Generic[T]):
    def __init__(self, capacity: int = 0) -> None:
        self.items: Pointer[T] = reinterpret(Pointer[T], None)
        self.length: Int32 = 0
        self.capacity: Int32 = capacity
        if capacity != 0:
            self.items = reinterpret(Pointer[T], allocate(capacity * item_size(self.items)))

    def __len__(self) -> int:
        return self.length

    def end(self) -> int:
        return self.length

    def item(self, index: int) -> T:
        return self.items[index]

    def __getitem__(self, index: int, site: Site = CALLER) -> T:
        return self.items[locate(index, self.length, site)]

    def __setitem__(self, index: int, value: T, site: Site = CALLER) -> None:
        if CHECKED:
            check_references(self, value, site)
        self.items[locate(index, self.length, site)] = value

    def __delitem__(self, index: int, site: Site = CALLER) -> None:
        self.pop(index, site)

    def push(self, value: T, site: Site = CALLER) -> None:
        """`append` where there is known to be room."""
        if CHECKED:
            check_references(self, value, site)
        length = self.length
        self.length = length + 1
        self.items[length] = value

    def append(self, value: T, site: Site = CALLER) -> None:
        if self.length == self.capacity:
            self._grow(1)
        self.push(value, site)

    def _grow(self, extra: int) -> None:
        size = item_size(self.items)
        capacity = max(self.length + extra, 2 * self.capacity, 4)
        grown = reallocate(
            address_of(self), reinterpret(Pointer[Byte], self.items), self.capacity * size, capacity * size
        )
        self.items = reinterpret(Pointer[T], grown)
        self.capacity = capacity

    def _resize_gap(self, start: int, stop: int, size: int) -> None:
        """Move what follows `[start:stop]` so that the slice has room for `size` items."""
        extra = size - (stop - start)
        if self.length + extra > self.capacity:
            self._grow(extra)
        if stop < self.length:
            copy_items(self.items + (start + size), self.items + stop, self.length - stop)
        self.length += extra

    def insert(self, index: int, value: T, site: Site = CALLER) -> None:
        index = clamp(index, self.length)
        self._resize_gap(index, index, 1)
        self.__setitem__(index, value, site)

    def set_slice(self, other: List[T], start: int = 0, stop: int = MAX_LENGTH, site: Site = CALLER) -> None:
        self._check_items_of(other, site)
        if other is self:
            other = self.copy()
        count = other.length
        start = clamp(start, self.length)
        stop = max(start, clamp(stop, self.length))
        self._resize_gap(start, stop, count)
        if count != 0:
            copy_items(self.items + start, other.items, count)

    def _check_items_of(self, other: List[T], site: Site) -> None:
        """The checked build's barrier, for items that are copied in bulk."""
        if CHECKED:
            for index in range(other.length):
                check_references(self, other.items[index], site)

    def delete_slice(self, start: int = 0, stop: int = MAX_LENGTH) -> None:
        start = clamp(start, self.length)
        self._resize_gap(start, max(start, clamp(stop, self.length)), 0)

    def extend(self, other: List[T], site: Site = CALLER) -> None:
        self.set_slice(other, MAX_LENGTH, MAX_LENGTH, site)

    def __iadd__(self, other: List[T], site: Site = CALLER) -> List[T]:
        self.extend(other, site)
        return self

    def pop(self, index: int = -1, site: Site = CALLER) -> T:
        last = self.length - 1
        position = locate(index, self.length, site)
        value = self.items[position]
        if index != -1:
            copy_items(self.items + position, self.items + (position + 1), last - position)
        self.length = last
        return value

    def remove(self, value: T, site: Site = CALLER) -> None:
        self.pop(self.index(value, 0, site), site)

    def clear(self) -> None:
        self.length = 0

    def _find(self, value: T, start: int) -> int:
        for index in range(start, self.length):
            if self.items[index] == value:
                return index
        return -1

    def __contains__(self, value: T) -> bool:
        return self._find(value, 0) >= 0

    def index(self, value: T, start: int = 0, site: Site = CALLER) -> int:
        found = self._find(value, clamp(start, self.length))
        if found < 0:
            trap("the value is not in the list", site)
        return found

    def count(self, value: T) -> int:
        total = 0
        for index in range(self.length):
            if self.items[index] == value:
                total += 1
        return total

    def slice(self, start: int = 0, stop: int = MAX_LENGTH, site: Site = CALLER) -> List[T]:
        start = clamp(start, self.length)
        count = max(clamp(stop, self.length) - start, 0)
        result = List[T](count)
        result.length = count
        if count != 0:
            copy_items(result.items, self.items + start, count)
        result._check_items_of(result, site)
        return result

    def stepped(self, start: int = OMITTED, stop: int = OMITTED, step: int = 1, site: Site = CALLER) -> List[T]:
        if step == 0:
            trap("a slice's step is zero", site)
        first, count = stride(self.length, start, stop, step)
        result = List[T](count)
        for index in range(count):
            result.push(self.items[first + index * step], site)
        return result

    def copy(self, site: Site = CALLER) -> List[T]:
        return self.slice(0, MAX_LENGTH, site)

    def __add__(self, other: List[T], site: Site = CALLER) -> List[T]:
        result = List[T](self.length + other.length)
        result.extend(self, site)
        result.extend(other, site)
        return result

    def __mul__(self, times: int) -> List[T]:
        length = self.length
        total = repeated_length(length, times)
        result = List[T](total)
        result.length = total
        items = result.items
        for offset in range(min(length, total)):
            value = self.items[offset]
            while offset < total:
                items[offset] = value
                offset += length
        return result

    def __imul__(self, times: int, site: Site = CALLER) -> List[T]:
        self.set_slice(self.__mul__(times), 0, MAX_LENGTH, site)
        return self

    def __eq__(self, other: List[T]) -> bool:  # type: ignore[override]
        return self.length == other.length and self._common_prefix(other) == self.length

    def __lt__(self, other: List[T]) -> bool:
        index = self._common_prefix(other)
        if index == self.length or index == other.length:
            return self.length < other.length
        return less(self.items[index], other.items[index])

    def _common_prefix(self, other: List[T]) -> int:
        index = 0
        while index < self.length and index < other.length and self.items[index] == other.items[index]:
            index += 1
        return index

    def reverse(self) -> None:
        items = self.items
        for low in range(self.length >> 1):
            high = self.length - 1 - low
            value = items[low]
            items[low] = items[high]
            items[high] = value

    def sort(self, reverse: bool = False) -> None:
        self._sort(self.items, reverse)

    def sort_by(self, key: Callable[[T], K], reverse: bool = False) -> None:
        keys = List[K](self.length)
        for index in range(self.length):
            keys.push(key(self.items[index]))
        self._sort(keys.items, reverse)

    def _sort(self, keys: Pointer[K], reverse: bool) -> None:
        order = sorted_order(keys, self.length, reverse)
        unsorted = self.copy()
        for index in range(self.length):
            self.items[index] = unsorted.items[order[index]]

    def __repr__(self) -> str:
        return f"[{', '.join([repr(self.items[index]) for index in range(self.length)])}]"
