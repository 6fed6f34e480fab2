"""Data as C definitions: a string where there are no pointers, words where they are aligned, else a packed struct."""

from typing import Final

from anycc.backend.c.expressions import address_text, bare_number
from anycc.backend.hosted.pieces import pieces_of
from anycc.ir.module import Data, Module
from anycc.support.binary import get_integer

_LINE_LENGTH: Final = 1000
_WORDS_IN_LINE: Final = 32


def data_declarator(module: Module, data: Data, name: str) -> str:
    """The type and the name. The same text declares and defines the datum, after `data_type`."""
    size = module.model.pointer_size
    constant = "const " if data.read_only else ""
    if not data.relocations:
        return f"ALIGN({data.align}) {constant}u8 {name}[{max(data.size, 1)}]"
    if _has_aligned_pointers(data, size):
        return f"ALIGN({max(data.align, size)}) {constant}up {name}[{(data.size + size - 1) // size}]"
    return f"ALIGN({data.align}) {constant}struct {name} {name}"


def data_type(module: Module, data: Data, name: str) -> str:
    """The definition of the datum's struct, if it needs one."""
    size = module.model.pointer_size
    if _has_aligned_pointers(data, size):
        return ""
    members = [
        f"u8 m{index}[{piece.size}];" if piece.relocation is None else f"up m{index};"
        for index, piece in enumerate(pieces_of(data, size))
    ]
    return f"#pragma pack(push, 1)\nstruct {name}{{{''.join(members)}}};\n#pragma pack(pop)\n"


def data_initialiser(module: Module, data: Data, names: list[str]) -> str:
    size = module.model.pointer_size
    if data.relocations and _has_aligned_pointers(data, size):
        return _words(module, data, names)
    items: list[str] = []
    for piece in pieces_of(data, size):
        relocation = piece.relocation
        if relocation is None:
            items.append(_string(piece.contents) if piece.contents else "{0}")
        else:
            items.append(address_text(names, relocation.symbol, relocation.addend))
    return "{" + ",".join(items) + "}" if data.relocations else items[0]


def _has_aligned_pointers(data: Data, size: int) -> bool:
    return all(relocation.offset % size == 0 for relocation in data.relocations)


def _words(module: Module, data: Data, names: list[str]) -> str:
    size = module.model.pointer_size
    end = max(len(data.contents), data.relocations[-1].offset + 1)
    words = [bare_number(get_integer(data.contents, at, size, module.model.big_endian)) for at in range(0, end, size)]
    for relocation in data.relocations:
        words[relocation.offset // size] = address_text(names, relocation.symbol, relocation.addend)
    lines = [",".join(words[at : at + _WORDS_IN_LINE]) for at in range(0, len(words), _WORDS_IN_LINE)]
    return "{" + ",\n".join(lines) + "}"


def _string(contents: bytes) -> str:
    text = bytearray(b'"')
    for index, byte in enumerate(contents):
        if index > 0 and index % _LINE_LENGTH == 0:
            text += b'"\n"'
        if 32 <= byte < 127 and byte not in (34, 63, 92):  # A question mark could start a trigraph.
            text.append(byte)
        else:
            digit_follows = index + 1 < len(contents) and 48 <= contents[index + 1] <= 57
            text.append(92)
            for shift in range(6, -1, -3):
                if digit_follows or shift == 0 or byte >> shift:
                    text.append(48 + (byte >> shift & 7))
    text.append(34)
    return text.decode("latin-1")
