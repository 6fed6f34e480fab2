"""Reading and writing objects. A value that fits no register is passed around as its address."""

from dataclasses import dataclass

from anycc.c.arithmetic.parts import part_count, part_offset, part_type
from anycc.c.arithmetic.scalars import extend, memory_scalar
from anycc.c.lower import atomics, bit_fields
from anycc.c.lower.frame import Frame
from anycc.c.types import model
from anycc.c.types.model import Field, Type
from anycc.ir.builder import Variable
from anycc.ir.function import Inst
from anycc.ir.ops import VOLATILE


@dataclass(eq=False, slots=True)
class Place:
    """An object in an IR variable, or else at `base + offset`."""

    type: Type
    register: Variable | None
    base: Inst
    offset: int = 0
    flags: int = 0
    bit_field: Field | None = None


def at_address(type: Type, base: Inst, offset: int) -> Place:
    return Place(type, None, base, offset, VOLATILE if type.qualifiers & model.VOLATILE else 0)


def address_of(frame: Frame, place: Place) -> Inst:
    return frame.builder.offset(place.base, place.offset)


def is_atomic(place: Place) -> bool:
    return place.type.qualifiers & model.ATOMIC != 0 and place.bit_field is None


def read(frame: Frame, place: Place) -> Inst:
    type = place.type
    if place.register is not None:
        return frame.builder.get(place.register)
    if place.bit_field is not None:
        return bit_fields.read(frame, place.bit_field, place.base, place.offset, place.flags)
    if type.qualifiers & model.ATOMIC:
        return atomics.load(frame, type, address_of(frame, place))
    if not type.in_register:
        return address_of(frame, place)
    value = frame.builder.load(memory_scalar(type), place.base, place.offset, place.flags)
    return value if type.bits == type.size * 8 or type.is_bool else extend(frame.builder, value, type.bits, type.signed)


def write(frame: Frame, place: Place, value: Inst) -> Inst:
    """Give the value that the object now has."""
    type = place.type
    if place.register is not None:
        frame.builder.set(place.register, value)
    elif place.bit_field is not None:
        return bit_fields.write(frame, place.bit_field, place.base, place.offset, place.flags, value)
    elif type.qualifiers & model.ATOMIC:
        atomics.store(frame, type, address_of(frame, place), value)
    elif type.in_register:
        frame.builder.store(memory_scalar(type), place.base, value, place.offset, place.flags)
    else:
        address = address_of(frame, place)
        frame.builder.copy(address, value, type.size)
        return address
    return value


def snapshot(frame: Frame, type: Type, value: Inst) -> Inst:
    """A value that later writes cannot change."""
    if type.in_register or type.is_void:
        return value
    copy = frame.temporary(type)
    frame.builder.copy(copy, value, type.size)
    return copy


def split(frame: Frame, type: Type, value: Inst) -> list[Inst]:
    """The parts of an arithmetic or vector value."""
    if not type.has_parts:
        return [value]
    scalar = memory_scalar(part_type(frame.types, type))
    return [
        frame.builder.load(scalar, value, part_offset(frame.types, type, index)) for index in range(part_count(type))
    ]


def join(frame: Frame, type: Type, parts: list[Inst]) -> Inst:
    if not type.has_parts:
        return parts[0]
    address = frame.temporary(type)
    scalar = memory_scalar(part_type(frame.types, type))
    for index, part in enumerate(parts):
        frame.builder.store(scalar, address, part, part_offset(frame.types, type, index))
    return address
