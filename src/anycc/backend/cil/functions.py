"""Turn one IR function into a method body: block order, branches, and the copies that phis need."""

from typing import Final

from anycc.backend.cil import opcodes
from anycc.backend.cil.code import LOCAL_ADDRESS, Code
from anycc.backend.cil.expressions import Expressions
from anycc.backend.cil.frames import clears_frame
from anycc.backend.cil.odds import rare_successors
from anycc.backend.cil.selection import STORES
from anycc.backend.cil.signatures import INT64
from anycc.backend.cil.touches import Touches
from anycc.backend.cil.translation import Translation
from anycc.backend.cil.trees import Trees, is_branching_select, may_call
from anycc.backend.cil.variables import NO_VARIABLE, Variables
from anycc.ir.function import Block, Function, Inst
from anycc.ir.module import OPTIMISED_AT_ONCE
from anycc.ir.ops import Op
from anycc.ir.types import TYPES, Ty

_STACK_SLACK: Final = 4  # What the code for one operation may push beyond its operands.

Copies = list[tuple[int, Inst]]  # A variable, and the value that it gets.


def compile_function(translation: Translation, fn: Function) -> Code:
    return _FunctionWriter(translation, fn).write()


def _layout(blocks: list[Block]) -> list[Block]:
    """Cold blocks go last unless they rejoin hot code: the quick JIT takes any backward branch for a loop."""
    goes_last = [False] * len(blocks)
    for block in reversed(blocks[1:]):
        goes_last[block.index] = block.cold and all(goes_last[successor.index] for successor in block.succs)
    first = [block for block in blocks if not goes_last[block.index]]
    return first + [block for block in blocks if goes_last[block.index]]


