"""`-Wformat`: the arguments of printf and scanf against their format strings (C23 7.23.6)."""

from typing import Final

from anycc.c.attributes import FormatCheck
from anycc.c.sema.context import Context
from anycc.c.tree import AddressOf, Convert, Expr, Function, StringLiteral
from anycc.c.types.model import Type
from anycc.c.types.spelling import describe

_LIBRARY_FORMATS: Final = {
    "printf": FormatCheck(False, 1, 2),
    "fprintf": FormatCheck(False, 2, 3),
    "dprintf": FormatCheck(False, 2, 3),
    "sprintf": FormatCheck(False, 2, 3),
    "asprintf": FormatCheck(False, 2, 3),
    "snprintf": FormatCheck(False, 3, 4),
    "scanf": FormatCheck(True, 1, 2),
    "fscanf": FormatCheck(True, 2, 3),
    "sscanf": FormatCheck(True, 2, 3),
}
_LENGTHS: Final = ["hh", "h", "ll", "l", "q", "j", "z", "t", "L"]
_DIGITS: Final = "0123456789"


def check_format(cx: Context, function: Function, arguments: list[Expr]) -> None:
    check = None if function.attributes is None else function.attributes.format
    if check is None and function.external:
        check = _LIBRARY_FORMATS.get(function.name)
    if check is None or not 0 < check.format_index < check.first_checked <= len(arguments) + 1:
        return
    format = arguments[check.format_index - 1]
    if isinstance(format, AddressOf) and isinstance(format.operand, StringLiteral) and format.type.base.size == 1:
        text = format.operand.data.decode("latin-1")
        _Checker(cx, check.scans, format, text, arguments[check.first_checked - 1 :]).run()


class _Checker:
    def __init__(self, cx: Context, scans: bool, format: Expr, text: str, arguments: list[Expr]) -> None:
        self.cx = cx
        self.scans = scans
        self.format = format
        self.text = text + "\0"
        self.arguments = arguments
        self.index = 0
        self.start = 0  # Of the conversion being read.
        self.taken = 0

    def run(self) -> None:
        while self.text[self.index] != "\0":
            self.start = self.index
            self.index += 1
            if self.text[self.start] == "%" and not self._conversion():
                return
        if self.taken < len(self.arguments):
            self.cx.warn_about(
                "format-extra-args", self.arguments[self.taken], "data argument not used by format string"
            )

    def _skip(self, characters: str) -> None:
        while self.text[self.index] in characters:
            self.index += 1

    def _accept(self, word: str) -> bool:
        found = self.text[self.index : self.index + len(word)] == word
        self.index += len(word) if found else 0
        return found

    def _conversion(self) -> bool:
        """False when the rest cannot be matched with the arguments."""
        skipped = self.scans and self._accept("*")
        self._skip(_DIGITS if self.scans else "-+ #0'I")
        if not self.scans and not (self._count() and (not self._accept(".") or self._count())):
            return False
        allocates = self.scans and self._accept("m")
        length = ""
        for candidate in _LENGTHS:
            if length == "" and self._accept(candidate):
                length = candidate
        letter = self.text[self.index]
        if letter in "$w":
            return False
        self.index += 0 if letter == "\0" else 1
        if letter == "%" or (letter == "m" and not self.scans):
            return True
        if letter == "[" and self.scans:
            self._accept("^")
            end = self.text.find("]", self.index + 1)
            self.index = end + 1 if end >= 0 else self.index
        wanted = self._wanted(letter, length)
        if wanted is None:
            fault = "incomplete format specifier" if letter == "\0" else f"invalid conversion specifier '{letter}'"
            self.cx.warn_about("format", self.format, fault)
            return False
        return skipped or self._take(self.cx.types.pointer_to(wanted) if allocates else wanted)

    def _count(self) -> bool:
        """A width or a precision."""
        star = self._accept("*")
        self._skip(_DIGITS)
        return self.text[self.index] != "$" and (not star or self._take(self.cx.types.signed_int))

    def _wanted(self, letter: str, length: str) -> Type | None:
        types = self.cx.types
        character = types.wchar_t if length == "l" or letter in "CS" else types.char
        if letter in "sS" or (self.scans and letter in "cC["):
            return types.pointer_to(character)
        if letter in "cC":
            return types.signed_int
        if letter in "diuoxXbBn":
            type = self._integer(length) if letter in "din" else types.unsigned_version(self._integer(length))
            return types.pointer_to(type) if self.scans or letter == "n" else types.promoted(type)
        if letter in "aAeEfFgG":
            type = types.long_double if length == "L" else types.single if self.scans and length == "" else types.double
        elif letter == "p":
            type = types.void_pointer
        else:
            return None
        return types.pointer_to(type) if self.scans else type

    def _integer(self, length: str) -> Type:
        types = self.cx.types
        if length == "hh" or length == "h":
            return types.short if length == "h" else types.signed_char
        if length == "z" or length == "t":
            return types.ptrdiff_t
        if length == "j":
            return types.integer_of_size(8, True)
        return types.signed_int if length == "" else types.long if length == "l" else types.long_long

    def _take(self, wanted: Type) -> bool:
        spelled = self.text[self.start : self.index]
        if self.taken == len(self.arguments):
            self.cx.warn_about(
                "format", self.format, f"format '{spelled}' expects a matching {describe(wanted)} argument"
            )
            return False
        argument = self.arguments[self.taken]
        self.taken += 1
        if not argument.type.is_error and not _suits(argument.type, wanted):
            is_promoted = isinstance(argument, Convert) and argument.operand.location == argument.location
            written = argument.operand if isinstance(argument, Convert) and is_promoted else argument
            given = describe(written.type.unqualified)
            text = f"format '{spelled}' expects {describe(wanted)}, but the argument has type {given}"
            self.cx.warn_about("format", argument, text)
        return True


def _suits(given: Type, wanted: Type) -> bool:
    """The sign does not matter."""
    if wanted.is_pointer and wanted.base.is_void:
        return given.is_scalar and not given.is_arithmetic
    if wanted.is_pointer:
        return given.is_pointer and _suits(given.base, wanted.base)
    return given.kind is wanted.kind and given.rank == wanted.rank
