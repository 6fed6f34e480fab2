"""One use of a builtin, and the tools that expand it into ordinary operations."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from anycc.c.sema import operators
from anycc.c.sema.context import Context
from anycc.c.sema.conversions import Purpose, assigned, rvalue
from anycc.c.sema.folding import is_constant, make_conversion
from anycc.c.tree import Constant, Expr, Held, Let, Operator, Primitive, PrimitiveCall
from anycc.c.types.model import CONST, Type, qualify
from anycc.c.types.spelling import describe
from anycc.c.types.table import TypeTable


@dataclass(frozen=True)
class Builtin:
    """Builtins that differ only by an operator or a type share one `expand`."""

    expand: Callable[[Invocation], Expr]
    fewest: int
    most: int
    operator: Operator = Operator.ADD
    word: str = ""


def type_named(types: TypeTable, word: str) -> Type:
    """The types that the tables of builtins and library functions mention."""
    if word.endswith("*"):
        return types.pointer_to(type_named(types, word[:-1]))
    if word.startswith("const "):
        return qualify(type_named(types, word[len("const ") :]), CONST)
    if word.startswith("unsigned "):
        return types.unsigned_version(type_named(types, word[len("unsigned ") :]))
    if word.startswith("complex "):
        return types.complex_of(type_named(types, word[len("complex ") :]))
    if word == "size_t" or word == "int64_t":
        return types.size_t if word == "size_t" else types.integer_of_size(8, True)
    for type in [types.void, types.char, types.single, types.double, types.long_double] + types.signed_integers:
        if type.name == word:
            return type
    return types.error


class Invocation:
    def __init__(self, cx: Context, name: str, builtin: Builtin, arguments: list[Expr], location: int) -> None:
        self.cx = cx
        self.name = name
        self.operator = builtin.operator
        self.word = builtin.word
        self.arguments = arguments
        self.location = location
        self.lets: list[Let] = []

    def named_type(self) -> Type:
        return type_named(self.cx.types, self.word)

    def value(self, index: int) -> Expr:
        return rvalue(self.cx, self.arguments[index])

    def converted(self, index: int, type: Type) -> Expr:
        return assigned(self.cx, self.arguments[index], type, Purpose.ARGUMENT)

    def hold(self, value: Expr) -> Expr:
        """Evaluate `value` once, before the result, and give something that may be used many times."""
        if is_constant(value) or value.type.is_error:
            return value
        held = Held(value.type.unqualified, value.location)
        self.lets.append(Let(held.type, self.location, held, value, held))
        return held

    def hold_rest(self, first: int) -> None:
        """Evaluate the arguments from `first` on, for their effects."""
        for index in range(first, len(self.arguments)):
            self.hold(self.value(index))

    def finish(self, result: Expr) -> Expr:
        for let in reversed(self.lets):
            let.type = result.type.unqualified
            let.body = result
            result = let
        return result

    def binary(self, operator: Operator, left: Expr, right: Expr) -> Expr:
        return operators.binary(self.cx, operator, left, right, self.location)

    def choose(self, test: Expr, then: Expr, otherwise: Expr) -> Expr:
        return operators.conditional(self.cx, test, then, otherwise, self.location)

    def cast(self, value: Expr, type: Type) -> Expr:
        return value if value.type.is_error else make_conversion(self.cx, value, type, self.location)

    def integer(self, value: int) -> Constant:
        return self.cx.integer(value, self.location)

    def primitive(self, primitive: Primitive, type: Type, arguments: list[Expr]) -> Expr:
        return PrimitiveCall(type, self.location, primitive, arguments)

    def refuse(self, argument: Expr, wanted: str) -> Expr:
        return self.cx.reject(
            argument, f"argument of '{self.name}' must be {wanted} ({describe(argument.type)} invalid)"
        )
