"""Jump threading: a predecessor that decides a small block's branch gets a copy that goes straight on.

    p: jump b                          p: jump b'
    b: x = phi(p: 0, ...)      =>      b': (b's instructions) jump no
       branch x, yes, no

This is what removes the flags and status codes that inlining and `&&` leave behind.
"""

from dataclasses import dataclass
from typing import Final

from anycc.ir.cfg import add_edge
from anycc.ir.fold import fold_binary, fold_unary, would_trap
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import OPS, Op
from anycc.ir.types import Ty
from anycc.opt.duplication import Duplicator
from anycc.opt.simplify import switch_target

_MAX_COPIED: Final = 6
_MAX_LOOK_BACK: Final = 4


@dataclass(eq=False, slots=True)
class _Thread:
    block: Block
    preds: list[Block]
    target: Block


def thread_jumps(fn: Function) -> bool:
    candidates = [block for block in fn.blocks if _may_be_bypassed(block)]
    if not candidates:
        return False
    fn.number()
    threads: list[_Thread] = []
    originals: list[Block] = []
    for block in candidates:
        found = _find_threads(fn, block)
        if found:
            threads.extend(found)
            originals.append(block)
    if not threads:
        return False
    duplicator = Duplicator(fn, originals)
    for thread in threads:
        copy = duplicator.copy(thread.block)
        copy.insts[-1] = Inst(Op.JUMP, Ty.VOID, [])
        add_edge(copy, thread.target)
        copy.preds = thread.preds
        for pred in thread.preds:
            pred.succs[pred.succs.index(thread.block)] = copy
    for block in originals:
        block.preds = [pred for pred in block.preds if block in pred.succs]
    duplicator.finish()
    return True


def _may_be_bypassed(block: Block) -> bool:
    """Going around a loop's header would give the loop a second entry."""
    is_small_choice = len(block.succs) > 1 and len(block.insts) <= _MAX_COPIED + 2
    return is_small_choice and len(block.preds) > 1 and not block.heads_loop()


def _find_threads(fn: Function, block: Block) -> list[_Thread]:
    threads: dict[Block, _Thread] = {}
    last = block.insts[-1]
    for place, pred in enumerate(block.preds):
        value = _value_along(fn, last.args[0], block, place)
        if value is not None and value.op is Op.CONST:
            target = switch_target(block, value.imm) if last.op is Op.SWITCH else block.succs[0 if value.imm else 1]
        else:
            outcome = _earlier_outcome(last.args[0], block, place) if last.op is Op.BRANCH else -1
            if outcome < 0:
                continue
            target = block.succs[1 - outcome]
        if target not in threads:
            threads[target] = _Thread(block, [], target)
        threads[target].preds.append(pred)
    return list(threads.values())


def _incoming(value: Inst, block: Block, place: int) -> Inst:
    return value.args[place] if value.op is Op.PHI and value.home == block.index else value


def _value_along(fn: Function, value: Inst, block: Block, place: int) -> Inst | None:
    """The constant that `value` is when `block` is entered by one edge."""
    value_in = _incoming(value, block, place)
    if value_in.op is Op.CONST:
        return value_in
    if value.home != block.index or value.op <= Op.PHI or not OPS[value.op].pure or not 0 < len(value.args) < 3:
        return None
    a = _value_along(fn, value.args[0], block, place)
    if a is None:
        return None
    if len(value.args) == 1:
        return fn.const(value.ty, fold_unary(value.op, value.ty, a.ty, a.imm))
    b = _value_along(fn, value.args[1], block, place)
    if b is None or would_trap(value.op, a.ty, a.imm, b.imm):
        return None
    return fn.const(value.ty, fold_binary(value.op, a.ty, a.imm, b.imm))


def _earlier_outcome(test: Inst, block: Block, place: int) -> int:
    """How the same test came out on the straight path to one edge: 1, 0, or -1 if it was not made."""
    ours = _incoming(test, block, place)
    subject = _incoming(_subject(ours), block, place) if ours is test else _subject(ours)
    if ours is test and _subject(test).home == block.index and _subject(test).op > Op.PHI:
        return -1
    below = block
    above = block.preds[place]
    for _ in range(_MAX_LOOK_BACK):
        last = above.insts[-1]
        if last.op is Op.BRANCH and _subject(last.args[0]) is subject and _bound(last.args[0]) == _bound(ours):
            taken = above.succs[0] is below
            return 1 if taken == (_asks_equal(last.args[0]) == _asks_equal(ours)) else 0
        if len(above.preds) != 1:
            break
        below = above
        above = above.preds[0]
    return -1


def _is_equality(test: Inst) -> bool:
    return (test.op is Op.EQ or test.op is Op.NE) and test.args[1].op is Op.CONST


def _subject(test: Inst) -> Inst:
    """Any test is `subject == bound` or `subject != bound`."""
    return test.args[0] if _is_equality(test) else test


def _bound(test: Inst) -> int:
    return test.args[1].imm if _is_equality(test) else 0


def _asks_equal(test: Inst) -> bool:
    return test.op is Op.EQ and _is_equality(test)
