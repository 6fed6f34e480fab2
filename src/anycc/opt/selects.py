"""Replace a branch that only chooses between 1 and 0 by its test."""

from anycc.ir.cfg import make_jump, order_blocks
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import Op
from anycc.ir.types import is_float
from anycc.opt.control_flow import is_empty


def form_selects(fn: Function) -> None:
    changed = False
    for block in fn.blocks:
        if block.insts[-1].op is Op.BRANCH and _flatten(block):
            changed = True
    if changed:
        order_blocks(fn)


def _arm_end(block: Block, arm: Block) -> Block:
    """The block from which a branch's arm enters the join."""
    return arm if len(arm.preds) == 1 and is_empty(arm) else block


def _flatten(block: Block) -> bool:
    ends = [_arm_end(block, arm) for arm in block.succs]
    joins = [arm if ends[side] is block else arm.succs[0] for side, arm in enumerate(block.succs)]
    join = joins[0]
    if join is not joins[1] or len(join.preds) != 2 or len(join.phis) != 1:
        return False
    phi = join.phis[0]
    values = [phi.args[join.preds.index(end)] for end in ends]
    if is_float(phi.ty) or not all(value.op is Op.CONST and 0 <= value.imm <= 1 for value in values):
        return False
    branch = block.insts[-1]
    select = Inst(Op.SELECT, phi.ty, [branch.args[0], values[0], values[1]], 0, branch.position)
    block.insts.insert(len(block.insts) - 1, select)
    phi.args = [select, select]
    make_jump(block, block.succs[0])
    return True
