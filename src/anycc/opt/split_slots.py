"""Split stack slots into SSA values: promotion of locals, and of the members of structs.

A slot qualifies if its address is only ever loaded from, stored to, copied or filled, at constant offsets.
Copies and fills become loads and stores first. Then each run of overlapping accesses, up to 8 bytes, becomes
a variable; where its accesses differ, as in a union, it is an integer that they shift and mask.
"""

from dataclasses import dataclass, field
from typing import Final

from anycc.ir.function import Function, Inst
from anycc.ir.ops import UNALIGNED, VOLATILE, Op
from anycc.ir.ssa import promote_variables
from anycc.ir.types import SCALARS, TYPES, Ty, is_float
from anycc.lib.std.intrinsics import unsigned_shr, wrap_mul, wrap_shl
from anycc.opt.emitter import Emitter, integer_scalar

_MAX_PIECES: Final = 32
_MAX_COPIED_PIECES: Final = 12  # past this a block copy is better than its loads and stores


@dataclass(eq=False, slots=True)
class _Piece:
    start: int
    end: int
    ty: Ty
    variable: int = -1


@dataclass(eq=False, slots=True)
class _Slot:
    size: int
    escapes: bool = False
    copied_in: bool = False
    copied_out: bool = False
    spans: list[_Piece] = field(default_factory=list)  # of the loads and stores
    blocks: list[Inst] = field(default_factory=list)  # the copies and fills
    pieces: list[_Piece] = field(default_factory=list)


def split_slots(fn: Function) -> bool:
    return len(fn.slots) > 0 and _Splitter(fn).run()


