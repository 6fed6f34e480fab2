"""Turn a function's last call of itself into a jump to its start."""

from anycc.ir.cfg import add_edge, end_with_jump, order_blocks, remove_pred
from anycc.ir.function import Block, Function, Inst
from anycc.ir.module import HAS_ALLOCA, HAS_HANDLER
from anycc.ir.ops import Op
from anycc.ir.types import Ty
from anycc.opt.linkage import matches_signature


def remove_tail_recursion(fn: Function) -> bool:
    """Not where there is a frame, since an argument might point into it."""
    body = fn.symbol.body
    if body is None or body.flags & (HAS_ALLOCA | HAS_HANDLER) or fn.symbol not in body.calls:
        return False
    blocks = [block for block in fn.blocks if _ends_in_own_call(fn, block)]
    insts = [inst for block in fn.blocks for inst in block.phis + block.insts]
    if not blocks or any(arg.op is Op.SLOT or inst.op is Op.ALLOCA for inst in insts for arg in inst.args):
        return False
    start = fn.blocks[0]
    start.phis = [Inst(Op.PHI, param.ty, [param]) for param in fn.params]
    for inst in insts:
        inst.args = [start.phis[arg.imm] if arg.op is Op.PARAM else arg for arg in inst.args]
    entry = Block()
    end_with_jump(entry, start)
    for block in blocks:
        for succ in block.succs:
            remove_pred(succ, block)
        block.succs = []
        for phi, argument in zip(start.phis, block.insts[-2].args, strict=True):
            phi.args.append(argument)
        block.insts[-2:] = [Inst(Op.JUMP, Ty.VOID, [])]
        add_edge(block, start)
    fn.blocks.insert(0, entry)
    order_blocks(fn)
    return True


def _ends_in_own_call(fn: Function, block: Block) -> bool:
    if len(block.insts) < 2 or block.insts[-2].op is not Op.CALL or block.insts[-2].symbol is not fn.symbol:
        return False
    call = block.insts[-2]
    result = call
    last = block.insts[-1]
    while last.op is Op.JUMP and len(block.succs[0].insts) == 1 and block.succs[0].index > block.index:
        following = block.succs[0]
        last = following.insts[-1]
        edge = following.preds.index(block)
        carriers = [phi for phi in following.phis if phi.args[edge] is result]
        result = carriers[0] if carriers else result
        block = following
    return last.op is Op.RETURN and all(value is result for value in last.args) and matches_signature(call)
