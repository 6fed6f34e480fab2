"""Control-flow clean-up: go past empty blocks, drop branches that decide nothing, and join straight lines."""

from anycc.ir.cfg import make_jump, order_blocks
from anycc.ir.function import Block, Function, Inst, SwitchTable
from anycc.ir.ops import Op
from anycc.ir.types import Ty
from anycc.opt.phis import remove_trivial_phis


def clean_control_flow(fn: Function) -> bool:
    if len(fn.blocks) == 1:
        return False
    # One survey tells the steps where to look: a large function does not fit the cache, so each walk is slow.
    empty: list[Block] = []
    dead_ends: list[Block] = []
    joins: list[Block] = []
    has_line = False
    for block in fn.blocks:
        if block.phis:
            joins.append(block)
        if is_empty(block):
            empty.append(block)
        elif not block.succs and len(block.insts) == 1 and block.insts[0].op is Op.UNREACHABLE:
            dead_ends.append(block)
        has_line = has_line or _has_follower(block)
    bypassed = len(empty) > 0 and _Bypass(fn, empty).run()
    if _avoid(dead_ends) or bypassed:
        order_blocks(fn)
        joins = [block for block in joins if block.index >= 0]
        has_line = True
    fewer_phis = remove_trivial_phis(joins)
    if fewer_phis:
        fn.apply_forwards()
    if has_line:
        _join_lines(fn)
    return has_line or fewer_phis


def is_empty(block: Block) -> bool:
    return len(block.insts) == 1 and not block.phis and len(block.succs) == 1 and block.succs[0] is not block


def _has_follower(block: Block) -> bool:
    return len(block.succs) == 1 and len(block.succs[0].preds) == 1


def _avoid(dead_ends: list[Block]) -> bool:
    """A branch to what cannot be reached always goes the other way. Returns whether there was one."""
    changed = False
    for dead_end in dead_ends:
        for pred in reversed(list(dead_end.preds)):
            if pred.insts[-1].op is Op.BRANCH:
                make_jump(pred, pred.succs[1 if pred.succs[0] is dead_end else 0])
                changed = True
    return changed


class _Bypass:
    def __init__(self, fn: Function, empty: list[Block]) -> None:
        self.fn = fn
        self.empty: list[Block] = []
        self.changed = False
        # For an empty block whose successor has phis: its place among that one's predecessors.
        self.place = [-1] * len(fn.blocks)
        self.leads_to_empty = [False] * len(fn.blocks)
        for block in empty:
            self._note_empty(block)
            if self.place[block.index] < 0:
                for place, pred in enumerate(block.succs[0].preds):
                    if len(pred.succs) == 1:
                        self.place[pred.index] = place

    def _note_empty(self, block: Block) -> None:
        self.empty.append(block)
        for pred in block.preds:
            self.leads_to_empty[pred.index] = True

    def run(self) -> bool:
        # Backwards, so that an empty block already leads to the end of its chain.
        for index in range(len(self.place) - 1, -1, -1):
            if self.leads_to_empty[index]:
                self._redirect(self.fn.blocks[index])
        if self.changed:
            for block in self.empty:
                block.preds.clear()
            self._recount_preds()
        return self.changed

    def _redirect(self, block: Block) -> None:
        """Leaves `block` among the predecessors of the empty blocks that it no longer goes to."""
        if not any(succ.index > block.index and is_empty(succ) for succ in block.succs):
            return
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
        _set_targets(block, targets)
        if len(targets) > 1 and is_empty(block):
            self.place[block.index] = edge_to[block.succs[0]]
            self._note_empty(block)

    def _recount_preds(self) -> None:
        was_empty = [False] * len(self.place)
        for block in self.empty:
            was_empty[block.index] = True
        for index, block in enumerate(self.fn.blocks):
            if self.leads_to_empty[index]:
                for succ in block.succs:
                    if was_empty[succ.index]:
                        succ.preds.append(block)


def _set_targets(block: Block, targets: list[Block]) -> None:
    """Replace each successor by the one at its place in `targets`, merging repeats. Predecessors are the caller's."""
    places: dict[Block, int] = {}
    block.succs.clear()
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
        while _has_follower(block):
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
