"""The memory behind regions.

Slabs come from `malloc` and are cut into aligned chunks, so that masking an address finds its chunk and thus its
region. A region is a list of chunks, filled by bumping a pointer, and a list of large blocks, each from `malloc`
so that a growing array can move without leaving its old copy behind. A region that ends hands its chunks to a free
list in one step.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from anycc.lib.std import libc
from anycc.lib.std.memory import (
    CHECKED,
    POINTER_SIZE,
    Byte,
    Pointer,
    Site,
    Word,
    address_of,
    copy_items,
    fill_bytes,
    pointer_at,
    reinterpret,
)
from anycc.lib.std.spans import MAX_LENGTH
from anycc.lib.std.traps import out_of_memory, trap

_CHUNK_SIZE: Final = 1 << 16
_LARGE: Final = _CHUNK_SIZE // 8  # More than this gets a block of its own.
_FIRST_SLAB_SIZE: Final = 1 << 20
_LARGEST_SLAB_SIZE: Final = 1 << 28
_LEAST_HUGE_SLAB: Final = 1 << 26  # Huge pages can be slow to come by, and pay only in a heap this large.
_POISON: Final = 0xDD  # Fills freed memory in a checked build; as an address it is not mapped.

# The room kept for each of the headers below.
_CHUNK_HEADER_SIZE: Final = 2 * POINTER_SIZE
_BLOCK_HEADER_SIZE: Final = 4 * POINTER_SIZE
_REGION_SIZE: Final = 8 * POINTER_SIZE


@dataclass(eq=False)
class _Slab:
    """Stands just below `start`."""

    start: Word
    end: Word
    older: _Slab | None


@dataclass(eq=False)
class _Chunk:
    owner: Region | None  # Only a checked build clears it when the chunk is freed.
    link: _Chunk | None


@dataclass(eq=False)
class _Block:
    newer: _Block | None
    older: _Block | None
    size: Word


@dataclass(eq=False)
class Region:
    """Lives in its own oldest chunk."""

    next: Word  # `next` and `limit` are in `_HEAP` while this is the current region.
    limit: Word
    chunks: _Chunk  # Newest first.
    blocks: _Block | None
    outer: Region | None  # The innermost region when this one began.
    resume: Region | None  # The current region when this one began.
    depth: Word


@dataclass(eq=False)
class _Heap:
    next: Word = 0
    limit: Word = 0
    current: Region | None = None  # Where allocation happens.
    innermost: Region | None = None
    root: Region | None = None
    free_chunks: _Chunk | None = None
    slabs: _Slab | None = None
    untouched: Word = 0  # The newest slab has never been used from here on.


_HEAP: Final = _Heap()


def allocate(size: int) -> Pointer[Byte]:
    """Uninitialised memory in the current region, aligned to 8."""
    start = _HEAP.next
    end = start + (size + 7 & -8)
    if size > _LARGE or end > _HEAP.limit:
        return _allocate_slowly(size)
    _HEAP.next = end
    return pointer_at(start)


def _allocate_slowly(size: int) -> Pointer[Byte]:
    region = reinterpret(Region, _HEAP.current)
    if size > _LARGE:
        return _resize_block(region, None, size)
    chunk = _take_chunk()
    chunk.owner = region
    chunk.link = region.chunks
    region.chunks = chunk
    start = address_of(chunk) + _CHUNK_HEADER_SIZE
    _HEAP.next = start + (size + 7 & -8)
    _HEAP.limit = address_of(chunk) + _CHUNK_SIZE
    return pointer_at(start)


def reallocate(owner: int, old: Pointer[Byte], old_size: int, new_size: int) -> Pointer[Byte]:
    """Move the array of the container at the address `owner` to a larger one in the container's region."""
    region = region_at(owner)
    if region is None:  # A constant, whose array may be static data too.
        region = root_region()
    elif old_size > _LARGE:
        return _resize_block(region, reinterpret(_Block, old + -_BLOCK_HEADER_SIZE), new_size)
    previous = switch_to(region)
    if address_of(old) + (old_size + 7 & -8) == _HEAP.next:
        _HEAP.next = address_of(old)  # The newest allocation can grow where it is.
    new = allocate(new_size)
    switch_to(previous)
    if old_size != 0 and address_of(new) != address_of(old):
        copy_items(new, old, old_size)
    return new


def _resize_block(region: Region, old: _Block | None, size: int) -> Pointer[Byte]:
    if size > MAX_LENGTH - _BLOCK_HEADER_SIZE:
        out_of_memory()
    memory = libc.realloc(reinterpret(Pointer[Byte], old), _BLOCK_HEADER_SIZE + size)
    if address_of(memory) == 0:
        out_of_memory()
    block = reinterpret(_Block, memory)
    block.size = size
    if old is None:
        block.newer = None
        block.older = region.blocks
    newer = block.newer
    older = block.older
    if newer is None:
        region.blocks = block
    else:
        newer.older = block
    if older is not None:
        older.newer = block
    return memory + _BLOCK_HEADER_SIZE


def _take_chunk() -> _Chunk:
    chunk = _HEAP.free_chunks
    if chunk is not None:
        _HEAP.free_chunks = chunk.link
        return chunk
    slab = _HEAP.slabs
    if slab is None:
        _add_slab(_FIRST_SLAB_SIZE)
    elif _HEAP.untouched == slab.end:
        _add_slab(min(2 * (slab.end - slab.start), _LARGEST_SLAB_SIZE))
    _HEAP.untouched += _CHUNK_SIZE
    return _chunk_at(_HEAP.untouched - _CHUNK_SIZE)


