"""The state of checking one function, and the means to build its tree. What is built from constants folds."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from anycc.dialect.check.flow import UNREACHABLE, Flow
from anycc.dialect.model import tree
from anycc.dialect.model.entities import Entity, Module
from anycc.dialect.model.program import Program
from anycc.dialect.model.tree import Const, Function, Get, Label, Local, Node
from anycc.dialect.model.types import Kind, Type, Types, align_up
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Expr
from anycc.ir.fold import fold_binary, would_trap
from anycc.ir.ops import OPS, Op
from anycc.ir.ops import Kind as OpKind
from anycc.ir.position import position_file, position_line
from anycc.ir.types import value_type
from anycc.lib.std.memory import SITE_LINE_BITS


@dataclass(eq=False, slots=True)
class Outcome:
    """A tested value, and what is known when it is true and when it is false."""

    node: Node
    if_true: Flow
    if_false: Flow


@dataclass(eq=False, slots=True)
class LoopExits:
    top: Label
    end: Label
    at_end: Flow = UNREACHABLE


class Context(ABC):
    def __init__(self, program: Program, function: Function, parent: Context | None) -> None:
        self.program = program
        self.types: Types = program.types
        self.function = function
        self.parent = parent
        self.module: Module = function.module
        self.variables: dict[str, Local] = {parameter.name: parameter for parameter in function.parameters}
        self.flow: Flow = Flow({}) if parent is None else parent.flow
        self.loops: list[LoopExits] = []
        self.repetitions = 0  # The loops and comprehensions around here.
        self.cleanup_depth = 0
        self.default_depth: int = 0 if parent is None else parent.default_depth  # Defaults that leave out arguments.
        self.handling: list[Node] = []  # The exceptions of the `except` blocks around here.
        self.inner: list[Context] = []  # Of nested functions. They are checked last, as they can see every local.

    @abstractmethod
    def check(self, expr: Expr, hint: Type | None = None) -> Node:
        """`hint` is the type that is wanted. It is not enforced, and it may be open."""

    @abstractmethod
    def test(self, expr: Expr) -> Outcome:
        """The truth of an expression."""

    @abstractmethod
    def nested(self, function: Function) -> Context: ...

    # Names

    def find_local(self, name: str) -> Local | None:
        local = self.variables.get(name)
        if local is None and self.parent is not None:
            local = self.parent.find_local(name)
            if local is not None:
                self.capture(local)
        return local

    def capture(self, local: Local) -> None:
        if local.frame_offset < 0:
            owner = local.owner
            local.frame_offset = align_up(max(owner.frame_size, self.types.word.size), local.type.align)
            owner.frame_size = local.frame_offset + local.type.size

    def assigned_check(self, local: Local, position: int) -> list[Node]:
        """The steps that must come before a read of `local` here."""
        if self.flow.has_assigned(local):
            return []
        flag = local.flag
        if flag is None:
            flag = Local("", self.types.boolean, local.owner)
            local.flag = flag
            local.owner.flags.append(flag)
        if local.owner is not self.function:
            self.capture(flag)
        return [self.trap_unless(Get(flag.type, flag), f"'{local.name}' has not been assigned", position)]

    def find(self, expr: Expr) -> Entity | None:
        if isinstance(expr, syntax.Name):
            return self.find_local(expr.name) or self.program.find(expr, self.module)
        root = expr
        while isinstance(root, syntax.Attribute):
            root = root.owner
        if isinstance(root, syntax.Name) and self.find_local(root.name) is None:
            return self.program.find(expr, self.module)
        return None

    def resolve(self, annotation: Expr) -> Type:
        return self.program.resolve(annotation, self.module, self.function.bindings)

    def declare(self, name: str, type: Type) -> Local:
        self.variables[name] = Local(name, type, self.function, starts_unassigned=True)
        return self.variables[name]

    def scratch(self, initial: Node, steps: list[Node]) -> Get:
        """A variable with no name."""
        variable = Get(initial.type, Local("", initial.type, self.function))
        steps.append(self.set(variable, initial))
        return variable

    def set(self, variable: Get, value: Node) -> Node:
        return tree.Set(self.types.none, variable.local, value)

    def hold(self, value: Node, steps: list[Node]) -> Node:
        """Evaluate `value` once, in `steps`. The result can be used any number of times after that."""
        if isinstance(value, (Const, tree.Static)) or (isinstance(value, Get) and value.local.is_temporary):
            return value
        if isinstance(value, tree.Narrowed):
            return tree.Narrowed(value.type, self.hold(value.value, steps), value.failure)
        held = self.scratch(value, steps)
        held.local.is_temporary = True
        return held

    def merge(self, a: Flow, b: Flow) -> Flow:
        return a.merged(b, self.types)

    # Values

    def nothing(self) -> Node:
        return Const(self.types.none, 0)

    def integer(self, value: int) -> Node:
        return Const(self.types.integer, value)

    def boolean(self, value: bool) -> Node:
        return Const(self.types.boolean, 1 if value else 0)

    def site(self, position: int) -> Node:
        return self.integer(position_file(position) << SITE_LINE_BITS | position_line(position))

    def binary(self, op: Op, a: Node, b: Node) -> Node:
        type = self.types.boolean if OPS[op].kind is OpKind.COMPARE else a.type
        if isinstance(a, Const) and isinstance(b, Const):
            ty = value_type(a.type.parts[0].scalar, self.types.model)
            if not would_trap(op, ty, a.value, b.value):
                return Const(type, fold_binary(op, ty, a.value, b.value))
        return tree.Operation(type, op, [a, b])

    def resize(self, value: Node, type: Type, signed: bool = True) -> Node:
        if isinstance(value, Const) and (0 <= value.value <= 0xFF or (signed and type.kind is Kind.INT)):
            return Const(type, value.value)
        return tree.Resize(type, value, signed)

    def retype(self, value: Node, type: Type) -> Node:
        """The same bits under another type, which may leave out the last parts."""
        if value.type is type:
            return value
        if isinstance(value, Const):
            return Const(type, value.value)
        if isinstance(value, tree.Static):
            return tree.Static(type, value.symbol, value.text)
        return tree.Extract(type, value)

    def member(self, value: Node, index: int) -> Node:
        """Of a tuple."""
        members = value.type.arguments
        return tree.Extract(members[index], value, sum(len(member.parts) for member in members[:index]))

    def pack(self, members: list[Node]) -> Node:
        return tree.Pack(self.types.compound(Kind.TUPLE, [member.type for member in members]), members)

    # Control

    def sequence(self, steps: list[Node], last: Node) -> Node:
        return tree.Sequence(last.type, steps + [last]) if steps else last

    def block(self, steps: list[Node], labels: list[Label]) -> Node:
        return tree.Sequence(self.types.none, steps, labels)

    def label(self) -> Label:
        return Label(self.types.none)

    def jump(self, target: Label) -> Node:
        return tree.Jump(self.types.never, target)

    def choose(self, test: Node, then: Node, otherwise: Node) -> Node:
        if isinstance(test, Const):
            return then if test.value else otherwise
        return tree.If(otherwise.type if then.type.kind is Kind.NEVER else then.type, test, then, otherwise)

    def when(self, test: Node, then: Node) -> Node:
        return self.choose(test, then, self.nothing())

    def jump_unless(self, test: Node, target: Label) -> Node:
        return self.choose(test, self.nothing(), self.jump(target))

    def both(self, a: Node, b: Node) -> Node:
        return a if isinstance(b, Const) and b.value else self.choose(a, b, self.boolean(False))

    def either(self, a: Node, b: Node) -> Node:
        return a if isinstance(b, Const) and not b.value else self.choose(a, self.boolean(True), b)

    def negate(self, test: Node) -> Node:
        return self.boolean(test.value == 0) if isinstance(test, Const) else tree.Not(test.type, test)

    def fail(self, trap: str, arguments: list[Node]) -> Node:
        return tree.Call(self.types.never, self.program.runtime_function("traps." + trap).symbol, arguments, False)

    def trap(self, message: str, position: int) -> Node:
        return self.fail("trap", [self.program.literal(message), self.site(position)])

    def trap_unless(self, test: Node, message: str, position: int) -> Node:
        return self.choose(test, self.nothing(), self.trap(message, position))

    def overflow_if(self, test: Node, position: int) -> Node:
        if isinstance(test, Const) and not test.value:
            return self.nothing()
        return self.when(test, self.fail("overflow", [self.site(position)]))
