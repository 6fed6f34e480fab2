"""The methods behind `opt.vector_loops`: loops over `Vector256` and `Vector128`, written from a formula.

A round takes as many elements as a vector has of the widest lanes. Narrower ones use only the start of theirs.
"""

from typing import Final

from anycc.backend.cil.routines import VECTOR
from anycc.backend.cil.support import SCALAR_NAMES
from anycc.backend.cil.translation import Translation
from anycc.ir.module import Import, Symbol
from anycc.ir.types import Scalar

_OPERATORS: Final = {
    "add": "op_Addition",
    "fadd": "op_Addition",
    "sub": "op_Subtraction",
    "fsub": "op_Subtraction",
    "mul": "op_Multiply",
    "fmul": "op_Multiply",
    "fdiv": "op_Division",
    "and": "op_BitwiseAnd",
    "or": "op_BitwiseOr",
    "xor": "op_ExclusiveOr",
    "not": "op_OnesComplement",
    "neg": "op_UnaryNegation",
}
_SHIFTS: Final = {"shl": "op_LeftShift", "sar": "op_RightShift", "shr": "op_UnsignedRightShift"}
_FUNCTIONS: Final = {"eq": "Equals", "lt": "LessThan", "le": "LessThanOrEqual", "select": "ConditionalSelect"}
_FAMILIES: Final = {"i": "int", "u": "uint", "f": "float"}
_NARROWING: Final = {"i8": "conv.i1", "i16": "conv.i2"}


def define_vector_routine(translation: Translation, symbol: Symbol, foreign: Import) -> int:
    """The elements fill whole vectors of 128 bits. Where the machine has wider ones, they do most of the work."""
    parameters = ", ".join([f"{SCALAR_NAMES[scalar]} p{index}" for index, scalar in enumerate(foreign.params)])
    flags = "assembly static noinlining aggressiveoptimization"
    sums = foreign.result is not Scalar.VOID
    result = SCALAR_NAMES[foreign.result]
    steps = [step.split(" ") for step in foreign.name[len("vector ") :].split(", ")]
    return translation.support.define(
        f"{flags} {result} Vector{translation.pointer_size}_{symbol.index}({parameters})",
        f""".local nint at; .local nint end; ldc 0; conv.u; stloc at
        {f".local {result} sum; ldloca sum; initobj {result}" if sums else ""}
        call bool {VECTOR}256::get_IsHardwareAccelerated(); brfalse done256
        {_Loop(steps, 256).text()}; {_Loop(steps, 128).text()}; {"ldloc sum" if sums else ""}; ret""",
    )


def _bits(lane: str) -> int:
    return int(lane[1:])


def _type_name(lane: str) -> str:
    return _FAMILIES[lane[0]] + lane[1:]


def _result_lane(name: str, lane: str) -> str:
    if name == "convert":
        return "i32" if lane == "f32" else "f32"
    return f"{lane[0]}{_bits(lane) * 2 if name == 'widen' else _bits(lane) // 2 if name == 'narrow' else _bits(lane)}"


