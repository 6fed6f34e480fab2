"""Call expressions: finding out what is being called."""

from typing import Final

from anycc.dialect.check.arithmetic import twin_method
from anycc.dialect.check.builtins import BUILTINS, call_known
from anycc.dialect.check.calls import (
    as_arguments,
    call_method,
    call_named,
    call_on_class,
    call_template,
    call_value,
    invoke,
    method_of,
    no_such_member,
)
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import (
    check_as,
    check_value,
    coerce,
    common_type,
    is_builtin,
    is_some,
    payload,
    unwrap,
)
from anycc.dialect.check.intrinsics import INTRINSICS
from anycc.dialect.check.iteration import VIEWS, snapshot
from anycc.dialect.check.objects import (
    call_by_choice,
    construct,
    construct_generic,
    field_of,
    has_attribute,
    is_property,
    read_attribute,
)
from anycc.dialect.errors import DialectError
from anycc.dialect.model.entities import Builtin, Class, Entity, Template
from anycc.dialect.model.loader import RUNTIME
from anycc.dialect.model.tree import Checked, Const, Get, Node, Scoped
from anycc.dialect.model.types import Instance, Kind, Type
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Argument, find_decorator, last_name
from anycc.ir.ops import Op
from anycc.support.suggestions import did_you_mean

_ADVICE: Final = {
    "getattr": "use a dict or 'match'",
    "setattr": "use a dict or 'match'",
    "hasattr": "use 'isinstance'",
    "type": "use 'isinstance' or 'match'",
    "cast": "use 'assert isinstance(...)'",
    "eval": "write the code out",
    "exec": "write the code out",
    "id": "use the object itself as a key",
    "hash": "use the value itself as a key",
    "iter": "use a 'for' loop",
    "map": "use a comprehension",
    "filter": "use a comprehension",
    "tuple": "a tuple has a fixed length; use a list",
    "round": "'int(x)' rounds towards zero",
    "format": "use an f-string",
    "open": "use 'anycc.lib.std.system'",
    "input": "use 'anycc.lib.std.system'",
    "exit": "use 'anycc.lib.std.system.exit_process'",
}


def unknown_name(cx: Context, name: str, position: int) -> DialectError:
    if name in _ADVICE:
        return DialectError(position, f"'{name}' is not in the dialect; {_ADVICE[name]}")
    if name in BUILTINS or name in ("isinstance", "super"):
        return DialectError(
            position, f"'{name}' can be called, or passed where a Callable is expected, but not used so"
        )
    hint = did_you_mean(name, list(cx.variables) + list(cx.module.names) + list(BUILTINS))
    return DialectError(position, f"'{name}' is not defined{hint}")


def find_callee(cx: Context, expr: syntax.Expr) -> Entity | None:
    """`Context.find`, which also knows a classmethod's `cls`."""
    template = cx.function.template
    if isinstance(expr, syntax.Name) and template is not None and template.owner is not None:
        if find_decorator(template.definition, "classmethod") and expr.name == cx.function.parameters[0].name:
            return template.owner.definition
    return cx.program.find(expr.value, expr.module) if isinstance(expr, Scoped) else cx.find(expr)


def check_call(cx: Context, call: syntax.Call, hint: Type | None) -> Node:
    callee = call.callee
    position = call.position
    entity = find_callee(cx, callee)
    if isinstance(entity, Template):
        intrinsic = INTRINSICS.get(f"{entity.module.name.removeprefix(RUNTIME)}.{entity.name}")
        if intrinsic is not None and entity.module.is_runtime:
            return call_known(cx, intrinsic, entity.name, call, hint)
        return call_template(cx, entity, call.arguments, position, hint)
    if isinstance(entity, Class):
        return _call_class(cx, entity, call, hint)
    if isinstance(entity, Builtin):
        if entity.name == "isinstance":
            return cx.test(call).node
        if entity.name not in BUILTINS:
            raise unknown_name(cx, entity.name, callee.position)
        return call_known(cx, BUILTINS[entity.name], entity.name, call, hint)
    if isinstance(callee, syntax.Subscript) and isinstance(cx.find(callee.owner), Class):
        instance = cx.resolve(callee)
        assert isinstance(instance, Instance)
        if cx.module.is_runtime or not instance.definition.module.is_runtime:
            return construct(cx, instance, call.arguments, position)
        return check_call(cx, syntax.Call(position, callee.owner, call.arguments), instance)
    if entity is None and isinstance(callee, syntax.Attribute):
        return _call_attribute(cx, callee, call, hint)
    return call_value(cx, check_value(cx, callee), call.arguments, position)


def _call_class(cx: Context, definition: Class, call: syntax.Call, hint: Type | None) -> Node:
    # The runtime names its own classes to construct them, as in `Str()`.
    if definition.module.is_runtime and definition.name in BUILTINS and last_name(call) != definition.definition.name:
        return call_known(cx, BUILTINS[definition.name], definition.name, call, hint)
    if definition.variables:
        return construct_generic(cx, definition, call, hint)
    instance = cx.program.instance(definition, [], call.position)
    if not definition.is_enum:
        return construct(cx, instance, call.arguments, call.position)
    if len(call.arguments) != 1 or not instance.has_int_values:
        raise DialectError(call.position, "only an enum of ints can be called, with one int; use a dict")
    steps: list[Node] = []
    value = cx.hold(check_as(cx, call.arguments[0].value, cx.types.integer), steps)
    is_member = cx.boolean(False)
    values = sorted(instance.members.values())
    first = 0
    for index, last in enumerate(values):
        if index + 1 == len(values) or values[index + 1] > last + 1:
            distance = cx.binary(Op.SUB, value, cx.integer(values[first]))
            is_member = cx.either(is_member, cx.binary(Op.ULE, distance, cx.integer(last - values[first])))
            first = index + 1
    steps.append(cx.choose(is_member, cx.nothing(), cx.trap(f"the value is not a {definition.name}", call.position)))
    return cx.sequence(steps, cx.resize(value, instance))


