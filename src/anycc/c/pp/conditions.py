"""Evaluating the expression of an `#if`, after its macros are expanded.  [C23 6.10.2]"""

from __future__ import annotations

from typing import Final

from anycc.c.pp import limits
from anycc.c.pp.kinds import Kind
from anycc.c.pp.literals import Encoding, parse_character, parse_number
from anycc.c.pp.words import WordTable, location_of
from anycc.lib.std.intrinsics import (
    unsigned_div,
    unsigned_less,
    unsigned_rem,
    unsigned_shr,
    wrap_add,
    wrap_mul,
    wrap_shl,
    wrap_sub,
)
from anycc.source.diagnostics import Diagnostics
from anycc.target.data_model import DataModel

_COMMA: Final = 1
_CONDITIONAL: Final = 2
_UNARY: Final = 13
_PRECEDENCE: Final = {
    Kind.COMMA: _COMMA,
    Kind.QUESTION: _CONDITIONAL,
    Kind.PIPE_PIPE: 3,
    Kind.AMP_AMP: 4,
    Kind.PIPE: 5,
    Kind.CARET: 6,
    Kind.AMP: 7,
    Kind.EQUAL_EQUAL: 8,
    Kind.BANG_EQUAL: 8,
    Kind.LESS: 9,
    Kind.GREATER: 9,
    Kind.LESS_EQUAL: 9,
    Kind.GREATER_EQUAL: 9,
    Kind.SHL: 10,
    Kind.SHR: 10,
    Kind.PLUS: 11,
    Kind.MINUS: 11,
    Kind.STAR: 12,
    Kind.SLASH: 12,
    Kind.PERCENT: 12,
}

# The result when the left operand is less than, equal to and greater than the right.
_COMPARISONS: Final = {
    Kind.EQUAL_EQUAL: [0, 1, 0],
    Kind.BANG_EQUAL: [1, 0, 1],
    Kind.LESS: [1, 0, 0],
    Kind.GREATER: [0, 0, 1],
    Kind.LESS_EQUAL: [1, 1, 0],
    Kind.GREATER_EQUAL: [0, 1, 1],
}

Value = tuple[int, bool]  # 64 bits, and whether they are unsigned.


class _MalformedError(Exception):
    pass


