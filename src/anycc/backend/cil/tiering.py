"""When the JIT optimises each method.

By default .NET first compiles a method quickly, and again in the background once it is hot, with a profile.
That suits the bulk of a large program. But a long loop must change to optimised code while it runs, and that
code is slower than the JIT's best. So methods that mostly compute, in loops, are optimised at their first call.
"""

from typing import Final

from anycc.ir.module import COLD, HAS_LOOP, NO_INLINE, Symbol

# .NET waits for 100 ms without any compiling before it looks for hot methods. A C program meets new
# functions throughout its run, so it would stay unoptimised for long. C makes no garbage, so
# the concurrent collector would only cost a thread at start-up.
RUNTIME_CONFIG: Final = """{
  "runtimeOptions": {
    "rollForward": "Major",
    "framework": { "name": "Microsoft.NETCore.App", "version": "8.0.0" },
    "configProperties": {
      "System.GC.Concurrent": false,
      "System.Runtime.TieredCompilation.CallCountingDelayMs": 0,
      "System.Runtime.TieredCompilation.CallCountThreshold": 200
    }
  }
}
"""

_SMALLEST_KERNEL: Final = 60  # IR instructions. A smaller one is called often, or changes over cheaply.
_SMALLEST_SHARE: Final = 300  # of the program. A large one has many small loops, which would slow its start.
_INSTRUCTIONS_PER_CALL: Final = 40


def implementation_flags(symbol: Symbol, program_size: int) -> str:
    body = symbol.body
    flags = " noinlining" if symbol.flags & NO_INLINE else ""
    if body is None or not body.flags & HAS_LOOP or symbol.flags & COLD:
        return flags
    calls = sum([1 for callee in body.calls if callee.body is not None])  # Most imports become a few instructions.
    is_kernel = (
        body.size >= max(_SMALLEST_KERNEL, program_size // _SMALLEST_SHARE)
        and calls * _INSTRUCTIONS_PER_CALL <= body.size
    )
    return flags + " aggressiveoptimization" if is_kernel else flags
