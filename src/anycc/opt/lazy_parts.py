"""Outline the large side branches of large functions, so that the JIT compiles only those that run.

A short run of a big program is mostly JIT time, and uses little of each big function: a few commands of a
shell, a few opcodes of an interpreter. A branch qualifies only if it makes several calls of its own, so that
one more costs little.
"""

from typing import Final

from anycc.ir.dominators import Dominators
from anycc.ir.function import Block, Function
from anycc.ir.ops import Op
from anycc.opt.outlining import Outliner

_LARGE_FUNCTION: Final = 500  # instructions
_HUGE_FUNCTION: Final = 2000
_LARGE_BRANCH: Final = 70
_SEVERAL_CALLS: Final = 5
_MAX_PHIS: Final = 16  # at a block that the branch leads to; each may become a parameter


def outline_side_branches(fn: Function) -> list[Function]:
    """Returns the new functions."""
    if fn.size() < _LARGE_FUNCTION:
        return []
    regions = _Search(fn).side_branches()
    if not regions:
        return []
    outliner = Outliner(fn)
    for blocks in regions:
        outliner.outline(blocks)
    return outliner.finish()


class _Search:
    """The lists describe each block's subtree in the dominator tree."""

    def __init__(self, fn: Function) -> None:
        self.blocks = fn.blocks
        self.tree = Dominators(fn)
        count = len(fn.blocks)
        self.sizes = [0] * count
        self.calls = [0] * count
        self.loops = [False] * count
        self.pinned = [False] * count
        self.largest_child = [0] * count
        for index, block in enumerate(fn.blocks):
            self.sizes[index] = len(block.insts)
            self.calls[index] = 0 if block.cold else block.call_count()
            self.loops[index] = block.heads_loop()
            self.pinned[index] = _must_stay(block)
        for index in range(count - 1, 0, -1):
            parent = self.tree.parent[index]
            self.sizes[parent] += self.sizes[index]
            self.calls[parent] += self.calls[index]
            self.loops[parent] = self.loops[parent] or self.loops[index]
            self.pinned[parent] = self.pinned[parent] or self.pinned[index]
            self.largest_child[parent] = max(self.largest_child[parent], self.sizes[index])

    def side_branches(self) -> list[list[Block]]:
        regions: list[list[Block]] = []
        order = self.tree.preorder()
        place = 1
        while place < len(order):
            root = order[place]
            if self._qualifies(root):
                regions.append([self.blocks[index] for index in order[place : self.tree.end[root]]])
                place = self.tree.end[root]
            else:
                place += 1
        return regions

    def _qualifies(self, root: int) -> bool:
        block = self.blocks[root]
        if self.pinned[root] or 2 * self.sizes[root] > self.sizes[0]:
            return False
        is_large = self.sizes[root] >= _LARGE_BRANCH
        if block.cold:
            return is_large
        parent = self.blocks[self.tree.parent[root]]
        is_case = parent.insts[-1].op is Op.SWITCH and parent in block.preds
        is_lesser_arm = len(block.preds) == 1 and self.sizes[root] < self.largest_child[parent.index]
        # The JIT compiles a whole function again for each of its loops that turns hot.
        if is_case and self.loops[root] and self.calls[root] > 0 and self.sizes[0] >= _HUGE_FUNCTION:
            return True
        return (is_case or is_lesser_arm) and is_large and self.calls[root] >= _SEVERAL_CALLS


def _must_stay(block: Block) -> bool:
    """Memory from ALLOCA would go when the new function returned."""
    return any(inst.op is Op.ALLOCA for inst in block.insts) or any(len(succ.phis) > _MAX_PHIS for succ in block.succs)
