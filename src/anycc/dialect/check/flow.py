"""What tests and assignments have shown about variables at one point of a function."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from anycc.dialect.model.tree import Local
from anycc.dialect.model.types import Instance, Type, Types
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Expr


def path_of(expr: Expr | None) -> str:
    """A name for `a`, `a.b` or `a[0]`, which can be narrowed; empty for anything else."""
    match expr:
        case syntax.Name():
            return expr.name + "."
        case syntax.Binding():
            return expr.target.name + "."
        case syntax.Attribute():
            return _extended(expr.owner, expr.name)
        case syntax.Subscript(index=syntax.Integer(value=index)):
            return _extended(expr.owner, str(index))
        case syntax.Subscript(index=syntax.Unary(operator="-", operand=syntax.Integer(value=index))):
            return _extended(expr.owner, str(-index))
    return ""


def _extended(owner: Expr, step: str) -> str:
    path = path_of(owner)
    return f"{path}{step}." if path else ""


@dataclass(eq=False, slots=True)
class Assigned:
    """The locals that are sure to have a value, newest first. Flows share the older part of the chain."""

    local: Local
    older: Assigned | None
    length: int


def _prepended(local: Local, chain: Assigned | None) -> Assigned:
    return Assigned(local, chain, 1 if chain is None else chain.length + 1)


def _in_both(mine: Assigned | None, theirs: Assigned | None) -> Assigned | None:
    if mine is theirs:
        return mine
    only_mine: list[Local] = []
    only_theirs: set[Local] = set()
    while mine is not theirs:
        if mine is not None and (theirs is None or mine.length >= theirs.length):
            only_mine.append(mine.local)
            mine = mine.older
        elif theirs is not None:
            only_theirs.add(theirs.local)
            theirs = theirs.older
    for local in only_mine:
        if local in only_theirs:
            mine = _prepended(local, mine)
    return mine


@dataclass(eq=False, slots=True)
class Flow:
    """`facts` gives narrower types by path. None of them is optional. A flow is never changed once it is made."""

    facts: dict[str, Type]
    is_reachable: bool = True
    assigned: Assigned | None = None

    def has_assigned(self, local: Local) -> bool:
        if not local.starts_unassigned or not self.is_reachable:
            return True
        link = self.assigned
        while link is not None and link.local is not local:
            link = link.older
        return link is not None

    def assigning(self, local: Local) -> Flow:
        return self if self.has_assigned(local) else Flow(self.facts, True, _prepended(local, self.assigned))

    def known_type(self, expr: Expr) -> Type | None:
        return self.facts.get(path_of(expr)) if self.facts else None

    def knowing(self, expr: Expr | None, type: Type) -> Flow:
        path = path_of(expr)
        if not path or not self.is_reachable:
            return self
        facts = self.facts.copy()
        facts[path] = type
        return Flow(facts, True, self.assigned)

    def forgetting(self, target: Expr) -> Flow:
        """What is still known after an assignment to `target`."""
        if isinstance(target, syntax.Display):
            return self.forgetting_all(target.items)
        path = path_of(target)
        if not path or not any(known.startswith(path) for known in self.facts):
            return self
        return Flow(
            {known: type for known, type in self.facts.items() if not known.startswith(path)}, True, self.assigned
        )

    def forgetting_all(self, targets: list[Expr]) -> Flow:
        flow = self
        for target in targets:
            flow = flow.forgetting(target)
        return flow

    def merged(self, other: Flow, types: Types) -> Flow:
        if self is other or not other.is_reachable:
            return self
        if not self.is_reachable:
            return other
        facts: dict[str, Type] = {}
        for path, mine in self.facts.items():
            theirs = other.facts.get(path)
            if mine is theirs:
                facts[path] = mine
            elif isinstance(mine, Instance) and isinstance(theirs, Instance):
                either = types.one_of([mine, theirs])
                if either is not None:
                    facts[path] = either
        return Flow(facts, True, _in_both(self.assigned, other.assigned))


UNREACHABLE: Final = Flow({}, False)
