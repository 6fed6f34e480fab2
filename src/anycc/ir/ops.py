"""The operations: one row each, which the printer, the verifier, packing and the optimiser all read.

Integer arithmetic wraps. Division by zero, and the most negative number divided by -1, may trap. A shift
count is an I32, and one past the width gives an unspecified value, as does a float that does not fit the
integer it is converted to. Comparisons and overflow tests give an I32 that is 0 or 1.
"""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Final


class Op(IntEnum):
    # Leaves belong to no block, and can be used anywhere.
    CONST = 0  # imm: an I32 is sign-extended; a float is its bit pattern, an F32's zero-extended
    ADDRESS = auto()  # symbol + imm
    SLOT = auto()  # the address of imm bytes in the frame; flags holds their alignment
    PARAM = auto()  # imm is its position
    UNDEF = auto()

    PHI = auto()  # one argument for each predecessor, in their order

    ADD = auto()
    SUB = auto()
    MUL = auto()
    SDIV = auto()
    UDIV = auto()
    SREM = auto()
    UREM = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    SHL = auto()
    SAR = auto()
    SHR = auto()
    ROTL = auto()  # the count is taken modulo the width
    UMULH = auto()  # I64 only: the upper half of the unsigned product
    FADD = auto()
    FSUB = auto()
    FMUL = auto()
    FDIV = auto()

    EQ = auto()
    NE = auto()
    SLT = auto()
    SLE = auto()
    ULT = auto()
    ULE = auto()
    FEQ = auto()
    FNE = auto()  # the only one that holds for a NaN
    FLT = auto()
    FLE = auto()
    ADD_OVERFLOWS = auto()  # signed, like the next two
    SUB_OVERFLOWS = auto()
    MUL_OVERFLOWS = auto()

    NEG = auto()
    NOT = auto()  # bitwise
    FNEG = auto()
    SEXT8 = auto()  # within the type; zero extension is an AND
    SEXT16 = auto()
    CLZ = auto()  # these three give the operand's type; CLZ and CTZ of zero give the width
    CTZ = auto()
    POPCOUNT = auto()
    BSWAP = auto()

    SEXT = auto()  # I32 to I64
    ZEXT = auto()
    TRUNC = auto()  # I64 to I32
    SIGNED_TO_FLOAT = auto()
    UNSIGNED_TO_FLOAT = auto()
    FLOAT_TO_SIGNED = auto()
    FLOAT_TO_UNSIGNED = auto()
    FLOAT_TO_FLOAT = auto()
    BITCAST = auto()  # between an integer and the float of its width

    SELECT = auto()  # (I32 test, if not zero, if zero)
    THREAD_ADDRESS = auto()  # this thread's copy of symbol
    THREADED = auto()  # I32: can this program have a second thread? The link folds it.

    LOAD = auto()  # (address): the scalar at address + imm
    STORE = auto()  # (address, value); a narrow store keeps the low bits
    COPY = auto()  # (to, from, pointer-wide size); the two are the same or do not overlap
    FILL = auto()  # (to, I32 byte, pointer-wide size)
    ALLOCA = auto()  # (pointer-wide size): 16-aligned, and lasts until the function returns
    ATOMIC_CAS = auto()  # (address, expected, new): the old I32 or I64; like the next two, a full fence
    ATOMIC_ADD = auto()  # (address, amount): the old value
    ATOMIC_SWAP = auto()  # (address, new): the old value
    FENCE = auto()

    CALL = auto()  # symbol(arguments)
    CALL_INDIRECT = auto()  # (arguments..., callee); the signature is that of the arguments and result
    UNWOUND = auto()  # (call): I32, did the CAUGHT call just before this end by unwinding?
    CATCH = auto()  # stops the unwinding

    # Variables exist only until `promote_variables` has run.
    GET = auto()  # imm is the variable's number
    SET = auto()

    JUMP = auto()
    BRANCH = auto()  # (I32 test): to the first successor if not zero; imm is a hint below
    SWITCH = auto()  # (I32 or I64): by table; the first successor is the default
    RETURN = auto()
    UNWIND = auto()  # leaves the function, unwinding
    UNREACHABLE = auto()
    TRAP = auto()  # ends the program abnormally


