"""The conversions that Python makes without being asked.

mypy has vetted the program, so an optional that is used as its value is taken to hold one, and checked at run time.
"""

from anycc.dialect.check.context import Context
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.tree import Const, Extract, Narrowed, Node
from anycc.dialect.model.types import Instance, Kind, Type, is_subtype
from anycc.dialect.parse.syntax import Expr
from anycc.ir.fold import fold_unary
from anycc.ir.ops import Op
from anycc.ir.types import Ty


def unnarrowed(value: Node) -> Node:
    """A call can undo what a test showed about a field, so later tests look at the field as it is declared."""
    return value.value if isinstance(value, Narrowed) else value


def unrefined(value: Node) -> Node:
    """With no more narrowing than that it is not None."""
    if not isinstance(value, Narrowed):
        return value
    declared = value.value
    return (
        Narrowed(declared.type.required(), declared, value.failure) if declared.type.kind is Kind.OPTIONAL else declared
    )


def stored(value: Node, position: int) -> Node:
    """A value that is about to be kept or shown."""
    if isinstance(value, tree.Sequence) and value.is_snapshot:
        raise DialectError(position, "a generator, a range or a view cannot be kept or shown; wrap it in 'list(...)'")
    return value


def is_builtin(type: Type, name: str) -> bool:
    """Whether the type is one of Python's own classes, such as `list`, or the runtime's `Pointer`."""
    return isinstance(type, Instance) and type.definition.module.is_runtime and type.definition.name == name


def is_some(cx: Context, value: Node) -> Node:
    """`value is not None`."""
    type = value.type
    if type.is_reference():
        return cx.boolean(True) if isinstance(value, tree.Static) else cx.binary(Op.NE, value, Const(type, 0))
    if type.kind is Kind.OPTIONAL:
        return Extract(cx.types.boolean, value, len(type.parts) - 1)
    return known_anyway(cx, value, type.kind is not Kind.NONE)


def _is_plain(value: Node) -> bool:
    """Whether evaluating it does nothing."""
    return isinstance(value, (Const, tree.Static, tree.Get)) or (isinstance(value, Extract) and _is_plain(value.value))


def known_anyway(cx: Context, value: Node, answer: bool) -> Node:
    """The answer to a question about `value` that its type settles."""
    return cx.sequence([] if _is_plain(value) else [value], cx.boolean(answer))


def payload(cx: Context, value: Node) -> Node:
    """An optional that is known to hold a value, as that value."""
    return cx.retype(value, value.type.required())


def unwrap(cx: Context, value: Node, position: int) -> Node:
    if value.type.kind is not Kind.OPTIONAL:
        return value
    steps: list[Node] = []
    held = cx.hold(value, steps)
    steps.append(cx.choose(is_some(cx, held), cx.nothing(), cx.trap("the value is None", position)))
    return cx.sequence(steps, payload(cx, held))


def check_value(cx: Context, expr: Expr, hint: Type | None = None) -> Node:
    """An expression that must not be None."""
    return unwrap(cx, cx.check(expr, hint), expr.position)


def check_as(cx: Context, expr: Expr, type: Type) -> Node:
    return coerce(cx, cx.check(expr, type), type, expr.position)


def coerce(cx: Context, value: Node, target: Type, position: int) -> Node:
    converted = try_coerce(cx, value, target, position)
    if converted is None:
        raise DialectError(position, f"expected '{target.name}', but this is '{value.type.name}'")
    return converted


def try_coerce(cx: Context, value: Node, target: Type, position: int) -> Node | None:
    source = value.type
    if (
        isinstance(value, Narrowed)
        and is_subtype(value.value.type.required(), target)
        and target.kind is not Kind.OPTIONAL
    ):
        return cx.retype(unrefined(value), target)
    if source is target:
        return value
    if source.kind is Kind.NEVER or (source.kind is Kind.NONE and target.kind is Kind.OPTIONAL):
        return cx.sequence([] if _is_plain(value) else [value], Const(target, 0))
    if target.kind is Kind.OPTIONAL:
        return _to_optional(cx, value, target, position)
    if is_subtype(source, target):
        return cx.retype(value, target)
    if source.kind is Kind.OPTIONAL:
        return try_coerce(cx, unwrap(cx, value, position), target, position)
    if source.is_integer():
        return _from_integer(cx, value, target, position)
    if source.kind is Kind.TUPLE and target.kind is Kind.TUPLE and len(source.arguments) == len(target.arguments):
        steps: list[Node] = []
        held = cx.hold(value, steps)
        members: list[Node] = []
        for index, type in enumerate(target.arguments):
            member = try_coerce(cx, cx.member(held, index), type, position)
            if member is None:
                return None
            members.append(member)
        return cx.sequence(steps, cx.pack(members))
    return None


def _to_optional(cx: Context, value: Node, target: Type, position: int) -> Node | None:
    if is_subtype(unnarrowed(value).type, target):
        return cx.retype(unnarrowed(value), target)
    if is_subtype(value.type, target):
        return cx.retype(value, target)
    if value.type.kind is Kind.OPTIONAL:
        steps: list[Node] = []
        held = cx.hold(value, steps)
        present = _to_optional(cx, payload(cx, held), target, position)
        return None if present is None else cx.sequence(steps, cx.choose(is_some(cx, held), present, Const(target, 0)))
    inner = try_coerce(cx, value, target.required(), position)
    return None if inner is None else tree.Pack(target, [inner, cx.boolean(True)])


def _from_integer(cx: Context, value: Node, target: Type, position: int) -> Node | None:
    if value.type.kind is not Kind.INT:
        value = cx.resize(value, cx.types.integer)
    if target.kind is Kind.FLOAT:
        if isinstance(value, Const):
            return Const(target, fold_unary(Op.SIGNED_TO_FLOAT, Ty.F64, Ty.I64, value.value))
        return tree.Operation(target, Op.SIGNED_TO_FLOAT, [value])
    if target.kind is not Kind.MACHINE:
        return value if target.kind is Kind.INT else None
    if cx.module.is_runtime or (isinstance(value, Const) and 0 <= value.value <= 0xFF):
        return cx.resize(value, target)
    steps: list[Node] = []
    held = cx.hold(value, steps)
    narrow = cx.resize(cx.binary(Op.AND, held, cx.integer(0xFF)) if target.size == 1 else held, target)
    steps.append(cx.overflow_if(cx.binary(Op.NE, widen(cx, narrow), held), position))
    return cx.sequence(steps, narrow)


def widen(cx: Context, value: Node) -> Node:
    """A value of a machine type as an int."""
    if value.type.kind is not Kind.MACHINE:
        return value
    return cx.resize(value, cx.types.integer, value.type.name in ("Int32", "SignedWord"))


def common_type(cx: Context, values: list[Node], hint: Type | None, position: int) -> Type:
    """The hint if every value suits it, else the narrowest type that holds them all."""
    if hint is not None and not hint.is_open and all(cx.types.join(value.type, hint) is hint for value in values):
        return hint
    if not values:
        raise DialectError(position, "the type of an empty container is unknown here; annotate the variable")
    common = values[0].type
    for value in values:
        joined = cx.types.join(common, value.type)
        if joined is None:
            raise DialectError(position, f"'{common.name}' and '{value.type.name}' have no common type")
        common = joined
    return common
