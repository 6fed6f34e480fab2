"""Switch on the index into a constant table, rather than on what is loaded from it.

`goto *labels[opcode]` is such a switch, since a label's address is a small number.
"""

from typing import Final

from anycc.ir.fold import wrap
from anycc.ir.function import Block, Function, Inst, SwitchTable
from anycc.ir.ops import VOLATILE, Op
from anycc.ir.types import SCALARS
from anycc.opt.bits import has_constant
from anycc.opt.memory import constant_data, read_constant

_MAX_ENTRIES: Final = 1024
_MAX_ENTRIES_PER_CASE: Final = 4


def switch_on_indices(fn: Function) -> bool:
    changed = False
    for block in fn.blocks:
        table = block.insts[-1].table
        if table is not None:
            _see_through_table(fn, block, table)
            changed = changed or block.insts[-1].table is not table
    return changed


def _see_through_table(fn: Function, block: Block, table: SwitchTable) -> None:
    switch = block.insts[-1]
    value = switch.args[0]
    load = value.args[0] if value.op is Op.TRUNC else value
    if load.op is not Op.LOAD or load.flags & VOLATILE or load.args[0].op is not Op.ADD:
        return
    base = load.args[0].args[0]
    index = load.args[0].args[1]
    data = constant_data(base.symbol) if base.op is Op.ADDRESS else None
    size = SCALARS[load.scalar].size
    if data is None or base.imm + load.imm != 0:
        return
    count = data.size // size
    if count > min(_MAX_ENTRIES, _MAX_ENTRIES_PER_CASE * len(table.values)):
        return
    if size > 1:
        if not has_constant(index, Op.SHL) or index.args[1].imm > 3 or 1 << index.args[1].imm != size:
            return
        index = index.args[0]
    target_of = {case: table.targets[place] for place, case in enumerate(table.values)}
    direct = SwitchTable([], [])
    for entry in range(count):
        constant: Inst | None = read_constant(fn, data, entry * size, load.scalar)
        if constant is None or constant.op is not Op.CONST:
            return
        target = target_of.get(wrap(value.ty, constant.imm), 0)
        if target:
            direct.values.append(entry)
            direct.targets.append(target)
    # Every successor keeps a case, so the edges stand as they are.
    if len(set(direct.targets)) == len(block.succs) - 1:
        switch.args[0] = index.args[0] if index.op is Op.SEXT or index.op is Op.ZEXT else index
        switch.table = direct
