"""When the JIT optimises each method.

By default .NET first compiles a method quickly, and again in the background once it is hot, with a profile.
That suits the bulk of a large program. But taking the profile is slow, and a long loop must change to optimised
code while it runs. So these methods are optimised at their first call:

- kernels, which mostly compute, in loops, and smaller numeric functions (see `opt.kernels`);
- in a small program, any with a tight loop that may not be called often enough to turn hot.
"""

from typing import Final

from anycc.ir.function import Function
from anycc.ir.loops import Loops
from anycc.ir.module import COLD, IN_C_LIBRARY, KERNEL, NO_INLINE, NUMERIC, OPTIMISED_AT_ONCE, Module, Symbol
from anycc.ir.ops import Op
from anycc.ir.packing import unpack
from anycc.lib.std.regions import region

# .NET waits for 100 ms without any compiling before it looks for hot methods. A C program meets new
# functions throughout its run, so it would stay unoptimised for long. C makes no garbage, so
# the concurrent collector would only cost a thread at start-up, and the event sources that count it a millisecond.
RUNTIME_CONFIG: Final = """{
  "runtimeOptions": {
    "rollForward": "Major",
    "framework": { "name": "Microsoft.NETCore.App", "version": "8.0.0" },
    "configProperties": {
      "System.Diagnostics.Tracing.EventSource.IsSupported": false,
      "System.GC.Concurrent": false,
      "System.Runtime.TieredCompilation.CallCountingDelayMs": 0,
      "System.Runtime.TieredCompilation.CallCountThreshold": 200
    }
  }
}
"""

_SMALL_PROGRAM: Final = 8000  # without the C library
_OFTEN: Final = 2  # loops around a call
_LEAST_OPCODES: Final = 7  # of a switch, for its loop to count as an interpreter


def mark_methods_to_optimise(module: Module, only_kernels: bool) -> None:
    """Sets OPTIMISED_AT_ONCE. A stack trace through such a method may name a neighbouring line."""
    survey = _Survey(module, only_kernels)
    for symbol in module.symbols:
        symbol.flags = symbol.flags & ~OPTIMISED_AT_ONCE | (OPTIMISED_AT_ONCE if survey.chooses(symbol) else 0)


def implementation_flags(symbol: Symbol) -> str:
    inlining = " noinlining" if symbol.flags & NO_INLINE else ""
    return inlining + (" aggressiveoptimization" if symbol.flags & OPTIMISED_AT_ONCE else "")


class _Survey:
    def __init__(self, module: Module, only_kernels: bool) -> None:
        self._module = module
        self._kinds = KERNEL if only_kernels else KERNEL | NUMERIC
        self._loops_around = [-1] * len(module.symbols)  # the most on any way to a function, up to _OFTEN
        self._has_tight_loop = [False] * len(module.symbols)
        own = [symbol for symbol in module.symbols if _is_own_function(symbol)]
        if not only_kernels and sum(symbol.body.size for symbol in own if symbol.body is not None) <= _SMALL_PROGRAM:
            self._count_loops_around(own)

    def chooses(self, symbol: Symbol) -> bool:
        is_seldom_called = self._has_tight_loop[symbol.index] and self._loops_around[symbol.index] < _OFTEN
        return (is_seldom_called or symbol.flags & self._kinds != 0) and not symbol.flags & COLD

    def _count_loops_around(self, functions: list[Symbol]) -> None:
        calls: list[tuple[int, int, int]] = []  # the caller, the callee and the loops around the call
        for symbol in functions:
            self._loops_around[symbol.index] = 0
            with region():
                self._examine(unpack(self._module, symbol), calls)
        changed = True
        while changed:
            changed = False
            for caller, callee, depth in calls:
                around = min(self._loops_around[caller] + depth, _OFTEN)
                if around > self._loops_around[callee]:
                    self._loops_around[callee] = around
                    changed = True

    def _examine(self, fn: Function, calls: list[tuple[int, int, int]]) -> None:
        loops = Loops(fn)
        dispatches = False
        for block in fn.blocks:
            dispatches = dispatches or (len(block.succs) >= _LEAST_OPCODES and loops.depth(block) > 0)
            for inst in block.insts:
                if inst.op is Op.CALL and inst.symbol is not None:
                    depth = _OFTEN if inst.symbol is fn.symbol else loops.depth(block)
                    calls.append((fn.symbol.index, inst.symbol.index, depth))
        # An interpreter gains more from a profile than it loses by changing over.
        self._has_tight_loop[fn.symbol.index] = len(loops.tight_loops()) > 0 and not dispatches


def _is_own_function(symbol: Symbol) -> bool:
    return symbol.body is not None and not symbol.flags & IN_C_LIBRARY
