"""Atomic accesses. An object of 1, 2, 4 or 8 bytes is handled as an integer; any other goes under a lock."""

from anycc.c.arithmetic.runtime import call_helper
from anycc.c.arithmetic.scalars import extend, integer_scalar, integer_type, value_type
from anycc.c.lower.frame import Frame
from anycc.c.types.model import Type
from anycc.ir.function import Inst
from anycc.ir.ops import ATOMIC, VOLATILE, Op
from anycc.ir.types import Ty


def is_lock_free(type: Type) -> bool:
    return type.size in (1, 2, 4, 8)


def _as_bits(frame: Frame, type: Type, value: Inst) -> Inst:
    if not type.in_register:
        return frame.builder.load(integer_scalar(type.size, False), value)
    return frame.builder.convert(Op.BITCAST, integer_type(type.size), value) if type.is_float else value


def _from_bits(frame: Frame, type: Type, bits: Inst) -> Inst:
    builder = frame.builder
    if not type.in_register:
        address = frame.temporary(type)
        builder.store(integer_scalar(type.size, False), address, bits)
        return address
    if type.is_float:
        return builder.convert(Op.BITCAST, value_type(type), bits)
    return extend(builder, bits, type.bits, type.signed)


def load(frame: Frame, type: Type, address: Inst) -> Inst:
    builder = frame.builder
    if is_lock_free(type):
        return _from_bits(frame, type, builder.load(integer_scalar(type.size, False), address, 0, ATOMIC | VOLATILE))
    copy = frame.temporary(type)
    call_helper(builder, "__anycc_locked_copy", Ty.VOID, [copy, address, builder.word(type.size)])
    return copy


def store(frame: Frame, type: Type, address: Inst, value: Inst) -> None:
    builder = frame.builder
    if is_lock_free(type):
        builder.store(integer_scalar(type.size, False), address, _as_bits(frame, type, value), 0, ATOMIC | VOLATILE)
    else:
        call_helper(builder, "__anycc_locked_copy", Ty.VOID, [address, value, builder.word(type.size)])


def compare_exchange(frame: Frame, type: Type, address: Inst, expected: Inst, desired: Inst) -> tuple[Inst, Inst]:
    """Give whether the object held `expected` and so now holds `desired`, and what it held."""
    builder = frame.builder
    if not is_lock_free(type):
        seen = frame.temporary(type)
        operands = [address, expected, desired, seen, builder.word(type.size)]
        return call_helper(builder, "__anycc_locked_compare_exchange", Ty.I32, operands), seen
    wanted = extend(builder, _as_bits(frame, type, expected), type.size * 8, False)
    operands = [address, wanted, _as_bits(frame, type, desired)]
    if type.size >= 4:
        found = builder.emit(Op.ATOMIC_CAS, wanted.ty, operands)
    else:
        found = call_helper(builder, "__anycc_compare_exchange_narrow", Ty.I32, operands + [builder.i32(type.size)])
    return builder.binary(Op.EQ, found, wanted), _from_bits(frame, type, found)
