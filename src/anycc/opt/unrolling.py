"""Write out every round of a short loop whose count is a constant.

Each round's counter is then a constant, so indexes become offsets, constant tables are read at compile time, and
`split_slots` can turn a local array into values.
"""

from dataclasses import dataclass
from typing import Final

from anycc.ir.cfg import add_edge
from anycc.ir.fold import fold_binary, fold_unary, would_trap
from anycc.ir.function import Block, Function, Inst
from anycc.ir.loops import Loop, Loops
from anycc.ir.ops import OPS, Op
from anycc.ir.types import Ty
from anycc.opt.duplication import Duplicator
from anycc.opt.memory import constant_data, object_of

_MOST_ROUNDS: Final = 16
_MOST_ROUNDS_WITH_GAIN: Final = 32
_LARGEST_LOOP: Final = 200  # instructions, like the rest

# What is left of all the rounds together, anywhere and where it is likely to pay.
_SMALL: Final = 40
_WORTHWHILE: Final = 400
_FUNCTION_BUDGET: Final = 2000


@dataclass(eq=False, slots=True)
class _Plan:
    blocks: list[Block]  # the header first
    passes: int  # through the header


def unroll_loops(fn: Function) -> bool:
    """Takes the innermost loops only."""
    if not 1 < len(fn.blocks) < _FUNCTION_BUDGET:
        return False
    loops = Loops(fn)
    plans: list[_Plan] = []
    room = max(_FUNCTION_BUDGET - fn.size(), _WORTHWHILE)
    for loop in loops.tight_loops():
        if len(loop.header.preds) != 2 or sum(len(block.insts) for block in loop.blocks) > _LARGEST_LOOP:
            continue
        analysis = _Analysis(loop, loops)
        passes = analysis.count_passes()
        growth = analysis.growth(passes) if passes else -1
        if 0 <= growth <= room:
            room -= growth
            plans.append(_Plan(loop.blocks, passes))
    if not plans:
        return False
    duplicator = Duplicator(fn, [block for plan in plans for block in plan.blocks])
    for plan in plans:
        _unroll(plan, duplicator)
    duplicator.finish()
    return True


class _Analysis:
    def __init__(self, loop: Loop, loops: Loops) -> None:
        self.loop = loop
        self.loops = loops
        self.back = 0 if loops.contains(loop, loop.header.preds[0].index) else 1
        self.known: dict[Inst, int] = {}  # the values of one round that follow from constants

    def count_passes(self) -> int:
        """How often the header runs at most; or 0 if that is not known, or is too often."""
        header = self.loop.header
        for phi in header.phis:
            if phi.args[1 - self.back].op is Op.CONST:
                self.known[phi] = phi.args[1 - self.back].imm
        for passes in range(1, _MOST_ROUNDS_WITH_GAIN + 2):
            if not self.known:
                break
            self._evaluate()
            stays = [self._stays(block) for block in [header, header.preds[self.back]]]
            if max(stays) < 0:
                break
            if 0 in stays:
                return passes
            following = [phi for phi in header.phis if self._is_known(phi.args[self.back])]
            self.known = {phi: self._value(phi.args[self.back]) for phi in following}
        return 0

    def _is_known(self, value: Inst) -> bool:
        return value.op is Op.CONST or value in self.known

    def _value(self, value: Inst) -> int:
        return self.known.get(value, value.imm)

    def _evaluate(self) -> None:
        for block in self.loop.blocks:
            for inst in block.insts:
                args = inst.args
                if not OPS[inst.op].pure or not 0 < len(args) < 3 or not all(self._is_known(arg) for arg in args):
                    continue
                first = self._value(args[0])
                if len(args) == 1:
                    self.known[inst] = fold_unary(inst.op, inst.ty, args[0].ty, first)
                elif not would_trap(inst.op, args[0].ty, first, self._value(args[1])):
                    self.known[inst] = fold_binary(inst.op, args[0].ty, first, self._value(args[1]))

    def _stays(self, block: Block) -> int:
        """Whether a block's test keeps this round in the loop: 1 or 0, or -1 if it is no known way out."""
        last = block.insts[-1]
        if last.op is not Op.BRANCH or not self._is_known(last.args[0]):
            return -1
        inside = [self.loops.contains(self.loop, succ.index) for succ in block.succs]
        return -1 if all(inside) else 1 if inside[0 if self._value(last.args[0]) else 1] else 0

    def growth(self, passes: int) -> int:
        """The instructions that will be left of all the rounds, or -1 if they are too many for the gain."""
        fixed = {value for value in self.known}  # constant in each round, though perhaps only after the link
        left = 0
        gains = False
        for block in self.loop.blocks:
            for inst in block.insts:
                count = sum(1 for arg in inst.args if arg in fixed or arg.op <= Op.SLOT)
                if Op.LOAD <= inst.op <= Op.STORE and inst.args[0] in fixed:
                    base = object_of(inst.args[0])
                    is_table = base is not None and constant_data(base.symbol) is not None
                    gains = gains or is_table or (base is not None and base.op is Op.SLOT)
                    if is_table:
                        fixed.add(inst)
                elif count == len(inst.args) and (OPS[inst.op].pure or inst.op >= Op.JUMP):
                    fixed.add(inst)
                    gains = gains or OPS[inst.op].may_trap
                is_offset = inst.op is Op.ADD and inst.ty is Ty.I64 and count == 1
                left += 0 if inst in fixed or is_offset else 1
        rounds = max(passes - 1, 1)
        fits = left * rounds <= (_WORTHWHILE if gains or self.loop.parent is not None else _SMALL)
        return left * rounds if fits and (gains or rounds <= _MOST_ROUNDS) else -1


def _unroll(plan: _Plan, duplicator: Duplicator) -> None:
    """The loop's own blocks serve as the first round. The rounds are made from the last back."""
    header = plan.blocks[0]
    following = Block()
    following.insts.append(Inst(Op.UNREACHABLE, Ty.VOID, []))
    for _ in range(plan.passes - 1):
        copies = {block: duplicator.copy(block) for block in plan.blocks}
        for block, copy in copies.items():
            for succ in block.succs:
                add_edge(copy, following if succ is header else copies.get(succ, succ))
        following = copies[header]
    for latch in plan.blocks:
        if header in latch.succs:
            latch.succs[latch.succs.index(header)] = following
            following.preds.append(latch)
            header.preds.remove(latch)
