"""The dominator tree, over block indices (Cooper, Harvey and Kennedy's iteration)."""

from anycc.ir.function import Block, Function


class Dominators:
    """A block's subtree is the range from `first` up to `end` in a preorder walk of the tree."""

    def __init__(self, fn: Function) -> None:
        self.blocks = fn.blocks
        self.parent = _immediate_dominators(fn.blocks)
        count = len(fn.blocks)
        sizes = [1] * count
        for index in range(count - 1, 0, -1):
            sizes[self.parent[index]] += sizes[index]
        self.first = [0] * count
        self.end = [1] * count
        # A parent precedes its children, and its `end` grows as they take their places.
        for index in range(1, count):
            start = self.end[self.parent[index]]
            self.end[self.parent[index]] = start + sizes[index]
            self.first[index] = start
            self.end[index] = start + 1

    def dominates(self, upper: int, lower: int) -> bool:
        return self.first[upper] <= self.first[lower] < self.end[upper]

    def preorder(self) -> list[int]:
        """Every block comes after its dominators, and after the sources of its forward edges."""
        order = [0] * len(self.blocks)
        for index, place in enumerate(self.first):
            order[place] = index
        return order

    def frontiers(self) -> list[list[int]]:
        frontiers: list[list[int]] = [[] for _ in self.blocks]
        for block in self.blocks:
            if len(block.preds) > 1:
                join = block.index
                stop = self.parent[join]
                for pred in block.preds:
                    runner = pred.index
                    while runner != stop and not (frontiers[runner] and frontiers[runner][-1] == join):
                        frontiers[runner].append(join)
                        runner = self.parent[runner]
        return frontiers


def _immediate_dominators(blocks: list[Block]) -> list[int]:
    parent = [-1] * len(blocks)
    parent[0] = 0
    passed = [0] * len(blocks)  # the number of the last join whose predecessors' walks went through here
    joins = 0
    changed = True
    while changed:
        changed = False
        has_loop = False
        for index in range(1, len(blocks)):
            preds = blocks[index].preds
            if len(preds) == 1:
                parent[index] = preds[0].index
                continue
            common = -1
            joins += 1
            for pred in preds:
                other = pred.index
                has_loop = has_loop or other >= index
                if parent[other] >= 0:
                    common = other if common < 0 else _meet(parent, common, other, passed, joins)
            if parent[index] != common:
                parent[index] = common
                changed = True
        changed = changed and has_loop
    return parent


def _meet(parent: list[int], common: int, other: int, passed: list[int], join: int) -> int:
    """A block that this join has passed is under `common` already, so a chain of tests is climbed only once."""
    while common != other and passed[other] != join:
        if common > other:
            passed[common] = join
            common = parent[common]
        else:
            passed[other] = join
            other = parent[other]
    return common
