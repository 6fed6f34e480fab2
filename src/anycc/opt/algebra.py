"""Identities of arithmetic. Each rule gives a simpler value for an instruction, or None.

The canonical form has a constant on the right, adds rather than subtracts one, and shifts rather than
multiplies by a power of two.
"""

from typing import Final

from anycc.ir.fold import as_unsigned, fold_binary, fold_unary, would_trap
from anycc.ir.function import Inst
from anycc.ir.ops import OPS, Kind, Op
from anycc.ir.types import TYPES, Scalar, Ty
from anycc.lib.std.intrinsics import unsigned_shr, wrap_add, wrap_shl, wrap_sub
from anycc.opt.bits import exact_log2, has_constant, is_boolean, possible_ones
from anycc.opt.comparisons import invert, simplify_comparison
from anycc.opt.emitter import Emitter
from anycc.opt.rotations import LOW_HALF, rotation, rotation_of_low_half

_DEPTH_OF_NARROWING: Final = 5


def simplify_pure(emitter: Emitter, inst: Inst) -> Inst | None:
    """May also put the operands of `inst` in canonical order."""
    args = inst.args
    if len(args) == 1:
        if args[0].op is Op.CONST:
            return emitter.const(inst.ty, fold_unary(inst.op, inst.ty, args[0].ty, args[0].imm))
        return _unary(emitter, inst, args[0])
    if len(args) != 2:
        return _select(emitter, inst) if args else None
    info = OPS[inst.op]
    a = args[0]
    b = args[1]
    if a.op is Op.CONST:
        if b.op is Op.CONST:
            if would_trap(inst.op, a.ty, a.imm, b.imm):
                return None
            return emitter.const(inst.ty, fold_binary(inst.op, a.ty, a.imm, b.imm))
        if info.commutative:
            args.reverse()
            a, b = b, a
    if info.on_floats:
        return None
    if info.kind is Kind.COMPARE:
        return simplify_comparison(emitter, inst.op, a, b)
    if b.op is not Op.CONST:
        return _of_two_values(emitter, inst.op, a, b)
    if info.kind is Kind.SHIFT:
        return _shift_by_constant(emitter, inst.op, a, b.imm)
    return _with_constant(emitter, inst.op, a, b.imm)


def counts(phi: Inst, back: int) -> bool:
    """Is the value that comes round by the edge `back` of the form `phi + constant`?"""
    return has_constant(phi.args[back], Op.ADD) and phi.args[back].args[0] is phi


def _with_constant(emitter: Emitter, op: Op, a: Inst, constant: int) -> Inst | None:
    ty = a.ty
    if OPS[op].commutative and op is not Op.UMULH and has_constant(a, op):
        return emitter.with_const(op, a.args[0], fold_binary(op, ty, a.args[1].imm, constant))
    log2 = exact_log2(as_unsigned(ty, constant))
    match op:
        case Op.ADD:
            if a.op is Op.ADDRESS and a.symbol is not None and -0x40000000 < wrap_add(a.imm, constant) < 0x40000000:
                return emitter.fn.address(a.symbol, wrap_add(a.imm, constant))
            return a if constant == 0 else None
        case Op.SUB:
            return emitter.with_const(Op.ADD, a, wrap_sub(0, constant))
        case Op.MUL:
            if constant == 0:
                return emitter.const(ty, 0)
            if constant == -1:
                return emitter.unary(Op.NEG, ty, a)
            return emitter.with_const(Op.SHL, a, log2) if log2 >= 0 else None
        case Op.SDIV | Op.SREM:
            if constant == 1 or (constant > 0 and possible_ones(a) >= 0):
                return emitter.with_const(Op.UDIV if op is Op.SDIV else Op.UREM, a, constant)
        case Op.UDIV:
            return emitter.with_const(Op.SHR, a, log2) if log2 >= 0 else None
        case Op.UREM:
            return emitter.with_const(Op.AND, a, constant - 1) if log2 >= 0 else None
        case Op.AND:
            return _mask(emitter, a, constant)
        case Op.OR:
            return a if constant == 0 else emitter.const(ty, -1) if constant == -1 else None
        case Op.XOR:
            if constant == -1:
                return emitter.unary(Op.NOT, ty, a)
            return a if constant == 0 else invert(emitter, a) if constant == 1 else None
    return None


