"""Loops over containers, `range`, `enumerate`, `zip` and `reversed`, and comprehensions. None makes an iterator."""

from dataclasses import dataclass, field
from typing import Final

from anycc.dialect.check.arithmetic import apply, offset_pointer
from anycc.dialect.check.calls import as_arguments, invoke, method_of
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import check_as, check_value, coerce, common_type, is_builtin
from anycc.dialect.check.enums import distinct_members
from anycc.dialect.check.objects import construct, write_attribute
from anycc.dialect.check.places import assign
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.entities import Builtin, Class
from anycc.dialect.model.tree import Checked, Const, Label, Node
from anycc.dialect.model.types import Instance, Kind, Type
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Expr
from anycc.ir.ops import Op

VIEWS: Final = ("keys", "values", "items")
_MOST_UNLISTED: Final = 6  # A loop over a list display of up to this many items makes no list.
_LARGEST_JOINED_ARRAY: Final = 256  # A list display up to this size is one allocation, its items after its fields.
_MOST_RESERVED: Final = 1 << 24
MOST_TUPLE_PARTS: Final = 256
ITERATORS: Final = ("range", "enumerate", "zip", "reversed")


@dataclass(eq=False, slots=True)
class Walk:
    """`setup` runs once. Then `advance` runs before each item, and jumps to `done` when none is left."""

    setup: list[Node]
    advance: list[Node]
    done: Label
    count: Node | None = None  # About how many items there will be, if that is cheap to tell after `setup`.


@dataclass(eq=False, slots=True)
class Iteration:
    """A loop whose user adds to `body` what to do with each item, and may jump to `done`."""

    loop: Node
    item: Node
    body: list[Node]
    done: Label
    prelude: list[Node] = field(default_factory=list)  # Runs before the first item, and can use `count`.
    count: Node | None = None


def walk_over(cx: Context, source: Expr, walk: Walk, backwards: bool = False) -> Node:
    """Add to `walk`, and return the item."""
    if isinstance(source, syntax.Call):
        callee = cx.find(source.callee)
        if isinstance(callee, Builtin) and callee.name in ITERATORS:
            return _walk_builtin(cx, callee.name, source, walk, backwards)
        method = source.callee
        if isinstance(method, syntax.Attribute) and method.name in VIEWS and callee is None and not source.arguments:
            owner = check_value(cx, method.owner)
            if is_builtin(owner.type, "dict"):
                return _walk_container(cx, owner, method.name, walk, backwards, source.position)
            source = syntax.Call(source.position, syntax.Attribute(0, Checked(method.position, owner), method.name), [])
    entity = cx.find(source)
    if isinstance(entity, Class) and entity.is_enum:
        enum = cx.program.instance(entity, [], source.position)
        container = make_list(cx, [Const(enum, value) for value in distinct_members(enum)], enum, source.position)
    elif isinstance(source, syntax.Display) and source.kind == "list" and _is_short(source.items):
        container = cx.pack([cx.check(item) for item in source.items])
    else:
        container = check_value(cx, source)
    if container.type.kind is Kind.TUPLE:
        held = cx.hold(container, walk.setup)
        members = [cx.member(held, index) for index in range(len(held.type.arguments))]
        return _walk_members(cx, members[::-1] if backwards else members, walk, source.position)
    return _walk_container(cx, container, "keys", walk, backwards, source.position)


def _is_short(items: list[Expr]) -> bool:
    return 0 < len(items) <= _MOST_UNLISTED and not any(
        isinstance(item, (syntax.Unary, syntax.Display)) for item in items
    )


def _walk_members(cx: Context, members: list[Node], walk: Walk, position: int) -> Node:
    common = common_type(cx, members, None, position)
    index = cx.scratch(cx.integer(-1), walk.setup)
    walk.advance.append(cx.set(index, cx.binary(Op.ADD, index, cx.integer(1))))
    item = cx.jump(walk.done)
    for at in reversed(range(len(members))):
        item = cx.choose(cx.binary(Op.EQ, index, cx.integer(at)), coerce(cx, members[at], common, position), item)
    return cx.hold(item, walk.advance)


