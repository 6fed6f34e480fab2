"""The natural loops of a function, nested."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Final

from anycc.ir.dominators import Dominators
from anycc.ir.function import Block, Function

_MOST_SIDE_CALLS: Final = 4


@dataclass(eq=False, slots=True)
class Loop:
    header: Block
    latches: list[Block]
    parent: Loop | None = None
    depth: int = 1
    is_innermost: bool = True
    blocks: list[Block] = field(default_factory=list)  # those that are in no inner loop, in the function's order


class Loops:
    def __init__(self, fn: Function) -> None:
        self.innermost: list[Loop | None] = [None] * len(fn.blocks)  # by block index
        self.loops: list[Loop] = []  # inner ones first
        headers = [block for block in fn.blocks if block.heads_loop()]
        tree = Dominators(fn) if headers else None
        self._tree = tree
        if tree is None:
            return
        for header in reversed(headers):
            latches = [pred for pred in header.preds if tree.dominates(header.index, pred.index)]
            if latches:
                self._gather(Loop(header, latches))
        for loop in reversed(self.loops):
            if loop.parent is not None:
                loop.depth = loop.parent.depth + 1
                loop.parent.is_innermost = False
        for index, owner in enumerate(self.innermost):
            if owner is not None:
                owner.blocks.append(fn.blocks[index])

    def _gather(self, loop: Loop) -> None:
        pending = list(loop.latches)
        self.loops.append(loop)
        self.innermost[loop.header.index] = loop
        while pending:
            block = pending.pop()
            inner = self.innermost[block.index]
            if inner is None:
                self.innermost[block.index] = loop
                pending.extend(block.preds)
                continue
            while inner.parent is not None:
                inner = inner.parent
            if inner is not loop:
                inner.parent = loop
                pending.extend(inner.header.preds)

    def tight_loops(self) -> list[Loop]:
        """Those that hold no other loop, and no calls but on cold paths."""
        innermost = [loop for loop in self.loops if loop.is_innermost and not loop.header.cold]
        return [loop for loop in innermost if all(block.cold or not block.calls_function() for block in loop.blocks)]

    def is_quiet(self, loop: Loop) -> bool:
        """Outside its inner loops it makes few calls, and none in every round."""
        calling = [block for block in loop.blocks if block.calls_function()]
        return len(calling) <= _MOST_SIDE_CALLS and not any(self.runs_in_every_round(loop, block) for block in calling)

    def runs_in_every_round(self, loop: Loop, block: Block) -> bool:
        tree = self._tree
        assert tree is not None
        return all(tree.dominates(block.index, latch.index) for latch in loop.latches)

    def depth(self, block: Block) -> int:
        loop = self.innermost[block.index]
        return 0 if loop is None else loop.depth

    def contains(self, loop: Loop, index: int) -> bool:
        inner = self.innermost[index]
        while inner is not None and inner.depth > loop.depth:
            inner = inner.parent
        return inner is loop
