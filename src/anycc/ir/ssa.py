"""Turn GET and SET of variables into SSA values.

Each variable is handled alone. Its assignments and their iterated dominance frontier are the points
where its value can change; a read finds the nearest one above it by binary search; and a phi is made
only when a read needs it. So the result is pruned, and the work follows the number of reads and
assignments, not the length of live ranges.
"""

from anycc.ir.dominators import Dominators
from anycc.ir.function import Function, Inst
from anycc.ir.ops import Op


class _Uses:
    """One variable's reads that come before any assignment in their block, and each block's last assignment."""

    def __init__(self) -> None:
        self.reads: list[Inst] = []
        self.write_blocks: list[int] = []
        self.write_values: list[Inst] = []


def promote_variables(fn: Function, variable_count: int) -> None:
    if variable_count == 0:
        return
    variables = [uses for uses in _collect(fn, variable_count) if uses.reads]
    if variables:
        promoter = _Promoter(fn)
        for uses in variables:
            promoter.promote(uses)
    fn.apply_forwards()


def _collect(fn: Function, variable_count: int) -> list[_Uses]:
    """Take the GETs and SETs out of the blocks, and settle the reads that their own block answers."""
    variables = [_Uses() for _ in range(variable_count)]
    kept: list[Inst] = []
    for block in fn.blocks:
        home = block.index
        kept.clear()
        for inst in block.insts:
            if not Op.GET <= inst.op <= Op.SET:
                kept.append(inst)
                continue
            uses = variables[inst.imm]
            written_here = len(uses.write_blocks) > 0 and uses.write_blocks[-1] == home
            if not inst.args:
                if written_here:
                    inst.forward = uses.write_values[-1]
                else:
                    inst.home = home
                    uses.reads.append(inst)
            elif written_here:
                uses.write_values[-1] = inst.args[0]
            else:
                uses.write_blocks.append(home)
                uses.write_values.append(inst.args[0])
        block.insts[:] = kept
    return variables


class _Promoter:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.tree = Dominators(fn)
        self.frontiers = self.tree.frontiers()
        count = len(fn.blocks)
        self.in_preorder = self.tree.preorder()
        # The rest describes the current variable. The three lists by block are cleared after each.
        self.written: list[Inst | None] = [None] * count
        self.is_join = [False] * count
        self.phis: list[Inst | None] = [None] * count
        self.starts: list[int] = []  # from this preorder number on...
        self.owners: list[int] = []  # ...the nearest point is this block, or -1
        self.unfilled: list[Inst] = []

    def promote(self, uses: _Uses) -> None:
        if len(uses.write_blocks) == 1 and self._dominates_reads(uses.write_blocks[0], uses.reads):
            for read in uses.reads:
                read.forward = uses.write_values[0]
            return
        points = self._find_points(uses)
        self._map_points(points)
        undef = self.fn.undef(uses.reads[0].ty)
        for read in uses.reads:
            read.forward = self._on_entry(read.home, undef)
        while self.unfilled:
            phi = self.unfilled.pop()
            phi.args = [self._on_exit(pred.index, undef) for pred in self.fn.blocks[phi.home].preds]
        for point in points:
            self.written[point] = None
            self.is_join[point] = False
            self.phis[point] = None

    def _dominates_reads(self, block: int, reads: list[Inst]) -> bool:
        return all(read.home != block and self.tree.dominates(block, read.home) for read in reads)

    def _find_points(self, uses: _Uses) -> list[int]:
        points = list(uses.write_blocks)
        for index, block in enumerate(points):
            self.written[block] = uses.write_values[index]
        done = 0
        while done < len(points):
            for join in self.frontiers[points[done]]:
                if not self.is_join[join]:
                    self.is_join[join] = True
                    if self.written[join] is None:
                        points.append(join)
            done += 1
        return points

    def _map_points(self, points: list[int]) -> None:
        """Cut the preorder into ranges that share their nearest dominating point."""
        self.starts = [0]
        self.owners = [-1]
        enclosing: list[int] = []
        for start in sorted([self.tree.first[point] for point in points]):
            self._leave_subtrees(enclosing, start)
            enclosing.append(self.in_preorder[start])
            self.starts.append(start)
            self.owners.append(enclosing[-1])
        self._leave_subtrees(enclosing, len(self.in_preorder))

    def _leave_subtrees(self, enclosing: list[int], reached: int) -> None:
        while enclosing and self.tree.end[enclosing[-1]] <= reached:
            self.starts.append(self.tree.end[enclosing.pop()])
            self.owners.append(enclosing[-1] if enclosing else -1)

    def _on_entry(self, block: int, undef: Inst) -> Inst:
        if not self.is_join[block]:
            return self._on_exit(self.tree.parent[block], undef) if block else undef
        phi = self.phis[block]
        if phi is None:
            phi = Inst(Op.PHI, undef.ty, [])
            phi.home = block
            self.fn.blocks[block].phis.append(phi)
            self.phis[block] = phi
            self.unfilled.append(phi)
        return phi

    def _on_exit(self, block: int, undef: Inst) -> Inst:
        place = self.tree.first[block]
        starts = self.starts
        low = 0
        high = len(starts)
        while high - low > 1:
            middle = (low + high) >> 1
            if starts[middle] <= place:
                low = middle
            else:
                high = middle
        point = self.owners[low]
        if point < 0:
            return undef
        value = self.written[point]
        return value if value is not None else self._on_entry(point, undef)
