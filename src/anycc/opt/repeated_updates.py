"""Spare a float's trip through memory in `c[i][j] += ...`, where the address is loaded again in every round.

The store might change that address, for all that is known. But it hardly ever does: so each round compares the
address with the last round's, and if they are equal takes the value that it stored there.
"""

from typing import Final

from anycc.ir.cfg import end_with_branch, end_with_jump, move_successors, order_blocks
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import LIKELY, OPS, Op
from anycc.ir.types import Ty, is_float
from anycc.opt.duplication import copy_inst
from anycc.opt.memory import is_plain_access

_LARGEST_LOOP: Final = 80


def forward_repeated_updates(fn: Function) -> bool:
    changed = False
    for block in list(fn.blocks):
        if len(block.preds) == 2 and block in block.preds and len(block.insts) <= _LARGEST_LOOP:
            changed = _forward(fn, block) or changed
    if changed:
        order_blocks(fn)
        fn.apply_forwards()
    return changed


def _forward(fn: Function, block: Block) -> bool:
    effects = [inst for inst in block.insts[:-1] if not OPS[inst.op].pure]
    stores = [inst for inst in effects if inst.op is Op.STORE]
    if len(stores) != 1 or not is_float(stores[0].args[1].ty) or not all(is_plain_access(inst) for inst in effects):
        return False
    store = stores[0]
    address = store.args[0]
    loads = [
        inst
        for inst in effects[: effects.index(store)]
        if inst.args[0] is address and inst.imm == store.imm and inst.scalar is store.scalar
    ]
    if len(loads) != 1 or address in _moving_values(block):
        return False
    load = loads[0]
    # The first round must differ, and no access can be at the very end of the address space.
    never = fn.const(address.ty, -1 - store.imm)
    back = block.preds.index(block)
    last_address = Inst(Op.PHI, address.ty, [address if edge == back else never for edge in range(2)])
    last_value = Inst(Op.PHI, load.ty, [store.args[1] if edge == back else fn.const(load.ty, 0) for edge in range(2)])
    block.phis.extend([last_address, last_value])

    place = block.insts.index(load)
    rest = Block()
    rest.insts = block.insts[place + 1 :]
    move_successors(block, rest)
    test = Inst(Op.EQ, Ty.I32, [address, last_address], 0, load.position)
    block.insts[place:] = [test]
    fetch = Block()
    fetch.insts.append(copy_inst(load, [address]))
    end_with_branch(block, test, rest, fetch, LIKELY, load.position)
    end_with_jump(fetch, rest)
    load.forward = Inst(Op.PHI, load.ty, [last_value, fetch.insts[0]])
    rest.phis.append(load.forward)
    fn.blocks.extend([fetch, rest])
    return True


def _moving_values(block: Block) -> set[Inst]:
    """Those that depend on a phi."""
    moving = set(block.phis)
    for inst in block.insts:
        if any(arg in moving for arg in inst.args):
            moving.add(inst)
    return moving
