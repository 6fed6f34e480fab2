"""Calls: matching arguments to parameters, inferring type variables, and dispatching on a class's tag."""

from typing import Final

from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import coerce, is_builtin, try_coerce, unrefined, widen
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.annotations import MEMORY
from anycc.dialect.model.classes import defines, find_method
from anycc.dialect.model.entities import Class, Template
from anycc.dialect.model.tree import Checked, Const, Function, Label, Node, Scoped, Static
from anycc.dialect.model.types import Instance, Kind, Type
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Argument, Expr, find_decorator, last_name
from anycc.support.suggestions import did_you_mean

_DEEPEST_DEFAULT: Final = 8


def as_arguments(values: list[Node], position: int) -> list[Argument]:
    return [Argument("", Checked(position, value)) for value in values]


def call_builtin(cx: Context, name: str, value: Expr, hint: Type | None = None) -> Node:
    """Python's own `name(value)`, whatever the program has called `name`."""
    position = value.position
    callee = Scoped(position, syntax.Name(position, name), cx.program.modules[MEMORY])
    return cx.check(syntax.Call(position, callee, [Argument("", value)]), hint)


def call_runtime(cx: Context, qualified: str, values: list[Node], position: int) -> Node:
    return call_named(cx, qualified, as_arguments(values, position), position)


def call_named(cx: Context, qualified: str, arguments: list[Argument], position: int) -> Node:
    template = cx.program.runtime(qualified)
    assert isinstance(template, Template)
    return call_template(cx, template, arguments, position, None)


def method_of(cx: Context, type: Type, name: str) -> Template | None:
    return find_method(cx.program, type, name) if isinstance(type, Instance) else None


def invoke(cx: Context, receiver: Node, name: str, values: list[Node], position: int) -> Node:
    return call_method(cx, receiver, name, as_arguments(values, position), position, None)


def call_method(
    cx: Context, receiver: Node, name: str, arguments: list[Argument], position: int, hint: Type | None
) -> Node:
    template = method_of(cx, receiver.type, name)
    if template is None:
        raise no_such_member(receiver.type, name, position)
    inherited = method_of(cx, unrefined(receiver).type, name)
    if inherited is not None and (inherited is template or _takes_the_same(cx, inherited, template)):
        receiver = unrefined(receiver)
        template = inherited
    if find_decorator(template.definition, "staticmethod") or find_decorator(template.definition, "classmethod"):
        if is_overridden(receiver.type, name):
            raise DialectError(position, f"'{name}' is static and overridden; make it an ordinary method")
        return cx.sequence([receiver], call_on_class(cx, template, arguments, position, hint))
    arguments = [Argument("", Checked(position, receiver))] + arguments
    return call_template(cx, template, arguments, position, hint, is_overridden(receiver.type, name))


def _takes_the_same(cx: Context, method: Template, override: Template) -> bool:
    return cx.program.signature(method).arguments[1:] == cx.program.signature(override).arguments[1:]


def has_special(cx: Context, type: Type, name: str, position: int) -> bool:
    """For a method that Python does without when a class lacks it."""
    if method_of(cx, type, name) is None and is_overridden(type, name):
        raise DialectError(position, f"only a subclass of '{type.name}' has '{name}'; define it in '{type.name}' too")
    return method_of(cx, type, name) is not None


def call_on_class(cx: Context, template: Template, arguments: list[Argument], position: int, hint: Type | None) -> Node:
    if find_decorator(template.definition, "classmethod"):
        assert template.owner is not None
        if template.owner.definition.subclasses:
            raise DialectError(position, "a class with subclasses cannot have a classmethod; use a staticmethod")
        arguments = as_arguments([cx.nothing()], position) + arguments
    return call_template(cx, template, arguments, position, hint)


def no_such_member(type: Type, name: str, position: int) -> DialectError:
    known: list[str] = []
    owner = type.plain if isinstance(type, Instance) else None
    while owner is not None:
        known.extend(list(owner.fields) + list(owner.definition.methods) + list(owner.members))
        owner = owner.base
    if name.startswith("__"):
        return DialectError(position, f"'{type.name}' does not support this operation: it has no '{name}'")
    return DialectError(position, f"'{type.name}' has no '{name}' in the dialect{did_you_mean(name, known)}")


def is_overridden(type: Type, name: str) -> bool:
    if not isinstance(type, Instance) or not type.definition.subclasses or name == "__init__":
        return False
    return any(defines(subclass, name) for subclass in type.definition.descendants()[1:])


