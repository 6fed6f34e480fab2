"""Keep the JIT from two faults that it has with rotations, by adding a zero that it cannot know.

- On x64, .NET 10 branches on the flags that `rol` leaves, but `rol` does not set the zero flag.
- It takes `x << n ^ x >> (32 - n)` for a rotation, though with both counts masked to zero the result is zero.

Its own folding and inlining can bring the pieces together. So this follows each rotation and variable shift through
the operations that might fold away, and takes a call or a return for a test.
"""

from typing import Final

from anycc.ir.function import Function, Inst
from anycc.ir.module import Data, Module, Symbol
from anycc.ir.ops import OPS, Kind, Op
from anycc.ir.types import TYPES, is_float
from anycc.opt.bits import has_constant
from anycc.opt.emitter import Emitter

# What a value may turn out to be.
_ROTATION: Final = 1
_LEFT_SHIFT: Final = 2
_RIGHT_SHIFT: Final = 4
_BOTH_SHIFTS: Final = _LEFT_SHIFT | _RIGHT_SHIFT
_SHIFTS: Final = {Op.SHL: _LEFT_SHIFT, Op.SHR: _RIGHT_SHIFT}


def add_unknown_zero(module: Module) -> Symbol:
    symbol = module.global_symbol("__anycc_zero")
    symbol.data = Data(8, 8)
    return symbol


def guard_rotations(fn: Function, zero: Symbol) -> None:
    if not any(_own_shape(inst) for block in fn.blocks for inst in block.insts):
        return
    shapes: dict[Inst, int] = {}
    emitter = Emitter(fn)
    for block in fn.blocks:
        emitter.out = []
        for inst in block.insts:
            emitter.position = inst.position
            shape = 0
            for arg in inst.args:
                shape |= shapes.get(arg, 0)
            hidden = _ROTATION if _is_test(inst) else 0
            if inst.op is Op.XOR and shape & _BOTH_SHIFTS == _BOTH_SHIFTS:
                hidden = _LEFT_SHIFT
            if shape & hidden:
                inst.args = [_guarded(emitter, arg, zero) if shapes.get(arg, 0) & hidden else arg for arg in inst.args]
            shape = _own_shape(inst) | (shape & ~hidden if _may_fold_away(inst) else 0)
            if shape:
                shapes[inst] = shape
            emitter.place(inst)
        block.insts = emitter.out


def _guarded(emitter: Emitter, value: Inst, zero: Symbol) -> Inst:
    return emitter.binary(Op.ADD, value, emitter.load(TYPES[value.ty].scalar, emitter.fn.address(zero), 0))


def _own_shape(value: Inst) -> int:
    if value.op is Op.OR or value.op is Op.XOR:
        shifts = [arg.op for arg in value.args]
        return _ROTATION if Op.SHL in shifts and Op.SHR in shifts else 0
    if value.op is Op.SHL or value.op is Op.SHR:
        return 0 if value.args[1].op is Op.CONST else _SHIFTS[value.op]
    return _ROTATION if value.op is Op.ROTL else 0


def _is_test(inst: Inst) -> bool:
    return OPS[inst.op].kind is Kind.COMPARE or inst.op is Op.SELECT or inst.op >= Op.CALL


def _may_fold_away(inst: Inst) -> bool:
    scales = has_constant(inst, Op.MUL) or has_constant(inst, Op.SHL) or has_constant(inst, Op.SHR)
    return OPS[inst.op].pure and not is_float(inst.ty) and not (scales and inst.args[1].imm > 1)
