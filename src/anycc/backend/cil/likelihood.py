"""Guess the chance that each function runs at all in a short run of a program, from the shape of the code alone."""

from typing import Final

from anycc.ir.chances import CERTAIN, block_chances
from anycc.ir.dominators import Dominators
from anycc.ir.function import Function
from anycc.ir.loops import Loops
from anycc.ir.module import Module, Symbol
from anycc.ir.ops import Op
from anycc.ir.packing import unpack
from anycc.lib.std.regions import region

_NEGLIGIBLE: Final = CERTAIN // 50  # what a function this unlikely uses is not looked at
_ROUNDS: Final = 6
_CALLS: Final = 2  # a function that runs at all is taken to run this often

# Percentages, for a call through a pointer.
_ADDRESS: Final = 25
_WHOLE_TABLE: Final = 150


def chances_of_running(module: Module) -> list[int]:
    """By symbol, out of CERTAIN."""
    return _Estimate(module).run()


class _Estimate:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.chances = [0] * len(module.symbols)
        self.users: list[list[tuple[int, int]]] = [[] for _ in module.symbols]  # (the user, the chance of its use)
        self.examined = [False] * len(module.symbols)
        self.found: list[Symbol] = []

    def run(self) -> list[int]:
        entry = self.module.entry
        assert entry is not None
        self.chances[entry.index] = CERTAIN
        self._examine(entry)
        for _ in range(_ROUNDS):
            done = 0
            while done < len(self.found):
                self._update(self.found[done])
                done += 1
        return self.chances

    def _update(self, symbol: Symbol) -> None:
        missed = CERTAIN
        for user, chance in self.users[symbol.index]:
            missed = missed * (CERTAIN - self.chances[user] * chance // CERTAIN) // CERTAIN
        self.chances[symbol.index] = CERTAIN - missed
        if CERTAIN - missed > _NEGLIGIBLE and not self.examined[symbol.index]:
            self._examine(symbol)

    def _examine(self, symbol: Symbol) -> None:
        self.examined[symbol.index] = True
        if symbol.body is not None:
            with region():
                self._examine_code(unpack(self.module, symbol))
        elif symbol.data is not None:
            functions = [each.symbol for each in symbol.data.relocations if each.symbol.signature is not None]
            share = min(_ADDRESS, _WHOLE_TABLE // max(len(functions), 1))
            for relocation in symbol.data.relocations:
                percent = _ADDRESS if relocation.symbol.signature is None else share
                self._add_use(symbol, relocation.symbol, CERTAIN * percent // 100)

    def _examine_code(self, fn: Function) -> None:
        chances = block_chances(fn, Dominators(fn), Loops(fn))
        for block in fn.blocks:
            missed = CERTAIN
            for _ in range(_CALLS):
                missed = missed * (CERTAIN - chances[block.index]) // CERTAIN
            chance = CERTAIN - missed
            for inst in block.insts:
                if inst.symbol is not None:
                    self._add_use(fn.symbol, inst.symbol, chance)
                for arg in inst.args:
                    if arg.op is Op.ADDRESS and arg.symbol is not None:
                        self._add_use(fn.symbol, arg.symbol, chance * _ADDRESS // 100)

    def _add_use(self, user: Symbol, used: Symbol, chance: int) -> None:
        """Of one user's uses, the likeliest counts."""
        users = self.users[used.index]
        if used is user or used is self.module.entry:
            return
        if not users:
            self.found.append(used)
        if users and users[-1][0] == user.index:
            chance = max(chance, users.pop()[1])
        users.append((user.index, chance))
