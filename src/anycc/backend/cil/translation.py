"""One linked module on its way into an assembly: what its functions need to know of each other."""

from typing import Final

from anycc.backend.cil.storage import Storage
from anycc.backend.cil.support import Support
from anycc.ir.module import Module, Symbol

MAX_VARIABLES: Final = 0xFFFE


class AssemblyError(Exception):
    """The program cannot be an assembly. `position` is in `module`, or zero."""

    def __init__(self, module: Module, position: int, message: str) -> None:
        self.module = module
        self.position = position
        self.message = message


class Translation:
    def __init__(self, module: Module, storage: Storage, support: Support, methods: list[int], wide: bool) -> None:
        self.module = module
        self.storage = storage
        self.support = support
        self.metadata = support.metadata
        self.methods = methods  # By symbol: the token to call.
        self.wide = wide
        self.pointer_size = module.model.pointer_size
        self.thread_base = 0  # The routine that gives the address of this thread's data.

    def error(self, symbol: Symbol, message: str) -> AssemblyError:
        return AssemblyError(self.module, symbol.position, message)
