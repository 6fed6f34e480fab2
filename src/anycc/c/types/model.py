"""The representation of C's types."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from anycc.c.tree import Enumerator, Typedef, Variable

CONST: Final = 1
VOLATILE: Final = 2
RESTRICT: Final = 4
ATOMIC: Final = 8

UNKNOWN: Final = -1
"""The size or length that is not known while compiling."""


class TypeKind(IntEnum):
    ERROR = auto()  # Of what was already reported. It satisfies every rule, so one fault gives one message.
    VOID = auto()
    BOOL = auto()
    INTEGER = auto()  # Enumerations too.
    FLOAT = auto()
    COMPLEX = auto()
    POINTER = auto()
    NULLPTR = auto()
    ARRAY = auto()
    FUNCTION = auto()
    RECORD = auto()
    VECTOR = auto()


class Type:
    """A type with its qualifiers and the typedef name it was written with.

    `plain` is the same type with neither. Each basic, struct, union and enum type has one plain object, so
    `a.plain is b.plain` compares them. Derived types are compared by `relations.compatible`.
    """

    def __init__(self, kind: TypeKind, size: int, align: int) -> None:
        self.kind = kind
        self.size = size
        self.align = align
        self.name = ""  # Of a basic type.
        self.bits = 0  # Of an integer's value and sign.
        self.signed = False
        self.rank = 0  # Orders arithmetic types in the usual conversions.
        self.base: Type = self  # What is pointed to, held or returned; an enum's integer type.
        self.length = UNKNOWN
        self.depth = 0  # How many types are nested in this one, at the deepest.
        self.weight = 1  # How many types it takes to write this one without typedef names.
        self.dynamic_size: Variable | None = None  # Holds the size of a variable-length array.
        self.signature: Signature | None = None
        self.record: Record | None = None
        self.enumeration: Enumeration | None = None

        self.qualifiers = 0
        self.typedef: Typedef | None = None
        self.plain: Type = self
        self.unqualified: Type = self

        # The questions that every expression asks, answered once.
        self.is_error = kind is TypeKind.ERROR
        self.is_void = kind is TypeKind.VOID
        self.is_bool = kind is TypeKind.BOOL
        self.is_integer = self.is_bool or kind is TypeKind.INTEGER
        self.is_float = kind is TypeKind.FLOAT
        self.is_complex = kind is TypeKind.COMPLEX
        self.is_pointer = kind is TypeKind.POINTER
        self.is_array = kind is TypeKind.ARRAY
        self.is_function = kind is TypeKind.FUNCTION
        self.is_vector = kind is TypeKind.VECTOR
        self.is_real = self.is_integer or self.is_float
        self.is_arithmetic = self.is_real or self.is_complex
        self.is_scalar = self.is_arithmetic or self.is_pointer or kind is TypeKind.NULLPTR
        self.decays = self.is_array or self.is_function
        self.has_parts = self.is_complex or self.is_vector or (self.is_integer and size > 8)
        self.in_register = self.is_scalar and not self.has_parts

        self.pointer: Type | None = None  # The pointer to this type, once it has been made.
        self.qualified: list[Type] = []  # This type's qualified versions, likewise.

    def variant(self) -> Type:
        """A copy that the caller gives qualifiers, a typedef name or an alignment."""
        copy = Type(self.kind, self.size, self.align)
        copy.take_representation(self)
        copy.name = self.name
        copy.length = self.length
        copy.dynamic_size = self.dynamic_size
        copy.signature = self.signature
        copy.record = self.record
        copy.enumeration = self.enumeration
        copy.qualifiers = self.qualifiers
        copy.typedef = self.typedef
        copy.plain = self.plain
        tag = self.tag()
        if tag is not None and not tag.complete:
            tag.early_variants.append(copy)
        return copy

    def take_representation(self, other: Type) -> None:
        self.size = other.size
        self.align = max(self.align, other.align)
        self.bits = other.bits
        self.signed = other.signed
        self.rank = other.rank
        self.base = other.base
        self.depth = other.depth
        self.weight = other.weight

    def tag(self) -> Tag | None:
        if self.record is not None:
            return self.record
        return self.enumeration

    def is_complete(self) -> bool:
        return self.size != UNKNOWN or self.dynamic_size is not None

    def is_variably_modified(self) -> bool:
        type = self
        while type.is_pointer or type.decays:
            if type.dynamic_size is not None:
                return True
            type = type.base
        return False

    def innermost_element(self) -> Type:
        type = self
        while type.is_array:
            type = type.base
        return type


@dataclass(eq=False, slots=True)
class Signature:
    """A function type's parameters, as they were declared. An unnamed one has the name ""."""

    parameters: list[Variable]
    variadic: bool
    prototyped: bool
    has_starred_array: bool = False


