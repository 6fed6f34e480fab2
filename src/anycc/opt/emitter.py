"""How passes make new instructions in the middle of a block."""

from anycc.ir.fold import fold_binary, fold_unary, would_trap
from anycc.ir.function import Function, Inst
from anycc.ir.module import Symbol
from anycc.ir.ops import OPS, Kind, Op
from anycc.ir.types import SCALARS, Scalar, Ty


class Emitter:
    """Appends to `out`, the list that a pass is rebuilding a block's instructions in."""

    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.out: list[Inst] = []
        self.position = 0

    def place(self, inst: Inst) -> Inst:
        """Returns the value that stands for `inst`."""
        self.out.append(inst)
        return inst

    def emit(self, op: Op, ty: Ty, args: list[Inst], imm: int = 0) -> Inst:
        return self.place(Inst(op, ty, args, imm, self.position))

    def const(self, ty: Ty, value: int) -> Inst:
        return self.fn.const(ty, value)

    def binary(self, op: Op, a: Inst, b: Inst) -> Inst:
        ty = Ty.I32 if OPS[op].kind is Kind.COMPARE else a.ty
        if a.op is Op.CONST and b.op is Op.CONST and not would_trap(op, a.ty, a.imm, b.imm):
            return self.const(ty, fold_binary(op, a.ty, a.imm, b.imm))
        return self.emit(op, ty, [a, b])

    def with_const(self, op: Op, a: Inst, value: int) -> Inst:
        return self.binary(op, a, self.const(Ty.I32 if OPS[op].kind is Kind.SHIFT else a.ty, value))

    def unary(self, op: Op, ty: Ty, value: Inst) -> Inst:
        if value.op is Op.CONST:
            return self.const(ty, fold_unary(op, ty, value.ty, value.imm))
        return self.emit(op, ty, [value])

    def resize(self, value: Inst, ty: Ty, signed: bool = False) -> Inst:
        if value.ty is ty:
            return value
        return self.unary(Op.TRUNC if ty is Ty.I32 else Op.SEXT if signed else Op.ZEXT, ty, value)

    def reinterpret(self, value: Inst, ty: Ty) -> Inst:
        """The same bits, or as many of the low ones as fit, as another type."""
        if value.ty is ty:
            return value
        if value.ty is not _bits_type(value.ty):
            value = self.unary(Op.BITCAST, _bits_type(value.ty), value)
        value = self.resize(value, _bits_type(ty))
        return value if value.ty is ty else self.unary(Op.BITCAST, ty, value)

    def as_loaded(self, scalar: Scalar, value: Inst) -> Inst:
        """What a load of `scalar` gives from memory that starts with the low bytes of `value`."""
        value = self.reinterpret(value, SCALARS[scalar].ty)
        match scalar:
            case Scalar.I8:
                return self.unary(Op.SEXT8, Ty.I32, value)
            case Scalar.I16:
                return self.unary(Op.SEXT16, Ty.I32, value)
            case Scalar.U8:
                return self.with_const(Op.AND, value, 0xFF)
            case Scalar.U16:
                return self.with_const(Op.AND, value, 0xFFFF)
            case _:
                return value

    def load(self, scalar: Scalar, address: Inst, offset: int, flags: int = 0) -> Inst:
        return self._access(Inst(Op.LOAD, SCALARS[scalar].ty, [address], offset, self.position), scalar, flags)

    def store(self, scalar: Scalar, address: Inst, offset: int, value: Inst, flags: int = 0) -> Inst:
        return self._access(Inst(Op.STORE, Ty.VOID, [address, value], offset, self.position), scalar, flags)

    def _access(self, inst: Inst, scalar: Scalar, flags: int) -> Inst:
        inst.scalar = scalar
        inst.flags = flags
        return self.place(inst)

    def call(self, callee: Symbol, result: Ty, args: list[Inst]) -> Inst:
        inst = Inst(Op.CALL, result, args, 0, self.position)
        inst.symbol = callee
        return self.place(inst)


def _bits_type(ty: Ty) -> Ty:
    return Ty.I32 if ty is Ty.F32 else Ty.I64 if ty is Ty.F64 else ty


def integer_scalar(size: int) -> Scalar:
    """The unsigned scalar of 1, 2, 4 or 8 bytes."""
    return Scalar.U8 if size == 1 else Scalar.U16 if size == 2 else Scalar.I32 if size == 4 else Scalar.I64
