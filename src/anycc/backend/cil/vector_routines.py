"""The methods behind `opt.vector_loops`: one loop over `Vector128`, written from its formula."""

from typing import Final

from anycc.backend.cil.translation import Translation
from anycc.ir.module import Import, Symbol
from anycc.ir.types import Scalar

_FUNCTIONS: Final = "[System.Runtime.Intrinsics]System.Runtime.Intrinsics.Vector128"
_VECTOR: Final = f"valuetype {_FUNCTIONS}`1"
_TYPE_NAMES: Final = {
    Scalar.VOID: "void",
    Scalar.I32: "int32",
    Scalar.I64: "int64",
    Scalar.F32: "float32",
    Scalar.F64: "float64",
}
_SAME: Final = f"{_VECTOR}<!0>"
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
    words = foreign.name.split(" ")
    lane = words[1]
    vector = f"{_VECTOR}<{lane}>"
    before = [f".local nint at; .local {vector} total; ldloca total; initobj {vector}; ldc 0; conv.u; stloc at"]
    body = ["ldloc total" if words[-1] == "sum" else _element(len(foreign.params) - 1)]
    argument = 0
    for word in words[2:-1]:
        if word == "load":
            argument += 1
            body.append(f"{_element(argument)}; unaligned.; ldobj {vector}")
        elif word == "splat":
            argument += 1
            before.append(f""".local {vector} same{argument}; ldarg {argument}; {_NARROWING.get(lane, "")}
                call {vector} {_FUNCTIONS}::Create({lane}); stloc same{argument}""")
            body.append(f"ldloc same{argument}")
        else:
            body.append(_operation(word, vector))
    after = "ret"
    if words[-1] == "sum":
        body.append(f"{_operation('add', vector)}; stloc total")
        after = f"ldloc total; call !!0 {_FUNCTIONS}::Sum<{lane}>({_VECTOR}<!!0>); ret"
    else:
        body.append(f"unaligned.; stobj {vector}")
    parameters = ", ".join([f"{_TYPE_NAMES[scalar]} p{index}" for index, scalar in enumerate(foreign.params)])
    flags = "assembly static noinlining aggressiveoptimization"
    return translation.support.define(
        f"{flags} {_TYPE_NAMES[foreign.result]} Vector{translation.pointer_size}_{symbol.index}({parameters})",
        f"""{"; ".join(before)}; next: {"; ".join(body)}
        ldloc at; ldc 16; add; dup; stloc at; ldarg 0; conv.u; blt.un next; {after}""",
    )


def _element(argument: int) -> str:
    return f"ldarg {argument}; conv.u; ldloc at; add"


def _operation(word: str, vector: str) -> str:
    parts = word.split(":")
    name, parameters = _OPERATORS[parts[0]]
    count = f"ldc {parts[1]}; " if len(parts) > 1 else ""
    return f"{count}call {_SAME} {vector}::{name}({parameters})"
