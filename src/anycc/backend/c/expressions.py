"""Values as C expressions.

Every integer is unsigned, so that arithmetic wraps. A value used once, further down its own block, is written in place
of its use: that halves the text, and the work of a compiler that does not optimise.
"""

from typing import Final

from anycc.backend.hosted.symbols import is_absent
from anycc.ir.function import Function, Inst
from anycc.ir.module import Symbol
from anycc.ir.ops import ATOMIC, OPS, VOLATILE, Kind, Op
from anycc.ir.types import TYPES, Scalar, Ty, is_float

TYPE_NAMES: Final = ["void", "u32", "u64", "f32", "f64"]
SCALAR_NAMES: Final = {
    Scalar.I8: "i8",
    Scalar.U8: "u8",
    Scalar.I16: "i16",
    Scalar.U16: "u16",
    Scalar.I32: "u32",
    Scalar.I64: "u64",
    Scalar.F32: "f32",
    Scalar.F64: "f64",
}

# $ is the next operand, # the width of the first one, and @ the width of the result.
_TEMPLATES: Final = {
    Op.ADD: "($+$)",
    Op.SUB: "($-$)",
    Op.MUL: "($*$)",
    Op.SDIV: "(u#)((i#)$/(i#)$)",
    Op.UDIV: "($/$)",
    Op.SREM: "(u#)((i#)$%(i#)$)",
    Op.UREM: "($%$)",
    Op.AND: "($&$)",
    Op.OR: "($|$)",
    Op.XOR: "($^$)",
    Op.SHL: "($<<$)",
    Op.SAR: "(u#)((i#)$>>$)",
    Op.SHR: "($>>$)",
    Op.ROTL: "rotl#($,$)",
    Op.UMULH: "umulh($,$)",
    Op.FADD: "(f#)($+$)",
    Op.FSUB: "(f#)($-$)",
    Op.FMUL: "(f#)($*$)",
    Op.FDIV: "(f#)($/$)",
    Op.EQ: "($==$)",
    Op.NE: "($!=$)",
    Op.SLT: "((i#)$<(i#)$)",
    Op.SLE: "((i#)$<=(i#)$)",
    Op.ULT: "($<$)",
    Op.ULE: "($<=$)",
    Op.FEQ: "($==$)",
    Op.FNE: "($!=$)",
    Op.FLT: "($<$)",
    Op.FLE: "($<=$)",
    Op.ADD_OVERFLOWS: "addo#($,$)",
    Op.SUB_OVERFLOWS: "subo#($,$)",
    Op.MUL_OVERFLOWS: "mulo#($,$)",
    Op.NEG: "(0-$)",
    Op.NOT: "~$",
    Op.FNEG: "negate#($)",
    Op.SEXT8: "(u#)(i8)$",
    Op.SEXT16: "(u#)(i16)$",
    Op.CLZ: "(u#)clz($,#)",
    Op.CTZ: "(u#)ctz($,#)",
    Op.POPCOUNT: "(u#)popcount($)",
    Op.BSWAP: "bswap#($)",
    Op.SEXT: "(u64)(i32)$",
    Op.ZEXT: "(u64)$",
    Op.TRUNC: "(u32)$",
    Op.SIGNED_TO_FLOAT: "(f@)(i#)$",
    Op.UNSIGNED_TO_FLOAT: "(f@)$",
    Op.FLOAT_TO_SIGNED: "signed@($)",
    Op.FLOAT_TO_UNSIGNED: "unsigned@($)",
    Op.FLOAT_TO_FLOAT: "(f@)$",
    Op.COPY: "copy($,$,$)",
    Op.FILL: "fill($,$,$)",
    Op.ALLOCA: "(((up)alloca($+15)+15)&~(up)15)",
    Op.ATOMIC_CAS: "cas@($,$,$)",
    Op.ATOMIC_ADD: "add@($,$)",
    Op.ATOMIC_SWAP: "swap@($,$)",
    Op.FENCE: "FENCE",
}
_MAX_NESTING: Final = 10
_INT_MAX: Final = 0x7FFFFFFF


