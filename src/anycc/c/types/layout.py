"""Where the members of a struct or union go, as gcc places them on System V targets."""

from dataclasses import dataclass

from anycc.c.types.model import UNKNOWN, Field, Record


@dataclass(frozen=True)
class Packing:
    """What attributes and `#pragma pack` ask of a whole record. Zero asks for nothing."""

    packed: bool
    requested_align: int
    pragma_limit: int


def align_up(value: int, align: int) -> int:
    return (value + align - 1) // align * align


def lay_out(record: Record, packing: Packing, max_size: int) -> bool:
    """Place every field and complete the record's type. False means that it outgrew `max_size`."""
    end = 0  # In bits, as is every position here.
    align = max(packing.requested_align, 1)
    fits = True
    for member in record.fields:
        start = 0 if record.is_union else end
        if member.is_bit_field():
            start = _place_bit_field(member, start, packing)
            size = member.width
        else:
            member.align = _alignment(member, packing)
            start = align_up(start, member.align * 8)
            size = 0 if member.type.size == UNKNOWN else member.type.size * 8
        member.offset = start // 8
        member.bit = start % 8
        if not member.is_padding():
            align = max(align, member.align)
        if start + size > max_size * 8:
            fits = False
        else:
            end = max(end, start + size)
    record.type.size = align_up(end, align * 8) // 8
    record.type.align = align
    _choose_windows(record)
    record.finish()
    return fits


def _alignment(member: Field, packing: Packing) -> int:
    natural = 1 if packing.packed or member.packed else member.type.align
    align = max(natural, member.requested_align)
    return min(align, packing.pragma_limit) if packing.pragma_limit != 0 else align


def _place_bit_field(member: Field, start: int, packing: Packing) -> int:
    unit = member.type.align * 8
    if member.width == 0:
        return align_up(start, max(unit, member.requested_align * 8))
    limit = packing.pragma_limit
    if member.requested_align != 0:
        start = align_up(start, 8 * (min(member.requested_align, limit) if limit != 0 else member.requested_align))
    if limit != 0:
        # The pragma overrides `packed` here, and lets a bit-field straddle its units.
        member.align = min(max(member.type.align, member.requested_align), limit)
        return start
    member.align = _alignment(member, packing)
    straddles = start % unit + member.width > member.type.size * 8
    return align_up(start, unit) if straddles and not (packing.packed or member.packed) else start


def _choose_windows(record: Record) -> None:
    """Choose the bytes through which each bit-field is reached.

    A window may cover adjacent bit-fields and padding, but no other member: that is a separate memory location,
    which another thread may be writing (C17 3.14).
    """
    run: list[Field] = []
    for member in record.fields:
        if member.width > 0:
            run.append(member)
        elif not record.is_union:
            _choose_run_windows(run, member.offset)
            run.clear()
    _choose_run_windows(run, record.type.size)


def _choose_run_windows(run: list[Field], run_end: int) -> None:
    for member in run:
        needed = (member.bit + member.width + 7) // 8
        member.window_size = needed
        for size in [8, 4, 2, 1]:
            before = member.offset % size
            start = member.offset - before
            if before + needed <= size and start >= run[0].offset and start + size <= run_end:
                member.window = before
                member.window_size = size
                if size <= member.align:  # Neighbours share it, as a wider load would wait long for a narrower store.
                    break
