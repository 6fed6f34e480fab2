"""The imports that test a vector of bytes at once, for the C library's string routines.

Each has a branch for every width of vector. The JIT keeps only the one that the machine runs best.
"""

from dataclasses import dataclass
from typing import Final

from anycc.backend.cil.routines import VECTOR

_WIDTHS: Final = [512, 256, 128]
VECTORS_IN_GROUP: Final = 4


@dataclass(frozen=True)
class ByteScan:
    """The steps are in postfix order."""

    takes_byte: bool  # The second argument is a byte, not an address.
    each: str  # for each vector
    merge: str  # the results for two of them
    finish: str  # leaves a vector whose marked bytes are all ones


BYTE_SCANS: Final = {
    "equal": ByteScan(True, "first byte Equals", "BitwiseOr", ""),
    "equal_or_zero": ByteScan(True, "first byte Xor first Min", "Min", "zero Equals"),
    "unequal": ByteScan(False, "first second Equals", "BitwiseAnd", "OnesComplement"),
    "unequal_or_zero": ByteScan(False, "first second Equals first BitwiseAnd", "Min", "zero Equals"),
}


def vector_size_code() -> str:
    """Push the size in bytes of the vectors that the scans use, or 0 if the machine has none."""
    return _by_width([f"ldc {bits // 8}" for bits in _WIDTHS], "ldc 0")


def scan_code(scan: ByteScan, vectors: int) -> str:
    """Push a uint64 with a bit for each byte. The operands are the locals `first` and `second`."""
    return _by_width([_scan_at_width(scan, vectors, bits) for bits in _WIDTHS], "ldc.i8 0")


def _by_width(branches: list[str], otherwise: str) -> str:
    lines: list[str] = []
    for bits, branch in zip(_WIDTHS, branches):
        lines.append(f"call bool {VECTOR}{bits}::get_IsHardwareAccelerated(); brfalse not{bits}")
        lines.append(f"{branch}; br chosen; not{bits}:")
    return "; ".join(lines) + f"; {otherwise}; chosen:"


def _scan_at_width(scan: ByteScan, vectors: int, bits: int) -> str:
    """The vectors are merged first, as taking their bits out is the slowest step."""
    lines: list[str] = []
    for place in range(vectors):
        lines.extend(_step_code(f"{scan.each} {scan.merge}" if place else scan.each, bits, place * bits // 8))
    lines.extend(_step_code(scan.finish, bits, 0))
    owner = f"{VECTOR}{bits}"
    extract = f"{owner}::ExtractMostSignificantBits<uint8>(valuetype {owner}`1<!!0>)"
    return "; ".join(lines) + f"; call uint{64 if bits == 512 else 32} {extract}; conv.u8"


def _step_code(steps: str, bits: int, offset: int) -> list[str]:
    owner = f"{VECTOR}{bits}"
    vector = f"valuetype {owner}`1<!!0>"
    load = (f"ldc {offset}; add; " if offset else "") + f"call {vector} {owner}::Load<uint8>(!!0*)"
    repeat = f"call valuetype {owner}`1<uint8> {owner}::Create(uint8)"
    special = {
        "first": f"ldloc first; {load}",
        "second": f"ldloc second; {load}",
        "byte": f"ldloc second; {repeat}",
        "zero": f"ldc 0; {repeat}",
        "OnesComplement": f"call {vector} {owner}::OnesComplement<uint8>({vector})",
    }
    return [special.get(step, f"call {vector} {owner}::{step}<uint8>({vector}, {vector})") for step in steps.split()]
