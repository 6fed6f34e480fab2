"""Carries values between the two copies of `builtin.py`.

The compiler was built against one copy, and its own values are compiler-known. It reads another from its lib
directory, and values of those types are comptime-known. To interpret is to make a comptime-known value
compiler-known; to uninterpret is the reverse. Both are one conversion between two shapes.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from anycc.lib.builtin import ExternOptions, SourceLocation, Triple
from anycc.lib.std.reflection import from_datum, shape_of, to_datum
from anycc.lib.std.shapes import Datum, Shape, ShapeKind


class InterpretMode(Enum):
    DIRECT = auto()  # By position and tag value. Bridges a rename, and nothing else.
    BY_NAME = auto()  # Bridges added, removed and reordered members, but not a rename.


# `-Dvalue-interpret-mode` replaces this in the compiler that is being built.
INTERPRET_MODE: Final[InterpretMode] = InterpretMode.DIRECT


@dataclass(frozen=True)
class BuiltinType:
    """`name` is what the compiler looks for in the `builtin.py` that it reads; `shape` is its own idea of that type."""

    name: str
    shape: Shape


# The one table of names. While `NewFoo` stands beside `Foo`, its row reads BuiltinType("Foo", shape_of(NewFoo)).
EXTERN_OPTIONS: Final = BuiltinType("ExternOptions", shape_of(ExternOptions))
SOURCE_LOCATION: Final = BuiltinType("SourceLocation", shape_of(SourceLocation))
TRIPLE: Final = BuiltinType("Triple", shape_of(Triple))

# The types inside these go the same way.
INTERPRETED: Final = [EXTERN_OPTIONS]
UNINTERPRETED: Final = [SOURCE_LOCATION, TRIPLE]

_NOUNS: Final = {
    ShapeKind.INT: "an int",
    ShapeKind.BOOL: "a bool",
    ShapeKind.STR: "a str",
    ShapeKind.OPTIONAL: "an optional",
    ShapeKind.ENUM: "an enum",
    ShapeKind.STRUCT: "a struct",
    ShapeKind.UNION: "a tagged union",
}


class ShapeError(Exception):
    """The two copies of a type differ in a way that the mode cannot bridge."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


def interpret_extern_options(datum: Datum, shape: Shape) -> ExternOptions:
    return from_datum(ExternOptions, interpret(EXTERN_OPTIONS, datum, shape))


def uninterpret_source_location(location: SourceLocation, shape: Shape) -> Datum:
    return uninterpret(SOURCE_LOCATION, to_datum(SourceLocation, location), shape)


def uninterpret_triple(triple: Triple, shape: Shape) -> Datum:
    return uninterpret(TRIPLE, to_datum(Triple, triple), shape)


def interpret(builtin: BuiltinType, datum: Datum, shape: Shape, mode: InterpretMode = INTERPRET_MODE) -> Datum:
    """`datum` is of `shape`, the type as `builtin.py` has it now. The result is of the compiler's own type."""
    return _Conversion("interpret", "builtin.py", "the compiler", mode).run(datum, shape, builtin.shape, builtin.name)


def uninterpret(builtin: BuiltinType, datum: Datum, shape: Shape, mode: InterpretMode = INTERPRET_MODE) -> Datum:
    """`datum` is of the compiler's own type. The result is of `shape`, the type as `builtin.py` has it now."""
    return _Conversion("uninterpret", "the compiler", "builtin.py", mode).run(datum, builtin.shape, shape, builtin.name)


