"""The preprocessor as its users see it: open a file, then pull tokens."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from anycc.c.pp.directives import Reader
from anycc.c.pp.kinds import Kind
from anycc.c.pp.literals import plain_number
from anycc.c.pp.options import PreprocessorOptions
from anycc.c.pp.pragmas import packing_of_line
from anycc.c.pp.predefined import command_line_directives, predefined_directives
from anycc.c.pp.tokens import Token, Word
from anycc.c.pp.words import COMMA_WORD, LOCATION_SHIFT, WORD_MASK, WORD_SHIFT, pack_token, stray_code_point
from anycc.lib.std.regions import region_of
from anycc.source.diagnostics import Diagnostics
from anycc.target.data_model import DataModel

_BATCH: Final = 256


class Preprocessor:
    """Make it, and call `open`, in the region of the diagnostics. `next` may then be called in any region.

    The two predicates answer `__has_attribute` and `__has_builtin`.
    """

    def __init__(
        self,
        options: PreprocessorOptions,
        model: DataModel,
        diagnostics: Diagnostics,
        is_attribute: Callable[[str], bool],
        is_builtin: Callable[[str], bool],
    ) -> None:
        self._reader = Reader(options, model, diagnostics, is_attribute, is_builtin)
        self.context = self._reader.context
        self.words = self.context.words
        self.weak_symbols = self._reader.pragmas.weak_symbols
        self._model = model
        self._ready: list[Token] = []  # The next token is last.
        self._packing = 0
        self._packings: dict[int, int] = {}

    def open(self, path: str, data: bytes) -> None:
        options = self.context.options
        predefined = predefined_directives(options, self._model)
        command_line = command_line_directives(options.target_macros + options.macros)
        self._reader.open(self.context.headers.main_file(path, data), predefined, command_line)

    def next(self) -> Token:
        """At the end of the input, every call gives an `END` token."""
        while not self._ready:
            with region_of(self):
                self._prepare_batch()
        return self._ready.pop()

    def take_numbers(self, values: list[int], most: int, largest: int) -> None:
        """While a plain number up to `largest` and a comma come next, append the number, until there are `most`.

        Generated tables and `#embed` are such runs, and they pass this way without a `Token` for each.
        """
        ready = self._ready
        while len(ready) >= 2:
            value = plain_number(ready[-1].word.text)
            if len(values) == most or ready[-2].kind is not Kind.COMMA or not 0 <= value <= largest:
                return
            values.append(value)
            ready.pop()
            ready.pop()
        if ready and ready[0].kind is Kind.NUMBER:
            last = ready.pop()
            self.context.expander.output.append(pack_token(last.word.index, last.location, 0))
        if not ready:
            with region_of(self):
                self._take_packed_numbers(values, most, largest)

    def _take_packed_numbers(self, values: list[int], most: int, largest: int) -> None:
        expander = self.context.expander
        output = expander.output
        words = self.words.words
        taken = _BATCH
        while taken == _BATCH:
            expander.expand(_BATCH)
            taken = 0
            while taken + 1 < len(output) and len(values) < most:
                value = plain_number(words[output[taken] >> WORD_SHIFT & WORD_MASK].text)
                if output[taken + 1] >> WORD_SHIFT & WORD_MASK != COMMA_WORD or not 0 <= value <= largest:
                    break
                values.append(value)
                taken += 2
            del output[:taken]

    def packing_at(self, location: int) -> int:
        """The `#pragma pack` in force at a closing brace that `next` has returned, or 0 for none."""
        return self._packings.get(location, 0)

    def dependencies(self, include_system: bool) -> list[str]:
        """The files read so far, the main file first."""
        return [path for path, is_system in self.context.headers.used.items() if include_system or not is_system]

    def _prepare_batch(self) -> None:
        expander = self.context.expander
        words = self.words.words
        ready = self._ready
        expander.expand(_BATCH)
        for token in expander.output:
            word = words[token >> WORD_SHIFT & WORD_MASK]
            kind = word.kind
            location = token >> LOCATION_SHIFT
            if kind is Kind.PRAGMA:
                self._packing = packing_of_line(word.text)
            elif kind is Kind.OTHER:
                self._report_stray(word, location)
            else:
                ready.append(Token(kind, word, location))
                if self._packing != 0 and kind is Kind.R_BRACE:
                    self._packings[location] = self._packing
        expander.output.clear()
        ready.reverse()

    def _report_stray(self, word: Word, location: int) -> None:
        text = word.text.lstrip("LuU8")
        if text[0] in "'\"":
            message = f"missing terminating {text[0]} character"
        elif stray_code_point(text) != 0:
            message = f"stray Unicode character U+{stray_code_point(text):04X} in program"
        else:
            message = f"stray '{text}' in program"
        self.context.diagnostics.error(location, message)
