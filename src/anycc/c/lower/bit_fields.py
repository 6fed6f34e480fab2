"""Reading and writing bit-fields through the windows that layout chose for them."""

from dataclasses import dataclass

from anycc.c.arithmetic.scalars import extend, integer_scalar, integer_type, low_mask, value_type
from anycc.c.lower.frame import Frame
from anycc.c.types.model import Field
from anycc.ir.builder import Builder
from anycc.ir.function import Inst
from anycc.ir.ops import UNALIGNED, Op
from anycc.lib.std.intrinsics import wrap_shl


@dataclass(eq=False, slots=True)
class _Piece:
    """One access: `width` bits, from bit `low` of the integer at `offset`, are the field's bits from `start`."""

    offset: int
    size: int
    low: int
    width: int
    start: int


def _pieces(member: Field, big_endian: bool) -> list[_Piece]:
    """A window is one piece unless packing gave it an odd size."""
    pieces: list[_Piece] = []
    offset = -member.window
    end = offset + member.window_size
    while offset < end:
        size = 8
        while offset + size > end:
            size //= 2
        first = max(member.bit, offset * 8)
        last = min(member.bit + member.width, (offset + size) * 8)
        if big_endian:
            pieces.append(
                _Piece(offset, size, (offset + size) * 8 - last, last - first, member.bit + member.width - last)
            )
        else:
            pieces.append(_Piece(offset, size, first - offset * 8, last - first, first - member.bit))
        offset += size
    return pieces


def _shifted(builder: Builder, op: Op, value: Inst, count: int) -> Inst:
    return value if count == 0 else builder.binary(op, value, builder.i32(count))


def _access_flags(member: Field, piece: _Piece, flags: int) -> int:
    is_aligned = piece.size <= member.align and (member.offset + piece.offset) % piece.size == 0
    return flags if is_aligned else flags | UNALIGNED


def read(frame: Frame, member: Field, base: Inst, offset: int, flags: int) -> Inst:
    builder = frame.builder
    ty = value_type(member.type)
    result = builder.const(ty, 0)
    for index, piece in enumerate(_pieces(member, frame.types.model.big_endian)):
        unit = builder.load(
            integer_scalar(piece.size, False), base, offset + piece.offset, _access_flags(member, piece, flags)
        )
        bits = builder.resize(_shifted(builder, Op.SHR, unit, piece.low), ty, False)
        if piece.width == member.width:
            return extend(builder, bits, member.width, member.type.signed)
        bits = _shifted(builder, Op.SHL, extend(builder, bits, piece.width, False), piece.start)
        result = bits if index == 0 else builder.binary(Op.OR, result, bits)
    return extend(builder, result, member.width, member.type.signed)


def write(frame: Frame, member: Field, base: Inst, offset: int, flags: int, value: Inst) -> Inst:
    builder = frame.builder
    for piece in _pieces(member, frame.types.model.big_endian):
        scalar = integer_scalar(piece.size, False)
        access = _access_flags(member, piece, flags)
        bits = builder.resize(_shifted(builder, Op.SHR, value, piece.start), integer_type(piece.size), False)
        if piece.width < piece.size * 8:
            others = builder.const(bits.ty, ~wrap_shl(low_mask(piece.width), piece.low))
            kept = builder.binary(Op.AND, builder.load(scalar, base, offset + piece.offset, access), others)
            bits = builder.binary(
                Op.OR, kept, _shifted(builder, Op.SHL, extend(builder, bits, piece.width, False), piece.low)
            )
        builder.store(scalar, base, bits, offset + piece.offset, access)
    return extend(builder, value, member.width, member.type.signed)
