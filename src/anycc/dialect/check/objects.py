"""Making objects, reading and writing their attributes, and testing their classes."""

from anycc.dialect.check.calls import (
    call_builtin,
    call_method,
    call_runtime,
    invoke,
    method_of,
    no_such_member,
    prepare_call,
    read_tag,
    subclass_instance,
)
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import (
    coerce,
    common_type,
    is_builtin,
    is_some,
    known_anyway,
    unnarrowed,
    unrefined,
    widen,
)
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.classes import all_fields, field_type, find_field
from anycc.dialect.model.entities import Class, Entity
from anycc.dialect.model.initialisers import runs_every_base
from anycc.dialect.model.tree import Checked, Const, Load, Node
from anycc.dialect.model.types import Field, Instance, Kind, Type, is_subtype
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Argument, Expr, find_decorator
from anycc.ir.ops import Op


def construct(cx: Context, instance: Instance, arguments: list[Argument], position: int) -> Node:
    definition = instance.definition
    cx.function.layouts.append(instance)
    steps: list[Node] = []
    made = cx.hold(tree.Allocate(instance), steps)
    if definition.has_tag():
        steps.append(tree.Store(cx.types.none, made, Const(cx.types.int32, definition.tag)))
    for place in all_fields(cx.program, instance):
        if place.flag is not None:
            steps.append(tree.Store(cx.types.none, made, cx.boolean(False), place.flag))
    template = method_of(cx, instance, "__init__")
    if template is None:
        if arguments:
            raise DialectError(position, f"'{definition.name}' takes no arguments")
        return cx.sequence(steps, made)
    receiver = Argument("", Checked(position, made))
    function, values, first = prepare_call(cx, template, [receiver] + arguments, position, None)
    steps.extend(first)
    root = cx.program.instance(definition.root(), [], position) if not definition.root().variables else instance
    if is_builtin(root, "Exception") and not runs_every_base(definition):
        values = [cx.hold(value, steps) for value in values]
        positional = values[1 : 1 + sum(1 for argument in arguments if not argument.keyword)]
        steps.append(_describe_exception(cx, cx.retype(made, root), positional, position))
    steps.append(tree.Call(function.result, function.symbol, values))
    return cx.sequence(steps, made)


def _describe_exception(cx: Context, error: Node, arguments: list[Node], position: int) -> Node:
    """Until `Exception.__init__` gives it another, an exception's text is that of its positional arguments."""
    if not all(value.type.required().is_number() or is_builtin(value.type.required(), "str") for value in arguments):
        return invoke(cx, error, "leave_without_text", [], position)
    if not arguments:
        return invoke(cx, error, "__init__", [], position)
    shown = Checked(position, arguments[0] if len(arguments) == 1 else cx.pack(arguments))
    return invoke(cx, error, "__init__", [call_builtin(cx, "str", shown)], position)


def construct_generic(cx: Context, definition: Class, call: syntax.Call, hint: Type | None) -> Node:
    """The type arguments come from the type that is wanted, or else from the constructor's arguments."""
    variables = [cx.types.variable(name) for name in definition.variables]
    pattern = cx.program.instance(definition, variables, call.position)
    bindings: dict[str, Type] = {}
    wanted = None if hint is None else hint.required()
    if isinstance(wanted, Instance) and definition.derives_from(wanted.definition):
        cx.types.unify(pattern.ancestor(wanted.definition) or pattern, wanted, bindings)
    arguments = call.arguments
    template = method_of(cx, pattern, "__init__")
    if len(bindings) < len(variables) and template is not None:
        signature = cx.program.signature(template)
        names = [parameter.name for parameter in template.definition.parameters]
        arguments = []
        for index, argument in enumerate(call.arguments):
            slot = min(names.index(argument.keyword) if argument.keyword in names else index + 1, len(names) - 1)
            value = cx.check(argument.value, cx.program.substitute(signature.arguments[slot], bindings))
            cx.types.unify(signature.arguments[slot], value.type, bindings)
            arguments.append(Argument(argument.keyword, Checked(argument.value.position, value)))
    instance = cx.program.substitute(pattern, bindings)
    if instance.is_open or not isinstance(instance, Instance):
        raise DialectError(call.position, f"cannot infer the type arguments; write '{definition.name}[...](...)'")
    return construct(cx, instance, arguments, call.position)


def field_of(cx: Context, type: Type, name: str) -> Field | None:
    if not isinstance(type, Instance) or type.kind is Kind.ENUM:
        return None
    place = find_field(cx.program, type, name)
    if place is not None and type.plain not in cx.function.layouts:
        cx.function.layouts.append(type.plain)
    return place


def has_attribute(cx: Context, type: Type, name: str) -> bool:
    return field_of(cx, type, name) is not None or method_of(cx, type, name) is not None


def read_attribute(cx: Context, owner: Node, name: str, position: int) -> Node:
    """A field or a property."""
    if field_of(cx, unrefined(owner).type, name) is field_of(cx, owner.type, name) is not None:
        owner = unrefined(owner)
    type = owner.type
    if not isinstance(type, Instance):
        raise no_such_member(type, name, position)
    place = field_of(cx, type, name)
    steps: list[Node] = []
    if place is not None:
        if place.flag is not None:
            owner = cx.hold(owner, steps)
            is_assigned = Load(cx.types.boolean, owner, place.flag)
            steps.append(cx.trap_unless(is_assigned, f"the field '{name}' has not been assigned", position))
        load = Load(field_type(cx.program, type, place, position), owner, place)
        return cx.sequence(steps, widen(cx, cx.program.fold(load) if type.definition.is_frozen else load))
    if name == "__class__":
        return widen(cx, read_tag(cx, owner))
    if is_property(cx, type, name):
        return invoke(cx, owner, name, [], position)
    if not type.choices:
        raise no_such_member(type, name, position)
    held = cx.hold(owner, steps)
    values = [read_attribute(cx, cx.retype(held, choice), name, position) for choice in type.choices]
    return cx.sequence(steps, by_choice(cx, held, values, position))


