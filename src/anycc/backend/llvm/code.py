"""A function's body in LLVM's IR.

Our pointers are integers, and LLVM learns nothing from an `inttoptr`. So each address is rebuilt as a `getelementptr`
from the slot, symbol or base that it was computed from, which alias analysis and the loop passes can follow.
"""

from typing import Final

from anycc.backend.hosted.hints import branch_hint
from anycc.backend.hosted.symbols import is_absent
from anycc.backend.llvm.syntax import SCALAR_NAMES, TYPE_NAMES, address_text, constant_text
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import ATOMIC, OPS, UNALIGNED, VOLATILE, Kind, Op
from anycc.ir.types import SCALARS, TYPES, Scalar, Ty

# Operations that are one instruction, whose shape their kind gives.
_MNEMONICS: Final = {
    Op.ADD: "add",
    Op.SUB: "sub",
    Op.MUL: "mul",
    Op.SDIV: "sdiv",
    Op.UDIV: "udiv",
    Op.SREM: "srem",
    Op.UREM: "urem",
    Op.AND: "and",
    Op.OR: "or",
    Op.XOR: "xor",
    Op.SHL: "shl",
    Op.SAR: "ashr",
    Op.SHR: "lshr",
    Op.FADD: "fadd",
    Op.FSUB: "fsub",
    Op.FMUL: "fmul",
    Op.FDIV: "fdiv",
    Op.EQ: "icmp eq",
    Op.NE: "icmp ne",
    Op.SLT: "icmp slt",
    Op.SLE: "icmp sle",
    Op.ULT: "icmp ult",
    Op.ULE: "icmp ule",
    Op.FEQ: "fcmp oeq",
    Op.FNE: "fcmp une",
    Op.FLT: "fcmp olt",
    Op.FLE: "fcmp ole",
    Op.FNEG: "fneg",
    Op.SEXT: "sext",
    Op.ZEXT: "zext",
    Op.TRUNC: "trunc",
    Op.SIGNED_TO_FLOAT: "sitofp",
    Op.UNSIGNED_TO_FLOAT: "uitofp",
    Op.BITCAST: "bitcast",
}
_INTRINSICS: Final = {
    Op.ADD_OVERFLOWS: "sadd",
    Op.SUB_OVERFLOWS: "ssub",
    Op.MUL_OVERFLOWS: "smul",
    Op.CLZ: "ctlz",
    Op.CTZ: "cttz",
    Op.POPCOUNT: "ctpop",
    Op.BSWAP: "bswap",
}
_MAX_ADDRESS_TERMS: Final = 4


def declarations(word: str) -> str:
    """What the bodies refer to. `word` is the integer type of a pointer."""
    lines = [
        f"declare void @llvm.memcpy.p0.p0.{word}(ptr, ptr, {word}, i1)",
        f"declare void @llvm.memset.p0.{word}(ptr, i8, {word}, i1)",
        '!0 = !{!"branch_weights", i32 2000, i32 1}',
        '!1 = !{!"branch_weights", i32 1, i32 2000}',
    ]
    for ty in ["i32", "i64"]:
        lines += [f"declare {{{ty}, i1}} @llvm.{op}.with.overflow.{ty}({ty}, {ty})" for op in ["sadd", "ssub", "smul"]]
        lines += [f"declare {ty} @llvm.{op}.{ty}({ty}, i1)" for op in ["ctlz", "cttz"]]
        lines += [f"declare {ty} @llvm.{op}.{ty}({ty})" for op in ["ctpop", "bswap"]]
        lines.append(f"declare {ty} @llvm.fshl.{ty}({ty}, {ty}, {ty})")
    return "\n".join(lines) + "\n"


def function_body(fn: Function, names: list[str]) -> str:
    return _Code(fn, names).body()