def _walk_container(cx: Context, container: Node, view: str, walk: Walk, backwards: bool, position: int) -> Node:
    if method_of(cx, container.type, "end") is None or method_of(cx, container.type, "item") is None:
        raise DialectError(position, f"cannot loop over '{container.type.name}'; loop over a list")
    container = cx.hold(container, walk.setup)
    end = invoke(cx, container, "end", [], position)
    walk.count = end
    index = cx.scratch(end if backwards else cx.integer(-1), walk.setup)
    again = cx.label()
    steps: list[Node] = [again, cx.set(index, cx.binary(Op.ADD, index, cx.integer(-1 if backwards else 1)))]
    steps.append(cx.jump_unless(cx.binary(Op.ULT if backwards else Op.SLT, index, end), walk.done))
    if method_of(cx, container.type, "is_live") is not None:
        size = invoke(cx, container, "__len__", [], position)
        has_changed = cx.binary(Op.NE, size, cx.hold(size, walk.setup))
        walk.advance.append(cx.when(has_changed, cx.trap("the container changed size during the loop", position)))
        steps.append(cx.jump_unless(invoke(cx, container, "is_live", [index], position), again))
    walk.advance.append(cx.block(steps, [again]))
    item = invoke(cx, container, "value" if view == "values" else "item", [index], position)
    if view == "items":
        item = cx.pack([item, invoke(cx, container, "value", [index], position)])
    return cx.hold(item, walk.advance)


def _walk_builtin(cx: Context, name: str, call: syntax.Call, walk: Walk, backwards: bool) -> Node:
    position = call.position
    values = [argument.value for argument in call.arguments if argument.keyword != "strict"]
    most = 3 if name == "range" else 2 if name == "enumerate" else 1 if name == "reversed" else len(values)
    if not 1 <= len(values) <= most or (backwards and name != "range"):
        raise DialectError(position, f"wrong arguments for '{'reversed' if backwards else name}'")
    if name == "reversed":
        return walk_over(cx, values[0], walk, True)
    if name == "range":
        return _walk_range(cx, values, walk, backwards, position)
    if name == "zip":
        return _walk_zip(cx, values, walk, any(_is_strict(argument) for argument in call.arguments), position)
    item = walk_over(cx, values[0], walk)
    start = check_as(cx, values[1], cx.types.integer) if len(values) > 1 else cx.integer(0)
    counter = cx.scratch(start, walk.setup)
    number = cx.hold(counter, walk.advance)
    walk.advance.append(cx.set(counter, cx.binary(Op.ADD, counter, cx.integer(1))))
    return cx.pack([number, item])


def _is_strict(argument: syntax.Argument) -> bool:
    return argument.keyword == "strict" and not (
        isinstance(argument.value, syntax.Keyword) and argument.value.word == "False"
    )


def _walk_zip(cx: Context, sources: list[Expr], walk: Walk, is_strict: bool, position: int) -> Node:
    if not is_strict:
        zipped = cx.pack([walk_over(cx, source, walk) for source in sources])
        walk.count = None
        return zipped
    ended = cx.scratch(cx.integer(0), walk.advance)  # How many of the sources have run out.
    items: list[Node] = []
    for source in sources:
        inner = Walk(walk.setup, [], cx.label())
        item = walk_over(cx, source, inner)
        copy = cx.scratch(Const(item.type, 0), walk.advance)
        items.append(copy)
        after = cx.label()
        steps = inner.advance + [cx.set(copy, item), cx.jump(after), inner.done]
        steps.extend([cx.set(ended, cx.binary(Op.ADD, ended, cx.integer(1))), after])
        walk.advance.append(cx.block(steps, [inner.done, after]))
    walk.advance.append(cx.jump_unless(cx.binary(Op.NE, ended, cx.integer(len(sources))), walk.done))
    uneven = cx.trap("the arguments of 'zip' differ in length", position)
    walk.advance.append(cx.when(cx.binary(Op.NE, ended, cx.integer(0)), uneven))
    return cx.pack(items)


def _walk_range(cx: Context, bounds: list[Expr], walk: Walk, backwards: bool, position: int) -> Node:
    values = [cx.hold(check_as(cx, bound, cx.types.integer), walk.setup) for bound in bounds]
    zero = cx.integer(0)
    start = values[0] if len(values) > 1 else zero
    stop = values[1] if len(values) > 1 else values[0]
    step = values[2] if len(values) > 2 else cx.integer(1)
    walk.setup.append(cx.when(cx.binary(Op.EQ, step, zero), cx.trap("the step of 'range' is zero", position)))
    is_rising = cx.binary(Op.SLT, zero, step)
    if backwards:
        # From the first value that the range does not reach, back to its start.
        overshoot = apply(cx, "%", apply(cx, "-", start, stop, position), step, position)
        counter = cx.scratch(apply(cx, "+", stop, overshoot, position), walk.setup)
        goes_on = cx.choose(is_rising, cx.binary(Op.SLT, start, counter), cx.binary(Op.SLT, counter, start))
        walk.advance.extend([cx.jump_unless(goes_on, walk.done), cx.set(counter, cx.binary(Op.SUB, counter, step))])
        return cx.hold(counter, walk.advance)
    if len(values) == 1:
        walk.count = cx.choose(cx.binary(Op.ULE, stop, cx.integer(_MOST_RESERVED)), stop, zero)
    counter = cx.scratch(start, walk.setup)
    goes_on = cx.choose(is_rising, cx.binary(Op.SLT, counter, stop), cx.binary(Op.SLT, stop, counter))
    walk.advance.append(cx.jump_unless(goes_on, walk.done))
    item = cx.hold(counter, walk.advance)
    following = cx.binary(Op.ADD, counter, step)
    if not (isinstance(step, Const) and abs(step.value) == 1):
        following = cx.choose(cx.binary(Op.ADD_OVERFLOWS, counter, step), stop, following)
    walk.advance.append(cx.set(counter, following))
    return item


