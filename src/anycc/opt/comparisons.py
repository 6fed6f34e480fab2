"""Identities of integer comparisons."""

from typing import Final

from anycc.ir.fold import fold_binary, maximum, minimum, wrap
from anycc.ir.function import Inst
from anycc.ir.module import Linkage
from anycc.ir.ops import Op
from anycc.ir.types import Ty
from anycc.lib.std.intrinsics import wrap_sub
from anycc.opt.bits import possible_ones
from anycc.opt.emitter import Emitter

# `not (a op b)` is `b opposite a`. Ordered float comparisons have no opposite, because of NaN.
_OPPOSITES: Final = {
    Op.EQ: Op.NE,
    Op.NE: Op.EQ,
    Op.SLT: Op.SLE,
    Op.SLE: Op.SLT,
    Op.ULT: Op.ULE,
    Op.ULE: Op.ULT,
    Op.FEQ: Op.FNE,
    Op.FNE: Op.FEQ,
}


def invert(emitter: Emitter, test: Inst) -> Inst | None:
    if test.op not in _OPPOSITES:
        return None
    return emitter.binary(_OPPOSITES[test.op], test.args[1], test.args[0])


def simplify_comparison(emitter: Emitter, op: Op, a: Inst, b: Inst) -> Inst | None:
    if op >= Op.ADD_OVERFLOWS:
        return _overflow_test(emitter, op, a, b)
    if a is b:
        return emitter.const(Ty.I32, fold_binary(op, a.ty, 0, 0))
    if a.ty is Ty.I64:
        narrowed = _narrow(emitter, op, a, b)
        if narrowed is not None:
            return narrowed
    if op is Op.EQ or op is Op.NE:
        return _equality(emitter, op, a, b)
    if a.op is Op.CONST or b.op is Op.CONST:
        return _ordering(emitter, op, a, b)
    return None


def _overflow_test(emitter: Emitter, op: Op, a: Inst, b: Inst) -> Inst | None:
    limit = maximum(a.ty) >> (1 if op is not Op.MUL_OVERFLOWS else 16 if a.ty is Ty.I32 else 32)
    is_safe = 0 <= possible_ones(a) <= limit and 0 <= possible_ones(b) <= limit
    return emitter.const(Ty.I32, 0) if is_safe or (b.op is Op.CONST and b.imm == 0) else None


def _narrow(emitter: Emitter, op: Op, a: Inst, b: Inst) -> Inst | None:
    """Compare two values that were widened in the same way as they were before."""
    extension = b.op if a.op is Op.CONST else a.op
    if extension is not Op.SEXT and extension is not Op.ZEXT:
        return None
    for side in [a, b]:
        restored = wrap(Ty.I32, side.imm) if extension is Op.SEXT else side.imm & 0xFFFFFFFF
        if side.op is not extension and (side.op is not Op.CONST or restored != side.imm):
            return None
    if extension is Op.ZEXT and (op is Op.SLT or op is Op.SLE):
        op = Op.ULT if op is Op.SLT else Op.ULE
    return emitter.binary(op, emitter.resize(a, Ty.I32), emitter.resize(b, Ty.I32))


def _equality(emitter: Emitter, op: Op, a: Inst, b: Inst) -> Inst | None:
    unequal = 1 if op is Op.NE else 0
    if b.op is not Op.CONST:
        differ = a.op is Op.ADDRESS and b.op is Op.ADDRESS and a.symbol is b.symbol
        return emitter.const(Ty.I32, unequal) if differ else None
    ones = possible_ones(a)
    if b.imm & ~ones or (b.imm == 0 and _is_object_address(a)):
        return emitter.const(Ty.I32, unequal)
    if ones == 1 and a.ty is Ty.I32:
        if b.imm != unequal:
            return a
        inverse = invert(emitter, a)
        return inverse if inverse is not None or b.imm == 0 else emitter.with_const(Op.EQ, a, 0)
    if a.op is Op.SUB or a.op is Op.XOR:
        return emitter.binary(op, a.args[0], a.args[1]) if b.imm == 0 and a.args[1].op is not Op.CONST else None
    if a.op is Op.NEG:
        return emitter.with_const(op, a.args[0], wrap_sub(0, b.imm))
    return None


def _is_object_address(value: Inst) -> bool:
    symbol = value.symbol
    if value.op is Op.ADDRESS and symbol is not None:
        return value.imm == 0 and (symbol.linkage is not Linkage.WEAK or symbol.is_defined())
    return value.op is Op.SLOT


def _ordering(emitter: Emitter, op: Op, a: Inst, b: Inst) -> Inst | None:
    """An ordering between a constant and a value is settled if it is the same at both ends of the value's range."""
    value = a if b.op is Op.CONST else b
    ones = possible_ones(value)
    signed = op is Op.SLT or op is Op.SLE
    constant = b.imm if value is a else a.imm
    low = minimum(a.ty) if signed and ones < 0 else 0
    high = maximum(a.ty) if signed and ones < 0 else ones
    at_low = fold_binary(op, a.ty, low, constant) if value is a else fold_binary(op, a.ty, constant, low)
    at_high = fold_binary(op, a.ty, high, constant) if value is a else fold_binary(op, a.ty, constant, high)
    if at_low == at_high:
        return emitter.const(Ty.I32, at_low)
    if constant == 0 and low == 0:
        return emitter.with_const(Op.EQ if value is a else Op.NE, value, 0)
    return None
