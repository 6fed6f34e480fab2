"""Which methods start by clearing their locals. C does not ask for it, and it takes time."""

from typing import Final

from anycc.ir.function import Function
from anycc.ir.loops import Loops
from anycc.ir.module import HAS_ALLOCA, HAS_LOOP, IN_C_LIBRARY, OPTIMISED_AT_ONCE

# The largest frames to clear, in bytes.
_IN_MAIN: Final = 1 << 20
_WITH_LOOP: Final = 256
_WITH_NESTED_LOOPS: Final = 8192


def clears_frame(fn: Function) -> bool:
    symbol = fn.symbol
    body = symbol.body
    if body is None or body.flags & HAS_ALLOCA:
        return False
    # Programs come to rely on a fresh stack's zeros in `main`'s locals, but here the JIT has used it first.
    if symbol.name == "main" or symbol is fn.module.entry:
        return body.frame_size <= _IN_MAIN
    # Code that the JIT swaps in while a loop runs takes the locals into registers only if the method clears them.
    if not body.flags & HAS_LOOP or symbol.flags & OPTIMISED_AT_ONCE or body.frame_size > _WITH_NESTED_LOOPS:
        return False
    if body.frame_size <= _WITH_LOOP:
        return True
    return not symbol.flags & IN_C_LIBRARY and any(loop.depth > 1 for loop in Loops(fn).loops)
