"""Evaluating `Final` constants while compiling, and reading the results back."""

from __future__ import annotations

from dataclasses import dataclass

from anycc.dialect.check.conversions import is_builtin
from anycc.dialect.comptime.machine import Host, Machine, Routine
from anycc.dialect.comptime.storage import Cell, Refusal, Storage
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.program import TEXT_HEADER_SIZE, Program
from anycc.dialect.model.tree import Const, Function, Load, Node, Static
from anycc.dialect.model.types import Kind, Type
from anycc.ir.module import Symbol
from anycc.ir.types import Scalar, stored_as


@dataclass(eq=False, slots=True)
class _Pending:
    name: str
    initialiser: Function
    type: Type
    is_running: bool = False


class Evaluator(Host):
    """A constant is a read-only symbol that holds its value. It is filled when that is first needed."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.storage = Storage(program.output)
        self.machine = Machine(self, self.storage)
        self.pending: dict[Symbol, _Pending] = {}
        self.routines: dict[Symbol, Routine] = {}

    def add(self, name: str, initialiser: Function, value: Node) -> Load:
        """`value` was checked in `initialiser`, whose one parameter is the address to put it at."""
        address = initialiser.parameters[0]
        types = self.program.types
        store = tree.Store(types.none, tree.Get(address.type, address), value)
        initialiser.body = tree.Return(types.never, store)
        symbol = self.program.output.add_local(name)
        self.pending[symbol] = _Pending(name, initialiser, value.type)
        return Load(value.type, Static(types.word, symbol))

    def cell(self, symbol: Symbol) -> Cell:
        pending = self.pending.get(symbol)
        if pending is not None and symbol.data is None:
            position = pending.initialiser.position
            if pending.is_running:
                raise DialectError(position, f"the value of '{pending.name}' depends on itself")
            pending.is_running = True
            made = Cell(pending.type.size)
            code = self.program.lower(pending.initialiser)
            try:
                self.machine.run(Routine("", code, code.number()), made)
            except Refusal as refusal:
                message = f"cannot evaluate '{pending.name}' while compiling: {refusal.reason}"
                raise DialectError(position, message) from None
            self.storage.publish(made, symbol, not pending.initialiser.module.is_runtime)
        return self.storage.cell_of(symbol)

    def routine(self, symbol: Symbol) -> Routine:
        routine = self.routines.get(symbol)
        if routine is None:
            routine = self.make_routine(symbol)
            self.routines[symbol] = routine
        return routine

    def make_routine(self, symbol: Symbol) -> Routine:
        if symbol.foreign is not None:
            return Routine(symbol.name if symbol.name == "memmove" else f"it calls the C function '{symbol.name}'")
        function = self.program.functions[symbol]
        template = function.template
        if template is not None and function.module.is_runtime:
            if function.module.name.endswith(".heap") and template.name in ("allocate", "reallocate", "check_store"):
                return Routine(template.name)
            if function.module.name.endswith(".traps") and function.result.kind is Kind.NEVER:
                return Routine(f"it traps ({template.name.replace('_', ' ')})")
        code = self.program.finished_code(function)
        return Routine("", code, code.number(), function.module.is_runtime and "hash" in symbol.name)

    def fold(self, load: Load) -> Node:
        address = (
            self.fold(load.address)
            if self.is_constant(load.address) and isinstance(load.address, Load)
            else load.address
        )
        if not isinstance(address, Static):
            return load
        cell = self.cell(address.symbol)
        return self.read(cell, 0 if load.place is None else load.place.offset, load.type) or load

    def is_constant(self, node: Node) -> bool:
        return isinstance(node, Load) and isinstance(node.address, Static) and node.address.symbol in self.pending

    def read(self, cell: Cell, offset: int, type: Type) -> Node | None:
        """None if no node stands for the value."""
        types = self.program.types
        if type.kind is Kind.OPTIONAL and not type.is_reference():
            if not self.storage.load(cell, offset + type.parts[-1].offset, Scalar.U8):
                return Const(type, 0)
            inner = self.read(cell, offset, type.required())
            return None if inner is None else tree.Pack(type, [inner, Const(types.boolean, 1)])
        if len(type.parts) != 1 or type.kind is Kind.TUPLE:
            return None
        number = self.storage.load(cell, offset, stored_as(type.parts[0].scalar, types.model))
        target = cell.pointers.get(offset)
        if target is None:
            return Const(type, number)
        if number != 0 or target.symbol is None or not type.is_reference():
            return self.read_text(target, number, type) if is_builtin(type.required(), "str") else None
        return self.read_text(target, 0, type) if is_builtin(type.required(), "str") else Static(type, target.symbol)

    def read_text(self, cell: Cell, offset: int, type: Type) -> Node:
        length = self.storage.load(cell, offset + 4, Scalar.I32)
        is_narrow = self.storage.load(cell, offset, Scalar.I32) == length
        scalar, width = (Scalar.U8, 1) if is_narrow else (Scalar.I32, 4)
        codes = [self.storage.load(cell, offset + TEXT_HEADER_SIZE + width * index, scalar) for index in range(length)]
        literal = self.program.literal("".join([chr(code) for code in codes]))
        return Static(type, literal.symbol, literal.text)
