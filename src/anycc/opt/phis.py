"""Phis that choose nothing, or only pass a choice on."""

from typing import Final

from anycc.ir.cfg import order_blocks
from anycc.ir.function import Block, Function, Inst, resolve_operands
from anycc.ir.ops import Op, is_leaf
from anycc.opt.dead_code import count_uses

_MAX_MERGED_PREDS: Final = 16


def only_value(phi: Inst) -> Inst | None:
    """The one value that a phi can have. UNDEF agrees only with a leaf, as no other value is sure to dominate."""
    value: Inst | None = None
    undef: Inst | None = None
    for arg in phi.args:
        if arg.op is Op.UNDEF:
            undef = arg
        elif arg is not phi and arg is not value:
            if value is not None:
                return None
            value = arg
    if value is None:
        return undef
    return value if undef is None or is_leaf(value.op) else None


def remove_trivial_phis(blocks: list[Block]) -> bool:
    """Returns whether any went. The caller applies the forwards."""
    removed = False
    changed = True
    while changed:
        changed = False
        for block in blocks:
            for phi in block.phis:
                resolve_operands(phi)
                phi.forward = only_value(phi)
            if any(phi.forward is not None for phi in block.phis):
                block.phis = [phi for phi in block.phis if phi.forward is None]
                changed = True
        removed = removed or changed
    return removed


def merge_phi_blocks(fn: Function) -> bool:
    """Fold a block of nothing but phis into its successor's phis, as nested returns and `?:` leave them.

    Jump threading then sees the constants that came through it.
    """
    candidates = [block for block in fn.blocks if block.phis and len(block.insts) == 1 and len(block.succs) == 1]
    if not candidates:
        return False
    uses = count_uses(fn)
    changed = False
    for block in candidates:
        target = block.succs[0]
        if target.index > block.index and all(pred.index < block.index for pred in block.preds):
            changed = _merge_into(block, target, uses) or changed
    if changed:
        order_blocks(fn)
    return changed


def _merge_into(block: Block, target: Block, uses: list[int]) -> bool:
    if len(block.preds) > _MAX_MERGED_PREDS or any(target in pred.succs for pred in block.preds):
        return False
    through = target.preds.index(block)
    passed = [phi.args[through] for phi in target.phis]
    if any(uses[phi.id] != passed.count(phi) for phi in block.phis):
        return False
    for place, pred in enumerate(block.preds):
        pred.succs[pred.succs.index(block)] = target
        target.preds.append(pred)
        for index, value in enumerate(passed):
            arriving = value.args[place] if value in block.phis else value
            target.phis[index].args.append(arriving)
            if arriving.id >= 0:
                uses[arriving.id] += 1
    for phi in block.phis:
        for arg in phi.args:
            if arg.id >= 0:
                uses[arg.id] -= 1
    block.preds = []
    return True
