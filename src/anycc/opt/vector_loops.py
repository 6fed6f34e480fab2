"""Give a loop that maps or sums arrays a short cut that works on 16 bytes at a time.

The IR has no vectors. The short cut calls an import whose text is the loop's formula, in postfix order, and
the .NET back end writes a method for that: `a[i] += x * b[i]` is `vector float32 load splat load fmul fadd store`.
Each `load`, `splat` and `store` takes the next argument; the first argument is the length in bytes.
"""

from typing import Final

from anycc.ir.cfg import order_blocks
from anycc.ir.function import Function, Inst
from anycc.ir.module import Import, ImportKind, Module, Signature, Symbol
from anycc.ir.ops import OPS, Kind, Op
from anycc.ir.types import SCALARS, TYPES, Scalar, Ty, is_float
from anycc.lib.std.regions import copy_text, region_of
from anycc.opt.counted_loops import CountedLoop, find_counted_loops

_VECTOR_BYTES: Final = 16
_LEAST_BYTES: Final = 128  # below this the call, and compiling it, cost more than they save
_MAX_WORDS: Final = 32
_MAX_DEPTH: Final = 4  # of operands that wait on the stack

# The narrowest lanes, in bytes, in which each operation gives the low bits of its scalar result.
_NARROWEST_LANE: Final = {
    Op.ADD: 1,
    Op.SUB: 1,
    Op.AND: 1,
    Op.OR: 1,
    Op.XOR: 1,
    Op.NOT: 1,
    Op.NEG: 1,
    Op.MUL: 2,
    Op.SHL: 4,
    Op.SHR: 4,
    Op.SAR: 4,
    Op.FADD: 4,
    Op.FSUB: 4,
    Op.FMUL: 4,
    Op.FDIV: 4,
}


def shortcut_vector_loops(fn: Function) -> bool:
    formulas = [_Formula(loop) for loop in find_counted_loops(fn)]
    formulas = [formula for formula in formulas if formula.analyse()]
    for formula in formulas:
        formula.build()
    if formulas:
        order_blocks(fn)
    return len(formulas) > 0


class _Formula:
    def __init__(self, loop: CountedLoop) -> None:
        self.loop = loop
        self.last = loop.effects[-1]
        self.size = SCALARS[self.last.scalar].size
        self.ty: Ty = SCALARS[self.last.scalar].ty
        self.words: list[str] = []
        self.inputs: list[Inst] = []  # one for each `load` and `splat`

    def analyse(self) -> bool:
        loop = self.loop
        if loop.step(self.last.args[0]) != self.size or any(effect.op is Op.STORE for effect in loop.effects[:-1]):
            return False
        if self.last.op is Op.STORE:
            found = not loop.carried and self._add(self.last.args[1])
        elif len(loop.carried) == 1 and self.size >= 4:
            total = loop.carried[0]
            following = total.args[loop.back]
            is_sum = following.op is Op.ADD and total in following.args
            found = is_sum and self._add(following.args[1 if following.args[0] is total else 0])
        else:
            found = False
        self.words.append("store" if self.last.op is Op.STORE else "sum")
        return found and all(effect in self.inputs or effect.op is Op.STORE for effect in loop.effects)

    def _add(self, value: Inst, depth: int = 0) -> bool:
        if value.ty is not self.ty or len(self.words) > _MAX_WORDS or depth > _MAX_DEPTH:
            return False
        is_own_load = value.op is Op.LOAD and value in self.loop.effects
        step = self.loop.step(value.args[0] if is_own_load else value)
        if step == 0 or is_own_load:
            self.words.append("load" if is_own_load else "splat")
            self.inputs.append(value)
            return not is_own_load or (step == self.size and SCALARS[value.scalar].size == self.size)
        if _NARROWEST_LANE.get(value.op, _VECTOR_BYTES) > self.size or (value.op is Op.MUL and self.size == 8):
            return False
        if OPS[value.op].kind is Kind.SHIFT:
            count = value.args[1]
            found = count.op is Op.CONST and 0 <= count.imm < 8 * self.size and self._add(value.args[0], depth)
            self.words.append(f"{OPS[value.op].name}:{count.imm}")
        else:
            found = all(self._add(arg, depth + place) for place, arg in enumerate(value.args))
            self.words.append(OPS[value.op].name)
        return found

    def build(self) -> None:
        loop = self.loop
        module = loop.fn.module
        length = loop.begin(_LEAST_BYTES, _VECTOR_BYTES // self.size)
        loop.require(loop.call(_add_import(module, "modern", Ty.I32, []), Ty.I32, []))
        stores = self.last.op is Op.STORE
        target = loop.lowest_address(self.last)
        args = [length]
        for value in self.inputs:
            args.append(self._argument(value, target if stores else None, length))
        if stores:
            args.append(target)
        lane = f"{'float' if is_float(self.ty) else 'int'}{8 * self.size}"
        result = Ty.VOID if stores else self.ty
        routine = _add_import(module, f"vector {lane} {' '.join(self.words)}", result, [arg.ty for arg in args])
        total = loop.call(routine, result, args)
        loop.end(None if stores else loop.binary(Op.ADD, loop.carried[0].args[1 - loop.back], total))

    def _argument(self, value: Inst, target: Inst | None, length: Inst) -> Inst:
        loop = self.loop
        if value not in loop.effects:
            return loop.at_start(value)
        address = loop.lowest_address(value)
        updates_in_place = value.args[0] is self.last.args[0] and value.imm == self.last.imm
        if target is not None and not updates_in_place:
            loop.require_apart(address, length, target, length)
        return address


def _add_import(module: Module, text: str, result: Ty, params: list[Ty]) -> Symbol:
    symbol = module.add_local(f"vector.{len(module.symbols)}")
    with region_of(module):
        scalars: list[Scalar] = [TYPES[ty].scalar for ty in params]
        symbol.signature = Signature(result, list(params))
        symbol.foreign = Import(ImportKind.CLI, copy_text(text), TYPES[result].scalar, scalars)
    return symbol
