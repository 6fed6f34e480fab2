"""Statements."""

from typing import Final

from anycc.c.arithmetic.scalars import value_type
from anycc.c.lower import branches, values, variables
from anycc.c.lower.frame import Frame
from anycc.c.tree import (
    Block,
    ComputedGoto,
    Constant,
    Define,
    Evaluate,
    Goto,
    Guard,
    If,
    Label,
    Labelled,
    Leave,
    Loop,
    Return,
    StatementExpression,
    Stmt,
    Switch,
    Unsupported,
)
from anycc.ir import function as ir
from anycc.ir.function import Inst
from anycc.ir.module import Signature
from anycc.ir.ops import Op
from anycc.ir.types import Ty
from anycc.lib.std.intrinsics import unsigned_less, wrap_add, wrap_sub
from anycc.lib.std.regions import copy_text, region_of

_LONGEST_LISTED_RANGE: Final = 256
"""A longer case range is a comparison before the switch."""


def run_all(frame: Frame, body: list[Stmt]) -> None:
    for statement in body:
        run(frame, statement)


def run(frame: Frame, statement: Stmt) -> None:
    builder = frame.builder
    match statement:
        case Evaluate():
            if not isinstance(statement.expression, Constant):
                frame.locate(statement.location)
                values.effect(frame, statement.expression)
        case Block():
            run_all(frame, statement.body)
        case If():
            _if(frame, statement)
        case Define():
            if statement.variable.value is not None or not statement.variable.type.in_register:
                frame.locate(statement.location)
            variables.define(frame, statement.variable)
        case Return():
            _return(frame, statement)
        case Goto():
            _jump_out(frame, statement.guard, statement.label)
        case Labelled():
            block = frame.block(statement.label)
            if block is not builder.block:
                builder.continue_in(block)
        case Loop():
            _loop(frame, statement)
        case Switch():
            _switch(frame, statement)
        case Leave():
            _run_cleanups(frame, statement.inner, statement.outer)
        case ComputedGoto():
            _computed_goto(frame, statement)
        case Unsupported():
            _unsupported(frame, statement)


def statement_expression(frame: Frame, node: StatementExpression) -> Inst:
    run_all(frame, node.body)
    result = values.private_value(frame, node.result)
    run(frame, node.leave)
    return result


def _run_cleanups(frame: Frame, inner: Guard | None, outer: Guard | None) -> None:
    while inner is not None and inner is not outer:
        if inner.cleanup is not None:
            values.effect(frame, inner.cleanup)
        inner = inner.outer


def _jump_out(frame: Frame, inner: Guard | None, label: Label) -> None:
    """Run the cleanups on the way to a label. All jumps to it share one chain of them."""
    builder = frame.builder
    while inner is not None and inner is not label.guard:
        if inner.cleanup is not None:
            known = frame.exits.get((inner, label))
            if known is not None:
                builder.jump(known)
                return
            builder.continue_in(ir.Block())
            frame.exits[inner, label] = builder.block
            values.effect(frame, inner.cleanup)
        inner = inner.outer
    builder.jump(frame.block(label))


def _if(frame: Frame, first: If) -> None:
    builder = frame.builder
    done = ir.Block()
    rest: Stmt | None = first
    while isinstance(rest, If):
        then = ir.Block()
        otherwise = done if rest.otherwise is None else ir.Block()
        frame.locate(rest.location)
        branches.branch(frame, rest.test, then, otherwise)
        builder.enter(then)
        run(frame, rest.then)
        builder.jump(done)
        builder.enter(otherwise)
        rest = rest.otherwise
    if rest is not None:
        run(frame, rest)
        builder.continue_in(done)


