"""Truth, equality, order, membership and hashing, each by the types of the operands."""

from anycc.dialect.check.arithmetic import twin_method
from anycc.dialect.check.calls import call_runtime, has_special, invoke, method_of
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import coerce, is_builtin, is_some, known_anyway, payload, unnarrowed, unwrap
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.tree import Const, Node, Static
from anycc.dialect.model.types import Kind, is_subtype
from anycc.ir.ops import Op


def literal_text(value: Node) -> str | None:
    return value.text if isinstance(value, Static) else None


def truth(cx: Context, value: Node, position: int) -> Node:
    if unnarrowed(value).type.kind is Kind.OPTIONAL:
        value = unnarrowed(value)
    type = value.type
    if type.kind is Kind.BOOL:
        return value
    if type.is_number():
        return cx.binary(Op.FNE if type.kind is Kind.FLOAT else Op.NE, value, Const(type, 0))
    if type.kind is Kind.OPTIONAL:
        steps: list[Node] = []
        held = cx.hold(value, steps)
        return cx.sequence(steps, cx.both(is_some(cx, held), truth(cx, payload(cx, held), position)))
    text = literal_text(value)
    if text is not None:
        return cx.boolean(text != "")
    if has_special(cx, type, "__bool__", position):
        return invoke(cx, value, "__bool__", [], position)
    if has_special(cx, type, "__len__", position):
        return truth(cx, invoke(cx, value, "__len__", [], position), position)
    return known_anyway(cx, value, len(type.parts) > 0)


def compare(cx: Context, operator: str, a: Node, b: Node, position: int) -> Node:
    if operator in ("==", "!=", "is", "is not"):
        same = equal(cx, a, b, position, by_identity=operator.startswith("is"))
        return same if operator in ("==", "is") else cx.negate(same)
    if operator in ("in", "not in"):
        found = contains(cx, a, unwrap(cx, b, position), position)
        return found if operator == "in" else cx.negate(found)
    steps: list[Node] = []
    a = unwrap(cx, a, position)
    b = unwrap(cx, b, position)
    if operator.startswith(">"):
        first = cx.hold(a, steps)
        a = b
        b = first
    return cx.sequence(steps, _ordered(cx, a, b, operator.endswith("="), position))


def _ordered(cx: Context, a: Node, b: Node, or_equal: bool, position: int) -> Node:
    if a.type.is_number() and b.type.is_number():
        if a.type.is_integer() and b.type.is_integer():
            return _on_numbers(cx, Op.SLE if or_equal else Op.SLT, a, b, position)
        return _on_numbers(cx, Op.FLE if or_equal else Op.FLT, a, b, position)
    if or_equal and method_of(cx, a.type, "__le__") is not None:
        return invoke(cx, a, "__le__", [b], position)
    steps: list[Node] = []
    a = cx.hold(a, steps)
    b = cx.hold(b, steps)
    if a.type.kind is not Kind.TUPLE or b.type.kind is not Kind.TUPLE:
        less = invoke(cx, b if or_equal else a, "__lt__", [a if or_equal else b], position)
        return cx.sequence(steps, cx.negate(less) if or_equal else less)
    a_length = len(a.type.arguments)
    b_length = len(b.type.arguments)
    result = cx.boolean(a_length < b_length or (or_equal and a_length == b_length))
    for index in reversed(range(min(a_length, b_length))):
        left = cx.member(a, index)
        right = cx.member(b, index)
        result = cx.choose(equal(cx, left, right, position), result, compare(cx, "<", left, right, position))
    return cx.sequence(steps, result)


def _on_numbers(cx: Context, op: Op, a: Node, b: Node, position: int) -> Node:
    type = cx.types.join(a.type, b.type)
    assert type is not None
    return cx.binary(op, coerce(cx, a, type, position), coerce(cx, b, type, position))


def equal(cx: Context, a: Node, b: Node, position: int, by_identity: bool = False) -> Node:
    a = unnarrowed(a)
    b = unnarrowed(b)
    if b.type.kind is Kind.NONE and isinstance(b, Const):
        return cx.negate(is_some(cx, a))
    if a.type.is_number() and b.type.is_number():
        return _on_numbers(cx, Op.EQ if a.type.is_integer() and b.type.is_integer() else Op.FEQ, a, b, position)
    if a.type.kind is Kind.ENUM and a.type is b.type:
        return cx.binary(Op.EQ, a, b)
    if a.type.is_reference() and b.type.is_reference():
        if by_identity or method_of(cx, a.type.required(), "__eq__") is None:
            return cx.binary(Op.EQ, a, b)
        if a.type is b.type and literal_text(a) is not None and literal_text(b) is not None:
            return cx.boolean(literal_text(a) == literal_text(b))
    steps: list[Node] = []
    a = cx.hold(a, steps)
    b = cx.hold(b, steps)
    return cx.sequence(steps, _equal_held(cx, a, b, position, by_identity))