def is_property(cx: Context, type: Type, name: str) -> bool:
    template = method_of(cx, type, name)
    return template is not None and find_decorator(template.definition, "property") is not None


def by_choice(cx: Context, held: Node, values: list[Node], position: int) -> Node:
    """Of one value for each class that `held` may have, the right one."""
    assert isinstance(held.type, Instance)
    common = common_type(cx, values, None, position)
    result = coerce(cx, values[-1], common, position)
    for index in reversed(range(len(values) - 1)):
        test = has_class(cx, held, held.type.choices[index].definition)
        result = cx.choose(test, coerce(cx, values[index], common, position), result)
    return result


def call_by_choice(cx: Context, owner: Node, name: str, arguments: list[Argument], position: int) -> Node:
    assert isinstance(owner.type, Instance)
    steps: list[Node] = []
    held = cx.hold(owner, steps)
    results = [call_method(cx, cx.retype(held, type), name, arguments, position, None) for type in owner.type.choices]
    return cx.sequence(steps, by_choice(cx, held, results, position))


def write_attribute(cx: Context, owner: Node, name: str, value: Node, position: int) -> Node:
    """`owner` has been held."""
    type = owner.type
    place = field_of(cx, type, name)
    if place is None:
        if isinstance(type, Instance) and type.choices and method_of(cx, type, name + "=") is None:
            stores = [write_attribute(cx, cx.retype(owner, choice), name, value, position) for choice in type.choices]
            return by_choice(cx, owner, stores, position)
        if method_of(cx, type, name + "=") is None:
            raise DialectError(position, f"'{type.name}' has no field '{name}'; assign it in '__init__' first")
        return invoke(cx, owner, name + "=", [value], position)
    assert isinstance(type, Instance)
    steps: list[Node] = []
    value = coerce(cx, value, field_type(cx.program, type, place, position), position)
    if cx.program.options.checked and not cx.module.is_runtime:
        value = cx.hold(value, steps)
        steps.append(check_references(cx, owner, value, cx.site(position), position))
    store = tree.Store(cx.types.none, owner, value, place)
    if place.flag is None:
        return cx.sequence(steps, store)
    return cx.sequence(steps + [store], tree.Store(cx.types.none, owner, cx.boolean(True), place.flag))


def check_references(cx: Context, holder: Node, value: Node, site: Node, position: int) -> Node:
    """The checked build's barrier, for each reference in a value that has been held."""
    type = value.type.required()
    if type.kind is Kind.TUPLE:
        members = [cx.member(cx.retype(value, type), index) for index in range(len(type.arguments))]
        return cx.block([check_references(cx, holder, member, site, position) for member in members], [])
    if (type.kind is not Kind.OBJECT and type.kind is not Kind.FUNCTION) or is_builtin(type, "Pointer"):
        return cx.nothing()
    anything = cx.program.builtin_type("bytes", [])
    reference = tree.Extract(anything, value, len(type.parts) - 1)
    return call_runtime(cx, "heap.check_store", [cx.retype(holder, anything), reference, site], position)


def has_class(cx: Context, value: Node, definition: Class) -> Node:
    """Of an object that is not None."""
    tag = read_tag(cx, value)
    first = Const(tag.type, definition.tag)
    if definition.tag == definition.last_tag:
        return cx.binary(Op.EQ, tag, first)
    return cx.binary(Op.ULE, cx.binary(Op.SUB, tag, first), Const(tag.type, definition.last_tag - definition.tag))


def find_class(cx: Context, expr: Expr) -> Entity:
    """A class, or the builtin `int`, `bool`, `float` or `tuple`."""
    entity = cx.find(expr)
    if entity is None or not (isinstance(entity, Class) or entity.name in ("int", "bool", "float", "tuple")):
        what = "the dialect has only the program's own exceptions" if entity and entity.name.endswith("Error") else ""
        raise DialectError(expr.position, what or "expected the name of a class")
    return entity


def narrow_to(cx: Context, type: Type, entity: Entity, position: int) -> Type | None:
    """What a value of `type` is once it is known to be of that class; None if it cannot be."""
    type = type.required()
    if not isinstance(entity, Class):
        return (
            type if type.name.partition("[")[0] == entity.name or (entity.name == "int" and type.is_integer()) else None
        )
    if not isinstance(type, Instance):
        return None
    found: list[Instance] = []
    for choice in type.alternatives():
        narrower = subclass_instance(cx, entity, choice, position)
        if narrower is not None:
            found.append(choice if is_subtype(choice, narrower) else narrower)
    return cx.types.one_of(found)


def is_instance(cx: Context, value: Node, entity: Entity, position: int) -> Node:
    """`value` has been held."""
    value = unnarrowed(value)
    narrower = narrow_to(cx, value.type, entity, position)
    if narrower is None:
        return known_anyway(cx, value, False)
    present = is_some(cx, value) if value.type.kind is Kind.OPTIONAL else cx.boolean(True)
    if narrower is value.type.required() or not isinstance(entity, Class):
        return present
    return cx.both(present, has_class(cx, value, entity))
