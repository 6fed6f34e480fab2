"""Macro expansion.  [C23 6.10.5]

Two lists of packed tokens do all the work, so an expansion allocates nothing. `pending` is the input, with the
next token last. Expanding a macro pushes a marker, minus the macro's number, and then its replacement; the macro
may not expand again until the marker is popped. `output` receives finished tokens, and its far end also serves
as a stack for the arguments and the replacement of each invocation in progress.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Final

from anycc.c.pp import limits
from anycc.c.pp.kinds import Kind
from anycc.c.pp.macros import (
    ARGUMENTS_AFTER_COMMA,
    EXPANDED_ARGUMENT,
    OPERAND_SHIFT,
    OPTIONAL,
    PASTED,
    ROLE_MASK,
    STRINGIZED_ARGUMENT,
    STRINGIZED_OPTIONAL,
    VERBATIM,
    Builtin,
    Macro,
    MacroTable,
)
from anycc.c.pp.options import PreprocessorOptions
from anycc.c.pp.scanning import BACKSLASH, NEWLINE, QUOTE, SPACE, scan_token
from anycc.c.pp.words import (
    COMMA_WORD,
    END_WORD,
    L_PAREN_WORD,
    LINE_START,
    LOCATION_SHIFT,
    PAINTED,
    R_PAREN_WORD,
    SPACE_BEFORE,
    SPACING,
    WORD_MASK,
    WORD_SHIFT,
    WordTable,
    location_of,
    pack_token,
)
from anycc.source.diagnostics import Diagnostics
from anycc.source.source_map import LOCATION_LIMIT

# Each argument has five cells in `_bounds`: where its raw tokens start and end in `output`, whether its expansion
# ends in a space, and where that starts and ends.
_CELLS: Final = 5
_TRAILING_SPACE: Final = 2
_EXPANDED: Final = 3
_NOT_YET: Final = -1
_UNLIMITED: Final = 1 << 60


class ExpanderHost(ABC):
    @abstractmethod
    def refill(self, only_text: bool) -> None:
        """Push more input. With `only_text`, push nothing rather than obey a directive or leave the file."""

    @abstractmethod
    def expand_builtin(self, builtin: Builtin, token: int) -> None:
        """Read any operands, and append the result to the output."""


class Expander:
    def __init__(
        self,
        host: ExpanderHost,
        words: WordTable,
        table: MacroTable,
        options: PreprocessorOptions,
        diagnostics: Diagnostics,
    ) -> None:
        self.pending: list[int] = []
        self.output: list[int] = []
        self.nesting = 0  # How many arguments are being expanded, one inside another.
        self._host = host
        self._words = words
        self._macros = table.macros
        self._options = options
        self._diagnostics = diagnostics
        self._sources = diagnostics.sources
        self._bounds: list[int] = []
        self._scratch = bytearray()
        self._active_count = 0
        self._steps = 0
        self._step_limit = 0

    def expand(self, enough: int) -> None:
        """Move tokens to the output until it holds `enough`, or an end token has been moved."""
        pending = self.pending
        output = self.output
        words = self._words.words
        while len(output) < enough:
            if not pending:
                self._host.refill(False)
            token = pending.pop()
            if token < 0:
                self._leave(-token)
                continue
            index = token >> WORD_SHIFT & WORD_MASK
            number = words[index].macro
            if number == 0 or token & PAINTED:
                output.append(token)
                if index == END_WORD:
                    return
            else:
                self._invoke(number, token)

    def expand_line(self, line: list[int]) -> None:
        """Replace tokens that close with an end token by their expansion."""
        start = len(self.output)
        for token in reversed(line):
            self.pending.append(token)
        self.expand(_UNLIMITED)
        line.clear()
        for index in range(start, len(self.output)):
            line.append(self.output[index])
        del self.output[start:]

    def push_output(self, start: int) -> None:
        """Make the output from `start` on the next input."""
        pending = self.pending
        output = self.output
        for _ in range(len(output) - start):
            pending.append(output.pop())

    def next_unexpanded(self) -> int:
        """Take the next token as it is. An end token is returned but stays."""
        pending = self.pending
        while True:
            if not pending:
                self._host.refill(False)
            token = pending.pop()
            if token >= 0:
                if token >> WORD_SHIFT & WORD_MASK == END_WORD:
                    pending.append(token)
                return token
            self._leave(-token)

    def parenthesis_follows(self) -> bool:
        pending = self.pending
        while pending and pending[-1] < 0:
            self._leave(-pending.pop())
        if not pending:
            self._host.refill(True)
        return len(pending) > 0 and pending[-1] >> WORD_SHIFT & WORD_MASK == L_PAREN_WORD

    def _leave(self, number: int) -> None:
        self._macros[number].is_active = False
        self._active_count -= 1

    def _invoke(self, number: int, name: int) -> None:
        macro = self._macros[number]
        if macro.is_active:
            self.output.append(name | PAINTED)
            return
        if macro.builtin is not Builtin.NONE:
            self._host.expand_builtin(macro.builtin, name)
            return
        if self._active_count == 0 and self.nesting == 0:
            self._step_limit = min(self._steps + limits.STEPS_PER_USE, limits.STEPS_PER_UNIT)
        if macro.is_function_like and not self.parenthesis_follows():
            self.output.append(name)
            return
        pending = self.pending
        if macro.is_function_like or macro.roles:
            start = len(self.output)
            if not self._replace(macro, name):
                return
            floor = len(pending) + 1
            pending.append(-number)
            self.push_output(self._bounds.pop())
            del self.output[start:]
        else:
            floor = len(pending) + 1
            pending.append(-number)
            shift = self._relocation(macro, name)
            for token in reversed(macro.body):
                pending.append(token + shift)
        macro.is_active = True
        self._active_count += 1
        self._charge(limits.STEPS_PER_EXPANSION + len(pending) - floor, name)
        if len(pending) > floor:
            pending[-1] |= name & SPACING
        else:
            self._pass_on(name & SPACING)

    def _pass_on(self, spacing: int) -> None:
        """Give the next token the space that stood before something that came to nothing; `#` can see it."""
        if spacing != 0:
            pending = self.pending
            index = len(pending) - 1
            while index >= 0 and pending[index] < 0:
                index -= 1
            if index >= 0:
                pending[index] |= spacing

    def _charge(self, steps: int, token: int) -> None:
        self._steps += steps
        if self._steps > self._step_limit or self._sources.next_macro_location > LOCATION_LIMIT - limits.SOURCE_BYTES:
            limit = limits.STEPS_PER_UNIT if self._steps > limits.STEPS_PER_UNIT else limits.STEPS_PER_USE
            self._diagnostics.fatal(location_of(token), f"macro expansion is too large: it takes over {limit} steps")

    def _relocation(self, macro: Macro, name: int) -> int:
        """Record the expansion, and return what turns a token of the body into a token of this use."""
        if not macro.body:
            return 0
        first = macro.body[0] >> LOCATION_SHIFT
        length = (macro.body[-1] >> LOCATION_SHIFT) - first + 1
        return self._sources.add_expansion(macro.name.text, first, length, name >> LOCATION_SHIFT) << LOCATION_SHIFT

    def _replace(self, macro: Macro, name: int) -> bool:
        """Append the arguments and then the replacement to the output, and push the latter's start on `_bounds`."""
        output = self.output
        bounds = self._bounds
        start = len(output)
        frame = len(bounds)
        if macro.is_function_like and not self._collect_arguments(macro, name):
            del output[start:]
            del bounds[frame:]
            output.append(name | PAINTED)
            return False
        self._charge(len(output) - start, name)
        for role in macro.roles:
            if role & ROLE_MASK == EXPANDED_ARGUMENT:
                self._expand_argument(frame + (role >> OPERAND_SHIFT) * _CELLS, name)
            elif role & ROLE_MASK >= OPTIONAL:
                self._expand_argument(len(bounds) - _CELLS, name)
        start = len(output)
        self._pass_on(self._substitute(macro, 0, len(macro.body), frame, self._relocation(macro, name)))
        del bounds[frame:]
        bounds.append(start)
        return True

    def _add_argument(self, start: int, end: int) -> None:
        self._bounds.append(start)
        self._bounds.append(end)
        self._bounds.append(0)
        self._bounds.append(_NOT_YET)
        self._bounds.append(_NOT_YET)

    def _collect_arguments(self, macro: Macro, name: int) -> bool:
        pending = self.pending
        output = self.output
        words = self._words.words
        wanted = len(macro.parameters)
        count = 1
        depth = 0
        start = len(output)
        pending.pop()
        while True:
            if not pending:
                self._host.refill(False)
            token = pending.pop()
            if token < 0:
                self._leave(-token)
                continue
            index = token >> WORD_SHIFT & WORD_MASK
            if index == L_PAREN_WORD:
                depth += 1
            elif index == R_PAREN_WORD:
                if depth == 0:
                    break
                depth -= 1
            elif index == COMMA_WORD:
                if depth == 0 and (count < wanted or not macro.is_variadic):
                    self._add_argument(start, len(output))
                    start = len(output)
                    count += 1
                    continue
            elif index == END_WORD:
                pending.append(token)
                return self._refuse(macro, name, f"unterminated argument list invoking macro '{macro.name.text}'")
            elif self._macros[words[index].macro].is_active:
                token |= PAINTED
            output.append(token & ~LINE_START)
        is_blank = count == 1 and len(output) == start
        if is_blank and (wanted == 0 or (wanted == 1 and macro.is_variadic and self._options.gnu)):
            count = 0
        else:
            self._add_argument(start, len(output))
        if macro.is_variadic and count == wanted - 1:
            self._add_argument(_NOT_YET, _NOT_YET)  # Left out, which is not quite the same as empty.
        elif count != wanted:
            needed = "1 argument" if wanted == 1 else f"{wanted} arguments"
            needed = f"at least {wanted - 1} arguments" if macro.is_variadic else needed
            return self._refuse(macro, name, f"macro '{macro.name.text}' takes {needed}, but is given {count}")
        return True

    def _refuse(self, macro: Macro, name: int, text: str) -> bool:
        self._diagnostics.error(location_of(name), text)
        self._diagnostics.note(macro.location, f"macro '{macro.name.text}' is defined here")
        return False

    def _expand_argument(self, cell: int, name: int) -> None:
        bounds = self._bounds
        if bounds[cell + _EXPANDED] != _NOT_YET:
            return
        output = self.output
        words = self._words.words
        start = bounds[cell]
        end = bounds[cell + 1]
        index = start
        while index < end and words[output[index] >> WORD_SHIFT & WORD_MASK].macro == 0:
            index += 1
        if index < end:
            if self.nesting >= limits.NESTING:
                self._diagnostics.fatal(location_of(name), f"macro arguments nested more than {limits.NESTING} deep")
            self.pending.append(pack_token(END_WORD, location_of(name), 0))
            for index in reversed(range(start, end)):
                self.pending.append(output[index])
            start = len(output)
            self.nesting += 1
            self.expand(_UNLIMITED)
            self.nesting -= 1
            bounds[cell + _TRAILING_SPACE] = output.pop() & SPACE_BEFORE
            end = len(output)
        bounds[cell + _EXPANDED] = start
        bounds[cell + _EXPANDED + 1] = end

    def _substitute(self, macro: Macro, index: int, end: int, frame: int, shift: int) -> int:
        """Append the body from `index` to `end`, with arguments in place. Returns the spacing that is left over."""
        output = self.output
        bounds = self._bounds
        chain_start = len(output)  # Where the tokens that `##` is joining start; it has joined nothing if none.
        carried_paste = 0
        carried_space = 0
        while index < end:
            token = macro.body[index] + shift
            role = macro.roles[index] | carried_paste
            index += 1
            start = len(output)
            if role == VERBATIM:
                output.append(token | carried_space)
                chain_start = start
                carried_space = 0
                continue
            action = role & ROLE_MASK
            operand = role >> OPERAND_SHIFT
            cell = frame + operand * _CELLS
            carried_paste = 0
            if action == VERBATIM:
                output.append(token)
            elif action == EXPANDED_ARGUMENT:
                self._copy(bounds[cell + _EXPANDED], bounds[cell + _EXPANDED + 1], token)
            elif action == STRINGIZED_ARGUMENT:
                output.append(self._stringize(bounds[cell], bounds[cell + 1], token))
            elif action == STRINGIZED_OPTIONAL:
                if bounds[-1] > bounds[-2]:
                    self._substitute(macro, index, index + operand, frame, shift)
                string = self._stringize(start, len(output), token)
                del output[start:]
                output.append(string)
                index += operand
            elif action == OPTIONAL:
                if bounds[-1] > bounds[-2] and operand > 0:
                    carried_paste = role & PASTED
                else:
                    index += operand
            elif action == ARGUMENTS_AFTER_COMMA:
                if bounds[cell] == _NOT_YET:
                    output.pop()
                self._copy(bounds[cell], bounds[cell + 1], token)
                continue
            else:
                self._copy(bounds[cell], bounds[cell + 1], token)
            if not role & PASTED:
                chain_start = start
                carried_space |= token & SPACE_BEFORE
            if len(output) > start:
                if start > chain_start:
                    self._paste(start, token)
                else:
                    output[start] = output[start] & ~SPACE_BEFORE | carried_space
                carried_space = 0
            if action == EXPANDED_ARGUMENT:
                carried_space |= bounds[cell + _TRAILING_SPACE]
        return carried_space

    def _copy(self, start: int, end: int, token: int) -> None:
        output = self.output
        self._charge(end - start, token)
        for index in range(start, end):
            output.append(output[index])

    def _stringize(self, start: int, end: int, operator: int) -> int:
        text = self._scratch
        text.clear()
        text.append(QUOTE)
        for index in range(start, end):
            token = self.output[index]
            word = self._words.word_of(token)
            if word.kind is Kind.PRAGMA:
                continue
            if index > start and token & SPACE_BEFORE:
                text.append(SPACE)
            is_quoted = word.kind is Kind.STRING or word.kind is Kind.CHARACTER
            self._charge(len(word.text), operator)
            for byte in self._words.spellings[word.index]:
                if byte == QUOTE or (is_quoted and byte == BACKSLASH):
                    text.append(BACKSLASH)
                text.append(byte)
        text.append(QUOTE)
        word_index = self._scratch_word()
        if word_index == END_WORD:
            self._diagnostics.error(location_of(operator), "'#' does not give a valid string literal")
            word_index = self._words.intern('""', Kind.STRING).index
        return pack_token(word_index, location_of(operator), 0)

    def _paste(self, index: int, operator: int) -> None:
        """Join the output's token at `index` to the one before it."""
        output = self.output
        left = self._words.word_of(output[index - 1])
        right = self._words.word_of(output[index])
        self._charge(len(left.text) + len(right.text), operator)
        self._scratch.clear()
        self._scratch.extend(self._words.spellings[left.index])
        self._scratch.extend(self._words.spellings[right.index])
        word_index = self._scratch_word()
        if word_index == END_WORD:
            message = f"pasting '{left.text}' and '{right.text}' does not give a valid preprocessing token"
            self._diagnostics.error(location_of(operator), message)
            return
        output[index - 1] = pack_token(word_index, location_of(operator), output[index - 1] & SPACING)
        output.pop(index)

    def _scratch_word(self) -> int:
        """The word that the scratch text spells, or the end word if it is not exactly one token."""
        length = len(self._scratch)
        self._scratch.append(NEWLINE)
        text = bytes(self._scratch)
        kind, end = scan_token(text, 0, self._options)
        if end != length or (kind is Kind.OTHER and text[0] == QUOTE):
            return END_WORD
        return self._words.index_of(text, 0, length, kind)
