"""Lower unwinding to a flag that is tested after each call that can set it.

A .NET exception costs hundreds of times what `longjmp` does, and WebAssembly has none. With threads the flag
is thread-local, which is slow to read; so a shared count of the threads that are unwinding is tested first.
"""

from typing import Final

from anycc.ir.builder import Builder
from anycc.ir.cfg import end_with_branch, move_successors, order_blocks
from anycc.ir.function import Block, Function, Inst
from anycc.ir.module import (
    EXPORTED,
    HAS_HANDLER,
    HAS_UNWIND,
    MAY_UNWIND,
    NO_INLINE,
    THREAD_LOCAL,
    USED,
    Data,
    Module,
    Signature,
    Symbol,
)
from anycc.ir.ops import CAUGHT, UNLIKELY, Op
from anycc.ir.packing import pack
from anycc.ir.types import Scalar, Ty
from anycc.lib.std.regions import region
from anycc.opt.call_graph import CallGraph
from anycc.opt.emitter import Emitter

_FLAG: Final = "__anycc_unwinding"


class UnwindState:
    """The program's flag. Make it before the call graph, as it adds symbols."""

    def __init__(self, module: Module) -> None:
        self.shared = _add_word(module, _FLAG, 0)
        # With threads: the functions that write and read this thread's flag.
        self.write_own: Symbol | None = None
        self.read_own: Symbol | None = None
        if module.threaded:
            own = _add_word(module, _FLAG + "_here", THREAD_LOCAL)
            self.write_own = _add_function(module, _FLAG + "_set", Signature(Ty.VOID, [Ty.I32]))
            self.read_own = _add_function(module, _FLAG + "_get", Signature(Ty.I32, []))
            with region():
                builder = Builder(Function(module, self.write_own))
                value = builder.fn.params[0]
                change = builder.binary(Op.SUB, value, builder.load(Scalar.I32, builder.address(own)))
                builder.store(Scalar.I32, builder.address(own), value)
                builder.emit(Op.ATOMIC_ADD, Ty.I32, [builder.address(self.shared), change])
                builder.ret()
                pack(builder.finish())
                builder = Builder(Function(module, self.read_own))
                builder.ret(builder.load(Scalar.I32, builder.address(own)))
                pack(builder.finish())

    def keep_for_host(self, module: Module) -> None:
        """A library's entry points carry unwinding across the host's frames, with the flag and the jump's target."""
        if any(symbol.flags & EXPORTED and symbol.flags & MAY_UNWIND for symbol in module.symbols):
            for name in [_FLAG, _FLAG + "_set", _FLAG + "_get", "__anycc_jump"]:
                if name in module.globals:
                    module.globals[name].flags |= USED


def _add_word(module: Module, name: str, flags: int) -> Symbol:
    symbol = module.global_symbol(name)
    symbol.flags = flags
    symbol.data = Data(4, 4)
    return symbol


def _add_function(module: Module, name: str, signature: Signature) -> Symbol:
    symbol = module.global_symbol(name)
    symbol.flags = NO_INLINE
    symbol.signature = signature
    return symbol


def _may_unwind(call: Inst, graph: CallGraph) -> bool:
    return call.symbol.flags & MAY_UNWIND != 0 if call.symbol is not None else graph.indirect_may_unwind


def drop_idle_handlers(fn: Function, graph: CallGraph) -> None:
    """A call that cannot unwind need not be caught."""
    for block in fn.blocks:
        for inst in block.insts:
            if inst.op is Op.UNWOUND and not _may_unwind(inst.args[0], graph):
                inst.args[0].flags &= ~CAUGHT
                inst.forward = fn.const(Ty.I32, 0)
        block.insts = [inst for inst in block.insts if inst.forward is None]
    fn.apply_forwards()


def lower_unwinding(fn: Function, state: UnwindState, graph: CallGraph) -> None:
    body = fn.symbol.body
    assert body is not None
    if fn.symbol.flags & MAY_UNWIND or body.flags & (HAS_HANDLER | HAS_UNWIND):
        _Lowering(fn, state, graph).run()


class _Lowering(Emitter):
    def __init__(self, fn: Function, state: UnwindState, graph: CallGraph) -> None:
        super().__init__(fn)
        self.state = state
        self.graph = graph
        self.exit = Block()
        self.exit.insts.append(self._return())

    def _return(self) -> Inst:
        return Inst(Op.RETURN, Ty.VOID, [] if self.fn.result is Ty.VOID else [self.const(self.fn.result, 0)])

    def run(self) -> None:
        for block in self.fn.blocks:
            if any(Op.CALL <= inst.op <= Op.CATCH or inst.op is Op.UNWIND for inst in block.insts):
                self._lower_block(block)
        order_blocks(self.fn)
        self.fn.apply_forwards()

    def _lower_block(self, block: Block) -> None:
        insts = block.insts
        exits = Block()
        if block.succs:
            move_successors(block, exits)
        self.out = []
        block.insts = self.out
        for index, inst in enumerate(insts):
            self.position = inst.position
            if inst.op is Op.UNWOUND:
                inst.forward = self._read_own()
            elif inst.op is Op.CATCH:
                self._set(0)
            elif inst.op is Op.UNWIND:
                self._set(1)
                self.place(self._return())
            else:
                self.place(inst)
                if Op.CALL <= inst.op <= Op.CALL_INDIRECT and self._passes_unwinding_on(inst):
                    if insts[index + 1].op is Op.UNREACHABLE:
                        self.place(self._return())
                        block.cold = True
                        return
                    if not _returns_next(insts[index + 1], exits):
                        block = self._test(block)
        move_successors(exits, block)

    def _passes_unwinding_on(self, call: Inst) -> bool:
        return not call.flags & CAUGHT and _may_unwind(call, self.graph)

    def _set(self, value: int) -> None:
        if self.state.write_own is None:
            self.store(Scalar.I32, self.fn.address(self.state.shared), 0, self.const(Ty.I32, value))
        else:
            self.call(self.state.write_own, Ty.VOID, [self.const(Ty.I32, value)])

    def _read_shared(self) -> Inst:
        return self.load(Scalar.I32, self.fn.address(self.state.shared), 0)

    def _read_own(self) -> Inst:
        return self._read_shared() if self.state.read_own is None else self.call(self.state.read_own, Ty.I32, [])

    def _test(self, block: Block) -> Block:
        """Leave the function if it is unwinding, and return the block that goes on otherwise."""
        rest = Block()
        rest.cold = block.cold
        suspect = self.exit if self.state.read_own is None else Block()
        suspect.cold = True
        end_with_branch(block, self._read_shared(), suspect, rest, UNLIKELY, self.position)
        if suspect is not self.exit:
            self.out = suspect.insts
            self.exit.cold = True
            end_with_branch(suspect, self._read_own(), self.exit, rest, 0, self.position)
        self.out = rest.insts
        return rest


def _returns_next(inst: Inst, exits: Block) -> bool:
    """Is `inst` the way out of the function, so that there is nothing to skip?"""
    return inst.op is Op.RETURN or (inst.op is Op.JUMP and _only_returns(exits.succs[0]))


def _only_returns(block: Block) -> bool:
    return len(block.insts) == 1 and block.insts[0].op is Op.RETURN
