"""`set`, which is also the half of a `dict` that holds the keys.

Members stand in an array in the order in which they came. `links` holds two 32-bit tables: for each member the next
one in its bucket, then for each bucket its first member. A removed member leaves a hole until the array is full.
"""

from __future__ import annotations

from typing import Final, Generic, TypeVar

from anycc.lib.std.heap import reallocate
from anycc.lib.std.intrinsics import unsigned_shr
from anycc.lib.std.memory import (
    CALLER,
    CHECKED,
    Byte,
    Int32,
    Pointer,
    Site,
    address_of,
    check_references,
    fill_bytes,
    hash_of,
    item_size,
    reinterpret,
)
from anycc.lib.std.traps import missing_key

T = TypeVar("T")

ABSENT: Final = -1
_HOLE: Final = -2
_FIRST_CAPACITY: Final = 4
_BUCKETS_PER_MEMBER: Final = 2
_LINK_BYTES_PER_MEMBER: Final = 4 * (1 + _BUCKETS_PER_MEMBER)
_GOLDEN_RATIO: Final = 0x61C8864680B583EB  # Spreads any run of numbers or addresses over the upper bits.


class Set(Generic[T]):
    def __init__(self) -> None:
        self.members: Pointer[T] = reinterpret(Pointer[T], None)
        self.links: Pointer[Int32] = reinterpret(Pointer[Int32], None)
        self.length: Int32 = 0
        self.used: Int32 = 0  # Members and holes.
        self.capacity: Int32 = 0

    def __len__(self) -> int:
        return self.length

    def end(self) -> int:
        return self.used

    def is_live(self, index: int) -> bool:
        return self.links[index] != _HOLE

    def item(self, index: int) -> T:
        return self.members[index]

    def _bucket(self, member: T) -> int:
        """The index in `links` of the start of the member's chain."""
        spread = unsigned_shr(hash_of(member) * _GOLDEN_RATIO, 32)
        return self.capacity + (spread * (_BUCKETS_PER_MEMBER * self.capacity) >> 32)

    def find(self, member: T) -> int:
        """The member's index, or ABSENT."""
        if self.length == 0:
            return ABSENT
        index = self.links[self._bucket(member)]
        while index != ABSENT and self.members[index] != member:
            index = self.links[index]
        return index

    def push(self, member: T, site: Site) -> int:
        """Add what is known to be new where there is known to be room. Returns its index."""
        if CHECKED:
            check_references(self, member, site)
        index = self.used
        bucket = self._bucket(member)
        self.members[index] = member
        self.links[index] = self.links[bucket]
        self.links[bucket] = index
        self.used = index + 1
        self.length += 1
        return index

    def make_room(self, site: Site) -> None:
        """Close the holes, and grow unless that frees half the array."""
        kept = 0
        for index in range(self.used):
            if self.is_live(index):
                self.members[kept] = self.members[index]
                kept += 1
        old = self.capacity
        new = old if 2 * kept < old else max(2 * old, _FIRST_CAPACITY)
        if new != old:
            size = item_size(self.members)
            members = reallocate(address_of(self), reinterpret(Pointer[Byte], self.members), old * size, new * size)
            self.members = reinterpret(Pointer[T], members)
            links = reinterpret(Pointer[Byte], self.links)
            links = reallocate(address_of(self), links, old * _LINK_BYTES_PER_MEMBER, new * _LINK_BYTES_PER_MEMBER)
            self.links = reinterpret(Pointer[Int32], links)
            self.capacity = new
        fill_bytes(reinterpret(Pointer[Byte], self.links + new), 0xFF, 4 * _BUCKETS_PER_MEMBER * new)
        self.length = 0
        self.used = 0
        for index in range(kept):
            self.push(self.members[index], site)

    def take_out(self, member: T) -> int:
        """Remove a member and return the index that it had, or ABSENT."""
        found = self.find(member)
        if found != ABSENT:
            link = self._bucket(member)
            while self.links[link] != found:
                link = self.links[link]
            self.links[link] = self.links[found]
            self.links[found] = _HOLE
            self.length -= 1
        return found

    def __contains__(self, member: T) -> bool:
        return self.find(member) != ABSENT

    def add(self, member: T, site: Site = CALLER) -> None:
        if self.find(member) == ABSENT:
            if self.used == self.capacity:
                self.make_room(site)
            self.push(member, site)

    def discard(self, member: T) -> None:
        self.take_out(member)

    def remove(self, member: T, site: Site = CALLER) -> None:
        if self.take_out(member) == ABSENT:
            missing_key(site)

    def clear(self) -> None:
        """Takes time for the members only, however large the table once grew."""
        for index in range(self.used):
            if self.is_live(index):
                self.links[self._bucket(self.members[index])] = ABSENT
        self.length = 0
        self.used = 0

    def update(self, other: Set[T], site: Site = CALLER) -> None:
        for index in range(other.used):
            if other.is_live(index):
                self.add(other.members[index], site)

    def copy(self) -> Set[T]:
        result = Set[T]()
        result.update(self)
        return result

    def _keep(self, other: Set[T], shared: bool) -> None:
        """Keep the members that are in `other` if `shared`, else those that are not."""
        for index in range(self.used):
            if self.is_live(index) and other.__contains__(self.members[index]) != shared:
                self.take_out(self.members[index])

    def __ior__(self, other: Set[T], site: Site = CALLER) -> Set[T]:
        self.update(other, site)
        return self

    def __iand__(self, other: Set[T]) -> Set[T]:
        self._keep(other, True)
        return self

    def __isub__(self, other: Set[T]) -> Set[T]:
        self._keep(other, False)
        return self

    def __or__(self, other: Set[T]) -> Set[T]:
        return self.copy().__ior__(other)

    def __and__(self, other: Set[T]) -> Set[T]:
        return self.copy().__iand__(other)

    def __sub__(self, other: Set[T]) -> Set[T]:
        return self.copy().__isub__(other)

    def _count_shared(self, other: Set[T]) -> int:
        total = 0
        for index in range(self.used):
            if self.is_live(index) and other.__contains__(self.members[index]):
                total += 1
        return total

    def isdisjoint(self, other: Set[T]) -> bool:
        return self._count_shared(other) == 0

    def issubset(self, other: Set[T]) -> bool:
        return self._count_shared(other) == self.length

    def __le__(self, other: Set[T]) -> bool:
        return self.issubset(other)

    def __lt__(self, other: Set[T]) -> bool:
        return self.length < other.length and self.issubset(other)

    def __eq__(self, other: Set[T]) -> bool:  # type: ignore[override]
        return self.length == other.length and self.issubset(other)
