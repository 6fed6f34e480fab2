"""Where each symbol of a program lies at run time.

The image is one writable field in the PE file: Mono moves each such field, so only offsets within one hold.
It has the initial bytes of everything, and a slot for the address of each function, as Mono's `ldftn` is not
stable. Large zeroed data, and data that needs more than Mono's 8-byte alignment, live in one heap block.
A library works on a copy of the image.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Final

from anycc.backend.cil.encoding import align_up, pad_to
from anycc.ir.module import THREAD_LOCAL, Data, Module, Symbol
from anycc.support.binary import put_integer

_IMAGE_ALIGNMENT: Final = 8
_LARGEST_ZEROS_IN_IMAGE: Final = 4096


class Area(IntEnum):
    NOWHERE = 0  # A weak symbol that nobody defines, or a function whose address nothing takes.
    IMAGE = 1
    HEAP = 2
    THREAD = 3
    FUNCTION_SLOT = 4


@dataclass(eq=False, slots=True)
class Block:
    """Memory that is allocated at run time: zeros, but for what is copied from the image."""

    size: int = 0
    align: int = 16
    copies: list[tuple[int, int, int]] = field(default_factory=list)  # To, from and size.


@dataclass(eq=False, slots=True)
class Fixups:
    """A list in the image of the places, as 32-bit offsets, whose pointers lead into one area."""

    area: Area
    offset: int
    count: int


class Image:
    """One process runs only one translation of a `dynamic` program, so the two share data that start out equal."""

    def __init__(self, contents: bytearray) -> None:
        self.contents = contents
        self._offered: dict[tuple[bytes, int, int], list[int]] = {}
        self._fresh: list[tuple[Data, int]] = []

    def reserve(self, size: int, align: int) -> int:
        pad_to(self.contents, align)
        self.contents.extend(bytes(size))
        return len(self.contents) - size

    def append(self, data: Data) -> int:
        pad_to(self.contents, data.align)
        offset = len(self.contents)
        self.contents.extend(data.contents)
        self.contents.extend(bytes(max(data.size, 1) - len(data.contents)))
        return offset

    def place(self, data: Data) -> int:
        if data.relocations:
            return self.append(data)
        twins = self._offered.get((data.contents, data.size, data.align)) if self._offered else None
        if twins:
            return twins.pop()
        self._fresh.append((data, self.append(data)))
        return self._fresh[-1][1]

    def offer_to_next_translation(self) -> None:
        for data, offset in reversed(self._fresh):
            key = (data.contents, data.size, data.align)
            if key not in self._offered:
                self._offered[key] = []
            self._offered[key].append(offset)


class Storage:
    def __init__(self, module: Module, image: Image) -> None:
        count = len(module.symbols)
        self.areas = [Area.NOWHERE] * count
        self.offsets = [0] * count
        self.heap = Block()
        self.thread = Block()
        self.addressed_functions: list[Symbol] = []
        self.fixups: list[Fixups] = []
        self._module = module
        self._image = image
        self._initial_bytes = [0] * count  # Where the image has them.
        self._place_function_slots()
        self._place_data()
        self._prepare_relocations()

    def _place_function_slots(self) -> None:
        size = self._module.model.pointer_size
        targets: list[Symbol] = []
        for symbol in self._module.symbols:
            if symbol.body is not None:
                targets.extend(symbol.body.addresses)
            elif symbol.data is not None:
                targets.extend([relocation.symbol for relocation in symbol.data.relocations])
        for target in targets:
            if (target.body is not None or target.foreign is not None) and self.areas[target.index] is Area.NOWHERE:
                self.areas[target.index] = Area.FUNCTION_SLOT
                self.offsets[target.index] = self._image.reserve(size, size)
                self.addressed_functions.append(target)

    def _place_data(self) -> None:
        in_heap: list[tuple[int, Data]] = []
        in_thread: list[tuple[int, Data]] = []
        in_image: list[tuple[int, Data]] = []
        for symbol in self._module.symbols:
            data = symbol.data
            if data is None:
                continue
            if symbol.flags & THREAD_LOCAL and self._module.threaded:
                in_thread.append((symbol.index, data))
            elif data.align > _IMAGE_ALIGNMENT or data.size - self._initialised_size(data) > _LARGEST_ZEROS_IN_IMAGE:
                in_heap.append((symbol.index, data))
            else:
                in_image.append((symbol.index, data))
        # Writable data lies together, so that few pages get dirty.
        for index, data in sorted(in_image, key=lambda entry: 1 if entry[1].read_only else 0):
            self.areas[index] = Area.IMAGE
            self.offsets[index] = self._image.place(data)
            self._initial_bytes[index] = self.offsets[index]
        self._fill_block(self.heap, Area.HEAP, in_heap)
        self._fill_block(self.thread, Area.THREAD, in_thread)

    def _initialised_size(self, data: Data) -> int:
        pointers_end = data.relocations[-1].offset + self._module.model.pointer_size if data.relocations else 0
        return max(len(data.contents), pointers_end)

    def _fill_block(self, block: Block, area: Area, members: list[tuple[int, Data]]) -> None:
        contents = self._image.contents
        for index, data in members:
            self.areas[index] = area
            self.offsets[index] = align_up(block.size, data.align)
            block.size = self.offsets[index] + max(data.size, 1)
            block.align = max(block.align, data.align)
            size = self._initialised_size(data)
            if size > 0:
                self._initial_bytes[index] = self._image.reserve(0, _IMAGE_ALIGNMENT)
                block.copies.append((self.offsets[index], len(contents), size))
                contents.extend(data.contents + bytes(size - len(data.contents)))

    def _prepare_relocations(self) -> None:
        """Each pointer starts as an offset into its area, and the start-up code makes it an address."""
        model = self._module.model
        contents = self._image.contents
        places: list[list[int]] = [[] for _ in range(Area.FUNCTION_SLOT + 1)]
        for symbol in self._module.symbols:
            if symbol.data is None:
                continue
            for relocation in symbol.data.relocations:
                target = relocation.symbol.index
                place = self._initial_bytes[symbol.index] + relocation.offset
                area = self.areas[target]
                value = self.offsets[target] + (0 if area is Area.FUNCTION_SLOT else relocation.addend)
                put_integer(contents, place, model.pointer_size, value, model.big_endian)
                places[area].append(place)
        for area in [Area.IMAGE, Area.HEAP, Area.FUNCTION_SLOT]:
            if places[area]:
                offset = self._image.reserve(4 * len(places[area]), 4)
                for index, place in enumerate(places[area]):
                    put_integer(contents, offset + 4 * index, 4, place, model.big_endian)
                self.fixups.append(Fixups(area, offset, len(places[area])))
