"""Which CIL instructions do each IR operation."""

from typing import Final

from anycc.backend.cil.opcodes import OPCODES, sequence
from anycc.ir.ops import OPS, Op
from anycc.ir.types import Ty

# What follows the operands, for the operations whose code does not depend on their types.
_SUFFIXES: Final = {
    Op.ADD: "add",
    Op.SUB: "sub",
    Op.MUL: "mul",
    Op.SDIV: "div",
    Op.UDIV: "div.un",
    Op.SREM: "rem",
    Op.UREM: "rem.un",
    Op.AND: "and",
    Op.OR: "or",
    Op.XOR: "xor",
    Op.SHL: "shl",
    Op.SAR: "shr",
    Op.SHR: "shr.un",
    Op.FADD: "add",
    Op.FSUB: "sub",
    Op.FMUL: "mul",
    Op.FDIV: "div",
    Op.EQ: "ceq",
    Op.NE: "ceq ldc.i4.0 ceq",
    Op.SLT: "clt",
    Op.SLE: "cgt ldc.i4.0 ceq",
    Op.ULT: "clt.un",
    Op.ULE: "cgt.un ldc.i4.0 ceq",
    Op.FEQ: "ceq",
    Op.FNE: "ceq ldc.i4.0 ceq",
    Op.FLT: "clt",
    Op.FLE: "cgt.un ldc.i4.0 ceq",
    Op.NEG: "neg",
    Op.NOT: "not",
    Op.FNEG: "neg",
    Op.SEXT: "conv.i8",
    Op.ZEXT: "conv.u8",
    Op.TRUNC: "conv.i4",
}
SUFFIXES: Final = [sequence(_SUFFIXES.get(info.op, "")) for info in OPS]

# Likewise, by the type of the result.
TYPED_SUFFIXES: Final = {
    (Op.SEXT8, Ty.I32): sequence("conv.i1"),
    (Op.SEXT8, Ty.I64): sequence("conv.i1 conv.i8"),
    (Op.SEXT16, Ty.I32): sequence("conv.i2"),
    (Op.SEXT16, Ty.I64): sequence("conv.i2 conv.i8"),
    (Op.SIGNED_TO_FLOAT, Ty.F32): sequence("conv.r4"),
    (Op.SIGNED_TO_FLOAT, Ty.F64): sequence("conv.r8"),
    (Op.UNSIGNED_TO_FLOAT, Ty.F32): sequence("conv.r.un conv.r4"),
    (Op.UNSIGNED_TO_FLOAT, Ty.F64): sequence("conv.r.un conv.r8"),
    (Op.FLOAT_TO_SIGNED, Ty.I32): sequence("conv.i4"),
    (Op.FLOAT_TO_SIGNED, Ty.I64): sequence("conv.i8"),
    (Op.FLOAT_TO_UNSIGNED, Ty.I32): sequence("conv.u4"),
    (Op.FLOAT_TO_UNSIGNED, Ty.I64): sequence("conv.u8"),
    (Op.FLOAT_TO_FLOAT, Ty.F32): sequence("conv.r4"),
    (Op.FLOAT_TO_FLOAT, Ty.F64): sequence("conv.r8"),
}

# The branches taken when a comparison fails and when it holds.
_BRANCHES: Final = {
    Op.EQ: "bne.un beq",
    Op.NE: "beq bne.un",
    Op.SLT: "bge blt",
    Op.SLE: "bgt ble",
    Op.ULT: "bge.un blt.un",
    Op.ULE: "bgt.un ble.un",
    Op.FEQ: "bne.un beq",
    Op.FNE: "beq bne.un",
    Op.FLT: "bge.un blt",
    Op.FLE: "bgt.un ble",
}
BRANCHES: Final = [sequence(_BRANCHES.get(info.op, "")) for info in OPS]

# Code that reads the operands `a` and `b` more than once. `zero` has the type of `a`; `bits` is its width.
# The JIT knows the rotation by this shape.
FORMULAS: Final = {
    Op.ROTL: "a b bits-1 and shl a bits b sub bits-1 and shr.un or".split(" "),
    Op.ADD_OVERFLOWS: "a b add a xor a b add b xor and zero clt".split(" "),
    Op.SUB_OVERFLOWS: "a b xor a b sub a xor and zero clt".split(" "),
    Op.MUL_OVERFLOWS: "a conv.i8 b conv.i8 mul dup conv.i4 conv.i8 ceq ldc.i4.0 ceq".split(" "),  # I32 only.
}

# Routines whose name ends in the width of the result.
SIZED_ROUTINES: Final = {
    Op.CLZ: "LeadingZeroCount",
    Op.CTZ: "TrailingZeroCount",
    Op.POPCOUNT: "PopCount",
    Op.BSWAP: "ReverseEndianness",
    Op.ATOMIC_CAS: "CompareAndSwap",
    Op.ATOMIC_ADD: "FetchAndAdd",
    Op.ATOMIC_SWAP: "Swap",
}

BITCASTS: Final = {
    Ty.I32: "int32 System.BitConverter::SingleToInt32Bits(float32)",
    Ty.I64: "int64 System.BitConverter::DoubleToInt64Bits(float64)",
    Ty.F32: "float32 System.BitConverter::Int32BitsToSingle(int32)",
    Ty.F64: "float64 System.BitConverter::Int64BitsToDouble(int64)",
}
FENCE: Final = "void System.Threading.Interlocked::MemoryBarrier()"

# By Scalar.
LOADS: Final = sequence("nop ldind.i1 ldind.u1 ldind.i2 ldind.u2 ldind.i4 ldind.i8 ldind.r4 ldind.r8")
STORES: Final = sequence("nop stind.i1 stind.i1 stind.i2 stind.i2 stind.i4 stind.i8 stind.r4 stind.r8")

LOAD_FLOATS: Final = {Ty.F32: OPCODES["ldc.r4"], Ty.F64: OPCODES["ldc.r8"]}
