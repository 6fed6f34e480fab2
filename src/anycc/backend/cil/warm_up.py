"""Compile the methods that a program is likely to call on another core, while it starts.

The process's first thread has nothing else to do: the program runs on one with a larger stack. A function's
chance of running is estimated from the call graph alone, by letting each use happen with a fixed chance.
"""

from typing import Final

from anycc.backend.cil.tables import METHOD_DEF
from anycc.backend.cil.translation import Translation
from anycc.ir.module import COLD, Module, Symbol

_CERTAIN: Final = 1 << 24
_CALL_PERCENT: Final = 50  # in a function of many blocks; with one block, a call is certain
_ADDRESS_PERCENT: Final = 30
_ROUNDS: Final = 8
_LEAST_CHANCE: Final = _CERTAIN // 100

# JIT work, counted in IR instructions: about a microsecond each.
_WORK_PER_METHOD: Final = 50
_WORK_PER_IMPORT: Final = 600  # for the types that it loads
_SMALLEST_PROGRAM: Final = 15_000  # a smaller one is mostly the C library, and uses little of it
_MOST_WORK: Final = 100_000
_WORK_PER_BATCH: Final = 1000  # a program that has ended waits for one batch at most

_IS_ALIVE: Final = "instance bool System.Threading.Thread::get_IsAlive()"
_PREPARE: Final = (
    "void System.Runtime.CompilerServices.RuntimeHelpers::PrepareMethod(valuetype System.RuntimeMethodHandle)"
)


def warm_up_code(translation: Translation) -> str:
    """IL that runs with the program's thread on the stack, and leaves it there."""
    calls: list[str] = []
    steps: list[str] = []
    work = 0
    for symbol in _likely_functions(translation):
        steps.append(f"ldtoken #{translation.methods[symbol.index]}; call {_PREPARE}")
        work += _work(symbol)
        if work >= _WORK_PER_BATCH:
            batch = translation.support.define(f"assembly static void WarmUp{len(calls)}()", _guarded(steps))
            calls.append(f"dup; callvirt {_IS_ALIVE}; brfalse warm; call #{batch}")
            steps = []
            work = 0
    if not calls:
        return ""
    return f"""ldsfld $modern; brfalse warm; sizeof nint; ldc {translation.pointer_size}; bne.un warm
        call int32 System.Environment::get_ProcessorCount(); ldc 1; ble warm
        {"; ".join(calls)}; warm:"""


def _guarded(steps: list[str]) -> str:
    """A method that names a missing assembly cannot be compiled. That is an error only if the program calls it."""
    return f""".catch start failed done System.Exception
        start: {"; ".join(steps)}; leave done; failed: pop; leave done; done: ret"""


def _likely_functions(translation: Translation) -> list[Symbol]:
    module = translation.module
    if module.code_size() < _SMALLEST_PROGRAM:
        return []
    chances = _chances(module)
    likely = [
        symbol
        for symbol in module.symbols
        if translation.methods[symbol.index] >> 24 == METHOD_DEF and chances[symbol.index] >= _LEAST_CHANCE
    ]
    # A large method is worth more than its chance says, as the program would wait longer for it.
    likely.sort(key=lambda symbol: -chances[symbol.index] * _work(symbol))
    chosen: list[Symbol] = []
    total = 0
    for symbol in likely:
        if total < _MOST_WORK:
            chosen.append(symbol)
            total += _work(symbol)
    return chosen


def _work(symbol: Symbol) -> int:
    return _WORK_PER_METHOD + (symbol.body.size if symbol.body is not None else _WORK_PER_IMPORT)


def _chances(module: Module) -> list[int]:
    """By symbol: the chance that some use of it happens."""
    assert module.entry is not None
    users: list[list[tuple[int, int]]] = [[] for _ in module.symbols]  # (the user's index, percent)
    order = [module.entry]
    done = 0
    while done < len(order):
        user = order[done]
        done += 1
        for used, percent in _uses(user):
            known = users[used.index]
            if not known and used is not module.entry:
                order.append(used)
            if used is not user and (not known or known[-1][0] != user.index):
                known.append((user.index, percent))
    chances = [0] * len(module.symbols)
    chances[module.entry.index] = _CERTAIN
    for _ in range(_ROUNDS):
        for symbol in order[1:]:
            missed = _CERTAIN
            for index, percent in users[symbol.index]:
                missed = missed * (_CERTAIN - chances[index] * percent // 100) // _CERTAIN
            chances[symbol.index] = _CERTAIN - missed
    return chances


def _uses(symbol: Symbol) -> list[tuple[Symbol, int]]:
    if symbol.body is None:
        relocations = symbol.data.relocations if symbol.data is not None else []
        return [(relocation.symbol, _ADDRESS_PERCENT) for relocation in relocations]
    percent = _CALL_PERCENT + (100 - _CALL_PERCENT) * 4 // (3 + symbol.body.blocks)
    calls = [(callee, percent) for callee in symbol.body.calls if not callee.flags & COLD]
    return calls + [(target, _ADDRESS_PERCENT) for target in symbol.body.addresses]
