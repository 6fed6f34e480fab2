"""The methods behind `opt.vector_loops`: loops over `Vector256` and `Vector128`, written from a formula."""

from typing import Final

from anycc.backend.cil.routines import VECTOR
from anycc.backend.cil.support import SCALAR_NAMES
from anycc.backend.cil.translation import Translation
from anycc.ir.module import Import, Symbol
from anycc.ir.types import Scalar

_SAME: Final = "VECTOR"
_TWO: Final = f"{_SAME}, {_SAME}"

# Each word's operator, and its parameters.
_OPERATORS: Final = {
    "add": ("op_Addition", _TWO),
    "fadd": ("op_Addition", _TWO),
    "sub": ("op_Subtraction", _TWO),
    "fsub": ("op_Subtraction", _TWO),
    "mul": ("op_Multiply", _TWO),
    "fmul": ("op_Multiply", _TWO),
    "fdiv": ("op_Division", _TWO),
    "and": ("op_BitwiseAnd", _TWO),
    "or": ("op_BitwiseOr", _TWO),
    "xor": ("op_ExclusiveOr", _TWO),
    "not": ("op_OnesComplement", _SAME),
    "neg": ("op_UnaryNegation", _SAME),
    "shl": ("op_LeftShift", f"{_SAME}, int32"),
    "sar": ("op_RightShift", f"{_SAME}, int32"),
    "shr": ("op_UnsignedRightShift", f"{_SAME}, int32"),
}
_NARROWING: Final = {"int8": "conv.i1", "int16": "conv.i2"}


def define_vector_routine(translation: Translation, symbol: Symbol, foreign: Import) -> int:
    """The length is a multiple of 16 bytes. Where the machine has wider vectors, they do most of it."""
    parameters = ", ".join([f"{SCALAR_NAMES[scalar]} p{index}" for index, scalar in enumerate(foreign.params)])
    flags = "assembly static noinlining aggressiveoptimization"
    sums = foreign.result is not Scalar.VOID
    result = SCALAR_NAMES[foreign.result]
    return translation.support.define(
        f"{flags} {result} Vector{translation.pointer_size}_{symbol.index}({parameters})",
        f""".local nint at; .local nint end; ldc 0; conv.u; stloc at
        {f".local {result} sum; ldloca sum; initobj {result}" if sums else ""}
        call bool {VECTOR}256::get_IsHardwareAccelerated(); brfalse done256
        {_loop(foreign, 256)}; {_loop(foreign, 128)}; {"ldloc sum" if sums else ""}; ret""",
    )


def _loop(foreign: Import, bits: int) -> str:
    """Goes on from `at` while whole vectors are left."""
    words = foreign.name.split(" ")
    lane = words[1]
    functions = f"{VECTOR}{bits}"
    generic = f"valuetype {functions}`1"
    vector = f"{generic}<{lane}>"
    sums = words[-1] == "sum"
    before = [f".local {vector} total{bits}; ldloca total{bits}; initobj {vector}" if sums else ""]
    body = [f"ldloc total{bits}" if sums else _element(len(foreign.params) - 1)]
    argument = 0
    for word in words[2:-1]:
        if word == "load":
            argument += 1
            body.append(f"{_element(argument)}; unaligned.; ldobj {vector}")
        elif word == "splat":
            argument += 1
            same = f"same{bits}_{argument}"
            before.append(f""".local {vector} {same}; ldarg {argument}; {_NARROWING.get(lane, "")}
                call {vector} {functions}::Create({lane}); stloc {same}""")
            body.append(f"ldloc {same}")
        else:
            body.append(_operation(word, generic, lane))
    body.append(f"{_operation('add', generic, lane)}; stloc total{bits}" if sums else f"unaligned.; stobj {vector}")
    after = f"ldloc total{bits}; call !!0 {functions}::Sum<{lane}>({generic}<!!0>); ldloc sum; add; stloc sum"
    return f"""ldarg 0; conv.u; ldc {-bits // 8}; conv.i; and; dup; stloc end; ldloc at; ble.un done{bits}
        {"; ".join(before)}; next{bits}: {"; ".join(body)}
        ldloc at; ldc {bits // 8}; add; dup; stloc at; ldloc end; blt.un next{bits}
        {after if sums else ""}; done{bits}:"""


def _element(argument: int) -> str:
    return f"ldarg {argument}; conv.u; ldloc at; add"


def _operation(word: str, generic: str, lane: str) -> str:
    parts = word.split(":")
    name, parameters = _OPERATORS[parts[0]]
    count = f"ldc {parts[1]}; " if len(parts) > 1 else ""
    same = f"{generic}<!0>"
    return f"{count}call {same} {generic}<{lane}>::{name}({parameters.replace(_SAME, same)})"