def _mask(emitter: Emitter, a: Inst, mask: int) -> Inst | None:
    ones = possible_ones(a)
    if ones & mask == 0:
        return emitter.const(a.ty, 0)
    if ones & ~mask == 0:
        return a
    if (a.op is Op.SEXT8 and mask & ~0xFF == 0) or (a.op is Op.SEXT16 and mask & ~0xFFFF == 0):
        return emitter.with_const(Op.AND, a.args[0], mask)
    if a.op is Op.OR or a.op is Op.XOR:
        for side in range(2):
            if possible_ones(a.args[side]) & mask == 0:
                return emitter.with_const(Op.AND, a.args[1 - side], mask)
    narrowed = _truncation(emitter, a) if mask == LOW_HALF else None
    return None if narrowed is None else emitter.resize(narrowed, Ty.I64)


def _shift_by_constant(emitter: Emitter, op: Op, a: Inst, count: int) -> Inst | None:
    bits = TYPES[a.ty].bits
    if not 0 <= count < bits:
        return emitter.with_const(op, a, count & (bits - 1))
    if count == 0:
        return a
    if op is Op.ROTL:
        return None
    if has_constant(a, op):
        total = a.args[1].imm + count
        if total < bits or op is Op.SAR:
            return emitter.with_const(op, a.args[0], min(total, bits - 1))
        return emitter.const(a.ty, 0)
    if op is Op.SHL:
        if (has_constant(a, Op.SHR) or has_constant(a, Op.SAR)) and a.args[1].imm == count:
            return emitter.with_const(Op.AND, a.args[0], wrap_shl(-1, count))
        return None
    ones = possible_ones(a)
    if ones >= 0 and (op is Op.SAR or ones >> count == 0):
        return emitter.with_const(Op.SHR, a, count) if ones >> count else emitter.const(a.ty, 0)
    if op is Op.SHR and a.op is Op.ZEXT:
        return emitter.resize(emitter.with_const(Op.SHR, a.args[0], count), Ty.I64)
    if op is Op.SHR and has_constant(a, Op.SHL) and a.args[1].imm == count:
        return emitter.with_const(Op.AND, a.args[0], unsigned_shr(as_unsigned(a.ty, -1), count))
    if op is Op.SHR and a.op is Op.OR:
        for side in range(2):
            if possible_ones(a.args[side]) >> count == 0:
                return emitter.with_const(Op.SHR, a.args[1 - side], count)
    return None


def _of_two_values(emitter: Emitter, op: Op, a: Inst, b: Inst) -> Inst | None:
    if Op.AND <= op <= Op.XOR and a.op is Op.ZEXT and b.op is Op.ZEXT:
        return emitter.resize(emitter.binary(op, a.args[0], b.args[0]), Ty.I64)
    match op:
        case Op.ADD:
            if b.op is Op.NEG:
                return emitter.binary(Op.SUB, a, b.args[0])
            if b.op is Op.SUB and b.args[1] is a:
                return b.args[0]
            return a.args[0] if a.op is Op.SUB and a.args[1] is b else None
        case Op.SUB:
            return _difference(emitter, a, b)
        case Op.SHL | Op.SHR | Op.SAR | Op.ROTL:
            return a if a.op is Op.CONST and a.imm == 0 else None
        case Op.AND:
            return a if a is b else None
        case Op.OR:
            return a if a is b else rotation(emitter, op, a, b)
        case Op.XOR:
            return emitter.const(a.ty, 0) if a is b else rotation(emitter, op, a, b)
    return None


def _difference(emitter: Emitter, a: Inst, b: Inst) -> Inst | None:
    if a is b:
        return emitter.const(a.ty, 0)
    if a.op is Op.CONST and a.imm == 0:
        return emitter.unary(Op.NEG, a.ty, b)
    if a.op is Op.ADD and (a.args[0] is b or a.args[1] is b):
        return a.args[1] if a.args[0] is b else a.args[0]
    if a.op is Op.ADDRESS and b.op is Op.ADDRESS and a.symbol is b.symbol:
        return emitter.const(a.ty, wrap_sub(a.imm, b.imm))
    return emitter.binary(Op.ADD, a, b.args[0]) if b.op is Op.NEG else None


