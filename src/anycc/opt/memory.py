"""What is known about memory: which accesses may overlap, and what constant data holds.

Types say nothing here, so code that breaks C's aliasing rule runs as it was written.
"""

from typing import Final

from anycc.ir.fold import as_loaded
from anycc.ir.function import Function, Inst
from anycc.ir.module import NO_EFFECTS, NO_WRITES, Data, Linkage, Symbol
from anycc.ir.ops import VOLATILE, Op
from anycc.ir.types import SCALARS, Scalar
from anycc.support.binary import get_integer

_MAX_ADDITIONS: Final = 3


def is_plain_access(inst: Inst) -> bool:
    return Op.LOAD <= inst.op <= Op.STORE and not inst.flags & VOLATILE


def writes_memory(inst: Inst) -> bool:
    op = inst.op
    if op is Op.CALL:
        return inst.symbol is None or not inst.symbol.flags & (NO_EFFECTS | NO_WRITES)
    return Op.STORE <= op <= Op.CALL_INDIRECT and op is not Op.ALLOCA


def object_of(address: Inst) -> Inst | None:
    """The slot or symbol that an address points into, if its arithmetic shows one."""
    for _ in range(_MAX_ADDITIONS):
        if address.op is not Op.ADD:
            break
        address = address.args[0]
    return address if address.op is Op.SLOT or address.op is Op.ADDRESS else None


def may_overlap(first: Inst, second: Inst) -> bool:
    """Of two loads or stores."""
    a = first.args[0]
    b = second.args[0]
    if a is b:
        return (
            first.imm < second.imm + SCALARS[second.scalar].size and second.imm < first.imm + SCALARS[first.scalar].size
        )
    one = object_of(a)
    other = object_of(b) if one is not None else None
    if one is None or other is None:
        # A frame did not exist yet when its parameters were made.
        return not ((a.op is Op.SLOT and b.op is Op.PARAM) or (a.op is Op.PARAM and b.op is Op.SLOT))
    if one.op is Op.SLOT or other.op is Op.SLOT:
        return one is other
    if one.symbol is other.symbol or (a is not one and b is not other):
        return True
    # Before the link, a name that is not defined here may be an alias of another.
    return one.symbol is None or one.symbol.data is None or other.symbol is None or other.symbol.data is None


def constant_data(symbol: Symbol | None) -> Data | None:
    if symbol is None or symbol.data is None or symbol.linkage is Linkage.WEAK:
        return None
    return symbol.data if symbol.data.read_only else None


def read_constant(fn: Function, data: Data, offset: int, scalar: Scalar) -> Inst | None:
    size = SCALARS[scalar].size
    if offset < 0 or offset + size > data.size:
        return None
    model = fn.module.model
    relocations = data.relocations
    low = 0
    high = len(relocations)
    while low < high:
        middle = (low + high) >> 1
        if relocations[middle].offset + model.pointer_size <= offset:
            low = middle + 1
        else:
            high = middle
    if low < len(relocations) and relocations[low].offset < offset + size:
        pointer = relocations[low]
        is_whole = pointer.offset == offset and size == model.pointer_size and SCALARS[scalar].ty is fn.pointer
        return fn.address(pointer.symbol, pointer.addend) if is_whole else None
    return fn.const(SCALARS[scalar].ty, as_loaded(scalar, get_integer(data.contents, offset, size, model.big_endian)))
