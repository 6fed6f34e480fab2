"""Keep a loop's variables in registers, though they must also survive a call.

The JIT spills such a variable where it was last used before the call, and reloads it where it is next used. If
either place is in a loop, the variable goes through memory in every round. A touch is a use that does nothing. So
touches at a loop's borders, and around the calls that it makes in only some rounds, take the spills and reloads.
"""

from dataclasses import dataclass, field
from typing import Final

from anycc.backend.cil.trees import may_call
from anycc.backend.cil.variables import Variables
from anycc.ir.function import Block, Function, Inst
from anycc.ir.loops import Loop, Loops
from anycc.ir.module import HAS_LOOP
from anycc.ir.types import is_float

# In IR instructions. Where integers outnumber the registers in any case, touching them only adds work.
_LARGEST_FUNCTION: Final = 5000
_LARGEST_FOR_INTEGERS: Final = 300

_SAVED_REGISTERS: Final = 5  # that calls leave alone, for integers. On Unix x64 there are none for floats.
_MOST_TOUCHES: Final = 120  # for one loop


@dataclass(eq=False, slots=True)
class _Nest:
    """A loop, with the loops inside it."""

    header: Block
    blocks: list[Block] = field(default_factory=list)
    call_count: int = 0
    is_quiet: bool = True
    side_calls: list[Inst] = field(default_factory=list)  # outside the inner loops
    exits: list[Block] = field(default_factory=list)


class Touches:
    """Each table gives the variables to touch, with a value of each. Calls in `around` must be roots of trees."""

    def __init__(self, fn: Function) -> None:
        self._nests = _find_nests(fn)
        self._blocks = fn.blocks
        self._is_small = len(self._nests) > 0 and fn.size() <= _LARGEST_FOR_INTEGERS
        self.on_entry: dict[Block, dict[int, Inst]] = {}  # to a loop, by its header
        self.at_start: dict[Block, dict[int, Inst]] = {}
        self.around: dict[Inst, dict[int, Inst]] = {call: {} for nest in self._nests for call in nest.side_calls}

    def choose(self, variables: Variables) -> None:
        for nest in self._nests:
            values = variables.living_across_calls(nest.blocks)
            floats = [value for value in values if is_float(value.ty)]
            # A side call may be a frequent one. Floats are spilled for it anyway, but integers need not be.
            takes_integers = self._is_small and all(self._blocks[call.home].cold for call in nest.side_calls)
            has_crowd = takes_integers and len(values) - len(floats) > _SAVED_REGISTERS
            places = 1 + len(nest.exits) + 2 * len(nest.side_calls)
            for value in (values if has_crowd else floats)[: _MOST_TOUCHES // places]:
                self._add(nest, value, variables)

    def _add(self, nest: _Nest, value: Inst, variables: Variables) -> None:
        variable = variables.of[value.id]
        if variables.enters(value, nest.header):
            self.on_entry.setdefault(nest.header, {})[variable] = value
        for block in nest.exits:
            if variables.enters(value, block):
                self.at_start.setdefault(block, {})[variable] = value
        for call in nest.side_calls:
            if variables.survives(value, call):
                self.around[call][variable] = value


def _find_nests(fn: Function) -> list[_Nest]:
    """The quiet ones that have a call in or next to them."""
    body = fn.symbol.body
    if body is None or not body.flags & HAS_LOOP or body.size > _LARGEST_FUNCTION:
        return []
    if not any(may_call(inst) for block in fn.blocks for inst in block.insts):
        return []
    loops = Loops(fn)
    nests = {loop: _Nest(loop.header) for loop in loops.loops}
    for loop, nest in nests.items():
        _survey(loops, loop, nest)
        if loop.parent is not None and nest.is_quiet:
            nests[loop.parent].blocks.extend(nest.blocks)
            nests[loop.parent].call_count += nest.call_count
        elif loop.parent is not None:
            nests[loop.parent].is_quiet = False
    found: list[_Nest] = []
    for loop, nest in nests.items():
        outer = None if loop.parent is None else nests[loop.parent]
        is_enclosed = outer is not None and outer.is_quiet and outer.call_count == nest.call_count
        if nest.is_quiet and not loop.header.cold and (len(nest.side_calls) > 0 or not is_enclosed):
            exits = [succ for block in nest.blocks for succ in block.succs if not loops.contains(loop, succ.index)]
            nest.exits = list({block: 0 for block in exits})
            found.append(nest)
    return found


def _survey(loops: Loops, loop: Loop, nest: _Nest) -> None:
    """The inner loops have been added."""
    nest.is_quiet = nest.is_quiet and loops.is_quiet(loop)
    nest.blocks.extend(loop.blocks)
    for block in loop.blocks if nest.is_quiet else []:
        calls = [inst for inst in block.insts if may_call(inst)]
        nest.call_count += len(calls)
        if calls and not loops.runs_in_every_round(loop, block):
            nest.side_calls.extend(calls)