class Templates:
    """Each template cut at its operands, for every pair of widths."""

    def __init__(self) -> None:
        self.parts: list[list[str]] = [[] for _ in range(4 * len(OPS))]
        for op, text in _TEMPLATES.items():
            for widths in range(4):
                sized = text.replace("#", "64" if widths & 1 else "32").replace("@", "64" if widths & 2 else "32")
                self.parts[4 * op + widths] = sized.split("$")

    def of(self, inst: Inst) -> list[str]:
        operand = TYPES[inst.args[0].ty].bits // 64 if inst.args else 0
        return self.parts[4 * inst.op + operand + TYPES[inst.ty].bits // 64 * 2]


def address_text(names: list[str], symbol: Symbol, offset: int) -> str:
    base = "(up)0" if is_absent(symbol) else f"(up)&{names[symbol.index]}"
    return f"({base}{_offset_text(offset)})" if offset else base


def _offset_text(offset: int) -> str:
    if -_INT_MAX <= offset <= _INT_MAX:
        return f"+{offset}" if offset > 0 else str(offset)
    return f"+(up){hex_text(offset)}"


def hex_text(value: int) -> str:
    """All 64 bits, as an unsigned literal."""
    return f"0x{value >> 32 & 0xFFFFFFFF:x}{value & 0xFFFFFFFF:08x}ull"


def bare_number(value: int) -> str:
    """A literal that gives the right bits when C converts it to an unsigned type."""
    if 0 <= value <= _INT_MAX:
        return str(value)
    if -_INT_MAX <= value < 0:
        return f"({value})"
    return hex_text(value)


class Expressions:
    def __init__(self, fn: Function, names: list[str], templates: Templates) -> None:
        self.names = names
        self.templates = templates
        count = fn.number()
        self.uses = [0] * count
        self.in_place = [False] * count
        for block in fn.blocks:
            for phi in block.phis:
                self._count_uses(phi, 2)
            for inst in block.insts:
                self._count_uses(inst, 1)
        # For a value written in place: how deep in an expression it lies, and the effects between there and the end.
        self._depth = [0] * count
        self._effects_after = [0] * count
        for block in fn.blocks:
            self._choose_in_place(block.insts)

    def _count_uses(self, inst: Inst, weight: int) -> None:
        for arg in inst.args:
            if arg.id >= 0:
                self.uses[arg.id] += weight if arg.home == inst.home else 2

    def _choose_in_place(self, insts: list[Inst]) -> None:
        effects = 0
        for inst in reversed(insts):
            at = inst.id
            info = OPS[inst.op]
            reads = info.may_trap or (inst.op is Op.LOAD and not inst.flags & VOLATILE)
            movable = self._effects_after[at] == effects if reads else info.pure
            if movable and self.uses[at] == 1 and self._depth[at] <= _MAX_NESTING:
                self.in_place[at] = True
            else:
                if not reads and not info.pure:
                    effects += 1
                self._depth[at] = 0
                self._effects_after[at] = effects
            for arg in inst.args:
                if arg.id >= 0:
                    self._depth[arg.id] = self._depth[at] + 1
                    self._effects_after[arg.id] = self._effects_after[at]

    def exact(self, value: Inst) -> str:
        """An expression of exactly the value's type, which binds at least as tightly as a cast."""
        if value.op is Op.CONST or value.op is Op.UNDEF:
            return _constant_text(value.ty, value.imm)
        text = self.loose(value)
        if OPS[value.op].kind is Kind.COMPARE and self.in_place[value.id]:
            return "(u32)" + text
        return text

    def loose(self, value: Inst) -> str:
        """Like `exact`, but it may be an `int`, for where C converts it to the value's type."""
        if value.id >= 0:
            return self.computation(value) if self.in_place[value.id] else f"v{value.id}"
        if value.symbol is not None:
            return address_text(self.names, value.symbol, value.imm)
        if is_float(value.ty) or (value.ty is Ty.I32 and value.imm < -_INT_MAX):
            return _constant_text(value.ty, value.imm)
        return bare_number(value.imm)

    def computation(self, inst: Inst) -> str:
        """What the instruction does, as a loose expression."""
        args = inst.args
        match inst.op:
            case Op.LOAD:
                load = f"{_accessor(inst, 'L', 'ATOMIC_LOAD')}({self._place(inst)})"
                return "(u32)" + load if inst.scalar < Scalar.I32 else load
            case Op.STORE:
                accessor = _accessor(inst, "S", "ATOMIC_STORE")
                if accessor == "V":
                    return f"V({self._place(inst)})={self.loose(args[1])}"
                return f"{accessor}({self._place(inst)},{self.loose(args[1])})"
            case Op.CALL:
                assert inst.symbol is not None
                if is_absent(inst.symbol):
                    return "(abort(),0)"
                return f"{self.names[inst.symbol.index]}({self._arguments(args)})"
            case Op.CALL_INDIRECT:
                params = ",".join([TYPE_NAMES[arg.ty] for arg in args[:-1]]) if len(args) > 1 else "void"
                return f"(({TYPE_NAMES[inst.ty]}(*)({params})){self.exact(args[-1])})({self._arguments(args[:-1])})"
            case Op.SELECT:
                return f"({self.loose(args[0])}?{self.exact(args[1])}:{self.exact(args[2])})"
            case Op.BITCAST:
                return f"{'float' if is_float(inst.ty) else 'bits'}{TYPES[inst.ty].bits}({self.loose(args[0])})"
            case Op.THREAD_ADDRESS:
                assert inst.symbol is not None
                return address_text(self.names, inst.symbol, 0)
            case _:
                return self._from_template(inst)

    def _from_template(self, inst: Inst) -> str:
        parts = self.templates.of(inst)
        args = inst.args
        if len(args) == 1:
            return parts[0] + self.exact(args[0]) + parts[1]
        if len(args) == 2:
            second = self._shift_count(inst) if OPS[inst.op].kind is Kind.SHIFT else self.loose(args[1])
            return f"{parts[0]}{self.exact(args[0])}{parts[1]}{second}{parts[2]}"
        return "".join([parts[index] + self.loose(arg) for index, arg in enumerate(args)]) + parts[-1]

    def _shift_count(self, inst: Inst) -> str:
        count = inst.args[1]
        mask = TYPES[inst.ty].bits - 1
        return str(count.imm & mask) if count.op is Op.CONST else f"({self.loose(count)}&{mask})"

    def _place(self, access: Inst) -> str:
        offset = _offset_text(access.imm) if access.imm else ""
        return f"{SCALAR_NAMES[access.scalar]},{self.exact(access.args[0])}{offset}"

    def _arguments(self, args: list[Inst]) -> str:
        return ",".join([self.loose(arg) for arg in args])


def _accessor(access: Inst, plain: str, atomic: str) -> str:
    if access.flags & ATOMIC:
        return atomic
    return "V" if access.flags & VOLATILE else plain


def _constant_text(ty: Ty, value: int) -> str:
    if ty is Ty.I32:
        return f"{value & 0xFFFFFFFF}u"
    if ty is Ty.I64:
        return f"(u64){bare_number(value)}"
    return f"float{TYPES[ty].bits}({bare_number(value)})"
