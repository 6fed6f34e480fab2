"""Guess the chance that each function runs at all in a short run of a program, from the shape of the code alone."""

from typing import Final

from anycc.ir.dominators import Dominators
from anycc.ir.function import Block, Function, Inst
from anycc.ir.loops import Loops
from anycc.ir.module import Module, Symbol
from anycc.ir.ops import Op
from anycc.ir.packing import unpack
from anycc.ir.types import Ty
from anycc.lib.std.regions import region

CERTAIN: Final = 1 << 20
_NEGLIGIBLE: Final = CERTAIN // 50  # what a function this unlikely uses is not looked at
_ROUNDS: Final = 6
_CALLS: Final = 2  # a function that runs at all is taken to run this often

# Percentages, for the way out of a block...
_TO_COLD: Final = 1
_INTO_LOOP_BODY: Final = 70
_OUT_OF_LOOP: Final = 60
_IF_EQUAL: Final = 20
_IF_FLAG: Final = 25
_IF_CALL_FAILED: Final = 15
_IF_NOT_ZERO: Final = 45
_ALL_CASES: Final = 300  # a switch runs often, and takes several of its cases
# ...and for a call through a pointer.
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
        chances = _block_chances(fn)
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


def _block_chances(fn: Function) -> list[int]:
    """The chance that a call reaches each block at least once."""
    chances = [0] * len(fn.blocks)
    chances[0] = CERTAIN
    tree = Dominators(fn)
    loops = Loops(fn)
    for block in fn.blocks:
        chance = min(chances[block.index], chances[tree.parent[block.index]])
        chances[block.index] = chance
        for succ in block.succs:
            if succ.index > block.index:
                chances[succ.index] += chance * _percent(block, succ, loops) // 100
    return chances


def _percent(block: Block, succ: Block, loops: Loops) -> int:
    if len(block.succs) == 1:
        return 100
    if succ.cold and not block.cold:
        return _TO_COLD
    last = block.insts[-1]
    if last.op is Op.SWITCH:
        return max(1, min(50, _ALL_CASES // len(block.succs)))
    other = block.succs[1 if succ is block.succs[0] else 0]
    if other.cold and not block.cold:
        return 100
    loop = loops.innermost[block.index]
    if loop is not None and not loops.contains(loop, succ.index):
        return 100 if block is loop.header or other is loop.header else _OUT_OF_LOOP
    if loop is not None and not loops.contains(loop, other.index):
        return _INTO_LOOP_BODY
    if_true = _percent_true(last.args[0])
    return if_true if succ is block.succs[0] else 100 - if_true


def _percent_true(test: Inst) -> int:
    if test.op is not Op.EQ and test.op is not Op.NE:
        return 50 if Op.SLT <= test.op <= Op.ULE else _percent_not_zero(test)
    bound = test.args[1]
    unequal = _percent_not_zero(test.args[0]) if bound.op is Op.CONST and bound.imm == 0 else 100 - _IF_EQUAL
    return unequal if test.op is Op.NE else 100 - unequal


def _percent_not_zero(value: Inst) -> int:
    """A call gives a pointer or a status, and mostly succeeds."""
    if value.op is Op.CALL or value.op is Op.CALL_INDIRECT or value.op is Op.PHI:
        return _IF_CALL_FAILED if value.ty is Ty.I32 else 100 - _IF_CALL_FAILED
    if value.op is Op.PARAM and value.ty is Ty.I64:
        return 100 - _IF_CALL_FAILED
    return _IF_FLAG if value.ty is Ty.I32 else _IF_NOT_ZERO
