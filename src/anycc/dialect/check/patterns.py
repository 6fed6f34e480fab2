"""Patterns, for `match` and `except`."""

from anycc.dialect.check.calls import invoke
from anycc.dialect.check.comparisons import equal
from anycc.dialect.check.conditions import alternatives, outcome_of, test_classes
from anycc.dialect.check.context import Context, Outcome
from anycc.dialect.check.conversions import is_builtin, is_some, payload, unnarrowed
from anycc.dialect.check.flow import UNREACHABLE, Flow, path_of
from anycc.dialect.check.objects import find_class, narrow_to, read_attribute
from anycc.dialect.check.places import assign
from anycc.dialect.errors import DialectError
from anycc.dialect.model.classes import all_fields
from anycc.dialect.model.entities import Class
from anycc.dialect.model.tree import Const, Node
from anycc.dialect.model.types import Instance, Kind
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Expr
from anycc.ir.ops import Op


def switch_keys(cx: Context, pattern: Expr, subject: Node) -> list[int] | None:
    """The values, or the tags, that a subject must have to match; None if they cannot be listed."""
    type = subject.type
    match pattern:
        case syntax.Binding():
            return switch_keys(cx, pattern.value, subject)
        case syntax.Binary(operator="|"):
            left = switch_keys(cx, pattern.left, subject)
            right = switch_keys(cx, pattern.right, subject)
            return None if left is None or right is None else left + right
        case syntax.Call() if isinstance(type, Instance) and type.kind is Kind.OBJECT and type.definition.has_tag():
            entity = find_class(cx, pattern.callee)
            if isinstance(entity, Class) and entity.derives_from(type.definition):
                return list(range(entity.tag, entity.last_tag + 1))
        case syntax.Integer() | syntax.Attribute() | syntax.Unary() if type.kind in (Kind.INT, Kind.ENUM):
            value = cx.check(pattern)
            if isinstance(value, Const) and (value.type is type or (type.kind is Kind.INT and value.type.is_integer())):
                return [value.value]
    return None


def match_pattern(cx: Context, pattern: Expr, subject: Node, source: Expr | None, has_key: bool = False) -> Outcome:
    """`subject` has been held, and `source` is where it came from. With `has_key`, it has one of `switch_keys`."""
    position = pattern.position
    match pattern:
        case syntax.Name():
            steps = [] if pattern.name == "_" else [assign(cx, pattern, subject, rebinds=True)]
            return Outcome(cx.sequence(steps, cx.boolean(True)), cx.flow, UNREACHABLE)
        case syntax.Binding():
            named = nameable(source, position)
            return _bind(cx, pattern.target, match_pattern(cx, pattern.value, subject, named, has_key), subject, named)
        case syntax.Binary(operator="|"):
            return _either(cx, alternatives(pattern), subject, source, has_key)
        case syntax.Call():
            return _instance(cx, pattern, subject, source, has_key)
        case syntax.Display() if pattern.kind in ("tuple", "list"):
            return _items(cx, pattern, subject, source)
        case syntax.Display() | syntax.Unary(operator="*"):
            raise DialectError(position, "mapping and starred patterns are not in the dialect; use 'if'")
    value = cx.check(pattern, subject.type)
    node = cx.boolean(True) if has_key else equal(cx, subject, value, position)
    present = cx.flow.knowing(source, subject.type.required()) if subject.type.kind is Kind.OPTIONAL else cx.flow
    return outcome_of(node, cx.flow, present) if value.type.kind is Kind.NONE else outcome_of(node, present, cx.flow)


def _bind(cx: Context, target: syntax.Name, inner: Outcome, subject: Node, source: Expr) -> Outcome:
    if not inner.if_true.is_reachable:
        return inner
    cx.flow = inner.if_true
    known = cx.flow.known_type(source)
    store = assign(cx, target, subject if known is None else cx.retype(subject, known), rebinds=True)
    return Outcome(cx.both(inner.node, cx.sequence([store], cx.boolean(True))), cx.flow, inner.if_false)


def nameable(source: Expr | None, position: int) -> Expr:
    """Something to hang facts about a subject on, even if the subject has no name."""
    return source if source is not None and path_of(source) else syntax.Name(position, f"<{position}>")


