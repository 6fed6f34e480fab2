"""Guess the chance that a call of a function reaches each of its blocks, from the shape of the code alone."""

from typing import Final

from anycc.ir.dominators import Dominators
from anycc.ir.function import Block, Function, Inst
from anycc.ir.loops import Loops
from anycc.ir.ops import Op
from anycc.ir.types import Ty

CERTAIN: Final = 1 << 20
LEAST_LIMIT: Final = 127  # that a value seldom passes

_ODDS_FOR_BULK: Final = 10  # A test ahead of most of a function mostly guards against a rare case.

# Percentages, for the way out of a block.
_TO_COLD: Final = 1
_INTO_LOOP_BODY: Final = 70
_OUT_OF_LOOP: Final = 60
_IF_EQUAL: Final = 20
_IF_FLAG: Final = 25
_IF_CALL_FAILED: Final = 15
_IF_NOT_ZERO: Final = 45
_ALL_CASES: Final = 300  # a switch runs often, and takes several of its cases


def block_chances(fn: Function, tree: Dominators, loops: Loops) -> list[int]:
    """By block, out of CERTAIN."""
    sizes = [len(block.insts) for block in fn.blocks]  # with all that each dominates
    for index in range(len(sizes) - 1, 0, -1):
        sizes[tree.parent[index]] += sizes[index]
    chances = [0] * len(fn.blocks)
    chances[0] = CERTAIN
    for block in fn.blocks:
        chance = min(chances[block.index], chances[tree.parent[block.index]])
        chances[block.index] = chance
        bulk = [succ for succ in block.succs if succ.index > block.index and 2 * sizes[succ.index] > sizes[0]]
        for succ in block.succs:
            if succ.index > block.index:
                percent = _percent(block, succ, loops)
                if bulk and len(block.succs) == 2:
                    percent = _favoured(percent) if succ in bulk else 100 - _favoured(100 - percent)
                chances[succ.index] += chance * percent // 100
    return chances


def overflowing_side(test: Inst) -> int:
    """Of a test like `x & ~255`: 0 if it holds for a value out of range, 1 if it fails for one. Else -1."""
    compares = (test.op is Op.EQ or test.op is Op.NE) and test.args[1].op is Op.CONST and test.args[1].imm == 0
    bits = test.args[0] if compares else test
    if bits.op is not Op.AND or bits.args[1].op is not Op.CONST or bits.args[1].imm >= -LEAST_LIMIT:
        return -1
    return 1 if test.op is Op.EQ else 0


def _favoured(percent: int) -> int:
    return 100 * percent * _ODDS_FOR_BULK // (percent * _ODDS_FOR_BULK + 100 - percent)


def _percent(block: Block, succ: Block, loops: Loops) -> int:
    if len(block.succs) == 1:
        return 100
    if succ.cold and not block.cold:
        return _TO_COLD
    last = block.insts[-1]
    if last.op is Op.SWITCH:
        return max(1, min(50, _ALL_CASES // len(block.succs)))
    other = block.succs[1 if succ is block.succs[0] else 0]
    if other.cold and not block.cold:
        return 100
    loop = loops.innermost[block.index]
    if loop is not None and not loops.contains(loop, succ.index):
        return 100 if block is loop.header or other is loop.header else _OUT_OF_LOOP
    if loop is not None and not loops.contains(loop, other.index):
        return _INTO_LOOP_BODY
    if_true = _percent_true(last.args[0])
    return if_true if succ is block.succs[0] else 100 - if_true


def _percent_true(test: Inst) -> int:
    if test.op is not Op.EQ and test.op is not Op.NE:
        return 50 if Op.SLT <= test.op <= Op.ULE else _percent_not_zero(test)
    bound = test.args[1]
    unequal = _percent_not_zero(test.args[0]) if bound.op is Op.CONST and bound.imm == 0 else 100 - _IF_EQUAL
    return unequal if test.op is Op.NE else 100 - unequal


def _percent_not_zero(value: Inst) -> int:
    """A call gives a pointer or a status, and mostly succeeds."""
    if value.op is Op.CALL or value.op is Op.CALL_INDIRECT or value.op is Op.PHI:
        return _IF_CALL_FAILED if value.ty is Ty.I32 else 100 - _IF_CALL_FAILED
    if value.op is Op.PARAM and value.ty is Ty.I64:
        return 100 - _IF_CALL_FAILED
    return _IF_FLAG if value.ty is Ty.I32 else _IF_NOT_ZERO
