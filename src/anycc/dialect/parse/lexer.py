"""Python's tokens, with the layout of lines turned into NEWLINE, INDENT and DEDENT."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Final

from anycc.dialect.errors import DialectError
from anycc.ir.position import make_position, position_column, position_file, position_line
from anycc.lib.std.memory import SITE_LINE_BITS
from anycc.support.text import decode_utf8


class Kind(IntEnum):
    NAME = auto()
    SYMBOL = auto()  # An operator, a delimiter or a keyword.
    NUMBER = auto()
    STRING = auto()
    NEWLINE = auto()
    INDENT = auto()
    DEDENT = auto()
    END = auto()


@dataclass(eq=False, slots=True)
class Token:
    """A string's `text` is what stands between its quotes, escapes and all; its `prefix` is in lower case."""

    kind: Kind
    text: str
    position: int
    prefix: str = ""


_KEYWORDS: Final = (
    "False None True and as assert async await break class continue def del elif else except finally for from "
    "global if import in is lambda nonlocal not or pass raise return try while with yield"
)
_OPERATORS: Final = (
    "+ - * / % @ & | ^ ~ < > = ( ) [ ] { } , : ; . ** // << >> <= >= == != -> := "
    "+= -= *= /= %= @= &= |= ^= **= //= <<= >>= ..."
)
_SYMBOLS: Final = set((_KEYWORDS + " " + _OPERATORS).split(" "))
_DIGITS: Final = "0123456789"
_IS_WORD: Final = [chr(code) in "_" + _DIGITS or ord("a") <= code | 32 <= ord("z") for code in range(256)]
MAX_NESTING: Final = 100


class Lexer:
    """Splits `text`, whose lines end in a bare line feed and whose first character stands at `position`."""

    def __init__(self, text: str, position: int) -> None:
        self.text = text + "\n"
        self.file = position_file(position)
        self.line = position_line(position)
        self.line_start = 1 - position_column(position)
        self.tokens: list[Token] = []
        self.indents = [""]
        self.brackets: list[Token] = []

    def position(self, at: int) -> int:
        return make_position(self.file, self.line, at - self.line_start + 1)

    def add(self, kind: Kind, text: str, at: int) -> None:
        self.tokens.append(Token(kind, text, self.position(at)))

    def start_line(self, at: int) -> None:
        if self.line + 1 == 1 << SITE_LINE_BITS:
            raise DialectError(self.position(at), "the file has too many lines")
        self.line += 1
        self.line_start = at

    def run(self) -> list[Token]:
        text = self.text
        at = self.indentation(0)
        while at < len(text):
            char = text[at]
            if char == " " or char == "\t" or char == "\f":
                at += 1
            elif char in _DIGITS or (char == "." and text[at + 1] in _DIGITS):
                at = self.number(at)
            elif _IS_WORD[ord(char)]:
                at = self.word(at)
            elif char == "\n":
                at = self.end_line(at)
            elif char == "#":
                at = text.find("\n", at)
            elif char == '"' or char == "'":
                at = self.string(at, at)
            elif char == "\\" and text[at + 1] == "\n":
                at += 2
                self.start_line(at)
            else:
                at = self.symbol(at)
        if self.brackets:
            raise DialectError(self.brackets[-1].position, f"'{self.brackets[-1].text}' is never closed")
        last = self.tokens[-1].position if self.tokens else self.position(at)
        for _ in range(len(self.indents) - 1):
            self.tokens.append(Token(Kind.DEDENT, "", last))
        self.tokens.append(Token(Kind.END, "", last))
        return self.tokens

    def end_line(self, at: int) -> int:
        if not self.brackets and self.tokens and self.tokens[-1].kind is not Kind.NEWLINE:
            self.add(Kind.NEWLINE, "", at)
        self.start_line(at + 1)
        return at + 1 if self.brackets else self.indentation(at + 1)

    def indentation(self, start: int) -> int:
        at = start
        while at < len(self.text) and self.text[at] in " \t":
            at += 1
        if at == len(self.text) or self.text[at] in "#\n\f":
            return at
        indent = self.text[start:at]
        if len(indent) > len(self.indents[-1]) and indent.startswith(self.indents[-1]):
            self.indents.append(indent)
            self.add(Kind.INDENT, "", at)
            if len(self.indents) > MAX_NESTING:
                raise DialectError(self.position(at), f"blocks are nested more than {MAX_NESTING} deep")
        while len(indent) < len(self.indents[-1]):
            self.indents.pop()
            self.add(Kind.DEDENT, "", at)
        if indent != self.indents[-1]:
            raise DialectError(self.position(at), "the indentation matches no outer block")
        return at

    def word(self, start: int) -> int:
        text = self.text
        at = start + 1
        while _IS_WORD[ord(text[at])]:
            at += 1
        word = text[start:at]
        if text[at] in "\"'" and word.lower() in ("r", "b", "f", "u", "rb", "br", "rf", "fr"):
            return self.string(start, at)
        self.add(Kind.SYMBOL if word in _SYMBOLS else Kind.NAME, word, start)
        return at

    def number(self, start: int) -> int:
        text = self.text
        decimal = text[start + 1] not in "xX"
        at = start + 1
        while _IS_WORD[ord(text[at])] or text[at] == "." or (decimal and text[at] in "+-" and text[at - 1] in "eE"):
            at += 1
        self.add(Kind.NUMBER, text[start:at].replace("_", "").lower(), start)
        return at

    def string(self, start: int, opening: int) -> int:
        text = self.text
        quote = text[opening]
        if text[opening : opening + 3] == quote * 3:
            quote = quote * 3
        token = Token(Kind.STRING, "", self.position(start), text[start:opening].lower())
        at = opening + len(quote)
        while at < len(text) and not (text[at] == quote[0] and text[at : at + len(quote)] == quote):
            if text[at] == "\\":
                at += 1
            elif text[at] == "\n" and len(quote) == 1:
                at = len(text)
                break
            if text[at] == "\n":
                self.start_line(at + 1)
            at += 1
        if at >= len(text):
            raise DialectError(token.position, "the string is never closed")
        token.text = text[opening + len(quote) : at]
        self.tokens.append(token)
        return at + len(quote)

    def symbol(self, at: int) -> int:
        char = self.text[at]
        length = 1 if char in "()[]{}," else 3
        while self.text[at : at + length] not in _SYMBOLS:
            length -= 1
            if length == 0:
                hint = "; outside strings and comments all must be ASCII" if ord(char) > 127 else ""
                code_point, _ = decode_utf8(self.text, at)
                raise DialectError(self.position(at), f"unexpected character U+{code_point:04X}{hint}")
        self.add(Kind.SYMBOL, self.text[at : at + length], at)
        if char in "([{":
            self.brackets.append(self.tokens[-1])
        elif char in ")]}" and self.brackets:
            self.brackets.pop()
        return at + length
