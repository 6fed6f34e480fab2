"""Python's built-in functions, and the constructors of its built-in classes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from anycc.dialect.check.arithmetic import apply, apply_unary
from anycc.dialect.check.calls import as_arguments as arguments_of
from anycc.dialect.check.calls import call_method, call_named, call_runtime, call_value, invoke
from anycc.dialect.check.comparisons import compare, hash_value, literal_text, truth
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import check_as, check_value, coerce, common_type, is_builtin, unwrap
from anycc.dialect.check.enums import distinct_members
from anycc.dialect.check.formatting import check_formatted, check_print, to_text
from anycc.dialect.check.iteration import collect, item_hint, iterate, make_list, new_container, snapshot
from anycc.dialect.check.objects import construct
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.entities import Class
from anycc.dialect.model.tree import Checked, Const, Node
from anycc.dialect.model.types import Kind, Type
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Argument, Expr
from anycc.ir.ops import Op


@dataclass(eq=False, slots=True)
class Request:
    """A call of the function `name`. `values` are its positional arguments."""

    cx: Context
    name: str
    call: syntax.Call
    values: list[Expr]
    hint: Type | None

    def keyword(self, name: str) -> Expr | None:
        for argument in self.call.arguments:
            if argument.keyword == name:
                return argument.value
        return None


@dataclass(frozen=True)
class Known:
    """A function that the front end compiles itself, and the arguments that it takes."""

    compile: Callable[[Request], Node]
    fewest: int = 1
    most: int = 1
    keywords: str = ""


def call_known(cx: Context, known: Known, name: str, call: syntax.Call, hint: Type | None) -> Node:
    values = [argument.value for argument in call.arguments if not argument.keyword]
    if not known.fewest <= len(values) <= known.most:
        raise DialectError(call.position, f"wrong number of arguments for '{name}'")
    for argument in call.arguments:
        if argument.keyword and argument.keyword not in known.keywords.split(" "):
            raise DialectError(argument.value.position, f"'{name}' takes no '{argument.keyword}' in the dialect")
    return known.compile(Request(cx, name, call, values, hint))


def _length(request: Request) -> Node:
    cx = request.cx
    position = request.call.position
    entity = cx.find(request.values[0])
    if isinstance(entity, Class) and entity.is_enum:
        return cx.integer(len(distinct_members(cx.program.instance(entity, [], position))))
    value = check_value(cx, request.values[0])
    text = literal_text(value)
    if text is not None:
        return cx.integer(len(text))
    if value.type.kind is Kind.TUPLE:
        return cx.sequence([value], cx.integer(len(value.type.arguments)))
    length = invoke(cx, value, "__len__", [], position)
    if isinstance(length, tree.Call) and length.callee is not None:
        length.is_length = cx.program.functions[length.callee].module.is_runtime
    return length


def _ordinal(request: Request) -> Node:
    cx = request.cx
    position = request.call.position
    expr = request.values[0]
    if isinstance(expr, syntax.Subscript) and not isinstance(expr.index, syntax.Slice):
        owner = check_value(cx, expr.owner)
        if is_builtin(owner.type, "str"):
            return call_method(cx, owner, "code_at", [Argument("", expr.index)], expr.position, None)
        expr = syntax.Subscript(expr.position, Checked(position, owner), expr.index)
    value = check_value(cx, expr)
    text = literal_text(value)
    if text is not None and len(text) == 1:
        return cx.integer(ord(text))
    return call_runtime(cx, "operations.ord_of", [value], position)


def _character(request: Request) -> Node:
    return call_named(request.cx, "operations.chr_of", request.call.arguments, request.call.position)


def _integer(request: Request) -> Node:
    cx = request.cx
    position = request.call.position
    value = check_value(cx, request.values[0]) if request.values else cx.integer(0)
    if value.type.is_integer():
        return coerce(cx, value, cx.types.integer, position)
    if value.type.kind is Kind.FLOAT:
        return call_runtime(cx, "operations.int_from_float", [value], position)
    if not is_builtin(value.type, "str"):
        value = invoke(cx, value, "decode", [], position)
    arguments = arguments_of([value], position) + request.call.arguments[1:]
    return call_named(cx, "operations.int_from_str", arguments, position)


def _real(request: Request) -> Node:
    cx = request.cx
    value = check_value(cx, request.values[0])
    if value.type.is_number():
        return coerce(cx, value, cx.types.real, request.call.position)
    return call_runtime(cx, "operations.float_from_str", [value], request.call.position)


def _boolean(request: Request) -> Node:
    return request.cx.test(request.values[0]).node if request.values else request.cx.boolean(False)


def _text(request: Request) -> Node:
    cx = request.cx
    value = cx.check(request.values[0]) if request.values else cx.program.literal("")
    return to_text(cx, value, request.name == "repr", request.call.position)


def _in_base(request: Request) -> Node:
    position = request.call.position
    spec = syntax.Text(position, "#" + ("x" if request.name == "hex" else request.name[0]))
    return check_formatted(request.cx, [syntax.Field(position, request.values[0], "", spec)], position)


def _absolute(request: Request) -> Node:
    cx = request.cx
    position = request.call.position
    steps: list[Node] = []
    value = cx.hold(apply_unary(cx, "+", check_value(cx, request.values[0]), position), steps)
    negated = apply(cx, "-", cx.integer(0), value, position)
    return cx.sequence(steps, cx.choose(compare(cx, "<=", value, cx.integer(0), position), negated, value))


def _quotient_and_remainder(request: Request) -> Node:
    cx = request.cx
    steps: list[Node] = []
    a = cx.hold(check_value(cx, request.values[0]), steps)
    b = cx.hold(check_value(cx, request.values[1]), steps)
    position = request.call.position
    return cx.sequence(steps, cx.pack([apply(cx, "//", a, b, position), apply(cx, "%", a, b, position)]))


def _extreme(request: Request) -> Node:
    cx = request.cx
    position = request.call.position
    better = "<" if request.name == "min" else ">"
    if len(request.values) == 1:
        return _extreme_of(request, request.values[0], better)
    values = [check_value(cx, value) for value in request.values]
    common = common_type(cx, values, None, position)
    if request.keyword("key") is not None:
        return _extreme_of(request, Checked(position, make_list(cx, values, common, position)), better)
    steps: list[Node] = []
    held = [cx.hold(coerce(cx, value, common, position), steps) for value in values]
    best = held[0]
    for value in held[1:]:
        best = cx.hold(cx.choose(compare(cx, better, value, best, position), value, best), steps)
    return cx.sequence(steps, best)


def _extreme_of(request: Request, source: Expr, better: str) -> Node:
    cx = request.cx
    position = request.call.position
    iteration = iterate(cx, source)
    steps: list[Node] = []
    item = cx.hold(iteration.item, iteration.body)
    rank = item
    key = request.keyword("key")
    if key is not None:
        wanted = cx.types.compound(Kind.FUNCTION, [item.type, cx.types.variable("_")])
        function = cx.hold(cx.check(key, wanted), steps)
        rank = cx.hold(call_value(cx, function, arguments_of([item], position), position), iteration.body)
    fallback = _fallback(request, request.keyword("default"), item, steps)
    common = common_type(cx, [item, fallback], None, position)
    found = cx.scratch(cx.boolean(False), steps)
    best = cx.scratch(Const(common, 0), steps)
    best_rank = cx.scratch(Const(rank.type, 0), steps)
    updates = [
        cx.set(found, cx.boolean(True)),
        cx.set(best, coerce(cx, item, common, position)),
        cx.set(best_rank, rank),
    ]
    wins = cx.either(cx.negate(found), compare(cx, better, rank, best_rank, position))
    iteration.body.append(cx.when(wins, cx.block(updates, [])))
    return cx.sequence(steps + [iteration.loop], cx.choose(found, best, coerce(cx, fallback, common, position)))


def _fallback(request: Request, default: Expr | None, item: Node, steps: list[Node]) -> Node:
    cx = request.cx
    if default is None:
        return cx.trap(f"'{request.name}' has no item to give", request.call.position)
    return cx.hold(cx.check(default, item.type), steps)


def _first(request: Request) -> Node:
    cx = request.cx
    position = request.call.position
    source = request.values[0]
    if isinstance(source, syntax.Call) and syntax.last_name(source) == "iter" and len(source.arguments) == 1:
        source = source.arguments[0].value
    elif not isinstance(source, (syntax.Comprehension, syntax.Call)):
        raise DialectError(position, "'next' takes only a generator expression that is written in place")
    iteration = iterate(cx, source)
    steps: list[Node] = []
    fallback = _fallback(request, request.values[1] if len(request.values) > 1 else None, iteration.item, steps)
    common = common_type(cx, [iteration.item, fallback], None, position)
    found = cx.scratch(cx.boolean(False), steps)
    first = cx.scratch(Const(common, 0), steps)
    iteration.body.append(cx.set(first, coerce(cx, iteration.item, common, position)))
    iteration.body.extend([cx.set(found, cx.boolean(True)), cx.jump(iteration.done)])
    return cx.sequence(steps + [iteration.loop], cx.choose(found, first, coerce(cx, fallback, common, position)))


def _sum(request: Request) -> Node:
    cx = request.cx
    position = request.call.position
    iteration = iterate(cx, request.values[0])
    start = cx.check(request.values[1]) if len(request.values) > 1 else cx.integer(0)
    item = unwrap(cx, iteration.item, position)
    total = cx.scratch(coerce(cx, start, common_type(cx, [start, item], None, position), position), iteration.prelude)
    iteration.body.append(cx.set(total, apply(cx, "+", total, item, position)))
    return cx.sequence([iteration.loop], total)


def _any_or_all(request: Request) -> Node:
    cx = request.cx
    source = request.values[0]
    if isinstance(source, syntax.Comprehension) and source.kind == "tuple":
        holds = syntax.Unary(source.position, "not", syntax.Unary(source.position, "not", source.item))
        source = syntax.Comprehension(source.position, "tuple", holds, source.clauses)
    iteration = iterate(cx, source)
    is_any = request.name == "any"
    steps: list[Node] = []
    result = cx.scratch(cx.boolean(not is_any), steps)
    test = truth(cx, iteration.item, source.position)
    settled = cx.block([cx.set(result, cx.boolean(is_any)), cx.jump(iteration.done)], [])
    iteration.body.append(cx.when(test if is_any else cx.negate(test), settled))
    return cx.sequence(steps + [iteration.loop], result)


def _sorted(request: Request) -> Node:
    cx = request.cx
    steps: list[Node] = []
    items = cx.hold(collect(cx, "list", request.values[0], request.hint), steps)
    method = "sort" if request.keyword("key") is None else "sort_by"
    steps.append(call_method(cx, items, method, request.call.arguments[1:], request.call.position, None))
    return cx.sequence(steps, items)


def _container(request: Request) -> Node:
    cx = request.cx
    position = request.call.position
    wanted = item_hint(cx, request.name, request.hint)
    if not request.values:
        return new_container(cx, request.name, common_type(cx, [], wanted, position), position)
    source = request.values[0]
    if isinstance(source, (syntax.Name, syntax.Attribute, Checked)) and not isinstance(cx.find(source), Class):
        value = check_value(cx, source)
        is_wanted = wanted is None or wanted.is_open or wanted is item_hint(cx, request.name, value.type)
        if is_builtin(value.type, request.name) and (is_wanted or request.name == "dict"):
            return invoke(cx, value, "copy", [], position)
        source = Checked(source.position, value)
    return collect(cx, request.name, source, request.hint)


def _byte_string(request: Request) -> Node:
    cx = request.cx
    position = request.call.position
    if not request.values:
        is_bytes = request.name == "bytes"
        return (
            cx.program.literal("", True)
            if is_bytes
            else construct(cx, cx.program.builtin_type("bytearray", []), [], position)
        )
    integers = cx.program.builtin_type("list", [cx.types.integer])
    value = check_value(cx, request.values[0], integers)
    if len(request.values) > 1:
        value = call_method(cx, value, "encode", request.call.arguments[1:], position, None)
    source = "int" if value.type.is_integer() else value.type.name
    if source not in ("int", "bytes", "bytearray"):
        source = "list"
    return call_runtime(cx, f"operations.{request.name}_from_{source}", [value], position)


def _as_list(request: Request) -> Node:
    return snapshot(request.cx, request.call, request.hint)


def _hash(request: Request) -> Node:
    return hash_value(request.cx, request.cx.check(request.values[0]), request.call.position)


def _address(request: Request) -> Node:
    value = request.cx.check(request.values[0])
    if value.type.kind is Kind.NONE:
        return request.cx.integer(0)
    if not value.type.is_reference():
        raise DialectError(request.call.position, f"'{value.type.name}' is a value, so it has no address")
    return request.cx.resize(value, request.cx.types.integer, False)


def _power(request: Request) -> Node:
    cx = request.cx
    return apply(
        cx, "**", check_value(cx, request.values[0]), check_value(cx, request.values[1]), request.call.position
    )


def integer_operation(request: Request, op: Op) -> Node:
    cx = request.cx
    values = [check_as(cx, value, cx.types.integer) for value in request.values]
    if len(values) == 1:
        return tree.Operation(cx.types.integer, op, values)
    if op is Op.SHL or op is Op.SHR:
        values[1] = cx.binary(Op.AND, values[1], cx.integer(63))
    return cx.binary(op, values[0], values[1])


_MANY: Final = 100
BUILTINS: Final = {
    "len": Known(_length),
    "ord": Known(_ordinal),
    "chr": Known(_character),
    "int": Known(_integer, 0, 2, "base"),
    "float": Known(_real),
    "bool": Known(_boolean, 0),
    "str": Known(_text, 0),
    "repr": Known(_text),
    "hex": Known(_in_base),
    "oct": Known(_in_base),
    "bin": Known(_in_base),
    "abs": Known(_absolute),
    "pow": Known(_power, 2, 2),
    "divmod": Known(_quotient_and_remainder, 2, 2),
    "min": Known(_extreme, 1, _MANY, "key default"),
    "max": Known(_extreme, 1, _MANY, "key default"),
    "next": Known(_first, 1, 2),
    "sum": Known(_sum, 1, 2),
    "any": Known(_any_or_all),
    "all": Known(_any_or_all),
    "sorted": Known(_sorted, 1, 1, "key reverse"),
    "list": Known(_container, 0),
    "set": Known(_container, 0),
    "dict": Known(_container, 0),
    "bytes": Known(_byte_string, 0, 2),
    "bytearray": Known(_byte_string, 0, 2),
    "range": Known(_as_list, 1, 3),
    "enumerate": Known(_as_list, 1, 2, "start"),
    "zip": Known(_as_list, 1, _MANY, "strict"),
    "reversed": Known(_as_list),
    "print": Known(lambda request: check_print(request.cx, request.call), 0, _MANY, "sep end file flush"),
    # For the methods that the front end writes, and for the runtime under other names.
    "__hash__": Known(_hash),
    "__address__": Known(_address),
}
