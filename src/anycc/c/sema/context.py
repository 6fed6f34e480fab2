"""What is known at one point of a translation unit."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Final

from anycc.c.attributes import Attributes
from anycc.c.options import COptions
from anycc.c.sema.ranges import first_location, last_location
from anycc.c.sema.scopes import Scopes
from anycc.c.tree import (
    Constant,
    Definition,
    Expr,
    Function,
    Goto,
    Guard,
    Label,
    Object,
    Switch,
    TranslationUnit,
    Variable,
)
from anycc.c.types.model import Type
from anycc.c.types.table import TypeTable
from anycc.ir import function as ir
from anycc.ir.builder import Builder
from anycc.ir.module import Module, Signature
from anycc.ir.types import Ty
from anycc.source.diagnostics import Diagnostics
from anycc.target.data_model import DataModel

_USAGE_WARNINGS: Final = [
    "uninitialized",
    "unused-but-set-variable",
    "unused-local-typedefs",
    "unused-parameter",
    "unused-variable",
]


@dataclass(eq=False, slots=True)
class FunctionScope:
    """The function whose body is being read."""

    function: Function
    definition: Definition
    result: Type
    labels: dict[str, Label] = field(default_factory=dict)
    used_labels: list[Label] = field(default_factory=list)
    gotos: list[Goto] = field(default_factory=list)
    label_count: int = 0  # Of the labels defined so far, cases too.
    guard: Guard | None = None
    on_break: Label | None = None
    on_continue: Label | None = None
    switch: Switch | None = None
    name_literal: Expr | None = None


class Context:
    def __init__(self, options: COptions, model: DataModel, diagnostics: Diagnostics) -> None:
        self.options = options
        self.standard = options.standard
        self.on_dotnet = False
        self.diagnostics = diagnostics
        self.types = TypeTable(model)
        self.scopes = Scopes()
        self.unit = TranslationUnit()
        self.linked: dict[str, Object] = {}  # Everything with linkage, in scope or not.
        self.library: dict[str, Function] = {}  # The functions that `__builtin_` names have called.
        self.late_attributes: list[tuple[str, Attributes]] = []  # For names that may not be declared yet.
        self.function: FunctionScope | None = None
        self.parameter_depth = 0  # How many parameter lists are open.
        self.unevaluated_depth = 0  # How many operands are open that will never run.
        self.image_bytes = 0  # These two count towards their limits.
        self.repeated_values = 0
        # What works out the sizes of the variable-length arrays just read. Whoever uses the type takes these.
        self.pending_sizes: list[Expr] = []
        self.checks_usage = any(diagnostics.is_enabled(name) for name in _USAGE_WARNINGS)
        self.checks_formats = diagnostics.is_enabled("format")
        self.suggestions_left = 20  # For warnings, which have no limit of their own. Each reads every name.
        self.folder = _scratch_builder(model)

    def error(self, location: int, text: str) -> None:
        self.diagnostics.error(location, text)

    def warn(self, name: str, location: int, text: str) -> None:
        self.diagnostics.warning(name, location, text)

    def note(self, location: int, text: str) -> None:
        self.diagnostics.note(location, text)

    def warn_about(self, name: str, expression: Expr, text: str) -> None:
        if self.diagnostics.is_enabled(name):
            first = first_location(expression)
            self.diagnostics.warning(name, expression.location, text, first, last_location(expression))

    def reject(self, expression: Expr, text: str) -> Expr:
        return self.reject_between(expression.location, expression, expression, text)

    def reject_between(self, location: int, left: Expr, right: Expr, text: str) -> Expr:
        """Report an error, unless an operand stands for an earlier one, and give what stands for this one."""
        if not left.type.is_error and not right.type.is_error:
            self.diagnostics.error(location, text, first_location(left), last_location(right))
        return self.invalid(location)

    def reject_at(self, location: int, text: str) -> Expr:
        self.diagnostics.error(location, text)
        return self.invalid(location)

    def invalid(self, location: int) -> Expr:
        return Expr(self.types.error, location)

    def nothing(self, location: int) -> Expr:
        return Expr(self.types.void, location)

    def integer(self, value: int, location: int) -> Constant:
        return Constant(self.types.signed_int, location, value)

    def size(self, value: int, location: int) -> Constant:
        return Constant(self.types.size_t, location, value)

    def temporary(self, type: Type, location: int) -> Variable:
        return Variable("", location, type, automatic=True, defined=True)

    def take_pending_sizes(self, mark: int) -> list[Expr]:
        """Those that were added since `pending_sizes` had the length `mark`."""
        taken = self.pending_sizes[mark:]
        while len(self.pending_sizes) > mark:
            self.pending_sizes.pop()
        return taken


def _scratch_builder(model: DataModel) -> Builder:
    """A builder whose function is never finished: only the constants that it folds are wanted."""
    module = Module("", model)
    symbol = module.add_local("")
    symbol.signature = Signature(Ty.VOID, [])
    return Builder(ir.Function(module, symbol))
