"""The checked tree: what is left of a function once names, types and Python's operators have been resolved.

Every node has a value of its type; a statement's is None. Operands are evaluated from left to right.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from anycc.dialect.model.entities import Entity, Module, Template
from anycc.dialect.model.types import Field, Instance, Type
from anycc.dialect.parse.syntax import Expr
from anycc.ir.module import Symbol
from anycc.ir.ops import Op


@dataclass(eq=False, slots=True)
class Local(Entity):
    type: Type
    owner: Function
    is_temporary: bool = False  # Set once, before every use.
    is_unsure: bool = False  # It took a `Narrowed` value, so what is known of it needs checking too.
    starts_unassigned: bool = False
    flag: Local | None = None  # Whether it has been assigned, if some read cannot be sure of that.
    is_fresh_each_time: bool = False  # It belongs to a comprehension that one call may run more than once.
    frame_offset: int = -1  # Where it lives in its owner's frame, if a closure uses it.


@dataclass(eq=False, slots=True)
class Function:
    """A closure has a `parent`, and takes a frame before its parameters.

    A function's frame holds the frame that it was given, and then those of its locals that closures use.
    """

    symbol: Symbol
    module: Module
    position: int
    result: Type
    template: Template | None = None
    bindings: dict[str, Type] = field(default_factory=dict)
    parameters: list[Local] = field(default_factory=list)
    parent: Function | None = None
    frame_size: int = 0
    flags: list[Local] = field(default_factory=list)  # Of its locals. They start out false.
    make_body: Callable[[Function], Node] | None = None  # For a function that has no source of its own.
    body: Node | None = None
    in_progress: bool = False
    layouts: list[Instance] = field(default_factory=list)  # The classes whose offsets the body needs.
    dispatcher: Function | None = None
    first_caller: Function | None = None
    first_call: int = 0


@dataclass(eq=False, slots=True)
class Node:
    type: Type


@dataclass(eq=False, slots=True)
class Const(Node):
    """Every part has these bits. So zero is also any optional's None."""

    value: int


@dataclass(eq=False, slots=True)
class Static(Node):
    """A symbol's address. `text` is the value of a literal."""

    symbol: Symbol
    text: str | None = None


@dataclass(eq=False, slots=True)
class Allocate(Node):
    """An object with nothing in it yet, and `extra` bytes after it."""

    extra: int = 0


@dataclass(eq=False, slots=True)
class SizeOf(Node):
    instance: Instance


@dataclass(eq=False, slots=True)
class Frame(Node):
    """The environment for a closure that is made here."""


@dataclass(eq=False, slots=True)
class Get(Node):
    local: Local


@dataclass(eq=False, slots=True)
class Set(Node):
    local: Local
    value: Node


@dataclass(eq=False, slots=True)
class Load(Node):
    address: Node
    place: Field | None = None


@dataclass(eq=False, slots=True)
class Store(Node):
    address: Node
    value: Node
    place: Field | None = None


@dataclass(eq=False, slots=True)
class Operation(Node):
    op: Op
    operands: list[Node]


@dataclass(eq=False, slots=True)
class Not(Node):
    value: Node


@dataclass(eq=False, slots=True)
class Resize(Node):
    """An integer or a pointer at another width."""

    value: Node
    signed: bool


@dataclass(eq=False, slots=True)
class Pack(Node):
    """The parts of all the members, in a row."""

    members: list[Node]


@dataclass(eq=False, slots=True)
class Extract(Node):
    """As many of a value's parts as the type has, from `first` on."""

    value: Node
    first: int = 0


@dataclass(eq=False, slots=True)
class Narrowed(Node):
    """A test has shown that a field has this type, but a call may have changed it since.

    Whoever can do without the narrowing takes `value` instead. Otherwise it is checked.
    """

    value: Node
    failure: Node


@dataclass(eq=False, slots=True)
class Call(Node):
    """With no callee, the first argument is the function value to call."""

    callee: Symbol | None
    arguments: list[Node]
    may_raise: bool = True
    is_length: bool = False  # The result is the length of a built-in container, so it fits in 31 bits.


@dataclass(eq=False, slots=True)
class Label(Node):
    """A place in a `Sequence`."""


@dataclass(eq=False, slots=True)
class Sequence(Node):
    """Its value is that of the last step. Jumps to its `labels` come only from inside it."""

    steps: list[Node]
    labels: list[Label] = field(default_factory=list)
    is_snapshot: bool = False  # A list that stands for a generator, a range or a view.


@dataclass(eq=False, slots=True)
class At(Node):
    """The steps after this one come from `position`."""

    position: int


@dataclass(eq=False, slots=True)
class If(Node):
    test: Node
    then: Node
    otherwise: Node


@dataclass(eq=False, slots=True)
class Jump(Node):
    target: Label


@dataclass(eq=False, slots=True)
class Switch(Node):
    value: Node
    targets: dict[int, Label]
    default: Label


@dataclass(eq=False, slots=True)
class Return(Node):
    value: Node


@dataclass(eq=False, slots=True)
class Unwind(Node):
    """Go to the nearest handler. The exception has been stored already."""


@dataclass(eq=False, slots=True)
class Try(Node):
    """Unwinding out of `body` runs `handler`, and any other way out of it runs `cleanup`."""

    body: Node
    handler: Node
    cleanup: Node | None = None


@dataclass(eq=False, slots=True)
class Checked(Expr):
    """Syntax that stands for a node, so that the front end can write code as syntax. As an annotation, for its type."""

    node: Node


@dataclass(eq=False, slots=True)
class Scoped(Expr):
    """An expression whose names are those of another module."""

    value: Expr
    module: Module