@dataclass(eq=False, slots=True)
class Field:
    """A member of a struct or union. An anonymous member and an unnamed bit-field have the name ""."""

    name: str
    location: int
    type: Type
    width: int = UNKNOWN  # Of a bit-field.
    requested_align: int = 0
    packed: bool = False
    offset: int = 0  # For a bit-field, of the byte that holds its first bit.
    bit: int = 0  # Its first bit within that byte, in the order of allocation.
    align: int = 1
    window: int = 0  # A bit-field is read and written as `window_size` bytes, starting `window` before `offset`.
    window_size: int = 0

    def is_bit_field(self) -> bool:
        return self.width != UNKNOWN

    def is_padding(self) -> bool:
        return self.width != UNKNOWN and self.name == ""


@dataclass(eq=False, slots=True)
class Tag:
    """The definition behind a struct, union or enum type. An anonymous one has the name ""."""

    name: str
    location: int
    type: Type
    complete: bool = False
    has_body: bool = False
    early_variants: list[Type] = field(default_factory=list)

    def keyword(self) -> str:
        return "enum"

    def finish(self) -> None:
        """Pass the size on to the variants that were made while it was unknown."""
        self.complete = True
        for variant in self.early_variants:
            variant.take_representation(self.type)
        self.early_variants.clear()


@dataclass(eq=False, slots=True)
class Record(Tag):
    is_union: bool = False
    transparent: bool = False
    has_const_member: bool = False
    fields: list[Field] = field(default_factory=list)
    field_index: dict[str, int] = field(default_factory=dict)  # An anonymous member answers for the names in it.

    def keyword(self) -> str:
        return "union" if self.is_union else "struct"


@dataclass(eq=False, slots=True)
class Enumeration(Tag):
    enumerators: list[Enumerator] = field(default_factory=list)


def qualify(type: Type, qualifiers: int) -> Type:
    """`type` with more qualifiers. Those of an array belong to its elements (C17 6.7.3p10)."""
    wanted = type.qualifiers | qualifiers
    if wanted == type.qualifiers or type.is_error or type.is_function:
        return type
    for known in type.qualified:
        if known.qualifiers == wanted:
            return known
    result = type.variant()
    result.qualifiers = wanted
    result.unqualified = type.unqualified
    if type.is_array:
        result.base = qualify(type.base, qualifiers)
    elif wanted & ATOMIC and type.size in (2, 4, 8, 16):
        result.align = max(type.align, type.size)
    type.qualified.append(result)
    return result


def named(type: Type, typedef: Typedef) -> Type:
    """`type` as it is known through a typedef name."""
    result = type.variant()
    result.typedef = typedef
    if type.qualifiers != 0:
        result.unqualified = type.unqualified
    return result


def array_of(element: Type, length: int) -> Type:
    known = length != UNKNOWN and element.size != UNKNOWN
    result = Type(TypeKind.ARRAY, element.size * length if known else UNKNOWN, element.align)
    result.base = element
    result.depth = element.depth + 1
    result.weight = element.weight + 1
    result.length = length
    if element.qualifiers != 0:
        result.qualifiers = element.qualifiers
        result.unqualified = array_of(element.unqualified, length)
    return result


def function_returning(result: Type, signature: Signature) -> Type:
    function = Type(TypeKind.FUNCTION, UNKNOWN, 1)
    function.base = result
    function.signature = signature
    function.depth = result.depth + 1
    function.weight = result.weight + 1
    for parameter in signature.parameters:
        function.depth = max(function.depth, parameter.type.depth + 1)
        function.weight += parameter.type.weight
    return function


def vector_of(element: Type, length: int) -> Type:
    size = element.size * length
    result = Type(TypeKind.VECTOR, size, min(size, 16))
    result.base = element.plain
    result.length = length
    return result


def new_record(name: str, location: int, is_union: bool) -> Record:
    type = Type(TypeKind.RECORD, UNKNOWN, 1)
    record = Record(name, location, type, is_union=is_union)
    type.record = record
    return record


def new_enumeration(name: str, location: int) -> Enumeration:
    type = Type(TypeKind.INTEGER, UNKNOWN, 1)
    enumeration = Enumeration(name, location, type)
    type.enumeration = enumeration
    return enumeration
