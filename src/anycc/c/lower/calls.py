"""Calls, and the way back from `longjmp`."""

from typing import Final

from anycc.c.arithmetic.scalars import value_type
from anycc.c.lower import values
from anycc.c.lower.frame import Frame, Landing
from anycc.c.sema.flow import never_returns
from anycc.c.tree import AddressOf, Call, Function, Name
from anycc.ir.function import Block, Inst
from anycc.ir.module import THREAD_LOCAL
from anycc.ir.ops import VARIADIC, Op
from anycc.ir.types import Scalar, Ty

_JUMP_STATE: Final = "__anycc_jump"
"""Three words that `longjmp` fills: the frame's marker, the number of the `setjmp` in it, and the value."""


def call(frame: Frame, node: Call, storage: Inst | None) -> Inst:
    """A result that fits no register goes to `storage`, or else to a temporary."""
    builder = frame.builder
    callee = node.callee
    function = _direct_target(node)
    pointer = values.value(frame, callee) if function is None else frame.nowhere
    if storage is None and not node.type.in_register and not node.type.is_void:
        storage = frame.temporary(node.type)
    arguments = _arguments(frame, node, storage)
    signature = callee.type.base.signature
    flags = VARIADIC if signature is not None and signature.variadic else 0
    result = value_type(node.type) if node.type.in_register else Ty.VOID
    if function is None:
        made = builder.call_indirect(pointer, result, arguments, flags)
    else:
        made = builder.call(frame.symbols.called(function, callee.location), result, arguments, flags)
    if frame.landing is not None:
        builder.catch_unwinding(made, frame.landing.handler)
    if function is not None and never_returns(callee):
        builder.unreachable()
    return made if storage is None else storage


def _direct_target(node: Call) -> Function | None:
    callee = node.callee
    if isinstance(callee, AddressOf) and isinstance(callee.operand, Name):
        target = callee.operand.target
        if isinstance(target, Function):
            return target
    return None


def _arguments(frame: Frame, node: Call, storage: Inst | None) -> list[Inst]:
    builder = frame.builder
    signature = node.callee.type.base.signature
    assert signature is not None
    fixed = len(signature.parameters) if signature.variadic else len(node.arguments)
    arguments: list[Inst] = [] if storage is None else [storage]
    extra: list[Inst] = []
    for index, argument in enumerate(node.arguments):
        passed = values.private_value(frame, argument)
        if index < fixed:
            arguments.append(passed)
        elif passed.ty is Ty.I32 and builder.pointer is Ty.I64 and not frame.types.model.big_endian:
            # Old code passes 0 for a null pointer, and gets away with it where arguments travel in registers.
            extra.append(builder.resize(passed, Ty.I64, False))
        else:
            extra.append(passed)
    if signature.variadic:
        arguments.append(builder.variadic_buffer(extra))
    return arguments


def prepare_landing(frame: Frame) -> None:
    builder = frame.builder
    frame.landing = Landing(Block(), builder.slot(1, 1), builder.variable(Ty.I32), [])


def setjmp(frame: Frame, buffer: Inst) -> Inst:
    builder = frame.builder
    landing = frame.landing
    assert landing is not None
    site = Block()
    builder.store(Scalar.POINTER, buffer, landing.marker)
    builder.store(Scalar.POINTER, buffer, builder.word(len(landing.sites)), frame.types.void_pointer.size)
    landing.sites.append(site)
    builder.set(landing.result, builder.i32(0))
    builder.continue_in(site)
    return builder.get(landing.result)


def finish_landing(frame: Frame, landing: Landing) -> None:
    """When a call unwinds: resume at the `setjmp` if the jump is meant for this frame, or else pass it on."""
    builder = frame.builder
    word = frame.types.void_pointer.size
    symbol = builder.module.global_symbol(_JUMP_STATE)
    symbol.flags |= THREAD_LOCAL
    ours = Block()
    not_ours = Block()
    builder.enter(landing.handler)
    state = builder.address(symbol)
    builder.branch(builder.binary(Op.EQ, builder.load(Scalar.POINTER, state), landing.marker), ours, not_ours)
    builder.enter(not_ours)
    builder.unwind()
    builder.enter(ours)
    builder.emit(Op.CATCH, Ty.VOID, [])
    builder.set(landing.result, builder.resize(builder.load(Scalar.POINTER, state, 2 * word), Ty.I32, True))
    dispatch(frame, builder.load(Scalar.POINTER, state, word), 0, landing.sites)


def dispatch(frame: Frame, number: Inst, first: int, targets: list[Block]) -> None:
    """Go to the block with this number, counting from `first`. No other number can occur."""
    builder = frame.builder
    if len(targets) == 0:
        builder.trap()
    else:
        numbers = [first + index for index in range(len(targets))]
        builder.switch(builder.resize(number, Ty.I32, False), targets[0], numbers, targets)
