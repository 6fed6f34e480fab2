"""Move a subtree of the dominator tree into a function of its own.

Such a region has one entry, and its values reach the rest only through the phis of the blocks that it leaves
to. The new function takes what it uses as parameters, stores those phis' operands in a buffer, and returns the
number of the exit. A stub takes the region's place: it calls, switches on the exit and loads the operands.
"""

from dataclasses import dataclass, field
from typing import Final

from anycc.ir.cfg import end_with_jump, end_with_switch, order_blocks
from anycc.ir.function import Block, Function, Inst
from anycc.ir.module import COLD, IN_C_LIBRARY, NO_INLINE, Signature, Symbol
from anycc.ir.ops import Op
from anycc.ir.types import TYPES, Ty
from anycc.lib.std.regions import region_of
from anycc.opt.emitter import Emitter

_CELL_SIZE: Final = 8
_LARGEST_TO_INLINE_AGAIN: Final = 70  # for the JIT, where its profile finds the part hot
_PART: Final = ".part."


@dataclass(eq=False, slots=True)
class _Exit:
    """A way out of the region: to `target`, or with no target, by returning."""

    target: Block | None
    inside: Block  # where the new function leaves
    values: list[Inst] = field(default_factory=list)  # for the target's phis, or to return


class Outliner:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.buffer = fn.add_slot(0, _CELL_SIZE)
        self.parts: list[Function] = []
        self.places: dict[Block, dict[Block, int]] = {}  # by block; see _take_edges

    def outline(self, blocks: list[Block]) -> list[Block]:
        """`blocks` start with the region's entry. Returns the stub's blocks."""
        extraction = _Extraction(self, blocks)
        whole = self.fn.symbol.name.split(_PART)[0]
        symbol = self.fn.module.add_local(f"{whole}{_PART}{len(self.fn.module.symbols)}")
        symbol.position = self.fn.symbol.position
        symbol.flags = self.fn.symbol.flags & IN_C_LIBRARY | (NO_INLINE | COLD if blocks[0].cold else 0)
        if sum(len(block.insts) for block in blocks) > _LARGEST_TO_INLINE_AGAIN:
            symbol.flags |= NO_INLINE
        self.parts.append(extraction.run(symbol))
        return extraction.stub

    def finish(self) -> list[Function]:
        """The new functions."""
        for fn in [self.fn] + self.parts:
            order_blocks(fn)
        return self.parts


