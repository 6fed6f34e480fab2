"""How many instructions surely run along with each block, counting those of the functions that they call.

The guess errs low: only likely branches count, and a loop counts once.
"""

from typing import Final

from anycc.ir.chances import CERTAIN, block_chances
from anycc.ir.dominators import Dominators
from anycc.ir.function import Block, Function
from anycc.ir.loops import Loop, Loops
from anycc.ir.ops import Op

_LIKELY: Final = CERTAIN * 65 // 100
_WORK_PER_CALL: Final = 8  # beside the callee's own
_MOST_FOR_UNKNOWN_CALLEE: Final = 30
_MOST_FOR_CALLEE: Final = 2000


class SureWork:
    def __init__(self, fn: Function, tree: Dominators, callees: dict[int, int], outside: int) -> None:
        """`callees` has the work of a call, by symbol, and gets this function's. `outside` goes with each call."""
        self._tree = tree
        self._loops = Loops(fn)
        self.chances = block_chances(fn, tree, self._loops)
        own = [_own_work(block, callees) for block in fn.blocks]
        self.onward = list(own)  # in a block and those that it dominates
        self._in_round = list(own)  # the same, within the block's loop
        for index in range(len(own) - 1, 0, -1):
            self._add_to_dominator(index)
        callees[fn.symbol.index] = min(self.onward[0], _MOST_FOR_CALLEE)
        self._in_round[0] = self.onward[0] + _WORK_PER_CALL + outside
        self._on_the_way = [0] * len(own)  # in the unlikely blocks that lead here
        for index in range(1, len(own)):
            parent = tree.parent[index]
            start = self._start_of_round(index)
            if self._start_of_round(parent) == start and self._odds(start, parent) < _LIKELY:
                self._on_the_way[index] = self._on_the_way[parent] + own[parent]

    def around(self, index: int) -> int:
        """The work of the call, or of the round of a loop, that enters the block."""
        return self._in_round[self._start_of_round(index)] + self._on_the_way[index]

    def _add_to_dominator(self, index: int) -> None:
        parent = self._tree.parent[index]
        odds = self._odds(parent, index)
        if odds >= _LIKELY:
            self.onward[parent] += self.onward[index] * odds // CERTAIN
            loop = self._loops.innermost[parent]
            if loop is None or self._loops.contains(loop, index):
                self._in_round[parent] += self._in_round[index] * odds // CERTAIN

    def _odds(self, upper: int, lower: int) -> int:
        return self.chances[lower] * CERTAIN // max(self.chances[upper], 1)

    def _start_of_round(self, index: int) -> int:
        loop: Loop | None = self._loops.innermost[index]
        if loop is not None and loop.header.index == index:
            loop = loop.parent
        return 0 if loop is None else loop.header.index


def _own_work(block: Block, callees: dict[int, int]) -> int:
    work = len(block.insts)
    for inst in block.insts:
        if inst.op is Op.CALL_INDIRECT:
            work += _WORK_PER_CALL
        elif inst.op is Op.CALL and inst.symbol is not None and inst.symbol.body is not None:
            guess = min(inst.symbol.body.size // 2, _MOST_FOR_UNKNOWN_CALLEE)
            work += _WORK_PER_CALL + callees.get(inst.symbol.index, guess)
    return work