def call_template(
    cx: Context, template: Template, arguments: list[Argument], position: int, hint: Type | None, virtual: bool = False
) -> Node:
    function, values, steps = prepare_call(cx, template, arguments, position, hint)
    callee = dispatcher(cx, function) if virtual else function
    return cx.sequence(
        steps, widen(cx, tree.Call(function.result, callee.symbol, values, callee.symbol.foreign is None))
    )


def prepare_call(
    cx: Context, template: Template, arguments: list[Argument], position: int, hint: Type | None
) -> tuple[Function, list[Node], list[Node]]:
    """The function to call, its arguments, and the steps that must come first."""
    signature = cx.program.signature(template)
    slots = _match_arguments(template, arguments, position)
    bindings: dict[str, Type] = {}
    given = _check_arguments(cx, signature, arguments, slots, bindings)
    if signature.is_open and hint is not None:
        from_hint: dict[str, Type] = {}
        cx.types.unify(signature.arguments[-1], hint, from_hint)
        for name, type in from_hint.items():
            bindings.setdefault(name, type)
    steps: list[Node] = []
    if any(slots[index] < slots[index - 1] for index in range(1, len(slots))):
        given = [cx.hold(value, steps) for value in given]
    values: list[Node] = []
    for index, parameter in enumerate(template.definition.parameters):
        if index in slots:
            values.append(given[slots.index(index)])
        else:
            values.append(_default(cx, template, parameter, signature.arguments[index], position))
            cx.types.unify(signature.arguments[index], values[-1].type, bindings)
    if cx.program.substitute(signature, bindings).is_open:
        raise DialectError(position, f"cannot infer the type variables of '{template.name}'; annotate the result")
    function = cx.program.function(template, bindings)
    if function.first_caller is None and function is not cx.function:
        function.first_caller = cx.function
        function.first_call = position
    for index, local in enumerate(function.parameters):
        where = arguments[slots.index(index)].value.position if index in slots else position
        values[index] = _convert_argument(cx, template, values[index], local.type, where)
    return function, values, steps


def _match_arguments(template: Template, arguments: list[Argument], position: int) -> list[int]:
    """The index of each argument's parameter."""
    names = [parameter.name for parameter in template.definition.parameters]
    slots: list[int] = []
    for argument in arguments:
        where = argument.value.position
        if argument.keyword and argument.keyword not in names:
            hint = did_you_mean(argument.keyword, names)
            raise DialectError(where, f"'{template.name}' has no parameter '{argument.keyword}'{hint}")
        slot = names.index(argument.keyword) if argument.keyword else len(slots)
        if slot >= len(names):
            raise DialectError(where, f"too many arguments for '{template.name}'")
        if slot in slots:
            raise DialectError(where, f"'{names[slot]}' is given twice")
        slots.append(slot)
    return slots


def _needs_hint(expr: Expr) -> bool:
    return isinstance(expr, syntax.Lambda) or (isinstance(expr, syntax.Display) and not expr.items)


def _check_arguments(
    cx: Context, signature: Type, arguments: list[Argument], slots: list[int], bindings: dict[str, Type]
) -> list[Node]:
    """Those that have no type of their own wait until the others have bound what they can."""
    if not signature.is_open:
        return [cx.check(argument.value, signature.arguments[slots[index]]) for index, argument in enumerate(arguments)]
    values = [cx.nothing()] * len(arguments)
    for waited in [False, True]:
        for index, argument in enumerate(arguments):
            wanted = signature.arguments[slots[index]]
            if waited == (_needs_hint(argument.value) or wanted.required().kind is Kind.FUNCTION):
                values[index] = cx.check(argument.value, cx.program.substitute(wanted, bindings))
                cx.types.unify(wanted, values[index].type, bindings)
    return values


def _default(cx: Context, template: Template, parameter: syntax.Parameter, type: Type, position: int) -> Node:
    default = parameter.default
    if default is None:
        raise DialectError(position, f"the call of '{template.name}' has no argument for '{parameter.name}'")
    if last_name(default) == "CALLER":
        return cx.site(position)
    if cx.default_depth == _DEEPEST_DEFAULT:
        raise DialectError(default.position, "this default needs itself, or too many others; use a Final")
    cx.default_depth += 1
    value = cx.check(Scoped(default.position, default, template.module), type)
    cx.default_depth -= 1
    if value.type.is_reference() and isinstance(value, (tree.Sequence, tree.Call)) and not isinstance(default, Scoped):
        raise DialectError(default.position, "a default that can change is not in the dialect; use None or a Final")
    return value