# Inst.flags of a memory access.
VOLATILE: Final = 1
UNALIGNED: Final = 2
ATOMIC: Final = 4  # sequentially consistent; set VOLATILE with it
# Inst.flags of a call.
CAUGHT: Final = 8  # unwinding comes back here instead of leaving the caller
VARIADIC: Final = 16  # the last argument is the buffer of extra arguments

# Inst.imm of a BRANCH: how the test is expected to come out.
LIKELY: Final = 1
UNLIKELY: Final = -1

ANY_ARITY: Final = -1


class Kind(IntEnum):
    """An operation's family, which fixes the rule for its types."""

    LEAF = 0
    PHI = auto()
    BINARY = auto()
    SHIFT = auto()
    COMPARE = auto()
    UNARY = auto()
    CONVERT = auto()
    OTHER = auto()
    TERMINATOR = auto()


@dataclass(frozen=True, slots=True)
class OpInfo:
    op: Op
    name: str
    kind: Kind
    arity: int
    pure: bool = True  # its result depends on its operands alone, and an unused one can go
    commutative: bool = False
    on_floats: bool = False  # its operands are floats
    may_trap: bool = False  # so it must not run on a path that did not run it


def _effect(op: Op, name: str, arity: int) -> OpInfo:
    return OpInfo(op, name, Kind.OTHER, arity, pure=False)


def _terminator(op: Op, name: str, arity: int) -> OpInfo:
    return OpInfo(op, name, Kind.TERMINATOR, arity, pure=False)


