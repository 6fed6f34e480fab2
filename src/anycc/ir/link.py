"""The whole-program link: one module from many, with each name bound to one definition."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Final

from anycc.ir.builder import Builder
from anycc.ir.function import Function
from anycc.ir.module import EXPORTED, HIDDEN, IN_C_LIBRARY, THREAD_LOCAL, USED, Hook, Linkage, Module, Signature, Symbol
from anycc.ir.packing import pack
from anycc.ir.position import move_position, position_column, position_file, position_line
from anycc.ir.reachability import drop_unreachable
from anycc.ir.types import Ty
from anycc.lib.std.regions import region
from anycc.source.diagnostics import Diagnostics

# What the link and the C library know each other by.
_START: Final = "__anycc_start"
_START_WITH_ENVIRONMENT: Final = "__anycc_start_with_environment"  # slower, as it lists the environment first
_START_THREAD: Final = "__anycc_start_thread"
_RUN_CONSTRUCTORS: Final = "__anycc_run_constructors"
_RUN_DESTRUCTORS: Final = "__anycc_run_destructors"


class LinkKind(Enum):
    PROGRAM = auto()
    LIBRARY = auto()  # exports what the objects define, unless it is hidden
    PARTIAL = auto()  # for an object file that later links take: names may stay undefined


@dataclass(eq=False)
class LinkInputs:
    """The link takes these modules apart. All have one data model."""

    objects: list[Module]
    archive_members: list[Module] = field(default_factory=list)  # each joins if it defines a name that is wanted
    libraries: list[Module] = field(default_factory=list)  # their definitions yield to any earlier one; libc last


def link(name: str, inputs: LinkInputs, kind: LinkKind, diagnostics: Diagnostics) -> Module:
    """Reports duplicates. Call `report_missing` once the optimiser has dropped what it can."""
    first = (inputs.objects + inputs.archive_members + inputs.libraries)[0]
    linker = _Linker(Module(name, first.model), diagnostics)
    if kind is LinkKind.PROGRAM:
        linker.module.global_symbol("main")
        linker.module.files.append(first.files[0] if first.files else first.name)  # where a missing main is reported
    for module in inputs.objects:
        linker.add(module, is_library=False)
    linker.add_wanted(inputs.archive_members)
    if kind is not LinkKind.PROGRAM:
        linker.export_definitions(kind)
    for module in inputs.libraries:
        linker.add(module, is_library=True)
    return linker.finish(kind)


def report_missing(module: Module, diagnostics: Diagnostics) -> None:
    for symbol in module.symbols:
        if symbol.unsupported:
            _report(module, diagnostics, symbol.position, symbol.unsupported)
        elif not symbol.is_defined() and symbol.foreign is None:
            if symbol.name == "main":
                diagnostics.error_at(module.files[0], 1, 1, "undefined reference to 'main'; a library needs -shared")
            else:
                _report(module, diagnostics, symbol.position, f"undefined reference to '{symbol.name}'")


def _report(module: Module, diagnostics: Diagnostics, position: int, text: str) -> None:
    diagnostics.error_at(_path(module, position), position_line(position), position_column(position), text)


def _path(module: Module, position: int) -> str:
    file = position_file(position)
    return module.files[file] if position and 0 <= file < len(module.files) else module.name


def _uses_environment(module: Module) -> bool:
    main = module.globals.get("main")
    return "environ" in module.globals or (
        main is not None and main.signature is not None and len(main.signature.params) > 2
    )


class _Linker:
    """A symbol that loses its name to another becomes an alias of it; `finish` then rewrites every use."""

    def __init__(self, module: Module, diagnostics: Diagnostics) -> None:
        self.module = module
        self.diagnostics = diagnostics
        self.wants_environment = False

    def add(self, module: Module, is_library: bool) -> None:
        linked = self.module
        is_c_library = _START in module.globals
        if not is_c_library:
            self.wants_environment = self.wants_environment or _uses_environment(module)
        file_base = len(linked.files)
        linked.files.extend(module.files)
        linked.constructors.extend(module.constructors)
        linked.destructors.extend(module.destructors)
        if not is_library:
            linked.apis.extend(module.apis)
        for symbol in module.symbols:
            symbol.index = len(linked.symbols)
            symbol.position = move_position(symbol.position, file_base)
            symbol.flags = symbol.flags & ~EXPORTED | (IN_C_LIBRARY if is_c_library else 0)
            linked.symbols.append(symbol)
            if symbol.body is not None:
                symbol.body.file_base += file_base
        for symbol in module.symbols:
            if symbol.linkage is not Linkage.LOCAL:
                self._bind(symbol, is_library)

    def add_wanted(self, members: list[Module]) -> None:
        provider: dict[str, Module] = {}
        for member in members:
            for symbol in member.globals.values():
                if symbol.is_defined() and symbol.name not in provider:
                    provider[symbol.name] = member
        # Members add to the end of the symbols, so one walk meets what they want in turn.
        index = 0
        while provider and index < len(self.module.symbols):
            symbol = self.module.symbols[index]
            index += 1
            if symbol.linkage is Linkage.GLOBAL and symbol.name in provider:
                if not self.module.globals[symbol.name].is_defined():
                    self.add(provider[symbol.name], is_library=False)

    def _bind(self, new: Symbol, is_library: bool) -> None:
        old = self.module.globals.get(new.name)
        if old is None:
            self.module.globals[new.name] = new
            return
        if self._prefers(new, old, is_library):
            self.module.globals[new.name] = new
            self._replace(old, new)
        else:
            self._replace(new, old)

    def _prefers(self, new: Symbol, old: Symbol, is_library: bool) -> bool:
        if not new.is_defined() and not old.is_defined():
            if old.foreign is not None or new.foreign is not None:
                return old.foreign is None
            return new.linkage > old.linkage or not old.position
        if not new.is_defined() or not old.is_defined():
            return new.is_defined()
        if is_library:
            return False
        if new.linkage is Linkage.GLOBAL and old.linkage is Linkage.GLOBAL:
            self._conflict(new, old, f"multiple definition of '{new.name}'", "first defined here")
        if new.linkage is Linkage.COMMON and old.linkage is Linkage.COMMON:
            return new.data is not None and old.data is not None and new.data.size > old.data.size
        return new.linkage > old.linkage

    def _replace(self, loser: Symbol, winner: Symbol) -> None:
        if loser.position and not loser.is_defined() and winner.alias is None:
            if loser.signature is not None and winner.data is not None:
                self._conflict(loser, winner, f"'{loser.name}' is used as a function", "but is defined as data here")
            elif (loser.flags ^ winner.flags) & THREAD_LOCAL:
                text = f"'{loser.name}' is thread-local in one file and not in another"
                self._conflict(loser, winner, text, "also declared here")
        loser.body = None
        loser.data = None
        loser.flags = 0
        loser.alias = winner

    def _conflict(self, symbol: Symbol, other: Symbol, text: str, note: str) -> None:
        _report(self.module, self.diagnostics, symbol.position, text)
        place = other.position
        self.diagnostics.note_at(_path(self.module, place), position_line(place), position_column(place), note)

    def export_definitions(self, kind: LinkKind) -> None:
        for symbol in self.module.globals.values():
            if symbol.is_defined() and (kind is LinkKind.PARTIAL or not symbol.flags & HIDDEN):
                symbol.flags |= EXPORTED

    def finish(self, kind: LinkKind) -> Module:
        module = self.module
        if kind is not LinkKind.PARTIAL:
            self._add_roots(kind)
        for symbol in module.symbols:
            self._rewrite_uses(symbol)
        for hook in module.constructors + module.destructors:
            hook.symbol = self._definition(hook.symbol)
            hook.symbol.flags |= USED if kind is LinkKind.PARTIAL else 0
        drop_unreachable(module)
        if kind is not LinkKind.PARTIAL:
            module.threaded = kind is LinkKind.LIBRARY or _START_THREAD in module.globals
            self._make_names_unique()
        return module

    def _add_roots(self, kind: LinkKind) -> None:
        module = self.module
        has_constructors = len(module.constructors) > 0
        module.constructors.sort(key=lambda hook: hook.priority)
        module.destructors.sort(key=lambda hook: hook.priority)
        module.destructors.reverse()
        run_constructors = self._define_runner(_RUN_CONSTRUCTORS, module.constructors)
        self._define_runner(_RUN_DESTRUCTORS, module.destructors)
        if kind is LinkKind.PROGRAM:
            start = _START_WITH_ENVIRONMENT if self.wants_environment else _START
            module.entry = self._definition(module.globals[start if start in module.globals else "main"])
            module.entry.flags |= USED
        elif has_constructors:
            module.initialiser = run_constructors
            run_constructors.flags |= USED

    def _define_runner(self, name: str, hooks: list[Hook]) -> Symbol:
        runner = self.module.global_symbol(name)
        runner.signature = Signature(Ty.VOID, [])
        with region():
            builder = Builder(Function(self.module, runner))
            for hook in hooks:
                builder.call(hook.symbol, Ty.VOID, [])
            builder.ret()
            pack(builder.finish())
        hooks.clear()
        return runner

    def _definition(self, symbol: Symbol) -> Symbol:
        start = symbol
        steps = 0
        while symbol.alias is not None:
            symbol = symbol.alias
            steps += 1
            if steps > len(self.module.symbols):
                _report(self.module, self.diagnostics, start.position, f"'{start.name}' is an alias of itself")
                symbol.alias = None
        return symbol

    def _rewrite_uses(self, symbol: Symbol) -> None:
        if symbol.alias is not None:
            symbol.alias = self._definition(symbol.alias)
        if symbol.body is not None:
            for uses in [symbol.body.calls, symbol.body.addresses]:
                for index, used in enumerate(uses):
                    if used.alias is not None:
                        uses[index] = self._definition(used)
        if symbol.data is not None:
            for relocation in symbol.data.relocations:
                relocation.symbol = self._definition(relocation.symbol)

    def _make_names_unique(self) -> None:
        taken = {name: 0 for name in self.module.globals}
        for symbol in self.module.symbols:
            if symbol.linkage is Linkage.LOCAL:
                name = symbol.name
                while symbol.name in taken:
                    taken[name] += 1
                    symbol.name = f"{name}.{taken[name]}"
                taken[symbol.name] = 0
