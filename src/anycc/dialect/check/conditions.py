"""Tests, and what they show about types: comparisons, `isinstance`, `not`, `and` and `or`."""

from typing import Final

from anycc.dialect.check.calls import call_method
from anycc.dialect.check.comparisons import compare, is_any_of, truth
from anycc.dialect.check.context import Context, Outcome
from anycc.dialect.check.conversions import check_value, coerce, common_type, is_builtin, payload, unnarrowed
from anycc.dialect.check.flow import UNREACHABLE, Flow
from anycc.dialect.check.iteration import MOST_TUPLE_PARTS
from anycc.dialect.check.objects import find_class, is_instance, narrow_to
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.entities import Builtin
from anycc.dialect.model.tree import Const, Node
from anycc.dialect.model.types import Instance, Kind, Type, is_subtype
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Expr

_MOST_INLINE_CHARACTERS: Final = 12


def outcome_of(node: Node, if_true: Flow, if_false: Flow) -> Outcome:
    """A test whose result is known leaves one side unreachable, so that side is never checked."""
    last = node
    while isinstance(last, tree.Sequence) and last.type.kind is Kind.BOOL:
        last = last.steps[-1]
    if isinstance(last, Const) and last.type.kind is Kind.BOOL:
        return Outcome(node, if_true if last.value else UNREACHABLE, UNREACHABLE if last.value else if_false)
    return Outcome(node, if_true, if_false)


def examine(cx: Context, expr: Expr, as_value: bool, hint: Type | None = None) -> Outcome:
    """The node is the expression's truth, or with `as_value` the expression's own value."""
    match expr:
        case syntax.Unary(operator="not"):
            inner = examine(cx, expr.operand, False)
            return Outcome(cx.negate(inner.node), inner.if_false, inner.if_true)
        case syntax.Binary(operator="and" | "or"):
            return _logical(cx, expr, as_value, hint)
        case syntax.Comparison():
            return _comparison(cx, expr)
        case syntax.Call(callee=syntax.Name(name="isinstance")) if isinstance(cx.find(expr.callee), Builtin):
            return _isinstance(cx, expr)
    value = cx.check(expr, hint)
    if_true = cx.flow.knowing(expr, value.type.required()) if value.type.kind is Kind.OPTIONAL else cx.flow
    if as_value and unnarrowed(value).type.required() is value.type:
        value = unnarrowed(value)
    return outcome_of(value if as_value else truth(cx, value, expr.position), if_true, cx.flow)


def _logical(cx: Context, expr: syntax.Binary, as_value: bool, hint: Type | None) -> Outcome:
    position = expr.position
    is_and = expr.operator == "and"
    left = examine(cx, expr.left, as_value, hint)
    cx.flow = left.if_true if is_and else left.if_false
    if not cx.flow.is_reachable:
        return left
    right = examine(cx, expr.right, as_value, hint or left.node.type)
    if_true = right.if_true if is_and else cx.merge(left.if_true, right.if_true)
    if_false = cx.merge(left.if_false, right.if_false) if is_and else right.if_false
    if left.node.type.kind is Kind.BOOL and right.node.type.kind is Kind.BOOL:
        return Outcome(
            cx.both(left.node, right.node) if is_and else cx.either(left.node, right.node), if_true, if_false
        )
    steps: list[Node] = []
    held = cx.hold(left.node, steps)
    kept = held if is_and else payload(cx, held)
    if is_and and held.type.kind is Kind.OPTIONAL and cx.types.join(held.type, right.node.type) is None:
        raise DialectError(position, "the two sides of 'and' differ in type; write 'x is not None and ...'")
    common = common_type(cx, [kept, right.node], hint, position)
    kept = coerce(cx, kept, common, position)
    other = coerce(cx, right.node, common, position)
    value = cx.choose(truth(cx, held, position), other if is_and else kept, kept if is_and else other)
    return Outcome(cx.sequence(steps, value), if_true, if_false)


def _isinstance(cx: Context, call: syntax.Call) -> Outcome:
    if len(call.arguments) != 2:
        raise DialectError(call.position, "'isinstance' takes a value and a class")
    subject = call.arguments[0].value
    steps: list[Node] = []
    value = cx.hold(cx.check(subject), steps)
    outcome = test_classes(cx, subject, value, alternatives(call.arguments[1].value))
    return Outcome(cx.sequence(steps, outcome.node), outcome.if_true, outcome.if_false)


def alternatives(expr: Expr) -> list[Expr]:
    """The members of `a | b`, or of a tuple."""
    if isinstance(expr, syntax.Binary) and expr.operator == "|":
        return alternatives(expr.left) + alternatives(expr.right)
    return syntax.tuple_items(expr)


