"""Before outlining, move crowds of slots, phis and long-lived values into one slot.

An outlined part takes each outer value and slot that it uses as a parameter, and hands it on to its own parts.
Thousands of them would cost their number times the number of parts, and pass the JIT's limit on locals too.
"""

from typing import Final

from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import Op
from anycc.ir.types import TYPES
from anycc.opt.emitter import Emitter

_CROWD: Final = 500
_FAR: Final = 500  # instructions from a definition to a use
_CELL_SIZE: Final = 8
_LARGEST_MERGED_SLOT: Final = 1 << 16


def spill_crowds(fn: Function) -> None:
    if fn.size() <= _CROWD:
        return
    spiller = _Spiller(fn)
    for block in fn.blocks:
        if len(block.phis) > _CROWD:
            spiller.demote_phis(block)
    fn.number()
    spiller.place_slots()
    spiller.place_far_values()
    if spiller.offsets:
        spiller.rewrite()
    if spiller.frame.imm:
        fn.slots = [slot for slot in fn.slots if slot not in spiller.offsets] + [spiller.frame]


def _is_far(value: Inst, user: Inst) -> bool:
    return value.op >= Op.PHI and user.id - value.id > _FAR


class _Spiller(Emitter):
    def __init__(self, fn: Function) -> None:
        super().__init__(fn)
        self.frame = Inst(Op.SLOT, fn.pointer, [])
        self.offsets: dict[Inst, int] = {}  # in the frame, of slots and of the cells of values

    def _reserve(self, size: int, align: int) -> int:
        offset = (self.frame.imm + align - 1) & -align
        self.frame.imm = offset + max(size, 1)
        self.frame.flags = max(self.frame.flags, align)
        return offset

    def demote_phis(self, block: Block) -> None:
        """Only the start of `block` reads these cells, so a predecessor may fill them whichever way it goes."""
        cells = [self._reserve(_CELL_SIZE, _CELL_SIZE) for _ in block.phis]
        for place, pred in enumerate(block.preds):
            self.out = pred.insts
            terminator = self.out.pop()
            for phi, cell in zip(block.phis, cells):
                self.store(TYPES[phi.ty].scalar, self.frame, cell, phi.args[place])
            self.place(terminator)
        for phi, cell in zip(block.phis, cells):
            phi.op = Op.LOAD
            phi.scalar = TYPES[phi.ty].scalar
            phi.args = [self.frame]
            phi.imm = cell
        block.insts = block.phis + block.insts
        block.phis = []

    def place_slots(self) -> None:
        if len(self.fn.slots) > _CROWD:
            for slot in self.fn.slots:
                if slot.imm <= _LARGEST_MERGED_SLOT:
                    self.offsets[slot] = self._reserve(slot.imm, slot.flags)

    def place_far_values(self) -> None:
        far: dict[Inst, bool] = {}
        for block in self.fn.blocks:
            for phi in block.phis:
                for arg, pred in zip(phi.args, block.preds):
                    if _is_far(arg, pred.insts[-1]):
                        far[arg] = True
            for inst in block.insts:
                for arg in inst.args:
                    if _is_far(arg, inst):
                        far[arg] = True
        if len(far) > _CROWD:
            for value in far:
                self.offsets[value] = self._reserve(_CELL_SIZE, _CELL_SIZE)

    def rewrite(self) -> None:
        for block in self.fn.blocks:
            self.out = []
            for phi in block.phis:
                self._save(phi)
            for inst in block.insts:
                self.position = inst.position
                for index, arg in enumerate(inst.args):
                    inst.args[index] = self._fetch(arg, inst)
                self.place(inst)
                self._save(inst)
            block.insts = self.out
        for block in self.fn.blocks:
            for place, pred in enumerate(block.preds):
                self.out = pred.insts
                terminator = self.out.pop()
                for phi in block.phis:
                    phi.args[place] = self._fetch(phi.args[place], terminator)
                self.place(terminator)

    def _save(self, value: Inst) -> None:
        if value in self.offsets:
            self.store(TYPES[value.ty].scalar, self.frame, self.offsets[value], value)

    def _fetch(self, value: Inst, user: Inst) -> Inst:
        offset = self.offsets.get(value, -1)
        if offset >= 0 and value.op is Op.SLOT:
            return self.with_const(Op.ADD, self.frame, offset)
        if offset >= 0 and _is_far(value, user):
            return self.load(TYPES[value.ty].scalar, self.frame, offset)
        return value
