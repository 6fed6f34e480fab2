"""Replace a branch that only chooses a value by a SELECT.

A choice between 1 and 0 is just the test. Otherwise this pays only in a loop, where the JIT makes no conditional
moves of its own, and only for a test on loaded data, which the processor may well mispredict.
"""

from typing import Final

from anycc.ir.cfg import make_jump, order_blocks
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import OPS, Op
from anycc.ir.types import is_float
from anycc.opt.loops import Loops

_MAX_SPECULATED: Final = 2  # instructions of both arms, which will now always run
_MAX_SELECTS: Final = 1
_MAX_TEST_DEPTH: Final = 4


def form_selects(fn: Function) -> None:
    if len(fn.blocks) < 3:
        return
    fn.number()
    loops = Loops(fn)
    changed = False
    for block in reversed(fn.blocks):
        if block.insts[-1].op is Op.BRANCH and _flatten(block, loops.depth(block) > 0):
            changed = True
    if changed:
        order_blocks(fn)


def _arm_end(block: Block, arm: Block) -> Block:
    """The block from which a branch's arm enters the join."""
    if len(arm.preds) != 1 or len(arm.succs) != 1 or arm.phis or len(arm.insts) > _MAX_SPECULATED + 1:
        return block
    return arm if all(OPS[inst.op].pure and not OPS[inst.op].may_trap for inst in arm.insts[:-1]) else block


def _flatten(block: Block, in_loop: bool) -> bool:
    ends = [_arm_end(block, arm) for arm in block.succs]
    joins = [arm if ends[side] is block else arm.succs[0] for side, arm in enumerate(block.succs)]
    join = joins[0]
    if join is not joins[1]:
        return False
    places = [join.preds.index(end) for end in ends]
    choices = [phi for phi in join.phis if phi.args[places[0]] is not phi.args[places[1]]]
    speculated = [inst for end in ends if end is not block for inst in end.insts[:-1]]
    if not 0 < len(choices) <= _MAX_SELECTS or any(is_float(phi.ty) for phi in choices):
        return False
    branch = block.insts[-1]
    is_test = all(_is_bit(phi.args[place]) for phi in choices for place in places) and len(join.preds) == 2
    may_mispredict = in_loop and not branch.imm and _depends_on_memory(branch.args[0], _MAX_TEST_DEPTH)
    if not is_test and not (may_mispredict and len(speculated) <= _MAX_SPECULATED):
        return False
    block.insts.pop()
    block.insts.extend(speculated)
    for phi in choices:
        select = Inst(Op.SELECT, phi.ty, [branch.args[0], phi.args[places[0]], phi.args[places[1]]], 0, branch.position)
        block.insts.append(select)
        for place in places:
            phi.args[place] = select
    block.insts.append(branch)
    for end in ends:
        if end is not block:
            end.insts = end.insts[-1:]
    make_jump(block, block.succs[0])
    return True


def _is_bit(value: Inst) -> bool:
    return value.op is Op.CONST and 0 <= value.imm <= 1


def _depends_on_memory(value: Inst, depth: int) -> bool:
    if value.op is Op.LOAD:
        return True
    return depth > 0 and value.op > Op.PHI and any(_depends_on_memory(arg, depth - 1) for arg in value.args)
