"""Outline side branches, so that the JIT compiles only those that run.

A short run of a big program is mostly JIT time, and uses a third of each function that it calls: a few commands
of a shell, a few opcodes of an interpreter. A branch goes if that is likely to save the JIT work, and if the call
costs little beside the work around it. The JIT's profile inlines a small part again where it turns out hot.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from anycc.ir.chances import CERTAIN
from anycc.ir.dominators import Dominators
from anycc.ir.function import Block, Function, Inst
from anycc.ir.module import KERNEL, NUMERIC
from anycc.ir.ops import Op
from anycc.opt.kernels import mark_kernel
from anycc.opt.outlining import Outliner
from anycc.opt.sure_work import SureWork

# In IR instructions.
_SMALLEST_FUNCTION: Final = 40
_HUGE_FUNCTION: Final = 2000
_LARGEST_FUNCTION: Final = 30_000  # `method_size` cuts a larger one into many parts in any case.
_LARGE_BRANCH: Final = 70
_LARGEST_PART: Final = 4000
_LEAST_SAVING: Final = 2
_JIT_WORK_PER_METHOD: Final = 50
_LARGEST_TO_SURVEY: Final = 300

_LIKELIEST: Final = CERTAIN * 60 // 100
_MOST_OVERHEAD: Final = 20  # percent of the sure work
_MAX_PHIS: Final = 16  # at a block that the branch leads to; each may become a parameter
_LEVELS: Final = 3  # of parts within parts


class LazyParts:
    """Takes a program's functions with the callees first."""

    def __init__(self, program_size: int) -> None:
        self._program_size = program_size
        self._work_of_calls: dict[int, int] = {}

    def outline(self, fn: Function, levels: int = _LEVELS, work_outside: int = 0) -> list[Function]:
        """Returns the new functions."""
        mark_kernel(fn, self._program_size)
        if levels == 0 or not _SMALLEST_FUNCTION <= fn.size() <= _LARGEST_FUNCTION:
            return []
        tree = Dominators(fn)
        work = SureWork(fn, tree, self._work_of_calls, work_outside)
        regions = _Search(fn, tree, work).side_branches()
        if not regions:
            return []
        # Half of the work around a part has paid for its own call.
        spare_work = [work.around(blocks[0].index) // 2 for blocks in regions]
        outliner = Outliner(fn)
        for blocks in regions:
            outliner.outline(blocks)
        parts = outliner.finish()
        inner = [self.outline(part, levels - 1, spare_work[number]) for number, part in enumerate(parts)]
        return parts + [part for some in inner for part in some]


@dataclass(eq=False, slots=True)
class _Subtree:
    """Of the dominator tree."""

    size: int
    has_loop: bool
    has_call: bool
    is_pinned: bool

    def add(self, child: _Subtree) -> None:
        self.size += child.size
        self.has_loop = self.has_loop or child.has_loop
        self.has_call = self.has_call or child.has_call
        self.is_pinned = self.is_pinned or child.is_pinned


class _Search:
    def __init__(self, fn: Function, tree: Dominators, work: SureWork) -> None:
        fn.number()
        self.blocks = fn.blocks
        self.tree = tree
        self.order = tree.preorder()
        self.work = work
        self.is_kernel = fn.symbol.flags & (KERNEL | NUMERIC) != 0 and fn.size() < _LARGEST_PART
        self.subtrees = [
            _Subtree(len(block.insts), block.heads_loop(), not block.cold and block.calls_function(), _must_stay(block))
            for block in fn.blocks
        ]
        for index in range(len(fn.blocks) - 1, 0, -1):
            self.subtrees[tree.parent[index]].add(self.subtrees[index])

    def side_branches(self) -> list[list[Block]]:
        regions: list[list[Block]] = []
        place = 1
        while place < len(self.order):
            root = self.order[place]
            if self._qualifies(root):
                regions.append(self._region(root))
                place = self.tree.end[root]
            else:
                place += 1
        return regions

    def _region(self, root: int) -> list[Block]:
        return [self.blocks[index] for index in self.order[self.tree.first[root] : self.tree.end[root]]]

    def _qualifies(self, root: int) -> bool:
        subtree = self.subtrees[root]
        chance = self.work.chances[root]
        is_cold = self.blocks[root].cold
        if subtree.is_pinned or subtree.size > _LARGEST_PART or chance > _LIKELIEST:
            return False
        # A kernel may get no profile, and then nothing would bring a hot part back.
        if self.is_kernel and not (is_cold and subtree.size >= _LARGE_BRANCH):
            return False
        saving = (subtree.size * (CERTAIN - chance) - _JIT_WORK_PER_METHOD * chance) // CERTAIN
        if saving < _LEAST_SAVING:
            return False
        overhead = self._cost_of_call(root)
        is_cheap = overhead * 100 <= _MOST_OVERHEAD * (self.work.around(root) + self.work.onward[root])
        return saving - overhead >= _LEAST_SAVING and (is_cold or is_cheap or self._is_looping_case(root))

    def _is_looping_case(self, root: int) -> bool:
        """Of a huge function, which the JIT would compile again for each of its loops that turns hot."""
        parent = self.blocks[self.tree.parent[root]]
        subtree = self.subtrees[root]
        is_case = parent.insts[-1].op is Op.SWITCH and parent in self.blocks[root].preds
        return is_case and subtree.has_loop and subtree.has_call and self.subtrees[0].size >= _HUGE_FUNCTION

    def _cost_of_call(self, root: int) -> int:
        """The instructions that pass values in and out, and choose the way on."""
        if self.subtrees[root].size > _LARGEST_TO_SURVEY:
            return 2 * _MAX_PHIS
        inputs: set[Inst] = set()
        exits: set[Block] = set()
        outputs = 0
        for block in self._region(root):
            for inst in block.phis + block.insts:
                for arg in inst.args:
                    if arg.id >= 0 and not self.tree.dominates(root, arg.home):
                        inputs.add(arg)
            for succ in block.succs:
                if not self.tree.dominates(root, succ.index) and succ not in exits:
                    exits.add(succ)
                    outputs += len(succ.phis)
        return 2 + len(inputs) + outputs + 2 * max(len(exits) - 1, 0)


def _must_stay(block: Block) -> bool:
    """Memory from ALLOCA would go when the new function returned."""
    return any(inst.op is Op.ALLOCA for inst in block.insts) or any(len(succ.phis) > _MAX_PHIS for succ in block.succs)