@dataclass(frozen=True)
class _Conversion:
    """In each method `place` names what is being converted: a type, or the field of one."""

    verb: str
    source_side: str
    destination_side: str
    mode: InterpretMode

    def run(self, datum: Datum, source: Shape, destination: Shape, place: str) -> Datum:
        if self.mode is InterpretMode.BY_NAME:
            return self.by_name(datum, source, destination, place)
        self.check_direct(source, destination, place)
        return datum

    def error(self, place: str, reason: str) -> ShapeError:
        mode = "by_name" if self.mode is InterpretMode.BY_NAME else "direct"
        return ShapeError(f"cannot {self.verb} {place} in {mode} mode: {reason}")

    def contrast(self, in_source: str, in_destination: str) -> str:
        return f"{in_source} in {self.source_side}, but {in_destination} in {self.destination_side}"

    def check_kinds(self, source: Shape, destination: Shape, place: str) -> None:
        if source.kind is not destination.kind:
            raise self.error(place, self.contrast(f"{source.name} is {_NOUNS[source.kind]}", _NOUNS[destination.kind]))

    def check_direct(self, source: Shape, destination: Shape, place: str) -> None:
        """Make sure that any datum of one shape means the same as a datum of the other."""
        self.check_kinds(source, destination, place)
        if len(source.members) > len(destination.members):
            raise self.error(source.name, f"only {self.source_side} has '{_first_stranger(source, destination)}'")
        if len(source.members) < len(destination.members):
            raise self.error(source.name, f"only {self.destination_side} has '{_first_stranger(destination, source)}'")
        for index, member in enumerate(source.members):
            twin = destination.members[index]
            inner_place = _place_of(source, index, place)
            other_index = destination.index_of(member.name)
            if other_index not in (index, -1):
                raise self.error(inner_place, self.contrast(f"it is at position {index}", f"at {other_index}"))
            if member.value != twin.value:
                raise self.error(inner_place, self.contrast(f"its tag is {member.value}", str(twin.value)))
        if source.kind is not ShapeKind.ENUM:
            for index in range(len(source.members)):
                self.check_direct(source.shape_at(index), destination.shape_at(index), _place_of(source, index, place))

    def by_name(self, datum: Datum, source: Shape, destination: Shape, place: str) -> Datum:
        self.check_kinds(source, destination, place)
        match source.kind:
            case ShapeKind.OPTIONAL:
                return Datum(items=[self.member(item, source, 0, destination, 0, place) for item in datum.items])
            case ShapeKind.ENUM | ShapeKind.UNION:
                index = destination.index_of(source.members[datum.number].name)
                if index < 0:
                    raise self.error(_place_of(source, datum.number, place), f"only {self.source_side} has it")
                items = [self.member(item, source, datum.number, destination, index, place) for item in datum.items]
                return Datum(number=index, items=items)
            case ShapeKind.STRUCT:
                return Datum(
                    items=[self.field(datum, source, destination, index) for index in range(len(destination.members))]
                )
            case _:
                return datum

    def member(self, datum: Datum, source: Shape, index: int, destination: Shape, twin: int, place: str) -> Datum:
        return self.by_name(datum, source.shape_at(index), destination.shape_at(twin), _place_of(source, index, place))

    def field(self, struct: Datum, source: Shape, destination: Shape, twin: int) -> Datum:
        """The value of the destination's field number `twin`."""
        wanted = destination.members[twin]
        place = f"{destination.name}.{wanted.name}"
        index = source.index_of(wanted.name)
        if index >= 0:
            return self.member(struct.items[index], source, index, destination, twin, place)
        reason = f"only {self.destination_side} has it"
        stranger = _first_stranger(source, destination)
        if stranger:  # Taking the default would quietly drop the value of a renamed field.
            raise self.error(
                place, f"{reason} and only {self.source_side} has '{stranger}'; a rename needs direct mode"
            )
        if wanted.default is None:
            raise self.error(place, f"{reason}, and it has no default")
        return wanted.default


def _place_of(shape: Shape, index: int, outer_place: str) -> str:
    return outer_place if shape.kind is ShapeKind.OPTIONAL else f"{shape.name}.{shape.members[index].name}"


def _first_stranger(shape: Shape, other: Shape) -> str:
    """The name of the first member of `shape` that `other` lacks, or ""."""
    for member in shape.members:
        if other.index_of(member.name) < 0:
            return member.name
    return ""
