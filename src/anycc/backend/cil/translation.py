"""One linked module on its way into an assembly: what its functions need to know of each other."""

from typing import Final

from anycc.backend.cil.options import AssemblyOptions
from anycc.backend.cil.storage import Area, Storage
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
    def __init__(
        self, module: Module, storage: Storage, support: Support, methods: list[int], options: AssemblyOptions
    ) -> None:
        self.module = module
        self.storage = storage
        self.support = support
        self.metadata = support.metadata
        self.methods = methods  # By symbol: the token to call.
        self.options = options
        self.wide = options.wide
        self.pointer_size = module.model.pointer_size
        self.vector_routines: dict[str, int] = {}  # By formula.
        self.thread_base = 0  # The routine that gives the address of this thread's data.
        self.throw_jump = 0  # These two exist in a library that can call longjmp; see `jumps.py`.
        self.resume_jump = 0

    def address_of(self, data: Symbol) -> str:
        """IL that pushes the address as a native integer."""
        area = self.storage.areas[data.index]
        base = "ldsfld $heap" if area is Area.HEAP else "ldimage"
        if area is Area.THREAD:
            base = f"call #{self.thread_base}"
        return f"{base}; ldc.i8 {self.storage.offsets[data.index]}; conv.u; add"

    def error(self, symbol: Symbol, message: str) -> AssemblyError:
        return AssemblyError(self.module, symbol.position, message)
