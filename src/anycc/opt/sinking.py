"""Move each pure operation down to the block that needs it, so that other paths neither run it nor hold it.

An operation with one variable operand moves for free: that operand lives on in place of its result. Others move
only into cold code. Nothing moves into a loop.
"""

from anycc.ir.dominators import Dominators
from anycc.ir.function import Function, Inst
from anycc.ir.loops import Loops
from anycc.ir.ops import OPS, Op


def sink_values(fn: Function) -> bool:
    return len(fn.blocks) > 1 and _Sinker(fn).run()


class _Sinker:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.needed_in = [-1] * fn.number()  # by id: the nearest block that dominates the uses seen so far
        self.tree = Dominators(fn)
        self.loops = Loops(fn)

    def run(self) -> bool:
        blocks = self.fn.blocks
        for block in blocks:
            for phi in block.phis:
                for place, arg in enumerate(phi.args):
                    self._need(arg, block.preds[place].index)
        arrivals: dict[int, list[Inst]] = {}  # by block, in reverse order
        staying: list[Inst] = []
        for block in reversed(blocks):
            home = block.index
            for inst in reversed(block.insts):
                target = self._destination(inst) if self.needed_in[inst.id] > home else home
                (staying if target == home else arrivals.setdefault(target, [])).append(inst)
                for arg in inst.args:
                    self._need(arg, target)
            staying.reverse()
            block.insts[:] = staying
            staying.clear()
        for target, arrived in arrivals.items():
            arrived.reverse()
            blocks[target].insts[:0] = arrived
        return len(arrivals) > 0

    def _need(self, value: Inst, block: int) -> None:
        if value.op <= Op.PHI:
            return
        common = self.needed_in[value.id]
        if common < 0 or block == value.home:
            common = block
        while not self.tree.dominates(common, block):
            common = self.tree.parent[common]
        self.needed_in[value.id] = common

    def _destination(self, inst: Inst) -> int:
        blocks = self.fn.blocks
        target = self.needed_in[inst.id]
        if not OPS[inst.op].pure:
            return inst.home
        if not blocks[target].cold and sum([1 for arg in inst.args if arg.id >= 0]) > 1:
            return inst.home
        loop = self.loops.innermost[target]
        while loop is not None and not self.loops.contains(loop, inst.home):
            target = self.tree.parent[loop.header.index]
            loop = self.loops.innermost[target]
        # Out of a loop, the operand and its next value would both be live around the loop.
        return target if loop is self.loops.innermost[inst.home] else inst.home
