"""Expressions."""

from anycc.dialect.check.arithmetic import apply, apply_unary
from anycc.dialect.check.callees import check_call, find_callee, unknown_name
from anycc.dialect.check.calls import method_of, no_such_member
from anycc.dialect.check.closures import bind_method, check_lambda, wrap_callee
from anycc.dialect.check.conditions import examine
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import check_value, coerce, common_type
from anycc.dialect.check.enums import member_name, member_value
from anycc.dialect.check.formatting import check_formatted
from anycc.dialect.check.iteration import check_comprehension, check_display
from anycc.dialect.check.objects import field_of, is_property, read_attribute
from anycc.dialect.check.places import assign, declared_type, read_subscript
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.classes import find_constant
from anycc.dialect.model.entities import Builtin, Class, Constant, Entity, Template
from anycc.dialect.model.loader import is_final
from anycc.dialect.model.tree import Const, Local, Node
from anycc.dialect.model.types import Instance, Kind, Type, is_subtype
from anycc.dialect.parse import syntax
from anycc.dialect.parse.literals import MAX_INT, MIN_INT
from anycc.dialect.parse.syntax import Expr
from anycc.support.floats import parse_float


def check_expression(cx: Context, expr: Expr, hint: Type | None) -> Node:
    match expr:
        case tree.Checked():
            return expr.node
        case syntax.Name() | syntax.Attribute():
            entity = cx.find(expr)
            if entity is not None:
                return _entity_value(cx, entity, expr, hint)
            assert isinstance(expr, syntax.Attribute)
            return _narrowed(cx, expr, _attribute(cx, expr, hint), False)
        case syntax.Call():
            return check_call(cx, expr, hint)
        case syntax.Integer():
            return cx.integer(expr.value)
        case syntax.Text():
            return cx.program.literal(expr.value, expr.is_bytes)
        case syntax.Keyword() if expr.word != "...":
            return cx.nothing() if expr.word == "None" else cx.boolean(expr.word == "True")
        case syntax.Subscript():
            return _narrowed(
                cx, expr, read_subscript(cx, check_value(cx, expr.owner), expr.index, expr.position), False
            )
        case syntax.Binary(operator="and" | "or") | syntax.Unary(operator="not") | syntax.Comparison():
            outcome = examine(cx, expr, True, hint)
            cx.flow = cx.merge(outcome.if_true, outcome.if_false)
            return outcome.node
        case syntax.Binary():
            return _binary(cx, expr, hint)
        case syntax.Unary() if expr.operator != "*":
            if expr.operator == "-" and _is_two_to_the_63(expr.operand):
                return cx.integer(MIN_INT)
            return apply_unary(cx, expr.operator, check_value(cx, expr.operand), expr.position)
        case syntax.Unary():
            raise DialectError(expr.position, "'*' unpacks only into a list or a set; pass the items one by one")
        case syntax.Conditional():
            return _conditional(cx, expr, hint)
        case syntax.Display():
            return check_display(cx, expr, hint)
        case syntax.Comprehension():
            return check_comprehension(cx, expr, hint)
        case syntax.Formatted():
            return check_formatted(cx, expr.pieces, expr.position)
        case syntax.Real():
            return Const(cx.types.real, parse_float(64, expr.text))
        case syntax.Lambda():
            return check_lambda(cx, expr.definition, hint)
        case syntax.Binding():
            steps: list[Node] = []
            value = cx.hold(cx.check(expr.value, declared_type(cx, expr.target) or hint), steps)
            return cx.sequence(steps + [assign(cx, expr.target, value)], value)
        case tree.Scoped():
            return _in_other_module(cx, expr, hint)
        case syntax.Unsupported():
            raise DialectError(expr.position, expr.message)
    raise DialectError(expr.position, "this is not a value")


def _in_other_module(cx: Context, expr: tree.Scoped, hint: Type | None) -> Node:
    module, variables, parent, flow = cx.module, cx.variables, cx.parent, cx.flow
    cx.module = expr.module
    cx.variables = {}
    cx.parent = None
    value = cx.check(expr.value, hint)
    cx.module, cx.variables, cx.parent, cx.flow = module, variables, parent, flow
    return value


def _narrowed(cx: Context, expr: Expr, value: Node, is_certain: bool) -> Node:
    """Only what is known of a function's own locals is certain."""
    known = cx.flow.known_type(expr)
    if known is None or known is value.type or not is_subtype(known, value.type.required()):
        return value
    if is_certain or (
        isinstance(known, Instance) and not known.definition.has_tag() and value.type.kind is not Kind.OPTIONAL
    ):
        return tree.Extract(known, value)
    return tree.Narrowed(known, value, cx.trap("the value has changed since its type was tested", expr.position))


