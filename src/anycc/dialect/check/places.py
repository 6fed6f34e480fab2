"""Subscripts, and everything that can be assigned to."""

from anycc.dialect.check.arithmetic import offset_pointer
from anycc.dialect.check.calls import as_arguments, call_method, invoke, method_of
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import (
    check_as,
    check_value,
    coerce,
    common_type,
    is_builtin,
    try_coerce,
    unnarrowed,
    unwrap,
    widen,
)
from anycc.dialect.check.objects import field_of, write_attribute
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.classes import field_type
from anycc.dialect.model.tree import Checked, Const, Node
from anycc.dialect.model.types import Instance, Kind, Type, is_subtype
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Argument, Expr
from anycc.ir.ops import Op


def read_subscript(cx: Context, owner: Node, index: Expr, position: int) -> Node:
    if owner.type.kind is Kind.TUPLE:
        if isinstance(index, syntax.Slice):
            raise DialectError(position, "a tuple cannot be sliced in the dialect; unpack it, or use a list")
        return _tuple_item(cx, owner, check_as(cx, index, cx.types.integer), position)
    if is_builtin(owner.type, "Pointer"):
        address = offset_pointer(cx, owner, check_as(cx, index, cx.types.integer))
        return widen(cx, tree.Load(owner.type.arguments[0], address))
    if isinstance(index, syntax.Slice):
        return call_method(cx, owner, "slice" if index.step is None else "stepped", _bounds(index), position, None)
    return call_method(cx, owner, "__getitem__", [Argument("", index)], position, None)


def _bounds(index: syntax.Slice) -> list[Argument]:
    bounds = [("start", index.start), ("stop", index.stop), ("step", index.step)]
    return [Argument(name, bound) for name, bound in bounds if bound is not None]


def _tuple_item(cx: Context, owner: Node, index: Node, position: int) -> Node:
    count = len(owner.type.arguments)
    if isinstance(index, Const):
        if not -count <= index.value < count:
            raise DialectError(position, f"'{owner.type.name}' has no item {index.value}")
        return cx.member(owner, index.value % count)
    steps: list[Node] = []
    owner = cx.hold(owner, steps)
    index = cx.hold(index, steps)
    members = [cx.member(owner, at) for at in range(count)]
    common = common_type(cx, members, None, position)
    result = cx.fail("bad_index", [cx.site(position)])
    for at, member in enumerate(members):
        is_it = cx.either(cx.binary(Op.EQ, index, cx.integer(at)), cx.binary(Op.EQ, index, cx.integer(at - count)))
        result = cx.choose(is_it, coerce(cx, member, common, position), result)
    return cx.sequence(steps, result)


def delete(cx: Context, target: Expr) -> Node:
    if not isinstance(target, syntax.Subscript):
        raise DialectError(target.position, "'del' takes only an item or a slice in the dialect")
    owner = check_value(cx, target.owner)
    if isinstance(target.index, syntax.Slice):
        return call_method(cx, owner, "delete_slice", _bounds(target.index), target.position, None)
    return call_method(cx, owner, "__delitem__", [Argument("", target.index)], target.position, None)


def settle(cx: Context, target: Expr, steps: list[Node]) -> Expr:
    """The same target, with its owner and its index evaluated in `steps`."""
    position = target.position
    if isinstance(target, syntax.Attribute):
        owner = cx.hold(check_value(cx, target.owner), steps)
        return syntax.Attribute(position, Checked(position, owner), target.name)
    if isinstance(target, syntax.Subscript):
        owner = cx.hold(check_value(cx, target.owner), steps)
        index = target.index
        if isinstance(index, syntax.Slice):
            start, stop, step = [_held(cx, bound, steps) for bound in [index.start, index.stop, index.step]]
            index = syntax.Slice(index.position, start, stop, step)
        else:
            key = owner.type.arguments[0] if is_builtin(owner.type, "dict") else None
            index = Checked(index.position, cx.hold(cx.check(index, key), steps))
        return syntax.Subscript(position, Checked(position, owner), index)
    return target


def _held(cx: Context, bound: Expr | None, steps: list[Node]) -> Expr | None:
    return None if bound is None else Checked(bound.position, cx.hold(cx.check(bound), steps))


def declared_type(cx: Context, target: Expr) -> Type | None:
    """Of a target that has been settled."""
    match target:
        case syntax.Name():
            local = cx.variables.get(target.name)
            return None if local is None else local.type
        case syntax.Attribute(owner=Checked(node=owner)):
            place = field_of(cx, owner.type, target.name)
            if place is None or not isinstance(owner.type, Instance):
                return _last_parameter(cx, owner.type, target.name + "=", 1)
            if place.type is None and _initialises(cx, owner):
                return None
            return cx.types.widened(field_type(cx.program, owner.type, place, target.position))
        case syntax.Subscript(owner=Checked(node=owner)):
            if isinstance(target.index, syntax.Slice):
                return owner.type
            return _last_parameter(cx, owner.type, "__setitem__", 2)
        case syntax.Display():
            types = [declared_type(cx, item) or cx.types.variable("_") for item in target.items]
            return cx.types.compound(Kind.TUPLE, types)
    return None


