"""Builtins that rearrange and convert vectors."""

from anycc.c.builtins.invocation import Invocation
from anycc.c.sema import lvalues
from anycc.c.sema.constants import integer_constant
from anycc.c.sema.context import Context
from anycc.c.sema.conversions import rvalue
from anycc.c.sema.folding import make_conversion
from anycc.c.tree import Expr, Operator, Primitive
from anycc.c.types.model import Type, vector_of


def _lane(use: Invocation, vector: Expr, index: Expr) -> Expr:
    return lvalues.subscript(use.cx, vector, index, use.location)


def shuffle(use: Invocation) -> Expr:
    """`__builtin_shuffle(a, mask)` and `__builtin_shuffle(a, b, mask)`"""
    operands = [use.hold(use.value(index)) for index in range(len(use.arguments))]
    type = operands[0].type
    mask = operands[-1]
    for operand in operands:
        if not operand.type.is_vector or operand.type.length != type.length or not mask.type.base.is_integer:
            return use.refuse(operand, "a vector as long as the mask")
    lanes: list[Expr] = []
    for index in range(type.length):
        selector = use.hold(_lane(use, mask, use.integer(index)))
        within = use.binary(Operator.AND, selector, use.integer(type.length - 1))
        in_second = use.binary(Operator.AND, selector, use.integer(type.length))
        lanes.append(
            use.cast(
                use.choose(in_second, _lane(use, operands[-2], within), _lane(use, operands[0], within)), type.base
            )
        )
    return use.primitive(Primitive.FROM_PARTS, type.unqualified, lanes)


def shuffle_by_constants(use: Invocation) -> Expr:
    """`__builtin_shufflevector(a, b, index...)`, where -1 stands for any lane."""
    a = use.hold(use.value(0))
    b = use.hold(use.value(1))
    if not a.type.is_vector or not b.type.is_vector or a.type.base is not b.type.base:
        return use.refuse(b if a.type.is_vector else a, "a vector with the other's element type")
    lanes: list[Expr] = []
    for position in range(2, len(use.arguments)):
        index = integer_constant(use.cx, use.value(position), "shuffle index")
        if index is None or not -1 <= index.value < a.type.length + b.type.length:
            return use.cx.reject(use.arguments[position], "shuffle index is out of range")
        in_first = index.value < a.type.length
        lane = max(index.value, 0) if in_first else index.value - a.type.length
        lanes.append(_lane(use, a if in_first else b, use.integer(lane)))
    if len(lanes) & (len(lanes) - 1) != 0:
        return use.cx.reject_at(use.location, "the number of shuffle indices must be a power of two")
    return use.primitive(Primitive.FROM_PARTS, vector_of(a.type.base, len(lanes)), lanes)


def convert_lanes(cx: Context, operand: Expr, type: Type, location: int) -> Expr:
    value = rvalue(cx, operand)
    if not value.type.is_vector or not type.is_vector or value.type.length != type.length:
        return cx.reject(value, "'__builtin_convertvector' needs two vector types of one length")
    return make_conversion(cx, value, type.unqualified, location)
