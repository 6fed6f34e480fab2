"""Group each block's instructions into expression trees, which the evaluation stack carries without locals.

A value with one use, later in its own block, is computed in the place of that use unless this would
reorder it against a write. What is left are the roots; those that give a value keep it in a variable.
"""

from typing import Final

from anycc.backend.cil.odds import saturates
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import OPS, VOLATILE, Op, OpInfo
from anycc.ir.position import position_line
from anycc.ir.types import is_float

_PURE: Final = 0
_READS: Final = 1
_WRITES: Final = 2
_DEPTH_LIMIT: Final = 40  # The JITs recurse over trees.
_LONGEST_UNROLLED_BLOCK: Final = 128

# The code for these reads its operands more than once. For a select, that is all but the test.
_REREADS_OPERANDS: Final = [Op.ROTL, Op.ADD_OVERFLOWS, Op.SUB_OVERFLOWS, Op.MUL_OVERFLOWS, Op.SELECT]


def _effect_of(info: OpInfo) -> int:
    return _READS if info.op is Op.LOAD or info.may_trap else _PURE if info.pure else _WRITES


_EFFECTS: Final = [_effect_of(info) for info in OPS]
_FIRST_PLAIN_OPERAND: Final = [
    1 if info.op is Op.SELECT else 0 if info.op in _REREADS_OPERANDS else 1 << 30 for info in OPS
]


def is_branching_select(inst: Inst) -> bool:
    return inst.op is Op.SELECT and (is_float(inst.ty) or saturates(inst))


def may_call(inst: Inst) -> bool:
    """In the machine code. An import may instead become a few instructions."""
    if inst.op is Op.COPY or inst.op is Op.FILL:
        return inst.args[2].op is not Op.CONST or inst.args[2].imm > _LONGEST_UNROLLED_BLOCK
    return inst.op is Op.CALL or inst.op is Op.CALL_INDIRECT


class Trees:
    def __init__(self, fn: Function, keeps_lines: bool, apart: set[Inst]) -> None:
        """With `keeps_lines`, what may fault stays in a tree of its own line, for stack traces. `apart` stay roots."""
        self._keeps_lines = keeps_lines
        self._apart = apart
        count = fn.number()
        self.uses = [0] * count
        self.feeds_phi = [False] * count
        self.is_inlined = [False] * count
        self.has_call = [False] * count  # Of a root: somewhere in its tree.
        self.roots: list[list[Inst]] = []  # By block.
        self.reads: list[Inst] = []  # Each read of a variable, ...
        self.readers: list[Inst] = []  # ... and the root that makes it.
        self.max_stack = 0
        self._writes_before = [0] * count
        self._first_reader = [0] * count  # Its place among the roots, counted from the block's end.
        self._unplaced_writes = 0
        self._unplaced_reads: list[int] = []  # By the number of writes before them.
        self._backwards: list[Inst] = []
        self._count_uses(fn)
        for block in fn.blocks:
            self._order_effects(block)
            self.roots.append(self._form_trees(block))

    def _count_uses(self, fn: Function) -> None:
        uses = self.uses
        for block in fn.blocks:
            for phi in block.phis:
                for arg in phi.args:
                    if arg.id >= 0:
                        uses[arg.id] += 1
                        self.feeds_phi[arg.id] = True
            for inst in block.insts:
                for arg in inst.args:
                    if arg.id >= 0:
                        uses[arg.id] += 1

    def _order_effects(self, block: Block) -> None:
        writes = 0
        reads = [0]
        for inst in block.insts:
            self._writes_before[inst.id] = writes
            effect = _effect(inst)
            if effect == _WRITES:
                writes += 1
                reads.append(0)
            elif effect == _READS:
                reads[writes] += 1
        self._unplaced_writes = writes
        self._unplaced_reads = reads

    def _form_trees(self, block: Block) -> list[Inst]:
        """Work from the last instruction to run back to the first."""
        self._backwards = []
        steps: list[Inst] = []
        for inst in reversed(block.insts):
            if self.is_inlined[inst.id]:
                continue
            if self.feeds_phi[inst.id] and _is_step(inst):
                steps.append(inst)
                self.reads.append(inst.args[0])
                self.readers.append(inst)
            else:
                self._backwards.append(inst)
                self._place(inst, inst, 0, 0)
        return self._with_late_steps(steps)

    def _with_late_steps(self, steps: list[Inst]) -> list[Inst]:
        """Put each `p + 1` just before its first use, so that it can share a variable with `p` in `*p++`."""
        steps.sort(key=lambda step: self._first_reader[step.id])
        roots: list[Inst] = []
        for place in range(len(self._backwards) - 1, -1, -1):
            while steps and self._first_reader[steps[-1].id] == place:
                roots.append(steps.pop())
            roots.append(self._backwards[place])
        return roots

    def _place(self, inst: Inst, root: Inst, depth: int, height: int) -> None:
        effect = _effect(inst)
        if effect == _WRITES:
            self._unplaced_writes -= 1
            self.has_call[root.id] = self.has_call[root.id] or may_call(inst)
        elif effect == _READS:
            self._unplaced_reads[self._writes_before[inst.id]] -= 1
        index = len(inst.args)
        self.max_stack = max(self.max_stack, height + index)
        plain_from = _FIRST_PLAIN_OPERAND[inst.op] if depth < _DEPTH_LIMIT else 0
        while index > 0:
            index -= 1
            arg = inst.args[index]
            if arg.id < 0 or arg.op is Op.SLOT:
                continue
            if index < plain_from and self.uses[arg.id] == 1 and arg.home == root.home and self._can_move_to(root, arg):
                self.is_inlined[arg.id] = True
                self._place(arg, root, depth + 1, height + index)
            else:
                self.reads.append(arg)
                self.readers.append(root)
                if arg.home == root.home:
                    self._first_reader[arg.id] = len(self._backwards) - 1

    def _can_move_to(self, root: Inst, inst: Inst) -> bool:
        if inst.op <= Op.PHI or inst.op is Op.ALLOCA or is_branching_select(inst):
            return False
        effect = _effect(inst)
        writes = self._unplaced_writes
        if self._keeps_lines and effect != _PURE and position_line(inst.position) != position_line(root.position):
            return False
        if effect == _WRITES:
            is_next = self._writes_before[inst.id] == writes - 1 and self._unplaced_reads[writes] == 0
            return is_next and inst not in self._apart
        return effect == _PURE or self._writes_before[inst.id] == writes


def _effect(inst: Inst) -> int:
    return _WRITES if inst.op is Op.LOAD and inst.flags & VOLATILE else _EFFECTS[inst.op]


def _is_step(inst: Inst) -> bool:
    return inst.op is Op.ADD and inst.args[0].op is Op.PHI and inst.args[1].op is Op.CONST
