"""The typed tree that the parser builds and lowering reads.

Every conversion that changes a value is a node, and constant operations are already folded. Reading an lvalue is
not a node: an lvalue stands for its value wherever a value is wanted.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum, auto

from anycc.c.attributes import Attributes
from anycc.c.types.model import Field, Tag, Type


@dataclass(eq=False, slots=True)
class Entity:
    """What an ordinary identifier names. All declarations of one thing share one entity."""

    name: str
    location: int
    type: Type
    attributes: Attributes | None = None
    uses: int = 0

    def has(self, flag: int) -> bool:
        return self.attributes is not None and self.attributes.flags & flag != 0


@dataclass(eq=False, slots=True)
class Typedef(Entity):
    spelled: Type | None = None  # `type`, remembering this name.


@dataclass(eq=False, slots=True)
class Enumerator(Entity):
    value: int = 0


@dataclass(eq=False, slots=True)
class Object(Entity):
    """A variable or function."""

    automatic: bool = False
    external: bool = False
    defined: bool = False


@dataclass(eq=False, slots=True)
class Variable(Object):
    is_parameter: bool = False
    tentative: bool = False
    thread_local: bool = False
    is_register: bool = False
    is_constexpr: bool = False
    address_taken: bool = False
    assigned: bool = False
    unread_uses: int = 0  # The statements that only assign to it.
    first_read: int = 0  # Where it is first mentioned in code that may run.
    value: Expr | None = None  # The first value, if one expression gives all of it.
    contents: Contents | None = None  # The first value of a static variable, or of an aggregate in braces.

    def align(self) -> int:
        requested = 0 if self.attributes is None else self.attributes.align
        return max(self.type.align, requested)


@dataclass(eq=False, slots=True)
class Function(Object):
    implicit: bool = False  # Declared only by being called.
    is_inline: bool = False
    declared_extern_or_plain: bool = False  # At file scope, which makes an inline definition external.
    inline_only: bool = False  # Its body serves calls here, but the definition is elsewhere (C17 6.7.4p7).
    definition: Definition | None = None


@dataclass(eq=False, slots=True)
class Definition:
    parameters: list[Variable]
    body: list[Stmt] = field(default_factory=list)
    addressed_labels: list[Label] = field(default_factory=list)  # The address of each is its place here, from 1.
    calls_setjmp: bool = False
    has_label_in_expression: bool = False
    end: int = 0


@dataclass(eq=False, slots=True)
class Store:
    offset: int
    value: Expr
    bit_field: Field | None


@dataclass(eq=False, slots=True)
class Contents:
    """An object's first value: `image`, then zeros up to `size`, with `stores` made over both in order.

    In a static object each store is of an `Address`.
    """

    size: int
    image: bytearray
    stores: list[Store]


@dataclass(eq=False, slots=True)
class TranslationUnit:
    objects: list[Object] = field(default_factory=list)  # Those with linkage, in order of first declaration.
    typedefs: list[Typedef] = field(default_factory=list)  # Of file scope, as are the tags.
    tags: list[Tag] = field(default_factory=list)


class Operator(IntEnum):
    ADD = 0
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    REMAINDER = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    MULTIPLY_HIGH = auto()  # Of unsigned 64-bit operands.
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()
    EQUAL = auto()  # The comparisons, from here to the unary operators.
    NOT_EQUAL = auto()
    LESS = auto()
    LESS_EQUAL = auto()
    GREATER = auto()
    GREATER_EQUAL = auto()
    ADD_OVERFLOWS = auto()  # These three are for signed operands.
    SUBTRACT_OVERFLOWS = auto()
    MULTIPLY_OVERFLOWS = auto()
    NEGATE = auto()
    COMPLEMENT = auto()
    LEADING_ZEROS = auto()
    TRAILING_ZEROS = auto()
    COUNT_ONES = auto()
    SWAP_BYTES = auto()


@dataclass(eq=False, slots=True)
class Expr:
    """A bare `Expr` has the error type, or is a void expression that does nothing."""

    type: Type
    location: int


@dataclass(eq=False, slots=True)
class Constant(Expr):
    value: int  # An integer or pointer extended to 64 bits as its type asks, or the bits of a float.


@dataclass(eq=False, slots=True)
class PartsConstant(Expr):
    """A complex, vector or 128-bit constant, as the IR constants of its parts."""

    parts: list[int]


@dataclass(eq=False, slots=True)
class StringLiteral(Expr):
    data: bytes


@dataclass(eq=False, slots=True)
class Name(Expr):
    target: Object


@dataclass(eq=False, slots=True)
class CompoundLiteral(Expr):
    variable: Variable


@dataclass(eq=False, slots=True)
class Dereference(Expr):
    pointer: Expr


@dataclass(eq=False, slots=True)
class Member(Expr):
    """A member of a record, or a part of a complex number."""

    whole: Expr
    member: Field


@dataclass(eq=False, slots=True)
class AddressOf(Expr):
    operand: Expr


@dataclass(eq=False, slots=True)
class Address(Expr):
    """An address that the link can work out."""

    base: Expr  # A `Name` or a `StringLiteral`.
    addend: int


@dataclass(eq=False, slots=True)
class Convert(Expr):
    operand: Expr


@dataclass(eq=False, slots=True)
class Reinterpret(Expr):
    """The same bits as another type of the same size."""

    operand: Expr


@dataclass(eq=False, slots=True)
class Unary(Expr):
    operator: Operator
    operand: Expr


@dataclass(eq=False, slots=True)
class Not(Expr):
    operand: Expr


@dataclass(eq=False, slots=True)
class Binary(Expr):
    """Both operands have one type, except for a shift's count and a scalar beside a complex number or vector."""

    operator: Operator
    left: Expr
    right: Expr


