"""The state that the parts of the preprocessor share."""

from __future__ import annotations

from dataclasses import dataclass

from anycc.c.pp.conditions import Evaluator
from anycc.c.pp.expander import Expander, ExpanderHost
from anycc.c.pp.headers import Contents, Header, Headers
from anycc.c.pp.kinds import Kind
from anycc.c.pp.lexer import Lexer
from anycc.c.pp.macros import MacroTable
from anycc.c.pp.options import PreprocessorOptions
from anycc.c.pp.tokens import Word
from anycc.c.pp.words import SPACING, WordTable, location_of, pack_token
from anycc.source.diagnostics import Diagnostics
from anycc.target.data_model import DataModel


@dataclass(eq=False, slots=True)
class OpenFile:
    lexer: Lexer
    header: Header
    contents: Contents
    outer_conditionals: int  # How many were open when the file was entered.
    is_announced: bool  # -E marks where it starts and ends.
    pieces: int = 0  # Directives and runs of text read so far.
    guard: Word | None = None  # The macro that the file's first piece tests, if that could be an include guard.
    guarded_pieces: int = 0  # The count at that test's `#endif`.


class Context:
    def __init__(
        self, host: ExpanderHost, options: PreprocessorOptions, model: DataModel, diagnostics: Diagnostics
    ) -> None:
        self.options = options
        self.diagnostics = diagnostics
        self.words = WordTable(options)
        self.macros = MacroTable(self.words, diagnostics)
        self.expander = Expander(host, self.words, self.macros, options, diagnostics)
        self.evaluator = Evaluator(self.words, model, diagnostics)
        self.headers = Headers(options, diagnostics)
        self.files: list[OpenFile] = []  # The innermost is last.
        self.comments: list[int] = []  # Their locations, for -C.
        self.makes_text = False  # The tokens are for -E, not for the parser.

    def error(self, token: int, text: str) -> None:
        self.diagnostics.error(location_of(token), text)

    def kind(self, token: int) -> Kind:
        return self.words.word_of(token).kind

    def text(self, token: int) -> str:
        return self.words.word_of(token).text

    def emit(self, text: str, kind: Kind, place: int) -> None:
        """Append a new token to the output, located and spaced like the token `place`."""
        self.expander.output.append(
            pack_token(self.words.intern(text, kind).index, location_of(place), place & SPACING)
        )

    def emit_line(self, text: str, location: int) -> None:
        """Put a directive among the tokens, so that it takes effect in its turn."""
        # The line feed keeps the word apart from any token's.
        self.emit(text + "\n", Kind.PRAGMA, pack_token(0, location, SPACING))
