"""Remove what no effect depends on, cycles of phis included."""

from anycc.ir.function import Block, Function, Inst
from anycc.ir.module import NO_EFFECTS
from anycc.ir.ops import CAUGHT, OPS, VOLATILE, Op


def has_effect(inst: Inst) -> bool:
    op = inst.op
    if op is Op.LOAD:
        return inst.flags & VOLATILE != 0
    if op is Op.CALL:
        return inst.symbol is None or not inst.symbol.flags & NO_EFFECTS or inst.flags & CAUGHT != 0
    return not OPS[op].pure and op is not Op.ALLOCA


def remove_dead_code(fn: Function) -> bool:
    live = [False] * fn.number()
    # Going backwards meets every use before its definition, but for those in the phis of loops.
    late: list[Inst] = []
    doubtful: list[Block] = []
    for block in reversed(fn.blocks):
        unproven = len(block.phis) + len(block.insts)
        for inst in reversed(block.insts):
            if live[inst.id] or (inst.op >= Op.LOAD and has_effect(inst)):
                live[inst.id] = True
                unproven -= 1
                for arg in inst.args:
                    if arg.id >= 0:
                        live[arg.id] = True
        for phi in block.phis:
            if live[phi.id]:
                late.append(phi)
                unproven -= 1
        if unproven:
            doubtful.append(block)
        while late:
            for arg in late.pop().args:
                if arg.id >= 0 and not live[arg.id]:
                    live[arg.id] = True
                    if arg.home >= block.index:
                        late.append(arg)
    for block in doubtful:
        _keep_live(block.phis, live)
        _keep_live(block.insts, live)
    _keep_live(fn.slots, live)
    return live.count(False) > live[: len(fn.params)].count(False)


def _keep_live(values: list[Inst], live: list[bool]) -> None:
    """In place, so that a block's list stays beside it in memory."""
    kept = 0
    for value in values:
        if live[value.id]:
            values[kept] = value
            kept += 1
    del values[kept:]


def count_uses(fn: Function) -> list[int]:
    """Numbers the function, and gives the uses by `id`."""
    uses = [0] * fn.number()
    for block in fn.blocks:
        for insts in [block.phis, block.insts]:
            for inst in insts:
                for arg in inst.args:
                    if arg.id >= 0:
                        uses[arg.id] += 1
    return uses
