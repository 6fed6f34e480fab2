"""How LLVM spells types, constants and addresses."""

from typing import Final

from anycc.backend.hosted.symbols import is_absent
from anycc.ir.module import Symbol
from anycc.ir.types import Ty

TYPE_NAMES: Final = ["void", "i32", "i64", "float", "double"]
SCALAR_NAMES: Final = ["void", "i8", "i8", "i16", "i16", "i32", "i64", "float", "double", "i8", "i32", "i64", "ptr"]


def constant_text(ty: Ty, value: int) -> str:
    """A float is a cast of its bits, which keeps every NaN as it is."""
    if ty is Ty.F32:
        return f"bitcast (i32 {value} to float)"
    return f"bitcast (i64 {value} to double)" if ty is Ty.F64 else str(value)


def address_text(names: list[str], symbol: Symbol, offset: int) -> str:
    """A constant of type `ptr`."""
    base = "null" if is_absent(symbol) else "@" + names[symbol.index]
    return f"getelementptr (i8, ptr {base}, i64 {offset})" if offset else base
