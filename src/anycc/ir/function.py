"""A function in SSA form.

Between passes these hold, and `ir.verifier` checks them:

- `blocks` is in reverse postorder, every block is reachable, and `Block.index` is its place there.
  So a definition comes before its uses, except in phis, and an edge to an earlier block closes a loop.
- The entry has no predecessors. A block's successors are distinct, and so are its predecessors.
- The last instruction of a block, and no other, is a terminator.
- No operand has a `forward`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from anycc.ir.module import Module, Symbol
from anycc.ir.ops import Op
from anycc.ir.types import Scalar, Ty
from anycc.lib.std.memory import Int32


@dataclass(eq=False, slots=True)
class SwitchTable:
    """`values` ascend as signed numbers; `targets[i]` is the index of the successor for `values[i]`."""

    values: list[int]
    targets: list[int]


class Inst:
    """An instruction, which is also the value that it gives. `ir.ops` says what each one's fields mean."""

    __slots__ = ("args", "flags", "forward", "home", "id", "imm", "op", "position", "scalar", "symbol", "table", "ty")

    def __init__(self, op: Op, ty: Ty, args: list[Inst], imm: int = 0, position: int = 0) -> None:
        # What every walk reads comes first, to share a cache line.
        self.op = op
        self.ty = ty
        self.scalar: Scalar = Scalar.VOID
        self.flags: Int32 = 0
        self.id: Int32 = -1  # scratch; see Function.number
        self.home: Int32 = 0  # likewise
        self.args = args
        self.forward: Inst | None = None  # the value that has replaced this one
        self.imm = imm
        self.symbol: Symbol | None = None
        self.position = position
        self.table: SwitchTable | None = None


class Block:
    __slots__ = ("cold", "index", "insts", "phis", "preds", "succs")

    def __init__(self) -> None:
        self.index: Int32 = -1
        self.cold = False  # rarely runs; the optimiser's last pass sets it for the back ends
        self.phis: list[Inst] = []
        self.insts: list[Inst] = []
        self.preds: list[Block] = []
        self.succs: list[Block] = []

    def heads_loop(self) -> bool:
        return any(pred.index >= self.index for pred in self.preds)

    def calls_function(self) -> bool:
        """Imports do not count, as most become a few instructions."""
        return any(
            Op.CALL <= inst.op <= Op.CALL_INDIRECT and (inst.symbol is None or inst.symbol.foreign is None)
            for inst in self.insts
        )

    def call_count(self) -> int:
        return sum(1 for inst in self.insts if Op.CALL <= inst.op <= Op.CALL_INDIRECT)


class Function:
    def __init__(self, module: Module, symbol: Symbol) -> None:
        signature = symbol.signature
        assert signature is not None
        self.module = module
        self.symbol = symbol
        self.result: Ty = signature.result
        self.pointer: Ty = module.pointer
        self.params = [Inst(Op.PARAM, ty, [], index) for index, ty in enumerate(signature.params)]
        self.slots: list[Inst] = []
        self.slot_names: dict[Inst, str] = {}  # for debuggers; such a slot's `scalar` is its variable's type, or VOID
        self.blocks: list[Block] = []
        # Equal leaves are one object, so `is` compares them.
        self.small_constants: dict[int, Inst] = {}
        self.wide_constants: dict[int, Inst] = {}
        self.other_leaves: dict[tuple[Op, Ty, int], Inst] = {}
        self.addresses: dict[tuple[int, int], Inst] = {}
        self.leaf_count = 0

    def _new_leaf(self, op: Op, ty: Ty, imm: int) -> Inst:
        leaf = Inst(op, ty, [], imm)
        self.leaf_count += 1
        leaf.id = -self.leaf_count
        return leaf

    def const(self, ty: Ty, value: int) -> Inst:
        """An I32 keeps the low 32 bits of `value`."""
        if ty is Ty.I32:
            if not -0x80000000 <= value <= 0x7FFFFFFF:
                value = ((value & 0xFFFFFFFF) ^ 0x80000000) - 0x80000000
            known = self.small_constants
        elif ty is Ty.I64:
            known = self.wide_constants
        else:
            return self._other_leaf(Op.CONST, ty, value & 0xFFFFFFFF if ty is Ty.F32 else value)
        leaf = known.get(value)
        if leaf is None:
            leaf = self._new_leaf(Op.CONST, ty, value)
            known[value] = leaf
        return leaf

    def undef(self, ty: Ty) -> Inst:
        return self._other_leaf(Op.UNDEF, ty, 0)

    def _other_leaf(self, op: Op, ty: Ty, value: int) -> Inst:
        leaf = self.other_leaves.get((op, ty, value))
        if leaf is None:
            leaf = self._new_leaf(op, ty, value)
            self.other_leaves[op, ty, value] = leaf
        return leaf

    def address(self, symbol: Symbol, offset: int = 0) -> Inst:
        """Of a function, or of data that is not thread-local."""
        leaf = self.addresses.get((symbol.index, offset))
        if leaf is None:
            leaf = self._new_leaf(Op.ADDRESS, self.pointer, offset)
            leaf.symbol = symbol
            self.addresses[symbol.index, offset] = leaf
        return leaf

    def add_slot(self, size: int, align: int) -> Inst:
        slot = Inst(Op.SLOT, self.pointer, [], size)
        slot.flags = align
        self.slots.append(slot)
        return slot

    def size(self) -> int:
        return sum(len(block.phis) + len(block.insts) for block in self.blocks)

    def number(self) -> int:
        """Give parameters, slots and instructions an `id` from zero up, and return how many there are.

        Instructions also get their block's index as `home`; leaves have 0.
        Other leaves keep a negative `id` of their own.
        """
        count = 0
        for leaves in [self.params, self.slots]:
            for leaf in leaves:
                leaf.id = count
                count += 1
        for block in self.blocks:
            home = block.index
            for phi in block.phis:
                phi.id = count
                phi.home = home
                count += 1
            for inst in block.insts:
                inst.id = count
                inst.home = home
                count += 1
        return count

    def apply_forwards(self) -> None:
        """Point every operand at the value that has replaced it."""
        for block in self.blocks:
            for phi in block.phis:
                resolve_operands(phi)
            for inst in block.insts:
                for arg in inst.args:
                    if arg.forward is not None:
                        resolve_operands(inst)
                        break


def resolve(value: Inst) -> Inst:
    """The end of a chain of replacements, which this also shortens."""
    last = value
    while last.forward is not None:
        last = last.forward
    step = value.forward
    while step is not None and step is not last:
        value.forward = last
        value = step
        step = value.forward
    return last


def resolve_operands(inst: Inst) -> None:
    args = inst.args
    for index, arg in enumerate(args):
        if arg.forward is not None:
            args[index] = resolve(arg)


class FunctionSink(ABC):
    """Takes each function from a front end, in the function's own region, and stores it in its symbol."""

    @abstractmethod
    def accept(self, fn: Function) -> None: ...
