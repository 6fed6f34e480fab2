"""How a front end writes a function.

Operations on constants fold as they are built. After a terminator the builder stands in a fresh block
that nothing reaches, so dead code needs no care. `finish` drops it and turns the variables into SSA values.
"""

from dataclasses import dataclass
from typing import Final

from anycc.ir.cfg import end_with_branch, end_with_jump, end_with_switch, order_blocks
from anycc.ir.fold import fold_binary, fold_unary, would_trap, wrap
from anycc.ir.function import Block, Function, Inst
from anycc.ir.module import THREAD_LOCAL, Module, Symbol
from anycc.ir.ops import CAUGHT, OPS, UNLIKELY, Kind, Op
from anycc.ir.ssa import promote_variables
from anycc.ir.types import SCALARS, TYPES, Scalar, Ty, stored_as

VARIADIC_CELL_SIZE: Final = 8
# The offset of an access stays small enough for any back end's addressing.
MAX_OFFSET: Final = 1 << 30


@dataclass(eq=False, slots=True)
class Variable:
    """A local that can be assigned many times and has no address. Reading it unassigned gives UNDEF."""

    ty: Ty
    number: int
    value: Inst | None = None  # what it holds at the end of `block` so far
    block: Block | None = None


class Builder:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.module: Module = fn.module
        self.pointer: Ty = fn.pointer
        self.block = Block()
        fn.blocks.append(self.block)
        self.position = 0  # given to the instructions that follow; see ir.position
        self.variable_count = 0
        self.cells: Inst | None = None

    def finish(self) -> Function:
        """Every block that can be reached must have ended, the current one aside."""
        self.unreachable()
        order_blocks(self.fn)
        promote_variables(self.fn, self.variable_count)
        return self.fn

    # Values

    def const(self, ty: Ty, value: int) -> Inst:
        return self.fn.const(ty, value)

    def i32(self, value: int) -> Inst:
        return self.fn.const(Ty.I32, value)

    def word(self, value: int) -> Inst:
        """A constant as wide as a pointer."""
        return self.fn.const(self.pointer, value)

    def address(self, symbol: Symbol, offset: int = 0) -> Inst:
        if not symbol.flags & THREAD_LOCAL:
            return self.fn.address(symbol, offset)
        inst = self.emit(Op.THREAD_ADDRESS, self.pointer, [])
        inst.symbol = symbol
        return self.offset(inst, offset)

    def emit(self, op: Op, ty: Ty, args: list[Inst], imm: int = 0) -> Inst:
        inst = Inst(op, ty, args, imm, self.position)
        self.block.insts.append(inst)
        return inst

    def unary(self, op: Op, value: Inst) -> Inst:
        return self.convert(op, value.ty, value)

    def convert(self, op: Op, ty: Ty, value: Inst) -> Inst:
        if value.op is Op.CONST:
            return self.fn.const(ty, fold_unary(op, ty, value.ty, value.imm))
        return self.emit(op, ty, [value])

    def resize(self, value: Inst, ty: Ty, signed: bool) -> Inst:
        """An integer as an integer of type `ty`."""
        if value.ty is ty:
            return value
        return self.convert(Op.TRUNC if ty is Ty.I32 else Op.SEXT if signed else Op.ZEXT, ty, value)

    def binary(self, op: Op, a: Inst, b: Inst) -> Inst:
        """Arithmetic, a shift (whose count is an I32) or a comparison."""
        ty = Ty.I32 if OPS[op].kind is Kind.COMPARE else a.ty
        if b.op is Op.CONST and a.op is Op.CONST and not would_trap(op, a.ty, a.imm, b.imm):
            return self.fn.const(ty, fold_binary(op, a.ty, a.imm, b.imm))
        return self.emit(op, ty, [a, b])

    def offset(self, address: Inst, amount: int) -> Inst:
        return self.binary(Op.ADD, address, self.word(amount)) if amount else address

    def select(self, test: Inst, if_true: Inst, if_false: Inst) -> Inst:
        return self.emit(Op.SELECT, if_true.ty, [self._as_test(test), if_true, if_false])

    def _as_test(self, value: Inst) -> Inst:
        return value if value.ty is Ty.I32 else self.binary(Op.NE, value, self.const(value.ty, 0))

    # Variables

    def variable(self, ty: Ty) -> Variable:
        self.variable_count += 1
        return Variable(ty, self.variable_count - 1)

    def get(self, variable: Variable) -> Inst:
        value = variable.value
        if value is None or variable.block is not self.block:
            value = self.emit(Op.GET, variable.ty, [], variable.number)
            variable.value = value
            variable.block = self.block
        return value

    def set(self, variable: Variable, value: Inst) -> None:
        self.emit(Op.SET, Ty.VOID, [value], variable.number)
        variable.value = value
        variable.block = self.block

    # Memory

    def slot(self, size: int, align: int) -> Inst:
        return self.fn.add_slot(size, align)

    def load(self, scalar: Scalar, address: Inst, offset: int = 0, flags: int = 0) -> Inst:
        stored = stored_as(scalar, self.module.model)
        return self._access(Op.LOAD, SCALARS[stored].ty, stored, [address], offset, flags)

    def store(self, scalar: Scalar, address: Inst, value: Inst, offset: int = 0, flags: int = 0) -> None:
        self._access(Op.STORE, Ty.VOID, stored_as(scalar, self.module.model), [address, value], offset, flags)

    def _access(self, op: Op, ty: Ty, scalar: Scalar, args: list[Inst], offset: int, flags: int) -> Inst:
        if not -MAX_OFFSET < offset < MAX_OFFSET:
            args[0] = self.offset(args[0], offset)
            offset = 0
        inst = self.emit(op, ty, args, offset)
        inst.scalar = scalar
        inst.flags = flags
        return inst

    def copy(self, to: Inst, source: Inst, size: int) -> None:
        if size:
            self.emit(Op.COPY, Ty.VOID, [to, source, self.word(size)])

    def zero(self, to: Inst, size: int) -> None:
        if size:
            self.emit(Op.FILL, Ty.VOID, [to, self.i32(0), self.word(size)])

    # Calls

    def call(self, callee: Symbol, result: Ty, args: list[Inst], flags: int = 0) -> Inst:
        """`args` becomes the instruction's own list."""
        inst = self.emit(Op.CALL, result, args)
        inst.symbol = callee
        inst.flags = flags
        return inst

    def call_indirect(self, callee: Inst, result: Ty, args: list[Inst], flags: int = 0) -> Inst:
        args.append(callee)
        inst = self.emit(Op.CALL_INDIRECT, result, args)
        inst.flags = flags
        return inst

    def variadic_buffer(self, extra: list[Inst]) -> Inst:
        """The last argument of a VARIADIC call, which must come next: all such calls share the buffer."""
        if not extra:
            return self.word(0)
        buffer = self.cells if self.cells is not None else self.slot(0, VARIADIC_CELL_SIZE)
        buffer.imm = max(buffer.imm, VARIADIC_CELL_SIZE * len(extra))
        self.cells = buffer
        for index, value in enumerate(extra):
            self.store(TYPES[value.ty].scalar, buffer, value, VARIADIC_CELL_SIZE * index)
        return buffer

    def catch_unwinding(self, call: Inst, handler: Block) -> None:
        """Go to `handler` if the call just built unwinds. The handler ends that with CATCH, or goes on with UNWIND."""
        call.flags |= CAUGHT
        rest = Block()
        self.branch(self.emit(Op.UNWOUND, Ty.I32, [call]), handler, rest, UNLIKELY)
        self.enter(rest)

    # Control flow

    def new_block(self) -> Block:
        return Block()

    def enter(self, block: Block) -> None:
        """Go on writing at the end of `block`, which has not ended yet."""
        self.block = block

    def continue_in(self, block: Block) -> None:
        """Jump to `block` and enter it."""
        end_with_jump(self.block, block)
        self.block = block

    def is_dead(self) -> bool:
        """Whether nothing jumps to the current block so far."""
        return not self.block.preds and self.block is not self.fn.blocks[0]

    def jump(self, target: Block) -> None:
        end_with_jump(self.block, target)
        self.block = Block()

    def branch(self, test: Inst, if_true: Block, if_false: Block, hint: int = 0) -> None:
        """On an integer of either width."""
        if test.op is Op.CONST:
            end_with_jump(self.block, if_true if test.imm else if_false)
        else:
            end_with_branch(self.block, self._as_test(test), if_true, if_false, hint, self.position)
        self.block = Block()

    def switch(self, value: Inst, default: Block, values: list[int], targets: list[Block]) -> None:
        """`values` are distinct, in any order; `targets` may repeat."""
        target_of = {wrap(value.ty, case): targets[index] for index, case in enumerate(values)}
        cases = sorted(list(target_of.keys()))
        end_with_switch(self.block, value, default, cases, [target_of[case] for case in cases])
        self.block.insts[-1].position = self.position
        self.block = Block()

    def ret(self, value: Inst | None = None) -> None:
        """With no value, a function that has a result returns UNDEF."""
        if value is None and self.fn.result is not Ty.VOID:
            value = self.fn.undef(self.fn.result)
        self._leave(Op.RETURN, [] if value is None else [value])

    def unwind(self) -> None:
        self._leave(Op.UNWIND, [])

    def unreachable(self) -> None:
        self._leave(Op.UNREACHABLE, [])

    def trap(self) -> None:
        self._leave(Op.TRAP, [])

    def _leave(self, op: Op, args: list[Inst]) -> None:
        self.emit(op, Ty.VOID, args)
        self.block = Block()
