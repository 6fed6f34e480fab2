"""What happens when execution reaches the definition of an automatic variable."""

from anycc.c.lower import places, values
from anycc.c.lower.frame import MAX_SLOT_ALIGN, Frame
from anycc.c.tree import Contents, Name, StringLiteral, Variable
from anycc.ir.function import Block, Inst
from anycc.ir.ops import UNALIGNED, Op
from anycc.ir.types import Ty


def define(frame: Frame, variable: Variable) -> None:
    builder = frame.builder
    dynamic_size = variable.type.dynamic_size
    if dynamic_size is not None:
        size = values.value(frame, Name(dynamic_size.type, variable.location, dynamic_size))
        _allocate(frame, variable, size)
        if variable.contents is not None:
            builder.emit(Op.FILL, Ty.VOID, [frame.address(variable), builder.i32(0), size])
    elif variable.value is not None and variable.type.in_register:
        assign(frame, variable, values.value(frame, variable.value))
    elif variable.value is not None:
        values.compute_into(frame, variable.value, frame.address(variable))
    elif variable.contents is not None:
        _fill(frame, variable, variable.contents)


def assign(frame: Frame, variable: Variable, value: Inst) -> None:
    register = frame.register(variable)
    if register is not None:
        frame.builder.set(register, value)
    else:
        places.write(frame, places.at_address(variable.type, frame.address(variable), 0), value)


def _allocate(frame: Frame, variable: Variable, size: Inst) -> None:
    """Stack space lasts until the function returns, so a definition in a loop reuses what it got before."""
    builder = frame.builder
    pointer = frame.array_pointer(variable)
    capacity = frame.variable_set_to_zero()
    grow = Block()
    done = Block()
    builder.branch(builder.binary(Op.ULT, size, builder.get(capacity)), done, grow)
    builder.enter(grow)
    larger = builder.binary(Op.ADD, builder.offset(size, 1), builder.get(capacity))
    builder.set(capacity, larger)
    align = variable.align()
    if align <= MAX_SLOT_ALIGN:
        builder.set(pointer, builder.emit(Op.ALLOCA, builder.pointer, [larger]))
    else:
        builder.set(
            pointer, frame.aligned(builder.emit(Op.ALLOCA, builder.pointer, [builder.offset(larger, align)]), align)
        )
    builder.continue_in(done)


def _fill(frame: Frame, variable: Variable, contents: Contents) -> None:
    builder = frame.builder
    address = frame.address(variable)
    if not _stores_cover(contents):
        _copy_padded(frame, address, bytes(contents.image), contents.size)
    for store in contents.stores:
        value = store.value
        if isinstance(value, StringLiteral):
            _copy_padded(frame, builder.offset(address, store.offset), value.data, value.type.size)
            continue
        place = places.at_address(value.type.unqualified, address, store.offset)
        place.bit_field = store.bit_field
        if store.offset % value.type.plain.align != 0 or variable.align() < value.type.plain.align:
            place.flags |= UNALIGNED
        places.write(frame, place, values.value(frame, value))


def _stores_cover(contents: Contents) -> bool:
    end = 0
    for store in contents.stores:
        if store.offset != end or store.bit_field is not None:
            return False
        end += store.value.type.size
    return end == contents.size


def _copy_padded(frame: Frame, address: Inst, data: bytes, size: int) -> None:
    builder = frame.builder
    used = len(data)
    while used > 0 and data[used - 1] == 0:
        used -= 1
    # A short tail of zeros costs less to copy than to fill.
    copied = size if used > 0 and size - used <= 32 else used
    if copied > 0:
        builder.copy(address, builder.address(frame.symbols.constant(".image", data[:used], copied, 8)), copied)
    if copied < size:
        builder.zero(builder.offset(address, copied), size - copied)
