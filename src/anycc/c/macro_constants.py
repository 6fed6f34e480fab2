"""The values of the macros that stand for a number, an address or a string, once a unit has been read."""

from collections.abc import Callable
from typing import Final

from anycc.c.parse import expressions
from anycc.c.parse.cursor import Parser, SyntaxFault
from anycc.c.pp.kinds import Kind
from anycc.c.pp.macros import Macro
from anycc.c.pp.preprocessor import Preprocessor
from anycc.c.pp.tokens import Word
from anycc.c.pp.words import LOCATION_SHIFT, WORD_MASK, WORD_SHIFT
from anycc.c.sema.context import Context
from anycc.c.tree import Constant, Enumerator, Expr, StringLiteral, Typedef
from anycc.source.diagnostics import FatalError

_NOT_IN_CONSTANTS: Final = [Kind.L_BRACE, Kind.R_BRACE, Kind.SEMICOLON, Kind.PRAGMA, Kind.OTHER]


def macro_constants(
    cx: Context, preprocessor: Preprocessor, is_wanted: Callable[[int], bool]
) -> list[tuple[str, int, Expr]]:
    """The name, location and value of each. A macro need not make sense, so what trying it reports is dropped."""
    diagnostics = cx.diagnostics
    reports = diagnostics.reports()
    warning_count = diagnostics.warning_count
    found: list[tuple[str, int, Expr]] = []
    tried = preprocessor.context.macros.macros[0]
    gave_up = False
    try:
        for number, macro in enumerate(preprocessor.context.macros.macros):
            is_current = number > 0 and macro.name.macro == number
            if is_current and macro.body and not macro.is_function_like and is_wanted(macro.location):
                tried = macro
                value = _value_of(cx, preprocessor, macro)
                if value is not None and diagnostics.error_count == 0:
                    found.append((macro.name.text, macro.location, value))
                diagnostics.error_count = 0
    except FatalError:
        gave_up = True
    diagnostics.error_count = 0
    diagnostics.take_output()
    diagnostics.warning_count = warning_count
    for report in reports:
        diagnostics.absorb(report, 0, 0)
    if gave_up:
        text = f"macro '{tried.name.text}' runs into a limit, so it and later macros are not constants of a library"
        diagnostics.warning("", tried.location, text)
    return found


def _value_of(cx: Context, preprocessor: Preprocessor, macro: Macro) -> Expr | None:
    expander = preprocessor.context.expander
    words = preprocessor.words.words
    end = macro.location << LOCATION_SHIFT
    line = [end | macro.name.index << WORD_SHIFT, end]
    expander.expand_line(line)
    if not all(_may_be_constant(cx, words[token >> WORD_SHIFT & WORD_MASK]) for token in line):
        return None
    expander.output.extend(line[:-1])
    parser = Parser(cx, preprocessor)
    value: Expr | None = None
    try:
        value = expressions.assignment(parser)
    except SyntaxFault:
        value = None
    while not parser.at(Kind.END):
        value = None
        parser.advance()
    is_scalar = isinstance(value, Constant) and (value.type.is_real or value.type.is_pointer)
    return value if is_scalar or (isinstance(value, StringLiteral) and value.type.base.size == 1) else None


def _may_be_constant(cx: Context, word: Word) -> bool:
    if word.kind is not Kind.IDENTIFIER:
        return word.kind not in _NOT_IN_CONSTANTS
    entity = cx.scopes.find(word.text)
    return isinstance(entity, Enumerator) or isinstance(entity, Typedef)