def test_classes(cx: Context, subject: Expr | None, held: Node, classes: list[Expr]) -> Outcome:
    node = cx.boolean(False)
    if_true = UNREACHABLE
    type = held.type.required()
    remaining = type.alternatives() if isinstance(type, Instance) else []
    for expr in classes:
        entity = find_class(cx, expr)
        node = cx.either(node, is_instance(cx, held, entity, expr.position))
        narrower = narrow_to(cx, type, entity, expr.position)
        if narrower is not None:
            if_true = cx.merge(if_true, cx.flow if narrower is held.type else cx.flow.knowing(subject, narrower))
            remaining = [choice for choice in remaining if not is_subtype(choice, narrower)]
    if not if_true.is_reachable and not isinstance(node, Const):  # A call may have changed the field since.
        widest = narrow_to(cx, unnarrowed(held).type, find_class(cx, classes[0]), classes[0].position)
        if_true = cx.flow if widest is None else cx.flow.knowing(subject, widest)
    rest = cx.types.one_of(remaining) if held.type is type else None
    return outcome_of(node, if_true, cx.flow if rest is None or rest is type else cx.flow.knowing(subject, rest))


def _comparison(cx: Context, expr: syntax.Comparison) -> Outcome:
    if len(expr.operators) == 1:
        return _single(cx, expr.operators[0], expr.operands[0], expr.operands[1], expr.position)
    first: list[Node] = []
    left = cx.hold(cx.check(expr.operands[0]), first)
    links: list[Node] = []
    for operator, operand in zip(expr.operators, expr.operands[1:]):
        steps: list[Node] = []
        right = cx.hold(cx.check(operand, left.type), steps)
        links.append(cx.sequence(steps, compare(cx, operator, left, right, expr.position)))
        left = right
    node = cx.boolean(True)
    for link in reversed(links):
        node = cx.both(link, node)
    return outcome_of(cx.sequence(first, node), cx.flow, cx.flow)


def _single(cx: Context, operator: str, left: Expr, right: Expr, position: int) -> Outcome:
    is_negated = operator in ("!=", "is not", "not in")
    node = _test_characters(cx, operator, left, right, position)
    if node is not None:
        return outcome_of(cx.negate(node) if is_negated else node, cx.flow, cx.flow)
    a = cx.check(left)
    b = a
    if operator in ("in", "not in") and isinstance(right, syntax.Display) and _is_few(right):
        steps: list[Node] = []
        held = cx.hold(a, steps)
        members = [cx.hold(cx.check(item, a.type), steps) for item in right.items]
        node = cx.sequence(steps, is_any_of(cx, held, members, position))
        node = cx.negate(node) if is_negated else node
    else:
        b = cx.check(right, None if operator in ("in", "not in") else a.type)
        node = compare(cx, operator, a, b, position)
    if_same = cx.flow
    if_different = cx.flow
    if a.type.kind is Kind.OPTIONAL and b.type.kind is Kind.NONE:
        if_different = cx.flow.knowing(left, a.type.required())
    elif a.type.kind is Kind.OPTIONAL and b.type.kind is not Kind.OPTIONAL and operator in ("==", "!=", "is", "is not"):
        if_same = cx.flow.knowing(left, a.type.required())
    return outcome_of(node, if_different, if_same) if is_negated else outcome_of(node, if_same, if_different)


def _is_few(display: syntax.Display) -> bool:
    is_plain = not any(isinstance(item, syntax.Unary) and item.operator == "*" for item in display.items)
    return display.kind != "dict" and len(display.items) <= MOST_TUPLE_PARTS and is_plain


def _test_characters(cx: Context, operator: str, left: Expr, right: Expr, position: int) -> Node | None:
    """`s[i] == "x"` and `s[i] in "xyz"` compare codes, and make no string."""
    if not isinstance(right, syntax.Text) or right.is_bytes or not isinstance(left, syntax.Subscript):
        return None
    limit = _MOST_INLINE_CHARACTERS if operator in ("in", "not in") else 1 if operator in ("==", "!=") else 0
    if isinstance(left.index, syntax.Slice) or not 1 <= len(right.value) <= limit or not _is_path(left.owner):
        return None
    owner = check_value(cx, left.owner)
    if not is_builtin(owner.type, "str"):
        return None
    steps: list[Node] = []
    code = cx.hold(call_method(cx, owner, "code_at", [syntax.Argument("", left.index)], left.position, None), steps)
    return cx.sequence(steps, is_any_of(cx, code, [cx.integer(ord(char)) for char in right.value], position))


def _is_path(expr: Expr) -> bool:
    """Such an expression can be checked twice."""
    return isinstance(expr, syntax.Name) or (isinstance(expr, syntax.Attribute) and _is_path(expr.owner))
