"""The grammar of statements."""

from typing import Final

from anycc.dialect.errors import DialectError
from anycc.dialect.parse import syntax
from anycc.dialect.parse.expression_parser import ExpressionParser
from anycc.dialect.parse.lexer import Kind, Lexer
from anycc.dialect.parse.syntax import Case, Expr, Stmt, Unsupported
from anycc.ir.position import make_position

_UPDATES: Final = {"+=", "-=", "*=", "/=", "%=", "@=", "&=", "|=", "^=", "**=", "//=", "<<=", ">>="}
_MAX_BRANCHES: Final = 1000


def parse_module(text: str, file: int) -> list[Stmt]:
    """Parse a file's bytes, held one to a character, once they have been through `normalise_text`."""
    parser = Parser(Lexer(text, make_position(file, 1, 1)).run())
    body: list[Stmt] = []
    while parser.token.kind is not Kind.END:
        parser.statement(body)
    return body


def _unsupported(position: int, message: str) -> Stmt:
    return syntax.Evaluate(position, Unsupported(position, message))


class Parser(ExpressionParser):
    def skip(self, kind: Kind, wanted: str) -> None:
        if self.token.kind is not kind:
            raise self.unexpected(wanted)
        self.advance()

    def block(self) -> list[Stmt]:
        """block: ':' (simple-statements | NEWLINE INDENT statement+ DEDENT)"""
        self.expect(":")
        body: list[Stmt] = []
        if self.token.kind is not Kind.NEWLINE:
            self.simple_statements(body)
            return body
        self.advance()
        self.skip(Kind.INDENT, "an indented block")
        while not self.leaves_block():
            self.statement(body)
        return body

    def leaves_block(self) -> bool:
        return self.token.kind is Kind.DEDENT and self.advance().kind is Kind.DEDENT

    def optional_block(self, keyword: str) -> list[Stmt]:
        return self.block() if self.accept(keyword) else []

    def statement(self, body: list[Stmt]) -> None:
        position = self.token.position
        if self.accept("if"):
            body.append(self.if_statement(position, 0))
        elif self.at("while") or self.at("for"):
            body.append(self.loop(position))
        elif self.accept("try"):
            body.append(self.try_statement(position))
        elif self.accept("with"):
            body.append(self.with_statement(position))
        elif self.at("def") or self.at("class") or self.at("@"):
            body.append(self.definition())
        elif self.at("async"):
            raise DialectError(position, "'async' is not in the dialect; use ordinary functions")
        elif self.at_match():
            body.append(self.match_statement(position))
        else:
            self.simple_statements(body)

    def if_statement(self, position: int, branches: int) -> Stmt:
        """if: 'if' expression block ('elif' expression block)* ('else' block)?"""
        statement = syntax.If(position, self.expression(), self.block(), [])
        if branches == _MAX_BRANCHES:
            raise DialectError(position, f"more than {_MAX_BRANCHES} 'elif' branches; use 'match'")
        if self.at("elif"):
            statement.otherwise.append(self.if_statement(self.advance().position, branches + 1))
        else:
            statement.otherwise = self.optional_block("else")
        return statement

    def loop(self, position: int) -> Stmt:
        """loop: ('while' expression | 'for' targets 'in' expressions) block ('else' block)?"""
        first = len(self.assigned)
        target: Expr | None = None
        if self.advance().text == "for":
            target = self.expressions(targets=True)
            self.assigned.append(target)
            self.expect("in")
        source = self.expressions()
        return syntax.Loop(position, target, source, self.block(), self.optional_block("else"), self.assigned[first:])

    def try_statement(self, position: int) -> Stmt:
        """try: 'try' block ('except' expression ('as' NAME)? block)* ('else' block)? ('finally' block)?"""
        first = len(self.assigned)
        body = self.block()
        handlers: list[Case] = []
        while self.at("except"):
            where = self.advance().position
            pattern: Expr = Unsupported(where, "a bare 'except' is not in the dialect; name the exception's class")
            if not self.at(":"):
                for index, caught in enumerate(syntax.tuple_items(self.expression())):
                    instance = syntax.Call(caught.position, caught, [])
                    pattern = syntax.Binary(where, "|", pattern, instance) if index else instance
            if self.accept("as"):
                pattern = syntax.Binding(where, self.target_name(), pattern)
            handlers.append(Case(pattern, None, self.block()))
        if not handlers and not self.at("finally"):
            raise self.unexpected("'except' or 'finally'")
        otherwise = self.optional_block("else")
        return syntax.Try(position, body, handlers, otherwise, self.optional_block("finally"), self.assigned[first:])

    def with_statement(self, position: int) -> Stmt:
        """with: 'with' expression ('as' NAME)? (',' ...)* block"""
        outermost = syntax.With(position, self.expression(), self.target_name() if self.accept("as") else None, [])
        innermost = outermost
        count = 0
        while self.accept(","):
            count = self.deepen(count, _MAX_BRANCHES)
            inner = syntax.With(position, self.expression(), self.target_name() if self.accept("as") else None, [])
            innermost.body.append(inner)
            innermost = inner
        innermost.body = self.block()
        return outermost

    def at_match(self) -> bool:
        """`match` is a keyword only on a line that ends in a colon."""
        if self.token.text != "match" or self.token.kind is not Kind.NAME:
            return False
        end = self.index + 1
        while self.tokens[end].kind not in (Kind.NEWLINE, Kind.END):
            end += 1
        return self.tokens[end - 1].text == ":" and self.tokens[end - 1].kind is Kind.SYMBOL

    def match_statement(self, position: int) -> Stmt:
        """match: 'match' expressions ':' NEWLINE INDENT ('case' patterns ('if' expression)? block)+ DEDENT"""
        self.advance()
        statement = syntax.Match(position, self.expressions(), [])
        self.expect(":")
        self.skip(Kind.NEWLINE, "the end of the line")
        self.skip(Kind.INDENT, "an indented block")
        while not self.leaves_block():
            if self.token.text != "case":
                raise self.unexpected("'case'")
            self.advance()
            self.in_pattern = True
            pattern = self.expressions()
            self.in_pattern = False
            statement.cases.append(Case(pattern, self.expression() if self.accept("if") else None, self.block()))
        return statement

    def definition(self) -> Stmt:
        """definition: ('@' expression NEWLINE)* (class | function)"""
        decorators: list[Expr] = []
        while self.accept("@"):
            decorators.append(self.expression())
            self.skip(Kind.NEWLINE, "the end of the line")
        if self.accept("class"):
            name = self.identifier()
            bases = self.arguments() if self.accept("(") else []
            return syntax.ClassDef(name.position, name.name, self.block(), decorators, bases)
        self.expect("def")
        name = self.identifier()
        self.expect("(")
        parameters = self.parameters(")")
        result = self.expression() if self.accept("->") else None
        first = len(self.assigned)
        body = self.block()
        return syntax.FunctionDef(name.position, name.name, body, decorators, parameters, result, self.assigned[first:])

    def simple_statements(self, body: list[Stmt]) -> None:
        """simple-statements: simple (';' simple)* ';'? NEWLINE"""
        while True:
            if self.at("import") or self.at("from"):
                self.imports(body)
            else:
                body.append(self.simple_statement(self.token.position))
            if not self.accept(";") or self.token.kind is Kind.NEWLINE:
                break
        self.skip(Kind.NEWLINE, "the end of the line")

    def simple_statement(self, position: int) -> Stmt:
        keyword = self.token.text if self.token.kind is Kind.SYMBOL else ""
        if keyword in ("pass", "break", "continue"):
            return syntax.Simple(position, self.advance().text, None)
        if keyword in ("return", "raise", "del"):
            self.advance()
            value = self.expressions() if keyword == "del" or self.starts_expression() else None
            if keyword == "raise" and self.accept("from"):
                self.expression()  # The cause shows only in a traceback.
            return syntax.Simple(position, keyword, value)
        if self.accept("assert"):
            return syntax.Assert(position, self.expression(), self.expression() if self.accept(",") else None)
        if self.accept("global") or self.accept("nonlocal"):
            self.expressions()
            return _unsupported(position, f"'{keyword}' is not in the dialect; keep the value in an object's field")
        return self.assignment(position)

    def assignment(self, position: int) -> Stmt:
        """assignment: (expressions '=')* expressions | target ':' expression ('=' expressions)? | target OP= ..."""
        value = self.expressions()
        if self.accept(":"):
            self.assigned.append(value)
            annotation = self.expression()
            return syntax.Assign(position, [value], self.expressions() if self.accept("=") else None, annotation)
        if self.token.kind is Kind.SYMBOL and self.token.text in _UPDATES:
            self.assigned.append(value)
            operator = self.advance()
            return syntax.Update(operator.position, operator.text[:-1], value, self.expressions())
        targets: list[Expr] = []
        while self.accept("="):
            targets.append(value)
            self.assigned.append(value)
            value = self.expressions()
        return syntax.Assign(position, targets, value, None) if targets else syntax.Evaluate(position, value)

    def dotted_name(self) -> str:
        if self.at(".") or self.at("..."):
            raise DialectError(self.token.position, "relative imports are not in the dialect; name the module in full")
        parts = [self.identifier().name]
        while self.accept("."):
            parts.append(self.identifier().name)
        return ".".join(parts)

    def imports(self, body: list[Stmt]) -> None:
        """import: 'import' dotted ('as' NAME)?, ... | 'from' dotted 'import' '('? NAME ('as' NAME)?, ... ')'?"""
        module = ""
        if self.accept("from"):
            module = self.dotted_name()
        self.expect("import")
        if self.at("*"):
            raise DialectError(self.token.position, "'import *' is not in the dialect; list the names")
        bracketed = self.accept("(")
        while True:
            position = self.token.position
            name = self.dotted_name()
            alias = self.identifier().name if self.accept("as") else name
            body.append(syntax.Import(position, module or name, name if module else "", alias))
            if not self.accept(",") or self.at(")"):
                break
        if bracketed:
            self.expect(")")
