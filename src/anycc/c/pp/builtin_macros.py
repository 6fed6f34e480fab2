"""The macros and operators whose replacement is worked out at each use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from anycc.c.pp import limits
from anycc.c.pp.context import Context
from anycc.c.pp.embedding import has_embed, without_underscores
from anycc.c.pp.headers import read_header_name
from anycc.c.pp.kinds import Kind
from anycc.c.pp.lexer import Lexer
from anycc.c.pp.macros import Builtin, Macro, is_defined
from anycc.c.pp.pragmas import Pragmas
from anycc.c.pp.words import END_WORD, location_of, pack_token, quoted
from anycc.source.source_map import NO_LOCATION

_NAMES: Final = {
    "__FILE__": Builtin.FILE,
    "__FILE_NAME__": Builtin.FILE_NAME,
    "__BASE_FILE__": Builtin.BASE_FILE,
    "__LINE__": Builtin.LINE,
    "__COUNTER__": Builtin.COUNTER,
    "__INCLUDE_LEVEL__": Builtin.INCLUDE_LEVEL,
    "defined": Builtin.DEFINED,
    "_Pragma": Builtin.PRAGMA,
    "__has_include": Builtin.HAS_INCLUDE,
    "__has_include_next": Builtin.HAS_INCLUDE_NEXT,
    "__has_embed": Builtin.HAS_EMBED,
    "__has_attribute": Builtin.HAS_ATTRIBUTE,
    "__has_c_attribute": Builtin.HAS_C_ATTRIBUTE,
    "__has_builtin": Builtin.HAS_BUILTIN,
}

_STANDARD_ATTRIBUTES: Final = [
    "deprecated",
    "fallthrough",
    "maybe_unused",
    "nodiscard",
    "noreturn",
    "_Noreturn",
    "reproducible",
    "unsequenced",
]
_C23: Final = 202311


class BuiltinMacros:
    def __init__(
        self, context: Context, pragmas: Pragmas, is_attribute: Callable[[str], bool], is_builtin: Callable[[str], bool]
    ) -> None:
        self.in_condition = False
        self._context = context
        self._pragmas = pragmas
        self._is_attribute = is_attribute
        self._is_builtin = is_builtin
        self._counter = 0
        self._depth = 0
        for name, builtin in _NAMES.items():
            macro = Macro(context.words.intern(name), NO_LOCATION)
            macro.builtin = builtin
            context.macros.add(macro)

    def expand(self, builtin: Builtin, token: int) -> None:
        context = self._context
        sources = context.diagnostics.sources
        match builtin:
            case Builtin.FILE | Builtin.FILE_NAME:
                path = sources.position(location_of(token))[0]
                context.emit(
                    quoted(path if builtin is Builtin.FILE else path[path.rfind("/") + 1 :]), Kind.STRING, token
                )
            case Builtin.BASE_FILE:
                context.emit(quoted(context.files[0].header.path), Kind.STRING, token)
            case Builtin.LINE:
                self._number(sources.position(location_of(token))[1], token)
            case Builtin.COUNTER:
                self._number(self._counter, token)
                self._counter += 1
            case Builtin.INCLUDE_LEVEL:
                self._number(len(context.files) - 1, token)
            case Builtin.DEFINED if self.in_condition:
                self._number(1 if self._defined() else 0, token)
            case Builtin.DEFINED:
                context.expander.output.append(token)
            case _:
                self._operator(builtin, token)

    def _number(self, value: int, token: int) -> None:
        self._context.emit(str(value), Kind.NUMBER, token)

    def _defined(self) -> bool:
        """'defined' (name | '(' name ')')"""
        context = self._context
        token = context.expander.next_unexpanded()
        is_parenthesised = context.kind(token) is Kind.L_PAREN
        if is_parenthesised:
            token = context.expander.next_unexpanded()
        word = context.words.word_of(token)
        if word.kind < Kind.IDENTIFIER:
            context.error(token, "operator 'defined' requires an identifier")
        elif is_parenthesised and context.kind(context.expander.next_unexpanded()) is not Kind.R_PAREN:
            context.error(token, "missing ')' after 'defined'")
        return is_defined(word)

    def _operator(self, builtin: Builtin, token: int) -> None:
        context = self._context
        if builtin is Builtin.PRAGMA and (context.expander.nesting > 0 or self._depth > 0 or self.in_condition):
            context.expander.output.append(token)  # It acts where the argument lands, as often as it lands.
            return
        if self._depth >= limits.OPERATOR_NESTING:
            context.diagnostics.fatal(location_of(token), f"'{context.text(token)}' is nested too deeply")
        line = self._operands(token)
        if line is None:
            if builtin is not Builtin.PRAGMA:
                self._number(0, token)
            return
        self._depth += 1
        if builtin is not Builtin.HAS_BUILTIN and (
            context.kind(line[0]) is not Kind.LESS or builtin is Builtin.HAS_EMBED
        ):
            context.expander.expand_line(line)
        if builtin is Builtin.PRAGMA:
            self._pragma(line, token)
        else:
            self._number(self._query(builtin, line), token)
        self._depth -= 1

    def _operands(self, operator: int) -> list[int] | None:
        """The tokens between the parentheses that follow, and an end token."""
        context = self._context
        line: list[int] = []
        depth = 0
        while depth > 0 or context.expander.parenthesis_follows():
            token = context.expander.next_unexpanded()
            kind = context.kind(token)
            if kind is Kind.END:
                break
            depth += 1 if kind is Kind.L_PAREN else -1 if kind is Kind.R_PAREN else 0
            if depth == 0:
                return line[1:] + [pack_token(END_WORD, location_of(token), 0)]
            line.append(token)
        context.error(operator, f"'{context.text(operator)}' takes an operand in parentheses")
        return None

    def _query(self, builtin: Builtin, line: list[int]) -> int:
        context = self._context
        if builtin is Builtin.HAS_EMBED:
            return has_embed(context, line)
        if builtin is Builtin.HAS_INCLUDE or builtin is Builtin.HAS_INCLUDE_NEXT:
            header = read_header_name(line, context.words, context.diagnostics)
            is_next = builtin is Builtin.HAS_INCLUDE_NEXT
            return 0 if header is None or context.headers.find(header, context.files[-1].header, is_next) is None else 1
        is_scoped = len(line) == 4 and context.kind(line[1]) is Kind.COLON_COLON
        if not (len(line) == 2 or is_scoped) or context.kind(line[-2]) < Kind.IDENTIFIER:
            context.error(line[0], "expected an identifier")
            return 0
        if builtin is Builtin.HAS_BUILTIN:
            return 1 if self._is_builtin(context.text(line[0])) else 0
        name = without_underscores(context.text(line[-2]))
        if is_scoped:
            return 1 if without_underscores(context.text(line[0])) == "gnu" and self._is_attribute(name) else 0
        if builtin is Builtin.HAS_C_ATTRIBUTE:
            return _C23 if name in _STANDARD_ATTRIBUTES else 0
        return 1 if self._is_attribute(name) else 0

    def _pragma(self, line: list[int], operator: int) -> None:
        """Take the quotes off the operand, and obey what is inside.  [C23 6.10.11]"""
        context = self._context
        if len(line) != 2 or context.kind(line[0]) is not Kind.STRING:
            context.error(operator, "'_Pragma' takes a string literal in parentheses")
            return
        literal = context.text(line[0])
        pieces = literal[literal.find('"') + 1 : -1].split("\\\\")
        text = "\\".join([piece.replace('\\"', '"') for piece in pieces]) + "\n"
        sources = context.diagnostics.sources
        file = sources.add_file("<_Pragma>", text.encode("latin-1"), sources.file_location(location_of(operator)))
        line.clear()
        Lexer(file, context.words, context.options, context.diagnostics).scan_line(line)
        self._pragmas.obey(line, location_of(operator))