class _FunctionWriter:
    def __init__(self, translation: Translation, fn: Function) -> None:
        self._translation = translation
        self._fn = fn
        self._touches = Touches(fn)
        self._trees = Trees(fn, translation.options.debug, set(self._touches.around))
        variables = Variables(fn, self._trees)
        self._touches.choose(variables)
        self._variable_of = variables.of
        self._push = Expressions(translation, fn, self._trees, variables)
        self._code = self._push.code
        self._code.max_stack = self._trees.max_stack + _STACK_SLACK
        self._code.zeroes_locals = clears_frame(fn)
        self._labels = [self._code.new_label() for _ in fn.blocks]
        self._copies: dict[tuple[int, int], Copies] = {}  # By edge.
        self._next: Block | None = None
        self._sink = NO_VARIABLE  # The local that touches write.
        self._rare = rare_successors(fn) if fn.symbol.flags & OPTIMISED_AT_ONCE else []

    def write(self) -> Code:
        blocks = self._fn.blocks
        for block in blocks:
            if block.phis or block in self._touches.on_entry:
                self._plan_copies(block)
        order = _layout(blocks)
        for place, block in enumerate(order):
            self._next = order[place + 1] if place + 1 < len(order) else None
            self._code.place(self._labels[block.index])
            if block in self._touches.at_start:
                self._touch(self._touches.at_start[block])
            roots = self._trees.roots[block.index]
            for root in roots:
                if self._translation.options.debug:
                    self._code.mark_source(root.position)
                if root is roots[-1]:
                    self._terminator(block, root)
                elif may_call(root) and root in self._touches.around:
                    self._touch(self._touches.around[root])
                    self._statement(root)
                    self._touch(self._touches.around[root])
                else:
                    self._statement(root)
        return self._code

    def _plan_copies(self, block: Block) -> None:
        for index, pred in enumerate(block.preds):
            copies: Copies = []
            for phi in block.phis:
                source = phi.args[index]
                variable = self._variable_of[phi.id]
                if variable != NO_VARIABLE and source.op is not Op.UNDEF and self._home_of(source) != variable:
                    copies.append((variable, source))
            if copies or self._enters_touched_loop(pred, block):
                self._copies[pred.index, block.index] = copies

    def _enters_touched_loop(self, block: Block, target: Block) -> bool:
        return block.index < target.index and target in self._touches.on_entry

    def _home_of(self, value: Inst) -> int:
        return self._variable_of[value.id] if value.id >= 0 else NO_VARIABLE

    def _statement(self, root: Inst) -> None:
        variable = self._variable_of[root.id]
        if is_branching_select(root):
            self._select(root)
        else:
            self._push.compute(root)
        if variable != NO_VARIABLE:
            self._push.store(variable)
        elif root.ty is not Ty.VOID:
            self._code.op(opcodes.POP)

    def _touch(self, touched: dict[int, Inst]) -> None:
        """One volatile store keeps the JIT from dropping any other to the same place."""
        code = self._code
        for variable, value in touched.items():
            is_first = self._sink == NO_VARIABLE
            if is_first:
                self._sink = code.new_local(INT64)
            code.variable(LOCAL_ADDRESS, self._sink)
            self._push.load(variable)
            if is_first:
                code.op(opcodes.VOLATILE)
            code.op(STORES[TYPES[value.ty].scalar])

    def _select(self, inst: Inst) -> None:
        code = self._code
        test = inst.args[0]
        if test.op is Op.FLT and inst.args[1] is not inst.args[2] and all(arg in test.args for arg in inst.args[1:]):
            self._push.value(inst.args[1])
            self._push.value(inst.args[2])
            name = "Lesser" if inst.args[1] is test.args[0] else "Greater"
            code.op_with(opcodes.CALL, self._translation.support.routine(f"{name}{TYPES[inst.ty].bits}"))
            return
        otherwise = code.new_label()
        done = code.new_label()
        self._push.branch(inst.args[0], False, otherwise)
        self._push.value(inst.args[1])
        code.jump(done)
        code.place(otherwise)
        self._push.value(inst.args[2])
        code.place(done)

    def _terminator(self, block: Block, inst: Inst) -> None:
        code = self._code
        op = inst.op
        if op is Op.JUMP:
            self._follow_edge(block, block.succs[0], True)
        elif op is Op.BRANCH:
            rare = self._rare[block.index] if self._rare else None
            if rare is None:
                self._branch(block, inst.args[0])
            else:
                self._lopsided_branch(block, inst.args[0], rare)
        elif op is Op.SWITCH:
            self._switch(block, inst)
        elif op is Op.TRAP:
            code.op_with(opcodes.CALL, self._translation.support.routine("Trap"))
            code.op(opcodes.THROW)
        elif op is Op.UNREACHABLE and block.cold:
            code.ops([opcodes.LDNULL, opcodes.THROW])  # The JIT takes every path to a throw for cold.
        else:
            assert op is Op.RETURN or op is Op.UNREACHABLE
            if inst.args:
                self._push.value(inst.args[0])
            elif self._fn.result is not Ty.VOID:
                self._push.constant(self._fn.result, 0)
            code.op(opcodes.RET)

    def _has_copies(self, block: Block, target: Block) -> bool:
        return (block.index, target.index) in self._copies

    def _branch(self, block: Block, test: Inst) -> None:
        """The branch instruction takes an edge that needs no copies, if there is one, and not to the next block."""
        if_true, if_false = block.succs[0], block.succs[1]
        true_copies = self._has_copies(block, if_true)
        when = not true_copies if true_copies != self._has_copies(block, if_false) else if_true is not self._next
        taken = if_true if when else if_false
        other = if_false if when else if_true
        if not self._has_copies(block, taken):
            self._push.branch(test, when, self._labels[taken.index])
            self._follow_edge(block, other, True)
            return
        stub = self._code.new_label()
        self._push.branch(test, not when, stub)
        self._follow_edge(block, taken, False)
        self._code.place(stub)
        self._follow_edge(block, other, True)

    def _lopsided_branch(self, block: Block, test: Inst, rare: Block) -> None:
        """IL has no branch hints, but the JIT takes a loop's exit for rare, even if the loop proves never to repeat."""
        code = self._code
        again = code.new_label()
        way_out = code.new_label() if self._has_copies(block, rare) else self._labels[rare.index]
        code.op(opcodes.NOP)
        code.place(again)
        self._push.branch(test, rare is block.succs[0], way_out)
        code.int32(0)
        code.branch(opcodes.BRTRUE, again)
        self._follow_edge(block, block.succs[1 if rare is block.succs[0] else 0], not self._has_copies(block, rare))
        if self._has_copies(block, rare):
            code.place(way_out)
            self._follow_edge(block, rare, True)

    def _switch(self, block: Block, inst: Inst) -> None:
        code = self._code
        table = inst.table
        assert table is not None
        stubs = [target for target in block.succs[1:] if self._has_copies(block, target)]
        labels = [
            code.new_label() if self._has_copies(block, target) else self._labels[target.index]
            for target in block.succs
        ]
        cases = [labels[0]] * (table.values[-1] + 1 if table.values else 0)
        for value, target in zip(table.values, table.targets, strict=True):
            cases[value] = labels[target]
        self._push.value(inst.args[0])
        code.switch(cases)
        for index, successor in enumerate(block.succs):
            if self._has_copies(block, successor):
                code.place(labels[index])
            elif index > 0:
                continue
            self._follow_edge(block, successor, successor is stubs[-1] if stubs else True)

    def _follow_edge(self, block: Block, target: Block, is_last: bool) -> None:
        if self._has_copies(block, target):
            copies = self._copies[block.index, target.index]
            self._copy(copies)
            if self._enters_touched_loop(block, target):
                fresh = [variable for variable, _ in copies]
                touched = self._touches.on_entry[target]
                self._touch({variable: value for variable, value in touched.items() if variable not in fresh})
        if not is_last or target is not self._next:
            self._code.jump(self._labels[target.index])

    def _copy(self, copies: Copies) -> None:
        """All the copies happen at once, so a value waits on the stack while its variable is still to be read."""
        last_read = {self._home_of(source): index for index, (_, source) in enumerate(copies)}
        waiting: list[int] = []
        for index, (variable, source) in enumerate(copies):
            self._push.value(source)
            if last_read.get(variable, -1) > index:
                waiting.append(variable)
            else:
                self._push.store(variable)
        self._code.max_stack = max(self._code.max_stack, len(waiting) + _STACK_SLACK)
        for variable in reversed(waiting):
            self._push.store(variable)
