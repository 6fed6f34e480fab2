"""Macros, and reading their definitions.  [C23 6.10.5]"""

from __future__ import annotations

from enum import IntEnum
from typing import Final

from anycc.c.pp.kinds import Kind
from anycc.c.pp.tokens import Word
from anycc.c.pp.words import LOCATION_SHIFT, SPACE_BEFORE, WordTable, location_of
from anycc.source.diagnostics import Diagnostics

# Each token of a body has a role: one of these, perhaps with PASTED, and an operand above OPERAND_SHIFT.
VERBATIM: Final = 0
EXPANDED_ARGUMENT: Final = 1  # The operand is the parameter's number, in these four.
RAW_ARGUMENT: Final = 2
STRINGIZED_ARGUMENT: Final = 3
ARGUMENTS_AFTER_COMMA: Final = 4  # GNU's `, ## __VA_ARGS__`.
OPTIONAL: Final = 5  # `__VA_OPT__`; the operand is how many of the following tokens it holds.
STRINGIZED_OPTIONAL: Final = 6
ROLE_MASK: Final = 7
PASTED: Final = 8  # `##` stood before the token.
OPERAND_SHIFT: Final = 4


class Builtin(IntEnum):
    NONE = 0
    FILE = 1
    FILE_NAME = 2
    BASE_FILE = 3
    LINE = 4
    COUNTER = 5
    INCLUDE_LEVEL = 6
    DEFINED = 7
    PRAGMA = 8
    HAS_INCLUDE = 9
    HAS_INCLUDE_NEXT = 10
    HAS_EMBED = 11
    HAS_ATTRIBUTE = 12
    HAS_C_ATTRIBUTE = 13
    HAS_BUILTIN = 14


class Macro:
    def __init__(self, name: Word, location: int) -> None:
        self.name = name
        self.location = location
        self.builtin = Builtin.NONE
        self.is_function_like = False
        self.is_variadic = False
        self.is_active = False  # Its expansion is being rescanned.
        self.parameters: list[Word] = []
        self.body: list[int] = []  # Packed tokens, without the `#` and `##` operators.
        self.roles: list[int] = []  # Empty if every token is verbatim.
        self.replacement = self.body  # The tokens as written.