@dataclass(eq=False, slots=True)
class PointerOffset(Expr):
    pointer: Expr
    index: Expr  # As wide as a pointer.
    scale: int


@dataclass(eq=False, slots=True)
class Logical(Expr):
    is_and: bool
    operands: list[Expr]


@dataclass(eq=False, slots=True)
class Conditional(Expr):
    test: Expr
    then: Expr
    otherwise: Expr


@dataclass(eq=False, slots=True)
class Comma(Expr):
    effects: list[Expr]
    result: Expr


@dataclass(eq=False, slots=True)
class Assign(Expr):
    target: Expr
    value: Expr


@dataclass(eq=False, slots=True)
class Held(Expr):
    """A value that an enclosing `Let` or `Update` has worked out."""


@dataclass(eq=False, slots=True)
class Let(Expr):
    held: Held
    value: Expr
    body: Expr


@dataclass(eq=False, slots=True)
class Update(Expr):
    """A compound assignment, increment or decrement: `target` becomes `new`, which is written in terms of `old`."""

    target: Expr
    old: Held
    new: Expr
    yields_old: bool


@dataclass(eq=False, slots=True)
class Call(Expr):
    callee: Expr  # A pointer to a function.
    arguments: list[Expr]


class Primitive(IntEnum):
    """The builtins that C itself cannot express."""

    ALLOCA = auto()
    VARIADIC_ARGUMENTS = auto()
    EXPECT = auto()
    TRAP = auto()
    UNREACHABLE = auto()
    SETJMP = auto()
    UNWIND = auto()
    THREADED = auto()
    FRAME_ADDRESS = auto()
    COPY = auto()
    FILL = auto()
    FROM_PARTS = auto()
    COMPARE_EXCHANGE = auto()
    FENCE = auto()


@dataclass(eq=False, slots=True)
class PrimitiveCall(Expr):
    primitive: Primitive
    arguments: list[Expr]


@dataclass(eq=False, slots=True)
class StatementExpression(Expr):
    body: list[Stmt]
    result: Expr
    leave: Leave


@dataclass(eq=False, slots=True)
class Guard:
    """The scope of a name that no jump may enter: it has a cleanup, or a type with a variable length in it."""

    entity: Entity
    cleanup: Expr | None
    outer: Guard | None


@dataclass(eq=False, slots=True)
class Label:
    """Somewhere to jump to: a named label, a case, or the end of a loop or of its body."""

    name: str
    location: int
    guard: Guard | None
    defined: bool = True
    used: bool = False
    address: int = 0


@dataclass(eq=False, slots=True)
class Stmt:
    """A bare `Stmt` does nothing."""

    location: int


@dataclass(eq=False, slots=True)
class Evaluate(Stmt):
    expression: Expr


@dataclass(eq=False, slots=True)
class Define(Stmt):
    """Execution reaches the definition of an automatic variable."""

    variable: Variable


@dataclass(eq=False, slots=True)
class Block(Stmt):
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class Leave(Stmt):
    """Run the cleanups from `inner` out to `outer`."""

    inner: Guard | None
    outer: Guard | None


@dataclass(eq=False, slots=True)
class If(Stmt):
    test: Expr
    then: Stmt
    otherwise: Stmt | None


@dataclass(eq=False, slots=True)
class Loop(Stmt):
    test: Expr | None
    tests_first: bool
    step: Expr | None
    body: Stmt
    on_break: Label
    on_continue: Label


@dataclass(eq=False, slots=True)
class Case:
    low: int
    high: int
    label: Label


@dataclass(eq=False, slots=True)
class Switch(Stmt):
    value: Expr
    cases: list[Case]
    default: Label | None
    body: Stmt
    on_break: Label
    is_exhaustive: bool = False  # Each value of its enumeration has a case.


@dataclass(eq=False, slots=True)
class Labelled(Stmt):
    label: Label


@dataclass(eq=False, slots=True)
class Goto(Stmt):
    """`break` and `continue` too."""

    label: Label
    guard: Guard | None


@dataclass(eq=False, slots=True)
class ComputedGoto(Stmt):
    address: Expr


@dataclass(eq=False, slots=True)
class Return(Stmt):
    value: Expr | None
    guard: Guard | None


@dataclass(eq=False, slots=True)
class Unsupported(Stmt):
    """An error, but only if the link keeps this code."""

    reason: str
