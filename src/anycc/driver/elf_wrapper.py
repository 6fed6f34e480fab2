"""The ELF file around the IR in a `.o`. It names no machine, and is there so that `nm` and `ar` can list the symbols.

libtool, for one, runs `nm` to learn what a library exports.
"""

from dataclasses import dataclass
from typing import Final

from anycc.ir.module import HIDDEN, Linkage, Module, Symbol
from anycc.ir.object_file import is_object
from anycc.support.binary import get_integer, put_integer

# 64 bits, little-endian, version 1; then a relocatable file for no machine.
_SIGNATURE: Final = b"\x7fELF\2\1\1" + bytes(9) + b"\1\0\0\0"
_HEADER_SIZE: Final = 64
_SECTION_SIZE: Final = 64
_SYMBOL_SIZE: Final = 24
# Where the file's header, and a section's, hold what a reader needs.
_SECTIONS_AT: Final = 40
_SECTION_COUNT_AT: Final = 60
_CONTENTS_AT: Final = 24
_CONTENTS_SIZE_AT: Final = 32

# Section numbers, kinds and flags.
_TEXT: Final = 1
_DATA: Final = 2
_NAMES: Final = 4
_PROGBITS: Final = 1
_SYMTAB: Final = 2
_STRTAB: Final = 3
_WRITABLE: Final = 3
_EXECUTABLE: Final = 6

_GLOBAL: Final = 0x10
_WEAK: Final = 0x20
_HIDDEN: Final = 2


@dataclass(eq=False)
class _Section:
    name: int
    kind: int
    flags: int
    contents: bytes


def wrap_object(data: bytes, module: Module) -> bytes:
    """`data` is the object file that holds `module`."""
    names = bytearray(1)
    symbols = bytearray(_SYMBOL_SIZE)
    for symbol in module.globals.values():
        _append_symbol(symbols, _add_name(names, symbol.name), symbol)
    sections = [
        _Section(0, 0, 0, b""),
        _Section(_add_name(names, ".text"), _PROGBITS, _EXECUTABLE, b""),
        _Section(_add_name(names, ".data"), _PROGBITS, _WRITABLE, b""),
        _Section(_add_name(names, ".symtab"), _SYMTAB, 0, bytes(symbols)),
        _Section(_add_name(names, ".strtab"), _STRTAB, 0, b""),
        _Section(_add_name(names, ".anycc"), _PROGBITS, 0, data),
    ]
    sections[_NAMES].contents = bytes(names)
    file = bytearray(_SIGNATURE)
    _append(file, [(1, 4), (0, 8), (0, 8), (_HEADER_SIZE, 8), (0, 4), (_HEADER_SIZE, 2), (0, 2), (0, 2)])
    _append(file, [(_SECTION_SIZE, 2), (len(sections), 2), (_NAMES, 2)])
    offset = _HEADER_SIZE + len(sections) * _SECTION_SIZE
    for section in sections:
        _append_section(file, section, offset if section.kind else 0)
        offset += len(section.contents)
    for section in sections:
        file.extend(section.contents)
    return bytes(file)


def is_wrapped(data: bytes) -> bool:
    return data.startswith(_SIGNATURE)


def unwrap_object(data: bytes) -> bytes:
    """The object file inside. Anything else, a wrapper that has none too, comes back as it is."""
    if not is_wrapped(data):
        return data
    table = _offset(data, _SECTIONS_AT)
    for index in range(get_integer(data, _SECTION_COUNT_AT, 2, big_endian=False)):
        header = table + index * _SECTION_SIZE
        start = _offset(data, header + _CONTENTS_AT)
        size = _offset(data, header + _CONTENTS_SIZE_AT)
        if is_object(data[start : start + min(size, _HEADER_SIZE)]):
            return data[start : start + size]
    return data


def _offset(data: bytes, at: int) -> int:
    value = get_integer(data, at, 8, big_endian=False)
    return value if 0 <= value <= len(data) else len(data)


def _add_name(names: bytearray, name: str) -> int:
    offset = len(names)
    names.extend(name.encode("latin-1") + b"\0")
    return offset


def _append_symbol(table: bytearray, name: int, symbol: Symbol) -> None:
    binding = _WEAK if symbol.linkage is Linkage.WEAK else _GLOBAL
    section = 0 if not symbol.is_defined() else _DATA if symbol.signature is None else _TEXT
    _append(
        table, [(name, 4), (binding, 1), (_HIDDEN if symbol.flags & HIDDEN else 0, 1), (section, 2), (0, 8), (0, 8)]
    )


def _append_section(file: bytearray, section: _Section, offset: int) -> None:
    _append(file, [(section.name, 4), (section.kind, 4), (section.flags, 8), (0, 8)])
    _append(file, [(offset, 8), (len(section.contents), 8)])
    if section.kind == _SYMTAB:  # Where its names are, its first symbol that is not local, its alignment and stride.
        _append(file, [(_NAMES, 4), (1, 4), (8, 8), (_SYMBOL_SIZE, 8)])
    else:
        file.extend(bytes(_SECTION_SIZE - _CONTENTS_SIZE_AT - 8))


def _append(out: bytearray, fields: list[tuple[int, int]]) -> None:
    """Each field is a value and its size in bytes."""
    for value, size in fields:
        out.extend(bytes(size))
        put_integer(out, len(out) - size, size, value, big_endian=False)
