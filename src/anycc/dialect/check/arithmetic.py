"""Python's arithmetic on 64-bit ints and on floats. Overflow is a trap, except in the runtime, where it wraps."""

from typing import Final

from anycc.dialect.check.calls import call_runtime, invoke, method_of
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import coerce, is_builtin
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.tree import Const, Node
from anycc.dialect.model.types import Kind, Type
from anycc.dialect.parse.literals import MIN_INT
from anycc.ir.ops import Op
from anycc.lib.std.intrinsics import leading_zeros, trailing_zeros

METHOD_NAMES: Final = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "lshift",
    ">>": "rshift",
    "@": "matmul",
}
_BITWISE: Final = {"&": Op.AND, "|": Op.OR, "^": Op.XOR}
_CHECKED: Final = {"+": (Op.ADD, Op.ADD_OVERFLOWS), "-": (Op.SUB, Op.SUB_OVERFLOWS), "*": (Op.MUL, Op.MUL_OVERFLOWS)}
_ON_FLOATS: Final = {"+": Op.FADD, "-": Op.FSUB, "*": Op.FMUL, "/": Op.FDIV}
_FLOAT_FUNCTIONS: Final = {"//": "float_floor_divide", "%": "float_modulo", "**": "float_power"}


def apply(cx: Context, operator: str, a: Node, b: Node, position: int) -> Node:
    """Neither operand is optional."""
    if a.type.kind is Kind.BOOL and b.type.kind is Kind.BOOL and operator in _BITWISE:
        return cx.binary(_BITWISE[operator], a, b)
    if a.type.is_number() and b.type.is_number():
        type = cx.types.integer if a.type.is_integer() and b.type.is_integer() and operator != "/" else cx.types.real
        a = coerce(cx, a, type, position)
        b = coerce(cx, b, type, position)
        return _on_ints(cx, operator, a, b, position) if type.is_integer() else _on_floats(cx, operator, a, b, position)
    if operator == "+" and is_builtin(a.type, "Pointer"):
        return offset_pointer(cx, a, coerce(cx, b, cx.types.integer, position))
    if operator == "+" and isinstance(a, tree.Static) and isinstance(b, tree.Static) and a.type is b.type:
        if a.text is not None and b.text is not None:
            return cx.program.literal(a.text + b.text, is_builtin(a.type, "bytes"))
    steps: list[Node] = []
    if operator == "*" and a.type.is_integer():
        count = cx.hold(a, steps)
        a = b
        b = count
    method = f"__{METHOD_NAMES[operator]}__"
    if method_of(cx, a.type, method) is None:
        advice = "; use an f-string" if operator == "%" and is_builtin(a.type, "str") else ""
        raise DialectError(position, f"the dialect has no '{a.type.name} {operator} {b.type.name}'{advice}")
    return cx.sequence(steps, invoke(cx, a, twin_method(cx, a.type, method, b.type), [b], position))


def twin_method(cx: Context, receiver: Type, name: str, argument: Type) -> str:
    """The runtime overloads a method by adding the argument's type to its name, as in `extend_list`."""
    twin = f"{name.strip('_')}_{'int' if argument.is_integer() else argument.name.partition('[')[0]}"
    template = method_of(cx, receiver, twin)
    return twin if template is not None and template.module.is_runtime else name


def offset_pointer(cx: Context, pointer: Node, index: Node) -> Node:
    distance = cx.binary(Op.MUL, index, cx.integer(pointer.type.arguments[0].size))
    return tree.Operation(pointer.type, Op.ADD, [pointer, cx.resize(distance, cx.types.word)])


def _magnitude(value: Node) -> int:
    """How many bits the int needs at most, beside its sign."""
    match value:
        case Const():
            return 64 - leading_zeros(value.value if value.value >= 0 else ~value.value)
        case tree.Resize() if value.value.type.size < 8:
            return 8 * value.value.type.size
        case tree.Sequence():
            return _magnitude(value.steps[-1])
        case tree.Operation(op=Op.AND, operands=[_, Const() as mask]) if mask.value >= 0:
            return _magnitude(mask)
        case tree.Operation(op=Op.SAR, operands=[shifted, Const() as count]):
            return max(_magnitude(shifted) - count.value, 0)
        case tree.Call():
            return 31 if value.is_length else 63
    return 63


