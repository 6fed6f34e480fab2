"""The function that the host's `main` calls."""

from typing import Final

from anycc.ir.builder import Builder
from anycc.ir.function import Function
from anycc.ir.module import Import, ImportKind, Module, Signature, Symbol
from anycc.ir.ops import Op
from anycc.ir.packing import pack
from anycc.ir.types import Scalar, Ty
from anycc.lib.builtin import Os
from anycc.target.target import Target
from anycc.target.triple import has_glibc

# Linux keeps at least 128 MiB free below the stack, so a running program may raise its own limit this far.
_STACK_SIZE: Final = 64 << 20
_RLIMIT_STACK: Final = 3


def add_startup(module: Module, target: Target) -> Symbol | None:
    """`(argc, argv) -> status`: gives the program a large stack and runs its entry. A library has none."""
    entry = module.entry
    if entry is None or target.triple.os is not Os.LINUX:
        return entry
    suffix = "64" if has_glibc(target.triple) and module.pointer is Ty.I32 else ""
    startup = module.add_local("startup")
    startup.signature = Signature(Ty.I32, [Ty.I32, module.pointer])
    b = Builder(Function(module, startup))
    limits = b.slot(16, 8)
    wanted = b.const(Ty.I64, _STACK_SIZE)
    b.zero(limits, 16)
    b.call(_limit_call(module, "getrlimit" + suffix), Ty.I32, [b.i32(_RLIMIT_STACK), limits])
    raise_limit = b.new_block()
    run = b.new_block()
    b.branch(b.binary(Op.ULT, b.load(Scalar.I64, limits), wanted), raise_limit, run)
    b.enter(raise_limit)
    hard_limit = b.load(Scalar.I64, limits, 8)
    b.store(Scalar.I64, limits, b.select(b.binary(Op.ULT, hard_limit, wanted), hard_limit, wanted))
    b.call(_limit_call(module, "setrlimit" + suffix), Ty.I32, [b.i32(_RLIMIT_STACK), limits])
    b.continue_in(run)
    b.ret(b.call(entry, Ty.I32, list(b.fn.params)))
    pack(b.finish())
    return startup


def _limit_call(module: Module, name: str) -> Symbol:
    symbol = module.add_local(name)
    symbol.signature = Signature(Ty.I32, [Ty.I32, module.pointer])
    symbol.foreign = Import(ImportKind.HOST, name, Scalar.I32, [Scalar.I32, Scalar.POINTER])
    return symbol
