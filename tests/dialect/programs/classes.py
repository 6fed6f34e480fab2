"""Inheritance, dataclasses, enums and `match`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import Final


class Animal(ABC):
    def __init__(self, name: str, legs: int = 4) -> None:
        self.name = name
        self._legs = legs

    @abstractmethod
    def sound(self) -> str: ...

    def describe(self, times: int = 1) -> str:
        return f"{self.name} on {self.legs} legs: {self.sound() * times}"

    @property
    def legs(self) -> int:
        return self._legs

    @legs.setter
    def legs(self, count: int) -> None:
        self._legs = max(count, 0)


class Dog(Animal):
    def sound(self) -> str:
        return "woof"


class Puppy(Dog):
    def __init__(self, name: str) -> None:
        super().__init__(name + " jr")
        self.toys: list[str] = []

    def sound(self) -> str:
        return super().sound().replace("oo", "i")

    @staticmethod
    def litter(count: int) -> list[Puppy]:
        return [Puppy(f"pup{index}") for index in range(count)]


class Bird(Animal):
    def sound(self) -> str:
        return "tweet"

    def describe(self, times: int = 1) -> str:
        return "flying " + super().describe(times)


class Colour(Enum):
    RED = auto()
    GREEN = auto()
    BLUE = 10


class Operator(IntEnum):
    ADD = 0
    MULTIPLY = 1


SIGNS: Final = ["+", "*"]


class Expression:
    pass


@dataclass(eq=False, slots=True)
class Number(Expression):
    value: int


@dataclass(eq=False, slots=True)
class Binary(Expression):
    operator: Operator
    left: Expression
    right: Expression


@dataclass(eq=False, slots=True)
class Call(Expression):
    name: str
    arguments: list[Expression] = field(default_factory=list)


@dataclass(frozen=True)
class Point:
    x: int
    y: int = 0


def show(node: Expression) -> str:
    match node:
        case Number(0):
            return "zero"
        case Number(value) if value < 0:
            return f"({value})"
        case Number(value=value):
            return str(value)
        case Binary(Operator.MULTIPLY, Number(1), other):
            return show(other)
        case Binary():
            return f"[{show(node.left)} {SIGNS[node.operator]} {show(node.right)}]"
        case Call("pi" | "e" as name):
            return name
        case Call(name, arguments):
            return f"{name}({', '.join(show(argument) for argument in arguments)})"
        case _:
            return "?"


def classify(number: int, word: str, colour: Colour) -> str:
    match number:
        case 0 | 1:
            size = "small"
        case -1:
            size = "negative"
        case _:
            size = "other"
    match word:
        case "a":
            size += " a"
        case other:
            size += f" <{other}>"
    match colour:
        case Colour.RED | Colour.GREEN:
            return f"{size} {colour.name}"
        case Colour.BLUE:
            return f"{size} {colour.value}"


def main() -> None:
    animals: list[Animal] = [Dog("rex"), Bird("tit", legs=2), Puppy("rex")]
    animals.extend(Puppy.litter(2))
    animals[0].legs -= 9
    for animal in animals:
        if isinstance(animal, Puppy):
            animal.toys.append("ball")
            print(animal.toys)
        print(animal.describe(), animal.describe(times=2), isinstance(animal, Dog), isinstance(animal, (Bird, Puppy)))
    print(animals[0] is animals[0], animals[0] == animals[1], animals[3] in animals, animals.index(animals[2]))
    product = Binary(Operator.MULTIPLY, Number(1), Binary(Operator.ADD, Number(0), Number(-2)))
    print(show(Call("f", [product, Call("pi"), Call("g"), Number(5), Expression()])))
    for colour in Colour:
        print(classify(colour.value - 2, "ab"[colour.value & 1], colour), colour is Colour.RED)
    print(Operator(1) is Operator.MULTIPLY, Operator.MULTIPLY + 1, Operator.ADD < Operator.MULTIPLY, Colour(10).name)
    print(Point(1) == Point(y=0, x=1), Point(1, 2) != Point(1, 3))


if __name__ == "__main__":
    main()
