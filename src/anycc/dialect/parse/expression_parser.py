"""The grammar of expressions and of `match` patterns."""

from typing import Final

from anycc.dialect.errors import DialectError
from anycc.dialect.parse import syntax
from anycc.dialect.parse.lexer import MAX_NESTING, Kind, Lexer, Token
from anycc.dialect.parse.literals import number_literal, string_literal
from anycc.dialect.parse.syntax import Argument, Display, Expr, Parameter, Unsupported

_NOT: Final = 3
_COMPARISON: Final = 4
_BIT_OR: Final = 5
_UNARY: Final = 11
_LEVELS: Final = ["or", "and", "", "< > <= >= == != in not is", "|", "^", "&", "<< >>", "+ -", "* / // % @", "", "**"]
_PRECEDENCE: Final = {word: level + 1 for level, words in enumerate(_LEVELS) for word in words.split(" ") if word}
_STARTS_EXPRESSION: Final = {"(", "[", "{", "-", "+", "~", "*", "not", "lambda", "None", "True", "False", "..."}
_MAX_CHAIN: Final = 1000


class ExpressionParser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.index = 0
        self.token = tokens[0]
        self.depth = 0
        self.in_pattern = False
        self.assigned: list[Expr] = []  # Every target of an assignment so far, in order.

    def advance(self) -> Token:
        token = self.token
        if token.kind is not Kind.END:
            self.index += 1
            self.token = self.tokens[self.index]
        return token

    def at(self, symbol: str) -> bool:
        return self.token.text == symbol and self.token.kind is Kind.SYMBOL

    def next_is(self, symbol: str) -> bool:
        """Whether the current token is a name that `symbol` follows."""
        if self.token.kind is not Kind.NAME:
            return False
        return self.tokens[self.index + 1].text == symbol and self.tokens[self.index + 1].kind is Kind.SYMBOL

    def accept(self, symbol: str) -> bool:
        if self.token.text != symbol or self.token.kind is not Kind.SYMBOL:
            return False
        self.advance()
        return True

    def unexpected(self, wanted: str) -> DialectError:
        if self.token.kind is Kind.INDENT:
            return DialectError(self.token.position, "unexpected indentation")
        return DialectError(self.token.position, f"expected {wanted}")

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.unexpected(f"'{symbol}'")

    def identifier(self) -> syntax.Name:
        if self.token.kind is not Kind.NAME:
            raise self.unexpected("a name")
        token = self.advance()
        return syntax.Name(token.position, token.text)

    def starts_expression(self) -> bool:
        if self.token.kind is Kind.SYMBOL:
            return self.token.text in _STARTS_EXPRESSION
        return self.token.kind in (Kind.NAME, Kind.NUMBER, Kind.STRING)

    def deepen(self, depth: int, limit: int) -> int:
        if depth >= limit:
            raise DialectError(self.token.position, "the expression is too deep; split it with local variables")
        return depth + 1

    def expressions(self, targets: bool = False) -> Expr:
        """expressions: expression (',' expression)* ','?  Targets stop before `in`."""
        items: list[Expr] = []
        while True:
            items.append(self.binary(_BIT_OR) if targets else self.expression())
            if not self.accept(","):
                return items[0] if len(items) == 1 else Display(items[0].position, "tuple", items)
            if not self.starts_expression():
                return Display(items[0].position, "tuple", items)

    def expression(self) -> Expr:
        self.depth = self.deepen(self.depth, MAX_NESTING)
        result = self.pattern() if self.in_pattern else self.conditional()
        self.depth -= 1
        return result

    def pattern(self) -> Expr:
        """pattern: bit-or ('as' NAME)?"""
        if self.token.kind is Kind.NAME and not self.next_is("(") and not self.next_is("."):
            self.assigned.append(syntax.Name(self.token.position, self.token.text))
        pattern = self.binary(_BIT_OR)
        return syntax.Binding(pattern.position, self.target_name(), pattern) if self.accept("as") else pattern

    def target_name(self) -> syntax.Name:
        name = self.identifier()
        self.assigned.append(name)
        return name

    def conditional(self) -> Expr:
        """expression: lambda | NAME ':=' expression | or ('if' or 'else' expression)?"""
        position = self.token.position
        if self.accept("lambda"):
            function = syntax.FunctionDef(position, "lambda", [], [], self.parameters(":"))
            function.body.append(syntax.Simple(position, "return", self.expression()))
            return syntax.Lambda(position, function)
        if self.next_is(":="):
            name = self.target_name()
            self.advance()
            return syntax.Binding(position, name, self.expression())
        value = self.binary(1)
        if not self.accept("if"):
            return value
        test = self.binary(1)
        self.expect("else")
        return syntax.Conditional(position, test, value, self.expression())

    def parameters(self, closer: str) -> list[Parameter]:
        """parameters: ('/' | '*' | ('*' | '**')? NAME (':' expression)? ('=' expression)?), ... closer"""
        parameters: list[Parameter] = []
        while not self.at(closer):
            marked = self.accept("*") or self.accept("**") or self.accept("/")
            if not marked or self.token.kind is Kind.NAME:
                name = self.identifier()
                if any(other.name == name.name for other in parameters):
                    raise DialectError(name.position, f"there are two parameters named '{name.name}'")
                annotation = self.expression() if closer == ")" and self.accept(":") else None
                if marked:
                    annotation = Unsupported(name.position, "*args and **kwargs are not in the dialect; pass a list")
                default = self.expression() if self.accept("=") else None
                parameters.append(Parameter(name.position, name.name, annotation, default))
            if not self.accept(","):
                break
        self.expect(closer)
        return parameters

    def precedence(self) -> int:
        return _PRECEDENCE.get(self.token.text, 0) if self.token.kind is Kind.SYMBOL else 0

    def binary(self, lowest: int) -> Expr:
        """The operators that bind at least as tightly as `lowest`."""
        left = self.unary(lowest)
        length = 0
        while (level := self.precedence()) >= lowest:
            length = self.deepen(length, _MAX_CHAIN)
            if level == _COMPARISON:
                left = self.comparison(left)
            else:
                operator = self.advance()
                right = self.operand(_UNARY if operator.text == "**" else level + 1)
                left = syntax.Binary(operator.position, operator.text, left, right)
        return left

    def operand(self, lowest: int) -> Expr:
        self.depth = self.deepen(self.depth, MAX_NESTING)
        operand = self.binary(lowest)
        self.depth -= 1
        return operand

    def comparison(self, first: Expr) -> Expr:
        """comparison: bit-or (('<' | '==' | 'not'? 'in' | 'is' 'not'? | ...) bit-or)+"""
        chain = syntax.Comparison(self.token.position, [], [first])
        while self.precedence() == _COMPARISON:
            self.deepen(len(chain.operators), MAX_NESTING)
            operator = self.advance().text
            if operator == "not":
                self.expect("in")
                operator = "not in"
            elif operator == "is" and self.accept("not"):
                operator = "is not"
            chain.operators.append(operator)
            chain.operands.append(self.binary(_BIT_OR))
        return chain

    def unary(self, lowest: int) -> Expr:
        """unary: 'not' not-test | ('-' | '+' | '~') unary | '*' bit-or | primary"""
        token = self.token
        if token.kind is Kind.SYMBOL:
            if lowest <= _NOT and self.accept("not"):
                return syntax.Unary(token.position, "not", self.operand(_NOT))
            if self.accept("-") or self.accept("+") or self.accept("~"):
                return syntax.Unary(token.position, token.text, self.operand(_UNARY))
            if self.accept("*"):
                return syntax.Unary(token.position, "*", self.operand(_BIT_OR))
            if self.accept("**"):
                self.operand(_BIT_OR)
                return Unsupported(token.position, "'**' unpacking is not in the dialect; use a loop")
            if self.accept("await") or self.accept("yield"):
                if self.accept("from") or self.starts_expression():
                    self.expressions()
                return Unsupported(token.position, f"'{token.text}' is not in the dialect; build and return a list")
        return self.primary()

    def primary(self) -> Expr:
        """primary: atom ('.' NAME | '(' arguments | '[' index ']')*"""
        value = self.atom()
        length = 0
        while True:
            position = self.token.position
            if self.accept("."):
                name = self.identifier()
                value = syntax.Attribute(name.position, value, name.name)
            elif self.accept("("):
                value = syntax.Call(value.position, value, self.arguments())
            elif self.accept("["):
                value = syntax.Subscript(position, value, self.index_or_slice())
                self.expect("]")
            else:
                return value
            length = self.deepen(length, MAX_NESTING)

    def arguments(self) -> list[Argument]:
        """arguments: ((NAME '=')? expression clauses?), ... ')'"""
        arguments: list[Argument] = []
        while not self.at(")"):
            keyword = ""
            if self.next_is("="):
                keyword = self.advance().text
                self.advance()
            value = self.expression()
            arguments.append(Argument(keyword, self.comprehension("tuple", value) if self.at("for") else value))
            if not self.accept(","):
                break
        self.expect(")")
        return arguments

    def index_or_slice(self) -> Expr:
        """index: expressions | expression? ':' expression? (':' expression?)?"""
        position = self.token.position
        start = None if self.at(":") else self.expressions()
        if start is not None and not self.at(":"):
            return start
        self.advance()
        stop = self.expression() if self.starts_expression() else None
        step = self.expression() if self.accept(":") and self.starts_expression() else None
        return syntax.Slice(position, start, stop, step)

    def atom(self) -> Expr:
        token = self.token
        if token.kind is Kind.NAME:
            return self.identifier()
        if token.kind is Kind.NUMBER:
            return number_literal(self.advance().text, token.position)
        if token.kind is Kind.STRING:
            return self.strings()
        if self.accept("("):
            return self.display("tuple", ")", token.position)
        if self.accept("["):
            return self.display("list", "]", token.position)
        if self.accept("{"):
            return self.display("dict" if self.at("}") else "set", "}", token.position)
        if token.text in ("None", "True", "False", "..."):
            return syntax.Keyword(token.position, self.advance().text)
        raise self.unexpected("an expression")

    def display(self, kind: str, closer: str, position: int) -> Expr:
        """display: item, ... closer | item clauses closer.  An item in braces may be `expression ':' expression`."""
        items: list[Expr] = []
        while not self.at(closer):
            item = self.expression()
            if (kind == "dict" or (kind == "set" and not items)) and self.accept(":"):
                kind = "dict"
                item = Display(item.position, "tuple", [item, self.expression()])
            if not items and self.at("for"):
                item = self.comprehension(kind, item)
                self.expect(closer)
                return item
            if not items and kind == "tuple" and self.accept(closer):
                return item
            items.append(item)
            if not self.accept(","):
                break
        self.expect(closer)
        return Display(position, kind, items)

    def comprehension(self, kind: str, item: Expr) -> Expr:
        """clauses: ('for' targets 'in' or ('if' or)*)+"""
        clauses: list[syntax.Clause] = []
        while self.accept("for"):
            self.deepen(len(clauses), MAX_NESTING)
            target = self.expressions(targets=True)
            self.expect("in")
            clauses.append(syntax.Clause(target, self.operand(1), []))
            while self.accept("if"):
                clauses[-1].tests.append(self.operand(1))
        return syntax.Comprehension(item.position, kind, item, clauses)

    def strings(self) -> Expr:
        """strings: STRING+"""
        position = self.token.position
        pieces: list[Expr] = []
        while self.token.kind is Kind.STRING:
            token = self.advance()
            if "f" in token.prefix:
                self.split_fields(token.text, token, pieces)
            else:
                _add_piece(pieces, string_literal(token.text, token.prefix, token.position))
        if len(pieces) == 1 and not isinstance(pieces[0], syntax.Field):
            return pieces[0]
        return syntax.Formatted(position, pieces)

    def split_fields(self, body: str, token: Token, pieces: list[Expr]) -> None:
        start = 0
        at = 0
        while at < len(body):
            char = body[at]
            at += 1
            if char not in "{}":
                continue
            doubled = body[at : at + 1] == char
            literal = body[start:at] if doubled else body[start : at - 1]
            if literal:
                _add_piece(pieces, string_literal(literal, token.prefix, token.position))
            if char == "}" and not doubled:
                raise DialectError(token.position, "a single '}' in an f-string; write '}}'")
            at = at + 1 if doubled else self.field(body, at, token, pieces)
            start = at
        if start < len(body):
            _add_piece(pieces, string_literal(body[start:], token.prefix, token.position))

    def field(self, body: str, start: int, token: Token, pieces: list[Expr]) -> int:
        """field: expressions ('!' letter)? (':' spec)? '}'.  Returns where it ends."""
        at = _field_part_end(body, start, "!:}", token.position)
        # The added bracket stands where the brace is, so columns come out right on the string's first line.
        column = min(len(token.prefix) + start, 200)
        inner = ExpressionParser(Lexer(f"({body[start:at]})", token.position + column).run())
        inner.depth = self.depth
        field = syntax.Field(inner.token.position, inner.atom(), "", None)
        if body[at] == "!":
            start = at + 1
            at = _field_part_end(body, start, ":}", token.position)
            field.conversion = body[start:at]
        if body[at] == ":":
            start = at + 1
            at = _field_part_end(body, start, "}", token.position)
            spec: list[Expr] = []
            self.depth = self.deepen(self.depth, MAX_NESTING)
            self.split_fields(body[start:at], token, spec)
            self.depth -= 1
            field.spec = syntax.Formatted(field.position, spec)
        pieces.append(field)
        return at + 1


def _add_piece(pieces: list[Expr], piece: Expr) -> None:
    last = pieces[-1] if pieces else None
    if isinstance(last, syntax.Text) and isinstance(piece, syntax.Text) and last.is_bytes == piece.is_bytes:
        last.value += piece.value
    else:
        pieces.append(piece)


def _field_part_end(body: str, at: int, stops: str, position: int) -> int:
    """The first of `stops` from `at` on that is outside brackets and quotes."""
    depth = 0
    while 0 <= at < len(body):
        char = body[at]
        if depth == 0 and char in stops and body[at : at + 2] != "!=":
            return at
        if char in "'\"" and "!" in stops:
            at = body.find(char, at + 1)
            if at < 0:
                break
        elif char in "([{":
            depth += 1
        elif char in ")]}":
            depth -= 1
        at += 1
    raise DialectError(position, "a '{' in an f-string is never closed")
