"""The pragmas that anycc obeys, whether written `#pragma` or `_Pragma`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from anycc.c.pp.context import Context
from anycc.c.pp.kinds import Kind
from anycc.c.pp.literals import narrow_string, parse_number
from anycc.source.warning_options import Severity

_PACK_LINE: Final = "#pragma pack "
_SEVERITIES: Final = {"ignored": Severity.IGNORED, "warning": Severity.WARNING, "error": Severity.ERROR}
_KNOWN_AND_IDLE: Final = ["GCC", "STDC", "clang", "region", "endregion", ""]
# Ignoring these would change what the program does.
_UNSUPPORTED: Final = ["scalar_storage_order", "redefine_extname"]


@dataclass(eq=False, slots=True)
class WeakSymbol:
    """`#pragma weak name`, or `#pragma weak name = target`."""

    name: str
    target: str
    location: int


def packing_of_line(text: str) -> int:
    """Read back the line that `#pragma pack` leaves among the parser's tokens."""
    return int(text[len(_PACK_LINE) : -1])


class Pragmas:
    def __init__(self, context: Context) -> None:
        self.weak_symbols: list[WeakSymbol] = []
        self._context = context
        self._packing = 0
        self._saved_packings: list[tuple[str, int]] = []
        self._saved_macros: dict[str, list[int]] = {}

    def obey(self, line: list[int], location: int) -> None:
        context = self._context
        name = context.text(line[0])
        if name == "once":
            context.files[-1].contents.is_once_only = True
        elif name == "push_macro" or name == "pop_macro":
            self._save_or_restore_macro(line, location, name == "push_macro")
        elif name == "GCC" and context.text(line[1]) == "system_header":
            context.files[-1].lexer.file.is_system = len(context.files) > 1
        elif context.makes_text:
            context.emit_line("#pragma " + context.words.spell(line, 0, len(line) - 1), location)
        elif name == "pack":
            self._pack(line, location)
        elif name == "weak":
            self._weak(line, location)
        elif name == "message":
            context.expander.expand_line(line)
            context.diagnostics.warning("pragma-messages", location, self._strings(line))
        elif name == "GCC":
            self._gcc(line, location)
        elif name in _UNSUPPORTED:
            context.diagnostics.error(location, f"'#pragma {name}' is not supported")
        elif name not in _KNOWN_AND_IDLE:
            context.diagnostics.warning("unknown-pragmas", location, f"ignoring '#pragma {name}'")

    def _malformed(self, line: list[int], location: int) -> None:
        self._context.diagnostics.warning(
            "pragmas", location, f"ignoring malformed '#pragma {self._context.text(line[0])}'"
        )

    def _strings(self, line: list[int]) -> str:
        context = self._context
        strings = [context.words.unpack(token) for token in line if context.kind(token) is Kind.STRING]
        return "".join([narrow_string(string, context.diagnostics) for string in strings])

    def _save_or_restore_macro(self, line: list[int], location: int, saves: bool) -> None:
        name = self._strings(line)
        if not name or self._context.words.intern(name).kind < Kind.IDENTIFIER:
            self._malformed(line, location)
            return
        word = self._context.words.intern(name)
        if name not in self._saved_macros:
            self._saved_macros[name] = []
        saved = self._saved_macros[name]
        if saves:
            saved.append(word.macro)
        elif saved:
            word.macro = saved.pop()

    def _pack(self, line: list[int], location: int) -> None:
        """pack '(' (('push' | 'pop') (',' label)? ','?)? number? ')'"""
        context = self._context
        action = ""
        label = ""
        packing = -1
        is_valid = context.kind(line[1]) is Kind.L_PAREN and context.kind(line[-2]) is Kind.R_PAREN
        for token in line[2:-2]:
            if context.kind(token) is Kind.NUMBER:
                packing = parse_number(context.words.unpack(token), context.diagnostics).value
                is_valid = is_valid and packing in (0, 1, 2, 4, 8, 16)
            elif context.kind(token) >= Kind.IDENTIFIER:
                label = context.text(token) if action else ""
                action = action or context.text(token)
                if context.words.word_of(token).macro != 0:
                    context.diagnostics.warning("pragmas", location, "as in gcc, '#pragma pack' expands no macros")
        can_pop = len(self._saved_packings) > 0 and packing < 0
        if not is_valid or not (action in ("", "push") or (action == "pop" and can_pop)):
            self._malformed(line, location)
            return
        if action == "push":
            self._saved_packings.append((label, self._packing))
        elif action == "pop":
            if label and any(saved[0] == label for saved in reversed(self._saved_packings)):
                while self._saved_packings[-1][0] != label:
                    self._saved_packings.pop()
            packing = self._saved_packings.pop()[1]
        self._packing = packing if packing >= 0 else self._packing if action else 0
        context.emit_line(f"{_PACK_LINE}{self._packing}", location)

    def _weak(self, line: list[int], location: int) -> None:
        context = self._context
        kinds = [context.kind(token) for token in line]
        if len(line) == 3 and kinds[1] is Kind.IDENTIFIER:
            self.weak_symbols.append(WeakSymbol(context.text(line[1]), "", location))
        elif len(line) == 5 and kinds[1] is Kind.IDENTIFIER and kinds[2] is Kind.ASSIGN and kinds[3] is Kind.IDENTIFIER:
            self.weak_symbols.append(WeakSymbol(context.text(line[1]), context.text(line[3]), location))
        else:
            self._malformed(line, location)

    def _gcc(self, line: list[int], location: int) -> None:
        diagnostics = self._context.diagnostics
        name = self._context.text(line[1])
        if name == "error":
            diagnostics.error(location, self._strings(line))
        elif name == "warning":
            diagnostics.warning("cpp", location, self._strings(line))
        elif name == "diagnostic":
            action = self._context.text(line[2])
            option = self._strings(line)
            if action == "push":
                diagnostics.push_overrides()
            elif action == "pop":
                diagnostics.pop_overrides(location)
            elif action in _SEVERITIES and option.startswith("-W"):
                diagnostics.override(option[2:], _SEVERITIES[action], location)