def _unary(emitter: Emitter, inst: Inst, a: Inst) -> Inst | None:
    op = inst.op
    if a.op is Op.UNDEF:
        return emitter.const(inst.ty, 0)
    match op:
        case Op.NEG | Op.NOT | Op.FNEG | Op.BSWAP | Op.BITCAST:
            return a.args[0] if a.op is op else None
        case Op.SEXT8:
            return _sign_extension(emitter, inst, a, 0xFF)
        case Op.SEXT16:
            return _sign_extension(emitter, inst, a, 0xFFFF)
        case Op.SEXT:
            return emitter.unary(Op.ZEXT, inst.ty, a) if possible_ones(a) >= 0 else None
        case Op.ZEXT:
            return a.args[0] if a.op is Op.TRUNC and possible_ones(a.args[0]) >> 32 == 0 else None
        case Op.TRUNC:
            return _truncation(emitter, a)
        case Op.UNSIGNED_TO_FLOAT:
            if a.ty is Ty.I32 or possible_ones(a) >= 0:
                return emitter.unary(Op.SIGNED_TO_FLOAT, inst.ty, emitter.resize(a, Ty.I64))
    return None


def _sign_extension(emitter: Emitter, inst: Inst, a: Inst, mask: int) -> Inst | None:
    if a.op is Op.SEXT8 or a.op is inst.op or possible_ones(a) & ~(mask >> 1) == 0:
        return a
    if a.op is Op.LOAD and (a.scalar is Scalar.I8 or (a.scalar is Scalar.I16 and inst.op is Op.SEXT16)):
        return a
    if a.op is Op.SEXT16 or (has_constant(a, Op.AND) and a.args[1].imm & mask == mask):
        return emitter.unary(inst.op, inst.ty, a.args[0])
    return None


def _truncation(emitter: Emitter, a: Inst) -> Inst | None:
    if a.op is Op.SEXT or a.op is Op.ZEXT:
        return a.args[0]
    # A wide product or a long sum mostly has its upper half used too, and would be computed twice.
    is_short = a.op is Op.ADD or a.op is Op.SUB or has_constant(a, Op.MUL)
    if _is_narrow(a, _DEPTH_OF_NARROWING) or (is_short and all(_is_narrow(arg, 0) for arg in a.args)):
        return emitter.binary(a.op, emitter.resize(a.args[0], Ty.I32), emitter.resize(a.args[1], Ty.I32))
    if a.op is Op.OR:
        for side in range(2):
            if possible_ones(a.args[side]) & LOW_HALF == 0:
                return emitter.resize(a.args[1 - side], Ty.I32)
    if has_constant(a, Op.AND) and a.args[1].imm & LOW_HALF == LOW_HALF:
        return emitter.resize(a.args[0], Ty.I32)
    return rotation_of_low_half(emitter, a)


def _is_narrow(value: Inst, depth: int) -> bool:
    """Is it made from 32-bit values by bitwise operations and left shifts?"""
    if Op.AND <= value.op <= Op.XOR:
        return depth > 0 and all(_is_narrow(arg, depth - 1) for arg in value.args)
    if has_constant(value, Op.SHL):
        return depth > 0 and value.args[1].imm < 32 and _is_narrow(value.args[0], depth - 1)
    return value.op is Op.ZEXT or value.op is Op.SEXT or value.op is Op.CONST


def _select(emitter: Emitter, inst: Inst) -> Inst | None:
    test = inst.args[0]
    if_true = inst.args[1]
    if_false = inst.args[2]
    if test.op is Op.CONST:
        return if_true if test.imm else if_false
    if if_true is if_false:
        return if_true
    if if_true.op is Op.CONST and if_false.op is Op.CONST and inst.ty in (Ty.I32, Ty.I64):
        if if_true.imm == 1 and if_false.imm == 0:
            return emitter.resize(test if is_boolean(test) else emitter.with_const(Op.NE, test, 0), inst.ty)
        if if_true.imm == 0 and if_false.imm == 1:
            return emitter.resize(emitter.with_const(Op.EQ, test, 0), inst.ty)
    for side in range(2):
        changed = inst.args[1 + side]
        # `t ? x + y : x` is `x + (t ? y : 0)`, which is off the path from x to the result.
        if changed.op in (Op.ADD, Op.SUB, Op.OR, Op.XOR) and changed.args[0] is inst.args[2 - side]:
            amounts = [changed.args[1], emitter.const(inst.ty, 0)]
            amount = emitter.emit(Op.SELECT, inst.ty, [test, amounts[side], amounts[1 - side]])
            return emitter.binary(changed.op, changed.args[0], amount)
    return None