def _entity_value(cx: Context, entity: Entity, expr: Expr, hint: Type | None) -> Node:
    match entity:
        case Local():
            is_own = entity.owner is cx.function
            if entity.is_fresh_each_time and not is_own:
                message = f"a lambda cannot use '{entity.name}' of a comprehension that is inside a loop"
                raise DialectError(expr.position, message + "; move the comprehension into a function")
            value = cx.sequence(cx.assigned_check(entity, expr.position), tree.Get(entity.type, entity))
            return _narrowed(cx, expr, value, is_own and not entity.is_unsure)
        case Constant():
            if not is_final(entity.statement):
                message = f"'{entity.name}' is a module-level variable; make it Final, or pass it as an argument"
                raise DialectError(expr.position, message)
            return _narrowed(cx, expr, cx.program.constant(entity), False)
        case Template():
            signature = cx.program.signature(entity)
            if hint is None or hint.required().kind is not Kind.FUNCTION:
                return wrap_callee(cx, expr, signature)
            if any(type.is_open for type in hint.required().arguments[:-1]):
                return wrap_callee(cx, expr, signature)
        case Builtin() if hint is None or hint.required().kind is not Kind.FUNCTION:
            raise unknown_name(cx, entity.name, expr.position)
    return wrap_callee(cx, expr, hint)


def _attribute(cx: Context, expr: syntax.Attribute, hint: Type | None) -> Node:
    name = expr.name
    position = expr.position
    entity = find_callee(cx, expr.owner)
    if isinstance(entity, Class):
        constant = find_constant(entity, name)
        if constant is not None and not entity.is_enum:
            return cx.program.constant(constant)
        instance = cx.program.instance(entity, [], position)
        if name in instance.members:
            return Const(instance, instance.members[name])
        template = method_of(cx, instance, name)
        if template is None:
            raise no_such_member(instance, name, position)
        return wrap_callee(cx, expr, hint or cx.program.signature(template))
    owner = check_value(cx, expr.owner)
    type = owner.type
    if isinstance(type, Instance) and type.kind is Kind.ENUM and name in ("name", "value"):
        return member_name(cx, owner, type, position) if name == "name" else member_value(cx, owner, type, position)
    if field_of(cx, type, name) is None and not is_property(cx, type, name):
        template = method_of(cx, type, name)
        if template is not None:
            return bind_method(cx, owner, template, position)
    return read_attribute(cx, owner, name, position)


def _is_two_to_the_63(expr: Expr) -> bool:
    """It is no int itself, but its neighbours are often written with it."""
    match expr:
        case syntax.Binary(operator="<<", left=syntax.Integer(value=1), right=syntax.Integer(value=63)):
            return True
        case syntax.Binary(operator="**", left=syntax.Integer(value=2), right=syntax.Integer(value=63)):
            return True
    return False


def _binary(cx: Context, expr: syntax.Binary, hint: Type | None) -> Node:
    right = expr.right
    if expr.operator == "-" and _is_two_to_the_63(expr.left) and isinstance(right, syntax.Integer) and right.value:
        return cx.integer(MAX_INT - (right.value - 1))
    a = check_value(cx, expr.left, hint)
    if expr.operator == "*":
        return apply(cx, "*", a, check_value(cx, right, hint), expr.position)
    b = check_value(cx, right, a.type)
    if a.type.arguments and not is_subtype(b.type, a.type) and is_subtype(a.type, b.type):
        a = cx.retype(a, b.type)
    return apply(cx, expr.operator, a, b, expr.position)


def _is_empty_display(expr: Expr) -> bool:
    return isinstance(expr, syntax.Display) and not expr.items


def _conditional(cx: Context, expr: syntax.Conditional, hint: Type | None) -> Node:
    outcome = cx.test(expr.test)
    if not (outcome.if_true.is_reachable and outcome.if_false.is_reachable):
        cx.flow = cx.merge(outcome.if_true, outcome.if_false)
        value = cx.check(expr.then if outcome.if_true.is_reachable else expr.otherwise, hint)
        return cx.sequence([] if isinstance(outcome.node, Const) else [outcome.node], value)
    # An empty display takes its type from the other side, so that goes first.
    swapped = _is_empty_display(expr.then)
    cx.flow = outcome.if_false if swapped else outcome.if_true
    first = cx.check(expr.otherwise if swapped else expr.then, hint)
    after_first = cx.flow
    cx.flow = outcome.if_true if swapped else outcome.if_false
    second = cx.check(expr.then if swapped else expr.otherwise, first.type if hint is None or hint.is_open else hint)
    cx.flow = cx.merge(after_first, cx.flow)
    common = cx.types.join(first.type, second.type) or common_type(cx, [first, second], hint, expr.position)
    first = coerce(cx, first, common, expr.position)
    second = coerce(cx, second, common, expr.position)
    return cx.choose(outcome.node, second if swapped else first, first if swapped else second)