def _add_slab(size: int) -> None:
    """Slabs double so that `region_at` has few to search. Their pages cost nothing until they are used."""
    header_size = 4 * POINTER_SIZE
    memory = address_of(libc.malloc(header_size + _CHUNK_SIZE + size))
    if memory == 0:
        if size <= _FIRST_SLAB_SIZE:
            out_of_memory()
        _add_slab(size >> 1)
        return
    start = memory + header_size + _CHUNK_SIZE - 1 & -_CHUNK_SIZE
    if libc.ON_LINUX and size >= _LEAST_HUGE_SLAB:
        libc.madvise(pointer_at(start), size, libc.MADV_HUGEPAGE)
    slab = reinterpret(_Slab, pointer_at(start - header_size))
    slab.start = start
    slab.end = start + size
    slab.older = _HEAP.slabs
    _HEAP.slabs = slab
    _HEAP.untouched = start


def _chunk_at(address: int) -> _Chunk:
    return reinterpret(_Chunk, pointer_at(address & -_CHUNK_SIZE))


def _is_in_chunk(address: int) -> bool:
    if address ^ _HEAP.limit - 1 < _CHUNK_SIZE:
        return True
    slab = _HEAP.slabs
    while slab is not None:
        if slab.start <= address < slab.end:
            return True
        slab = slab.older
    return False


def region_at(address: int) -> Region | None:
    """The region of an object or a container; None for a constant."""
    return _chunk_at(address).owner if _is_in_chunk(address) else None


def root_region() -> Region:
    return reinterpret(Region, _HEAP.root)


def switch_to(region: Region) -> Region:
    """Make `region` the current one, and return the one that was."""
    previous = reinterpret(Region, _HEAP.current)
    if previous is not region:
        previous.next = _HEAP.next
        previous.limit = _HEAP.limit
        _HEAP.next = region.next
        _HEAP.limit = region.limit
        _HEAP.current = region
    return previous


def begin_region() -> Region:
    """Start a region and make it current. The first one is the root, which never ends."""
    chunk = _take_chunk()
    region = reinterpret(Region, pointer_at(address_of(chunk) + _CHUNK_HEADER_SIZE))
    chunk.owner = region
    chunk.link = None
    outer = _HEAP.innermost
    region.next = address_of(region) + _REGION_SIZE
    region.limit = address_of(chunk) + _CHUNK_SIZE
    region.chunks = chunk
    region.blocks = None
    region.outer = outer
    region.resume = _HEAP.current
    _HEAP.innermost = region
    if outer is None:
        region.depth = 0
        _HEAP.root = region
        _HEAP.current = region
        _HEAP.next = region.next
        _HEAP.limit = region.limit
    else:
        region.depth = outer.depth + 1
        switch_to(region)
    return region


def _leave_innermost() -> Region:
    region = reinterpret(Region, _HEAP.innermost)
    switch_to(reinterpret(Region, region.resume))
    _HEAP.innermost = region.outer
    return region


def free_region() -> None:
    """End the innermost region and free all that it holds."""
    region = _leave_innermost()
    block = region.blocks
    while block is not None:
        freed = block
        block = block.older
        if CHECKED:
            fill_bytes(reinterpret(Pointer[Byte], freed) + _BLOCK_HEADER_SIZE, _POISON, freed.size)
        libc.free(reinterpret(Pointer[Byte], freed))
    newest = region.chunks
    if CHECKED:
        _poison(newest, region.next)
    _chunk_at(address_of(region)).link = _HEAP.free_chunks
    _HEAP.free_chunks = newest


def _poison(newest: _Chunk, used_up_to: int) -> None:
    chunk: _Chunk | None = newest
    while chunk is not None:
        start = address_of(chunk) + _CHUNK_HEADER_SIZE
        end = used_up_to if _chunk_at(used_up_to - 1) is chunk else address_of(chunk) + _CHUNK_SIZE
        fill_bytes(pointer_at(start), _POISON, end - start)
        chunk.owner = None
        chunk = chunk.link


def merge_region() -> None:
    """End the innermost region, but give what it holds to the region around it."""
    region = _leave_innermost()
    outer = reinterpret(Region, region.outer)
    chunk: _Chunk | None = region.chunks
    while chunk is not None:
        chunk.owner = outer
        chunk = chunk.link
    _chunk_at(address_of(region)).link = outer.chunks
    outer.chunks = region.chunks
    block = region.blocks
    while block is not None:
        moved = block
        block = block.older
        moved.newer = None
        moved.older = outer.blocks
        if outer.blocks is not None:
            outer.blocks.newer = moved
        outer.blocks = moved


def check_store(holder: object, reference: object, site: Site) -> None:
    """The checked build's barrier: trap if `holder` would outlive the `reference` that is being stored in it."""
    address = address_of(reference)
    if address == 0:
        return
    depth = _depth_at(address_of(holder), site)
    escapes = _depth_at(address, site) > depth if _is_in_chunk(address) else _is_block_deeper_than(address, depth)
    if escapes:
        trap("a reference would outlive its region", site)


def _depth_at(address: int, site: Site) -> int:
    if not _is_in_chunk(address):
        return 0
    region = _chunk_at(address).owner
    if region is None:
        trap("use of an object whose region has ended", site)
    return region.depth


def _is_block_deeper_than(address: int, depth: int) -> bool:
    region = _HEAP.innermost
    while region is not None and region.depth > depth:
        block = region.blocks
        while block is not None:
            if address_of(block) + _BLOCK_HEADER_SIZE == address:
                return True
            block = block.older
        region = region.outer
    return False