def _either(cx: Context, patterns: list[Expr], subject: Node, source: Expr | None, has_key: bool) -> Outcome:
    is_settled = has_key and not any(_looks_inside(pattern) for pattern in patterns)
    before = cx.flow
    node = cx.boolean(False)
    if_true = UNREACHABLE
    for pattern in patterns:
        if cx.flow.is_reachable:
            outcome = match_pattern(cx, pattern, subject, source)
            node = cx.either(node, outcome.node)
            if_true = cx.merge(if_true, outcome.if_true)
            cx.flow = outcome.if_false
    return Outcome(cx.boolean(True), if_true, before) if is_settled else Outcome(node, if_true, cx.flow)


def _looks_inside(pattern: Expr) -> bool:
    return isinstance(pattern, syntax.Binding) or (isinstance(pattern, syntax.Call) and len(pattern.arguments) > 0)


class _Conjunction:
    """Tests that must all pass, each made with what the earlier ones have shown."""

    def __init__(self, cx: Context, first: Outcome) -> None:
        self.cx = cx
        self.tests = [first.node]
        self.if_false: Flow = first.if_false
        self.before: Flow = cx.flow
        cx.flow = first.if_true

    def add(self, pattern: Expr, value: Node, source: Expr | None) -> None:
        steps: list[Node] = []
        outcome = match_pattern(self.cx, pattern, self.cx.hold(value, steps), source)
        self.tests.append(self.cx.sequence(steps, outcome.node))
        self.cx.flow = outcome.if_true
        if outcome.if_false.is_reachable:
            self.if_false = self.before

    def outcome(self) -> Outcome:
        node = self.cx.boolean(True)
        for test in reversed(self.tests):
            node = self.cx.both(test, node)
        return Outcome(node, self.cx.flow, self.if_false)


def _instance(cx: Context, pattern: syntax.Call, subject: Node, source: Expr | None, has_key: bool) -> Outcome:
    first = test_classes(cx, source, subject, [pattern.callee])
    type = narrow_to(cx, subject.type, find_class(cx, pattern.callee), pattern.position)
    tests = _Conjunction(cx, Outcome(cx.boolean(True), first.if_true, first.if_false) if has_key else first)
    for index, argument in enumerate(pattern.arguments):
        if type is None or not cx.flow.is_reachable:
            break
        position = argument.value.position
        narrowed = cx.retype(subject, type)
        name = argument.keyword
        if not name and isinstance(type, Instance) and not type.definition.module.is_runtime:
            fields = [place.name for place in all_fields(cx.program, type) if place.in_init]
            if index >= len(fields):
                raise DialectError(position, f"'{type.name}' has only {len(fields)} fields to match by position")
            name = fields[index]
        if name:
            inner = None if source is None else syntax.Attribute(position, source, name)
            tests.add(argument.value, read_attribute(cx, narrowed, name, position), inner)
        else:
            tests.add(argument.value, narrowed, source)
    return tests.outcome()


def _items(cx: Context, pattern: syntax.Display, subject: Node, source: Expr | None) -> Outcome:
    position = pattern.position
    count = len(pattern.items)
    present = is_some(cx, subject) if subject.type.kind is Kind.OPTIONAL else cx.boolean(True)
    subject = payload(cx, subject)
    is_tuple = subject.type.kind is Kind.TUPLE
    if not (is_tuple or is_builtin(subject.type, "list")) or any(_is_starred(item) for item in pattern.items):
        raise DialectError(position, "a sequence pattern matches a tuple or a list, and has no starred item")
    length = cx.integer(len(subject.type.arguments)) if is_tuple else invoke(cx, subject, "__len__", [], position)
    tests = _Conjunction(
        cx, outcome_of(cx.both(present, cx.binary(Op.EQ, length, cx.integer(count))), cx.flow, cx.flow)
    )
    for index, item in enumerate(pattern.items):
        if not cx.flow.is_reachable:
            break
        inner = None if source is None else syntax.Subscript(position, source, syntax.Integer(position, index))
        value = cx.member(subject, index) if is_tuple else invoke(cx, subject, "item", [cx.integer(index)], position)
        tests.add(item, value, source.items[index] if isinstance(source, syntax.Display) else inner)
    return tests.outcome()


def _is_starred(pattern: Expr) -> bool:
    return isinstance(pattern, syntax.Unary) and pattern.operator == "*"


def narrow_subject(cx: Context, subject: Node, source: Expr) -> Node:
    """A held subject, with what the cases that failed have shown."""
    known = cx.flow.known_type(source)
    return subject if known is None or known is subject.type else cx.retype(unnarrowed(subject), known)
