"""Between a program's own types and `shapes`. `kind` is written as a type: `shape_of(Triple)`.

The bodies are what CPython runs. The dialect's front end knows these three functions by name, and writes each for
the type that it is given.
"""

from collections.abc import Callable
from typing import TypeVar

from anycc.lib.std.memory import COMPILED
from anycc.lib.std.shapes import Datum, Shape

if not COMPILED:
    from anycc.lib.std.cpython import reflection

T = TypeVar("T")


def shape_of(kind: Callable[..., T]) -> Shape:
    return reflection.shape_of(kind)


def to_datum(kind: Callable[..., T], value: T) -> Datum:
    return reflection.to_datum(kind, value)


def from_datum(kind: Callable[..., T], datum: Datum) -> T:
    value: T = reflection.from_datum(kind, datum)
    return value
