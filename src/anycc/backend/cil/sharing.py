"""Find the functions that come out the same in both translations of a `dynamic` program."""

from anycc.ir.module import HAS_THREAD_OPS, Module, Symbol


def find_twins(narrow: Module, wide: Module) -> dict[int, Symbol]:
    """For a function of `wide`, by its index, the function of `narrow` that can stand in for it."""
    by_name = {symbol.name: symbol for symbol in narrow.symbols}
    twins: dict[int, Symbol] = {}
    callers: dict[int, list[int]] = {}
    for symbol in wide.symbols:
        if symbol.body is not None and symbol.name in by_name and _looks_the_same(by_name[symbol.name], symbol):
            twins[symbol.index] = by_name[symbol.name]
            for callee in symbol.body.calls:
                if callee.index not in callers:
                    callers[callee.index] = []
                callers[callee.index].append(symbol.index)
    different = [callee for callee in callers if callee not in twins]
    while different:
        callee_index = different.pop()
        if callee_index in callers:
            for caller in callers[callee_index]:
                if caller in twins:
                    del twins[caller]
                    different.append(caller)
    return twins


def _looks_the_same(one: Symbol, other: Symbol) -> bool:
    """Addresses, of symbols or in the frame, have the pointer's width without the packed code saying so."""
    if one.body is None or other.body is None or one.signature is None or other.signature is None:
        return False
    return (
        one.body.code == other.body.code
        and one.signature.result is other.signature.result
        and one.signature.params == other.signature.params
        and [callee.name for callee in one.body.calls] == [callee.name for callee in other.body.calls]
        and not (one.body.addresses or one.body.frame_size or one.body.flags & HAS_THREAD_OPS)
    )
