"""While a program starts, do on another core what it is likely to need: load types, and compile large methods.

The process's first thread has nothing else to do: the program runs on one with a larger stack.
"""

from typing import Final

from anycc.backend.cil.likelihood import chances_of_running
from anycc.backend.cil.routines import MARSHAL, THREAD
from anycc.backend.cil.tables import METHOD_DEF
from anycc.backend.cil.translation import Translation
from anycc.ir.chances import CERTAIN
from anycc.ir.module import OPTIMISED_AT_ONCE, Symbol

_SMALLEST_PROGRAM: Final = 15_000  # IR instructions. A smaller one is mostly the C library, and uses little of it.
_LEAST_CHANCE: Final = CERTAIN // 20
_WORK_PER_METHOD: Final = 50  # beside its instructions
_MOST_METHODS: Final = 64  # Each one also slows the program's own thread.

_PREPARE: Final = (
    "void System.Runtime.CompilerServices.RuntimeHelpers::PrepareMethod(valuetype System.RuntimeMethodHandle)"
)

# The base library's first conversion each way loads many types, and nearly every program soon needs both.
_CONVERT_TEXT: Final = f"""ldstr text; call nint {MARSHAL}::StringToCoTaskMemUTF8(string)
    dup; call string {MARSHAL}::PtrToStringUTF8(nint); pop; call void {MARSHAL}::FreeCoTaskMem(nint)"""


def warm_up_code(translation: Translation) -> str:
    """IL that runs with the program's thread on the stack, and leaves it there. It stops once that thread has."""
    return f"""call int32 System.Environment::get_ProcessorCount(); ldc 1; ble warm
        {_CONVERT_TEXT}; {_compiling(translation)}; warm:"""


def _compiling(translation: Translation) -> str:
    check = f"ldarg program; callvirt instance bool {THREAD}::get_IsAlive(); brfalse over"
    methods = [translation.methods[symbol.index] for symbol in _chosen(translation)]
    if not methods:
        return ""
    steps = "; ".join([f"{check}; ldtoken #{method}; call {_PREPARE}" for method in methods])
    # A method that names a missing assembly cannot be compiled. That is an error only if the program calls it.
    work = translation.support.define(
        f"assembly static void WarmUp(class {THREAD} program)",
        f""".catch start failed done System.Exception
        start: {steps}; over: leave done; failed: pop; leave done; done: ret""",
    )
    return f"ldsfld $modern; brfalse warm; sizeof nint; ldc {translation.pointer_size}; bne.un warm; dup; call #{work}"


def _chosen(translation: Translation) -> list[Symbol]:
    module = translation.module
    if module.code_size() < _SMALLEST_PROGRAM:
        return []
    chances = chances_of_running(module)
    likely = [
        symbol
        for symbol in module.symbols
        if translation.methods[symbol.index] >> 24 == METHOD_DEF
        and chances[symbol.index] >= _LEAST_CHANCE
        and not symbol.flags & OPTIMISED_AT_ONCE
    ]
    likely.sort(key=lambda symbol: -chances[symbol.index] * _work(symbol))
    return likely[:_MOST_METHODS]


def _work(symbol: Symbol) -> int:
    return _WORK_PER_METHOD + (symbol.body.size if symbol.body is not None else 0)
