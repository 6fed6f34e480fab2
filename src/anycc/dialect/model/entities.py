"""What a name can stand for at module level."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from anycc.dialect.parse.syntax import Assign, ClassDef, Expr, FunctionDef, Stmt

if TYPE_CHECKING:
    from anycc.dialect.model.tree import Function, Node
    from anycc.dialect.model.types import Instance, Type


@dataclass(eq=False, slots=True)
class Entity:
    name: str


@dataclass(eq=False, slots=True)
class Builtin(Entity):
    """A name that Python or its standard library provides, and that the front end may know."""


@dataclass(eq=False, slots=True)
class Module(Entity):
    """`statements` are those that declare nothing. Only the main module may have any."""

    is_runtime: bool
    is_main: bool = False
    names: dict[str, Entity] = field(default_factory=dict)
    statements: list[Stmt] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Imported(Entity):
    """A name of another module, which is looked up when it is used, as imports may form a cycle."""

    module: str
    position: int


@dataclass(eq=False, slots=True)
class Constant(Entity):
    """An assignment in a module or a class: a value, a type alias or a type variable."""

    module: Module
    statement: Assign
    value: Expr
    node: Node | None = None  # What a use of the value stands for.
    in_progress: bool = False


@dataclass(eq=False, slots=True)
class Template(Entity):
    """A function or a method as it is written. Each set of types for its type variables makes one `Function`."""

    module: Module
    definition: FunctionDef
    owner: Instance | None = None
    signature: Type | None = None
    functions: dict[str, Function] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Class(Entity):
    """Tags number a hierarchy in preorder, so a class and its descendants have those from `tag` to `last_tag`."""

    module: Module
    definition: ClassDef
    serial: int
    base: Class | None = None
    base_expr: Expr | None = None
    depth: int = 0
    subclasses: list[Class] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    methods: dict[str, FunctionDef] = field(default_factory=dict)  # A setter's name ends in "=".
    constants: dict[str, Constant] = field(default_factory=dict)
    declarations: list[Assign] = field(default_factory=list)  # Of fields, in the class's body.
    is_enum: bool = False
    is_int_enum: bool = False
    is_dataclass: bool = False
    is_frozen: bool = False
    compares_fields: bool = False
    tag: int = -1
    last_tag: int = -1

    def root(self) -> Class:
        return self if self.base is None else self.base.root()

    def derives_from(self, ancestor: Class) -> bool:
        return self is ancestor or (self.base is not None and self.base.derives_from(ancestor))

    def descendants(self) -> list[Class]:
        """In the order of their tags, starting with the class itself."""
        found = [self]
        for subclass in self.subclasses:
            found.extend(subclass.descendants())
        return found

    def has_tag(self) -> bool:
        """Whether its objects start with a tag. Asking closes the hierarchy."""
        if self.tag < 0:
            for tag, member in enumerate(self.root().descendants()):
                member.tag = tag
                member.last_tag = tag + len(member.descendants()) - 1
        return self.base is not None or len(self.subclasses) > 0
