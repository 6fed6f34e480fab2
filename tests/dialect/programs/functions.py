"""Calls, closures, generics, tuples, optionals and narrowing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")
U = TypeVar("U")


def noted(value: int) -> int:
    print("evaluated", value)
    return value


def digits(first: int, second: int = 2, *, third: int = 3) -> int:
    return 100 * first + 10 * second + third


def adder(amount: int) -> Callable[[int], int]:
    def add(value: int) -> int:
        return value + amount

    return add


def apply(function: Callable[[T], U], values: list[T]) -> list[U]:
    return [function(value) for value in values]


class Stack(Generic[T]):
    def __init__(self) -> None:
        self.items: list[T] = []

    def push(self, item: T) -> None:
        self.items.append(item)

    def top(self) -> T | None:
        return self.items[-1] if self.items else None


@dataclass(eq=False)
class Link:
    value: int
    next: Link | None = None

    def scaled(self, factor: int) -> int:
        return self.value * factor


def total(link: Link | None) -> int:
    result = 0
    while link is not None:
        result += link.value
        link = link.next
    return result


def second_value(link: Link | None) -> int | None:
    if link is None or link.next is None:
        return None
    return link.next.value


def split(value: int) -> tuple[int, tuple[str, bool]]:
    return value // 2, (f"{value}", value % 2 == 1)


def depth(remaining: int) -> int:
    return 0 if remaining == 0 else 1 + depth(remaining - 1)


def calls() -> None:
    print(digits(1), digits(noted(4), third=noted(5), second=noted(6)), depth(900))
    print(noted(1) < noted(2) < noted(0) < noted(9), noted(0) > 0 and noted(7) > 0, noted(3) > 0 or noted(8) > 0)
    steps = [adder(1), adder(10), lambda value: value * value, depth]
    print([step(5) for step in steps], apply(adder(2), [1, 2]), apply(lambda word: word + "!", ["a", "b"]))
    print(apply(Link(7).scaled, [1, 2]))


def tuples() -> None:
    half, (text, odd) = split(7)
    pair = (half, text)
    half, other = 9, half
    print(half, other, odd, pair[0], pair[1], pair == (3, "7"), pair < (3, "8"), split(2)[1][1], other in (1, 3))
    values = [1, 2, 3]
    values[0], values[2] = values[2], values[0]
    values[noted(1)] += 5
    print(values)


def optionals() -> None:
    chain = Link(1, Link(0, Link(4)))
    for link in [chain, chain.next, Link(3), None]:
        value = second_value(link)
        print(total(link), value is None, value if value is not None else -1, value == 4, bool(value))
    numbers: Stack[int] = Stack()
    words = Stack[str]()
    print(numbers.top() is None, words.top() or "nothing")
    numbers.push(0)
    words.push("word")
    top = numbers.top()
    assert top is not None, "just pushed"
    print(top + 1, words.top() or "nothing")
    if (found := second_value(chain.next)) is not None:
        print(found)


def loops() -> None:
    words = ["a", "bb", "ccc"]
    for index, (word, number) in enumerate(zip(words, range(10, 0, -3), strict=False), 1):
        if index == 2:
            continue
        print(index, word, number)
    for word in words:
        if len(words) > 4:
            break
        words.append(word * 2)
    print(list(reversed(words)), list(range(3)), [row * column for row in range(4) for column in range(row) if column])
    print(any(len(word) > 3 for word in words), all(word for word in words), sum(len(word) for word in words))
    print({word: len(word) for word in words}, len({len(word) for word in words}), min(words), max(2, 7, 5))


if __name__ == "__main__":
    calls()
    tuples()
    optionals()
    loops()
