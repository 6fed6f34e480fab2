"""`anycc self`: the compiler at work on its own checkout."""

from typing import Final

from anycc.driver.build import build
from anycc.driver.c_library import precompile_c_library
from anycc.driver.command_line import parse_command_line
from anycc.driver.errors import SUCCESS, usage_error
from anycc.driver.identity import compiler_constants
from anycc.driver.installation import find_checkout
from anycc.driver.options import Input, InputKind, Options
from anycc.driver.seed_commands import SEED_COMMANDS, seed_command
from anycc.driver.session import Session
from anycc.lib.std import system
from anycc.target.host import host_target

_MODE_OPTION: Final = "-Dvalue-interpret-mode="
_MODES: Final = {"direct": "DIRECT", "by_name": "BY_NAME"}
_MODE_CONSTANT: Final = "anycc.dialect.interpret.INTERPRET_MODE"
_USAGE: Final = """usage: anycc self build [-Dvalue-interpret-mode=direct|by_name] [-target TRIPLE] [--checked] -o OUT
       anycc self c-library [--arch SET] [-target TRIPLE] -o LIB_DIRECTORY
       anycc self update-seed | verify-seed | advise [REV]
"""


def self_command(words: list[str]) -> int:
    name = words[0] if words else ""
    if "--help" in words or "-h" in words:
        system.write_stdout(_USAGE.encode("latin-1"))
    elif name == "build":
        _build_compiler(words[1:])
    elif name == "c-library":
        session = _session(words[1:])
        precompile_c_library(session, session.options.output)
    elif name in SEED_COMMANDS:
        return seed_command(name, words[1:])
    else:
        fault = f"has no command '{name}'" if words else "needs a command"
        raise usage_error(f"'anycc self' {fault}\n{_USAGE[:-1]}")
    return SUCCESS


def _session(words: list[str]) -> Session:
    library = f"{find_checkout()}/src/anycc/lib"
    options = parse_command_line(words, f"{library}/include")
    if options.inputs or not options.output:
        raise usage_error(f"this command takes -o and no files\n{_USAGE[:-1]}")
    return Session(options, library)


def _build_compiler(words: list[str]) -> None:
    session = _session([word for word in words if not word.startswith(_MODE_OPTION)])
    options = session.options
    package = f"{find_checkout()}/src/anycc"
    if not options.names_target:
        options.target = host_target()
    for word in words:
        if word.startswith("-D"):
            _choose_mode(options, word)
    options.inputs.append(Input(InputKind.PYTHON, f"{package}/driver/main.py"))
    options.entry = "main"
    options.constants.update(compiler_constants(package))
    build(session)


def _choose_mode(options: Options, word: str) -> None:
    mode = word[len(_MODE_OPTION) :]
    if not word.startswith(_MODE_OPTION) or mode not in _MODES:
        raise usage_error(f"'anycc self build' takes {_MODE_OPTION}direct or by_name, not '{word}'")
    options.constants[_MODE_CONSTANT] = _MODES[mode]
