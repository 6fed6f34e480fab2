"""What the command line tells the optimiser."""

from dataclasses import dataclass


@dataclass(frozen=True)
class OptimiserOptions:
    level: int = 2  # 0 only lowers; every other level runs every pass
    verify: bool = False  # check the IR after each pass
    inlining: bool = True
    for_jit: bool = False  # shape functions for the .NET JIT; a native compiler does better on its own
