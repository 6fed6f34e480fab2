"""What a command line asks for."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum

from anycc.c.options import COptions
from anycc.c.pp.options import PreprocessorOptions
from anycc.opt.options import OptimiserOptions
from anycc.source.warning_options import DiagnosticOptions
from anycc.target.target import DEFAULT_TARGET, Target


class Stage(IntEnum):
    """Where to stop. Of several asked for, the earliest holds."""

    LIST_DEPENDENCIES = 0
    PREPROCESS = 1
    CHECK = 2
    COMPILE = 3
    LINK = 4


class Emit(IntEnum):
    BINARY = 0
    C = 1
    LLVM = 2
    IR = 3


class InputKind(IntEnum):
    C = 0
    PREPROCESSED_C = 1
    PYTHON = 2
    ASSEMBLY = 3  # Taken only if the preprocessor leaves nothing of it, as when it is all for another machine.
    LINKABLE = 4  # An object file, an archive or a `.so`: its contents tell which.
    LIBRARY_NAME = 5  # -l


@dataclass(eq=False)
class Input:
    kind: InputKind
    path: str
    whole_archive: bool = False

    def is_source(self) -> bool:
        return self.kind < InputKind.LINKABLE


@dataclass(eq=False)
class DependencyOptions:
    wanted: bool = False
    system_headers: bool = False
    phony_targets: bool = False
    path: str = ""
    targets: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Options:
    inputs: list[Input] = field(default_factory=list)
    output: str = ""
    stage: Stage = Stage.LINK
    emit: Emit = Emit.BINARY
    target: Target = DEFAULT_TARGET
    names_target: bool = False
    level: int = 2
    inlining: bool = True
    verify: bool = False
    debug_info: bool = False
    c: COptions = field(default_factory=COptions)
    char_is_signed: bool = True
    checked: bool = False  # For Python: trap on a reference that outlives its region.
    entry: str = ""  # For Python: a function to call after the main module's statements.
    constants: dict[str, str] = field(default_factory=dict)  # New values for a Python program's `Final` constants.
    preprocessor: PreprocessorOptions = field(default_factory=PreprocessorOptions)
    line_markers: bool = True
    list_macros: bool = False
    dependencies: DependencyOptions = field(default_factory=DependencyOptions)
    diagnostics: DiagnosticOptions = field(default_factory=DiagnosticOptions)
    library_folders: list[str] = field(default_factory=list)
    standard_library: bool = True
    shared: bool = False
    namespace: str = ""
    api_class: str = "Api"
    api_headers: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    timings: bool = False
    verbose: bool = False
    workers: int = 0  # 0 is one for each core.
    program_arguments: list[str] = field(default_factory=list)  # What follows `--`, for `anycc run`.
    questions: list[str] = field(default_factory=list)  # Options that print a fact instead of compiling.

    def optimiser(self) -> OptimiserOptions:
        return OptimiserOptions(self.level, self.verify, self.inlining, for_jit=self.target.is_dotnet)
