"""A function as bytes, the form in which it rests between stages and in object files.

Unpacking is also how the inliner copies a function. The layout, in variable-length integers:

    function:     block count, blocks, then for each block its predecessors and its phis' operands
    block:        phi count * 2 + cold, phi types, instructions up to the terminator, successors
    instruction:  op, type and field bits, [position change], [imm], [flags and scalar], [arity], operands, [table]
    operand:      2 * distance back to an instruction, or 2 * leaf number + 1; a new leaf's fields follow

Symbols are not in the bytes: calls and addresses take them in turn from the lists in the Body.
"""

from typing import Final

from anycc.ir.function import Block, Function, Inst, SwitchTable
from anycc.ir.module import (
    HAS_ALLOCA,
    HAS_HANDLER,
    HAS_INDIRECT_CALL,
    HAS_LOOP,
    HAS_THREAD_OPS,
    HAS_UNWIND,
    Body,
    Module,
    Symbol,
)
from anycc.ir.ops import ANY_ARITY, OPS, Op
from anycc.ir.position import move_position
from anycc.ir.types import SCALARS, TYPES, Ty
from anycc.lib.std.regions import region_of
from anycc.support.binary import MalformedData, Reader, write_signed, write_text, write_unsigned

_TYPE_MASK: Final = 7
_HAS_POSITION: Final = 8
_HAS_IMM: Final = 16
_HAS_FLAGS: Final = 32
_SCALAR_BITS: Final = 4
_SCALAR_MASK: Final = (1 << _SCALAR_BITS) - 1
_FLAGS_LIMIT: Final = 1 << 16
_POSITION_LIMIT: Final = 1 << 62

_BODY_FLAG_OF: Final = {
    Op.UNWIND: HAS_UNWIND,
    Op.UNWOUND: HAS_HANDLER,
    Op.CATCH: HAS_HANDLER,
    Op.CALL_INDIRECT: HAS_INDIRECT_CALL,
    Op.ALLOCA: HAS_ALLOCA,
    Op.THREADED: HAS_THREAD_OPS,
    Op.THREAD_ADDRESS: HAS_THREAD_OPS,
}
_BODY_FLAGS: Final = [_BODY_FLAG_OF.get(info.op, 0) for info in OPS]


def pack(fn: Function) -> None:
    """Store `fn` as the body of its symbol."""
    packer = _Packer(fn)
    packer.write_function()
    with region_of(fn.symbol):
        fn.symbol.body = Body(
            bytes(packer.out),
            list(packer.calls),
            list(packer.addresses),
            packer.count,
            len(fn.blocks),
            packer.frame_size,
            packer.flags,
        )


def unpack(module: Module, symbol: Symbol) -> Function:
    fn = Function(module, symbol)
    fn.blocks = unpack_blocks(fn, symbol, fn.params)
    return fn


def unpack_blocks(fn: Function, symbol: Symbol, arguments: list[Inst]) -> list[Block]:
    """A copy of `symbol`'s blocks with `fn`'s leaves, and with `arguments` in place of the parameters."""
    body = symbol.body
    assert body is not None
    return _Unpacker(fn, body, arguments).read_function()


class _Packer:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.out = bytearray()
        self.calls: list[Symbol] = []
        self.addresses: list[Symbol] = []
        self.leaves: dict[Inst, int] = {param: index for index, param in enumerate(fn.params)}
        self.count = 0
        self.position = 0
        self.frame_size = 0
        self.flags = 0

    def write_function(self) -> None:
        out = self.out
        write_unsigned(out, len(self.fn.blocks))
        for block in self.fn.blocks:
            write_unsigned(out, len(block.phis) * 2 + (1 if block.cold else 0))
            for phi in block.phis:
                out.append(phi.ty)
                phi.id = self.count
                self.count += 1
            for inst in block.insts:
                self._write_inst(inst)
            write_unsigned(out, len(block.succs))
            for succ in block.succs:
                write_signed(out, succ.index - block.index)
                if succ.index <= block.index:
                    self.flags |= HAS_LOOP
        for block in self.fn.blocks:
            if block.phis:
                # Only phis care for the order of predecessors.
                for pred in block.preds:
                    write_unsigned(out, pred.index)
                for phi in block.phis:
                    self._write_operands(phi)

    def _write_inst(self, inst: Inst) -> None:
        out = self.out
        op = inst.op
        moved = inst.position - self.position if inst.position else 0
        flags = inst.flags << _SCALAR_BITS | inst.scalar
        out.append(op)
        out.append(
            inst.ty | (_HAS_POSITION if moved else 0) | (_HAS_IMM if inst.imm else 0) | (_HAS_FLAGS if flags else 0)
        )
        if moved:
            write_signed(out, moved)
            self.position = inst.position
        if inst.imm:
            write_signed(out, inst.imm)
        if flags:
            write_unsigned(out, flags)
        if OPS[op].arity == ANY_ARITY:
            write_unsigned(out, len(inst.args))
        if inst.symbol is not None:
            (self.calls if op is Op.CALL else self.addresses).append(inst.symbol)
        self._write_operands(inst)
        table = inst.table
        if table is not None:
            write_unsigned(out, len(table.values))
            for index, value in enumerate(table.values):
                write_signed(out, value)
                write_unsigned(out, table.targets[index])
        self.flags |= _BODY_FLAGS[op]
        inst.id = self.count
        self.count += 1

    def _write_operands(self, inst: Inst) -> None:
        for arg in inst.args:
            if arg.op >= Op.PHI:
                write_unsigned(self.out, 2 * (self.count - arg.id))
                continue
            number = self.leaves.get(arg, -1)
            if number >= 0:
                write_unsigned(self.out, 2 * number + 1)
            else:
                self._write_leaf(arg)

    def _write_leaf(self, leaf: Inst) -> None:
        number = len(self.leaves)
        self.leaves[leaf] = number
        write_unsigned(self.out, 2 * number + 1)
        self.out.append(leaf.op << 3 | leaf.ty)
        write_signed(self.out, leaf.imm)
        if leaf.symbol is not None:
            self.addresses.append(leaf.symbol)
        elif leaf.op is Op.SLOT:
            write_unsigned(self.out, leaf.flags)
            write_text(self.out, self.fn.slot_names.get(leaf, ""))
            if leaf in self.fn.slot_names:
                write_unsigned(self.out, int(leaf.scalar))
            self.frame_size += leaf.imm


