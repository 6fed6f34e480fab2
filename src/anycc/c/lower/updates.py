"""Compound assignments, increments and decrements, plain and atomic."""

from anycc.c.lower import atomics, places, values
from anycc.c.lower.frame import Frame
from anycc.c.tree import Binary, Constant, Convert, Expr, Held, Operator, Update
from anycc.ir.function import Block, Inst
from anycc.ir.ops import Op


def update(frame: Frame, node: Update) -> Inst:
    place = values.place(frame, node.target)
    if places.is_atomic(place):
        return _atomic_update(frame, node, places.address_of(frame, place))
    old = places.read(frame, place)
    if node.yields_old:
        old = places.snapshot(frame, node.type, old)
    frame.held[node.old] = old
    new = places.write(frame, place, values.value(frame, node.new))
    return old if node.yields_old else new


def _is_operand(expression: Expr, node: Update) -> bool:
    """Whether the value does not depend on the old one."""
    return isinstance(expression, Constant) or (isinstance(expression, Held) and expression is not node.old)


def _without_casts(expression: Expr) -> Expr:
    while isinstance(expression, Convert) and expression.operand.type.plain is expression.type.plain:
        expression = expression.operand
    return expression


def _atomic_update(frame: Frame, node: Update, address: Inst) -> Inst:
    builder = frame.builder
    new = _without_casts(node.new)
    if (
        node.type.in_register
        and not node.type.is_float
        and node.type.bits >= 32
        and node.type.bits == node.type.size * 8
    ):
        if _is_operand(new, node) and node.yields_old:
            operand = values.value(frame, new)
            return builder.emit(Op.ATOMIC_SWAP, operand.ty, [address, operand])
        if isinstance(new, Binary) and new.operator <= Operator.SUBTRACT:
            if _without_casts(new.left) is node.old and _is_operand(new.right, node):
                amount = values.value(frame, new.right)
                amount = amount if new.operator is Operator.ADD else builder.unary(Op.NEG, amount)
                before = builder.emit(Op.ATOMIC_ADD, amount.ty, [address, amount])
                return before if node.yields_old else builder.binary(Op.ADD, before, amount)
    retry = Block()
    done = Block()
    builder.continue_in(retry)
    old = atomics.load(frame, node.type, address)
    frame.held[node.old] = old
    desired = values.value(frame, new)
    builder.branch(atomics.compare_exchange(frame, node.type, address, old, desired)[0], done, retry)
    builder.enter(done)
    return old if node.yields_old else desired