def iterate(cx: Context, source: Expr, hint: Type | None = None) -> Iteration:
    """Over the items of a generator expression, or of anything that `for` accepts."""
    if isinstance(source, syntax.Comprehension) and source.kind == "tuple":
        return _comprehend(cx, source, hint)
    walk = Walk([], [], cx.label())
    item = walk_over(cx, source, walk)
    body: list[Node] = []
    prelude: list[Node] = []
    walk.setup.append(cx.block(prelude, []))
    return Iteration(_repeat(cx, walk, cx.label(), body), item, body, walk.done, prelude, walk.count)


def _repeat(cx: Context, walk: Walk, top: Label, body: list[Node]) -> Node:
    steps = walk.setup + [top] + walk.advance + [cx.block(body, []), cx.jump(top), walk.done]
    return cx.block(steps, [top, walk.done])


def _comprehend(cx: Context, expr: syntax.Comprehension, hint: Type | None) -> Iteration:
    outer_variables = cx.variables
    outer_flow = cx.flow
    cx.variables = outer_variables.copy()
    bound: list[str] = []
    outermost: list[Node] = []
    body = outermost
    done = cx.label()
    prelude: list[Node] = []
    count: Node | None = None
    for clause in expr.clauses:
        walk = Walk([], [], cx.label())
        item = walk_over(cx, clause.source, walk)
        if clause is expr.clauses[0]:
            cx.repetitions += 1
            walk.setup.append(cx.block(prelude, []))
            count = walk.count if len(expr.clauses) == 1 and not clause.tests else None
        _shadow(cx, clause.target, bound)
        top = cx.label()
        inner = [assign(cx, clause.target, item)]
        for name in bound:
            cx.variables[name].is_fresh_each_time = cx.repetitions > 1
        body.append(_repeat(cx, walk, top, inner))
        body = inner
        for test in clause.tests:
            outcome = cx.test(test)
            body.append(cx.jump_unless(outcome.node, top))
            cx.flow = outcome.if_true if outcome.if_true.is_reachable else cx.flow
    item = cx.hold(cx.check(expr.item, hint), body)
    for name, local in cx.variables.items():
        if name not in bound:  # `:=` assigns in the function around the comprehension.
            outer_variables[name] = local
    cx.repetitions -= 1
    cx.variables = outer_variables
    cx.flow = outer_flow
    return Iteration(cx.block(outermost + [done], [done]), item, body, done, prelude, count)


def _shadow(cx: Context, target: Expr, bound: list[str]) -> None:
    if isinstance(target, syntax.Name):
        bound.append(target.name)
        if target.name in cx.variables:
            del cx.variables[target.name]
    elif isinstance(target, syntax.Display):
        for item in target.items:
            _shadow(cx, item, bound)


def make_list(cx: Context, items: list[Node], item_type: Type, position: int) -> Node:
    type = cx.program.builtin_type("list", [item_type])
    count = cx.integer(len(items))
    size = len(items) * item_type.size
    steps: list[Node] = []
    if not 0 < size <= _LARGEST_JOINED_ARRAY or cx.program.options.checked:
        made = cx.hold(construct(cx, type, as_arguments([count], position), position), steps)
        return cx.sequence(steps + [invoke(cx, made, "push", [item], position) for item in items], made)
    values = [cx.hold(coerce(cx, item, item_type, position), steps) for item in items]
    made = cx.hold(tree.Allocate(type, size), steps)
    pointer = cx.program.builtin_type("Pointer", [item_type])
    array = cx.hold(tree.Operation(pointer, Op.ADD, [made, tree.SizeOf(cx.types.word, type)]), steps)
    for name, value in [("items", array), ("length", count), ("capacity", count)]:
        steps.append(write_attribute(cx, made, name, value, position))
    for index, value in enumerate(values):
        steps.append(tree.Store(cx.types.none, offset_pointer(cx, array, cx.integer(index)), value))
    return cx.sequence(steps, made)


