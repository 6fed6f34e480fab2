"""`dict`: an ordered set of keys, and an array of values beside it."""

from __future__ import annotations

from typing import Generic, TypeVar

from anycc.lib.std.heap import reallocate
from anycc.lib.std.memory import (
    CALLER,
    CHECKED,
    Byte,
    Pointer,
    Site,
    address_of,
    check_references,
    item_size,
    reinterpret,
)
from anycc.lib.std.sets import ABSENT, Set
from anycc.lib.std.traps import missing_key

K = TypeVar("K")
V = TypeVar("V")


class Dict(Generic[K, V]):
    def __init__(self) -> None:
        self.table: Set[K] = Set[K]()
        self.cells: Pointer[V] = reinterpret(Pointer[V], None)

    def __len__(self) -> int:
        return self.table.length

    def end(self) -> int:
        return self.table.used

    def is_live(self, index: int) -> bool:
        return self.table.is_live(index)

    def item(self, index: int) -> K:
        return self.table.members[index]

    def value(self, index: int) -> V:
        return self.cells[index]

    def __contains__(self, key: K) -> bool:
        return self.table.find(key) != ABSENT

    def __getitem__(self, key: K, site: Site = CALLER) -> V:
        index = self.table.find(key)
        if index == ABSENT:
            missing_key(site)
        return self.cells[index]

    def get(self, key: K) -> V | None:
        index = self.table.find(key)
        if index == ABSENT:
            return None
        return self.cells[index]

    def get_or(self, key: K, default: V) -> V:
        index = self.table.find(key)
        return default if index == ABSENT else self.cells[index]

    def __setitem__(self, key: K, value: V, site: Site = CALLER) -> None:
        if CHECKED:
            check_references(self, value, site)
        index = self.table.find(key)
        if index == ABSENT:
            if self.table.used == self.table.capacity:
                self._make_room(site)
            index = self.table.push(key, site)
        self.cells[index] = value

    def _make_room(self, site: Site) -> None:
        table = self.table
        kept = 0
        for index in range(table.used):
            if table.is_live(index):
                self.cells[kept] = self.cells[index]
                kept += 1
        old_size = table.capacity * item_size(self.cells)
        table.make_room(site)
        new_size = table.capacity * item_size(self.cells)
        if new_size != old_size:
            grown = reallocate(address_of(self), reinterpret(Pointer[Byte], self.cells), old_size, new_size)
            self.cells = reinterpret(Pointer[V], grown)

    def setdefault(self, key: K, default: V, site: Site = CALLER) -> V:
        index = self.table.find(key)
        if index != ABSENT:
            return self.cells[index]
        self.__setitem__(key, default, site)
        return default

    def __delitem__(self, key: K, site: Site = CALLER) -> None:
        self.table.remove(key, site)

    def pop(self, key: K, site: Site = CALLER) -> V:
        index = self.table.take_out(key)
        if index == ABSENT:
            missing_key(site)
        return self.cells[index]

    def pop_or(self, key: K, default: V) -> V:
        index = self.table.take_out(key)
        return default if index == ABSENT else self.cells[index]

    def pop_or_none(self, key: K) -> V | None:
        index = self.table.take_out(key)
        if index == ABSENT:
            return None
        return self.cells[index]

    def popitem(self, site: Site = CALLER) -> tuple[K, V]:
        table = self.table
        if table.length == 0:
            missing_key(site)
        last = table.used - 1
        while not table.is_live(last):
            last -= 1
        table.take_out(table.members[last])
        table.used = last
        return table.members[last], self.cells[last]

    def clear(self) -> None:
        self.table.clear()

    def update(self, other: Dict[K, V], site: Site = CALLER) -> None:
        for index in range(other.end()):
            if other.is_live(index):
                self.__setitem__(other.item(index), other.cells[index], site)

    def copy(self) -> Dict[K, V]:
        result = Dict[K, V]()
        result.update(self)
        return result

    def __ior__(self, other: Dict[K, V], site: Site = CALLER) -> Dict[K, V]:
        self.update(other, site)
        return self

    def __or__(self, other: Dict[K, V]) -> Dict[K, V]:
        return self.copy().__ior__(other)

    def __eq__(self, other: Dict[K, V]) -> bool:  # type: ignore[override]
        if self.table.length != other.table.length:
            return False
        for index in range(self.end()):
            if self.is_live(index):
                twin = other.table.find(self.item(index))
                if twin == ABSENT or self.cells[index] != other.cells[twin]:
                    return False
        return True

    def __repr__(self) -> str:
        pairs = [f"{self.item(index)!r}: {self.cells[index]!r}" for index in range(self.end()) if self.is_live(index)]
        return "{" + ", ".join(pairs) + "}"
