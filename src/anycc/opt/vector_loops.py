"""Give a loop that maps or sums arrays a short cut that works on many elements at a time.

The IR has no vectors. The short cut calls an import whose text is the loop's formula, and the .NET back end writes
a method for that. Each step has a name, a lane type, and the numbers of the earlier steps that it uses:
`a[i] += x` is `vector load f32, splat f32, fadd f32 0 1, store f32 2`. The first argument is the number of elements;
each `load`, `splat` and `store` takes the next.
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
_MOST_GUARDS: Final = 8  # against overlap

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
_EXTENDED_BITS: Final = {Op.SEXT8: 8, Op.SEXT16: 16}
_FAILED: Final = -1


def shortcut_vector_loops(fn: Function) -> bool:
    formulas: list[_Formula] = []
    for loop in find_counted_loops(fn):
        sizes = [SCALARS[access.scalar].size for access in loop.effects]
        narrow = [sizes[0]] if max(sizes) == min(sizes) < 4 and not loop.carried else []
        attempts = [_Formula(loop, size) for size in narrow + [4]]
        formulas.extend([formula for formula in attempts if formula.analyse()][:1])
    for formula in formulas:
        formula.build()
    if formulas:
        order_blocks(fn)
    return len(formulas) > 0


def _lane(letter: str, size: int) -> str:
    return f"{letter}{8 * size}"


class _Formula:
    """The methods that add steps give the number of the last, or _FAILED."""

    def __init__(self, loop: CountedLoop, int_size: int) -> None:
        self.loop = loop
        self.int_size = int_size  # of the lanes that hold an I32
        self.widest = int_size
        self.steps: list[str] = []
        self.step_of: dict[Inst, int] = {}
        self.inputs: list[Inst] = []  # one for each argument but the first
        self.stores = [access for access in loop.effects if access.op is Op.STORE]

    def analyse(self) -> bool:
        loop = self.loop
        if len(loop.carried) > 1 or len(self._possible_overlaps()) > _MOST_GUARDS:
            return False
        if any(self._access(access) == _FAILED for access in loop.effects):
            return False
        return self._sum(loop.carried[0]) != _FAILED if loop.carried else len(self.stores) > 0

    def _possible_overlaps(self) -> list[tuple[Inst, Inst]]:
        """An update in place is none."""
        return [
            (store, other)
            for place, store in enumerate(self.stores)
            for other in self.loop.effects
            if other not in self.stores[: place + 1] and not _is_same_element(store, other)
        ]

    def _size(self, ty: Ty) -> int:
        return self.int_size if ty is Ty.I32 else TYPES[ty].bits // 8

    def _lane_for(self, ty: Ty, is_signed: bool = True) -> str:
        self.widest = max(self.widest, self._size(ty))
        return _lane("f" if is_float(ty) else "i" if is_signed else "u", self._size(ty))

    def _step(self, name: str, lane: str, operands: list[int]) -> int:
        if _FAILED in operands:
            return _FAILED
        self.steps.append(" ".join([name, lane] + [str(operand) for operand in operands]))
        return len(self.steps) - 1

    def _access(self, access: Inst) -> int:
        info = SCALARS[access.scalar]
        if self.loop.step(access.args[0]) != info.size:
            return _FAILED
        size = self._size(info.ty)
        letter = "u" if access.scalar is Scalar.U8 or access.scalar is Scalar.U16 else "i"
        if access.op is Op.STORE:
            step = self._value(access.args[1])
            while size > info.size:
                step = self._step("narrow", _lane("i", size), [step])
                size //= 2
            self.inputs.append(access)
            return self._step("store", self._lane_for(info.ty) if info.size >= 4 else _lane("i", size), [step])
        self.inputs.append(access)
        loaded = info.size
        step = self._step("load", _lane(letter, loaded) if loaded < size else self._lane_for(info.ty), [])
        while loaded < size:
            step = self._step("widen", _lane(letter, loaded), [step])
            loaded *= 2
        self.step_of[access] = step
        return step

    def _sum(self, total: Inst) -> int:
        """Narrower lanes would have spare ones, whose contents must not count."""
        following = total.args[self.loop.back]
        if following.op is not Op.ADD or total not in following.args:
            return _FAILED
        term = self._value(following.args[1 if following.args[0] is total else 0])
        return self._step("sum", self._lane_for(total.ty), [term]) if self._size(total.ty) >= self.widest else _FAILED

    def _value(self, value: Inst) -> int:
        if value not in self.step_of:
            if self.loop.step(value) == 0:
                self.inputs.append(value)
                self.step_of[value] = self._step("splat", self._lane_for(value.ty), [])
            else:
                is_possible = _NARROWEST_LANE.get(value.op, 4) <= self.int_size
                self.step_of[value] = self._operation(value) if is_possible else _FAILED
        return self.step_of[value]

    def _operation(self, value: Inst) -> int:
        op = value.op
        info = OPS[op]
        lane = self._lane_for(value.ty)
        if info.kind is Kind.CONVERT:
            return self._conversion(value)
        if info.kind is Kind.COMPARE:
            return self._step("neg", lane, [self._mask(value, value.ty)])
        if op is Op.SELECT:
            arms = [self._value(arm) for arm in value.args[1:]]
            return self._step("select", lane, [self._mask(value.args[0], value.ty)] + arms)
        if op in _EXTENDED_BITS:
            count = TYPES[value.ty].bits - _EXTENDED_BITS[op]
            return self._step("sar", lane, [self._step("shl", lane, [self._value(value.args[0]), count]), count])
        if op not in _NARROWEST_LANE or (op is Op.MUL and value.ty is Ty.I64):
            return _FAILED
        if info.kind is not Kind.SHIFT:
            return self._step(info.name, lane, [self._value(arg) for arg in value.args])
        shift = value.args[1]
        is_fixed = shift.op is Op.CONST and 0 <= shift.imm < TYPES[value.ty].bits
        return self._step(info.name, lane, [self._value(value.args[0]), shift.imm]) if is_fixed else _FAILED

    def _mask(self, test: Inst, ty: Ty) -> int:
        """All ones where the test holds, in lanes as wide as those of `ty`."""
        if not Op.EQ <= test.op <= Op.FLE or self._size(test.args[0].ty) != self._size(ty):
            return _FAILED
        lane = self._lane_for(test.args[0].ty, test.op is not Op.ULT and test.op is not Op.ULE)
        operands = [self._value(arg) for arg in test.args]
        if test.op is Op.NE or test.op is Op.FNE:
            return self._step("not", lane, [self._step("eq", lane, operands)])
        return self._step(OPS[test.op].name[-2:], lane, operands)

    def _conversion(self, value: Inst) -> int:
        op = value.op
        source = value.args[0]
        operands = [self._value(source)]
        lane = self._lane_for(source.ty, op is not Op.ZEXT)
        growth = self._size(value.ty) - self._size(source.ty)
        if op is Op.BITCAST:
            return operands[0]
        if op is Op.SIGNED_TO_FLOAT or op is Op.FLOAT_TO_SIGNED:
            return self._step("convert", lane, operands) if growth == 0 and self._size(value.ty) == 4 else _FAILED
        if op is Op.UNSIGNED_TO_FLOAT or op is Op.FLOAT_TO_UNSIGNED or growth == 0:
            return _FAILED
        return self._step("widen" if growth > 0 else "narrow", lane, operands)

    def build(self) -> None:
        loop = self.loop
        module = loop.fn.module
        loop.begin(_LEAST_BYTES // self.widest, _VECTOR_BYTES // self.widest)
        loop.require(loop.call(_add_import(module, "modern", Ty.I32, []), Ty.I32, []))
        for store, other in self._possible_overlaps():
            loop.require_apart(other, store)
        args = [loop.resize(loop.rounds, loop.fn.pointer)]
        for value in self.inputs:
            args.append(loop.lowest_address(value) if value in loop.effects else loop.at_start(value))
        result = loop.carried[0].ty if loop.carried else Ty.VOID
        routine = _add_import(module, f"vector {', '.join(self.steps)}", result, [arg.ty for arg in args])
        total = loop.call(routine, result, args)
        loop.end(loop.binary(Op.ADD, loop.carried[0].args[1 - loop.back], total) if loop.carried else None)


def _is_same_element(a: Inst, b: Inst) -> bool:
    return a.args[0] is b.args[0] and a.imm == b.imm


def _add_import(module: Module, text: str, result: Ty, params: list[Ty]) -> Symbol:
    symbol = module.add_local(f"vector.{len(module.symbols)}")
    with region_of(module):
        scalars: list[Scalar] = [TYPES[ty].scalar for ty in params]
        symbol.signature = Signature(result, list(params))
        symbol.foreign = Import(ImportKind.CLI, copy_text(text), TYPES[result].scalar, scalars)
    return symbol