def _on_ints(cx: Context, operator: str, a: Node, b: Node, position: int) -> Node:
    if operator in _BITWISE:
        return cx.binary(_BITWISE[operator], a, b)
    if operator == "**":
        if isinstance(a, Const) and a.value == 2 and isinstance(b, Const) and 0 <= b.value < 63:
            return cx.integer(1 << b.value)
        return call_runtime(cx, "operations.power", [a, b], position)
    left_bits = _magnitude(a)
    right_bits = _magnitude(b)
    if operator in _CHECKED:
        op, overflows = _CHECKED[operator]
        if cx.module.is_runtime or (left_bits + right_bits if op is Op.MUL else max(left_bits, right_bits)) < 63:
            return cx.binary(op, a, b)
    elif operator in ("<<", ">>"):
        room = 63 - left_bits if operator == "<<" else 63
        if cx.module.is_runtime or (isinstance(b, Const) and 0 <= b.value <= room):
            return cx.binary(Op.SHL if operator == "<<" else Op.SAR, a, b)
    elif operator not in ("//", "%"):
        raise DialectError(position, f"the dialect has no 'int {operator} int'")
    steps: list[Node] = []
    a = cx.hold(a, steps)
    b = cx.hold(b, steps)
    if operator in _CHECKED:
        op, overflows = _CHECKED[operator]
        _guard(cx, cx.overflow_if(cx.binary(overflows, a, b), position), steps)
        return cx.sequence(steps, cx.binary(op, a, b))
    if operator in ("<<", ">>"):
        return cx.sequence(steps, _shift(cx, operator == "<<", a, b, steps, position))
    return cx.sequence(steps, _divide(cx, operator == "//", a, b, steps, position))


def _guard(cx: Context, check: Node, steps: list[Node]) -> None:
    """A check that has folded away must not keep the result from folding."""
    if not isinstance(check, Const):
        steps.append(check)


def _shift(cx: Context, is_left: bool, a: Node, count: Node, steps: list[Node], position: int) -> Node:
    zero = cx.integer(0)
    failure = cx.when(cx.binary(Op.SLT, count, zero), cx.trap("negative shift count", position))
    if is_left:
        failure = cx.block([failure, cx.overflow_if(cx.binary(Op.NE, a, zero), position)], [])
    fits = cx.binary(Op.ULE, count, cx.integer(63))
    count = cx.hold(cx.choose(fits, count, cx.sequence([failure], cx.integer(63))), steps)
    if not is_left:
        return cx.binary(Op.SAR, a, count)
    shifted = cx.hold(cx.binary(Op.SHL, a, count), steps)
    _guard(cx, cx.overflow_if(cx.binary(Op.NE, cx.binary(Op.SAR, shifted, count), a), position), steps)
    return shifted


def _check_divisor(cx: Context, is_zero: Node, steps: list[Node], position: int) -> None:
    if not cx.module.is_runtime:
        _guard(cx, cx.when(is_zero, cx.fail("zero_division", [cx.site(position)])), steps)


def _divide(cx: Context, wants_quotient: bool, a: Node, b: Node, steps: list[Node], position: int) -> Node:
    """The machine rounds towards zero, and Python down."""
    zero = cx.integer(0)
    if isinstance(b, Const) and b.value > 0 and b.value & (b.value - 1) == 0:
        if wants_quotient:
            return cx.binary(Op.SAR, a, cx.integer(trailing_zeros(b.value)))
        return cx.binary(Op.AND, a, cx.integer(b.value - 1))
    _check_divisor(cx, cx.binary(Op.EQ, b, zero), steps, position)
    rounding: list[Node] = []
    remainder = cx.hold(cx.binary(Op.SREM, a, b), rounding)
    is_off = cx.binary(Op.SLT, remainder, zero)
    if not (isinstance(b, Const) and b.value > 0):
        is_off = cx.both(cx.binary(Op.NE, remainder, zero), cx.binary(Op.SLT, cx.binary(Op.XOR, remainder, b), zero))
    if wants_quotient:
        result = cx.binary(Op.SUB, cx.binary(Op.SDIV, a, b), cx.resize(is_off, cx.types.integer))
        by_minus_one = _on_ints(cx, "-", zero, a, position)
    else:
        result = cx.choose(is_off, cx.binary(Op.ADD, remainder, b), remainder)
        by_minus_one = zero
    return cx.choose(cx.binary(Op.EQ, b, cx.integer(-1)), by_minus_one, cx.sequence(rounding, result))


def _on_floats(cx: Context, operator: str, a: Node, b: Node, position: int) -> Node:
    if operator in _FLOAT_FUNCTIONS:
        return call_runtime(cx, "operations." + _FLOAT_FUNCTIONS[operator], [a, b], position)
    if operator not in _ON_FLOATS:
        raise DialectError(position, f"the dialect has no 'float {operator} float'")
    steps: list[Node] = []
    if operator == "/":
        a = cx.hold(a, steps)
        b = cx.hold(b, steps)
        _check_divisor(cx, cx.binary(Op.FEQ, b, Const(b.type, 0)), steps, position)
    return cx.sequence(steps, cx.binary(_ON_FLOATS[operator], a, b))


def apply_unary(cx: Context, operator: str, value: Node, position: int) -> Node:
    if value.type.is_integer():
        value = coerce(cx, value, cx.types.integer, position)
        if operator == "~":
            return cx.binary(Op.XOR, value, cx.integer(-1))
        return value if operator == "+" else _on_ints(cx, "-", cx.integer(0), value, position)
    if value.type.kind is Kind.FLOAT and operator != "~":
        if operator == "-" and isinstance(value, Const):
            return Const(value.type, value.value ^ MIN_INT)
        return value if operator == "+" else tree.Operation(value.type, Op.FNEG, [value])
    return invoke(
        cx, value, "__neg__" if operator == "-" else "__pos__" if operator == "+" else "__invert__", [], position
    )
