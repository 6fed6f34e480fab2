"""Module-level values, which are worked out while compiling, and reflection on types."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from anycc.lib.builtin import CallingConvention, ExternOptions, OtherName
from anycc.lib.std.intrinsics import leading_zeros, unsigned_div, unsigned_mul_high, wrap_mul
from anycc.lib.std.reflection import from_datum, shape_of, to_datum
from anycc.lib.std.shapes import Shape


class Kind(Enum):
    WORD = auto()
    NUMBER = auto()


@dataclass(frozen=True)
class Rule:
    name: str
    kind: Kind
    action: Callable[[int], int]
    fallback: Rule | None = None


def double(value: int) -> int:
    return 2 * value


def primes_below(limit: int) -> list[int]:
    primes: list[int] = []
    for number in range(2, limit):
        if all(number % prime != 0 for prime in primes):
            primes.append(number)
    return primes


WIDTH: Final = 1 << 5
MASK: Final = wrap_mul(-WIDTH, 0x0123456789ABCDEF)
TITLE: Final = f"{WIDTH:#x} € " + "ab" * 2
RATIO: Final = WIDTH / 3
MAGIC: Final = b"\x7fELF" + bytes(2)
PRIMES: Final = primes_below(WIDTH)
DOUBLE: Final = Rule("double", Kind.NUMBER, double)
RULES: Final = [DOUBLE, Rule("negate", Kind.WORD, lambda value: -value, DOUBLE)]
RULE_BY_NAME: Final = {rule.name: rule for rule in RULES}
NAME_BY_PAIR: Final = {(rule.kind, len(rule.name)): rule.name for rule in RULES}
KEYWORDS: Final = set("if else while".split(" "))
BOUNDS: Final = (PRIMES[0], "to", PRIMES[-1])
OPTIONS_SHAPE: Final = shape_of(ExternOptions)


def outline(shape: Shape | None) -> str:
    if shape is None:
        return ""
    members = [f"{each.name}={each.value}:{each.default is not None}{outline(each.shape)}" for each in shape.members]
    return f" {shape.kind.name} {shape.name}({', '.join(members)})"


def main() -> None:
    print(WIDTH, MASK, TITLE, RATIO, MAGIC, PRIMES, BOUNDS[0], BOUNDS[1], BOUNDS[2])
    print(unsigned_div(MASK, 7), unsigned_mul_high(MASK, MASK), leading_zeros(WIDTH))
    for name in ["neg" + "ate"[: len(PRIMES)], "double", "while"]:
        rule = RULE_BY_NAME.get(name)
        if rule is not None:
            print(rule.action(WIDTH), rule.fallback is RULES[0], NAME_BY_PAIR[rule.kind, len(name)])
        print(name in KEYWORDS)
    print(outline(OPTIONS_SHAPE))
    options = from_datum(ExternOptions, to_datum(ExternOptions, ExternOptions(OtherName("x"), CallingConvention.CLI)))
    print(isinstance(options.binding, OtherName) and options.binding.name == "x", options.calling_convention.name)


if __name__ == "__main__":
    main()
