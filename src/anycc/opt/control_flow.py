"""Control-flow clean-up: go past empty blocks, drop branches that decide nothing, and join straight lines."""

from anycc.ir.cfg import make_jump, order_blocks
from anycc.ir.function import Block, Function, Inst, SwitchTable
from anycc.ir.ops import Op
from anycc.ir.types import Ty
from anycc.opt.phis import remove_trivial_phis


def clean_control_flow(fn: Function) -> None:
    if len(fn.blocks) == 1:
        return
    if _Bypass(fn).run():
        order_blocks(fn)
    if remove_trivial_phis(fn):
        fn.apply_forwards()
    _join_lines(fn)


def is_empty(block: Block) -> bool:
    return len(block.insts) == 1 and not block.phis and len(block.succs) == 1 and block.succs[0] is not block


def _is_dead_end(block: Block) -> bool:
    return len(block.insts) == 1 and block.insts[0].op is Op.UNREACHABLE


class _Bypass:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.changed = False
        # For a block with one successor: its place among that one's predecessors.
        self.place = [0] * len(fn.blocks)
        for block in fn.blocks:
            for place, pred in enumerate(block.preds):
                self.place[pred.index] = place

    def run(self) -> bool:
        empty = [block for block in self.fn.blocks if is_empty(block)]
        # Backwards, so that an empty block already leads to the end of its chain.
        for block in reversed(self.fn.blocks):
            for succ in block.succs:
                if succ.index > block.index and is_empty(succ):
                    self._redirect(block)
                    break
        if self.changed:
            self._recount_preds(empty)
        for block in self.fn.blocks:
            if block.insts[-1].op is Op.BRANCH and (_is_dead_end(block.succs[0]) or _is_dead_end(block.succs[1])):
                make_jump(block, block.succs[1 if _is_dead_end(block.succs[0]) else 0])
                self.changed = True
        return self.changed

    def _redirect(self, block: Block) -> None:
        """Leaves `block` among the predecessors of the empty blocks that it no longer goes to."""
        edge_to = {succ: -1 for succ in block.succs}  # -> its place among the target's predecessors, once known
        targets = list(block.succs)
        for index, succ in enumerate(block.succs):
            if succ.index <= block.index or not is_empty(succ) or is_empty(succ.succs[0]):
                continue
            target = succ.succs[0]
            through = self.place[succ.index]
            if target not in edge_to:
                edge_to[target] = len(target.preds)
                self.place[block.index] = len(target.preds)
                target.preds.append(block)
                for phi in target.phis:
                    phi.args.append(phi.args[through])
            elif target.phis:
                if edge_to[target] < 0:
                    edge_to[target] = target.preds.index(block)
                direct = edge_to[target]
                if any(phi.args[direct] is not phi.args[through] for phi in target.phis):
                    continue
            targets[index] = target
            self.changed = True
        set_targets(block, targets)

    def _recount_preds(self, empty: list[Block]) -> None:
        was_empty = set(empty)
        for block in empty:
            block.preds = []
        for block in self.fn.blocks:
            for succ in block.succs:
                if succ in was_empty:
                    succ.preds.append(block)


def set_targets(block: Block, targets: list[Block]) -> None:
    """Replace each successor by the one at its place in `targets`, merging repeats. Predecessors are the caller's."""
    places: dict[Block, int] = {}
    block.succs = []
    for target in targets:
        if target not in places:
            places[target] = len(block.succs)
            block.succs.append(target)
    if len(block.succs) == len(targets):
        return
    old = block.insts[-1].table
    if len(block.succs) == 1 or old is None:
        block.insts[-1] = Inst(Op.JUMP, Ty.VOID, [])
        return
    table = SwitchTable([], [])
    for index, value in enumerate(old.values):
        place = places[targets[old.targets[index]]]
        if place:
            table.values.append(value)
            table.targets.append(place)
    block.insts[-1].table = table


def _join_lines(fn: Function) -> None:
    """A block that has joined another takes that one's index, until the predecessors are put right."""
    kept: list[Block] = []
    for block in fn.blocks:
        if not block.insts:
            continue
        block.index = len(kept)
        kept.append(block)
        while len(block.succs) == 1 and len(block.succs[0].preds) == 1:
            follower = block.succs[0]
            block.insts.pop()
            block.insts.extend(follower.insts)
            block.succs = follower.succs
            follower.insts = []
            follower.index = block.index
    if len(kept) < len(fn.blocks):
        fn.blocks = kept
        for block in kept:
            for place, pred in enumerate(block.preds):
                block.preds[place] = kept[pred.index]
