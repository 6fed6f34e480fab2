"""From the checked tree to the IR. A value here is the list of its parts."""

from dataclasses import dataclass

from anycc.dialect.model import tree
from anycc.dialect.model.classes import object_size
from anycc.dialect.model.program import Program
from anycc.dialect.model.tree import Label, Local, Node
from anycc.dialect.model.types import Instance, Kind, Type
from anycc.ir.builder import Builder, Variable
from anycc.ir.function import Block, Function, Inst
from anycc.ir.module import Symbol
from anycc.ir.ops import LIKELY, OPS, UNLIKELY, Op
from anycc.ir.ops import Kind as OpKind
from anycc.ir.types import Scalar, Ty


@dataclass(eq=False, slots=True)
class _Handler:
    landing: Block  # Where a call that unwinds goes, to stop that before `entry`.
    entry: Block


@dataclass(eq=False, slots=True)
class _Cleanup:
    code: Node
    handler: _Handler | None


def lower(program: Program, function: tree.Function, body: Node, allocate: Symbol) -> Function:
    """Allocates nothing that must outlive the IR, so it can run in a region."""
    lowering = _Lowering(program, function, allocate)
    lowering.value(body)
    return lowering.out.finish()


class _Lowering:
    def __init__(self, program: Program, function: tree.Function, allocate: Symbol) -> None:
        self.program = program
        self.function = function
        self.allocate_symbol = allocate
        self.out = Builder(Function(program.output, function.symbol))
        self.out.position = function.position
        self.variables: dict[Local, list[Variable]] = {}
        self.temporaries: dict[Local, list[Inst]] = {}
        self.labels: dict[Label, tuple[Block, int]] = {}  # With the number of cleanups around the label.
        self.cleanups: list[_Cleanup] = []
        self.handler: _Handler | None = None
        self.environment: Inst = self.out.word(0)
        self.frame: Inst = self.environment
        self.enter()

    def enter(self) -> None:
        function = self.function
        parameters = self.out.fn.params
        at = 1 if len(function.result.parts) > 1 else 0
        if function.parent is not None:
            self.environment = parameters[at]
            at += 1
        self.frame = self.environment
        if function.frame_size:
            self.frame = self.allocate(function.frame_size)
            self.out.store(Scalar.POINTER, self.frame, self.environment)
        for local in function.parameters:
            self.set(local, parameters[at : at + len(local.type.parts)])
            at += len(local.type.parts)
        for flag in function.flags:
            self.set(flag, [self.out.i32(0)])

    def allocate(self, size: int) -> Inst:
        return self.out.call(self.allocate_symbol, self.out.pointer, [self.out.const(Ty.I64, size)])

    def frame_of(self, owner: tree.Function) -> Inst:
        if owner is self.function:
            return self.frame
        frame = self.environment
        holder = self.function.parent
        while holder is not None and holder is not owner:
            if holder.frame_size:
                frame = self.out.load(Scalar.POINTER, frame)
            holder = holder.parent
        return frame

    def load(self, type: Type, address: Inst, offset: int) -> list[Inst]:
        return [self.out.load(part.scalar, address, offset + part.offset) for part in type.parts]

    def store(self, type: Type, address: Inst, offset: int, parts: list[Inst]) -> None:
        for part, value in zip(type.parts, parts):
            self.out.store(part.scalar, address, value, offset + part.offset)

    def new_variables(self, type: Type) -> list[Variable]:
        return [self.out.variable(ty) for ty in self.program.machine_types(type)]

    def variables_of(self, local: Local) -> list[Variable]:
        variables = self.variables.get(local)
        if variables is None:
            variables = self.new_variables(local.type)
            self.variables[local] = variables
        return variables

    def get(self, local: Local) -> list[Inst]:
        if local.is_temporary:
            return self.temporaries[local]
        if local.frame_offset >= 0:
            return self.load(local.type, self.frame_of(local.owner), local.frame_offset)
        return [self.out.get(variable) for variable in self.variables_of(local)]

    def set(self, local: Local, parts: list[Inst]) -> None:
        if local.flag is not None:
            self.set(local.flag, [self.out.i32(1)])
        if local.is_temporary:
            self.temporaries[local] = parts
        elif local.frame_offset >= 0:
            self.store(local.type, self.frame, local.frame_offset, parts)
        else:
            self.set_all(self.variables_of(local), parts)

    def set_all(self, variables: list[Variable], parts: list[Inst]) -> None:
        for variable, part in zip(variables, parts):
            self.out.set(variable, part)

    def scalar(self, node: Node) -> Inst:
        return self.value(node)[0]

    def values(self, nodes: list[Node]) -> list[Inst]:
        parts: list[Inst] = []
        for node in nodes:
            parts.extend(self.value(node))
        return parts

    def value(self, node: Node) -> list[Inst]:
        out = self.out
        match node:
            case tree.Get():
                return self.get(node.local)
            case tree.Const():
                return [out.const(ty, node.value) for ty in self.program.machine_types(node.type)]
            case tree.Sequence():
                last = self.value(self.steps_before_last(node)) if node.steps else []
                return [] if node.type.kind is Kind.NONE else last
            case tree.Set():
                self.set(node.local, self.value(node.value))
            case tree.Call():
                return self.call(node)
            case tree.At():
                out.position = node.position
            case tree.Load():
                return self.load(node.type, self.scalar(node.address), 0 if node.place is None else node.place.offset)
            case tree.Operation():
                return self.operation(node)
            case tree.If():
                return self.choice(node)
            case tree.Static():
                return [out.address(node.symbol)]
            case tree.Extract():
                return self.value(node.value)[node.first : node.first + len(node.type.parts)]
            case tree.Narrowed():
                return self.narrowed(node)
            case tree.Resize():
                return [out.resize(self.scalar(node.value), self.program.machine_types(node.type)[0], node.signed)]
            case tree.Store():
                address = self.scalar(node.address)
                self.store(
                    node.value.type, address, 0 if node.place is None else node.place.offset, self.value(node.value)
                )
            case tree.Pack():
                return self.values(node.members)
            case tree.Not():
                return [out.binary(Op.EQ, self.scalar(node.value), out.i32(0))]
            case tree.Allocate():
                assert isinstance(node.type, Instance)
                return [self.allocate(object_size(node.type) + node.extra)]
            case tree.SizeOf():
                return [out.word(object_size(node.instance))]
            case tree.Frame():
                return [self.frame]
            case _:
                self.control(node)
        return []

    def steps_before_last(self, sequence: tree.Sequence) -> Node:
        for label in sequence.labels:
            self.labels[label] = (self.out.new_block(), len(self.cleanups))
        for index in range(len(sequence.steps) - 1):
            self.value(sequence.steps[index])
        return sequence.steps[-1]

    def narrowed(self, node: tree.Narrowed) -> list[Inst]:
        out = self.out
        parts = self.value(node.value)
        declared = node.value.type
        failed = out.new_block()
        passed = out.new_block()
        if declared.kind is Kind.OPTIONAL:
            present = out.new_block()
            out.branch(parts[-1], present, failed, LIKELY)
            out.enter(present)
        if isinstance(node.type, Instance) and node.type is not declared.required() and node.type.definition.has_tag():
            tag = out.load(Scalar.I32, parts[0])
            for choice in node.type.alternatives():
                first = choice.definition.tag
                distance = out.binary(Op.SUB, tag, out.i32(first))
                other = out.new_block()
                out.branch(
                    out.binary(Op.ULE, distance, out.i32(choice.definition.last_tag - first)), passed, other, LIKELY
                )
                out.enter(other)
            out.jump(failed)
        else:
            out.jump(passed)
        out.enter(failed)
        self.value(node.failure)
        out.enter(passed)
        return parts[: len(node.type.parts)]

    def operation(self, node: tree.Operation) -> list[Inst]:
        out = self.out
        operands = self.values(node.operands)
        if node.op is Op.FILL:
            out.emit(Op.FILL, Ty.VOID, operands)
            return []
        if len(operands) == 1:
            return [out.convert(node.op, self.program.machine_types(node.type)[0], operands[0])]
        right = out.resize(operands[1], Ty.I32, True) if OPS[node.op].kind is OpKind.SHIFT else operands[1]
        return [out.binary(node.op, operands[0], right)]

    def call(self, node: tree.Call) -> list[Inst]:
        out = self.out
        type = node.type
        arguments = self.values(node.arguments)
        code = arguments.pop(0) if node.callee is None else None
        result = self.program.machine_types(type)[0] if len(type.parts) == 1 else Ty.VOID
        slot = out.slot(type.size, type.align) if len(type.parts) > 1 else None
        if slot is not None:
            arguments.insert(0, slot)
        if node.callee is not None:
            call = out.call(node.callee, result, arguments)
        else:
            assert code is not None
            call = out.call_indirect(code, result, arguments)
        if node.may_raise and self.handler is not None:
            out.catch_unwinding(call, self.handler.landing)
        if type.kind is Kind.NEVER:
            out.unreachable()
        return self.load(type, slot, 0) if slot is not None else [call] if type.parts else []

    def branch(self, test: Node, if_true: Block, if_false: Block, hint: int) -> None:
        match test:
            case tree.Not():
                self.branch(test.value, if_false, if_true, -hint)
            case tree.Sequence():
                self.branch(self.steps_before_last(test), if_true, if_false, hint)
            case tree.If():
                then = self.entry_for(test.then, if_true, if_false)
                otherwise = self.entry_for(test.otherwise, if_true, if_false)
                self.branch(test.test, then, otherwise, _hint_of(test))
                for side, block in [(test.then, then), (test.otherwise, otherwise)]:
                    if not isinstance(side, tree.Const):
                        self.out.enter(block)
                        self.branch(side, if_true, if_false, hint)
            case _:
                for part in self.value(test):
                    self.out.branch(part, if_true, if_false, hint)

    def entry_for(self, test: Node, if_true: Block, if_false: Block) -> Block:
        if isinstance(test, tree.Const):
            return if_true if test.value else if_false
        return self.out.new_block()

    def choice(self, node: tree.If) -> list[Inst]:
        out = self.out
        results = self.new_variables(node.type)
        end = out.new_block()
        blocks = [end if _is_nothing(side) else out.new_block() for side in [node.then, node.otherwise]]
        self.branch(node.test, blocks[0], blocks[1], _hint_of(node))
        for side, block in [(node.then, blocks[0]), (node.otherwise, blocks[1])]:
            if block is not end:
                out.enter(block)
                self.set_all(results, self.value(side))
                self.go_to(end)
        out.enter(end)
        return [out.get(variable) for variable in results]

    def go_to(self, block: Block) -> None:
        if self.out.is_dead():
            self.out.unreachable()
        else:
            self.out.jump(block)

    def control(self, node: Node) -> None:
        out = self.out
        match node:
            case Label():
                block = self.labels[node][0]
                self.go_to(block)
                out.enter(block)
            case tree.Jump():
                block, depth = self.labels[node.target]
                self.clean_up(depth)
                self.go_to(block)
            case tree.Return():
                parts = self.value(node.value)
                self.clean_up(0)
                if len(parts) > 1:
                    self.store(self.function.result, out.fn.params[0], 0, parts)
                out.ret(parts[0] if len(parts) == 1 else None)
            case tree.Switch():
                targets = [self.labels[label][0] for label in node.targets.values()]
                out.switch(self.scalar(node.value), self.labels[node.default][0], list(node.targets), targets)
            case tree.Unwind():
                if self.handler is None:
                    out.unwind()
                else:
                    self.go_to(self.handler.entry)
            case tree.Try():
                self.attempt(node)

    def attempt(self, node: tree.Try) -> None:
        out = self.out
        outer = self.handler
        handler = _Handler(out.new_block(), out.new_block())
        end = out.new_block()
        depth = len(self.cleanups)
        if node.cleanup is not None:
            self.cleanups.append(_Cleanup(node.cleanup, outer))
        self.handler = handler
        self.value(node.body)
        self.clean_up(depth)
        del self.cleanups[depth:]
        self.handler = outer
        self.go_to(end)
        out.enter(handler.landing)
        out.emit(Op.CATCH, Ty.VOID, [])
        out.continue_in(handler.entry)
        self.value(node.handler)
        self.go_to(end)
        out.enter(end)

    def clean_up(self, depth: int) -> None:
        """Write out the cleanups that a jump passes, innermost first, each in its own surroundings."""
        cleanups = self.cleanups
        handler = self.handler
        for index in reversed(range(depth, len(cleanups))):
            self.cleanups = cleanups[:index]
            self.handler = cleanups[index].handler
            self.value(cleanups[index].code)
        self.cleanups = cleanups
        self.handler = handler


def _is_nothing(node: Node) -> bool:
    return node.type.kind is Kind.NONE and (
        isinstance(node, tree.Const) or (isinstance(node, tree.Sequence) and not node.steps)
    )


def _hint_of(node: tree.If) -> int:
    return UNLIKELY if _fails(node.then) else LIKELY if _fails(node.otherwise) else 0


def _fails(node: Node) -> bool:
    if isinstance(node, tree.Sequence):
        return len(node.steps) > 0 and _fails(node.steps[-1])
    return node.type.kind is Kind.NEVER and isinstance(node, (tree.Call, tree.Unwind))
