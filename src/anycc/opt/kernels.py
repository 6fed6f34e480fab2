"""Find the functions that mostly compute, in loops. The JIT treats them best alone, and without a quick version."""

from typing import Final

from anycc.ir.function import Function
from anycc.ir.module import COLD, IN_C_LIBRARY, KERNEL, NO_INLINE
from anycc.ir.ops import Op

_INSTRUCTIONS_PER_CALL: Final = 40
_SMALLEST_KERNEL: Final = 60  # IR instructions. A smaller one is usually called often.
_SMALLEST_SHARE: Final = 200  # of the program before inlining. Many small kernels would slow its start.


def mark_kernel(fn: Function, program_size: int) -> None:
    symbol = fn.symbol
    size = fn.size()
    if size < _SMALLEST_KERNEL or symbol.flags & (COLD | IN_C_LIBRARY) or not _mostly_computes(fn, size):
        return
    symbol.flags |= NO_INLINE  # The JIT would spend megabytes on a copy that runs no faster.
    if size >= program_size // _SMALLEST_SHARE:
        symbol.flags |= KERNEL


def _mostly_computes(fn: Function, size: int) -> bool:
    """Imports do not count as calls, as most become a few instructions."""
    callees = [inst.symbol for block in fn.blocks for inst in block.insts if inst.op is Op.CALL]
    calls = sum(1 for callee in callees if callee is not None and callee.body is not None)
    return calls * _INSTRUCTIONS_PER_CALL <= size and any(block.heads_loop() for block in fn.blocks)
