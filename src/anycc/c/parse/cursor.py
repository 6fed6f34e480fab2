"""The parser's place in the tokens, and how it gets past a syntax error."""

from typing import NoReturn

from anycc.c.limits import MAX_NESTING
from anycc.c.pp.kinds import Kind, kind_spelling
from anycc.c.pp.preprocessor import Preprocessor
from anycc.c.pp.tokens import Token
from anycc.c.sema.context import Context
from anycc.c.tree import Expr
from anycc.source.source_map import FIRST_MACRO_LOCATION


class SyntaxFault(Exception):
    """A syntax error has been reported. The nearest list of statements, members or values skips ahead."""


class Parser:
    def __init__(self, cx: Context, preprocessor: Preprocessor) -> None:
        self.cx = cx
        self.preprocessor = preprocessor
        self.token = preprocessor.next()
        self.kind: Kind = self.token.kind
        self.previous = self.token
        self.lookahead: Token | None = None
        self.nesting = 0
        self.parenthesised: Expr | None = None  # The expression whose `)` was read last.
        self.last_fault: Token | None = None

    def advance(self) -> Token:
        """Give the current token and move past it."""
        taken = self.token
        following = self.lookahead
        if following is None:
            following = self.preprocessor.next()
        else:
            self.lookahead = None
        self.previous = taken
        self.token = following
        self.kind = following.kind
        return taken

    def peek(self) -> Token:
        """The token after the current one."""
        following = self.lookahead
        if following is None:
            following = self.preprocessor.next()
            self.lookahead = following
        return following

    def at(self, kind: Kind) -> bool:
        return self.kind is kind

    def accept(self, kind: Kind) -> bool:
        if self.kind is not kind:
            return False
        self.advance()
        return True

    def expect(self, kind: Kind) -> Token:
        if self.kind is not kind:
            self.expected(kind_spelling(kind))
        return self.advance()

    def expected(self, what: str) -> NoReturn:
        found = "at end of input" if self.kind is Kind.END else f"before '{self.token.word.text[:40]}'"
        self.fail(f"expected {what} {found}")

    def fail(self, text: str) -> NoReturn:
        self._report(self.token.location, text)
        raise SyntaxFault()

    def _report(self, location: int, text: str) -> bool:
        """Each construct that was left open would blame the same token; only the first does."""
        last = self.last_fault
        if last is not None and (last is self.token or last.kind is Kind.END):
            return False
        self.last_fault = self.token
        self.cx.error(self.previous.location if self.kind is Kind.END else location, text)
        return True

    def open(self, kind: Kind) -> Token:
        """Read an opening bracket."""
        self.descend()
        return self.expect(kind)

    def close(self, kind: Kind, opening: Token) -> Token:
        if self.kind is not kind:
            if self._report(self.token.location, f"expected {kind_spelling(kind)}"):
                self.cx.note(opening.location, f"to match this '{opening.word.text}'")
            raise SyntaxFault()
        self.nesting -= 1
        return self.advance()

    def descend(self) -> None:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            self.cx.diagnostics.fatal(self.token.location, f"nesting exceeds the limit of {MAX_NESTING} levels")

    def ascend(self) -> None:
        self.nesting -= 1

    def end_with_semicolon(self, what: str) -> None:
        """One that is missing at the end of a line is taken as read."""
        if self.accept(Kind.SEMICOLON):
            return
        previous = self.previous
        in_macro = previous.location >= FIRST_MACRO_LOCATION
        self._report(previous.location + (0 if in_macro else len(previous.word.text)), f"expected ';' after {what}")
        if not self.starts_line() and self.kind is not Kind.R_BRACE:
            raise SyntaxFault()

    def starts_line(self) -> bool:
        sources = self.cx.diagnostics.sources
        return sources.position(self.token.location)[1] != sources.position(self.previous.location)[1]

    def recover(self, nesting: int, scope_depth: int) -> None:
        """Put back what the abandoned constructs left open."""
        self.nesting = nesting
        while self.cx.scopes.depth > scope_depth:
            self.cx.scopes.close()
        self.cx.parameter_depth = 0
        self.cx.unevaluated_depth = 0

    def skip_statement(self) -> None:
        """Move past the next `;` or braced block, or up to the `}` of the enclosing one."""
        while not self.at(Kind.END) and not self.at(Kind.R_BRACE):
            kind = self.advance().kind
            if kind is Kind.L_BRACE:
                self.skip_to_closing(Kind.L_BRACE, Kind.R_BRACE)
                self.advance()
                self.accept(Kind.SEMICOLON)
            if (kind is Kind.SEMICOLON or kind is Kind.L_BRACE) and not self.at(Kind.ELSE) and self.starts_line():
                return

    def skip_to_closing(self, opening: Kind, closing: Kind) -> None:
        depth = 0
        while not self.at(Kind.END) and not (self.at(closing) and depth == 0):
            kind = self.advance().kind
            depth += 1 if kind is opening else -1 if kind is closing else 0
