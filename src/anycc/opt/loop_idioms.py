"""Give a loop that only fills or copies memory a short cut: one FILL or COPY."""

from typing import Final

from anycc.ir.cfg import order_blocks
from anycc.ir.function import Function
from anycc.ir.ops import Op
from anycc.ir.types import SCALARS, Ty
from anycc.lib.std.intrinsics import unsigned_shr, wrap_mul
from anycc.opt.counted_loops import CountedLoop, find_counted_loops

_LEAST_BYTES: Final = 32


def shortcut_block_loops(fn: Function) -> bool:
    loops = [loop for loop in find_counted_loops(fn) if _fills_or_copies(loop)]
    for loop in loops:
        loop.begin(_LEAST_BYTES // SCALARS[loop.effects[-1].scalar].size, 1)
        length = loop.length(loop.effects[-1])
        places = [loop.lowest_address(effect) for effect in loop.effects]
        if len(places) == 2:
            loop.require_apart(loop.effects[0], loop.effects[1])
            loop.emit(Op.COPY, Ty.VOID, [places[1], places[0], length])
        else:
            byte = loop.reinterpret(loop.at_start(loop.effects[0].args[1]), Ty.I32)
            loop.emit(Op.FILL, Ty.VOID, [places[0], loop.with_const(Op.AND, byte, 0xFF), length])
        loop.end()
    if loops:
        order_blocks(fn)
    return len(loops) > 0


def _fills_or_copies(loop: CountedLoop) -> bool:
    store = loop.effects[-1]
    if loop.carried or len(loop.effects) > 2 or store.op is not Op.STORE:
        return False
    value = store.args[1]
    size = SCALARS[store.scalar].size
    step = loop.step(store.args[0])
    if abs(step) != size:
        return False
    if len(loop.effects) == 2:
        is_load = value is loop.effects[0] and SCALARS[value.scalar].size == size
        return is_load and loop.step(value.args[0]) == step
    if size == 1:
        return loop.step(value) == 0
    mask = unsigned_shr(-1, 64 - 8 * size)
    return value.op is Op.CONST and value.imm & mask == wrap_mul(value.imm & 0xFF, 0x0101010101010101) & mask
