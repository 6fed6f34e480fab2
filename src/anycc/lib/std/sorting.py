"""A stable merge sort. It orders indexes, so one copy of it serves every list with the same type of key."""

from typing import TypeVar

from anycc.lib.std.heap import allocate
from anycc.lib.std.memory import Int32, Pointer, copy_items, less, reinterpret

K = TypeVar("K")


def sorted_order(keys: Pointer[K], count: int, reverse: bool) -> Pointer[Int32]:
    """The indexes of `keys`, smallest key first unless `reverse`. Equal keys stay in their order either way."""
    order = reinterpret(Pointer[Int32], allocate(4 * (count + (count >> 1))))
    for index in range(count):
        order[index] = index
    _sort(keys, order, count, order + count, reverse)
    return order


def _sort(keys: Pointer[K], order: Pointer[Int32], count: int, spare: Pointer[Int32], reverse: bool) -> None:
    if count < 2:
        return
    half = count >> 1
    _sort(keys, order, half, spare, reverse)
    _sort(keys, order + half, count - half, spare, reverse)
    if not _precedes(keys[order[half]], keys[order[half - 1]], reverse):
        return
    copy_items(spare, order, half)
    left = 0
    right = half
    while left < half:
        place = left + right - half
        if right < count and _precedes(keys[order[right]], keys[spare[left]], reverse):
            order[place] = order[right]
            right += 1
        else:
            order[place] = spare[left]
            left += 1


def _precedes(first: K, second: K, reverse: bool) -> bool:
    return less(second, first) if reverse else less(first, second)