class _Unpacker(Reader):
    def __init__(self, fn: Function, body: Body, arguments: list[Inst]) -> None:
        super().__init__(body.code)
        self.fn = fn
        self.body = body
        self.leaves = list(arguments)
        self.values: list[Inst] = []
        self.calls_read = 0
        self.addresses_read = 0
        self.packed_position = 0
        self.position = 0

    def read_function(self) -> list[Block]:
        blocks = [Block() for _ in range(self.count())]
        for index, block in enumerate(blocks):
            block.index = index
            header = self.unsigned()
            block.cold = header & 1 != 0
            if header < 0:
                raise MalformedData
            for _ in range(header >> 1):
                block.phis.append(Inst(Op.PHI, TYPES[self.below(len(TYPES))].ty, []))
                self.values.append(block.phis[-1])
            self._read_insts(block.insts)
            for _ in range(self.count()):
                distance = self.signed()
                if not -index <= distance < len(blocks) - index:
                    raise MalformedData
                succ = blocks[index + distance]
                block.succs.append(succ)
                succ.preds.append(block)
        for block in blocks:
            if block.phis:
                block.preds = [blocks[self.below(len(blocks))] for _ in block.preds]
                for phi in block.phis:
                    phi.args = self._read_operands(len(block.preds))
        return blocks

    def _read_insts(self, insts: list[Inst]) -> None:
        data = self.data
        while True:
            at = self.at
            if at + 2 > self.end or data[at] >= len(OPS) or data[at + 1] & _TYPE_MASK >= len(TYPES):
                raise MalformedData
            info = OPS[data[at]]
            fields = data[at + 1]
            self.at = at + 2
            if fields & _HAS_POSITION:
                moved = self.signed()
                if not -self.packed_position <= moved < _POSITION_LIMIT - self.packed_position:
                    raise MalformedData
                self.packed_position += moved
                self.position = move_position(self.packed_position, self.body.file_base)
            imm = self.signed() if fields & _HAS_IMM else 0
            flags = self.unsigned() if fields & _HAS_FLAGS else 0
            op = info.op
            args = self._read_operands(self.count() if info.arity == ANY_ARITY else info.arity)
            inst = Inst(op, TYPES[fields & _TYPE_MASK].ty, args, imm, self.position)
            if flags:
                if flags & _SCALAR_MASK >= len(SCALARS) or not 0 < flags < _FLAGS_LIMIT:
                    raise MalformedData
                inst.scalar = SCALARS[flags & _SCALAR_MASK].scalar
                inst.flags = flags >> _SCALAR_BITS
            insts.append(inst)
            self.values.append(inst)
            if op >= Op.JUMP:
                if op is Op.SWITCH:
                    inst.table = self._read_table()
                return
            if op is Op.CALL:
                inst.symbol = _symbol_at(self.body.calls, self.calls_read)
                self.calls_read += 1
            elif op is Op.THREAD_ADDRESS:
                inst.symbol = self._next_address()

    def _read_table(self) -> SwitchTable:
        table = SwitchTable([], [])
        for _ in range(self.count()):
            table.values.append(self.signed())
            table.targets.append(self.unsigned())
        return table

    def _read_operands(self, count: int) -> list[Inst]:
        if count == 1:
            return [self._read_operand()]
        if count == 2:
            return [self._read_operand(), self._read_operand()]
        return [self._read_operand() for _ in range(count)]

    def _read_operand(self) -> Inst:
        code = self.unsigned()
        number = code >> 1
        if not code & 1:
            if 0 < number <= len(self.values):
                return self.values[-number]
        elif 0 <= number < len(self.leaves):
            return self.leaves[number]
        elif number == len(self.leaves):
            self.leaves.append(self._read_leaf())
            return self.leaves[number]
        raise MalformedData

    def _read_leaf(self) -> Inst:
        header = self.below(Op.PHI << 3)
        if not Ty.VOID < header & _TYPE_MASK < len(TYPES):
            raise MalformedData
        ty: Ty = TYPES[header & _TYPE_MASK].ty
        imm = self.signed()
        match OPS[header >> 3].op:
            case Op.CONST:
                return self.fn.const(ty, imm)
            case Op.ADDRESS:
                return self.fn.address(self._next_address(), imm)
            case Op.SLOT:
                return self._slot(imm)
            case Op.UNDEF:
                return self.fn.undef(ty)
            case _:
                raise MalformedData

    def _slot(self, size: int) -> Inst:
        slot = self.fn.add_slot(size, self.below(_FLAGS_LIMIT))
        name = self.text()
        if name:
            self.fn.slot_names[slot] = name
            slot.scalar = SCALARS[self.below(len(SCALARS))].scalar
        return slot

    def _next_address(self) -> Symbol:
        self.addresses_read += 1
        return _symbol_at(self.body.addresses, self.addresses_read - 1)


def _symbol_at(symbols: list[Symbol], index: int) -> Symbol:
    if index >= len(symbols):
        raise MalformedData
    return symbols[index]
