"""Types and values as plain data, so that two programs' ideas of one type can be compared."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto


class ShapeKind(Enum):
    INT = auto()
    BOOL = auto()
    STR = auto()
    OPTIONAL = auto()
    ENUM = auto()
    STRUCT = auto()
    UNION = auto()


@dataclass(eq=False)
class Datum:
    """A value. It means nothing without its `Shape`.

    INT, BOOL: `number`. STR: `text`. OPTIONAL: no item, or one. ENUM: `number` is the member's index.
    STRUCT: an item for each field. UNION: `number` is the variant's index, and the one item is its struct.
    """

    number: int = 0
    text: str = ""
    items: list[Datum] = field(default_factory=list)


@dataclass(eq=False)
class Member:
    """An enum's member, a struct's field, a union's variant, or what an optional holds."""

    name: str
    value: int = 0  # The tag of an enum's member, or the index of a variant.
    shape: Shape | None = None  # None only in an enum.
    default: Datum | None = None  # Only a field has one.


@dataclass(eq=False)
class Shape:
    """A type. A union is a class whose direct subclasses, all dataclasses, are its variants. It cannot hold itself."""

    kind: ShapeKind
    name: str
    members: list[Member] = field(default_factory=list)

    def index_of(self, name: str) -> int:
        """The position of the member with that name, or -1."""
        for index, member in enumerate(self.members):
            if member.name == name:
                return index
        return -1

    def shape_at(self, index: int) -> Shape:
        shape = self.members[index].shape
        assert shape is not None
        return shape
