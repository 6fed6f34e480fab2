"""Find the functions that mostly compute, in loops. The JIT treats them best alone, and without a quick version."""

from typing import Final

from anycc.ir.function import Function, Inst
from anycc.ir.loops import Loops
from anycc.ir.module import COLD, IN_C_LIBRARY, KERNEL, NO_INLINE, NUMERIC
from anycc.ir.ops import Op

_INSTRUCTIONS_PER_CALL: Final = 40
_LEAST_SIZE: Final = 60  # IR instructions. A smaller one is usually called often.
_LEAST_NUMERIC_SIZE: Final = 16
_SMALLEST_SHARE: Final = 200  # of the program before inlining. Many small kernels would slow its start.


def mark_kernel(fn: Function, program_size: int) -> None:
    symbol = fn.symbol
    size = fn.size()
    if symbol.flags & (COLD | IN_C_LIBRARY) or not _mostly_computes(fn, size):
        return
    if size >= _LEAST_SIZE:
        symbol.flags |= NO_INLINE  # The JIT would spend megabytes on a copy that runs no faster.
    if size >= max(_LEAST_SIZE, program_size // _SMALLEST_SHARE):
        symbol.flags |= KERNEL
    elif size >= _LEAST_NUMERIC_SIZE and _has_numeric_loop(fn):
        symbol.flags |= NUMERIC


def _has_numeric_loop(fn: Function) -> bool:
    """Such a loop tends to run long, unlike one over a name or a list, and a profile of it is slow to take."""
    loops = Loops(fn)
    return any(_is_numeric(inst) for loop in loops.tight_loops() for block in loop.blocks for inst in block.insts)


def _is_numeric(inst: Inst) -> bool:
    return Op.FADD <= inst.op <= Op.FDIV or (inst.op is Op.MUL and inst.args[1].op is not Op.CONST)


def _mostly_computes(fn: Function, size: int) -> bool:
    """Imports do not count as calls, as most become a few instructions."""
    callees = [inst.symbol for block in fn.blocks for inst in block.insts if inst.op is Op.CALL]
    calls = sum(1 for callee in callees if callee is not None and callee.body is not None)
    return calls * _INSTRUCTIONS_PER_CALL <= size and any(block.heads_loop() for block in fn.blocks)
