"""Keep the JIT from testing a rotation against zero.

On x64, .NET 10 branches on the flags that `rol` leaves, but `rol` does not set the zero flag. The JIT also finds
rotations for itself, in two shifts that are joined, and after inlining a function that returns one.
"""

from anycc.ir.function import Function, Inst
from anycc.ir.module import NO_INLINE
from anycc.ir.ops import Op
from anycc.opt.emitter import Emitter


def avoid_rotation_tests(fn: Function) -> None:
    if not any(_may_rotate(inst) for block in fn.blocks for inst in block.insts):
        return
    emitter = Emitter(fn)
    for block in fn.blocks:
        emitter.out = []
        for inst in block.insts:
            emitter.position = inst.position
            for place, arg in enumerate(inst.args):
                if _may_rotate(arg):
                    if _is_zero_test(inst, place):
                        inst.args[place] = _zero_when(emitter, arg)
                    elif inst.op is Op.RETURN:
                        fn.symbol.flags |= NO_INLINE
            emitter.place(inst)
        block.insts = emitter.out


def _may_rotate(value: Inst) -> bool:
    if value.op is Op.OR or value.op is Op.XOR:
        shifts = [arg.op for arg in value.args]
        return Op.SHL in shifts and Op.SHR in shifts
    return value.op is Op.ROTL


def _is_zero_test(inst: Inst, place: int) -> bool:
    if inst.op is Op.BRANCH or inst.op is Op.SELECT:
        return place == 0
    if not Op.EQ <= inst.op <= Op.ULE or inst.op is Op.SLT or inst.op is Op.SLE:
        return False
    other = inst.args[1 - place]
    # The JIT reads `x < 1u` and `1u <= x` as tests for zero.
    bound = 1 if (inst.op is Op.ULT and place == 0) or (inst.op is Op.ULE and place == 1) else 0
    return other.op is Op.CONST and other.imm == bound


def _zero_when(emitter: Emitter, value: Inst) -> Inst:
    """A value that is zero exactly when `value` is, and is no rotation."""
    if not _may_rotate(value):
        return value
    if value.op is Op.ROTL:
        return _zero_when(emitter, value.args[0])
    if value.op is Op.XOR:
        return emitter.binary(Op.SUB, value.args[0], value.args[1])
    either = [emitter.with_const(Op.NE, arg, 0) for arg in value.args]
    return emitter.resize(emitter.binary(Op.OR, either[0], either[1]), value.ty)
