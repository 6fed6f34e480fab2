"""The back end's entry points."""

from typing import Final

from anycc.backend.cil.options import AssemblyOptions
from anycc.ir.module import Module

RUNTIME_CONFIG: Final = """{
  "runtimeOptions": {
    "rollForward": "Major",
    "framework": { "name": "Microsoft.NETCore.App", "version": "8.0.0" }
  }
}
"""


def write_assembly(modules: list[Module], options: AssemblyOptions) -> bytes:
    """The PE file for one linked module, or for the ILP32 and the LP64 translation of the `dynamic` set."""
    raise NotImplementedError
