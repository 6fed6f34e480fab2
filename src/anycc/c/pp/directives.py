"""Reading files: text goes to the expander, and directives are obeyed.  [C23 6.10]"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from anycc.c.pp import limits
from anycc.c.pp.builtin_macros import BuiltinMacros
from anycc.c.pp.context import Context, OpenFile
from anycc.c.pp.embedding import embed
from anycc.c.pp.expander import ExpanderHost
from anycc.c.pp.headers import OFF_THE_PATH, Contents, Header, HeaderName, read_header_name
from anycc.c.pp.kinds import Kind
from anycc.c.pp.lexer import Lexer
from anycc.c.pp.literals import narrow_string
from anycc.c.pp.macros import Builtin, is_defined
from anycc.c.pp.options import PreprocessorOptions
from anycc.c.pp.pragmas import Pragmas
from anycc.c.pp.tokens import Word
from anycc.c.pp.words import END_WORD, location_of, pack_token
from anycc.source.diagnostics import Diagnostics
from anycc.source.source_map import NO_LOCATION, normalise_text
from anycc.support.suggestions import did_you_mean
from anycc.target.data_model import DataModel

# For -E, these lines stand among the tokens where a file starts and where its includer goes on.
ENTER_FILE: Final = "# 1"
RESUME_FILE: Final = "# 2"

_TEXT_RUN: Final = 256
_OPENING: Final = ["if", "ifdef", "ifndef"]
_CONTINUING: Final = ["else", "elif", "elifdef", "elifndef"]
_INCLUDING: Final = ["include", "include_next", "import"]
_IGNORED: Final = ["", "ident", "sccs"]
_OTHERS: Final = ["endif", "define", "undef", "line", "error", "warning", "pragma", "embed"]
_LARGEST_LINE: Final = 2147483647
_SYSTEM_HEADER_FLAG: Final = "3"


@dataclass(eq=False, slots=True)
class _Conditional:
    opening: int  # The directive's name token.
    was_taken: bool
    has_else: bool = False


class Reader(ExpanderHost):
    def __init__(
        self,
        options: PreprocessorOptions,
        model: DataModel,
        diagnostics: Diagnostics,
        is_attribute: Callable[[str], bool],
        is_builtin: Callable[[str], bool],
    ) -> None:
        self.context = Context(self, options, model, diagnostics)
        self.pragmas = Pragmas(self.context)
        self._builtins = BuiltinMacros(self.context, self.pragmas, is_attribute, is_builtin)
        self._diagnostics = diagnostics
        self._conditionals: list[_Conditional] = []
        self._line: list[int] = []
        self._inclusions = 0
        self._only_macros = False  # The text of the open files is dropped.
        self._macro_includes = list(reversed(options.macro_includes))
        self._forced_includes = list(reversed(options.forced_includes))

    def open(self, header: Header, predefined: str, command_line: str) -> None:
        """Start on the main file, with two texts of directives to be read before it."""
        self._enter(header, NO_LOCATION, False)
        for name, text in [("<command-line>", command_line), ("<built-in>", predefined)]:
            contents = Contents(normalise_text(text.encode("latin-1")))
            self._enter(Header(name, False, OFF_THE_PATH, contents), NO_LOCATION, False)

    def expand_builtin(self, builtin: Builtin, token: int) -> None:
        self._builtins.expand(builtin, token)

    def refill(self, only_text: bool) -> None:
        context = self.context
        output = context.expander.output
        start = len(output)
        while len(output) == start:
            file = context.files[-1]
            lexer = file.lexer
            if len(context.files) == 1 and (self._macro_includes or self._forced_includes or self._only_macros):
                self._include_from_command_line()
            elif lexer.directive == NO_LOCATION and not lexer.at_end():
                lexer.scan_text(output, _TEXT_RUN)
                file.pieces += 1 if len(output) > start else 0
                if self._only_macros:
                    del output[start:]
            elif only_text:
                break
            elif lexer.directive != NO_LOCATION:
                file.pieces += 1
                self._directive(lexer)
            else:
                self._leave(file)
        context.expander.push_output(start)

    def _include_from_command_line(self) -> None:
        self._only_macros = len(self._macro_includes) > 0
        names = self._macro_includes if self._only_macros else self._forced_includes
        if names:
            self._include(HeaderName(names.pop(), False, NO_LOCATION, 0), Header("", False, OFF_THE_PATH), "include")

    def _enter(self, header: Header, site: int, is_announced: bool) -> None:
        context = self.context
        contents = context.headers.load(header, site)
        sources = self._diagnostics.sources
        if sources.next_file_location + len(contents.text) > limits.SOURCE_BYTES:
            self._diagnostics.fatal(site, f"more than {limits.SOURCE_BYTES} bytes of source in one translation unit")
        contents.was_entered = True
        file = sources.add_file(header.path, contents.text, site, header.is_system)
        lexer = Lexer(file, context.words, context.options, self._diagnostics)
        if context.options.keep_comments and not self._only_macros:
            lexer.comments = context.comments
        context.files.append(OpenFile(lexer, header, contents, len(self._conditionals), is_announced))
        if is_announced:
            context.emit_line(ENTER_FILE, file.base)

    def _leave(self, file: OpenFile) -> None:
        context = self.context
        while len(self._conditionals) > file.outer_conditionals:
            opening = self._conditionals.pop().opening
            context.error(opening, f"unterminated #{context.text(opening)}")
        if file.guarded_pieces == file.pieces:
            file.contents.guard = file.guard
        if len(context.files) == 1:
            source = file.lexer.file
            context.expander.output.append(pack_token(END_WORD, source.base + len(source.text) - 1, 0))
            return
        context.files.pop()
        if file.is_announced:
            includer = context.files[-1].lexer
            context.emit_line(RESUME_FILE, includer.file.base + min(includer.position, len(includer.file.text) - 1))

    def _read_line(self, lexer: Lexer) -> list[int]:
        self._line.clear()
        lexer.scan_line(self._line)
        return self._line

    def _expect_end(self, line: list[int], index: int, directive: str) -> None:
        if index < len(line) - 1:
            self._diagnostics.warning("extra-tokens", location_of(line[index]), f"extra tokens at end of #{directive}")

    def _directive(self, lexer: Lexer) -> None:
        context = self.context
        token = lexer.scan_directive_name()
        name = context.text(token)
        if name == "define":
            macro = context.macros.define(self._read_line(lexer))
            if macro is not None and context.options.keep_definitions:
                context.emit_line(context.macros.spell(macro), location_of(token))
        elif name in _OPENING:
            self._open_conditional(lexer, token)
        elif name == "endif" or name in _CONTINUING:
            if len(self._conditionals) == context.files[-1].outer_conditionals:
                context.error(token, f"#{name} without #if")
                lexer.skip_line()
            elif not self._continue_conditional(lexer, token):
                self._skip_groups(lexer)
        elif name in _INCLUDING or name == "embed":
            self._file_directive(lexer, name)
        else:
            self._simple_directive(lexer, token, self._read_line(lexer))

    def _simple_directive(self, lexer: Lexer, token: int, line: list[int]) -> None:
        context = self.context
        name = context.text(token)
        location = location_of(token)
        if name == "undef":
            word = context.macros.checked_name(line[0], name)
            if word is not None:
                word.macro = 0
                self._expect_end(line, 1, name)
                if context.options.keep_definitions:
                    context.emit_line(f"#undef {word.text}", location)
        elif name == "pragma":
            self.pragmas.obey(line, location)
        elif name == "error":
            context.error(token, "#error " + context.words.spell(line, 0, len(line) - 1))
        elif name == "warning":
            self._diagnostics.warning("cpp", location, "#warning " + context.words.spell(line, 0, len(line) - 1))
        elif name == "line":
            context.expander.expand_line(line)
            self._renumber(lexer, line, False)
        elif context.kind(token) is Kind.NUMBER:
            self._renumber(lexer, [token] + line, True)
        elif name not in _IGNORED:
            hint = did_you_mean(name, _OPENING + _CONTINUING + _INCLUDING + _OTHERS)
            context.error(token, f"invalid preprocessing directive #{name}{hint}")

    def _renumber(self, lexer: Lexer, line: list[int], is_marker: bool) -> None:
        """`#line 7 "name"`, or the line marker `# 7 "name" flags` that -E writes."""
        context = self.context
        digits = context.text(line[0]).replace("'", "")
        if (
            not 0 < len(digits) <= 18
            or not all(digit in "0123456789" for digit in digits)
            or int(digits) > _LARGEST_LINE
        ):
            context.error(line[0], f"expected a line number from 0 to {_LARGEST_LINE}")
            return
        newline = lexer.position - 1
        path = lexer.file.position(newline)[0]
        if context.kind(line[1]) is Kind.STRING:
            path = narrow_string(context.words.unpack(line[1]), self._diagnostics)
        elif context.kind(line[1]) is not Kind.END:
            context.error(line[1], "expected a file name in double quotes")
            return
        is_system = is_marker and any(context.text(flag) == _SYSTEM_HEADER_FLAG for flag in line[2:])
        lexer.file.renumber(newline, path, int(digits), is_system)

    def _file_directive(self, lexer: Lexer, directive: str) -> None:
        context = self.context
        line = self._line
        line.clear()
        lexer.scan_header_name(line)
        lexer.scan_line(line)
        context.expander.expand_line(line)
        if directive == "embed":
            embed(context, line)
            return
        name = read_header_name(line, context.words, self._diagnostics)
        if name is not None:
            self._expect_end(line, name.end, directive)
            self._include(name, context.files[-1].header, directive)

    def _include(self, name: HeaderName, includer: Header, directive: str) -> None:
        context = self.context
        site = self._diagnostics.sources.file_location(name.location)
        header = context.headers.find(name, includer, directive == "include_next")
        if header is None and context.options.allow_missing_headers:
            context.headers.used[name.text] = name.is_angled or includer.is_system
            return
        if header is None:
            self._diagnostics.fatal(site, f"{name.text}: No such file or directory")
        contents = context.headers.load(header, site)
        guard = contents.guard
        contents.is_once_only = contents.is_once_only or directive == "import"
        if (contents.is_once_only and contents.was_entered) or (guard is not None and guard.macro != 0):
            return
        self._inclusions += 1
        if len(context.files) >= limits.INCLUDE_DEPTH:
            self._diagnostics.fatal(site, f"#include nested more than {limits.INCLUDE_DEPTH} deep")
        if self._inclusions > limits.INCLUSIONS:
            self._diagnostics.fatal(site, f"more than {limits.INCLUSIONS} inclusions in one translation unit")
        self._enter(header, site, context.makes_text)

    def _open_conditional(self, lexer: Lexer, token: int) -> None:
        file = self.context.files[-1]
        line = self._read_line(lexer)
        if file.pieces == 1:
            file.guard = self._guard_macro(self.context.text(token), line)
        holds = self._holds(self.context.text(token), line)
        self._conditionals.append(_Conditional(token, holds))
        if not holds:
            self._skip_groups(lexer)

    def _guard_macro(self, directive: str, line: list[int]) -> Word | None:
        """The NAME of `#ifndef NAME`, `#if !defined NAME` or `#if !defined(NAME)`."""
        context = self.context
        if directive == "ifndef":
            return context.words.word_of(line[0])
        if (
            directive == "if"
            and len(line) >= 4
            and context.kind(line[0]) is Kind.BANG
            and context.text(line[1]) == "defined"
        ):
            if len(line) == 4:
                return context.words.word_of(line[2])
            if len(line) == 6 and context.kind(line[2]) is Kind.L_PAREN:
                return context.words.word_of(line[3])
        return None

    def _holds(self, directive: str, line: list[int]) -> bool:
        context = self.context
        if directive.endswith("def"):
            word = context.macros.checked_name(line[0], directive)
            if word is None:
                return False
            self._expect_end(line, 1, directive)
            return is_defined(word) != directive.endswith("ndef")
        self._builtins.in_condition = True
        context.expander.expand_line(line)
        self._builtins.in_condition = False
        return context.evaluator.evaluate(line) != 0

    def _continue_conditional(self, lexer: Lexer, token: int) -> bool:
        """Obey an `#elif`, `#else` or `#endif` of the innermost conditional. Is the text after it to be read?"""
        context = self.context
        name = context.text(token)
        file = context.files[-1]
        conditional = self._conditionals[-1]
        if len(self._conditionals) == file.outer_conditionals + 1 and file.guarded_pieces == 0:
            file.guarded_pieces = file.pieces if name == "endif" else -1
        if name == "endif":
            self._expect_end(self._read_line(lexer), 0, name)
            self._conditionals.pop()
            return True
        if conditional.has_else:
            context.error(token, f"#{name} after #else")
            self._diagnostics.note(location_of(conditional.opening), "the conditional began here")
        conditional.has_else = conditional.has_else or name == "else"
        if conditional.was_taken:
            lexer.skip_line()
            return False
        line = self._read_line(lexer)
        if name == "else":
            self._expect_end(line, 0, name)
        conditional.was_taken = name == "else" or self._holds(name, line)
        return conditional.was_taken

    def _skip_groups(self, lexer: Lexer) -> None:
        """Go on to the group of the innermost conditional that is to be read, or past its `#endif`."""
        depth = 0
        while lexer.skip_to_directive():
            token = lexer.scan_directive_name()
            name = self.context.text(token)
            if depth == 0 and (name == "endif" or name in _CONTINUING):
                if self._continue_conditional(lexer, token):
                    return
            else:
                depth += 1 if name in _OPENING else -1 if name == "endif" else 0
                lexer.skip_line()
