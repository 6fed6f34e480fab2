"""F-strings, `str` and `repr`."""

from anycc.dialect.check.calls import call_runtime, has_special, invoke, method_of
from anycc.dialect.check.comparisons import literal_text
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import coerce, is_builtin, is_some, payload, stored, unnarrowed
from anycc.dialect.check.enums import member_name, member_value
from anycc.dialect.errors import DialectError
from anycc.dialect.model.tree import Node
from anycc.dialect.model.types import Instance, Kind
from anycc.dialect.parse import syntax


def check_formatted(cx: Context, pieces: list[syntax.Expr], position: int) -> Node:
    steps: list[Node] = []
    additions: list[Node] = []
    for piece in pieces:
        value = stored(cx.check(piece.value if isinstance(piece, syntax.Field) else piece), piece.position)
        spec: Node | None = None
        if isinstance(piece, syntax.Field):
            if piece.conversion not in ("", "r", "s"):
                raise DialectError(piece.position, "the dialect's f-strings have only the conversions '!r' and '!s'")
            if piece.conversion:
                value = to_text(cx, value, piece.conversion == "r", piece.position)
            spec = None if piece.spec is None else cx.check(piece.spec)
        elif is_builtin(value.type, "bytes"):
            raise DialectError(piece.position, "a bytes literal cannot be joined to a str")
        if len(pieces) == 1 and spec is None:
            return to_text(cx, value, False, position)
        additions.append(_addition(cx, value, spec, steps, piece.position))
    return _finish(cx, steps, additions, position)


def concatenate(cx: Context, values: list[Node], position: int) -> Node:
    """`str` of each, in a row."""
    steps: list[Node] = []
    return _finish(cx, steps, [_addition(cx, value, None, steps, position) for value in values], position)


def _finish(cx: Context, steps: list[Node], additions: list[Node], position: int) -> Node:
    return cx.sequence(steps + additions, call_runtime(cx, "formatting.finish", [], position))


def _addition(cx: Context, value: Node, spec: Node | None, steps: list[Node], position: int) -> Node:
    """The runtime has one buffer, so whatever might use it is evaluated first, in `steps`."""
    if spec is None and unnarrowed(value).type.kind is Kind.OPTIONAL:
        value = unnarrowed(value)
    if value.type.is_integer() and (spec is not None or value.type.kind is not Kind.BOOL):
        value = coerce(cx, value, cx.types.integer, position)
    elif not value.type.is_number():
        value = to_text(cx, value, False, position)
    values = [cx.hold(value, steps)]
    if spec is None:
        return call_runtime(cx, f"formatting.add_{value.type.name}", values, position)
    return call_runtime(cx, f"formatting.add_{value.type.name}_as", values + [cx.hold(spec, steps)], position)


def to_text(cx: Context, value: Node, as_repr: bool, position: int) -> Node:
    if unnarrowed(value).type.kind is Kind.OPTIONAL:
        value = unnarrowed(value)
    type = value.type
    if is_builtin(type, "str") and not as_repr:
        return value
    if type.is_number() and not (as_repr and type.kind is Kind.ENUM):
        return concatenate(cx, [value], position)
    if not as_repr and has_special(cx, type, "__str__", position):
        return invoke(cx, value, "__str__", [], position)
    if method_of(cx, type, "__repr__") is not None:
        return invoke(cx, value, "__repr__", [], position)
    program = cx.program
    steps: list[Node] = []
    value = cx.hold(value, steps)
    if type.kind is Kind.NONE:
        return cx.sequence(steps, program.literal("None"))
    if type.kind is Kind.OPTIONAL:
        text = to_text(cx, payload(cx, value), as_repr, position)
        return cx.sequence(steps, cx.choose(is_some(cx, value), text, program.literal("None")))
    pieces: list[Node] = []
    if type.kind is Kind.TUPLE:
        for index in range(len(type.arguments)):
            pieces.extend(
                [program.literal(", " if index else "("), to_text(cx, cx.member(value, index), True, position)]
            )
        pieces.append(program.literal("()" if not pieces else ",)" if len(type.arguments) == 1 else ")"))
    elif isinstance(type, Instance) and type.kind is Kind.ENUM:
        pieces = [program.literal(f"{'<' if as_repr else ''}{type.name}."), member_name(cx, value, type, position)]
        if as_repr:
            pieces.extend([program.literal(": "), to_text(cx, member_value(cx, value, type, position), True, position)])
            pieces.append(program.literal(">"))
    else:
        raise DialectError(position, f"'{type.name}' has no text; give it a '__str__' or a '__repr__'")
    return cx.sequence(steps, concatenate(cx, pieces, position))


def check_print(cx: Context, call: syntax.Call) -> Node:
    steps: list[Node] = []
    values: list[Node] = []
    options: dict[str, Node] = {"sep": cx.program.literal(" "), "end": cx.program.literal("\n")}
    for argument in call.arguments:
        if argument.keyword and argument.keyword not in options:
            raise DialectError(argument.value.position, "'print' takes only 'sep' and 'end'; see 'system.write_stderr'")
        value = cx.hold(stored(cx.check(argument.value), argument.value.position), steps)
        if argument.keyword:
            options[argument.keyword] = value
        else:
            values.append(value)
    pieces: list[Node] = []
    for index, value in enumerate(values):
        pieces.extend([options["sep"], value] if index else [value])
    if literal_text(options["end"]) != "":
        pieces.append(options["end"])
    text = concatenate(cx, pieces, call.position)
    return cx.sequence(steps, call_runtime(cx, "output.print_text", [text], call.position))
