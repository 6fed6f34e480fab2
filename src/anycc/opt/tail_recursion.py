"""Turn a function's last call of itself into a jump to its start.

What it would add to the call's result, as in `return n + f(n - 1)`, is summed on the way instead.
"""

from dataclasses import dataclass

from anycc.ir.cfg import add_edge, end_with_jump, order_blocks, remove_pred
from anycc.ir.function import Block, Function, Inst
from anycc.ir.module import HAS_ALLOCA, HAS_HANDLER
from anycc.ir.ops import Op
from anycc.ir.types import Ty
from anycc.opt.linkage import matches_signature


@dataclass(eq=False, slots=True)
class _Tail:
    """The end of a block, before its terminator."""

    block: Block
    call: Inst
    addition: Inst | None


def remove_tail_recursion(fn: Function) -> bool:
    """Not where there is a frame, since an argument might point into it."""
    body = fn.symbol.body
    if body is None or body.flags & (HAS_ALLOCA | HAS_HANDLER) or fn.symbol not in body.calls:
        return False
    tails = _find_tails(fn)
    insts = [inst for block in fn.blocks for inst in block.phis + block.insts]
    if not tails or any(arg.op is Op.SLOT or inst.op is Op.ALLOCA for inst in insts for arg in inst.args):
        return False
    start = fn.blocks[0]
    start.phis = [Inst(Op.PHI, param.ty, [param]) for param in fn.params]
    for inst in insts:
        inst.args = [start.phis[arg.imm] if arg.op is Op.PARAM else arg for arg in inst.args]
    sums = any(tail.addition is not None for tail in tails)
    total = Inst(Op.PHI, fn.result, [fn.const(fn.result, 0)]) if sums else None
    entry = Block()
    end_with_jump(entry, start)
    for tail in tails:
        _jump_back(tail, start, total)
    if total is not None:
        start.phis.append(total)
        _add_to_results(fn, total)
    fn.blocks.insert(0, entry)
    order_blocks(fn)
    return True


def _find_tails(fn: Function) -> list[_Tail]:
    tails: list[_Tail] = []
    for block in fn.blocks:
        if len(block.insts) < 2:
            continue
        result = block.insts[-2]
        adds = result.op is Op.ADD and result.ty is fn.result and len(block.insts) > 2
        call = block.insts[-3] if adds else result
        if call.op is not Op.CALL or call.symbol is not fn.symbol or not matches_signature(call):
            continue
        if (not adds or (result.args[0] is call) != (result.args[1] is call)) and _only_returns(block, result):
            tails.append(_Tail(block, call, result if adds else None))
    return tails


def _only_returns(block: Block, result: Inst) -> bool:
    """Is nothing left to do after `block` but to return `result`?"""
    last = block.insts[-1]
    while last.op is Op.JUMP and len(block.succs[0].insts) == 1 and block.succs[0].index > block.index:
        following = block.succs[0]
        last = following.insts[-1]
        edge = following.preds.index(block)
        carriers = [phi for phi in following.phis if phi.args[edge] is result]
        result = carriers[0] if carriers else result
        block = following
    return last.op is Op.RETURN and all(value is result for value in last.args)


def _jump_back(tail: _Tail, start: Block, total: Inst | None) -> None:
    block = tail.block
    addition = tail.addition
    for phi, argument in zip(start.phis, tail.call.args, strict=True):
        phi.args.append(argument)
    if total is not None:
        total.args.append(total if addition is None else addition)
        if addition is not None:
            addition.args[addition.args.index(tail.call)] = total
    for succ in block.succs:
        remove_pred(succ, block)
    block.succs = []
    block.insts.remove(tail.call)
    block.insts[-1] = Inst(Op.JUMP, Ty.VOID, [])
    add_edge(block, start)


def _add_to_results(fn: Function, total: Inst) -> None:
    for block in fn.blocks:
        last = block.insts[-1]
        if last.op is Op.RETURN:
            last.args = [Inst(Op.ADD, total.ty, [total, last.args[0]], 0, last.position)]
            block.insts[-1:] = [last.args[0], last]