class _Code:
    """Value n is `%vn`. A comparison's `i1` is `%cn`, and the pointer to a slot is `%sn`."""

    def __init__(self, fn: Function, names: list[str]) -> None:
        self.fn = fn
        self.names = names
        self.word = TYPE_NAMES[fn.pointer]
        self.lines: list[str] = []
        self.used_as_integer = [False] * fn.number()
        for block in fn.blocks:
            for phi in block.phis:
                self._note_uses(phi, 0)
            for inst in block.insts:
                self._note_uses(inst, 1 if inst.op is Op.BRANCH or inst.op is Op.SELECT else 0)

    def _note_uses(self, inst: Inst, tests: int) -> None:
        for index in range(tests, len(inst.args)):
            if inst.args[index].id >= 0:
                self.used_as_integer[inst.args[index].id] = True

    def body(self) -> str:
        self.lines.append(" {")
        for block in self.fn.blocks:
            self.lines.append(f"b{block.index}:")
            if block.index == 0:
                for slot in self.fn.slots:
                    self.lines.append(f"%s{slot.id} = alloca [{max(slot.imm, 1)} x i8], align {slot.flags}")
                    self._define(slot, f"ptrtoint ptr %s{slot.id} to {self.word}")
            self._write_phis(block)
            for inst in block.insts:
                if OPS[inst.op].kind is Kind.TERMINATOR:
                    self._write_terminator(block, inst)
                elif inst.op in _MNEMONICS:
                    self._write_simple(inst)
                elif OPS[inst.op].pure:
                    self._write_computation(inst)
                else:
                    self._write_effect(inst)
        self.lines.append("}\n")
        return "\n".join(self.lines)

    # Operands

    def _value(self, value: Inst) -> str:
        if value.id >= 0:
            return f"%v{value.id}"
        if value.symbol is not None:
            return f"ptrtoint (ptr {address_text(self.names, value.symbol, value.imm)} to {self.word})"
        return constant_text(value.ty, value.imm)  # UNDEF too: a branch on LLVM's `undef` could do anything.

    def _typed(self, value: Inst) -> str:
        return f"{TYPE_NAMES[value.ty]} {self._value(value)}"

    def _test(self, value: Inst) -> str:
        if OPS[value.op].kind is Kind.COMPARE:
            return f"%c{value.id}"
        return self._temporary(f"icmp ne {self._typed(value)}, 0")

    def _pointer(self, value: Inst, offset: int = 0, terms: int = 0) -> str:
        base = _base_of(value) if terms < _MAX_ADDRESS_TERMS else -1
        if base >= 0:
            start = self._pointer(value.args[base], 0, terms + 1)
            pointer = self._temporary(f"getelementptr i8, ptr {start}, {self._typed(value.args[1 - base])}")
        elif value.op is Op.SLOT:
            pointer = f"%s{value.id}"
        elif value.symbol is not None and value.op is Op.ADDRESS:
            pointer = address_text(self.names, value.symbol, value.imm)
        else:
            pointer = self._temporary(f"inttoptr {self._typed(value)} to ptr")
        return self._temporary(f"getelementptr i8, ptr {pointer}, i32 {offset}") if offset else pointer

    def _temporary(self, text: str) -> str:
        name = f"%t{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def _define(self, inst: Inst, text: str) -> None:
        if OPS[inst.op].kind is Kind.COMPARE:
            self.lines.append(f"%c{inst.id} = {text}")
            if self.used_as_integer[inst.id]:
                self.lines.append(f"%v{inst.id} = zext i1 %c{inst.id} to i32")
        else:
            self.lines.append(text if inst.ty is Ty.VOID else f"%v{inst.id} = {text}")

    # Instructions

    def _write_simple(self, inst: Inst) -> None:
        text = f"{_MNEMONICS[inst.op]} {self._typed(inst.args[0])}"
        kind = OPS[inst.op].kind
        if kind is Kind.CONVERT:
            text += f" to {TYPE_NAMES[inst.ty]}"
        elif kind is Kind.SHIFT:
            text += f", {self._shift_count(inst)}"
        elif kind is not Kind.UNARY:
            text += f", {self._value(inst.args[1])}"
        self._define(inst, text)

    def _shift_count(self, inst: Inst) -> str:
        """Masked, as a longer shift would be poison."""
        count = inst.args[1]
        mask = TYPES[inst.ty].bits - 1
        if count.op is Op.CONST:
            return str(count.imm & mask)
        masked = self._temporary(f"and {self._typed(count)}, {mask}")
        return masked if inst.ty is Ty.I32 else self._temporary(f"zext i32 {masked} to i64")

    def _write_computation(self, inst: Inst) -> None:
        ty = TYPE_NAMES[inst.ty]
        args = inst.args
        first = self._typed(args[0]) if args else ""
        match inst.op:
            case Op.ADD_OVERFLOWS | Op.SUB_OVERFLOWS | Op.MUL_OVERFLOWS:
                ty = TYPE_NAMES[args[0].ty]
                callee = f"@llvm.{_INTRINSICS[inst.op]}.with.overflow.{ty}"
                pair = self._temporary(f"call {{{ty}, i1}} {callee}({first}, {self._typed(args[1])})")
                text = f"extractvalue {{{ty}, i1}} {pair}, 1"
            case Op.CLZ | Op.CTZ:
                text = f"call {ty} @llvm.{_INTRINSICS[inst.op]}.{ty}({first}, i1 false)"
            case Op.POPCOUNT | Op.BSWAP:
                text = f"call {ty} @llvm.{_INTRINSICS[inst.op]}.{ty}({first})"
            case Op.ROTL:
                text = f"call {ty} @llvm.fshl.{ty}({first}, {first}, {ty} {self._shift_count(inst)})"
            case Op.UMULH:
                left = self._temporary(f"zext {first} to i128")
                right = self._temporary(f"zext {self._typed(args[1])} to i128")
                product = self._temporary(f"mul i128 {left}, {right}")
                text = "trunc i128 " + self._temporary(f"lshr i128 {product}, 64") + " to i64"
            case Op.NEG:
                text = f"sub {ty} 0, {self._value(args[0])}"
            case Op.NOT:
                text = f"xor {first}, -1"
            case Op.SEXT8 | Op.SEXT16:
                narrow = "i8" if inst.op is Op.SEXT8 else "i16"
                text = f"sext {narrow} " + self._temporary(f"trunc {first} to {narrow}") + f" to {ty}"
            case Op.FLOAT_TO_SIGNED | Op.FLOAT_TO_UNSIGNED:
                mnemonic = "fptosi" if inst.op is Op.FLOAT_TO_SIGNED else "fptoui"
                text = f"freeze {ty} " + self._temporary(f"{mnemonic} {first} to {ty}")
            case Op.FLOAT_TO_FLOAT:
                text = f"{'fpext' if inst.ty is Ty.F64 else 'fptrunc'} {first} to {ty}"
            case Op.SELECT:
                text = f"select i1 {self._test(args[0])}, {self._typed(args[1])}, {self._typed(args[2])}"
            case _:
                assert inst.op is Op.THREAD_ADDRESS and inst.symbol is not None
                # The empty assembly hides the address: on PowerPC, LLVM 22 folds it wrongly into an indexed load.
                address = address_text(self.names, inst.symbol, 0)
                number = self._temporary(f"ptrtoint ptr {address} to {ty}")
                text = f'call {ty} asm "", "=r,0"({ty} {number}) nounwind readnone'
        self._define(inst, text)

    def _write_effect(self, inst: Inst) -> None:
        ty = TYPE_NAMES[inst.ty]
        args = inst.args
        match inst.op:
            case Op.LOAD:
                text = self._access(inst, "load", SCALAR_NAMES[inst.scalar])
                if inst.scalar < Scalar.I32:
                    extension = "sext" if inst.scalar is Scalar.I8 or inst.scalar is Scalar.I16 else "zext"
                    text = f"{extension} {SCALAR_NAMES[inst.scalar]} {self._temporary(text)} to i32"
            case Op.STORE:
                text = self._access(inst, "store", self._narrowed(args[1], inst.scalar))
            case Op.CALL:
                assert inst.symbol is not None
                text = f"call {ty} {address_text(self.names, inst.symbol, 0)}({self._arguments(args)})"
                if is_absent(inst.symbol):
                    self.lines.append("call void @abort()")
            case Op.CALL_INDIRECT:
                text = f"call {ty} {self._pointer(args[-1])}({self._arguments(args[:-1])})"
            case Op.COPY:
                ends = f"ptr {self._pointer(args[0])}, ptr {self._pointer(args[1])}"
                text = f"call void @llvm.memcpy.p0.p0.{self.word}({ends}, {self._typed(args[2])}, i1 false)"
            case Op.FILL:
                start = f"ptr {self._pointer(args[0])}, {self._narrowed(args[1], Scalar.U8)}"
                text = f"call void @llvm.memset.p0.{self.word}({start}, {self._typed(args[2])}, i1 false)"
            case Op.ALLOCA:
                text = "ptrtoint ptr " + self._temporary(f"alloca i8, {self._typed(args[0])}, align 16") + f" to {ty}"
            case Op.ATOMIC_CAS:
                operands = f"ptr {self._pointer(args[0])}, {self._arguments(args[1:])}"
                text = f"extractvalue {{{ty}, i1}} " + self._temporary(f"cmpxchg {operands} seq_cst seq_cst") + ", 0"
            case Op.ATOMIC_ADD | Op.ATOMIC_SWAP:
                operation = "add" if inst.op is Op.ATOMIC_ADD else "xchg"
                text = f"atomicrmw {operation} ptr {self._pointer(args[0])}, {self._typed(args[1])} seq_cst"
            case _:
                assert inst.op is Op.FENCE
                text = "fence seq_cst"
        self._define(inst, text)

    def _access(self, inst: Inst, mnemonic: str, what: str) -> str:
        pointer = self._pointer(inst.args[0], inst.imm)
        size = SCALARS[inst.scalar].size
        if inst.flags & ATOMIC:
            return f"{mnemonic} atomic {what}, ptr {pointer} seq_cst, align {size}"
        align = 1 if inst.flags & UNALIGNED else min(size, self.fn.module.model.long_long_align)
        return f"{mnemonic} {'volatile ' if inst.flags & VOLATILE else ''}{what}, ptr {pointer}, align {align}"

    def _narrowed(self, value: Inst, scalar: Scalar) -> str:
        stored = SCALAR_NAMES[scalar]
        if stored == TYPE_NAMES[value.ty]:
            return self._typed(value)
        return stored + " " + self._temporary(f"trunc {self._typed(value)} to {stored}")

    def _arguments(self, args: list[Inst]) -> str:
        return ", ".join([self._typed(arg) for arg in args])

    # Control flow

    def _write_phis(self, block: Block) -> None:
        if not block.phis:
            return
        labels = [_edge_label(pred, block) if _needs_edge(pred, block) else f"b{pred.index}" for pred in block.preds]
        for phi in block.phis:
            sources = ", ".join([f"[{self._value(arg)}, %{labels[index]}]" for index, arg in enumerate(phi.args)])
            self._define(phi, f"phi {TYPE_NAMES[phi.ty]} {sources}")

    def _write_terminator(self, block: Block, inst: Inst) -> None:
        match inst.op:
            case Op.JUMP:
                self.lines.append(f"br label %b{block.succs[0].index}")
            case Op.BRANCH:
                hint = branch_hint(block)
                weights = "" if hint == 0 else ", !prof !0" if hint > 0 else ", !prof !1"
                labels = f"label %b{block.succs[0].index}, label %b{block.succs[1].index}"
                self.lines.append(f"br i1 {self._test(inst.args[0])}, {labels}{weights}")
            case Op.SWITCH:
                self._write_switch(block, inst)
            case Op.RETURN:
                self.lines.append(f"ret {self._typed(inst.args[0])}" if inst.args else "ret void")
            case Op.UNREACHABLE:
                self.lines.append("unreachable")
            case _:
                assert inst.op is Op.TRAP
                self.lines.append("call void @abort()\nunreachable")

    def _write_switch(self, block: Block, inst: Inst) -> None:
        table = inst.table
        assert table is not None
        ty = TYPE_NAMES[inst.args[0].ty]
        labels = [_edge_label(block, succ) if _needs_edge(block, succ) else f"b{succ.index}" for succ in block.succs]
        self.lines.append(f"switch {self._typed(inst.args[0])}, label %{labels[0]} [")
        for index, case in enumerate(table.values):
            self.lines.append(f"{ty} {case}, label %{labels[table.targets[index]]}")
        self.lines.append("]")
        for index, succ in enumerate(block.succs):
            if _needs_edge(block, succ):
                self.lines.append(f"{labels[index]}:\nbr label %b{succ.index}")


def _needs_edge(source: Block, target: Block) -> bool:
    """LLVM's phis list a predecessor once for each case that comes from it, so a block goes on the edge."""
    return source.insts[-1].op is Op.SWITCH and len(target.phis) > 0


def _edge_label(source: Block, target: Block) -> str:
    return f"e{source.index}_{target.index}"


def _base_of(address: Inst) -> int:
    """Which operand of a sum is the pointer, or -1 if that is not plain to see."""
    if address.op is not Op.ADD:
        return -1
    for base in range(2):
        pointer = address.args[base]
        index = address.args[1 - base]
        if _is_index(index) and not _is_index(pointer):
            return base
    return -1


def _is_index(value: Inst) -> bool:
    if value.op is Op.CONST:
        return -0x10000 < value.imm < 0x10000
    return value.op in (Op.SHL, Op.MUL, Op.SEXT, Op.ZEXT)