class _Splitter(Emitter):
    def __init__(self, fn: Function) -> None:
        super().__init__(fn)
        count = fn.number()
        self.slots = [_Slot(slot.imm) for slot in fn.slots]
        # By id: the slot that a value points into, and where.
        self.slot_of: list[_Slot | None] = [None] * count
        self.offset_of = [0] * count
        for index, slot in enumerate(fn.slots):
            self.slot_of[slot.id] = self.slots[index]
        self.expansions: dict[Inst, list[_Piece]] = {}  # a copy or fill -> its pieces, from its own start

    def run(self) -> bool:
        self._survey()
        candidates = [slot for slot in self.slots if not slot.escapes]
        # A slot that is only copied takes its shape from the slots that it is copied to and from.
        for needs_shape in [True, True, False]:
            for slot in candidates:
                if slot.blocks and (slot.spans or not needs_shape):
                    self._expand_blocks(slot)
        variable_count = 0
        for slot in candidates:
            slot.pieces = [] if slot.escapes else _merge(slot.spans)
            if len(slot.pieces) > _MAX_PIECES or any(piece.end - piece.start > 8 for piece in slot.pieces):
                slot.pieces = []
            for piece in slot.pieces:
                piece.variable = variable_count
                variable_count += 1
        if not variable_count and not self.expansions:
            return False
        self._rewrite()
        promote_variables(self.fn, max(variable_count, 1))
        return True

    def _slot(self, value: Inst) -> _Slot | None:
        return self.slot_of[value.id] if value.id >= 0 else None

    def _survey(self) -> None:
        slot_of = self.slot_of
        for block in self.fn.blocks:
            for inst in block.insts:
                for arg in inst.args:
                    if arg.id >= 0 and slot_of[arg.id] is not None:
                        self._note_uses(inst)
                        break
        for block in self.fn.blocks:
            for phi in block.phis:
                for arg in phi.args:
                    slot = self._slot(arg)
                    if slot is not None:
                        slot.escapes = True

    def _note_uses(self, inst: Inst) -> None:
        op = inst.op
        last = inst.args[-1]
        for place, arg in enumerate(inst.args):
            slot = self._slot(arg)
            if slot is None:
                continue
            start = self.offset_of[arg.id] + inst.imm
            if inst.flags & VOLATILE:
                slot.escapes = True
            elif op is Op.ADD and place == 0 and last.op is Op.CONST and -slot.size <= last.imm <= slot.size:
                self.slot_of[inst.id] = slot
                self.offset_of[inst.id] = start + last.imm
            elif place == 0 and (op is Op.LOAD or op is Op.STORE):
                info = SCALARS[inst.scalar]
                slot.spans.append(_Piece(start, start + info.size, info.ty))
                slot.escapes = slot.escapes or start < 0 or start + info.size > slot.size
            elif (op is Op.COPY or (op is Op.FILL and inst.args[1].op is Op.CONST)) and last.op is Op.CONST:
                slot.escapes = slot.escapes or start < 0 or not 0 <= last.imm <= slot.size - start
                slot.blocks.append(inst)
                slot.copied_in = slot.copied_in or (op is Op.COPY and place == 0)
                slot.copied_out = slot.copied_out or place == 1
            else:
                slot.escapes = True

    def _expand_blocks(self, slot: _Slot) -> None:
        """Plan the loads and stores that replace the slot's copies and fills, or give the slot up."""
        shape = _merge(slot.spans)
        plans: dict[Inst, list[_Piece]] = {}
        for inst in slot.blocks:
            if inst not in self.expansions:
                start = self.offset_of[inst.args[0 if self._slot(inst.args[0]) is slot else 1].id]
                # Some runtimes change a NaN that passes through a float, and these bytes may be no float at all.
                keeps_floats = inst.op is Op.COPY and not (slot.copied_in and slot.copied_out)
                plans[inst] = _cover(shape, start, start + inst.args[2].imm, keeps_floats)
                slot.escapes = slot.escapes or len(plans[inst]) > _MAX_COPIED_PIECES
        slot.blocks = []
        if slot.escapes or any(piece.end - piece.start > 8 for piece in shape):
            slot.escapes = True
            return
        for inst, pieces in plans.items():
            self.expansions[inst] = pieces
            for address in inst.args[:2]:
                side = self._slot(address)
                if side is not None:
                    offset = self.offset_of[address.id]
                    side.spans.extend([_Piece(offset + piece.start, offset + piece.end, piece.ty) for piece in pieces])

    def _rewrite(self) -> None:
        for block in self.fn.blocks:
            self.out = []
            for inst in block.insts:
                self.position = inst.position
                if not Op.LOAD <= inst.op <= Op.FILL:
                    self.out.append(inst)
                elif inst.op <= Op.STORE:
                    value = self.place(inst)
                    if value is not inst:
                        inst.forward = value
                elif inst in self.expansions:
                    self._expand(inst)
                else:
                    self.out.append(inst)
            block.insts = self.out

    def _expand(self, inst: Inst) -> None:
        to = inst.args[0]
        source = inst.args[1]
        for piece in self.expansions[inst]:
            scalar = TYPES[piece.ty].scalar if is_float(piece.ty) else integer_scalar(piece.end - piece.start)
            if inst.op is Op.FILL:
                value = self.const(piece.ty, wrap_mul(source.imm & 0xFF, 0x0101010101010101))
            else:
                value = self.load(scalar, source, piece.start, UNALIGNED)
            self.store(scalar, to, piece.start, value, UNALIGNED)

    def place(self, inst: Inst) -> Inst:
        """Turns a load or store of a split slot into the use of its variable."""
        slot = self._slot(inst.args[0]) if Op.LOAD <= inst.op <= Op.STORE else None
        if slot is None or not slot.pieces:
            self.out.append(inst)
            return inst
        start = self.offset_of[inst.args[0].id] + inst.imm
        size = SCALARS[inst.scalar].size
        piece = slot.pieces[0]
        for later in slot.pieces:
            if later.start <= start:
                piece = later
        shift = 8 * (piece.end - start - size if self.fn.module.model.big_endian else start - piece.start)
        if inst.op is Op.LOAD:
            whole = self.emit(Op.GET, piece.ty, [], piece.variable)
            return self.as_loaded(inst.scalar, self.with_const(Op.SHR, whole, shift) if shift else whole)
        value = self.reinterpret(inst.args[1], piece.ty)
        if size < piece.end - piece.start:
            mask = unsigned_shr(-1, 64 - 8 * size)
            rest = self.with_const(Op.AND, self.emit(Op.GET, piece.ty, [], piece.variable), ~wrap_shl(mask, shift))
            value = self.binary(Op.OR, rest, self.with_const(Op.SHL, self.with_const(Op.AND, value, mask), shift))
        self.emit(Op.SET, Ty.VOID, [value], piece.variable)
        return inst


def _integer_type(size: int) -> Ty:
    return Ty.I64 if size > 4 else Ty.I32


def _merge(spans: list[_Piece]) -> list[_Piece]:
    """The runs of overlapping spans, in order."""
    pieces: list[_Piece] = []
    for span in sorted(spans, key=lambda span: span.start):
        if not pieces or pieces[-1].end <= span.start:
            pieces.append(_Piece(span.start, span.end, span.ty))
            continue
        last = pieces[-1]
        if last.start != span.start or last.end != span.end or last.ty is not span.ty:
            last.end = max(last.end, span.end)
            last.ty = _integer_type(last.end - last.start)
    return pieces


def _cover(shape: list[_Piece], start: int, end: int, keeps_floats: bool) -> list[_Piece]:
    """Scalars that tile a range along the edges of `shape`, counted from `start`. Stops early if there are too many."""
    tiles: list[_Piece] = []
    at = start
    for piece in shape + [_Piece(end, end, Ty.VOID)]:
        for edge in [piece.start, piece.end]:
            while at < min(edge, end) and len(tiles) <= _MAX_COPIED_PIECES:
                size = 8
                while size > min(edge, end) - at or (at % size and at != piece.start):
                    size >>= 1
                is_whole = keeps_floats and at == piece.start and at + size == piece.end
                tiles.append(_Piece(at - start, at - start + size, piece.ty if is_whole else _integer_type(size)))
                at += size
    return tiles
