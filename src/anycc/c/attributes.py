"""What attributes, `_Alignas`, `asm` labels and import marks say about a declaration."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from anycc.c.tree import Expr

NO_RETURN: Final = 1 << 0
ALWAYS_INLINE: Final = 1 << 1
NO_INLINE: Final = 1 << 2
GNU_INLINE: Final = 1 << 3
COLD: Final = 1 << 4
WEAK: Final = 1 << 5
WEAK_REFERENCE: Final = 1 << 6
HIDDEN: Final = 1 << 7
USED: Final = 1 << 8
UNUSED: Final = 1 << 9
PACKED: Final = 1 << 10
TRANSPARENT_UNION: Final = 1 << 11
CONSTRUCTOR: Final = 1 << 12
DESTRUCTOR: Final = 1 << 13
DEPRECATED: Final = 1 << 14
NO_DISCARD: Final = 1 << 15
COMMON: Final = 1 << 16
VISIBLE: Final = 1 << 17
NO_WRITES: Final = 1 << 18

DEFAULT_PRIORITY: Final = 65535

FLAG_ATTRIBUTES: Final = {
    "noreturn": NO_RETURN,
    "_Noreturn": NO_RETURN,
    "always_inline": ALWAYS_INLINE,
    "noinline": NO_INLINE,
    "noipa": NO_INLINE,
    "gnu_inline": GNU_INLINE,
    "cold": COLD,
    "anycc_pure": NO_WRITES,  # For the C library. The optimiser works out which of a program's functions are pure.
    "weak": WEAK,
    "used": USED | UNUSED,
    "unused": UNUSED,
    "maybe_unused": UNUSED,
    "packed": PACKED,
    "transparent_union": TRANSPARENT_UNION,
    "nodiscard": NO_DISCARD,
    "warn_unused_result": NO_DISCARD,
    "common": COMMON,
}

# Each with the flags that it sets by being there.
ATTRIBUTES_WITH_ARGUMENTS: Final = {
    "alias": 0,
    "aligned": 0,
    "cleanup": 0,
    "constructor": CONSTRUCTOR,
    "deprecated": DEPRECATED,
    "destructor": DESTRUCTOR,
    "format": 0,
    "mode": 0,
    "vector_size": 0,
    "visibility": 0,
    "weakref": WEAK_REFERENCE,
}

# Hints and promises: a program means the same without them.
IGNORED_ATTRIBUTES: Final = (
    "access alloc_align alloc_size artificial assume_aligned cdecl const counted_by designated_init dllexport "
    "dllimport error externally_visible fallthrough fastcall flag_enum flatten force_align_arg_pointer format_arg "
    "gcc_struct hot leaf malloc may_alias ms_abi no_icf no_instrument_function no_profile_instrument_function "
    "no_reorder no_sanitize no_sanitize_address no_sanitize_thread no_sanitize_undefined no_split_stack "
    "no_stack_protector noclone nocommon nonnull nonstring noplt nothrow optimize pure regparm reproducible retain "
    "returns_nonnull returns_twice section sentinel stdcall sysv_abi target tls_model unsequenced warning"
).split(" ")

# Ignoring one of these would change what the program does.
REFUSED_ATTRIBUTES: Final = ["ext_vector_type", "ifunc", "ms_struct", "naked", "scalar_storage_order"]


@dataclass(frozen=True)
class FormatCheck:
    """Arguments count from 1. `first_checked` is 0 for a function that takes a `va_list`."""

    scans: bool
    format_index: int
    first_checked: int


@dataclass(eq=False, slots=True)
class Attributes:
    location: int
    flags: int = 0
    align: int = 0
    vector_size: int = 0
    constructor_priority: int = DEFAULT_PRIORITY
    destructor_priority: int = DEFAULT_PRIORITY
    mode: str = ""
    alias: str = ""
    symbol_name: str = ""
    cli_import: str = ""
    host_import: str = ""
    deprecation: str = ""
    cleanup: Expr | None = None
    format: FormatCheck | None = None


def merged(older: Attributes | None, newer: Attributes | None) -> Attributes | None:
    """All that both say. Neither is changed, as one list of specifiers serves several declarators."""
    if older is None:
        return newer
    if newer is None:
        return older
    return Attributes(
        newer.location,
        older.flags | newer.flags,
        max(older.align, newer.align),
        max(older.vector_size, newer.vector_size),
        min(older.constructor_priority, newer.constructor_priority),
        min(older.destructor_priority, newer.destructor_priority),
        _either(older.mode, newer.mode),
        _either(older.alias, newer.alias),
        _either(older.symbol_name, newer.symbol_name),
        _either(older.cli_import, newer.cli_import),
        _either(older.host_import, newer.host_import),
        _either(older.deprecation, newer.deprecation),
        newer.cleanup if newer.cleanup is not None else older.cleanup,
        newer.format if newer.format is not None else older.format,
    )


def _either(older: str, newer: str) -> str:
    return newer if newer != "" else older


def bare_name(name: str) -> str:
    """`__packed__` is `packed`."""
    return name[2:-2] if len(name) > 4 and name.startswith("__") and name.endswith("__") else name