class Evaluator:
    def __init__(self, words: WordTable, model: DataModel, diagnostics: Diagnostics) -> None:
        self._words = words
        self._model = model
        self._diagnostics = diagnostics
        self._line: list[int] = []
        self._index = 0
        self._depth = 0

    def evaluate(self, line: list[int]) -> int:
        """A malformed expression is reported and counts as 0."""
        self._line = line
        self._index = 0
        self._depth = 0
        try:
            value = self._expression(_COMMA, True)[0]
            if self._kind() is not Kind.END:
                raise self._malformed(f"missing binary operator before '{self._words.word_of(line[self._index]).text}'")
        except _MalformedError:
            return 0
        return value

    def _kind(self) -> Kind:
        return self._words.word_of(self._line[self._index]).kind

    def _malformed(self, text: str) -> _MalformedError:
        self._diagnostics.error(location_of(self._line[self._index]), text)
        return _MalformedError()

    def _expect(self, kind: Kind, spelling: str) -> None:
        if self._kind() is not kind:
            raise self._malformed(f"expected '{spelling}' in preprocessor expression")
        self._index += 1

    def _expression(self, lowest: int, is_live: bool) -> Value:
        """Read operators of precedence `lowest` and above. Dividing by zero is no fault unless `is_live`."""
        self._depth += 1
        if self._depth > limits.NESTING:
            raise self._malformed(f"preprocessor expression nested more than {limits.NESTING} deep")
        left = self._operand(is_live)
        while _PRECEDENCE.get(self._kind(), 0) >= lowest:
            operator = self._kind()
            position = self._index
            self._index += 1
            holds = left[0] != 0
            if operator is Kind.QUESTION:
                then = self._expression(_COMMA, is_live and holds)
                self._expect(Kind.COLON, ":")
                otherwise = self._expression(_CONDITIONAL, is_live and not holds)
                left = (then[0] if holds else otherwise[0], then[1] or otherwise[1])
            elif operator is Kind.AMP_AMP or operator is Kind.PIPE_PIPE:
                is_decided = holds == (operator is Kind.PIPE_PIPE)
                right = self._expression(_PRECEDENCE[operator] + 1, is_live and not is_decided)
                left = (1 if (holds if is_decided else right[0] != 0) else 0, False)
            else:
                right = self._expression(_PRECEDENCE[operator] + 1, is_live)
                if is_live and right[0] == 0 and operator in (Kind.SLASH, Kind.PERCENT):
                    self._index = position
                    raise self._malformed("division by zero in preprocessor expression")
                left = _apply(operator, left, right)
        self._depth -= 1
        return left

    def _operand(self, is_live: bool) -> Value:
        token = self._line[self._index]
        word = self._words.word_of(token)
        kind = word.kind
        self._index += 1
        if kind is Kind.NUMBER:
            if len(word.text) == 1:
                return ord(word.text) - ord("0"), False
            number = parse_number(self._words.unpack(token), self._diagnostics)
            if number.float_width == 0 and not number.is_imaginary:
                return number.value, number.is_unsigned or number.value < 0
        elif kind is Kind.CHARACTER:
            encoding, value = parse_character(self._words.unpack(token), self._model, self._diagnostics)
            return value, encoding is not Encoding.PLAIN and encoding is not Encoding.WIDE
        elif kind >= Kind.IDENTIFIER:
            if self._kind() is Kind.L_PAREN:
                self._index -= 1
                raise self._malformed(f"function-like macro '{word.text}' is not defined")
            if is_live and kind is not Kind.TRUE and kind is not Kind.FALSE:
                self._diagnostics.warning("undef", location_of(token), f"'{word.text}' is not defined, and counts as 0")
            return 1 if kind is Kind.TRUE else 0, False
        elif kind is Kind.L_PAREN:
            inner = self._expression(_COMMA, is_live)
            self._expect(Kind.R_PAREN, ")")
            return inner
        elif kind in (Kind.BANG, Kind.TILDE, Kind.MINUS, Kind.PLUS):
            value, is_unsigned = self._expression(_UNARY, is_live)
            if kind is Kind.BANG:
                return 1 if value == 0 else 0, False
            return ~value if kind is Kind.TILDE else wrap_sub(0, value) if kind is Kind.MINUS else value, is_unsigned
        self._index -= 1
        if kind is Kind.END:
            raise self._malformed("expected a value in preprocessor expression")
        raise self._malformed(f"'{word.text}' is not a valid value in a preprocessor expression")


def _apply(operator: Kind, left: Value, right: Value) -> Value:
    a = left[0]
    b = right[0]
    is_unsigned = left[1] or right[1]
    if operator in _COMPARISONS:
        is_less = unsigned_less(a, b) if is_unsigned else a < b
        return _COMPARISONS[operator][0 if is_less else 1 if a == b else 2], False
    match operator:
        case Kind.PLUS:
            return wrap_add(a, b), is_unsigned
        case Kind.MINUS:
            return wrap_sub(a, b), is_unsigned
        case Kind.STAR:
            return wrap_mul(a, b), is_unsigned
        case Kind.AMP:
            return a & b, is_unsigned
        case Kind.PIPE:
            return a | b, is_unsigned
        case Kind.CARET:
            return a ^ b, is_unsigned
        case Kind.SLASH | Kind.PERCENT:
            return _divide(a, b, is_unsigned, operator is Kind.PERCENT), is_unsigned
        case Kind.SHL | Kind.SHR:
            return _shift(left, right, operator is Kind.SHL), left[1]
        case _:
            return right


def _divide(a: int, b: int, is_unsigned: bool, wants_remainder: bool) -> int:
    if b == 0:
        return 0
    if is_unsigned:
        return unsigned_rem(a, b) if wants_remainder else unsigned_div(a, b)
    magnitude = _divide(wrap_sub(0, a) if a < 0 else a, wrap_sub(0, b) if b < 0 else b, True, wants_remainder)
    is_negative = a < 0 if wants_remainder else (a < 0) != (b < 0)
    return wrap_sub(0, magnitude) if is_negative else magnitude


def _shift(left: Value, right: Value, leftwards: bool) -> int:
    """As in gcc, a negative count shifts the other way, and a large one shifts every bit out."""
    value = left[0]
    count = right[0]
    if count < 0 and not right[1]:
        count = wrap_sub(0, count)
        leftwards = not leftwards
    if not unsigned_less(count, 64):
        return -1 if value < 0 and not leftwards and not left[1] else 0
    if leftwards:
        return wrap_shl(value, count)
    return unsigned_shr(value, count) if left[1] else value >> count