class _Loop:
    """Goes on from the element `at` while whole vectors are left."""

    def __init__(self, steps: list[list[str]], bits: int) -> None:
        self.steps = steps
        self.bits = bits
        self.functions = f"{VECTOR}{bits}"
        self.generic = f"valuetype {self.functions}`1"
        self.lanes = [_result_lane(step[0], step[1]) for step in steps]
        self.count = bits // max([_bits(lane) for lane in self.lanes])
        self.argument = 0
        self.before: list[str] = []
        self.after = ""

    def text(self) -> str:
        bits = self.bits
        body = [self._statement(number, step) for number, step in enumerate(self.steps)]
        return f"""ldarg 0; conv.u; ldc {-self.count}; conv.i; and; dup; stloc end; ldloc at; ble.un done{bits}
            {"; ".join(self.before)}; next{bits}: {"; ".join(body)}
            ldloc at; ldc {self.count}; add; dup; stloc at; ldloc end; blt.un next{bits}; {self.after}; done{bits}:"""

    def _vector(self, lane: str) -> str:
        return f"{self.generic}<{_type_name(lane)}>"

    def _statement(self, number: int, step: list[str]) -> str:
        name, lane = step[0], step[1]
        operands = [int(word) for word in step[2:]]
        if name == "store":
            return self._store(lane, operands[0])
        local = f"step{self.bits}_{number}"
        self.before.append(f".local {self._vector(self.lanes[number])} {local}")
        if name == "splat":
            self.argument += 1
            self.before.append(f"""ldarg {self.argument}; {_NARROWING.get(lane, "")}
                call {self._vector(lane)} {self.functions}::Create({_type_name(lane)}); stloc {local}""")
            return ""
        if name == "sum":
            self.before.append(f"ldloca {local}; initobj {self._vector(lane)}")
            total = f"call !!0 {self.functions}::Sum<{_type_name(lane)}>({self.generic}<!!0>)"
            self.after = f"ldloc {local}; {total}; ldloc sum; add; stloc sum"
            return f"{self._operation('add', lane, [number] + operands)}; stloc {local}"
        return f"{self._load(lane) if name == 'load' else self._operation(name, lane, operands)}; stloc {local}"

    def _operand(self, number: int, lane: str) -> str:
        return f"ldloc step{self.bits}_{number}; {self._cast(self.lanes[number], lane)}"

    def _cast(self, given: str, wanted: str) -> str:
        method = f"As<{_type_name(given)}, {_type_name(wanted)}>({self.generic}<!!0>)"
        return "" if given == wanted else f"call {self.generic}<!!1> {self.functions}::{method}"

    def _operation(self, name: str, lane: str, operands: list[int]) -> str:
        vector = self._vector(lane)
        own = f"{self.generic}<!0>"
        if name in _SHIFTS:
            shift = f"call {own} {vector}::{_SHIFTS[name]}({own}, int32)"
            return f"{self._operand(operands[0], lane)}; ldc {operands[1]}; {shift}"
        pushes = "; ".join([self._operand(operand, lane) for operand in operands])
        if name in _OPERATORS:
            return f"{pushes}; call {own} {vector}::{_OPERATORS[name]}({', '.join([own] * len(operands))})"
        if name in _FUNCTIONS:
            same = f"{self.generic}<!!0>"
            method = f"{_FUNCTIONS[name]}<{_type_name(lane)}>({', '.join([same] * len(operands))})"
            return f"{pushes}; call {same} {self.functions}::{method}"
        call = f"call {self._vector(_result_lane(name, lane))} {self.functions}"
        if name == "narrow":
            return f"{pushes}; dup; {call}::Narrow({vector}, {vector})"
        method = "WidenLower" if name == "widen" else "ConvertToInt32" if lane == "f32" else "ConvertToSingle"
        return f"{pushes}; {call}::{method}({vector})"

    def _element(self, lane: str) -> str:
        self.argument += 1
        return f"ldarg {self.argument}; conv.u; ldloc at; ldc {_bits(lane) // 8}; mul; add"

    def _load(self, lane: str) -> str:
        bits = self.count * _bits(lane)
        name = _type_name(lane)
        address = f"{self._element(lane)}; unaligned."
        if bits == self.bits:
            return f"{address}; ldobj {self._vector(lane)}"
        if bits == 128:
            half = f"valuetype {VECTOR}128`1"
            extend = f"call {self.generic}<!!0> {VECTOR}128::ToVector256<{name}>({half}<!!0>)"
            return f"{address}; ldobj {half}<{name}>; {extend}"
        create = f"call {self._vector(f'i{bits}')} {self.functions}::CreateScalar(int{bits})"
        return f"{address}; ldind.i{bits // 8}; {create}; {self._cast(f'i{bits}', lane)}"

    def _store(self, lane: str, operand: int) -> str:
        bits = self.count * _bits(lane)
        name = _type_name(lane)
        operands = f"{self._element(lane)}; {self._operand(operand, lane if bits >= 128 else f'i{bits}')}"
        if bits == self.bits:
            return f"{operands}; unaligned.; stobj {self._vector(lane)}"
        if bits == 128:
            half = f"valuetype {VECTOR}128`1"
            lower = f"call {half}<!!0> {self.functions}::GetLower<{name}>({self.generic}<!!0>)"
            return f"{operands}; {lower}; unaligned.; stobj {half}<{name}>"
        first = f"call !!0 {self.functions}::ToScalar<int{bits}>({self.generic}<!!0>)"
        return f"{operands}; {first}; unaligned.; stind.i{bits // 8}"
