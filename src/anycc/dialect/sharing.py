"""Trimming a finished program: instances of a generic that came out the same become one, and the unused go."""

from anycc.ir.module import Body, Module, Symbol


def used_by(symbol: Symbol) -> list[Symbol]:
    if symbol.body is not None:
        return symbol.body.calls + symbol.body.addresses
    return [] if symbol.data is None else [relocation.symbol for relocation in symbol.data.relocations]


def keep_distinct(module: Module, reached: list[Symbol]) -> None:
    """Leave in the module those of `reached` that are not the twin of an earlier one.

    Most of `list[A]` is the same code as `list[B]`. No program can tell, as functions cannot be compared.
    """
    twins: dict[Symbol, Symbol] = {}
    while True:
        known = len(twins)
        firsts: dict[tuple[bytes, str], Symbol] = {}
        for symbol in reversed(reached):  # Callees mostly come later, so few rounds are needed.
            if symbol.body is not None and symbol not in twins:
                _redirect(symbol.body, twins)
                first = firsts.setdefault((symbol.body.code, _surroundings(symbol)), symbol)
                if first is not symbol:
                    twins[symbol] = first
        if len(twins) == known:
            break
    module.symbols = [symbol for symbol in reached if symbol not in twins]
    for index, symbol in enumerate(module.symbols):
        symbol.index = index
        if symbol.data is not None:
            for relocation in symbol.data.relocations:
                relocation.symbol = _survivor(relocation.symbol, twins)
    kept = set(module.symbols)
    module.globals = {name: symbol for name, symbol in module.globals.items() if symbol in kept}


def _survivor(symbol: Symbol, twins: dict[Symbol, Symbol]) -> Symbol:
    while symbol in twins:
        symbol = twins[symbol]
    return symbol


def _redirect(body: Body, twins: dict[Symbol, Symbol]) -> None:
    for symbols in [body.calls, body.addresses]:
        for index, symbol in enumerate(symbols):
            symbols[index] = _survivor(symbol, twins)


def _surroundings(symbol: Symbol) -> str:
    """What sets a function apart besides its code."""
    assert symbol.signature is not None
    numbers = [symbol.position, int(symbol.signature.result)] + [int(ty) for ty in symbol.signature.params]
    used = [-1 if other is symbol else other.index for other in used_by(symbol)]
    return f"{numbers}{used}"
