"""Memory while compiling. A pointer is a cell and an offset, so what a constant points to can become static data."""

from __future__ import annotations

from anycc.ir.fold import as_loaded
from anycc.ir.module import Data, Module, Relocation, Symbol
from anycc.ir.types import SCALARS, Scalar
from anycc.lib.std.intrinsics import wrap_shl
from anycc.support.binary import put_integer


class Refusal(Exception):
    """The program does something that cannot be done while compiling."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Cell:
    """One allocation. Where it holds a pointer, `data` has the offset and `pointers` the cell."""

    def __init__(self, size: int) -> None:
        self.data = bytearray(size)
        self.pointers: dict[int, Cell] = {}
        self.symbol: Symbol | None = None
        self.is_settled = False  # It is part of a constant of the program's own, so it must not change.


class Storage:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.cells: dict[Symbol, Cell] = {}

    def cell_of(self, symbol: Symbol) -> Cell:
        cell = self.cells.get(symbol)
        if cell is None:
            data = symbol.data
            cell = Cell(0 if data is None else data.size)
            if data is not None:
                cell.data[: len(data.contents)] = data.contents
            cell.symbol = symbol
            self.cells[symbol] = cell
        return cell

    def load(self, cell: Cell, offset: int, scalar: Scalar) -> int:
        size = SCALARS[scalar].size
        _check_bounds(cell, offset, size)
        big_endian = self.module.model.big_endian
        value = 0
        for index in range(size):
            value |= wrap_shl(cell.data[offset + index], 8 * (size - 1 - index if big_endian else index))
        return as_loaded(scalar, value)

    def store(self, cell: Cell, offset: int, scalar: Scalar, value: int, target: Cell | None) -> None:
        size = SCALARS[scalar].size
        _check_bounds(cell, offset, size)
        put_integer(cell.data, offset, size, value, self.module.model.big_endian)
        if target is not None:
            cell.pointers[offset] = target
        elif offset in cell.pointers:
            del cell.pointers[offset]

    def copy(self, to: Cell, to_offset: int, source: Cell, offset: int, size: int) -> None:
        _check_bounds(to, to_offset, size)
        _check_bounds(source, offset, size)
        to.data[to_offset : to_offset + size] = source.data[offset : offset + size]
        if to.pointers or source.pointers:
            moved = [source.pointers.get(offset + at) for at in range(0, size, 4)]
            for index, target in enumerate(moved):
                if target is not None:
                    to.pointers[to_offset + 4 * index] = target
                elif to_offset + 4 * index in to.pointers:
                    del to.pointers[to_offset + 4 * index]

    def publish(self, root: Cell, symbol: Symbol, is_settled: bool) -> None:
        """Define `symbol` as `root`, and give a symbol to each new cell that it leads to."""
        root.symbol = symbol
        waiting = [root]
        while waiting:
            cell = waiting.pop()
            contents = cell.data.copy()
            relocations: list[Relocation] = []
            for offset in sorted(cell.pointers):
                target = cell.pointers[offset]
                if target.symbol is None:
                    target.symbol = self.module.add_local(symbol.name)
                    waiting.append(target)
                scalar = Scalar.I64 if self.module.model.pointer_size == 8 else Scalar.I32
                relocations.append(Relocation(offset, target.symbol, self.load(cell, offset, scalar)))
                put_integer(contents, offset, self.module.model.pointer_size, 0, False)
            assert cell.symbol is not None
            cell.symbol.data = Data(max(len(contents), 1), 8, bytes(contents).rstrip(b"\0"), relocations, cell is root)
            cell.is_settled = is_settled
            self.cells[cell.symbol] = cell


def _check_bounds(cell: Cell, offset: int, size: int) -> None:
    if offset < 0 or size < 0 or offset + size > len(cell.data):
        raise Refusal("it reaches outside an object")
