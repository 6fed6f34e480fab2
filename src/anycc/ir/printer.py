"""The IR as text, for people."""

from typing import Final

from anycc.ir.function import Block, Function, Inst
from anycc.ir.module import THREAD_LOCAL, Data, Module, Signature, Symbol
from anycc.ir.ops import ATOMIC, CAUGHT, OPS, UNALIGNED, VARIADIC, VOLATILE, Op
from anycc.ir.packing import unpack
from anycc.ir.types import SCALARS, TYPES, Scalar, Ty, is_float
from anycc.lib.std.intrinsics import unsigned_shr
from anycc.lib.std.regions import region

_FLAG_NAMES: Final = [
    (VOLATILE, "volatile"),
    (UNALIGNED, "unaligned"),
    (ATOMIC, "atomic"),
    (CAUGHT, "caught"),
    (VARIADIC, "variadic"),
]


def format_module(module: Module) -> bytes:
    out = bytearray()
    for symbol in module.symbols:
        with region():
            out.extend(_format_symbol(module, symbol).encode("latin-1"))
    return bytes(out)


def _format_symbol(module: Module, symbol: Symbol) -> str:
    if symbol.body is not None:
        return "\n" + format_function(unpack(module, symbol))
    head = f"{symbol.linkage.name.lower()} {'thread ' if symbol.flags & THREAD_LOCAL else ''}@{symbol.name}"
    if symbol.data is not None:
        return f"{head} = {_format_data(symbol.data)}\n"
    if symbol.alias is not None:
        return f"{head} = alias @{symbol.alias.name}\n"
    if symbol.signature is not None:
        head += _format_signature(symbol.signature)
    if symbol.foreign is not None:
        return f"{head} = import {_quote(symbol.foreign.name.encode('latin-1'))}\n"
    return f"{head} = undefined\n"


def _format_data(data: Data) -> str:
    parts = [f"{'const' if data.read_only else 'data'} {data.size} align {data.align}"]
    if data.contents:
        parts.append(_quote(data.contents))
    for relocation in data.relocations:
        parts.append(f"[{relocation.offset}] @{relocation.symbol.name}{_format_offset(relocation.addend)}")
    return ", ".join(parts)


def _quote(data: bytes) -> str:
    text = "".join([chr(byte) if 32 <= byte < 127 and byte not in (34, 92) else f"\\{byte:02x}" for byte in data])
    return f'"{text}"'


def _format_signature(signature: Signature) -> str:
    params = ", ".join([TYPES[ty].name for ty in signature.params])
    return f"({params}{'...' if signature.variadic else ''}) -> {TYPES[signature.result].name}"


def format_function(fn: Function) -> str:
    fn.number()
    signature = fn.symbol.signature
    assert signature is not None
    lines = [f"{fn.symbol.linkage.name.lower()} @{fn.symbol.name}{_format_signature(signature)} {{"]
    for slot in fn.slots:
        lines.append(f"  %{slot.id} = slot {slot.imm} align {slot.flags}")
    for block in fn.blocks:
        lines.append(f"b{block.index}:{' cold' if block.cold else ''}")
        for phi in block.phis:
            sources = [f"b{pred.index}: {_format_value(phi.args[place])}" for place, pred in enumerate(block.preds)]
            lines.append(f"  %{phi.id} = {TYPES[phi.ty].name} phi {', '.join(sources)}")
        for inst in block.insts:
            lines.append("  " + _format_inst(inst, block))
    lines.append("}\n")
    return "\n".join(lines)


def _format_inst(inst: Inst, block: Block) -> str:
    words = [] if inst.ty is Ty.VOID else [f"%{inst.id} = {TYPES[inst.ty].name}"]
    words.append(OPS[inst.op].name)
    words.extend([name for flag, name in _FLAG_NAMES if inst.flags & flag])
    operands = [_format_value(arg) for arg in inst.args]
    if inst.scalar is not Scalar.VOID:
        words.append(SCALARS[inst.scalar].name)
        operands[0] = f"[{operands[0]}{_format_offset(inst.imm)}]"
    elif inst.op is Op.BRANCH and inst.imm:
        words.append("likely" if inst.imm > 0 else "unlikely")
    if inst.symbol is not None:
        words.append("@" + inst.symbol.name)
    if inst.table is not None:
        operands.append(f"default: b{block.succs[0].index}")
        for index, value in enumerate(inst.table.values):
            operands.append(f"{value}: b{block.succs[inst.table.targets[index]].index}")
    elif inst.op >= Op.JUMP:
        operands.extend([f"b{succ.index}" for succ in block.succs])
    if operands:
        words.append(", ".join(operands))
    return " ".join(words)


def _format_value(value: Inst) -> str:
    if value.op is Op.CONST:
        if is_float(value.ty):
            return f"bits:{unsigned_shr(value.imm, 32):x}{value.imm & 0xFFFFFFFF:08x}"
        return str(value.imm)
    if value.op is Op.ADDRESS and value.symbol is not None:
        return f"@{value.symbol.name}{_format_offset(value.imm)}"
    return "undef" if value.op is Op.UNDEF else f"%{value.id}"


def _format_offset(offset: int) -> str:
    return f"+{offset}" if offset > 0 else str(offset) if offset else ""
