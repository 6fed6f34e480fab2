"""The order of the passes over one function."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from anycc.ir.function import Function, FunctionSink
from anycc.ir.packing import pack
from anycc.ir.verifier import verify
from anycc.opt.carried_places import carry_places
from anycc.opt.cold import mark_cold_blocks
from anycc.opt.control_flow import clean_control_flow
from anycc.opt.dead_code import remove_dead_code
from anycc.opt.dispatch import switch_on_indices
from anycc.opt.invariant_calls import hoist_invariant_calls
from anycc.opt.jump_threading import thread_jumps
from anycc.opt.linkage import repair_calls
from anycc.opt.loop_addresses import regroup_loop_addresses
from anycc.opt.loop_idioms import shortcut_block_loops
from anycc.opt.loop_rotation import rotate_loops
from anycc.opt.options import OptimiserOptions
from anycc.opt.phis import merge_phi_blocks
from anycc.opt.reassociation import reassociate
from anycc.opt.recurrences import shorten_recurrences
from anycc.opt.repeated_updates import forward_repeated_updates
from anycc.opt.selects import form_selects
from anycc.opt.simplify import simplify
from anycc.opt.sinking import sink_values
from anycc.opt.split_slots import split_slots
from anycc.opt.stores import remove_dead_stores
from anycc.opt.switch_tables import make_switch_tables
from anycc.opt.switches import lower_switches
from anycc.opt.tail_merging import merge_tails
from anycc.opt.tail_recursion import remove_tail_recursion
from anycc.opt.unrolling import unroll_loops
from anycc.opt.vector_loops import shortcut_vector_loops
from anycc.opt.wide_loads import widen_loads


@dataclass(frozen=True, eq=False)
class Pass:
    name: str
    run: Callable[[Function], bool]  # gives whether it may have changed the code
    idempotent: bool = False  # its own changes are no reason to run it again
    required: bool = False  # runs at -O0 too
    for_jit: bool = False  # runs for .NET only


_SPLIT_SLOTS: Final = Pass("split-slots", split_slots)
_SIMPLIFY: Final = Pass("simplify", simplify, idempotent=True)
_DEAD_CODE: Final = Pass("dead-code", remove_dead_code, idempotent=True)
_CONTROL_FLOW: Final = Pass("control-flow", clean_control_flow, idempotent=True)
_PHI_BLOCKS: Final = Pass("phi-blocks", merge_phi_blocks)
_COLD_BLOCKS: Final = Pass("cold-blocks", mark_cold_blocks, required=True)
_THREAD_JUMPS: Final = Pass("thread-jumps", thread_jumps)
_INVARIANT_CALLS: Final = Pass("invariant-calls", hoist_invariant_calls)

# On what a front end wrote.
BEFORE_LINK: Final = [_CONTROL_FLOW, _SPLIT_SLOTS, _SIMPLIFY, _DEAD_CODE, _CONTROL_FLOW, _INVARIANT_CALLS]

# Once calls are inlined.
AFTER_INLINING: Final = [
    _CONTROL_FLOW,
    _SPLIT_SLOTS,
    _PHI_BLOCKS,
    _THREAD_JUMPS,
    _SIMPLIFY,
    _DEAD_CODE,
    _CONTROL_FLOW,
    Pass("tail-recursion", remove_tail_recursion),
    _INVARIANT_CALLS,
    Pass("selects", form_selects),
    _PHI_BLOCKS,
    _THREAD_JUMPS,
    Pass("switch-tables", make_switch_tables),
    _SIMPLIFY,
    _DEAD_CODE,
    _CONTROL_FLOW,
]

_UNROLL_ONE_LEVEL: Final = [
    _COLD_BLOCKS,
    Pass("unrolling", unroll_loops, for_jit=True),
    _SIMPLIFY,
    _DEAD_CODE,
    _CONTROL_FLOW,
]
_UNROLLING: Final = _UNROLL_ONE_LEVEL * 3 + [_SPLIT_SLOTS, _SIMPLIFY, _DEAD_CODE]

# Once no caller can want a copy. Unwinding is lowered between these two lists.
BEFORE_UNWINDING: Final = _UNROLLING + [
    _COLD_BLOCKS,
    Pass("loop-addresses", regroup_loop_addresses, for_jit=True),
    _DEAD_CODE,
    _SIMPLIFY,
    _DEAD_CODE,
    _CONTROL_FLOW,
    Pass("wide-loads", widen_loads),
    _COLD_BLOCKS,
    Pass("loop-rotation", rotate_loops),
    _CONTROL_FLOW,
    Pass("dead-stores", remove_dead_stores),
    Pass("carried-places", carry_places),
    Pass("recurrences", shorten_recurrences),
    Pass("loop-idioms", shortcut_block_loops),
    Pass("vector-loops", shortcut_vector_loops, for_jit=True),
    _SIMPLIFY,
    _DEAD_CODE,
    Pass("reassociation", reassociate, for_jit=True),
    Pass("repeated-updates", forward_repeated_updates, for_jit=True),
    _DEAD_CODE,
    Pass("tail-merging", merge_tails),
    Pass("dispatch", switch_on_indices),
    _DEAD_CODE,
    _CONTROL_FLOW,
    _COLD_BLOCKS,
    Pass("sinking", sink_values),
]
FOR_BACK_ENDS: Final = [
    Pass("repair-calls", repair_calls, required=True),
    Pass("switches", lower_switches, required=True),
]


class PassRunner:
    """Runs passes over one function, but not one that has already seen the code as it stands."""

    def __init__(self, fn: Function, options: OptimiserOptions) -> None:
        self.fn = fn
        self._options = options
        self._settled: list[Pass] = []

    def run(self, passes: list[Pass]) -> None:
        options = self._options
        for step in passes:
            wanted = (step.required or options.level > 0) and (options.for_jit or not step.for_jit)
            if wanted and step not in self._settled:
                changed = step.run(self.fn)
                check(self.fn, step.name, options)
                if changed:
                    self._settled.clear()
                if step.idempotent or not changed:
                    self._settled.append(step)


def check(fn: Function, after: str, options: OptimiserOptions) -> None:
    if options.verify:
        verify(fn, after)


class _Sink(FunctionSink):
    def __init__(self, options: OptimiserOptions) -> None:
        self.options = options

    def accept(self, fn: Function) -> None:
        check(fn, "the front end", self.options)
        PassRunner(fn, self.options).run(BEFORE_LINK)
        pack(fn)


def make_sink(options: OptimiserOptions) -> FunctionSink:
    return _Sink(options)
