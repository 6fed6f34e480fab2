"""Inlining, within a budget for each caller.

Callees are finished before their callers, and are copied in by unpacking them. Every copy costs JIT time,
and a method that grows too large loses its registers and then all optimisation, so the thresholds are low.
The JIT inlines more where its profile finds a call hot.
"""

from dataclasses import dataclass
from typing import Final

from anycc.ir.cfg import add_edge, end_with_jump, move_successors, order_blocks
from anycc.ir.function import Block, Function, Inst
from anycc.ir.loops import Loops
from anycc.ir.module import (
    ADDRESS_TAKEN,
    ALWAYS_INLINE,
    COLD,
    EXPORTED,
    HAS_ALLOCA,
    HAS_LOOP,
    INLINE_HINT,
    MAY_UNWIND,
    NO_INLINE,
    NO_RETURN,
    Body,
    Symbol,
)
from anycc.ir.ops import CAUGHT, Op
from anycc.ir.packing import pack, unpack_blocks
from anycc.ir.types import Ty
from anycc.opt.call_graph import CallGraph
from anycc.opt.cold import mark_cold_blocks
from anycc.opt.linkage import matches_signature

# A callee's size in instructions, up to which it is inlined...
_TINY: Final = 8  # anywhere, since the call is no smaller
_SMALL: Final = 10  # on any path that is not cold
_IN_LOOP: Final = 45
_HINTED: Final = 80
_ONLY_CALL: Final = 30
_ONLY_CALL_IN_LOOP: Final = 150
_RECURSIVE: Final = 30
_CONSTANT_BONUS: Final = 3  # for each constant argument

# What a caller may grow to, by choice and for `always_inline`.
_SIZE_BUDGET: Final = 2500
_BLOCK_BUDGET: Final = 700
_FORCED_SIZE_BUDGET: Final = 4500
_FORCED_BLOCK_BUDGET: Final = 1200
_FRAME_BUDGET: Final = 512


@dataclass(eq=False, slots=True)
class _Site:
    call: Inst
    callee: Symbol
    body: Body
    rank: int  # the lowest go first


def may_be_inlined(fn: Function, graph: CallGraph) -> bool:
    symbol = fn.symbol
    assert symbol.body is not None
    if symbol.flags & NO_INLINE or symbol.body.flags & HAS_ALLOCA:
        return False
    largest = _ONLY_CALL_IN_LOOP if _has_one_use(symbol, graph) else _HINTED
    return fn.size() <= largest or symbol.flags & ALWAYS_INLINE != 0


def _has_one_use(symbol: Symbol, graph: CallGraph) -> bool:
    return graph.call_counts[symbol.index] == 1 and not symbol.flags & (ADDRESS_TAKEN | EXPORTED)


def inline_calls(fn: Function, graph: CallGraph) -> bool:
    """Returns whether it inlined anything."""
    own = fn.symbol.body
    assert own is not None
    if not any(graph.inlinable[callee.index] for callee in own.calls + own.addresses):
        return False
    return _expand(fn, _choose(fn, _candidates(fn, graph)))


def unroll_recursion(fn: Function) -> bool:
    """Inline into itself a small function that calls itself twice, or in a loop. Most of its calls end at once."""
    symbol = fn.symbol
    if fn.size() > _RECURSIVE or fn.slots or symbol.flags & (NO_INLINE | MAY_UNWIND):
        return False
    insts = [inst for block in fn.blocks for inst in block.insts]
    calls = [inst for inst in insts if inst.op is Op.CALL and inst.symbol is symbol and matches_signature(inst)]
    repeats = len(calls) > 1 or any(block.heads_loop() for block in fn.blocks)
    if not 0 < len(calls) <= 3 or not repeats or any(inst.op is Op.ALLOCA for inst in insts):
        return False
    pack(fn)
    return _expand(fn, set(calls))


