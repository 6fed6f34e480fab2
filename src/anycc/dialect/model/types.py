"""The dialect's types. Equal types are one object.

A value is a flat row of scalars, its `parts`, in registers as in memory. A tuple has its members' parts; an optional
reference is a pointer that may be null, and any other optional is its value and then a flag; a function is its code
and an environment.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, auto

from anycc.dialect.model.entities import Class, Template
from anycc.dialect.parse.syntax import Expr
from anycc.ir.types import SCALARS, Scalar, stored_as
from anycc.target.data_model import DataModel


class Kind(IntEnum):
    NONE = auto()
    NEVER = auto()
    BOOL = auto()
    INT = auto()
    FLOAT = auto()
    MACHINE = auto()  # How an int is stored in a narrow field, or passed to C.
    ENUM = auto()
    OBJECT = auto()
    OPTIONAL = auto()
    TUPLE = auto()
    FUNCTION = auto()  # Its arguments are the parameters and then the result.
    VARIABLE = auto()


@dataclass(eq=False, slots=True)
class Part:
    scalar: Scalar
    offset: int


class Type:
    def __init__(self, kind: Kind, name: str, arguments: list[Type]) -> None:
        self.kind = kind
        self.name = name
        self.arguments = arguments
        self.serial = 0
        self.parts: list[Part] = []
        self.size = 0
        self.align = 1
        self.is_open: bool = kind is Kind.VARIABLE or any(argument.is_open for argument in arguments)

    def required(self) -> Type:
        """The type without its `| None`."""
        return self.arguments[0] if self.kind is Kind.OPTIONAL else self

    def is_reference(self) -> bool:
        return self.required().kind is Kind.OBJECT

    def is_integer(self) -> bool:
        return self.kind is Kind.INT or self.kind is Kind.BOOL

    def is_number(self) -> bool:
        return self.kind is Kind.FLOAT or self.is_integer()

    def add(self, member: Type) -> None:
        offset = align_up(self.size, member.align)
        self.parts.extend([Part(part.scalar, offset + part.offset) for part in member.parts])
        self.align = max(self.align, member.align)
        self.size = offset + member.size


@dataclass(eq=False, slots=True)
class Field:
    """A place in an object. One that `__init__` does not annotate has no type until that has been checked."""

    name: str
    type: Type | None
    offset: int = 0
    default: Expr | None = None  # Of a dataclass's field.
    in_init: bool = False
    is_compared: bool = False
    flag: Field | None = None  # Whether it has been assigned, unless that is sure.


class Instance(Type):
    """The type of a class's objects or an enum's members. With `choices`, of those subclasses of `plain` alone."""

    def __init__(self, definition: Class, arguments: list[Type]) -> None:
        name = f"{definition.name}[{spell(arguments)}]" if arguments else definition.name
        super().__init__(Kind.ENUM if definition.is_enum else Kind.OBJECT, name, arguments)
        self.definition = definition
        self.plain: Instance = self
        self.choices: list[Instance] = []
        self.base: Instance | None = None
        self.bindings = {name: arguments[index] for index, name in enumerate(definition.variables)}
        self.methods: dict[str, Template] = {}
        self.fields: dict[str, Field] = {}  # Its own, not its base's.
        self.has_fields = False
        self.occupied: list[bool] = []  # Which of the object's bytes hold something, once it is laid out.
        self.is_laid_out = False
        self.members: dict[str, int] = {}  # Of an enum.
        self.has_int_values = True  # If an enum has not, a member is held as its position.

    def is_integer(self) -> bool:
        return self.definition.is_int_enum

    def alternatives(self) -> list[Instance]:
        return self.choices or [self]

    def ancestor(self, definition: Class) -> Instance | None:
        if self.definition is definition:
            return self.plain
        return None if self.base is None else self.base.ancestor(definition)


def align_up(offset: int, align: int) -> int:
    return (offset + align - 1) // align * align


def spell(types: list[Type]) -> str:
    return ", ".join([type.name for type in types])


def key_of(types: list[Type]) -> str:
    return " ".join([str(type.serial) for type in types])


def is_subtype(source: Type, target: Type) -> bool:
    """Whether a value of `source` is, bit for bit, a value of `target`."""
    if source is target:
        return True
    if target.kind is Kind.OPTIONAL and target.is_reference():
        return is_subtype(source.required(), target.required())
    if isinstance(source, Instance) and isinstance(target, Instance):
        if source.choices:
            return all(is_subtype(choice, target) for choice in source.choices)
        if target.choices:
            return any(is_subtype(source, choice) for choice in target.choices)
        ancestor = source.ancestor(target.definition)
        return ancestor is not None and _are_subtypes(ancestor.arguments, target.arguments)
    if source.kind is not target.kind or len(source.arguments) != len(target.arguments):
        return False
    if source.kind is Kind.FUNCTION:
        takes_them = _are_subtypes(target.arguments[:-1], source.arguments[:-1])
        return takes_them and is_subtype(source.arguments[-1], target.arguments[-1])
    return len(source.arguments) > 0 and _are_subtypes(source.arguments, target.arguments)


def _are_subtypes(sources: list[Type], targets: list[Type]) -> bool:
    return all(is_subtype(source, targets[index]) for index, source in enumerate(sources))


class Types:
    def __init__(self, model: DataModel) -> None:
        self.model = model
        self.known: dict[str, Type] = {}
        self.none = self.basic(Kind.NONE, "None", Scalar.VOID)
        self.never = self.basic(Kind.NEVER, "NoReturn", Scalar.VOID)
        self.boolean = self.basic(Kind.BOOL, "bool", Scalar.U8)
        self.integer = self.basic(Kind.INT, "int", Scalar.I64)
        self.real = self.basic(Kind.FLOAT, "float", Scalar.F64)
        self.int32 = self.basic(Kind.MACHINE, "Int32", Scalar.I32)
        self.word = self.basic(Kind.MACHINE, "Word", Scalar.POINTER)
        self.basic(Kind.MACHINE, "SignedWord", Scalar.POINTER)
        self.basic(Kind.MACHINE, "Byte", Scalar.U8)

    def remember(self, key: str, type: Type) -> Type:
        type.serial = len(self.known)
        type.size = align_up(type.size, type.align)
        self.known[key] = type
        return type

    def hold_as(self, type: Type, scalar: Scalar) -> None:
        type.parts = [Part(scalar, 0)]
        type.size = SCALARS[stored_as(scalar, self.model)].size
        type.align = type.size

    def basic(self, kind: Kind, name: str, scalar: Scalar) -> Type:
        type = Type(kind, name, [])
        if scalar is not Scalar.VOID:
            self.hold_as(type, scalar)
        return self.remember(name, type)

    def widened(self, type: Type) -> Type:
        return self.integer if type.kind is Kind.MACHINE else type

    def variable(self, name: str) -> Type:
        return self.known.get("?" + name) or self.remember("?" + name, Type(Kind.VARIABLE, name, []))

    def optional(self, inner: Type) -> Type:
        if inner.kind is Kind.NONE or inner.kind is Kind.NEVER:
            return self.none
        return inner if inner.kind is Kind.OPTIONAL else self.compound(Kind.OPTIONAL, [self.widened(inner)])

    def compound(self, kind: Kind, arguments: list[Type]) -> Type:
        key = f"{kind.value}: {key_of(arguments)}"
        known = self.known.get(key)
        if known is not None:
            return known
        members = arguments
        name = f"tuple[{spell(arguments)}]"
        if kind is Kind.OPTIONAL:
            name = f"{arguments[0].name} | None"
            members = arguments if arguments[0].is_reference() else [arguments[0], self.boolean]
        elif kind is Kind.FUNCTION:
            name = f"Callable[[{spell(arguments[:-1])}], {arguments[-1].name}]"
            members = [self.word, self.word]
        type = Type(kind, name, arguments)
        for member in members:
            type.add(member)
        return self.remember(key, type)

    def one_of(self, candidates: list[Instance]) -> Instance | None:
        """The type of an object that is one of these, if they have a common base."""
        choices: list[Instance] = []
        for candidate in candidates:
            for choice in candidate.alternatives():
                if not any(is_subtype(choice, other) for other in choices):
                    choices = [other for other in choices if not is_subtype(other, choice)] + [choice]
        if len(choices) == 1:
            return choices[0]
        key = "| " + key_of([choice for choice in choices])
        known = self.known.get(key)
        if isinstance(known, Instance):
            return known
        base = choices[0].base if choices else None
        while base is not None and not all(is_subtype(choice, base) for choice in choices):
            base = base.base
        if base is None:
            return None
        union = Instance(base.definition, base.arguments)
        union.name = " | ".join([choice.name for choice in choices])
        union.plain = base
        union.base = base.base
        union.choices = choices
        self.hold_as(union, Scalar.POINTER)
        self.remember(key, union)
        return union

    def join(self, a: Type, b: Type) -> Type | None:
        """The type that values of both can be converted to."""
        if a is b or b.kind is Kind.NEVER:
            return a
        if a.kind is Kind.NEVER:
            return b
        if a.kind is Kind.NONE or b.kind is Kind.NONE:
            return self.optional(b if a.kind is Kind.NONE else a)
        if a.kind is Kind.OPTIONAL or b.kind is Kind.OPTIONAL:
            inner = self.join(a.required(), b.required())
            return None if inner is None else self.optional(inner)
        if a.is_number() and b.is_number():
            return self.integer if a.is_integer() and b.is_integer() else self.real
        if isinstance(a, Instance) and isinstance(b, Instance):
            union = self.one_of([a, b])
            return None if union is None else union.plain
        if a.kind is Kind.TUPLE and b.kind is Kind.TUPLE and len(a.arguments) == len(b.arguments):
            joined = [self.join(member, b.arguments[index]) for index, member in enumerate(a.arguments)]
            members = [member for member in joined if member is not None]
            return self.compound(Kind.TUPLE, members) if len(members) == len(joined) else None
        return b if is_subtype(a, b) else a if is_subtype(b, a) else None

    def unify(self, pattern: Type, actual: Type, bindings: dict[str, Type]) -> None:
        """Bind the variables in `pattern` so that it accepts `actual`, as far as it can."""
        if not pattern.is_open or actual.is_open:
            return
        if pattern.kind is Kind.VARIABLE:
            bound = bindings.get(pattern.name, actual)
            bindings[pattern.name] = bound if bound.kind is Kind.MACHINE else self.join(bound, actual) or bound
        elif pattern.kind is Kind.OPTIONAL or actual.kind is Kind.OPTIONAL:
            if actual.kind is not Kind.NONE:
                self.unify(pattern.required(), actual.required(), bindings)
        elif pattern.kind is actual.kind:
            if isinstance(pattern, Instance) and isinstance(actual, Instance):
                actual = actual.ancestor(pattern.definition) or actual
            for inner, given in zip(pattern.arguments, actual.arguments):
                self.unify(inner, given, bindings)
