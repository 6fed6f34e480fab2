"""Constants as the bytes that the target keeps them in. An image is followed by as many zeros as anyone reads."""

from anycc.c.arithmetic.parts import part_count, part_offset, part_type
from anycc.c.tree import Constant, Expr, PartsConstant
from anycc.c.types.model import Field, Type
from anycc.c.types.table import TypeTable
from anycc.ir.fold import sign_extend
from anycc.lib.std.intrinsics import wrap_shl


def reserve(image: bytearray, size: int) -> None:
    if size > len(image):
        image.extend(bytes(size - len(image)))


def write_integer(table: TypeTable, image: bytearray, offset: int, size: int, value: int) -> None:
    if offset == len(image) and not table.model.big_endian:
        for index in range(size):
            image.append(value >> (8 * index) & 0xFF)
    elif value != 0 or offset < len(image):
        reserve(image, offset + size)
        for index in range(size):
            image[offset + (size - 1 - index if table.model.big_endian else index)] = value >> (8 * index) & 0xFF


def read_integer(table: TypeTable, image: bytearray, offset: int, type: Type) -> int:
    value = 0
    for index in range(type.size):
        place = offset + (index if table.model.big_endian else type.size - 1 - index)
        value = wrap_shl(value, 8) | (image[place] if place < len(image) else 0)
    return sign_extend(value, type.bits) if type.signed else value


def write_constant(table: TypeTable, image: bytearray, offset: int, constant: Expr) -> None:
    type = constant.type
    if isinstance(constant, Constant):
        write_integer(table, image, offset, type.size, constant.value)
        return
    assert isinstance(constant, PartsConstant)
    for index, part in enumerate(constant.parts):
        write_integer(table, image, offset + part_offset(table, type, index), part_type(table, type).size, part)


def read_constant(table: TypeTable, image: bytearray, offset: int, type: Type, location: int) -> Expr:
    if not type.has_parts:
        return Constant(type, location, read_integer(table, image, offset, type))
    offsets = [offset + part_offset(table, type, index) for index in range(part_count(type))]
    return PartsConstant(type, location, [read_integer(table, image, at, part_type(table, type)) for at in offsets])


def write_bit_field(table: TypeTable, image: bytearray, offset: int, member: Field, value: int) -> None:
    """`offset` is that of the byte with the field's first bit."""
    reserve(image, offset + (member.bit + member.width + 7) // 8)
    for index in range(member.width):
        place, mask = _bit_place(table, member, index)
        image[offset + place] = image[offset + place] & ~mask | (mask if value >> index & 1 else 0)


def read_bit_field(table: TypeTable, image: bytearray, offset: int, member: Field) -> int:
    value = 0
    for index in range(member.width):
        place, mask = _bit_place(table, member, index)
        if offset + place < len(image) and image[offset + place] & mask:
            value |= wrap_shl(1, index)
    return sign_extend(value, member.width) if member.type.signed else value


def _bit_place(table: TypeTable, member: Field, index: int) -> tuple[int, int]:
    """The byte and mask of the bit that is worth 2**index. Big-endian targets allocate from the top down."""
    if table.model.big_endian:
        bit = member.bit + member.width - 1 - index
        return bit // 8, 0x80 >> bit % 8
    bit = member.bit + index
    return bit // 8, 1 << bit % 8
