"""Lower each switch to a binary search over comparisons, range tests and dense tables.

A SWITCH that remains has an I32 operand and values from zero up, with few gaps.
"""

from dataclasses import dataclass
from typing import Final

from anycc.ir.cfg import end_with_branch, end_with_switch, order_blocks, remove_pred
from anycc.ir.function import Block, Function, Inst, SwitchTable
from anycc.ir.ops import Op
from anycc.ir.types import Ty
from anycc.lib.std.intrinsics import unsigned_less, wrap_sub
from anycc.opt.emitter import Emitter

_MIN_TABLE_RANGES: Final = 5
_MAX_TABLE_RANGES: Final = 512  # so that a function with a huge switch can be cut between tables
_MAX_ENTRIES_PER_CASE: Final = 8
_MAX_LINEAR_TESTS: Final = 3


@dataclass(eq=False, slots=True)
class _Cluster:
    """The cases from `first` to `last` of the table: a run of values with one target, or a table."""

    first: int
    last: int
    is_table: bool = False


def lower_switches(fn: Function) -> bool:
    switches = [block for block in fn.blocks if block.insts[-1].op is Op.SWITCH]
    for block in switches:
        table = block.insts[-1].table
        assert table is not None
        _Lowering(fn, block, table).run()
    if switches:
        order_blocks(fn)
    return len(switches) > 0


def _find_clusters(table: SwitchTable) -> list[_Cluster]:
    values = table.values
    ranges: list[_Cluster] = []
    for index, value in enumerate(values):
        if index > 0 and table.targets[index] == table.targets[index - 1] and value == values[index - 1] + 1:
            ranges[-1].last = index
        else:
            ranges.append(_Cluster(index, index))
    clusters: list[_Cluster] = []
    start = 0
    while start < len(ranges):
        end = len(ranges) if _is_dense(values, ranges, start, len(ranges)) else start + 1
        while end < len(ranges) and _is_dense(values, ranges, start, end + 1):
            end += 1
        if end - start >= _MIN_TABLE_RANGES:
            clusters.append(_Cluster(ranges[start].first, ranges[end - 1].last, is_table=True))
            start = end
        else:
            clusters.append(ranges[start])
            start += 1
    return clusters


def _is_dense(values: list[int], ranges: list[_Cluster], start: int, end: int) -> bool:
    span = wrap_sub(values[ranges[end - 1].last], values[ranges[start].first])
    return end - start <= _MAX_TABLE_RANGES and unsigned_less(
        span, _MAX_ENTRIES_PER_CASE * max(end - start, _MIN_TABLE_RANGES)
    )


class _Lowering(Emitter):
    def __init__(self, fn: Function, block: Block, table: SwitchTable) -> None:
        super().__init__(fn)
        switch = block.insts.pop()
        self.position = switch.position
        self.value = switch.args[0]
        self.table = table
        self.start = block
        self.targets = block.succs
        self.made = [block]

    def run(self) -> None:
        incoming: dict[Block, list[Inst]] = {}
        for target in self.targets:
            place = target.preds.index(self.start)
            incoming[target] = [phi.args[place] for phi in target.phis]
            remove_pred(target, self.start)
        self.start.succs = []
        self._search(self.start, _find_clusters(self.table))
        for block in self.made:
            for succ in block.succs:
                if succ in incoming:
                    for index, phi in enumerate(succ.phis):
                        phi.args.append(incoming[succ][index])

    def _new_block(self) -> Block:
        self.made.append(Block())
        self.made[-1].cold = self.start.cold
        return self.made[-1]

    def _search(self, block: Block, clusters: list[_Cluster]) -> None:
        self.out = block.insts
        if len(clusters) > _MAX_LINEAR_TESTS:
            middle = len(clusters) // 2
            below = self._new_block()
            above = self._new_block()
            test = self.with_const(Op.SLT, self.value, self.table.values[clusters[middle].first])
            end_with_branch(block, test, below, above, 0, self.position)
            self._search(below, clusters[:middle])
            self._search(above, clusters[middle:])
            return
        clusters = sorted(clusters, key=lambda cluster: 0 if cluster.is_table else 1)
        for cluster in clusters:
            otherwise = self.targets[0] if cluster is clusters[-1] else self._new_block()
            self.out = block.insts
            if cluster.is_table:
                self._jump_by_table(block, cluster, otherwise)
            else:
                target = self.targets[self.table.targets[cluster.first]]
                end_with_branch(block, self._is_within(cluster), target, otherwise, 0, self.position)
            block = otherwise

    def _from_zero(self, low: int) -> Inst:
        return self.with_const(Op.SUB, self.value, low) if low else self.value

    def _is_within(self, cluster: _Cluster) -> Inst:
        low = self.table.values[cluster.first]
        if cluster.first == cluster.last:
            return self.with_const(Op.EQ, self.value, low)
        return self.with_const(Op.ULE, self._from_zero(low), self.table.values[cluster.last] - low)

    def _jump_by_table(self, block: Block, cluster: _Cluster, otherwise: Block) -> None:
        low = self.table.values[cluster.first]
        if 0 < low <= _MAX_ENTRIES_PER_CASE:
            low = 0
        index = self._from_zero(low)
        if index.ty is Ty.I64:
            inside = self._new_block()
            test = self.with_const(Op.ULE, index, self.table.values[cluster.last] - low)
            end_with_branch(block, test, inside, otherwise, 0, self.position)
            block = inside
            self.out = block.insts
            index = self.resize(index, Ty.I32)
        cases = list(range(cluster.first, cluster.last + 1))
        values = [self.table.values[case] - low for case in cases]
        end_with_switch(block, index, otherwise, values, [self.targets[self.table.targets[case]] for case in cases])
