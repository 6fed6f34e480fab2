"""`-Wsign-compare`: a signed operand that may be negative is compared as unsigned."""

from typing import Final

from anycc.c.sema.context import Context
from anycc.c.sema.conversions import bit_field_of
from anycc.c.tree import Assign, Binary, Comma, Conditional, Constant, Convert, Expr, Let, Logical, Not, Operator
from anycc.c.types.spelling import describe

_DEPTH: Final = 8


def check_signs(cx: Context, operator: Operator, left: Expr, right: Expr, location: int) -> None:
    """One operand is signed, and is about to take the other's unsigned type."""
    if not cx.diagnostics.is_enabled("sign-compare") or cx.unevaluated_depth > 0:
        return
    signed = left if left.type.signed else right
    unsigned = right if left.type.signed else left
    # No negative number converts to a value without the top bit, so equality with one is not misled.
    is_harmless = operator <= Operator.NOT_EQUAL and _lacks_top_bit(unsigned, _DEPTH)
    if not is_harmless and not _lacks_top_bit(signed, _DEPTH):
        types = f"{describe(left.type)} and {describe(right.type)}"
        cx.warn("sign-compare", location, f"comparison of integers of different signs: {types}")


def _lacks_top_bit(value: Expr, depth: int) -> bool:
    """Overflow is taken not to happen."""
    if depth == 0:
        return False
    match value:
        case Constant():
            return value.value >> min(value.type.bits - 1, 63) == 0
        case Convert():
            source = value.operand.type
            member = bit_field_of(value.operand)
            bits = source.bits if member is None else member.width
            if not source.is_integer or bits > value.type.bits:
                return False
            return (not source.signed and bits < value.type.bits) or _lacks_top_bit(value.operand, depth - 1)
        case Binary():
            return _result_lacks_top_bit(value, depth - 1)
        case Conditional():
            return _lacks_top_bit(value.then, depth - 1) and _lacks_top_bit(value.otherwise, depth - 1)
        case Comma():
            return _lacks_top_bit(value.result, depth - 1)
        case Assign():
            return _lacks_top_bit(value.value, depth - 1)
        case Let():
            return _lacks_top_bit(value.body, depth - 1)
        case _:
            return isinstance(value, Not) or isinstance(value, Logical)


def _result_lacks_top_bit(node: Binary, depth: int) -> bool:
    operator = node.operator
    if operator >= Operator.EQUAL:
        return True
    if operator is Operator.SUBTRACT:
        return False
    left = _lacks_top_bit(node.left, depth)
    if operator in (Operator.SHIFT_LEFT, Operator.SHIFT_RIGHT, Operator.REMAINDER):
        return left
    right = _lacks_top_bit(node.right, depth)
    return left or right if operator is Operator.AND else left and right