def _equal_held(cx: Context, a: Node, b: Node, position: int, by_identity: bool) -> Node:
    if a.type.kind is Kind.NONE or b.type.kind is Kind.NONE:
        return cx.negate(is_some(cx, b if a.type.kind is Kind.NONE else a))
    if a.type.kind is Kind.OPTIONAL:
        if_some = equal(cx, payload(cx, a), b, position, by_identity)
        return cx.choose(is_some(cx, a), if_some, cx.negate(is_some(cx, b)))
    if b.type.kind is Kind.OPTIONAL:
        return cx.both(is_some(cx, b), equal(cx, a, payload(cx, b), position, by_identity))
    if a.type.kind is Kind.TUPLE and b.type.kind is Kind.TUPLE and not by_identity:
        result = cx.boolean(len(a.type.arguments) == len(b.type.arguments))
        for index in reversed(range(min(len(a.type.arguments), len(b.type.arguments)))):
            result = cx.both(equal(cx, cx.member(a, index), cx.member(b, index), position), result)
        return result
    if a.type.kind is not Kind.OBJECT or b.type.kind is not Kind.OBJECT:
        raise DialectError(position, f"cannot compare '{a.type.name}' with '{b.type.name}'")
    if is_subtype(a.type, b.type) or (is_builtin(a.type, "bytes") and is_builtin(b.type, "bytearray")):
        if a.type.arguments or is_builtin(b.type, "bytearray"):
            return invoke(cx, b, twin_method(cx, b.type, "__eq__", a.type), [a], position)
    text = literal_text(b)
    if text is not None and len(text) == 1 and is_builtin(a.type, "str"):
        return cx.binary(Op.EQ, character_code(cx, a, position), cx.integer(ord(text)))
    return invoke(cx, a, twin_method(cx, a.type, "__eq__", b.type), [b], position)


def character_code(cx: Context, text: Node, position: int) -> Node:
    """The code of a held string's only character; -1 if it has more or fewer."""
    is_single = cx.binary(Op.EQ, invoke(cx, text, "__len__", [], position), cx.integer(1))
    return cx.choose(is_single, invoke(cx, text, "code_at", [cx.integer(0)], position), cx.integer(-1))


def contains(cx: Context, item: Node, container: Node, position: int) -> Node:
    steps: list[Node] = []
    item = cx.hold(item, steps)
    container = cx.hold(container, steps)
    if container.type.kind is Kind.TUPLE:
        members = [cx.member(container, index) for index in range(len(container.type.arguments))]
        return cx.sequence(steps, is_any_of(cx, item, members, position))
    present = cx.boolean(True)
    wanted = container.type.arguments[0] if container.type.arguments else item.type.required()
    if item.type.kind is Kind.OPTIONAL and wanted.kind is not Kind.OPTIONAL:
        present = is_some(cx, item)
        item = payload(cx, item)
    if is_subtype(wanted, item.type) and method_of(cx, wanted.required(), "__eq__") is None:
        item = cx.retype(item, wanted)  # Only its address is looked at.
    found = invoke(cx, container, twin_method(cx, container.type, "__contains__", item.type), [item], position)
    return cx.sequence(steps, cx.both(present, found))


def is_any_of(cx: Context, held: Node, candidates: list[Node], position: int) -> Node:
    result = cx.boolean(False)
    for candidate in reversed(candidates):
        result = cx.either(equal(cx, held, candidate, position), result)
    return result


def hash_value(cx: Context, value: Node, position: int) -> Node:
    type = value.type
    steps: list[Node] = []
    value = cx.hold(value, steps)
    result = cx.integer(0)
    if type.kind is Kind.OPTIONAL:
        result = cx.choose(is_some(cx, value), hash_value(cx, payload(cx, value), position), result)
    elif type.kind is Kind.TUPLE:
        for index in range(len(type.arguments)):
            member = hash_value(cx, cx.member(value, index), position)
            result = call_runtime(cx, "operations.combine_hashes", [result, member], position) if index else member
    elif type.kind is Kind.FLOAT:  # Adding zero makes -0.0 hash as 0.0 does.
        result = tree.Operation(cx.types.integer, Op.BITCAST, [cx.binary(Op.FADD, value, Const(type, 0))])
    elif method_of(cx, type, "__hash__") is not None:
        result = invoke(cx, value, "__hash__", [], position)
    elif type.kind is Kind.FUNCTION or method_of(cx, type, "__eq__") is not None:
        raise DialectError(position, f"'{type.name}' cannot be hashed")
    elif type.kind is not Kind.NONE:
        result = value if type.kind is Kind.INT else cx.resize(value, cx.types.integer, False)
    return cx.sequence(steps, result)
