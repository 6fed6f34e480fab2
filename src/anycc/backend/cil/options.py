"""What the driver decides about an assembly."""

from dataclasses import dataclass, field
from enum import Enum, auto

from anycc.backend.cil.references import Reference


class Machine(Enum):
    """The stamp in the PE header."""

    ANY = auto()
    ANY32 = auto()  # "32 bits preferred", as "required" would shut out every 32-bit machine but x86.
    X86 = auto()
    X64 = auto()
    ARM32 = auto()
    ARM64 = auto()


@dataclass(frozen=True)
class AssemblyOptions:
    name: str  # The assembly's simple name: the output's file name without `.dll`.
    wide: bool = True  # The `wide` set: 64-bit pointers on every machine. Otherwise the modules' own width is required.
    machine: Machine = Machine.ANY
    library: bool = False  # Write the public API instead of an entry point.
    launched: bool = False  # What starts the program passes its name, for argv[0], ahead of its arguments.
    namespace: str = ""  # Of the public API; the assembly's name if empty.
    api_class: str = "Api"
    debug: bool = False  # Write a PDB file.
    references: list[Reference] = field(default_factory=list)
