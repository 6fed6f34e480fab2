"""Settle what only the link knows: threads, weak names that nobody defined, and calls that miss their callee's type."""

from anycc.ir.builder import VARIADIC_CELL_SIZE
from anycc.ir.function import Function, Inst
from anycc.ir.module import HAS_THREAD_OPS, THREAD_LOCAL, Body, Linkage, Module, Signature, Symbol
from anycc.ir.ops import VARIADIC, Op
from anycc.ir.types import TYPES, Ty, is_float
from anycc.opt.emitter import Emitter


def _is_absent(symbol: Symbol) -> bool:
    return symbol.linkage is Linkage.WEAK and not symbol.is_defined() and symbol.foreign is None


def bind_data(module: Module) -> None:
    for symbol in module.symbols:
        if not module.threaded:
            symbol.flags &= ~THREAD_LOCAL
        data = symbol.data
        if data is not None and any(_is_absent(relocation.symbol) for relocation in data.relocations):
            data.relocations = [relocation for relocation in data.relocations if not _is_absent(relocation.symbol)]


def needs_binding(body: Body) -> bool:
    return body.flags & HAS_THREAD_OPS != 0 or any(_is_absent(symbol) for symbol in body.addresses + body.calls)


def bind_code(fn: Function) -> None:
    for address in fn.addresses.values():
        if address.symbol is not None and _is_absent(address.symbol):
            address.forward = fn.const(fn.pointer, address.imm)
    for block in fn.blocks:
        for inst in block.insts:
            symbol = inst.symbol
            if inst.op is Op.THREADED:
                inst.forward = fn.const(Ty.I32, 1 if fn.module.threaded else 0)
            elif symbol is None:
                continue
            elif inst.op is Op.THREAD_ADDRESS and not symbol.flags & THREAD_LOCAL:
                inst.forward = fn.const(fn.pointer, 0) if _is_absent(symbol) else fn.address(symbol)
            elif inst.op is Op.CALL and _is_absent(symbol):
                inst.op = Op.CALL_INDIRECT
                inst.symbol = None
                inst.args.append(fn.const(fn.pointer, 0))
        block.insts = [inst for inst in block.insts if inst.forward is None]
    fn.apply_forwards()


def matches_signature(call: Inst) -> bool:
    signature = call.symbol.signature if call.symbol is not None else None
    if signature is None:
        return True
    if call.ty is not signature.result or len(call.args) != len(signature.params):
        return False
    for index, arg in enumerate(call.args):
        if arg.ty is not signature.params[index]:
            return False
    return not signature.variadic or call.flags & VARIADIC != 0


def repair_calls(fn: Function) -> bool:
    """Make each direct call fit its callee, as C without prototypes expects of a machine's registers."""
    emitter: Emitter | None = None
    for block in fn.blocks:
        if all(inst.op is not Op.CALL or matches_signature(inst) for inst in block.insts):
            continue
        emitter = Emitter(fn)
        for inst in block.insts:
            emitter.position = inst.position
            signature = inst.symbol.signature if inst.symbol is not None else None
            if signature is None or inst.op is not Op.CALL or matches_signature(inst):
                emitter.place(inst)
            else:
                _repair(emitter, inst, signature)
        block.insts = emitter.out
    if emitter is not None:
        fn.apply_forwards()
    return emitter is not None


def _repair(emitter: Emitter, call: Inst, signature: Signature) -> None:
    fn = emitter.fn
    gathers = signature.variadic and not call.flags & VARIADIC
    fixed = len(signature.params) - (1 if gathers else 0)
    args = [
        _convert(emitter, call.args[index], ty) if index < len(call.args) else fn.const(ty, 0)
        for index, ty in enumerate(signature.params[:fixed])
    ]
    if gathers:
        extra = call.args[fixed:]
        args.append(fn.add_slot(VARIADIC_CELL_SIZE * max(len(extra), 1), VARIADIC_CELL_SIZE))
        for index, value in enumerate(extra):
            emitter.store(TYPES[value.ty].scalar, args[-1], VARIADIC_CELL_SIZE * index, value)
    assert call.symbol is not None
    repaired = emitter.call(call.symbol, signature.result, args)
    repaired.flags = call.flags | (VARIADIC if signature.variadic else 0)
    if call.ty is Ty.VOID:
        call.forward = repaired
    else:
        call.forward = fn.const(call.ty, 0) if repaired.ty is Ty.VOID else _convert(emitter, repaired, call.ty)


def _convert(emitter: Emitter, value: Inst, ty: Ty) -> Inst:
    if value.ty is ty:
        return value
    if is_float(value.ty) and is_float(ty):
        return emitter.unary(Op.FLOAT_TO_FLOAT, ty, value)
    if is_float(value.ty) or is_float(ty):
        return emitter.reinterpret(value, ty)
    return emitter.resize(value, ty, signed=True)
