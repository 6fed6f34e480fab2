"""The options that print a fact instead of compiling."""

from typing import Final

from anycc.driver.identity import VERSION, engine_name
from anycc.driver.option_table import OPTIONS, Action, Form
from anycc.driver.options import Options
from anycc.target.triple import format_triple

_USAGE: Final = """usage: anycc [OPTION]... FILE... [-o OUT]    compile and link .c, .py, .o, .a and .so files
       anycc run [OPTION]... FILE... [-- ARGUMENT...]
       anycc target TRIPLE|ARCH [--json]
       anycc targets [--json]
       anycc self --help

"""
_CLOSING: Final = """
@FILE reads more options from a file. Most other options of gcc are taken too; one that would change
what a program does is either honoured or refused.
Status 0 is success, 1 a fault in the input, and 2 a wrong command line.
"""
# Meson picks the options to use by these names.
_LINEAGE: Final = "It takes the options of the Free Software Foundation's gcc and GNU ld, but is neither."
_SUMMARY_COLUMN: Final = 24


def version_line() -> str:
    return f"anycc {VERSION} ({engine_name()} engine)"


def answer(question: str, options: Options, library: str) -> str:
    if question in ("--help", "-h"):
        return _help()
    if question == "--version":
        return f"{version_line()}\n{_LINEAGE}\n"
    if question == "-dumpmachine":
        return format_triple(options.target.triple) + "\n"
    if question == "-print-search-dirs":
        return f"install: {library}/\nprograms: =\nlibraries: =\n"
    if question.startswith("-print-"):  # Like gcc, give back the name of a file that is not the compiler's own.
        return question[question.find("=") + 1 :] + "\n"
    return VERSION + "\n"


def _help() -> str:
    lines = [_USAGE]
    for option in OPTIONS:
        if option.summary and option.action is not Action.REFUSE:
            gap = "" if option.form is Form.JOINED or not option.value_name else " "
            usage = f"  {option.spelling}{gap}{option.value_name}"
            lines.append(f"{usage}{' ' * max(_SUMMARY_COLUMN - len(usage), 2)}{option.summary}\n")
    lines.append(_CLOSING)
    return "".join(lines)
