"""The state of lowering one function: where its variables live, and which blocks its labels start."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from anycc.c.arithmetic.scalars import value_type
from anycc.c.lower.symbols import Symbols
from anycc.c.tree import Definition, Guard, Held, Label, Variable
from anycc.c.types.model import ATOMIC, VOLATILE, Type
from anycc.c.types.table import TypeTable
from anycc.ir import builder as ir
from anycc.ir.builder import Builder
from anycc.ir.function import Block, Inst
from anycc.ir.ops import Op

MAX_SLOT_ALIGN: Final = 16


@dataclass(eq=False, slots=True)
class Landing:
    """Where `longjmp` comes back into a function that calls `setjmp`."""

    handler: Block
    marker: Inst  # An address that only this activation has.
    result: ir.Variable
    sites: list[Block]


class Frame:
    def __init__(self, symbols: Symbols, builder: Builder, definition: Definition, result: Type) -> None:
        self.symbols = symbols
        self.types: TypeTable = symbols.cx.types
        self.builder = builder
        self.definition = definition
        self.result = result
        # A scalar whose address is never taken is an IR variable; so is the address of a variable-length array.
        self.registers: dict[Variable, ir.Variable] = {}
        self.addresses: dict[Variable, Inst] = {}
        self.blocks: dict[Label, Block] = {}
        self.exits: dict[tuple[Guard, Label], Block] = {}  # Where the cleanups from a guard to a label start.
        self.on_return = Label("", definition.end, None)  # A return that runs cleanups goes here,
        self.returned = builder.variable(value_type(result))  # with its value in this.
        self.held: dict[Held, Inst] = {}
        self.prologue = builder.block  # It stays open, for what must run once before anything else.
        self.jump_target: ir.Variable | None = None  # The operand of every computed goto,
        self.jump_block: Block | None = None  # and the one block that dispatches on it.
        self.landing: Landing | None = None
        self.nowhere = builder.word(0)  # The address of an object that has none.
        self.depth = 0

    def locate(self, location: int) -> None:
        self.builder.position = self.symbols.position(location)

    def register(self, variable: Variable) -> ir.Variable | None:
        """The IR variable that holds an automatic variable, or None if it lives in memory."""
        register = self.registers.get(variable)
        if register is None and variable.type.in_register and not variable.address_taken:
            if not variable.type.qualifiers & (VOLATILE | ATOMIC) and not self._is_for_debugger(variable):
                register = self.builder.variable(value_type(variable.type))
                self.registers[variable] = register
        return register

    def array_pointer(self, variable: Variable) -> ir.Variable:
        if variable not in self.registers:
            self.registers[variable] = self.variable_set_to_zero()
        return self.registers[variable]

    def variable_set_to_zero(self) -> ir.Variable:
        """A pointer-wide IR variable that is zero when the function starts."""
        builder = self.builder
        variable = builder.variable(builder.pointer)
        current = builder.block
        builder.enter(self.prologue)
        builder.set(variable, builder.word(0))
        builder.enter(current)
        return variable

    def address(self, variable: Variable) -> Inst:
        """Of an automatic variable that lives in memory."""
        if variable.type.dynamic_size is not None:
            return self.builder.get(self.array_pointer(variable))
        address = self.addresses.get(variable)
        if address is None:
            address = self.space(variable.type.size, variable.align())
            self.addresses[variable] = address
            if address.op is Op.SLOT and self._is_for_debugger(variable):
                self.builder.fn.slot_names[address] = variable.name
                if variable.type.in_register:
                    address.scalar = self.symbols.foreign_scalar(variable.type, variable)
        return address

    def _is_for_debugger(self, variable: Variable) -> bool:
        return self.symbols.cx.options.keep_variables and variable.name != ""

    def temporary(self, type: Type) -> Inst:
        return self.space(type.size, type.align)

    def space(self, size: int, align: int) -> Inst:
        builder = self.builder
        if align <= MAX_SLOT_ALIGN:
            return builder.slot(max(size, 1), align)
        current = builder.block
        builder.enter(self.prologue)
        address = self.aligned(builder.slot(size + align, MAX_SLOT_ALIGN), align)
        builder.enter(current)
        return address

    def aligned(self, address: Inst, align: int) -> Inst:
        return self.builder.binary(Op.AND, self.builder.offset(address, align - 1), self.builder.word(-align))

    def block(self, label: Label) -> Block:
        block = self.blocks.get(label)
        if block is None:
            block = Block()
            self.blocks[label] = block
        return block

    def reach(self, label: Label) -> None:
        """Go on at a label that only earlier code can jump to, if any does."""
        if label in self.blocks:
            self.builder.continue_in(self.blocks[label])