class _Extraction(Emitter):
    def __init__(self, outliner: Outliner, blocks: list[Block]) -> None:
        super().__init__(outliner.fn)
        self.places = outliner.places
        self.blocks = list(blocks)
        self.members = set(blocks)
        self.buffer = outliner.buffer
        self.stub = [self._new_block(blocks[0].cold)]
        self.entry = self._new_block(False)
        self.own: set[Inst] = set()  # the values that the region defines

    def _new_block(self, cold: bool) -> Block:
        block = Block()
        block.cold = cold
        return block

    def run(self, symbol: Symbol) -> Function:
        self._divert_entry()
        exits = self._divert_exits()
        for block in self.blocks:
            for inst in block.phis + block.insts:
                self.own.add(inst)
        result = Ty.I32 if len(exits) > 1 else Ty.VOID
        landings = [self._connect(way, number, result) for number, way in enumerate(exits)]
        inputs = self._find_inputs()
        with region_of(symbol):
            symbol.signature = Signature(result, [value.ty for value in inputs])
        self.out = self.stub[0].insts
        taken = self.call(symbol, result, list(inputs))
        if landings:
            end_with_switch(self.stub[0], taken, landings[0], list(range(len(landings))), landings)
        else:
            self.emit(Op.UNREACHABLE, Ty.VOID, [])
        return self._make_function(symbol, inputs)

    def _divert_entry(self) -> None:
        """The stub takes the edges from outside, and the phi operands that come by them."""
        first = self.blocks[0]
        stub = self.stub[0]
        outer = [pred for pred in first.preds if pred not in self.members]
        values = _take_edges(first, outer, stub, self.places.setdefault(first, {}))
        end_with_jump(self.entry, first)
        for index, phi in enumerate(first.phis):
            phi.args.append(values[index])

    def _divert_exits(self) -> list[_Exit]:
        targets: dict[Block, list[Block]] = {}  # with the members that go there
        returning = _Exit(None, self._new_block(False))
        results: list[Inst] = []
        for block in self.blocks:
            for succ in block.succs:
                if succ not in self.members:
                    targets.setdefault(succ, []).append(block)
            if block.insts[-1].op is Op.RETURN:
                results.extend(block.insts.pop().args)
                end_with_jump(block, returning.inside)
        exits: list[_Exit] = []
        for target, inner in targets.items():
            way = _Exit(target, self._new_block(target.cold))
            way.values = _take_edges(target, inner, way.inside, self.places.setdefault(target, {}))
            exits.append(way)
        if returning.inside.preds:
            returning.values = [_join(returning.inside, results)] if results else []
            exits.append(returning)
        for way in exits:
            way.inside.cold = all(pred.cold for pred in way.inside.preds)
            self.blocks.append(way.inside)
        return exits

    def _connect(self, way: _Exit, number: int, result: Ty) -> Block:
        """Finish one exit on both sides, and return the stub's block for it."""
        landing = self._new_block(way.inside.cold)
        self.stub.append(landing)
        arrived: list[Inst] = []
        offset = 0
        for value in way.values:
            if value not in self.own:
                arrived.append(value)
                continue
            self.out = way.inside.insts
            self.store(TYPES[value.ty].scalar, self.buffer, offset, value)
            self.out = landing.insts
            arrived.append(self.load(TYPES[value.ty].scalar, self.buffer, offset))
            offset += _CELL_SIZE
        self.buffer.imm = max(self.buffer.imm, offset)
        way.inside.insts.append(Inst(Op.RETURN, Ty.VOID, [] if result is Ty.VOID else [self.const(result, number)]))
        if way.target is None:
            landing.insts.append(Inst(Op.RETURN, Ty.VOID, arrived))
        else:
            end_with_jump(landing, way.target)
            for index, phi in enumerate(way.target.phis):
                phi.args.append(arrived[index])
        return landing

    def _find_inputs(self) -> list[Inst]:
        inputs: dict[Inst, bool] = {}
        for block in self.blocks:
            for inst in block.phis + block.insts:
                for arg in inst.args:
                    if arg not in self.own and arg.op not in (Op.CONST, Op.ADDRESS, Op.UNDEF):
                        inputs[arg] = True
        return list(inputs.keys())

    def _make_function(self, symbol: Symbol, inputs: list[Inst]) -> Function:
        part = Function(self.fn.module, symbol)
        param_of = {value: part.params[index] for index, value in enumerate(inputs)}
        was_cold = self.blocks[0].cold
        for block in self.blocks:
            block.cold = block.cold and not was_cold
            for inst in block.phis + block.insts:
                inst.args = [param_of.get(arg, arg) for arg in inst.args]
        part.blocks = [self.entry] + self.blocks
        return part


def _take_edges(block: Block, preds: list[Block], new: Block, places: dict[Block, int]) -> list[Inst]:
    """Send the edges from `preds` to `new` instead, and return for each phi the value that they bring there.

    `places` has the first of the block's predecessors, so that one with thousands is not searched for each region.
    """
    for place in range(len(places), len(block.preds)):
        places[block.preds[place]] = place
    values = [_join(new, [phi.args[places[pred]] for pred in preds]) for phi in block.phis]
    for pred in preds:
        pred.succs[pred.succs.index(block)] = new
        new.preds.append(pred)
        place = places[pred]
        places[block.preds[-1]] = place
        del places[pred]
        block.preds[place] = block.preds[-1]
        block.preds.pop()
        for phi in block.phis:
            phi.args[place] = phi.args[-1]
            phi.args.pop()
    return values


def _join(block: Block, values: list[Inst]) -> Inst:
    if all(value is values[0] for value in values):
        return values[0]
    block.phis.append(Inst(Op.PHI, values[0].ty, values))
    return block.phis[-1]
