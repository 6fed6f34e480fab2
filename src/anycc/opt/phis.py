"""Phis that choose nothing."""

from anycc.ir.function import Function, Inst, resolve_operands
from anycc.ir.ops import Op, is_leaf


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


def remove_trivial_phis(fn: Function) -> bool:
    """Returns whether any went. The caller applies the forwards."""
    removed = False
    changed = True
    while changed:
        changed = False
        for block in fn.blocks:
            if block.phis:
                for phi in block.phis:
                    resolve_operands(phi)
                    phi.forward = only_value(phi)
                kept = [phi for phi in block.phis if phi.forward is None]
                if len(kept) < len(block.phis):
                    block.phis = kept
                    changed = True
        removed = removed or changed
    return removed
