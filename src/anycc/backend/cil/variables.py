"""Choose an IL argument or local for each value that is not part of a tree.

A phi shares a variable with each of its operands whose life does not overlap its own. The JIT gives
registers to whole locals, and stops inlining and optimising as their number grows. So values that live
across blocks keep a local each while there are few, and everything else reuses locals of its own kind.
"""

from __future__ import annotations

from typing import Final

from anycc.backend.cil.ranges import Ranges, RangeSet
from anycc.backend.cil.trees import Trees
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import Op
from anycc.ir.types import TYPES, Ty

NO_VARIABLE: Final = -1
_PRIVATE_LOCALS: Final = 96


class _Web:
    """Values that share a variable."""

    def __init__(self, first: Inst, life: Ranges) -> None:
        self.ty = first.ty
        self.variable = first.imm if first.op is Op.PARAM else NO_VARIABLE
        self.members = [first]
        self.life = RangeSet(life)

    def absorb(self, smaller: _Web) -> None:
        self.variable = max(self.variable, smaller.variable)
        self.members.extend(smaller.members)
        self.life.absorb(smaller.life)


class _Pool:
    """Locals of one kind, for lives that are offered in the order of their starts."""

    def __init__(self) -> None:
        self.variables: list[int] = []
        self.busy_until: list[int] = []


