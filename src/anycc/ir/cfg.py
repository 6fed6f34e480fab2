"""Edits of the control-flow graph that keep edges, phis and switch tables in step."""

from anycc.ir.function import Block, Function, Inst, SwitchTable
from anycc.ir.ops import Op
from anycc.ir.types import Ty


def add_edge(source: Block, target: Block) -> None:
    """The caller extends the target's phis."""
    source.succs.append(target)
    target.preds.append(source)


def end_with_jump(block: Block, target: Block) -> None:
    block.insts.append(Inst(Op.JUMP, Ty.VOID, []))
    add_edge(block, target)


def end_with_branch(block: Block, test: Inst, if_true: Block, if_false: Block, hint: int, position: int) -> None:
    if if_true is if_false:
        end_with_jump(block, if_true)
        return
    block.insts.append(Inst(Op.BRANCH, Ty.VOID, [test], hint, position))
    add_edge(block, if_true)
    add_edge(block, if_false)


def end_with_switch(block: Block, value: Inst, default: Block, values: list[int], targets: list[Block]) -> None:
    """`values` ascend; `targets` may repeat."""
    table = SwitchTable([], [])
    places: dict[Block, int] = {default: 0}
    add_edge(block, default)
    for index, target in enumerate(targets):
        if target is not default:
            if target not in places:
                places[target] = len(block.succs)
                add_edge(block, target)
            table.values.append(values[index])
            table.targets.append(places[target])
    if not table.values:
        block.insts.append(Inst(Op.JUMP, Ty.VOID, []))
        return
    switch = Inst(Op.SWITCH, Ty.VOID, [value])
    switch.table = table
    block.insts.append(switch)


def remove_pred(block: Block, pred: Block) -> None:
    """Forget one incoming edge, on the target's side only."""
    place = block.preds.index(pred)
    block.preds.pop(place)
    for phi in block.phis:
        phi.args.pop(place)


def make_jump(block: Block, kept: Block) -> None:
    """Replace a block's branch or switch by a jump to one of its successors."""
    for succ in block.succs:
        if succ is not kept:
            remove_pred(succ, block)
    block.succs = [kept]
    block.insts[-1] = Inst(Op.JUMP, Ty.VOID, [])


def move_successors(old: Block, new: Block) -> None:
    for succ in old.succs:
        succ.preds[succ.preds.index(old)] = new
    new.succs = old.succs
    old.succs = []


def split_edge(source: Block, target: Block) -> Block:
    """Put an empty block on an edge. `order_blocks` will find it."""
    middle = Block()
    middle.insts.append(Inst(Op.JUMP, Ty.VOID, []))
    middle.preds.append(source)
    middle.succs.append(target)
    source.succs[source.succs.index(target)] = middle
    target.preds[target.preds.index(source)] = middle
    return middle


def order_blocks(fn: Function) -> None:
    """Rebuild `fn.blocks` from its first block: in reverse postorder, without the unreachable ones."""
    unseen = -1
    for block in fn.blocks:
        block.index = unseen
    postorder: list[Block] = []
    path = [fn.blocks[0]]
    # While a block is on the path, its index counts the successors left. The last goes first, to end up last.
    path[0].index = len(path[0].succs)
    while path:
        block = path[-1]
        if block.index == 0:
            postorder.append(path.pop())
        else:
            block.index -= 1
            succ = block.succs[block.index]
            if succ.index == unseen:
                succ.index = len(succ.succs)
                path.append(succ)
    postorder.reverse()
    fn.blocks = postorder
    for index, block in enumerate(postorder):
        block.index = index
        for pred in block.preds:
            if pred.index == unseen:
                _drop_unreachable_preds(block)
                break


def _drop_unreachable_preds(block: Block) -> None:
    kept = [place for place, pred in enumerate(block.preds) if pred.index >= 0]
    block.preds = [block.preds[place] for place in kept]
    for phi in block.phis:
        phi.args = [phi.args[place] for place in kept]