def _convert_argument(cx: Context, template: Template, value: Node, type: Type, position: int) -> Node:
    converted = try_coerce(cx, value, type, position)
    if converted is not None:
        return converted
    if template.module.is_runtime and value.type.kind in (Kind.OBJECT, Kind.TUPLE):
        # Python's own methods take any iterable where the runtime's take one container.
        for name in ["list", "set"]:
            if is_builtin(type, name):
                value = call_builtin(cx, name, Checked(position, value), type)
        if is_builtin(type.required(), "bytes") and is_builtin(value.type, "bytearray"):
            value = call_builtin(cx, "bytes", Checked(position, value))
    return coerce(cx, value, type, position)


def call_value(cx: Context, callee: Node, arguments: list[Argument], position: int) -> Node:
    if callee.type.kind is not Kind.FUNCTION:
        raise DialectError(position, f"'{callee.type.name}' cannot be called")
    parameters = callee.type.arguments[:-1]
    if len(arguments) != len(parameters) or any(argument.keyword for argument in arguments):
        raise DialectError(position, f"'{callee.type.name}' takes {len(parameters)} positional arguments")
    values = [callee]
    for argument, type in zip(arguments, parameters):
        values.append(coerce(cx, cx.check(argument.value, type), type, argument.value.position))
    return tree.Call(callee.type.arguments[-1], None, values)


def read_tag(cx: Context, value: Node) -> Node:
    type = value.type.required()
    assert isinstance(type, Instance)
    return tree.Load(cx.types.int32, value) if type.definition.has_tag() else Const(cx.types.int32, 0)


def dispatcher(cx: Context, method: Function) -> Function:
    """The function that calls the right override of `method`: a switch on the tag, whose calls can be inlined."""
    if method.dispatcher is None:
        signature = cx.types.compound(Kind.FUNCTION, [local.type for local in method.parameters] + [method.result])
        made = cx.program.add_function(method.symbol.name + "_virtual", method.module, method.position, signature)
        made.make_body = lambda function: _dispatch(cx.nested(function), method)
        method.dispatcher = made
    return method.dispatcher


def _dispatch(cx: Context, method: Function) -> Node:
    assert method.template is not None and method.template.owner is not None
    owner = method.template.owner
    values: list[Node] = [tree.Get(local.type, local) for local in cx.function.parameters]
    tag = read_tag(cx, values[0])
    labels: dict[Template, Label] = {}
    targets: dict[int, Label] = {}
    steps: list[Node] = []
    for definition in owner.definition.descendants():
        receiver = subclass_instance(cx, definition, owner, method.position)
        template = None if receiver is None else method_of(cx, receiver, method.template.name)
        if template is None or template.owner is None or find_decorator(template.definition, "abstractmethod"):
            continue
        if template not in labels:
            labels[template] = cx.label()
            position = template.definition.position
            _check_defaults(cx, method.template, template)
            arguments = as_arguments([cx.retype(values[0], template.owner)] + values[1:], position)
            result = coerce(cx, call_template(cx, template, arguments, position, None), method.result, position)
            steps.extend([labels[template], tree.Return(cx.types.never, result)])
        targets[definition.tag] = labels[template]
    if not labels:
        return cx.trap("the method is abstract", method.position)
    entries = list(labels.values())
    return cx.block([tree.Switch(cx.types.never, tag, targets, entries[0])] + steps, entries)


def _check_defaults(cx: Context, method: Template, override: Template) -> None:
    """A call takes its defaults from the class that it can see, so an override must not have others."""
    for parameter, other in zip(method.definition.parameters, override.definition.parameters):
        if method is override or parameter.default is None or other.default is None:
            continue
        mine = cx.check(Scoped(parameter.position, parameter.default, method.module))
        theirs = cx.check(Scoped(other.position, other.default, override.module))
        is_same = mine is theirs or (
            isinstance(mine, Const) and isinstance(theirs, Const) and mine.value == theirs.value
        )
        if not (is_same or (isinstance(mine, Static) and isinstance(theirs, Static) and mine.symbol is theirs.symbol)):
            raise DialectError(other.position, f"an override must keep the default of '{parameter.name}'")


def subclass_instance(cx: Context, definition: Class, ancestor: Instance, position: int) -> Instance | None:
    """The type of those objects of `definition` that are also of `ancestor`, if there can be any."""
    inherited = ancestor.ancestor(definition)
    if inherited is not None:
        return inherited
    if not definition.derives_from(ancestor.definition):
        return None
    pattern = cx.program.instance(definition, [cx.types.variable(name) for name in definition.variables], position)
    bindings: dict[str, Type] = {}
    cx.types.unify(pattern.ancestor(ancestor.definition) or pattern, ancestor.plain, bindings)
    instance = cx.program.substitute(pattern, bindings)
    if instance.is_open or not isinstance(instance, Instance):
        raise DialectError(position, f"the base of '{definition.name}' must take all of its type variables")
    return instance if instance.ancestor(ancestor.definition) is ancestor.plain else None
