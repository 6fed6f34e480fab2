"""Nested scopes. A look-up is one probe: each name maps to its innermost binding, which remembers the one it hides."""

from __future__ import annotations

from dataclasses import dataclass

from anycc.c.tree import Entity, Label
from anycc.c.types.model import Tag


@dataclass(eq=False, slots=True)
class Binding:
    """Of an ordinary identifier, a tag or a local label."""

    name: str
    entity: Entity | None
    tag: Tag | None
    label: Label | None
    depth: int = 0
    hidden: Binding | None = None


class Scopes:
    def __init__(self) -> None:
        self.names: dict[str, Binding] = {}
        self.tags: dict[str, Binding] = {}
        self.labels: dict[str, Binding] = {}
        self.depth = 0  # Zero is file scope.
        self.bindings: list[Binding] = []
        self.starts: list[int] = []

    def open(self) -> None:
        self.starts.append(len(self.bindings))
        self.depth += 1

    def close(self) -> None:
        start = self.starts.pop()
        self.depth -= 1
        while len(self.bindings) > start:
            binding = self.bindings.pop()
            table = self._table(binding)
            if binding.hidden is None:
                del table[binding.name]
            else:
                table[binding.name] = binding.hidden

    def innermost(self) -> list[Binding]:
        return self.bindings[self.starts[-1] :]

    def add(self, binding: Binding) -> None:
        table = self._table(binding)
        binding.depth = self.depth
        binding.hidden = table.get(binding.name)
        table[binding.name] = binding
        self.bindings.append(binding)

    def declare(self, entity: Entity) -> None:
        self.add(Binding(entity.name, entity, None, None))

    def find(self, name: str) -> Entity | None:
        binding = self.names.get(name)
        return None if binding is None else binding.entity

    def find_here(self, name: str) -> Entity | None:
        binding = self.names.get(name)
        return None if binding is None or binding.depth != self.depth else binding.entity

    def _table(self, binding: Binding) -> dict[str, Binding]:
        if binding.entity is not None:
            return self.names
        return self.tags if binding.tag is not None else self.labels
