"""Each mode bridges what it should between two copies of a type, and refuses the rest by name."""

import pytest

from anycc.dialect.interpret import (
    BuiltinType,
    InterpretMode,
    ShapeError,
    interpret,
    interpret_extern_options,
    uninterpret,
)
from anycc.lib.builtin import CallingConvention, ExternOptions, OtherName
from anycc.lib.std.reflection import from_datum, shape_of, to_datum

DIRECT, BY_NAME = InterpretMode.DIRECT, InterpretMode.BY_NAME

ORIGINAL = """
from dataclasses import dataclass
from enum import Enum, auto

class Colour(Enum):
    RED = auto()
    GREEN = auto()

class Figure: ...

@dataclass
class Dot(Figure): ...

@dataclass
class Ring(Figure):
    radius: int
    colour: Colour | None

@dataclass
class Drawing:
    title: str
    figure: Figure
    framed: bool = False
"""
VALUE = "Drawing('sun', Ring(3, Colour.GREEN), True)"


def define(source):
    names = {"__name__": __name__}
    exec(source, names)
    return names


def carry(old, new, mode):
    """Uninterpret VALUE into the copy of the types in which `old` has become `new`."""
    assert old in ORIGINAL
    ours, theirs = define(ORIGINAL), define(ORIGINAL.replace(old, new))
    builtin = BuiltinType("Drawing", shape_of(ours["Drawing"]))
    datum = uninterpret(builtin, to_datum(ours["Drawing"], eval(VALUE, ours)), shape_of(theirs["Drawing"]), mode)
    return from_datum(theirs["Drawing"], datum), theirs


NEW_VARIANT = "@dataclass\nclass Line(Figure): ...\n@dataclass\nclass Dot"
SWAP = ("    radius: int\n    colour: Colour | None", "    colour: Colour | None\n    radius: int")


@pytest.mark.parametrize(
    ("mode", "old", "new", "expected"),
    [
        (DIRECT, "", "", VALUE),
        (DIRECT, "GREEN", "LIME", VALUE.replace("GREEN", "LIME")),
        (DIRECT, "Ring", "Circle", VALUE.replace("Ring", "Circle")),
        (DIRECT, "radius", "size", VALUE),
        (BY_NAME, "", "", VALUE),
        (BY_NAME, "    RED = auto()\n", "", VALUE),
        (BY_NAME, "    RED", "    BLUE = auto()\n    RED", VALUE),
        (BY_NAME, "@dataclass\nclass Dot", NEW_VARIANT, VALUE),
        (BY_NAME, *SWAP, "Drawing('sun', Ring(Colour.GREEN, 3), True)"),
        (BY_NAME, "    framed", "    scale: int = 7\n    framed", VALUE.replace("True", "7, True")),
        (BY_NAME, "    title: str\n", "", VALUE.replace("'sun', ", "")),
    ],
)
def test_bridged(mode, old, new, expected):
    value, names = carry(old, new, mode)
    assert value == eval(expected, names)


@pytest.mark.parametrize(
    ("mode", "old", "new", "message"),
    [
        (DIRECT, "    RED", "    BLUE = auto()\n    RED", "Colour in direct mode: only builtin.py has 'BLUE'"),
        (DIRECT, "    title: str\n", "", "Drawing in direct mode: only the compiler has 'title'"),
        (DIRECT, "@dataclass\nclass Dot", NEW_VARIANT, "Figure in direct mode: only builtin.py has 'Line'"),
        (DIRECT, *SWAP, "Ring.radius in direct mode: it is at position 0 in the compiler, but at 1 in builtin.py"),
        (DIRECT, "RED = auto()\n    GREEN", "BLUE = auto()\n    RED", "Colour.RED in direct mode: it is at position"),
        (DIRECT, "GREEN = auto()", "GREEN = 9", "Colour.GREEN in direct mode: its tag is 2 in the compiler, but 9"),
        (
            DIRECT,
            "radius: int",
            "radius: bool",
            "Ring.radius in direct mode: int is an int in the compiler, but a bool",
        ),
        (BY_NAME, "GREEN", "LIME", "Colour.GREEN in by_name mode: only the compiler has it"),
        (BY_NAME, "Ring", "Circle", "Figure.Ring in by_name mode: only the compiler has it"),
        (BY_NAME, "framed", "boxed", "Drawing.boxed in by_name mode: .* only the compiler has 'framed'"),
        (BY_NAME, "    framed", "    scale: int\n    framed", "Drawing.scale in by_name mode: .* has no default"),
        (BY_NAME, "Colour | None", "int | None", "Ring.colour in by_name mode: Colour is an enum .* an int"),
    ],
)
def test_refused(mode, old, new, message):
    with pytest.raises(ShapeError, match=f"cannot uninterpret {message}"):
        carry(old, new, mode)


def test_interpreting_fills_gaps_from_the_compilers_defaults():
    ours, theirs = define(ORIGINAL), define(ORIGINAL.replace("    framed: bool = False\n", ""))
    datum = to_datum(theirs["Drawing"], eval("Drawing('sun', Ring(3, None))", theirs))
    result = interpret(BuiltinType("Drawing", shape_of(ours["Drawing"])), datum, shape_of(theirs["Drawing"]), BY_NAME)
    assert from_datum(ours["Drawing"], result) == eval("Drawing('sun', Ring(3, None), False)", ours)


def test_extern_options_come_through():
    options = ExternOptions(OtherName("puts"), CallingConvention.CLI, pure=True)
    assert interpret_extern_options(to_datum(ExternOptions, options), shape_of(ExternOptions)) == options
