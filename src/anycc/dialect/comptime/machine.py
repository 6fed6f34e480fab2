"""An interpreter of the IR, which evaluates constants by running the very code that the program would run."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Final

from anycc.dialect.comptime.storage import Cell, Refusal, Storage
from anycc.ir.fold import fold_binary, fold_unary, would_trap
from anycc.ir.function import Block, Function, Inst
from anycc.ir.module import Symbol
from anycc.ir.ops import CAUGHT, OPS, Kind, Op
from anycc.ir.types import Scalar

_MOST_STEPS: Final = 20_000_000
_DEEPEST_CALL: Final = 1000
_LARGEST_CELL: Final = 1 << 26
_BY_ADDRESS: Final = "it hashes an object by its address; key the table by a name, a number or an enum"


@dataclass(eq=False, slots=True)
class Routine:
    """`builtin` names a function that the machine stands in for. Any other has `code`."""

    builtin: str
    code: Function | None = None
    value_count: int = 0
    may_cache: bool = False  # It writes only what can be computed again, such as a string's hash.


class Host(ABC):
    @abstractmethod
    def routine(self, symbol: Symbol) -> Routine: ...

    @abstractmethod
    def cell(self, symbol: Symbol) -> Cell:
        """This evaluates a constant that has not been evaluated yet."""


class _Frame:
    def __init__(self, host: Host, routine: Routine) -> None:
        self.host = host
        self.routine = routine
        self.numbers = [0] * routine.value_count
        self.cells: list[Cell | None] = [None] * routine.value_count

    def number(self, value: Inst) -> int:
        return self.numbers[value.id] if value.id >= 0 else value.imm

    def cell(self, value: Inst) -> Cell | None:
        if value.id >= 0:
            return self.cells[value.id]
        return None if value.symbol is None else self.host.cell(value.symbol)

    def target(self, value: Inst) -> Cell:
        cell = self.cell(value)
        if cell is None:
            raise Refusal("it uses None as an object")
        return cell

    def writable(self, value: Inst) -> Cell:
        cell = self.target(value)
        if cell.is_settled and not self.routine.may_cache:
            raise Refusal("it changes another constant")
        return cell

    def set(self, inst: Inst, number: int, cell: Cell | None) -> None:
        self.numbers[inst.id] = number
        self.cells[inst.id] = cell


class Machine:
    def __init__(self, host: Host, storage: Storage) -> None:
        self.host = host
        self.storage = storage
        self.steps = 0
        self.depth = 0
        self.is_unwinding = False

    def run(self, routine: Routine, argument: Cell) -> None:
        outer_steps = self.steps
        self.steps = 0
        self.call(routine, [0], [argument])
        self.steps = outer_steps
        if self.is_unwinding:
            raise Refusal("it raises an exception")

    def call(self, routine: Routine, numbers: list[int], cells: list[Cell | None]) -> tuple[int, Cell | None]:
        fn = routine.code
        if fn is None:
            return self.stand_in(routine.builtin, numbers, cells)
        if self.depth == _DEEPEST_CALL:
            raise Refusal(f"its calls nest more than {_DEEPEST_CALL} deep")
        self.depth += 1
        frame = _Frame(self.host, routine)
        for index, parameter in enumerate(fn.params):
            frame.set(parameter, numbers[index], cells[index])
        for slot in fn.slots:
            frame.set(slot, 0, Cell(slot.imm))
        last = self.run_blocks(frame, fn.blocks[0])
        self.depth -= 1
        if last.op is Op.RETURN:
            return (frame.number(last.args[0]), frame.cell(last.args[0])) if last.args else (0, None)
        if last.op is Op.UNREACHABLE or last.op is Op.TRAP:
            raise Refusal("it traps")
        self.is_unwinding = True
        return 0, None

    def run_blocks(self, frame: _Frame, block: Block) -> Inst:
        """Returns the instruction that leaves the function."""
        while True:
            self.steps += len(block.insts)
            if self.steps > _MOST_STEPS:
                raise Refusal(f"it takes more than {_MOST_STEPS} steps")
            for inst in block.insts:
                self.execute(frame, inst)
                if self.is_unwinding and inst.op in (Op.CALL, Op.CALL_INDIRECT) and not inst.flags & CAUGHT:
                    return inst
            last = block.insts[-1]
            if not block.succs:
                return last
            following = block.succs[_successor(frame, last)]
            if following.phis:
                edge = following.preds.index(block)
                moved = [(frame.number(phi.args[edge]), frame.cell(phi.args[edge])) for phi in following.phis]
                for phi, value in zip(following.phis, moved):
                    frame.set(phi, value[0], value[1])
            block = following

    def execute(self, frame: _Frame, inst: Inst) -> None:
        op = inst.op
        args = inst.args
        kind = OPS[op].kind
        if op is Op.LOAD:
            cell = frame.target(args[0])
            offset = frame.number(args[0]) + inst.imm
            frame.set(inst, self.storage.load(cell, offset, inst.scalar), cell.pointers.get(offset))
        elif kind is Kind.BINARY or kind is Kind.COMPARE or kind is Kind.SHIFT:
            _binary(frame, inst)
        elif kind is Kind.UNARY or kind is Kind.CONVERT:
            frame.set(inst, fold_unary(op, inst.ty, args[0].ty, frame.number(args[0])), frame.cell(args[0]))
        elif op is Op.STORE:
            offset = frame.number(args[0]) + inst.imm
            self.storage.store(frame.writable(args[0]), offset, inst.scalar, frame.number(args[1]), frame.cell(args[1]))
        elif op is Op.CALL or op is Op.CALL_INDIRECT:
            callee = inst.symbol or frame.target(args[-1]).symbol
            assert callee is not None
            numbers = [frame.number(arg) for arg in args]
            number, result = self.call(self.host.routine(callee), numbers, [frame.cell(arg) for arg in args])
            frame.set(inst, number, result)
        elif op is Op.SELECT:
            chosen = args[1] if frame.number(args[0]) or frame.cell(args[0]) else args[2]
            frame.set(inst, frame.number(chosen), frame.cell(chosen))
        elif op is Op.UNWOUND:
            frame.set(inst, 1 if self.is_unwinding else 0, None)
        elif op is Op.CATCH:
            self.is_unwinding = False
        elif op is Op.FILL:
            for offset in range(frame.number(args[0]), frame.number(args[0]) + frame.number(args[2])):
                self.storage.store(frame.writable(args[0]), offset, Scalar.U8, frame.number(args[1]), None)
        elif kind is not Kind.TERMINATOR:
            raise Refusal(f"it needs the operation '{OPS[op].name}'")

    def stand_in(self, name: str, numbers: list[int], cells: list[Cell | None]) -> tuple[int, Cell | None]:
        if name in ("allocate", "reallocate"):
            if numbers[-1] > _LARGEST_CELL:
                raise Refusal(f"it allocates more than {_LARGEST_CELL} bytes at once")
            made = Cell(numbers[-1])
            old = cells[1] if name == "reallocate" else None
            if old is not None:
                self.storage.copy(made, 0, old, numbers[1], numbers[2])
            return 0, made
        if name == "memmove":
            to = cells[0]
            source = cells[1]
            if to is not None and source is not None:
                self.storage.copy(to, numbers[0], source, numbers[1], numbers[2])
        elif name != "check_store":
            raise Refusal(name)
        return 0, None


def _successor(frame: _Frame, last: Inst) -> int:
    if last.op is Op.BRANCH:
        return 0 if frame.number(last.args[0]) or frame.cell(last.args[0]) else 1
    table = last.table
    if table is None or frame.number(last.args[0]) not in table.values:
        return 0
    return table.targets[table.values.index(frame.number(last.args[0]))]


def _binary(frame: _Frame, inst: Inst) -> None:
    op = inst.op
    left = inst.args[0]
    a = frame.number(left)
    b = frame.number(inst.args[1])
    a_cell = frame.cell(left)
    b_cell = frame.cell(inst.args[1])
    cell: Cell | None = None
    if a_cell is not None or b_cell is not None:
        if a_cell is not b_cell and (op is Op.EQ or op is Op.NE):
            frame.set(inst, 1 if op is Op.NE else 0, None)
            return
        if (op is Op.ADD and (a_cell is None or b_cell is None)) or (op is Op.SUB and b_cell is None):
            cell = a_cell or b_cell
        elif a_cell is not b_cell or not (op is Op.SUB or OPS[op].kind is Kind.COMPARE):
            raise Refusal(_BY_ADDRESS)
    if would_trap(op, left.ty, a, b):
        raise Refusal("it divides by zero")
    frame.set(inst, fold_binary(op, left.ty, a, b), cell)
