"""Calls of the helpers in `lib/libc/compiler`."""

from anycc.ir.builder import Builder
from anycc.ir.function import Inst
from anycc.ir.module import Signature
from anycc.ir.types import Ty
from anycc.lib.std.regions import region_of


def call_helper(builder: Builder, name: str, result: Ty, arguments: list[Inst]) -> Inst:
    symbol = builder.module.global_symbol(name)
    if symbol.signature is None:
        symbol.position = builder.position
        with region_of(builder.module):
            symbol.signature = Signature(result, [argument.ty for argument in arguments])
    return builder.call(symbol, result, arguments)