def _call_attribute(cx: Context, callee: syntax.Attribute, call: syntax.Call, hint: Type | None) -> Node:
    name = callee.name
    position = callee.position
    if isinstance(callee.owner, syntax.Call) and last_name(callee.owner) == "super":
        return _call_super(cx, name, call, hint)
    entity = find_callee(cx, callee.owner)
    if isinstance(entity, Builtin) and entity.name == "int":
        return call_named(cx, "operations.int_" + name, call.arguments, position)
    if isinstance(entity, Class):
        instance = cx.program.instance(entity, [], position)
        template = method_of(cx, instance, name)
        if template is None:
            raise no_such_member(instance, name, position)
        return call_on_class(cx, template, call.arguments, position, hint)
    owner = check_value(cx, callee.owner)
    type = owner.type
    if field_of(cx, type, name) is not None or is_property(cx, type, name):
        return call_value(cx, unwrap(cx, read_attribute(cx, owner, name, position), position), call.arguments, position)
    if type.is_integer() and name in ("bit_length", "bit_count", "to_bytes"):
        return call_named(cx, "operations.int_" + name, as_arguments([owner], position) + call.arguments, position)
    if isinstance(type, Instance) and type.choices and not has_attribute(cx, type, name):
        return call_by_choice(cx, owner, name, call.arguments, position)
    if isinstance(type, Instance) and type.definition.module.is_runtime:
        return _call_builtin_method(cx, owner, name, call, hint)
    return call_method(cx, owner, name, call.arguments, position, hint)


def _call_super(cx: Context, name: str, call: syntax.Call, hint: Type | None) -> Node:
    method = cx.function.template
    if method is None or method.owner is None or not cx.function.parameters:
        raise DialectError(call.position, "'super()' belongs in a method")
    base = method.owner.base
    template = None if base is None else method_of(cx, base, name)
    if template is None:
        if name == "__init__" and not call.arguments:
            return cx.nothing()
        raise DialectError(call.position, f"no base of '{method.owner.name}' has '{name}'")
    receiver = cx.function.parameters[0]
    arguments = as_arguments([Get(receiver.type, receiver)], call.position) + call.arguments
    return call_template(cx, template, arguments, call.position, hint)


def _call_builtin_method(cx: Context, owner: Node, name: str, call: syntax.Call, hint: Type | None) -> Node:
    """Where Python overloads a method, the runtime has several."""
    position = call.callee.position
    arguments = call.arguments
    first = arguments[0].value if arguments else None
    if is_builtin(owner.type, "dict") and name in VIEWS:
        if arguments:
            raise DialectError(position, f"'{name}' takes no arguments")
        view = syntax.Call(position, syntax.Attribute(position, Checked(position, owner), name), arguments)
        return snapshot(cx, view, hint)
    if is_builtin(owner.type, "dict") and name in ("get", "pop") and len(arguments) == 2:
        return _get_with_default(cx, owner, name, arguments, position)
    if name == "sort" and any(argument.keyword == "key" for argument in arguments):
        name = "sort_by"
    elif name in ("startswith", "endswith") and isinstance(first, syntax.Display):
        steps: list[Node] = []
        held = cx.hold(owner, steps)
        found = cx.boolean(False)
        for item in first.items:
            found = cx.either(found, call_method(cx, held, name, [Argument("", item)] + arguments[1:], position, None))
        return cx.sequence(steps, found)
    elif first is not None and not owner.type.arguments and not arguments[0].keyword:
        template = method_of(cx, owner.type, name)
        wanted = [] if template is None else cx.program.signature(template).arguments[1:2]
        value = cx.check(first, wanted[0] if wanted else None)
        name = twin_method(cx, owner.type, name, value.type)
        arguments = as_arguments([value], first.position) + arguments[1:]
    return call_method(cx, owner, name, arguments, position, hint)


def _get_with_default(cx: Context, owner: Node, name: str, arguments: list[Argument], position: int) -> Node:
    wanted = owner.type.arguments[1]
    steps: list[Node] = []
    owner = cx.hold(owner, steps)
    key = cx.hold(cx.check(arguments[0].value, owner.type.arguments[0]), steps)
    default = cx.hold(cx.check(arguments[1].value, wanted), steps)
    common = common_type(cx, [Const(wanted, 0), default], None, position)
    if common is wanted:
        return cx.sequence(steps, invoke(cx, owner, name + "_or", [key, default], position))
    found = cx.hold(invoke(cx, owner, "get" if name == "get" else "pop_or_none", [key], position), steps)
    if wanted.kind is Kind.OPTIONAL:
        raise DialectError(position, f"the default must be '{wanted.name}'")
    present = coerce(cx, payload(cx, found), common, position)
    return cx.sequence(steps, cx.choose(is_some(cx, found), present, coerce(cx, default, common, position)))
