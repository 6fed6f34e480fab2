"""The seed's entry point: only the dialect's front end and the C back end. It runs in a checkout's root."""

from typing import Final

from anycc.backend.c.unit import write_c
from anycc.backend.hosted.symbols import UnsupportedProgram
from anycc.dialect.options import PythonOptions
from anycc.dialect.unit import compile_python
from anycc.driver.errors import FAULTY_INPUT, SUCCESS, WRONG_COMMAND_LINE
from anycc.driver.identity import compiler_constants
from anycc.ir.link import LinkInputs, LinkKind, link, report_missing
from anycc.ir.module import Module
from anycc.lib.std import system
from anycc.opt.options import OptimiserOptions
from anycc.opt.pipeline import make_sink
from anycc.opt.program import optimise_program
from anycc.source.diagnostics import Diagnostics, FatalError
from anycc.source.warning_options import DiagnosticOptions
from anycc.target.errors import TargetError
from anycc.target.target import Target, select_target

_PACKAGE: Final = "src/anycc"
_USAGE: Final = "usage: anycc1 -target TRIPLE -o OUT.c [MAIN.py]    The default is the whole compiler."


def main() -> int:
    system.set_trap_report("anycc1: internal error: ", "The seed has a fault; see 'A new seed' in docs/bootstrap.md.")
    words = system.arguments()[1:]
    if len(words) not in (4, 5) or words[0] != "-target" or words[2] != "-o":
        return _fail(_USAGE, WRONG_COMMAND_LINE)
    try:
        target = select_target(words[1])
        options = PythonOptions(f"{_PACKAGE}/lib", target.triple)
        if len(words) == 4:
            options.entry = "main"
            options.constants = compiler_constants(_PACKAGE)
            words.append(f"{_PACKAGE}/driver/main.py")
        system.write_file(words[3], write_c(compile_program(words[4], options, target, OptimiserOptions()), target))
    except FatalError:
        return FAULTY_INPUT
    except TargetError as wrong_target:
        return _fail(f"anycc1: error: {wrong_target.message}", WRONG_COMMAND_LINE)
    except UnsupportedProgram as unsupported:
        return _fail(f"anycc1: error: {unsupported.message}", FAULTY_INPUT)
    except system.OsError as refusal:
        return _fail(f"anycc1: error: {refusal.path}: {refusal.reason}", FAULTY_INPUT)
    return SUCCESS


def compile_program(path: str, options: PythonOptions, target: Target, optimiser: OptimiserOptions) -> Module:
    """One Python program, linked. Prints the diagnostics, and raises `FatalError` after an error."""
    diagnostics = Diagnostics(DiagnosticOptions())
    module = Module(path, target.model)
    try:
        compile_python(path, options, module, make_sink(optimiser), diagnostics)
        if diagnostics.error_count == 0:
            module = link(path, LinkInputs([module]), LinkKind.PROGRAM, diagnostics)
            optimise_program(module, optimiser)
            report_missing(module, diagnostics)
    finally:
        system.write_stderr(diagnostics.take_output())
    if diagnostics.error_count:
        raise FatalError()
    return module


def _fail(line: str, status: int) -> int:
    system.write_stderr(f"{line}\n".encode("latin-1"))
    return status
