"""The builtins that are operations of the IR."""

from anycc.c.lower import atomics, calls, places, values
from anycc.c.lower.frame import Frame
from anycc.c.tree import Primitive, PrimitiveCall
from anycc.ir.function import Block, Inst
from anycc.ir.ops import Op
from anycc.ir.types import Ty


def primitive(frame: Frame, node: PrimitiveCall) -> Inst:
    builder = frame.builder
    if node.primitive is Primitive.COMPARE_EXCHANGE:
        return _compare_exchange(frame, node)
    operands = [values.value(frame, argument) for argument in node.arguments]
    match node.primitive:
        case Primitive.COPY | Primitive.FILL:
            target = operands[0]
            builder.emit(Op.COPY if node.primitive is Primitive.COPY else Op.FILL, Ty.VOID, operands)
            return target
        case Primitive.EXPECT:
            return operands[0]
        case Primitive.ALLOCA:
            return builder.emit(Op.ALLOCA, builder.pointer, operands)
        case Primitive.VARIADIC_ARGUMENTS:
            return builder.fn.params[-1]
        case Primitive.SETJMP:
            return calls.setjmp(frame, operands[0])
        case Primitive.THREADED:
            return builder.emit(Op.THREADED, Ty.I32, [])
        case Primitive.FRAME_ADDRESS:
            return builder.slot(1, 1)
        case Primitive.FROM_PARTS:
            return places.join(frame, node.type, operands)
        case Primitive.FENCE:
            builder.emit(Op.FENCE, Ty.VOID, [])
        case Primitive.TRAP:
            builder.trap()
        case Primitive.UNWIND:
            builder.unwind()
        case _:
            builder.unreachable()
    return builder.i32(0)


def _compare_exchange(frame: Frame, node: PrimitiveCall) -> Inst:
    """The arguments are the atomic object, the object with the expected value, and the desired value."""
    builder = frame.builder
    address = places.address_of(frame, values.place(frame, node.arguments[0]))
    expected = values.place(frame, node.arguments[1])
    desired = values.value(frame, node.arguments[2])
    swapped, seen = atomics.compare_exchange(frame, expected.type, address, places.read(frame, expected), desired)
    failed = Block()
    done = Block()
    builder.branch(swapped, done, failed)
    builder.enter(failed)
    places.write(frame, expected, seen)
    builder.continue_in(done)
    return swapped