OPS: Final = [
    OpInfo(Op.CONST, "const", Kind.LEAF, 0),
    OpInfo(Op.ADDRESS, "address", Kind.LEAF, 0),
    OpInfo(Op.SLOT, "slot", Kind.LEAF, 0),
    OpInfo(Op.PARAM, "param", Kind.LEAF, 0),
    OpInfo(Op.UNDEF, "undef", Kind.LEAF, 0),
    OpInfo(Op.PHI, "phi", Kind.PHI, ANY_ARITY),
    OpInfo(Op.ADD, "add", Kind.BINARY, 2, commutative=True),
    OpInfo(Op.SUB, "sub", Kind.BINARY, 2),
    OpInfo(Op.MUL, "mul", Kind.BINARY, 2, commutative=True),
    OpInfo(Op.SDIV, "sdiv", Kind.BINARY, 2, may_trap=True),
    OpInfo(Op.UDIV, "udiv", Kind.BINARY, 2, may_trap=True),
    OpInfo(Op.SREM, "srem", Kind.BINARY, 2, may_trap=True),
    OpInfo(Op.UREM, "urem", Kind.BINARY, 2, may_trap=True),
    OpInfo(Op.AND, "and", Kind.BINARY, 2, commutative=True),
    OpInfo(Op.OR, "or", Kind.BINARY, 2, commutative=True),
    OpInfo(Op.XOR, "xor", Kind.BINARY, 2, commutative=True),
    OpInfo(Op.SHL, "shl", Kind.SHIFT, 2),
    OpInfo(Op.SAR, "sar", Kind.SHIFT, 2),
    OpInfo(Op.SHR, "shr", Kind.SHIFT, 2),
    OpInfo(Op.ROTL, "rotl", Kind.SHIFT, 2),
    OpInfo(Op.UMULH, "umulh", Kind.BINARY, 2, commutative=True),
    OpInfo(Op.FADD, "fadd", Kind.BINARY, 2, on_floats=True),
    OpInfo(Op.FSUB, "fsub", Kind.BINARY, 2, on_floats=True),
    OpInfo(Op.FMUL, "fmul", Kind.BINARY, 2, on_floats=True),
    OpInfo(Op.FDIV, "fdiv", Kind.BINARY, 2, on_floats=True),
    OpInfo(Op.EQ, "eq", Kind.COMPARE, 2, commutative=True),
    OpInfo(Op.NE, "ne", Kind.COMPARE, 2, commutative=True),
    OpInfo(Op.SLT, "slt", Kind.COMPARE, 2),
    OpInfo(Op.SLE, "sle", Kind.COMPARE, 2),
    OpInfo(Op.ULT, "ult", Kind.COMPARE, 2),
    OpInfo(Op.ULE, "ule", Kind.COMPARE, 2),
    OpInfo(Op.FEQ, "feq", Kind.COMPARE, 2, commutative=True, on_floats=True),
    OpInfo(Op.FNE, "fne", Kind.COMPARE, 2, commutative=True, on_floats=True),
    OpInfo(Op.FLT, "flt", Kind.COMPARE, 2, on_floats=True),
    OpInfo(Op.FLE, "fle", Kind.COMPARE, 2, on_floats=True),
    OpInfo(Op.ADD_OVERFLOWS, "add_overflows", Kind.COMPARE, 2, commutative=True),
    OpInfo(Op.SUB_OVERFLOWS, "sub_overflows", Kind.COMPARE, 2),
    OpInfo(Op.MUL_OVERFLOWS, "mul_overflows", Kind.COMPARE, 2, commutative=True),
    OpInfo(Op.NEG, "neg", Kind.UNARY, 1),
    OpInfo(Op.NOT, "not", Kind.UNARY, 1),
    OpInfo(Op.FNEG, "fneg", Kind.UNARY, 1, on_floats=True),
    OpInfo(Op.SEXT8, "sext8", Kind.UNARY, 1),
    OpInfo(Op.SEXT16, "sext16", Kind.UNARY, 1),
    OpInfo(Op.CLZ, "clz", Kind.UNARY, 1),
    OpInfo(Op.CTZ, "ctz", Kind.UNARY, 1),
    OpInfo(Op.POPCOUNT, "popcount", Kind.UNARY, 1),
    OpInfo(Op.BSWAP, "bswap", Kind.UNARY, 1),
    OpInfo(Op.SEXT, "sext", Kind.CONVERT, 1),
    OpInfo(Op.ZEXT, "zext", Kind.CONVERT, 1),
    OpInfo(Op.TRUNC, "trunc", Kind.CONVERT, 1),
    OpInfo(Op.SIGNED_TO_FLOAT, "signed_to_float", Kind.CONVERT, 1),
    OpInfo(Op.UNSIGNED_TO_FLOAT, "unsigned_to_float", Kind.CONVERT, 1),
    OpInfo(Op.FLOAT_TO_SIGNED, "float_to_signed", Kind.CONVERT, 1, on_floats=True),
    OpInfo(Op.FLOAT_TO_UNSIGNED, "float_to_unsigned", Kind.CONVERT, 1, on_floats=True),
    OpInfo(Op.FLOAT_TO_FLOAT, "float_to_float", Kind.CONVERT, 1, on_floats=True),
    OpInfo(Op.BITCAST, "bitcast", Kind.CONVERT, 1),
    OpInfo(Op.SELECT, "select", Kind.OTHER, 3),
    OpInfo(Op.THREAD_ADDRESS, "thread_address", Kind.OTHER, 0),
    OpInfo(Op.THREADED, "threaded", Kind.OTHER, 0),
    _effect(Op.LOAD, "load", 1),
    _effect(Op.STORE, "store", 2),
    _effect(Op.COPY, "copy", 3),
    _effect(Op.FILL, "fill", 3),
    _effect(Op.ALLOCA, "alloca", 1),
    _effect(Op.ATOMIC_CAS, "atomic_cas", 3),
    _effect(Op.ATOMIC_ADD, "atomic_add", 2),
    _effect(Op.ATOMIC_SWAP, "atomic_swap", 2),
    _effect(Op.FENCE, "fence", 0),
    _effect(Op.CALL, "call", ANY_ARITY),
    _effect(Op.CALL_INDIRECT, "call_indirect", ANY_ARITY),
    _effect(Op.UNWOUND, "unwound", 1),
    _effect(Op.CATCH, "catch", 0),
    _effect(Op.GET, "get", 0),
    _effect(Op.SET, "set", 1),
    _terminator(Op.JUMP, "jump", 0),
    _terminator(Op.BRANCH, "branch", 1),
    _terminator(Op.SWITCH, "switch", 1),
    _terminator(Op.RETURN, "return", ANY_ARITY),
    _terminator(Op.UNWIND, "unwind", 0),
    _terminator(Op.UNREACHABLE, "unreachable", 0),
    _terminator(Op.TRAP, "trap", 0),
]


def is_leaf(op: Op) -> bool:
    return op < Op.PHI
