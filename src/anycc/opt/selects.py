"""Replace a branch that only chooses a value or two by SELECTs.

A choice between 1 and 0 is just the test. Otherwise this pays only in a loop, where the JIT makes no conditional
moves of its own, and only for a test on changing data, which the processor may well mispredict. Of floats, only
the lesser or the greater of two can be chosen without a branch.
"""

from typing import Final

from anycc.ir.cfg import make_jump, order_blocks
from anycc.ir.chances import overflowing_side
from anycc.ir.function import Block, Function, Inst
from anycc.ir.loops import Loop, Loops
from anycc.ir.ops import OPS, Kind, Op
from anycc.ir.types import is_float

_MAX_SPECULATED: Final = 3  # instructions of both arms, which will now always run
_MAX_TEST_DEPTH: Final = 4
_MAX_CHOICES: Final = 2
_SHORT_LOOP: Final = 64


def form_selects(fn: Function) -> bool:
    if len(fn.blocks) < 3:
        return False
    loops = Loops(fn)
    if loops.loops:
        fn.number()
    changed = False
    for block in reversed(fn.blocks):
        if block.insts[-1].op is Op.BRANCH and _flatten(block, loops.innermost[block.index]):
            changed = True
    if changed:
        order_blocks(fn)
    return changed


def _arm_end(block: Block, arm: Block) -> Block:
    """The block from which a branch's arm enters the join."""
    if len(arm.preds) != 1 or len(arm.succs) != 1 or arm.phis or len(arm.insts) > _MAX_SPECULATED + 1:
        return block
    return arm if all(OPS[inst.op].pure and not OPS[inst.op].may_trap for inst in arm.insts[:-1]) else block


def _flatten(block: Block, loop: Loop | None) -> bool:
    ends = [_arm_end(block, arm) for arm in block.succs]
    joins = [arm if ends[side] is block else arm.succs[0] for side, arm in enumerate(block.succs)]
    join = joins[0]
    if join is not joins[1]:
        return False
    places = [join.preds.index(end) for end in ends]
    choices = [phi for phi in join.phis if phi.args[places[0]] is not phi.args[places[1]]]
    speculated = [inst for end in ends if end is not block for inst in end.insts[:-1]]
    if not 0 < len(choices) <= _MAX_CHOICES:
        return False
    branch = block.insts[-1]
    test = branch.args[0]
    pairs = [[phi.args[place] for place in places] for phi in choices]
    if any(is_float(pair[0].ty) and (test.op is not Op.FLT or not _is_extreme(test, pair)) for pair in pairs):
        return False
    if len(pairs) == 1 and is_float(choices[0].ty):
        pays = not speculated
    elif len(pairs) == 1 and all(_is_bit(value) for value in pairs[0]) and len(join.preds) == 2:
        pays = True
    elif (
        loop is None or branch.imm or overflowing_side(test) >= 0 or any(_is_record(test, pair, loop) for pair in pairs)
    ):
        pays = False
    else:
        pays = len(speculated) <= _MAX_SPECULATED and _is_data(test, _MAX_TEST_DEPTH)
    if not pays:
        return False
    block.insts.pop()
    block.insts.extend(speculated)
    for phi, pair in zip(choices, pairs):
        select = Inst(Op.SELECT, phi.ty, [test] + pair, 0, branch.position)
        block.insts.append(select)
        for place in places:
            phi.args[place] = select
    block.insts.append(branch)
    for end in ends:
        if end is not block:
            end.insts = end.insts[-1:]
    make_jump(block, block.succs[0])
    return True


def _is_extreme(test: Inst, pair: list[Inst]) -> bool:
    """Does the test choose the lesser or the greater of the pair?"""
    return OPS[test.op].kind is Kind.COMPARE and all(value in test.args for value in pair)


def _is_record(test: Inst, pair: list[Inst], loop: Loop) -> bool:
    """The least or greatest so far seldom changes in a long loop, so the branch is well predicted."""
    if not _is_extreme(test, pair) or any(value.op is Op.CONST for value in pair):
        return False
    last = loop.header.insts[-1]
    bounds = last.args[0].args if last.op is Op.BRANCH and last.args[0].op > Op.PHI else []
    is_short = any(bound.op is Op.CONST and 1 < bound.imm <= _SHORT_LOOP for bound in bounds)
    return not is_short and any(value.op is Op.PHI and value.home == loop.header.index for value in pair)


def _is_bit(value: Inst) -> bool:
    return value.op is Op.CONST and 0 <= value.imm <= 1


def _is_data(value: Inst, depth: int) -> bool:
    """Does it depend on more than counters and constants?"""
    if value.op is Op.PHI:
        return not any(arg.op is Op.ADD and arg.args[0] is value for arg in value.args)
    if value.op < Op.PHI:
        return False
    return depth == 0 or not OPS[value.op].pure or any(_is_data(arg, depth - 1) for arg in value.args)
