"""Optimise a linked program, callees first, and leave it in the form that the back ends take."""

from anycc.ir.function import Function
from anycc.ir.module import HAS_HANDLER, NO_RETURN, NO_WRITES, Module, Symbol
from anycc.ir.ops import VOLATILE, Op
from anycc.ir.packing import pack, unpack
from anycc.ir.reachability import drop_unreachable, find_reachable
from anycc.lib.std.regions import region
from anycc.opt.call_graph import CallGraph
from anycc.opt.inlining import inline_calls, may_be_inlined, unroll_recursion
from anycc.opt.kernels import mark_kernel
from anycc.opt.lazy_parts import LazyParts
from anycc.opt.linkage import bind_code, bind_data, needs_binding
from anycc.opt.memory import writes_memory
from anycc.opt.method_size import split_large_function
from anycc.opt.options import OptimiserOptions
from anycc.opt.pipeline import AFTER_INLINING, BEFORE_LINK, BEFORE_UNWINDING, FOR_BACK_ENDS, PassRunner, check
from anycc.opt.rotation_guards import add_unknown_zero, guard_rotations
from anycc.opt.spilling import spill_crowds
from anycc.opt.unwinding import UnwindState, drop_idle_handlers, lower_unwinding


def optimise_program(module: Module, options: OptimiserOptions) -> None:
    bind_data(module)
    for symbol in module.symbols:
        if symbol.body is not None and needs_binding(symbol.body):
            with region():
                fn = unpack(module, symbol)
                bind_code(fn)
                PassRunner(fn, options).run(BEFORE_LINK)
                pack(fn)
    drop_unreachable(module)
    _Optimiser(module, options).run()
    drop_unreachable(module)


class _Optimiser:
    def __init__(self, module: Module, options: OptimiserOptions) -> None:
        self.module = module
        self.options = options
        self.unwind_state = UnwindState(module)
        self.zero = add_unknown_zero(module)
        self.graph = CallGraph(module)
        self.size = module.code_size()
        self.lazy_parts = LazyParts(self.size)
        self.unwind_state.keep_for_host(module)

    def run(self) -> None:
        order = self.graph.callees_first()
        for symbol in order:
            with region():
                self._optimise(symbol)
        reachable = find_reachable(self.module)
        for symbol in order:
            if self.graph.inlinable[symbol.index] and reachable[symbol.index]:
                with region():
                    self._finish(PassRunner(unpack(self.module, symbol), self.options))

    def _optimise(self, symbol: Symbol) -> None:
        options = self.options
        fn = unpack(self.module, symbol)
        if symbol.body is not None and symbol.body.flags & HAS_HANDLER:
            drop_idle_handlers(fn, self.graph)
        if inline_calls(fn, self.graph):
            check(fn, "inlining", options)
        passes = PassRunner(fn, options)
        passes.run(AFTER_INLINING)
        if options.level > 0 and options.inlining and unroll_recursion(fn):
            passes = PassRunner(fn, options)
            passes.run(AFTER_INLINING)
        if all(block.insts[-1].op is not Op.RETURN for block in fn.blocks):
            symbol.flags |= NO_RETURN
        if not any(writes_memory(inst) or inst.flags & VOLATILE for block in fn.blocks for inst in block.insts):
            symbol.flags |= NO_WRITES
        if options.level > 0 and options.inlining and may_be_inlined(fn, self.graph):
            self.graph.inlinable[symbol.index] = True
            pack(fn)
        else:
            self._finish(passes)

    def _finish(self, passes: PassRunner) -> None:
        fn = passes.fn
        passes.run(BEFORE_UNWINDING)
        lower_unwinding(fn, self.unwind_state, self.graph)
        PassRunner(fn, self.options).run(FOR_BACK_ENDS)
        for part in self._shape_for_jit(fn) if self.options.for_jit else [fn]:
            check(part, "outlining", self.options)
            pack(part)

    def _shape_for_jit(self, fn: Function) -> list[Function]:
        """`fn`, and the functions cut out of it."""
        guard_rotations(fn, self.zero)
        if self.options.level == 0:
            mark_kernel(fn, self.size)
            spill_crowds(fn)
            return [fn]
        parts = [fn] + self.lazy_parts.outline(fn)
        pieces = [piece for part in parts for piece in split_large_function(part)]
        for piece in pieces:
            mark_kernel(piece, self.size)
        return parts + pieces
