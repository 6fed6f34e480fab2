"""Odd but valid Python: evaluation order, aliasing, stale narrowing, and jumps through `finally`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field


def noted(value: int) -> int:
    print("evaluated", value)
    return value


def noted_list(values: list[int]) -> list[int]:
    print("evaluated", values)
    return values


def bump(values: list[int]) -> int:
    values[0] += 10
    values.append(1)
    return 1


def evaluation_order() -> None:
    values = [1, 2, 3]
    noted_list(values)[noted(0)] += noted(5)
    noted_list(values)[noted(1)] = noted(6)
    noted_list(values)[noted(0) : noted(1)] = [noted(7)]
    values[0] += bump(values)
    print(values, bump(values), f"{values} {bump(values)}")
    table = {noted(1): noted(2), noted(3): noted(4)}
    size = 1
    print(size + (size := 5), size, noted(2) > noted(1), noted(3) * "a", table.get(noted(1), noted(9)))
    index = 0
    index, values[index] = 1, 99
    print(values, max(noted(1), noted(2), key=lambda value: -noted(value)))


def aliasing() -> None:
    numbers = [1]
    alias = numbers
    numbers += [2]
    numbers *= 2
    numbers = numbers + [3]
    grid = [[0] * 2] * 2
    grid[0][0] = 1
    for number in alias:
        if number == 2:
            alias.remove(number)
    for number in reversed(numbers):
        numbers.clear()
        print(number)
    print(numbers, alias, grid, list(reversed(range(10, 1, -4))), [number for number in alias], number)


class State:
    def name(self) -> str:
        return "state"


class Open(State):
    def name(self) -> str:
        return "open"


class Door:
    def __init__(self) -> None:
        self.state = State()
        self.previous: State | None = None

    def reset(self) -> None:
        self.state = State()
        self.previous = None


def stale_narrowing() -> None:
    door = Door()
    door.state = Open()
    door.previous = Open()
    door.reset()
    state = door.state
    print(door.state.name(), isinstance(state, Open), door.previous is None, bool(door.previous))
    states = [State(), State()]
    states[0] = Open()
    states.reverse()
    print(states[0].name())


def closures() -> None:
    limit: int | None = 1

    def is_unlimited() -> bool:
        return limit is None

    def factorial(number: int) -> int:
        return 1 if number < 2 else number * factorial(number - 1)

    def digits(hundreds: int) -> Callable[[int], Callable[[], int]]:
        return lambda tens: lambda: 100 * hundreds + 10 * tens + factorial(3)

    limit = None
    first = digits(1)
    second = digits(2)
    print(is_unlimited(), first(3)(), second(4)(), first(5)())


class Stop(Exception):
    def __init__(self, code: int) -> None:
        self.code = code


def overriding_finally(code: int) -> int:
    result = 1
    try:
        if code == 0:
            return result
        if code == 1:
            raise Stop(code)
    finally:
        result = 2
        if code == 1:
            return 50  # noqa: B012
    for step in range(3):
        try:
            raise Stop(step)
        finally:
            if step < 2:
                continue  # noqa: B012
            break  # noqa: B012
    return result


@dataclass
class Account:
    balance: int
    history: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.balance += 1


@dataclass
class Savings(Account):
    owner: str = "nobody"


def generated_methods() -> None:
    accounts = [Savings(1), Savings(1, owner="someone"), Account(1)]
    print(accounts[0] == accounts[1], accounts.index(Account(1)), Account(1).history is Account(1).history, Savings(2))
    sizes: dict[str, int | None] = {"none": None, "zero": 0}
    print(sizes.get("none", 4), sizes.get("zero"), sizes.get("other"), {1.5: 1, -0.0: 2}[0.0])


@dataclass
class Located(Exception):
    file: str
    line: int | None = None


class Late:
    def __init__(self, size: int) -> None:
        self.name = self.describe(size)
        if size:
            self.size = size

    def describe(self, size: int) -> str:
        return f"size {size}"


def assigned_on_some_paths(size: int) -> None:
    if size:
        late = Late(size)
    for step in range(size):
        late.size += step
    print(late.name, late.size, step, [made() for made in [lambda: n for n in range(size)]])  # noqa: B023
    print(Stop(3), Located("a.c"), Located("a.c", None), repr(str(Stop(code=4))))


if __name__ == "__main__":
    evaluation_order()
    aliasing()
    stale_narrowing()
    closures()
    print([overriding_finally(code) for code in range(3)])
    generated_methods()
    assigned_on_some_paths(3)