def _loop(frame: Frame, loop: Loop) -> None:
    builder = frame.builder
    test = loop.test
    if not loop.tests_first and isinstance(test, Constant) and test.value == 0:
        run(frame, loop.body)
        frame.reach(loop.on_continue)
        frame.reach(loop.on_break)
        return
    top = ir.Block()
    done = frame.block(loop.on_break)
    builder.continue_in(top)
    if test is not None and loop.tests_first:
        body = ir.Block()
        frame.locate(loop.location)
        branches.branch(frame, test, body, done)
        builder.enter(body)
    run(frame, loop.body)
    frame.reach(loop.on_continue)
    if loop.step is not None:
        frame.locate(loop.step.location)
        values.effect(frame, loop.step)
    if test is not None and not loop.tests_first:
        again = ir.Block()
        frame.locate(test.location)
        branches.branch(frame, test, again, done)
        builder.enter(again)
    builder.jump(top)
    builder.enter(done)


def _switch(frame: Frame, switch: Switch) -> None:
    builder = frame.builder
    frame.locate(switch.location)
    value = values.value(frame, switch.value)
    _merge_adjacent_labels(frame, switch.body)
    listed: list[int] = []
    targets: list[ir.Block] = []
    for case in switch.cases:
        target = frame.block(case.label)
        span = wrap_sub(case.high, case.low)
        if unsigned_less(span, _LONGEST_LISTED_RANGE):
            for step in range(span + 1):
                listed.append(wrap_add(case.low, step))
                targets.append(target)
        else:
            rest = ir.Block()
            distance = builder.binary(Op.SUB, value, builder.const(value.ty, case.low))
            builder.branch(builder.binary(Op.ULE, distance, builder.const(value.ty, span)), target, rest)
            builder.enter(rest)
    builder.switch(value, frame.block(switch.on_break if switch.default is None else switch.default), listed, targets)
    run(frame, switch.body)
    frame.reach(switch.on_break)


def _merge_adjacent_labels(frame: Frame, body: Stmt) -> None:
    """`case 1: case 2:` start one block."""
    shared: ir.Block | None = None
    if isinstance(body, Block):
        for statement in body.body:
            if not isinstance(statement, Labelled) or statement.label.name != "":
                shared = None
            elif shared is None:
                shared = frame.block(statement.label)
            else:
                frame.blocks[statement.label] = shared


def _return(frame: Frame, statement: Return) -> None:
    builder = frame.builder
    frame.locate(statement.location)
    result: Inst | None = None
    if statement.value is not None and (frame.result.in_register or frame.result.is_void):
        result = values.value(frame, statement.value)
    elif statement.value is not None:
        values.compute_into(frame, statement.value, builder.fn.params[0])
    if statement.guard is None:
        _leave_function(frame, result)
        return
    if frame.result.in_register:
        builder.set(frame.returned, builder.const(frame.returned.ty, 0) if result is None else result)
    _jump_out(frame, statement.guard, frame.on_return)


def end_function(frame: Frame) -> None:
    _leave_function(frame, None)
    if frame.on_return in frame.blocks:
        frame.builder.enter(frame.blocks[frame.on_return])
        _leave_function(frame, frame.builder.get(frame.returned))


def _leave_function(frame: Frame, result: Inst | None) -> None:
    """A function that should give a value and does not gives zero, as `main` must."""
    if not frame.result.in_register:
        frame.builder.ret()
    else:
        frame.builder.ret(frame.builder.const(value_type(frame.result), 0) if result is None else result)


def _computed_goto(frame: Frame, statement: ComputedGoto) -> None:
    builder = frame.builder
    frame.locate(statement.location)
    address = values.value(frame, statement.address)
    if frame.jump_target is None or frame.jump_block is None:
        frame.jump_target = builder.variable(builder.pointer)
        frame.jump_block = ir.Block()
    builder.set(frame.jump_target, address)
    builder.jump(frame.jump_block)


def _unsupported(frame: Frame, statement: Unsupported) -> None:
    module = frame.builder.module
    frame.locate(statement.location)
    symbol = module.add_local(".unsupported")
    symbol.position = frame.builder.position
    with region_of(module):
        symbol.unsupported = copy_text(statement.reason)
        symbol.signature = Signature(Ty.VOID, [])
    frame.builder.call(symbol, Ty.VOID, [])
