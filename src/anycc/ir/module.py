"""A module: the symbols of one translation unit, or of a linked program.

All of it lives in the module's region. A function is kept packed; see `ir.packing`.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Final

from anycc.ir.types import Scalar, Ty, pointer_type
from anycc.lib.std.regions import copy_text, region_of
from anycc.target.data_model import DataModel


class Linkage(IntEnum):
    """Who can name a symbol. Of two definitions the later linkage here wins; two GLOBAL ones are an error."""

    LOCAL = 0
    WEAK = 1  # also C's inline definitions; a weak symbol that nobody defines is at address zero
    COMMON = 2
    GLOBAL = 3


# Symbol.flags
THREAD_LOCAL: Final = 1
ALWAYS_INLINE: Final = 2
INLINE_HINT: Final = 4
NO_INLINE: Final = 8
COLD: Final = 16
NO_RETURN: Final = 32
HIDDEN: Final = 64  # not part of a library's public API
USED: Final = 128  # kept even if nothing refers to it
NO_EFFECTS: Final = 256  # a function whose result depends on its arguments alone, like gcc's `const`
EXPORTED: Final = 512  # set by the link: code outside the program may use it
ADDRESS_TAKEN: Final = 1024  # set by the link, on functions
MAY_UNWIND: Final = 2048  # set by the optimiser: a function that can return with the unwinding flag set
NO_WRITES: Final = 4096  # a function that changes no memory, like gcc's `pure`
IN_C_LIBRARY: Final = 8192  # set by the link
OPTIMISED_AT_ONCE: Final = 16384  # set by the .NET back end: the JIT gives the function no quick version, nor a profile
KERNEL: Final = 32768  # set by the optimiser: a sizeable function that mostly computes, in loops
NUMERIC: Final = 65536  # likewise, but smaller, and with multiplication or floats in a tight loop

# Body.flags
HAS_UNWIND: Final = 1  # UNWIND
HAS_HANDLER: Final = 2  # a CAUGHT call, or CATCH
HAS_INDIRECT_CALL: Final = 4
HAS_ALLOCA: Final = 8
HAS_LOOP: Final = 16
HAS_THREAD_OPS: Final = 32  # THREADED or THREAD_ADDRESS


@dataclass(eq=False, slots=True)
class Signature:
    """A variadic function's last parameter is the address of the buffer of extra arguments."""

    result: Ty
    params: list[Ty]
    variadic: bool = False


class ImportKind(IntEnum):
    HOST = 0  # a function of the host's C library
    CLI = 1  # a .NET method; `name` is the text of its `__cli_import`


@dataclass(eq=False, slots=True)
class Import:
    kind: ImportKind
    name: str
    result: Scalar
    params: list[Scalar]


@dataclass(eq=False, slots=True)
class Relocation:
    """The pointer at `offset` holds the address of `symbol` plus `addend`; its bytes in the contents are zero."""

    offset: int
    symbol: Symbol
    addend: int = 0


@dataclass(eq=False, slots=True)
class Data:
    """`contents` is in the target's byte order, and zeros follow it up to `size`. Relocations ascend by offset."""

    size: int
    align: int
    contents: bytes = b""
    relocations: list[Relocation] = field(default_factory=list)
    read_only: bool = False


@dataclass(eq=False, slots=True)
class Body:
    """A packed function, with what whole-program analyses need to know without unpacking it."""

    code: bytes
    calls: list[Symbol]  # one for each direct call, in the order of the code
    addresses: list[Symbol]  # likewise for each address that it takes
    size: int  # instructions
    blocks: int
    frame_size: int
    flags: int
    file_base: int = 0  # where the files that its positions count from start in the module


@dataclass(eq=False, slots=True)
class Symbol:
    """A function if it has a signature, else data. It is defined by a body, data, an import or an alias."""

    name: str
    linkage: Linkage
    index: int  # in Module.symbols
    position: int = 0  # of the definition; while there is none, of the first use
    flags: int = 0
    signature: Signature | None = None
    body: Body | None = None
    data: Data | None = None
    foreign: Import | None = None
    alias: Symbol | None = None
    unsupported: str = ""  # the error to give if the program keeps a use of this symbol

    def is_defined(self) -> bool:
        return self.body is not None or self.data is not None or self.alias is not None


@dataclass(eq=False, slots=True)
class Hook:
    """A constructor or destructor. Constructors run by ascending priority, destructors the other way."""

    symbol: Symbol
    priority: int = 65535


class Module:
    def __init__(self, name: str, model: DataModel) -> None:
        self.name = name  # the source or object file, for messages
        self.model = model
        self.pointer: Ty = pointer_type(model)
        self.symbols: list[Symbol] = []
        self.globals: dict[str, Symbol] = {}
        self.files: list[str] = []
        self.file_numbers: dict[str, int] = {}
        self.constructors: list[Hook] = []
        self.destructors: list[Hook] = []
        self.apis: list[bytes] = []  # the public declarations of each unit, as `ir.api` writes them
        # The link sets the rest. It leaves every name unique, and an alias only as an export that nothing uses.
        self.entry: Symbol | None = None
        self.initialiser: Symbol | None = None  # of a library: runs its constructors
        self.threaded = False

    def add_local(self, name: str) -> Symbol:
        """A new symbol of this module alone. Its name need not be unique."""
        with region_of(self):
            self.symbols.append(Symbol(copy_text(name), Linkage.LOCAL, len(self.symbols)))
        return self.symbols[-1]

    def global_symbol(self, name: str) -> Symbol:
        """The one symbol that other modules know by `name`, made on first use."""
        symbol = self.globals.get(name)
        if symbol is None:
            symbol = self.add_local(name)
            symbol.linkage = Linkage.GLOBAL
            self.globals[symbol.name] = symbol
        return symbol

    def code_size(self) -> int:
        """In instructions."""
        return sum([symbol.body.size for symbol in self.symbols if symbol.body is not None])

    def file_number(self, path: str) -> int:
        number = self.file_numbers.get(path, -1)
        if number < 0:
            number = len(self.files)
            with region_of(self):
                self.files.append(copy_text(path))
            self.file_numbers[self.files[number]] = number
        return number
