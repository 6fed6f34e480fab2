"""The full compiler's entry point, on every engine."""

from typing import Final

from anycc.driver.build import build
from anycc.driver.command_line import parse_command_line
from anycc.driver.errors import FAULTY_INPUT, SUCCESS, WRONG_COMMAND_LINE, DriverError, usage_error
from anycc.driver.identity import engine_name
from anycc.driver.installation import find_library, python_module, setting
from anycc.driver.questions import answer, version_line
from anycc.driver.run_command import run_command
from anycc.driver.self_command import self_command
from anycc.driver.session import Session, say
from anycc.driver.target_command import target_command, targets_command
from anycc.lib.std import system
from anycc.source.diagnostics import Diagnostics, FatalError
from anycc.source.warning_options import DiagnosticOptions
from anycc.target.errors import TargetError

_INTERNAL_ERROR: Final = "anycc: internal error: "
_HOW_TO_REPORT: Final = "This is a fault in anycc. Please report it with the command line and the output of -E."


def main() -> int:
    """Where a compiled engine starts."""
    return run_compiler("")


def run_compiler(own_library: str) -> int:
    """`own_library` is the lib directory among the sources that are running, for an engine that runs sources."""
    system.set_trap_report(_INTERNAL_ERROR, _HOW_TO_REPORT)
    try:
        return _dispatch(system.arguments()[1:], own_library)
    except FatalError:
        return FAULTY_INPUT
    except DriverError as error:
        return _fail(error.message, error.status)
    except TargetError as wrong_target:
        return _fail(wrong_target.message, WRONG_COMMAND_LINE)
    except system.OsError as refusal:
        return _fail(f"{refusal.path}: {refusal.reason}", FAULTY_INPUT)


def _fail(message: str, status: int) -> int:
    diagnostics = Diagnostics(DiagnosticOptions())
    diagnostics.error_at("", 0, 0, message)
    system.write_stderr(diagnostics.take_output())
    return status


def _dispatch(words: list[str], own_library: str) -> int:
    _choose_engine(words)
    command = words[0] if words else ""
    if command == "target":
        return target_command(words[1:])
    if command == "targets":
        return targets_command(words[1:])
    if command == "self":
        return self_command(words[1:])
    library = find_library(own_library)
    options = parse_command_line(words[1:] if command == "run" else words, f"{library}/include")
    session = Session(options, library)
    if options.verbose:
        _describe(session)
    for question in options.questions:
        system.write_stdout(answer(question, options, library).encode("latin-1"))
    if options.questions or (options.verbose and not options.inputs):
        return SUCCESS
    if not options.inputs:
        raise usage_error("no input files; 'anycc --help' lists the options")
    if command == "run":
        run_command(session)
    if options.program_arguments:
        raise usage_error("only 'anycc run' takes arguments after '--'")
    build(session)
    return SUCCESS


def _choose_engine(words: list[str]) -> None:
    """On CPython, `host` has already turned to the native engine if that is the one wanted."""
    wanted = setting("ANYCC_ENGINE")
    if wanted not in ("", "python", "native", engine_name()):
        raise usage_error(f"ANYCC_ENGINE is '{wanted}', but it can be 'python' or 'native'")
    if wanted not in ("", engine_name()):
        system.execute(python_module("anycc", f"ANYCC_ENGINE={wanted}") + words)


def _describe(session: Session) -> None:
    """The list of folders has gcc's wording, which build tools look for."""
    preprocessor = session.options.preprocessor
    lines = [version_line(), f"Target: {session.options.target.name()}", '#include "..." search starts here:']
    lines.extend([f" {folder}" for folder in preprocessor.quote_directories])
    lines.append("#include <...> search starts here:")
    lines.extend([f" {folder}" for folder in preprocessor.directories + preprocessor.system_directories])
    say("\n".join(lines + ["End of search list."]))
