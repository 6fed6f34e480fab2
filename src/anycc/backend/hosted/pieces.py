"""A datum cut at its pointers."""

from dataclasses import dataclass

from anycc.ir.module import Data, Relocation


@dataclass(eq=False, slots=True)
class Piece:
    """One pointer if it has a relocation; else `contents`, and then zeros up to `size`."""

    size: int
    contents: bytes
    relocation: Relocation | None = None


def pieces_of(data: Data, pointer_size: int) -> list[Piece]:
    """They cover the datum in order. Even an empty datum gets a byte, so that it has an address of its own."""
    pieces: list[Piece] = []
    at = 0
    for relocation in data.relocations:
        if relocation.offset > at:
            pieces.append(_plain(data, at, relocation.offset))
        pieces.append(Piece(pointer_size, b"", relocation))
        at = relocation.offset + pointer_size
    if at < max(data.size, 1):
        pieces.append(_plain(data, at, max(data.size, 1)))
    return pieces


def _plain(data: Data, start: int, end: int) -> Piece:
    last = min(end, len(data.contents))
    while last > start and data.contents[last - 1] == 0:
        last -= 1
    return Piece(end - start, data.contents[start:last])
