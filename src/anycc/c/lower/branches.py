"""Conditions as branches, and the operators that choose what to evaluate."""

from anycc.c.arithmetic.scalars import holds_every_value
from anycc.c.lower import values
from anycc.c.lower.frame import Frame
from anycc.c.tree import (
    Binary,
    Comma,
    Conditional,
    Constant,
    Convert,
    Expr,
    Logical,
    Not,
    Operator,
    Primitive,
    PrimitiveCall,
)
from anycc.ir.function import Block, Inst
from anycc.ir.ops import LIKELY, UNLIKELY
from anycc.ir.types import Ty


def branch(frame: Frame, node: Expr, if_true: Block, if_false: Block, hint: int = 0) -> None:
    """End the current block by going one way if the scalar is not zero, and the other way if it is."""
    builder = frame.builder
    while True:
        if isinstance(node, Binary):
            tested = _compared_with_zero(node)
            if tested is None:
                break
            if node.operator is Operator.EQUAL:
                if_true, if_false, hint = if_false, if_true, -hint
            node = tested
        elif isinstance(node, Not):
            if_true, if_false, hint = if_false, if_true, -hint
            node = node.operand
        elif isinstance(node, Convert) and _keeps_truth(node):
            node = node.operand
        elif isinstance(node, Comma):
            for discarded in node.effects:
                values.effect(frame, discarded)
            node = node.result
        elif isinstance(node, PrimitiveCall) and node.primitive is Primitive.EXPECT:
            expected = node.arguments[1]
            hint = UNLIKELY if isinstance(expected, Constant) and expected.value == 0 else LIKELY
            node = node.arguments[0]
        else:
            break
    if isinstance(node, Logical):
        _branch_on_logical(frame, node, if_true, if_false, hint)
    elif isinstance(node, Conditional):
        then = Block()
        otherwise = Block()
        branch(frame, node.test, then, otherwise)
        builder.enter(then)
        branch(frame, node.then, if_true, if_false, hint)
        builder.enter(otherwise)
        branch(frame, node.otherwise, if_true, if_false, hint)
    elif node.type.in_register and not node.type.is_float:
        builder.branch(values.value(frame, node), if_true, if_false, hint)
    else:
        builder.branch(values.truth(frame, node), if_true, if_false, hint)


def _compared_with_zero(node: Binary) -> Expr | None:
    right = node.right
    if isinstance(right, Constant) and right.value == 0 and node.left.type.in_register:
        if node.operator is Operator.EQUAL or node.operator is Operator.NOT_EQUAL:
            return node.left
    return None


def _keeps_truth(node: Convert) -> bool:
    source = node.operand.type
    return node.type.is_bool or (node.type.is_integer and source.is_integer and holds_every_value(node.type, source))


def _branch_on_logical(frame: Frame, node: Logical, if_true: Block, if_false: Block, hint: int) -> None:
    # A likely `&&` makes each operand likely; an unlikely one says nothing of any but the last.
    early_hint = hint if (hint == LIKELY) == node.is_and else 0
    for index in range(len(node.operands) - 1):
        rest = Block()
        branch(
            frame, node.operands[index], rest if node.is_and else if_true, if_false if node.is_and else rest, early_hint
        )
        frame.builder.enter(rest)
    branch(frame, node.operands[-1], if_true, if_false, hint)


def logical(frame: Frame, node: Logical) -> Inst:
    builder = frame.builder
    result = builder.variable(Ty.I32)
    outcomes = [Block(), Block()]
    done = Block()
    branch(frame, node, outcomes[1], outcomes[0])
    for outcome, block in enumerate(outcomes):
        builder.enter(block)
        builder.set(result, builder.i32(outcome))
        builder.jump(done)
    builder.enter(done)
    return builder.get(result)


def logical_effect(frame: Frame, node: Logical) -> None:
    done = Block()
    branch(frame, node, done, done)
    frame.builder.enter(done)


def conditional(frame: Frame, node: Conditional) -> Inst:
    builder = frame.builder
    type = node.type
    result = builder.variable(frame.symbols.passed_as(type))
    storage = None if type.in_register or type.is_void else frame.temporary(type)
    then = Block()
    otherwise = Block()
    done = Block()
    branch(frame, node.test, then, otherwise)
    for block, arm in [(then, node.then), (otherwise, node.otherwise)]:
        builder.enter(block)
        chosen = values.value(frame, arm)
        if storage is not None:
            builder.copy(storage, chosen, type.size)
        elif type.in_register:
            builder.set(result, chosen)
        builder.jump(done)
    builder.enter(done)
    if storage is not None:
        return storage
    return builder.get(result) if type.in_register else builder.i32(0)
