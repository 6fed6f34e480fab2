"""An enum's members at run time: their names and values, and the member that has a value."""

from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import coerce, common_type
from anycc.dialect.model import tree
from anycc.dialect.model.tree import Const, Label, Node
from anycc.dialect.model.types import Instance, Kind


def distinct_members(enum: Instance) -> dict[int, str]:
    """The first name of each value; later ones are aliases."""
    names: dict[int, str] = {}
    for name, value in enum.members.items():
        names.setdefault(value, name)
    return names


def look_up(cx: Context, key: Node, table: dict[int, Node], name: str, position: int) -> Node:
    """`table[key]`, through a function that is made once for each `name`."""
    if isinstance(key, Const) and key.value in table:
        return table[key.value]
    function = cx.program.tables.get(name)
    if function is None:
        result = common_type(cx, list(table.values()), None, position)
        signature = cx.types.compound(Kind.FUNCTION, [key.type, result])
        function = cx.program.add_function(name, cx.module, position, signature)
        cx.program.tables[name] = function
        targets: dict[int, Label] = {case: cx.label() for case in table}
        parameter = function.parameters[0]
        steps: list[Node] = [tree.Switch(cx.types.never, tree.Get(key.type, parameter), targets, targets[min(table)])]
        for case, value in table.items():
            steps.extend(
                [targets[case], tree.Return(cx.types.never, coerce(cx.nested(function), value, result, position))]
            )
        function.body = cx.block(steps, list(targets.values()))
    return tree.Call(function.result, function.symbol, [key], False)


def member_name(cx: Context, member: Node, enum: Instance, position: int) -> Node:
    names: dict[int, Node] = {value: cx.program.literal(name) for value, name in distinct_members(enum).items()}
    return look_up(cx, member, names, f"{enum.name}_name_{enum.serial}", position)


def member_value(cx: Context, member: Node, enum: Instance, position: int) -> Node:
    if enum.has_int_values:
        return cx.resize(member, cx.types.integer)
    constants = enum.definition.constants
    values = {index: cx.program.constant(constants[name]) for index, name in distinct_members(enum).items()}
    return look_up(cx, member, values, f"{enum.name}_value_{enum.serial}", position)
