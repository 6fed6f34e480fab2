"""Keep every function small enough for the .NET JIT to optimise, by outlining parts of those that are not.

The JIT silently gives up on a method above 20,000 instructions, 2,000 blocks or 8,000 uses of locals (or
60,000 bytes or 1,999 locals, which those imply here). The estimates below err on the large side.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from anycc.ir.cfg import end_with_jump, move_successors, order_blocks
from anycc.ir.dominators import Dominators
from anycc.ir.function import Block, Function
from anycc.ir.ops import Op, is_leaf
from anycc.ir.types import Ty
from anycc.opt.dead_code import count_uses
from anycc.opt.outlining import Outliner
from anycc.opt.spilling import spill_crowds

_MAX_INSTRUCTIONS: Final = 18000
_MAX_BLOCKS: Final = 1800
_MAX_LOCAL_USES: Final = 7000
_FULL: Final = 1000  # a load is the largest share of any limit, in thousandths
_WORTH_A_CALL: Final = 4
_SURELY_FITS: Final = 300  # IR instructions, if calls are not too long
_MAX_BLOCK_LENGTH: Final = 200

# Operations that take more than one instruction.
_LENGTHS: Final = {
    Op.SELECT: 10,
    Op.ROTL: 9,
    Op.ADD_OVERFLOWS: 12,
    Op.SUB_OVERFLOWS: 12,
    Op.COPY: 4,
    Op.FILL: 3,
    Op.BRANCH: 2,
    Op.NE: 2,
    Op.SLE: 2,
    Op.ULE: 2,
    Op.FLE: 3,
    Op.FNE: 3,
}


@dataclass(eq=False, slots=True)
class _Cost:
    instructions: int = 0
    blocks: int = 0
    local_uses: int = 0

    def add(self, other: _Cost, sign: int = 1) -> None:
        self.instructions += sign * other.instructions
        self.blocks += sign * other.blocks
        self.local_uses += sign * other.local_uses

    def load(self) -> int:
        return max(
            self.instructions * _FULL // _MAX_INSTRUCTIONS,
            self.blocks * _FULL // _MAX_BLOCKS,
            self.local_uses * _FULL // _MAX_LOCAL_USES,
        )


def split_large_function(fn: Function) -> list[Function]:
    """Returns the new functions."""
    if len(fn.blocks) <= _MAX_BLOCKS and _fits(fn):
        return []
    spill_crowds(fn)
    _split_long_blocks(fn)
    outliner = Outliner(fn)
    _Planner(fn, outliner).run()
    return outliner.finish()


def _fits(fn: Function) -> bool:
    if fn.size() <= _SURELY_FITS:
        return True
    total = _Cost()
    for cost in _block_costs(fn):
        total.add(cost)
    return total.load() <= _FULL


def _block_costs(fn: Function) -> list[_Cost]:
    uses = count_uses(fn)
    costs: list[_Cost] = []
    for block in fn.blocks:
        cost = _Cost(blocks=1)
        for phi in block.phis:
            # Most operands share the phi's local, but a leaf is always a move, and may need a block.
            moves = sum([1 for arg in phi.args if is_leaf(arg.op) and arg.op is not Op.UNDEF])
            cost.add(_Cost(4 * moves + 2, moves if phi is block.phis[0] else 0, moves + 2))
        for inst in block.insts:
            cost.instructions += (4 if inst.imm else 2) if Op.LOAD <= inst.op <= Op.STORE else _LENGTHS.get(inst.op, 1)
            if inst.table is not None:
                cost.instructions += inst.table.values[-1]  # for its bytes
            if uses[inst.id]:
                cost.add(_Cost(1, 0, 1))
            for arg in inst.args:
                if arg.id < 0:
                    cost.instructions += 4 if arg.op is Op.ADDRESS else 2 if arg.ty is Ty.I64 else 1
                elif arg.op > Op.PHI and arg.home == block.index and uses[arg.id] == 1:
                    cost.add(_Cost(1, 0, 1), -1)  # It stays on the evaluation stack.
                else:
                    cost.add(_Cost(1, 0, 1))
        costs.append(cost)
    return costs


def _split_long_blocks(fn: Function) -> None:
    for block in fn.blocks:
        insts = block.insts
        if len(insts) > 2 * _MAX_BLOCK_LENGTH:
            exits = Block()
            move_successors(block, exits)
            last = block
            for start in range(0, len(insts), _MAX_BLOCK_LENGTH):
                if start:
                    following = Block()
                    following.cold = block.cold
                    end_with_jump(last, following)
                    last = following
                last.insts = insts[start : start + _MAX_BLOCK_LENGTH]
            move_successors(exits, last)
    order_blocks(fn)


class _Planner:
    """Goes up the dominator tree, and outlines children wherever a subtree has grown too large."""

    def __init__(self, fn: Function, outliner: Outliner) -> None:
        self.outliner = outliner
        self.blocks = list(fn.blocks)
        self.costs = _block_costs(fn)  # becomes that of each subtree, as it then stands
        self.children: list[list[int]] = [[] for _ in fn.blocks]
        self.stubs: list[list[Block] | None] = [None] * len(fn.blocks)
        # Memory from ALLOCA would go when the new function returned.
        self.pinned = [any(inst.op is Op.ALLOCA for inst in block.insts) for block in fn.blocks]
        parent = Dominators(fn).parent
        for index in range(1, len(fn.blocks)):
            self.children[parent[index]].append(index)

    def run(self) -> None:
        for index in range(len(self.blocks) - 1, -1, -1):
            for child in self.children[index]:
                self.costs[index].add(self.costs[child])
                self.pinned[index] = self.pinned[index] or self.pinned[child]
            if self.costs[index].load() > _FULL:
                self._shed(index)

    def _shed(self, index: int) -> None:
        """Cold children go first, then the largest, whose call costs least beside their work."""
        cost = self.costs[index]
        for child in sorted(self.children[index], key=self._reluctance):
            if cost.load() > _FULL * 9 // 10 and not self.pinned[child] and self.costs[child].load() >= _WORTH_A_CALL:
                stub = self.outliner.outline(self._subtree(child))
                self.stubs[child] = stub
                size = sum([len(inst.args) + 2 for block in stub for inst in block.insts])
                cost.add(self.costs[child], -1)
                cost.add(_Cost(2 * size, len(stub) + 1, size))

    def _reluctance(self, child: int) -> int:
        return -self.costs[child].load() - (_FULL if self.blocks[child].cold else 0)

    def _subtree(self, root: int) -> list[Block]:
        blocks: list[Block] = []
        pending = [root]
        while pending:
            index = pending.pop()
            stub = self.stubs[index]
            if stub is None:
                blocks.append(self.blocks[index])
                pending.extend(self.children[index])
            else:
                blocks.extend(stub)
        return blocks
