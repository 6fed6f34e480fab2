"""Which symbols a linked program can reach."""

from anycc.ir.module import ADDRESS_TAKEN, EXPORTED, USED, Module, Symbol


def find_reachable(module: Module) -> list[bool]:
    """Whether the roots reach each symbol. Also marks the functions whose address is taken."""
    walk = _Walk(module)
    for symbol in module.symbols:
        symbol.flags &= ~ADDRESS_TAKEN
        if symbol.flags & (EXPORTED | USED):
            walk.reach(symbol)
    while walk.pending:
        walk.follow(walk.pending.pop())
    return walk.reached


def drop_unreachable(module: Module) -> None:
    reached = find_reachable(module)
    kept = 0
    for index, symbol in enumerate(module.symbols):
        if reached[index]:
            symbol.index = kept
            module.symbols[kept] = symbol
            kept += 1
        elif module.globals.get(symbol.name) is symbol:
            del module.globals[symbol.name]
    del module.symbols[kept:]


class _Walk:
    def __init__(self, module: Module) -> None:
        self.reached = [False] * len(module.symbols)
        self.pending: list[Symbol] = []

    def reach(self, symbol: Symbol) -> None:
        if not self.reached[symbol.index]:
            self.reached[symbol.index] = True
            self.pending.append(symbol)

    def follow(self, symbol: Symbol) -> None:
        if symbol.body is not None:
            for callee in symbol.body.calls:
                self.reach(callee)
            for target in symbol.body.addresses:
                self._take_address(target)
        if symbol.data is not None:
            for relocation in symbol.data.relocations:
                self._take_address(relocation.symbol)
        if symbol.alias is not None:
            self.reach(symbol.alias)

    def _take_address(self, symbol: Symbol) -> None:
        if symbol.signature is not None:
            symbol.flags |= ADDRESS_TAKEN
        self.reach(symbol)