def item_hint(cx: Context, kind: str, hint: Type | None) -> Type | None:
    """What is wanted of each item of a `list`, `set` or `dict`, the last as a pair."""
    if hint is None:
        return None
    wanted = hint.required()
    if kind == "dict":
        return cx.types.compound(Kind.TUPLE, wanted.arguments) if is_builtin(wanted, "dict") else None
    return wanted.arguments[0] if is_builtin(wanted, "list") or is_builtin(wanted, "set") else None


def new_container(cx: Context, kind: str, item_type: Type, position: int) -> Node:
    if kind == "dict" and (item_type.kind is not Kind.TUPLE or len(item_type.arguments) != 2):
        raise DialectError(position, "a dict is made of pairs")
    arguments = item_type.arguments if kind == "dict" else [item_type]
    return construct(cx, cx.program.builtin_type(kind, arguments), [], position)


def add_item(cx: Context, container: Node, item: Node, item_type: Type, position: int) -> Node:
    if not is_builtin(container.type, "dict"):
        return invoke(cx, container, "add" if is_builtin(container.type, "set") else "append", [item], position)
    steps: list[Node] = []
    pair = cx.hold(coerce(cx, item, item_type, position), steps)
    return cx.sequence(steps, invoke(cx, container, "__setitem__", [cx.member(pair, 0), cx.member(pair, 1)], position))


def collect(cx: Context, kind: str, source: Expr, hint: Type | None) -> Node:
    """`list(source)`, `set(source)` or `dict(source)`."""
    position = source.position
    wanted = item_hint(cx, kind, hint)
    iteration = iterate(cx, source, wanted)
    item_type = common_type(cx, [iteration.item], wanted, position)
    empty = new_container(cx, kind, item_type, position)
    if kind == "list" and iteration.count is not None:
        assert isinstance(empty.type, Instance)
        empty = construct(cx, empty.type, as_arguments([iteration.count], position), position)
    made = cx.hold(empty, iteration.prelude)
    iteration.body.append(add_item(cx, made, iteration.item, item_type, position))
    return cx.sequence([iteration.loop], made)


def check_comprehension(cx: Context, expr: syntax.Comprehension, hint: Type | None) -> Node:
    """A generator expression that is not consumed where it stands becomes a list."""
    generator = syntax.Comprehension(expr.position, "tuple", expr.item, expr.clauses)
    return snapshot(cx, generator, hint) if expr.kind == "tuple" else collect(cx, expr.kind, generator, hint)


def snapshot(cx: Context, source: Expr, hint: Type | None) -> Node:
    """The list that stands for something lazy which is passed to a function."""
    made = collect(cx, "list", source, hint)
    return tree.Sequence(made.type, [made], is_snapshot=True)


def check_display(cx: Context, expr: syntax.Display, hint: Type | None) -> Node:
    position = expr.position
    if expr.kind == "tuple":
        wanted = [] if hint is None or hint.required().kind is not Kind.TUPLE else hint.required().arguments
        members = [_tuple_member(cx, item, wanted[at : at + 1]) for at, item in enumerate(expr.items)]
        if sum(max(len(member.type.parts), 1) for member in members) > MOST_TUPLE_PARTS:
            raise DialectError(position, f"a tuple holds at most {MOST_TUPLE_PARTS} values; use a list")
        return cx.pack(members)
    item_type = item_hint(cx, expr.kind, hint)
    items: list[Node] = []
    spreads: dict[int, Iteration] = {}
    for item in expr.items:
        if isinstance(item, syntax.Unary) and item.operator == "*":
            spreads[len(items)] = iterate(cx, item.operand, item_type)
            items.append(spreads[len(items)].item)
        else:
            items.append(cx.check(item, item_type or (items[0].type if items else None)))
    item_type = common_type(cx, items, item_type, position)
    if expr.kind == "list" and not spreads:
        return make_list(cx, items, item_type, position)
    steps: list[Node] = []
    made = cx.hold(new_container(cx, expr.kind, item_type, position), steps)
    for index, value in enumerate(items):
        added = add_item(cx, made, value, item_type, position)
        if index in spreads:
            spreads[index].body.append(added)
            added = spreads[index].loop
        steps.append(added)
    return cx.sequence(steps, made)


def _tuple_member(cx: Context, expr: Expr, wanted: list[Type]) -> Node:
    value = cx.check(expr, wanted[0] if wanted else None)
    if wanted and not wanted[0].is_open and cx.types.join(value.type, wanted[0]) is wanted[0]:
        return coerce(cx, value, wanted[0], expr.position)
    return value