class Variables:
    """Variables are numbered with the arguments first, then the locals."""

    def __init__(self, fn: Function, trees: Trees) -> None:
        count = len(trees.uses)
        self.of = [NO_VARIABLE] * count
        self.local_types: list[Ty] = []
        self._fn = fn
        self._trees = trees
        self._position = [0] * count
        self._block_starts: list[int] = []
        self._calls_before: list[int] = []  # By position.
        self._last_home_use = [0] * count
        self._far_uses: dict[int, list[tuple[int, int]]] = {}  # Block and position, of values that leave their block.
        self._webs: dict[int, _Web] = {}
        self._visitor = [-1] * len(fn.blocks)
        self._live_until = [0] * len(fn.blocks)
        for param in fn.params:
            self.of[param.id] = param.imm
        self._number_positions()
        self._collect_uses()
        self._coalesce_phis()
        self._assign_temporaries()
        self._assign_webs()

    def living_across_calls(self, blocks: list[Block]) -> list[Inst]:
        """A value of each web that the blocks use, and that must survive a call somewhere."""
        webs: dict[_Web, Inst] = {}
        for block in blocks:
            for value in block.phis + [arg for inst in block.insts for arg in inst.args]:
                if value.op is Op.PARAM or (value.id in self._webs and self.of[value.id] != NO_VARIABLE):
                    webs[self._web_of(value)] = value
        return [value for web, value in webs.items() if any(self._spans_call(run) for run in web.life.runs)]

    def enters(self, value: Inst, block: Block) -> bool:
        return self._webs[value.id].life.covers(self._block_starts[block.index])

    def survives(self, value: Inst, root: Inst) -> bool:
        return self.of[value.id] != self.of[root.id] and self._webs[value.id].life.covers(self._position[root.id])

    def _spans_call(self, run: Ranges) -> bool:
        return any(self._has_call(start, end) for start, end in zip(run.starts, run.ends))

    def _has_call(self, start: int, end: int) -> bool:
        return self._calls_before[end] > self._calls_before[start + 1]

    def _number_positions(self) -> None:
        calls = 0
        for block in self._fn.blocks:
            self._block_starts.append(len(self._calls_before))
            for phi in block.phis:
                self._position[phi.id] = len(self._calls_before)
            self._calls_before.append(calls)
            for root in self._trees.roots[block.index]:
                self._position[root.id] = len(self._calls_before)
                self._calls_before.append(calls)
                if self._trees.has_call[root.id]:
                    calls += 1
        self._block_starts.append(len(self._calls_before))
        self._calls_before.append(calls)
        self._calls_before.append(calls)

    def _collect_uses(self) -> None:
        readers = self._trees.readers
        for index, value in enumerate(self._trees.reads):
            reader = readers[index]
            position = self._position[reader.id]
            if reader.home != value.home:
                self._add_far_use(value, reader.home, position)
            elif position > self._last_home_use[value.id]:
                self._last_home_use[value.id] = position
        for block in self._fn.blocks:
            for phi in block.phis:
                for index, arg in enumerate(phi.args):
                    if arg.id >= 0:
                        pred = block.preds[index].index
                        self._add_far_use(arg, pred, self._block_starts[pred + 1])

    def _add_far_use(self, value: Inst, block: int, position: int) -> None:
        uses = self._far_uses.get(value.id)
        if uses is None:
            self._far_uses[value.id] = [(block, position)]
        else:
            uses.append((block, position))

    def _web_of(self, value: Inst) -> _Web:
        web = self._webs.get(value.id)
        if web is None:
            web = _Web(value, self._live_ranges(value))
            self._webs[value.id] = web
        return web

    def _live_ranges(self, value: Inst) -> Ranges:
        """Walk back from each use to the definition."""
        starts = self._block_starts
        visitor = self._visitor
        live_until = self._live_until
        blocks = [value.home]
        visitor[value.home] = value.id
        live_until[value.home] = self._last_home_use[value.id]
        if value.id in self._far_uses:
            for block, position in self._far_uses[value.id]:
                if visitor[block] != value.id:
                    visitor[block] = value.id
                    live_until[block] = 0
                    blocks.append(block)
                live_until[block] = max(live_until[block], position)
        done = 1
        while done < len(blocks):
            for pred in self._fn.blocks[blocks[done]].preds:
                block = pred.index
                live_until[block] = starts[block + 1]
                if visitor[block] != value.id:
                    visitor[block] = value.id
                    blocks.append(block)
            done += 1
        blocks.sort()
        life = Ranges([], [])
        for block in blocks:
            life.append(self._position[value.id] if block == value.home else starts[block], live_until[block])
        return life

    def _coalesce_phis(self) -> None:
        """Edges that close a loop come first and cold edges last, as whatever is left over costs a copy."""
        edges: list[list[tuple[Inst, Inst]]] = [[], [], []]
        for block in reversed(self._fn.blocks):
            for phi in block.phis:
                for index, arg in enumerate(phi.args):
                    if arg.id >= 0 and arg.op is not Op.SLOT and self._trees.uses[phi.id] > 0:
                        pred = block.preds[index]
                        edges[2 if pred.cold else 0 if pred.index >= block.index else 1].append((phi, arg))
        for group in edges:
            for phi, arg in group:
                self._try_to_merge(self._web_of(phi), self._web_of(arg))

    def _try_to_merge(self, larger: _Web, smaller: _Web) -> None:
        if larger.life.count < smaller.life.count:
            larger, smaller = smaller, larger
        if larger is not smaller and not larger.life.overlaps(smaller.life):
            larger.absorb(smaller)
            for member in smaller.members:
                self._webs[member.id] = larger

    def _assign_temporaries(self) -> None:
        pools = _make_pools()
        for roots in self._trees.roots:
            for root in roots:
                end = self._last_home_use[root.id]
                if end > 0 and root.id not in self._far_uses:
                    self.of[root.id] = self._reuse(pools, root.ty, self._position[root.id], end)

    def _assign_webs(self) -> None:
        webs: list[_Web] = []
        for block in self._fn.blocks:
            for values in [block.phis, self._trees.roots[block.index]]:
                for value in values:
                    if self._trees.uses[value.id] > 0 and self.of[value.id] == NO_VARIABLE:
                        web = self._web_of(value)
                        if web.variable != NO_VARIABLE:
                            self.of[value.id] = web.variable
                        elif web.members[0] is value:
                            webs.append(web)
        webs.sort(key=lambda web: -sum(self._trees.uses[member.id] for member in web.members))
        for web in webs[:_PRIVATE_LOCALS]:
            self._give(web, self._new_local(web.ty))
        pools = _make_pools()
        for web in sorted(webs[_PRIVATE_LOCALS:], key=lambda web: web.life.start):
            self._give(web, self._reuse(pools, web.ty, web.life.start, web.life.end))

    def _give(self, web: _Web, variable: int) -> None:
        for member in web.members:
            self.of[member.id] = variable

    def _new_local(self, ty: Ty) -> int:
        self.local_types.append(ty)
        return len(self._fn.params) + len(self.local_types) - 1

    def _reuse(self, pools: list[_Pool], ty: Ty, start: int, end: int) -> int:
        """Lives that cross a call stay apart, as they make the JIT want a callee-saved register for the local."""
        pool = pools[2 * ty + (1 if self._has_call(start, end) else 0)]
        for index, busy_until in enumerate(pool.busy_until):
            if busy_until <= start:
                pool.busy_until[index] = end
                return pool.variables[index]
        pool.variables.append(self._new_local(ty))
        pool.busy_until.append(end)
        return pool.variables[-1]


def _make_pools() -> list[_Pool]:
    return [_Pool() for _ in range(2 * len(TYPES))]