def _expand(fn: Function, chosen: set[Inst]) -> bool:
    if not chosen:
        return False
    for block in list(fn.blocks):
        if any(inst in chosen for inst in block.insts):
            _expand_block(fn, block, chosen)
    order_blocks(fn)
    fn.apply_forwards()
    return True


def _candidates(fn: Function, graph: CallGraph) -> list[_Site]:
    mark_cold_blocks(fn)
    loops = Loops(fn)
    sites: list[_Site] = []
    for block in fn.blocks:
        for call in block.insts:
            callee = call.symbol
            if callee is None or callee.body is None or not graph.inlinable[callee.index]:
                continue
            if not matches_signature(call) or (call.flags & CAUGHT and callee.flags & MAY_UNWIND):
                continue
            depth = loops.depth(block)
            if callee.flags & ALWAYS_INLINE or callee.body.size <= _TINY:
                sites.append(_Site(call, callee, callee.body, 0))
            elif not block.cold and callee.body.size <= _size_limit(call, callee, callee.body, depth, graph):
                sites.append(_Site(call, callee, callee.body, 1 + callee.body.size * 8 // (1 + min(depth, 3))))
    sites.sort(key=lambda site: site.rank)
    return sites


def _size_limit(call: Inst, callee: Symbol, body: Body, depth: int, graph: CallGraph) -> int:
    if callee.flags & (COLD | NO_RETURN) or body.frame_size > _FRAME_BUDGET:
        return 0
    if _has_one_use(callee, graph):
        # A callee with a loop of its own spends its time there, and keeps more registers alone.
        return _ONLY_CALL_IN_LOOP if depth > 0 and not body.flags & HAS_LOOP else _ONLY_CALL
    limit = _HINTED if callee.flags & INLINE_HINT else _IN_LOOP if depth > 0 and not body.flags & HAS_LOOP else _SMALL
    return limit + _CONSTANT_BONUS * sum([1 for arg in call.args if arg.op is Op.CONST or arg.op is Op.SLOT])


def _choose(fn: Function, sites: list[_Site]) -> set[Inst]:
    size = fn.size()
    blocks = len(fn.blocks)
    frame = 0
    chosen: set[Inst] = set()
    for site in sites:
        body = site.body
        forced = site.rank == 0
        grows = body.size > _TINY or body.blocks > 1
        if grows and (
            size + body.size > (_FORCED_SIZE_BUDGET if forced else _SIZE_BUDGET)
            or blocks + body.blocks > (_FORCED_BLOCK_BUDGET if forced else _BLOCK_BUDGET)
            or (frame + body.frame_size > _FRAME_BUDGET and not forced)
        ):
            continue
        size += body.size - 2
        blocks += body.blocks - 1
        frame += body.frame_size
        chosen.add(site.call)
    return chosen


def _expand_block(fn: Function, block: Block, chosen: set[Inst]) -> None:
    insts = block.insts
    exits = Block()
    move_successors(block, exits)
    block.insts = []
    for inst in insts:
        if inst in chosen:
            block = _expand_call(fn, block, inst)
        elif inst.op is Op.UNWOUND and inst.args[0] in chosen:
            inst.forward = fn.const(Ty.I32, 0)
        else:
            block.insts.append(inst)
    move_successors(exits, block)


def _expand_call(fn: Function, block: Block, call: Inst) -> Block:
    """Ends `block` with the callee's code, and returns the block that follows it."""
    assert call.symbol is not None
    copied = unpack_blocks(fn, call.symbol, call.args)
    end_with_jump(block, copied[0])
    rest = Block()
    results: list[Inst] = []
    for part in copied:
        last = part.insts[-1]
        if last.op is Op.RETURN:
            results.extend(last.args)
            part.insts[-1] = Inst(Op.JUMP, Ty.VOID, [])
            add_edge(part, rest)
    if call.ty is not Ty.VOID:
        call.forward = Inst(Op.PHI, call.ty, results)
        rest.phis.append(call.forward)
    fn.blocks.extend(copied)
    fn.blocks.append(rest)
    return rest
