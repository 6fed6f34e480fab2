"""Replace a switch that only picks constants by loads from tables, as its jump would be hard to predict."""

from dataclasses import dataclass
from typing import Final

from anycc.ir.cfg import end_with_jump, make_jump, order_blocks
from anycc.ir.function import Block, Function, Inst, SwitchTable
from anycc.ir.module import Data, Relocation, Symbol
from anycc.ir.ops import Op
from anycc.ir.types import TYPES, Ty
from anycc.lib.std.intrinsics import unsigned_less, wrap_sub
from anycc.lib.std.regions import region_of
from anycc.opt.emitter import Emitter
from anycc.support.binary import put_integer

_LEAST_SUCCESSORS: Final = 4
_MAX_ENTRIES_PER_CASE: Final = 4
_MAX_TABLES: Final = 4


@dataclass(eq=False, slots=True)
class _Outcome:
    """Where a case leads without doing anything, and the values that it brings. With no `join`, it returns."""

    join: Block | None
    values: list[Inst]


def make_switch_tables(fn: Function) -> bool:
    changed = False
    for block in fn.blocks:
        table = block.insts[-1].table
        if table is not None and len(block.succs) >= _LEAST_SUCCESSORS:
            changed = _convert(fn, block, table) or changed
    if changed:
        order_blocks(fn)
    return changed


def _outcome(block: Block, succ: Block, edges: dict[Block, dict[Block, int]]) -> _Outcome:
    """`edges` keeps the places of each join's predecessors, as there may be thousands."""
    last = succ.insts[-1]
    if len(succ.insts) == 1 and not succ.phis and last.op is Op.RETURN:
        return _Outcome(None, last.args)
    is_empty = len(succ.insts) == 1 and not succ.phis and last.op is Op.JUMP
    join = succ.succs[0] if is_empty else succ
    if join not in edges:
        edges[join] = {pred: place for place, pred in enumerate(join.preds)}
    edge = edges[join][succ if is_empty else block]
    return _Outcome(join, [phi.args[edge] for phi in join.phis])


def _convert(fn: Function, block: Block, table: SwitchTable) -> bool:
    low = table.values[0]
    span = wrap_sub(table.values[-1], low)
    if not unsigned_less(span, _MAX_ENTRIES_PER_CASE * len(table.values)):
        return False
    edges: dict[Block, dict[Block, int]] = {}
    outcomes = [_outcome(block, succ, edges) for succ in block.succs]
    rows = [outcomes[0]] * (span + 1)
    for case, target in zip(table.values, table.targets, strict=True):
        rows[case - low] = outcomes[target]
    first = rows[0]
    if any(row.join is not first.join or len(row.values) != len(first.values) for row in rows):
        return False
    varying = [at for at, value in enumerate(first.values) if any(row.values[at] is not value for row in rows)]
    if len(varying) > _MAX_TABLES or any(row.values[at].op > Op.ADDRESS for at in varying for row in rows):
        return False
    _replace(fn, block, low, rows, varying)
    return True


def _replace(fn: Function, block: Block, low: int, rows: list[_Outcome], varying: list[int]) -> None:
    """`rows` are for the values from `low` up, and differ in the places `varying`."""
    first = rows[0]
    switch = block.insts[-1]
    emitter = Emitter(fn)
    emitter.position = switch.position
    index = emitter.with_const(Op.SUB, switch.args[0], low)
    is_inside = emitter.with_const(Op.ULE, index, len(rows) - 1)
    default = block.succs[0]
    make_jump(block, default)
    block.insts[-1:] = emitter.out
    lookup = Block()
    # The default keeps its edge, with its place among the predecessors.
    block.succs = [lookup, default]
    lookup.preds.append(block)
    block.insts.append(Inst(Op.BRANCH, Ty.VOID, [is_inside], 0, switch.position))

    emitter.out = lookup.insts
    values = list(first.values)
    for at in varying:
        values[at] = _look_up(emitter, [row.values[at] for row in rows], index)
    if first.join is None:
        emitter.emit(Op.RETURN, Ty.VOID, values)
    else:
        end_with_jump(lookup, first.join)
        for phi, value in zip(first.join.phis, values, strict=True):
            phi.args.append(value)


def _look_up(emitter: Emitter, entries: list[Inst], index: Inst) -> Inst:
    fn = emitter.fn
    info = TYPES[entries[0].ty]
    offset = emitter.with_const(Op.MUL, emitter.resize(index, fn.pointer), info.bits // 8)
    return emitter.load(info.scalar, emitter.binary(Op.ADD, fn.address(_add_table(fn, entries)), offset), 0)


def _add_table(fn: Function, entries: list[Inst]) -> Symbol:
    module = fn.module
    size = TYPES[entries[0].ty].bits // 8
    symbol = module.add_local(f"switch.{len(module.symbols)}")
    with region_of(module):
        contents = bytearray(size * len(entries))
        relocations: list[Relocation] = []
        for place, entry in enumerate(entries):
            if entry.symbol is None:
                put_integer(contents, place * size, size, entry.imm, module.model.big_endian)
            else:
                relocations.append(Relocation(place * size, entry.symbol, entry.imm))
        symbol.data = Data(len(contents), size, bytes(contents), relocations, read_only=True)
    return symbol