def _last_parameter(cx: Context, owner: Type, method: str, index: int) -> Type | None:
    template = method_of(cx, owner, method)
    if template is None or index >= len(template.definition.parameters):
        return None
    return cx.program.signature(template).arguments[index]


def _initialises(cx: Context, owner: Node) -> bool:
    template = cx.function.template
    return template is not None and template.owner is owner.type and template.name.endswith("init__")


def assign(cx: Context, target: Expr, value: Node, rebinds: bool = False) -> Node:
    """With `rebinds`, as for a loop's variable, a name may take a type that it did not have before."""
    steps: list[Node] = []
    if not isinstance(target, syntax.Name):
        value = cx.hold(value, steps)
    return cx.sequence(steps, assign_settled(cx, target, settle(cx, target, steps), value, rebinds))


def assign_settled(cx: Context, target: Expr, settled: Expr, value: Node, rebinds: bool = False) -> Node:
    position = target.position
    match settled:
        case syntax.Name():
            store = _assign_local(cx, settled, value, rebinds)
        case syntax.Attribute(owner=Checked(node=owner)):
            place = field_of(cx, owner.type, settled.name)
            if place is not None and place.type is None and _initialises(cx, owner):
                place.type = _inferred(value, settled.name, position)
            store = write_attribute(cx, owner, settled.name, value, position)
        case syntax.Subscript(owner=Checked(node=owner)):
            store = _assign_item(cx, owner, settled.index, value, position)
        case syntax.Display() if settled.kind in ("tuple", "list"):
            return _unpack(cx, settled, value, rebinds)
        case syntax.Unary(operator="*"):
            raise DialectError(position, "a starred target is not in the dialect; use a slice")
        case _:
            raise DialectError(position, "cannot assign to this")
    cx.flow = cx.flow.forgetting(target)
    declared = declared_type(cx, settled)
    if declared is not None and value.type.kind not in (Kind.NONE, Kind.OPTIONAL):
        known = value.type if is_subtype(value.type, declared.required()) and not value.type.arguments else None
        if (known or declared.required()) is not declared:
            cx.flow = cx.flow.knowing(target, known or declared.required())
    return store


def _inferred(value: Node, name: str, position: int) -> Type:
    if isinstance(value, Const) and value.type.kind is Kind.NONE and name != "_":
        raise DialectError(position, f"'{name}' starts as None, so it needs an annotation such as ': int | None'")
    return value.type


def _assign_local(cx: Context, target: syntax.Name, value: Node, rebinds: bool) -> Node:
    local = cx.variables.get(target.name)
    if local is not None and (rebinds or target.name == "_") and not is_subtype(value.type, local.type):
        joined = cx.types.join(local.type, value.type)
        if joined is None or not is_subtype(local.type.required(), joined.required()):
            local = None
        elif local.type.is_reference():
            local.type = joined
        elif joined is not local.type:
            local = None
    if local is None:
        local = cx.declare(target.name, _inferred(unnarrowed(value), target.name, target.position))
    local.is_unsure = local.is_unsure or isinstance(value, tree.Narrowed)
    converted = try_coerce(cx, value, local.type, target.position)
    if converted is None:
        message = f"'{target.name}' is '{local.type.name}', so it cannot take '{value.type.name}'"
        raise DialectError(target.position, message + "; annotate it, or use another variable")
    cx.flow = cx.flow.assigning(local)
    return tree.Set(cx.types.none, local, converted)


def _assign_item(cx: Context, owner: Node, index: Expr, value: Node, position: int) -> Node:
    if is_builtin(owner.type, "Pointer"):
        address = offset_pointer(cx, owner, check_as(cx, index, cx.types.integer))
        return tree.Store(cx.types.none, address, coerce(cx, value, owner.type.arguments[0], position))
    if not isinstance(index, syntax.Slice):
        return call_method(
            cx, owner, "__setitem__", [Argument("", index)] + as_arguments([value], position), position, None
        )
    return call_method(cx, owner, "set_slice", as_arguments([value], position) + _bounds(index), position, None)


def _unpack(cx: Context, targets: syntax.Display, value: Node, rebinds: bool) -> Node:
    position = targets.position
    count = len(targets.items)
    steps: list[Node] = []
    value = cx.hold(unwrap(cx, value, position), steps)
    if value.type.kind is Kind.TUPLE:
        if count != len(value.type.arguments) and not any(isinstance(item, syntax.Unary) for item in targets.items):
            raise DialectError(position, f"cannot unpack '{value.type.name}' into {count} targets")
        items = [cx.member(value, index) for index in range(len(value.type.arguments))]
    else:
        is_wrong = cx.binary(Op.NE, invoke(cx, value, "__len__", [], position), cx.integer(count))
        steps.append(cx.when(is_wrong, cx.trap("wrong number of values to unpack", position)))
        items = [cx.hold(invoke(cx, value, "item", [cx.integer(index)], position), steps) for index in range(count)]
    for target, item in zip(targets.items, items):
        steps.append(assign(cx, target, item, rebinds))
    return cx.block(steps, [])
