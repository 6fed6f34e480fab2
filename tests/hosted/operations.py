"""A program, built straight in IR, that applies every operation to edge values and prints each result's bits."""

import itertools
import math
import struct

from anycc.ir.builder import Builder
from anycc.ir.fold import fold_binary, fold_unary, would_trap, wrap
from anycc.ir.function import Function
from anycc.ir.module import NO_INLINE, Data, Import, ImportKind, Module, Signature
from anycc.ir.ops import OPS, VOLATILE, Kind, Op
from anycc.ir.packing import pack
from anycc.ir.types import TYPES, Scalar, Ty, is_float

INTEGERS = [0, 1, -1, 7, -128, 0x7FFFFFFF, -0x80000000, 0x123456789ABC, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 1.5, -2.75, 3e9, 1e19, 1e-40, math.inf, math.nan]
INTEGER_TYPES = [Ty.I32, Ty.I64]
FLOAT_TYPES = [Ty.F32, Ty.F64]
CONVERSIONS = {
    Op.SEXT: [(Ty.I32, Ty.I64)],
    Op.ZEXT: [(Ty.I32, Ty.I64)],
    Op.TRUNC: [(Ty.I64, Ty.I32)],
    Op.SIGNED_TO_FLOAT: list(itertools.product(INTEGER_TYPES, FLOAT_TYPES)),
    Op.UNSIGNED_TO_FLOAT: list(itertools.product(INTEGER_TYPES, FLOAT_TYPES)),
    Op.FLOAT_TO_SIGNED: list(itertools.product(FLOAT_TYPES, INTEGER_TYPES)),
    Op.FLOAT_TO_UNSIGNED: list(itertools.product(FLOAT_TYPES, INTEGER_TYPES)),
    Op.FLOAT_TO_FLOAT: [(Ty.F32, Ty.F64), (Ty.F64, Ty.F32)],
    Op.BITCAST: [(Ty.I32, Ty.F32), (Ty.F32, Ty.I32), (Ty.I64, Ty.F64), (Ty.F64, Ty.I64)],
}
FORMATS = {Ty.F32: ("<f", "<I"), Ty.F64: ("<d", "<q")}


def samples(ty):
    if is_float(ty):
        return [struct.unpack(FORMATS[ty][1], struct.pack(FORMATS[ty][0], value))[0] for value in FLOATS]
    return list(dict.fromkeys(wrap(ty, value) for value in INTEGERS))


def as_float(ty, bits):
    return struct.unpack(FORMATS[ty][0], struct.pack(FORMATS[ty][1], bits))[0]


def forms():
    """(operation, operand types, result type)"""
    for info in OPS:
        for ty in FLOAT_TYPES if info.on_floats else [Ty.I64] if info.op is Op.UMULH else INTEGER_TYPES:
            if info.kind in (Kind.BINARY, Kind.COMPARE, Kind.SHIFT):
                second = Ty.I32 if info.kind is Kind.SHIFT else ty
                yield info.op, [ty, second], Ty.I32 if info.kind is Kind.COMPARE else ty
            elif info.kind is Kind.UNARY:
                yield info.op, [ty], ty
    for op, pairs in CONVERSIONS.items():
        yield from ((op, [source], result) for source, result in pairs)


def expected(op, types, result, values):
    """The result's bits, or None where the IR does not fix them."""
    if len(values) == 2 and would_trap(op, types[0], *values):
        return None
    if op in (Op.SHL, Op.SAR, Op.SHR) and not 0 <= values[1] < TYPES[result].bits:
        return None
    if op in (Op.FLOAT_TO_SIGNED, Op.FLOAT_TO_UNSIGNED):
        least = -(2 ** (TYPES[result].bits - 1)) if op is Op.FLOAT_TO_SIGNED else 0
        if not least <= as_float(types[0], values[0]) < least + 2 ** TYPES[result].bits:
            return None
    bits = fold_binary(op, types[0], *values) if len(values) == 2 else fold_unary(op, result, types[0], *values)
    return None if is_float(result) and math.isnan(as_float(result, bits)) else bits


def define(module, name, result, params):
    symbol = module.add_local(name)
    symbol.signature = Signature(result, params)
    symbol.flags = NO_INLINE
    return Builder(Function(module, symbol))


def build(model):
    """The module, and a (description, bytes) for each result that it writes."""
    module = Module("operations", model)
    write = module.add_local("write")
    write.signature = Signature(module.pointer, [Ty.I32, module.pointer, module.pointer])
    write.foreign = Import(ImportKind.HOST, "write", Scalar.POINTER, [Scalar.I32, Scalar.POINTER, Scalar.POINTER])
    main = define(module, "main", Ty.I32, [Ty.I32, module.pointer])
    order = "big" if model.big_endian else "little"
    results = []
    for op, types, result in forms():
        rows = itertools.product(*map(samples, types))
        rows = [values for values in rows if expected(op, types, result, values) is not None]
        table = module.add_local("operands")
        cells = [(value % 2 ** TYPES[ty].bits, ty) for row in rows for value, ty in zip(row, types, strict=True)]
        contents = b"".join(value.to_bytes(TYPES[ty].bits // 8, order).ljust(8, b"\0") for value, ty in cells)
        table.data = Data(len(contents), 8, contents, read_only=True)
        main.call(_apply_to_table(module, write, op, types, result, table), Ty.VOID, [])
        # Constants are written differently from variables, so the last row goes in again as each operand.
        for row in rows + [rows[-1]] * len(types):
            bits = expected(op, types, result, row) % 2 ** TYPES[result].bits
            results.append((f"{OPS[op].name} {types} {row}", bits.to_bytes(TYPES[result].bits // 8, order)))
    main.ret(main.i32(0))
    pack(main.finish())
    module.entry = main.fn.symbol
    return module, results


def _apply_to_table(module, write, op, types, result, table):
    b = define(module, OPS[op].name, Ty.VOID, [])
    cell = b.slot(8, 8)
    order = "big" if module.model.big_endian else "little"

    def load(row):
        return [b.load(TYPES[ty].scalar, row, 8 * index, VOLATILE) for index, ty in enumerate(types)]

    def put(operands):
        b.store(TYPES[result].scalar, cell, b.emit(op, result, operands))
        b.call(write, module.pointer, [b.i32(1), cell, b.word(TYPES[result].bits // 8)])

    cursor = b.variable(module.pointer)
    b.set(cursor, b.address(table))
    loop, done = b.new_block(), b.new_block()
    b.continue_in(loop)
    put(load(b.get(cursor)))
    b.set(cursor, b.offset(b.get(cursor), 8 * len(types)))
    b.branch(b.binary(Op.ULT, b.get(cursor), b.address(table, table.data.size)), loop, done)
    b.enter(done)
    last = table.data.size - 8 * len(types)
    for index, ty in enumerate(types):
        operands = load(b.address(table, last))
        raw = table.data.contents[last + 8 * index :][: TYPES[ty].bits // 8]
        operands[index] = b.const(ty, int.from_bytes(raw, order, signed=True))
        put(operands)
    b.ret()
    pack(b.finish())
    return b.fn.symbol


def check(output, results):
    at = 0
    for description, bits in results:
        assert output[at : at + len(bits)] == bits, description
        at += len(bits)
    assert at == len(output)
