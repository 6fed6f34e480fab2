"""Regroup a chain of additions, or of one bitwise operation, so that the operand that is ready last joins last.

In `a + f(b) + m + k`, as a hash function has it, three additions wait for `f(b)` where one would do.
"""

from typing import Final

from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import Op
from anycc.opt.algebra import counts
from anycc.opt.dead_code import count_uses
from anycc.opt.emitter import Emitter

_ASSOCIATIVE: Final = [Op.ADD, Op.XOR, Op.OR, Op.AND]
_LATENCIES: Final = {Op.LOAD: 4, Op.MUL: 3, Op.UMULH: 4, Op.SELECT: 3, Op.ZEXT: 0, Op.TRUNC: 0}
_LONG_BLOCK: Final = 40  # A shorter one outside loops overlaps with the code around it.
_CARRIED: Final = 1000  # What the last round of a loop made is the latest of all.
_LONGEST_CHAIN: Final = 16


def reassociate(fn: Function) -> bool:
    blocks = [block for block in fn.blocks if len(block.insts) >= _LONG_BLOCK or block in block.preds]
    if not blocks:
        return False
    chains = _Chains(fn)
    for block in blocks:
        chains.regroup(block)
    return chains.changed


class _Chains(Emitter):
    def __init__(self, fn: Function) -> None:
        super().__init__(fn)
        self.uses = count_uses(fn)
        self.changed = False
        self.ready: dict[Inst, int] = {}  # in cycles from the start of the block
        self.links: set[Inst] = set()  # the operations of chains, but for each one's last

    def regroup(self, block: Block) -> None:
        self.ready = {phi: _CARRIED for phi in block.phis if block in block.preds and not _only_counts(phi)}
        self.links = {arg for inst in block.insts for arg in inst.args if self._continues(inst, arg)}
        addresses = {inst.args[0] for inst in block.insts if Op.LOAD <= inst.op <= Op.STORE}
        self.out = []
        for inst in block.insts:
            if inst.op in _ASSOCIATIVE and inst not in self.links and inst not in addresses:
                self._reorder(inst)
            self.place(inst)
        block.insts = self.out

    def place(self, inst: Inst) -> Inst:
        self.ready[inst] = self._when_ready(inst)
        return super().place(inst)

    def _when_ready(self, inst: Inst) -> int:
        return max([0] + [self.ready.get(arg, 0) for arg in inst.args]) + _LATENCIES.get(inst.op, 1)

    def _continues(self, user: Inst, value: Inst) -> bool:
        return value.op is user.op and value.op in _ASSOCIATIVE and value.home == user.home and self.uses[value.id] == 1

    def _reorder(self, last: Inst) -> None:
        operands: list[Inst] = []
        pending = list(last.args)
        while pending and len(operands) + len(pending) <= _LONGEST_CHAIN:
            value = pending.pop()
            if value in self.links:
                pending.extend(value.args)
            else:
                operands.append(value)
        if pending or len(operands) < 3:
            return
        # The JIT would fold a constant that joins later into a slow three-part `lea`.
        operands.sort(key=lambda operand: -1 if operand.op is Op.CONST else self.ready.get(operand, 0))
        time = self.ready.get(operands[0], 0)
        for operand in operands[1:]:
            time = max(time, self.ready.get(operand, 0)) + 1
        if time < self._when_ready(last):
            self.position = last.position
            early = self.binary(last.op, operands[1], operands[0])
            for operand in operands[2:-1]:
                early = self.binary(last.op, early, operand)
            last.args = [early, operands[-1]]
            self.changed = True


def _only_counts(phi: Inst) -> bool:
    return any(counts(phi, edge) for edge in range(len(phi.args)))
