"""The syntax tree.

Patterns and type annotations are expressions too. Python that is outside the dialect becomes an `Unsupported` node,
which is an error only if the program reaches it.
"""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(eq=False, slots=True)
class Expr:
    position: int


@dataclass(eq=False, slots=True)
class Unsupported(Expr):
    message: str


@dataclass(eq=False, slots=True)
class Name(Expr):
    name: str


@dataclass(eq=False, slots=True)
class Keyword(Expr):
    """`None`, `True`, `False` or `...`."""

    word: str


@dataclass(eq=False, slots=True)
class Integer(Expr):
    value: int


@dataclass(eq=False, slots=True)
class Real(Expr):
    text: str


@dataclass(eq=False, slots=True)
class Text(Expr):
    value: str
    is_bytes: bool = False


@dataclass(eq=False, slots=True)
class Field(Expr):
    """One `{value!conversion:spec}` of an f-string."""

    value: Expr
    conversion: str
    spec: Expr | None


@dataclass(eq=False, slots=True)
class Formatted(Expr):
    pieces: list[Expr]


@dataclass(eq=False, slots=True)
class Attribute(Expr):
    owner: Expr
    name: str


@dataclass(eq=False, slots=True)
class Subscript(Expr):
    owner: Expr
    index: Expr


@dataclass(eq=False, slots=True)
class Slice(Expr):
    start: Expr | None
    stop: Expr | None
    step: Expr | None


@dataclass(eq=False, slots=True)
class Argument:
    """`keyword` is empty for a positional argument."""

    keyword: str
    value: Expr


@dataclass(eq=False, slots=True)
class Call(Expr):
    callee: Expr
    arguments: list[Argument]


@dataclass(eq=False, slots=True)
class Unary(Expr):
    """The operator is `-`, `+`, `~`, `not`, or `*` for a starred item."""

    operator: str
    operand: Expr


@dataclass(eq=False, slots=True)
class Binary(Expr):
    """An arithmetic or bitwise operator, `and` or `or`."""

    operator: str
    left: Expr
    right: Expr


@dataclass(eq=False, slots=True)
class Comparison(Expr):
    operators: list[str]
    operands: list[Expr]


@dataclass(eq=False, slots=True)
class Conditional(Expr):
    test: Expr
    then: Expr
    otherwise: Expr


@dataclass(eq=False, slots=True)
class Binding(Expr):
    """`name := value`, or the pattern `value as name`."""

    target: Name
    value: Expr


@dataclass(eq=False, slots=True)
class Display(Expr):
    """`kind` is `tuple`, `list`, `set` or `dict`. A dict's items are pairs: tuples of a key and a value."""

    kind: str
    items: list[Expr]


@dataclass(eq=False, slots=True)
class Clause:
    target: Expr
    source: Expr
    tests: list[Expr]


@dataclass(eq=False, slots=True)
class Comprehension(Expr):
    """`kind` is as in `Display`, with `tuple` for a generator expression."""

    kind: str
    item: Expr
    clauses: list[Clause]


@dataclass(eq=False, slots=True)
class Lambda(Expr):
    definition: FunctionDef


@dataclass(eq=False, slots=True)
class Stmt:
    position: int


@dataclass(eq=False, slots=True)
class Evaluate(Stmt):
    value: Expr


@dataclass(eq=False, slots=True)
class Assign(Stmt):
    targets: list[Expr]
    value: Expr | None
    annotation: Expr | None


@dataclass(eq=False, slots=True)
class Update(Stmt):
    """`target operator= value`."""

    operator: str
    target: Expr
    value: Expr


@dataclass(eq=False, slots=True)
class Simple(Stmt):
    """`pass`, `break`, `continue`, `return`, `raise` or `del`."""

    keyword: str
    value: Expr | None


@dataclass(eq=False, slots=True)
class Assert(Stmt):
    test: Expr
    message: Expr | None


@dataclass(eq=False, slots=True)
class Import(Stmt):
    """`from module import name as alias`, or `import module as alias` when `name` is empty."""

    module: str
    name: str
    alias: str


@dataclass(eq=False, slots=True)
class If(Stmt):
    test: Expr
    body: list[Stmt]
    otherwise: list[Stmt]


@dataclass(eq=False, slots=True)
class Loop(Stmt):
    """`for target in source`, or `while source` when there is no target. `assigned` lists what it assigns to."""

    target: Expr | None
    source: Expr
    body: list[Stmt]
    otherwise: list[Stmt]
    assigned: list[Expr]


@dataclass(eq=False, slots=True)
class Case:
    """A `case` of a `match`, or an `except` clause written as the pattern that means the same."""

    pattern: Expr
    guard: Expr | None
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class Match(Stmt):
    subject: Expr
    cases: list[Case]


@dataclass(eq=False, slots=True)
class Try(Stmt):
    body: list[Stmt]
    handlers: list[Case]
    otherwise: list[Stmt]
    cleanup: list[Stmt]
    assigned: list[Expr]


@dataclass(eq=False, slots=True)
class With(Stmt):
    manager: Expr
    target: Expr | None
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class Parameter:
    position: int
    name: str
    annotation: Expr | None
    default: Expr | None


@dataclass(eq=False, slots=True)
class Definition(Stmt):
    name: str
    body: list[Stmt]
    decorators: list[Expr]


@dataclass(eq=False, slots=True)
class FunctionDef(Definition):
    parameters: list[Parameter] = field(default_factory=list)
    result: Expr | None = None
    assigned: list[Expr] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class ClassDef(Definition):
    bases: list[Argument]


def last_name(expr: Expr) -> str:
    """The `b` of `b`, `a.b`, `a.b(...)` or `a.b[...]`; empty for anything else."""
    match expr:
        case Name() | Attribute():
            return expr.name
        case Call():
            return last_name(expr.callee)
        case Subscript():
            return last_name(expr.owner)
    return ""


def find_decorator(definition: Definition, name: str) -> Expr | None:
    for decorator in definition.decorators:
        if last_name(decorator) == name:
            return decorator
    return None


def tuple_items(expr: Expr) -> list[Expr]:
    """The items of a tuple display; any other expression is its own only item."""
    return expr.items if isinstance(expr, Display) and expr.kind == "tuple" else [expr]
