"""Operators and conversions on any arithmetic value, as a list of parts.

A complex number has two parts, a 128-bit integer has two, a vector has its lanes, and anything else has one.
"""

from anycc.c.arithmetic import int128, scalars
from anycc.c.arithmetic.complex_numbers import ComplexArithmetic
from anycc.c.tree import Operator
from anycc.c.types.model import Type
from anycc.c.types.table import TypeTable, real_part_type
from anycc.ir.builder import Builder
from anycc.ir.function import Inst
from anycc.ir.ops import Op


def part_count(type: Type) -> int:
    if not type.has_parts:
        return 1
    return 2 if type.is_integer else type.length


def part_type(table: TypeTable, type: Type) -> Type:
    if not type.has_parts:
        return type
    return table.unsigned_long_long if type.is_integer else type.base


def part_offset(table: TypeTable, type: Type, index: int) -> int:
    if type.is_integer and type.has_parts and table.model.big_endian:
        return 8 - 8 * index
    return index * part_type(table, type).size


def binary(builder: Builder, operator: Operator, left: Type, right: Type, a: list[Inst], b: list[Inst]) -> list[Inst]:
    if left.is_vector or right.is_vector:
        return _lanewise(builder, operator, left if left.is_vector else right, a, b)
    if left.is_complex or right.is_complex:
        return ComplexArithmetic(builder, real_part_type(left)).binary(operator, a, b)
    if left.has_parts:
        return int128.binary(builder, operator, left.signed, a, b)
    return [scalars.binary(builder, operator, left, a[0], b[0])]


def _lanewise(builder: Builder, operator: Operator, vector: Type, a: list[Inst], b: list[Inst]) -> list[Inst]:
    lanes = [
        scalars.binary(builder, operator, vector.base, a[index % len(a)], b[index % len(b)])
        for index in range(vector.length)
    ]
    if operator < Operator.EQUAL:
        return lanes
    return [
        builder.unary(Op.NEG, builder.resize(lane, scalars.integer_type(vector.base.size), False)) for lane in lanes
    ]


def unary(builder: Builder, operator: Operator, type: Type, a: list[Inst]) -> list[Inst]:
    if type.is_complex:
        return ComplexArithmetic(builder, type.base).unary(operator, a)
    if type.is_vector:
        return [scalars.unary(builder, operator, type.base, lane) for lane in a]
    if type.has_parts:
        return int128.unary(builder, operator, a)
    return [scalars.unary(builder, operator, type, a[0])]


def truth(builder: Builder, table: TypeTable, type: Type, a: list[Inst]) -> Inst:
    tests = [scalars.truth(builder, part, part_type(table, type)) for part in a]
    return tests[0] if len(tests) == 1 else builder.binary(Op.OR, tests[0], tests[1])


def convert(builder: Builder, table: TypeTable, source: Type, target: Type, a: list[Inst]) -> list[Inst]:
    """Between vectors this converts each lane."""
    if target.is_bool:
        return [truth(builder, table, source, a)]
    if target.is_vector or (target.is_complex and source.is_complex):
        return [scalars.convert(builder, part, source.base, target.base) for part in a]
    if target.is_complex:
        real = convert(builder, table, source, target.base, a)[0]
        return [real, builder.const(real.ty, 0)]
    if source.is_complex:
        return convert(builder, table, source.base, target, [a[0]])
    if target.has_parts:
        if source.has_parts:
            return a
        return int128.from_float(builder, a[0]) if source.is_float else int128.widen(builder, a[0], source.signed)
    if source.has_parts and target.is_float:
        return [int128.to_float(builder, a, source.signed, scalars.value_type(target))]
    return [scalars.convert(builder, a[0], part_type(table, source), target)]
