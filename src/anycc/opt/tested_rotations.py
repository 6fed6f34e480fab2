"""Hide from the JIT each rotation that it might come to test against zero.

On x64, .NET 10 branches on the flags that `rol` leaves, but `rol` does not set the zero flag. The JIT finds
rotations in two shifts joined by OR or XOR, and its own folding and inlining can bring one to a test. So a
rotation whose value may reach a test, a call or a return is written with an addition instead.
"""

from anycc.ir.function import Function, Inst
from anycc.ir.ops import OPS, Kind, Op
from anycc.ir.types import TYPES
from anycc.opt.algebra import has_constant
from anycc.opt.emitter import Emitter


def hide_tested_rotations(fn: Function) -> None:
    if not any(_may_rotate(inst) for block in fn.blocks for inst in block.insts):
        return
    tested = _find_tested(fn)
    emitter = Emitter(fn)
    for block in fn.blocks:
        emitter.out = []
        for inst in block.insts:
            emitter.position = inst.position
            if tested[inst.id] and _may_rotate(inst):
                inst.forward = _as_sum(emitter, inst)
            else:
                emitter.place(inst)
        block.insts = emitter.out
    fn.apply_forwards()


def _may_rotate(value: Inst) -> bool:
    if value.op is Op.OR or value.op is Op.XOR:
        shifts = [arg.op for arg in value.args]
        return Op.SHL in shifts and Op.SHR in shifts
    return value.op is Op.ROTL


def _find_tested(fn: Function) -> list[bool]:
    tested = [False] * fn.number()
    for block in reversed(fn.blocks):
        for inst in reversed(block.insts):
            if _is_test(inst) or (tested[inst.id] and _may_fold_away(inst)):
                for arg in inst.args:
                    if arg.id >= 0:
                        tested[arg.id] = True
    return tested


def _is_test(inst: Inst) -> bool:
    return OPS[inst.op].kind is Kind.COMPARE or inst.op is Op.SELECT or inst.op >= Op.CALL


def _may_fold_away(inst: Inst) -> bool:
    scales = has_constant(inst, Op.MUL) or has_constant(inst, Op.SHL) or has_constant(inst, Op.SHR)
    return OPS[inst.op].pure and not (scales and inst.args[1].imm > 1)


def _as_sum(emitter: Emitter, inst: Inst) -> Inst:
    a = inst.args[0]
    b = inst.args[1]
    if inst.op is Op.ROTL:
        last = TYPES[inst.ty].bits - 1
        count = emitter.with_const(Op.AND, b, last)
        wrapped = emitter.binary(Op.SHR, emitter.with_const(Op.SHR, a, 1), emitter.with_const(Op.XOR, count, last))
        return emitter.binary(Op.ADD, emitter.binary(Op.SHL, a, count), wrapped)
    both = emitter.binary(Op.AND, a, b)
    either = emitter.binary(Op.SUB, emitter.binary(Op.ADD, a, b), both)
    return either if inst.op is Op.OR else emitter.binary(Op.SUB, either, both)
