"""Symbols' names in the output, and the host's functions that the program imports."""

from typing import Final

from anycc.ir.module import EXPORTED, Import, ImportKind, Module, Symbol

_LONGEST_STEM: Final = 48

# An import spells out every argument, but some ABIs pass those after the `...` differently.
_FIXED_PARAMETERS: Final = {"fcntl": 2, "ioctl": 2, "open": 2, "openat": 3, "prctl": 1, "snprintf": 3, "syscall": 1}


class UnsupportedProgram(Exception):
    """The program needs something that this target lacks. `position` is that of the symbol concerned."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.message = message
        self.position = position


def is_exported(module: Module, symbol: Symbol) -> bool:
    return module.entry is None and symbol.flags & EXPORTED != 0 and _is_identifier(symbol.name)


def output_names(module: Module) -> list[str]:
    """An identifier for each symbol, by index. The number on its end keeps it from every keyword and host function."""
    return [
        symbol.name if is_exported(module, symbol) else f"{_stem(symbol.name)}_{symbol.index}"
        for symbol in module.symbols
    ]


def _stem(name: str) -> str:
    stem = "".join([c if _is_name_character(c) else "_" for c in name[-_LONGEST_STEM:]]).lstrip("_0123456789")
    return stem if stem else "s"


def _is_name_character(c: str) -> bool:
    return "a" <= c <= "z" or "A" <= c <= "Z" or "0" <= c <= "9" or c == "_"


def _is_identifier(name: str) -> bool:
    return name != "" and not "0" <= name[0] <= "9" and all(_is_name_character(c) for c in name)


def is_absent(symbol: Symbol) -> bool:
    """A weak symbol that nobody defines: its address is zero."""
    return symbol.body is None and symbol.data is None and symbol.foreign is None


def host_import(symbol: Symbol) -> Import | None:
    """The host's function that the symbol stands for, if any."""
    foreign = symbol.foreign
    if foreign is None or symbol.body is not None:
        return None
    if foreign.kind is not ImportKind.HOST:
        raise UnsupportedProgram(
            f"'{symbol.name}' is a .NET method, which only a .NET target can call", symbol.position
        )
    if not _is_identifier(foreign.name):
        raise UnsupportedProgram(f"'{foreign.name}' is not the name of a C function", symbol.position)
    return foreign


def fixed_parameter_count(foreign: Import) -> int:
    """How many parameters come before the host function's `...`; -1 if it has none."""
    count = _FIXED_PARAMETERS.get(foreign.name, -1)
    return count if count <= len(foreign.params) else -1
