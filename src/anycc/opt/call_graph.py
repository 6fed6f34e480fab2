"""What the whole program's calls say, read from the packed bodies' summaries."""

from anycc.ir.module import ADDRESS_TAKEN, EXPORTED, HAS_INDIRECT_CALL, HAS_UNWIND, MAY_UNWIND, Module, Symbol


class CallGraph:
    """The lists go by symbol index. Making one also sets MAY_UNWIND."""

    def __init__(self, module: Module) -> None:
        count = len(module.symbols)
        self.module = module
        self.call_counts = [0] * count
        self.indirect_may_unwind = False
        self.inlinable = [False] * count  # finished, and kept in a form that can be copied
        callers: list[list[Symbol]] = [[] for _ in module.symbols]
        for symbol in module.symbols:
            if symbol.body is not None:
                for callee in symbol.body.calls:
                    self.call_counts[callee.index] += 1
                    callers[callee.index].append(symbol)
        self._spread_unwinding(callers)

    def _with_flag(self, flag: int) -> list[Symbol]:
        return [symbol for symbol in self.module.symbols if symbol.body is not None and symbol.body.flags & flag]

    def _spread_unwinding(self, callers: list[list[Symbol]]) -> None:
        pending = self._with_flag(HAS_UNWIND)
        while pending:
            symbol = pending.pop()
            if not symbol.flags & MAY_UNWIND:
                symbol.flags |= MAY_UNWIND
                pending.extend(callers[symbol.index])
                # A host's callback may call an export.
                if symbol.flags & (ADDRESS_TAKEN | EXPORTED) and not self.indirect_may_unwind:
                    self.indirect_may_unwind = True
                    pending.extend(self._with_flag(HAS_INDIRECT_CALL))

    def callees_first(self) -> list[Symbol]:
        """Every function with a body, each after those that it calls, as far as recursion allows."""
        order: list[Symbol] = []
        next_call = [-1] * len(self.call_counts)
        for root in self.module.symbols:
            if root.body is None or next_call[root.index] >= 0:
                continue
            next_call[root.index] = 0
            path = [root]
            while path:
                symbol = path[-1]
                assert symbol.body is not None
                if next_call[symbol.index] == len(symbol.body.calls):
                    order.append(path.pop())
                    continue
                callee = symbol.body.calls[next_call[symbol.index]]
                next_call[symbol.index] += 1
                if callee.body is not None and next_call[callee.index] < 0:
                    next_call[callee.index] = 0
                    path.append(callee)
        return order