class MacroTable:
    """`Word.macro` indexes `macros`. A definition is never changed, so it outlasts an `#undef` in its own arguments."""

    def __init__(self, words: WordTable, diagnostics: Diagnostics) -> None:
        self.macros = [Macro(words.words[0], 0)]
        self._words = words
        self._diagnostics = diagnostics
        self._va_args = words.intern("__VA_ARGS__")
        self._va_opt = words.intern("__VA_OPT__")
        self._parameter_numbers: dict[int, int] = {}

    def add(self, macro: Macro) -> None:
        macro.name.macro = len(self.macros)
        self.macros.append(macro)

    def checked_name(self, token: int, directive: str) -> Word | None:
        word = self._words.word_of(token)
        if word.kind is Kind.END:
            self._error(token, f"no macro name given in #{directive} directive")
        elif word.kind < Kind.IDENTIFIER:
            self._error(token, "macro names must be identifiers")
        elif word.text == "defined" and directive in ("define", "undef"):
            self._error(token, "'defined' cannot be used as a macro name")
        else:
            return word
        return None

    def define(self, line: list[int]) -> Macro | None:
        """Obey `#define`. Like every directive's line, this one closes with an end token."""
        name = self.checked_name(line[0], "define")
        if name is None:
            return None
        macro = Macro(name, location_of(line[0]))
        macro.is_function_like = self._kind(line[1]) is Kind.L_PAREN and not line[1] & SPACE_BEFORE
        start = self._read_parameters(macro, line) if macro.is_function_like else 1
        if start > 0 and self._read_body(macro, line, start):
            if name.macro != 0 and not _is_same_definition(macro, self.macros[name.macro]):
                self._diagnostics.warning("macro-redefined", macro.location, f"'{name.text}' redefined")
                if self.macros[name.macro].builtin is Builtin.NONE:
                    self._diagnostics.note(self.macros[name.macro].location, "the previous definition is here")
            self.add(macro)
        for parameter in macro.parameters:
            del self._parameter_numbers[parameter.index]
        return macro if self.macros[name.macro] is macro else None

    def spell(self, macro: Macro) -> str:
        """The directive that would define the macro."""
        names = [word.text for word in macro.parameters]
        if macro.is_variadic:
            names[-1] = "..." if macro.parameters[-1] is self._va_args else names[-1] + "..."
        parameters = "(" + ",".join(names) + ")" if macro.is_function_like else ""
        return (
            f"#define {macro.name.text}{parameters} {self._words.spell(macro.replacement, 0, len(macro.replacement))}"
        )

    def _kind(self, token: int) -> Kind:
        return self._words.word_of(token).kind

    def _error(self, token: int, text: str) -> bool:
        self._diagnostics.error(location_of(token), text)
        return False

    def _read_parameters(self, macro: Macro, line: list[int]) -> int:
        """parameters: '(' (name ',')* (name | name? '...')? ')'.  Returns where the body starts, or 0."""
        index = 2
        if self._kind(line[index]) is Kind.R_PAREN:
            return index + 1
        while True:
            word = self._words.word_of(line[index])
            if word.kind is Kind.ELLIPSIS:
                word = self._va_args
            elif word.kind >= Kind.IDENTIFIER:
                index += 1
            else:
                self._error(line[index], "expected a parameter name")
                return 0
            if word.index in self._parameter_numbers:
                self._error(line[index - 1], f"duplicate macro parameter '{word.text}'")
                return 0
            self._parameter_numbers[word.index] = len(macro.parameters)
            macro.parameters.append(word)
            if self._kind(line[index]) is Kind.ELLIPSIS:
                macro.is_variadic = True
                index += 1
            if self._kind(line[index]) is Kind.R_PAREN:
                return index + 1
            if macro.is_variadic or self._kind(line[index]) is not Kind.COMMA:
                self._error(line[index], "expected ')' after '...'" if macro.is_variadic else "expected ',' or ')'")
                return 0
            index += 1

    def _read_body(self, macro: Macro, line: list[int], start: int) -> bool:
        end = len(line) - 1
        if start < end:
            line[start] &= ~SPACE_BEFORE
        macro.replacement = line[start:end]
        needs_roles = macro.is_function_like
        for index in range(start, end):
            needs_roles = needs_roles or self._kind(line[index]) is Kind.HASH_HASH
        if not needs_roles:
            macro.body = macro.replacement
            return True
        return self._assign_roles(macro, line, start, end, False)

    def _assign_roles(self, macro: Macro, line: list[int], start: int, end: int, in_optional: bool) -> bool:
        pasted = 0
        index = start
        while index < end:
            token = line[index]
            word = self._words.word_of(token)
            index += 1
            if word.kind is Kind.HASH_HASH:
                if index - 1 == start or index == end:
                    return self._error(token, "'##' cannot appear at either end of a macro expansion")
                pasted = PASTED
                continue
            stringized = word.kind is Kind.HASH and macro.is_function_like
            if stringized:
                word = self._words.word_of(line[index])
                index += 1
            parameter = self._parameter_numbers.get(word.index, -1)
            macro.body.append(token)
            if word is self._va_opt and macro.is_variadic:
                role = STRINGIZED_OPTIONAL if stringized else OPTIONAL
                index = self._read_optional(macro, line, index, role | pasted, in_optional)
                if index == 0:
                    return False
            elif parameter >= 0:
                role = RAW_ARGUMENT if pasted or self._kind(line[index]) is Kind.HASH_HASH else EXPANDED_ARGUMENT
                if stringized:
                    role = STRINGIZED_ARGUMENT
                elif pasted and macro.is_variadic and word is macro.parameters[-1]:
                    role = ARGUMENTS_AFTER_COMMA if self._kind(macro.body[-2]) is Kind.COMMA else role
                macro.roles.append(parameter << OPERAND_SHIFT | role | pasted)
            elif stringized:
                return self._error(token, "'#' is not followed by a macro parameter")
            else:
                macro.roles.append(VERBATIM | pasted)
            pasted = 0
        return True

    def _read_optional(self, macro: Macro, line: list[int], index: int, role: int, is_nested: bool) -> int:
        """Read the parenthesised tokens of a `__VA_OPT__`. Returns their end, or 0."""
        close = closing_parenthesis(self._words, line, index)
        if is_nested or close < 0:
            problem = "may not appear in another" if is_nested else "must be followed by tokens in parentheses"
            self._error(line[index - 1], f"'__VA_OPT__' {problem}")
            return 0
        slot = len(macro.roles)
        macro.roles.append(role)
        if not self._assign_roles(macro, line, index + 1, close, True):
            return 0
        macro.roles[slot] |= (len(macro.roles) - slot - 1) << OPERAND_SHIFT
        return close + 1


def is_defined(name: Word) -> bool:
    """The operator `defined` is expanded like a macro, but is not one."""
    return name.macro != 0 and name.text != "defined"


def closing_parenthesis(words: WordTable, line: list[int], start: int) -> int:
    """The index of the `)` that matches a `(` at `start`, or -1 if either is missing."""
    depth = 0
    for index in range(start, len(line)):
        kind = words.word_of(line[index]).kind
        depth += 1 if kind is Kind.L_PAREN else -1 if kind is Kind.R_PAREN else 0
        if depth <= 0:
            return index if index > start else -1
    return -1


def _is_same_definition(one: Macro, other: Macro) -> bool:
    if one.builtin is not other.builtin or one.is_function_like != other.is_function_like:
        return False
    if len(one.parameters) != len(other.parameters) or len(one.replacement) != len(other.replacement):
        return False
    without_location = (1 << LOCATION_SHIFT) - 1
    return all(a is b for a, b in zip(one.parameters, other.parameters)) and all(
        (a ^ b) & without_location == 0 for a, b in zip(one.replacement, other.replacement)
    )
