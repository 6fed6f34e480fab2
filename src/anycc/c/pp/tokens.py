"""Tokens as the parser sees them, and the table of distinct spellings behind them."""

from __future__ import annotations

from anycc.c.pp.kinds import Kind


class Word:
    """One distinct spelling: an identifier, keyword, literal or punctuator. Compare words with `is`."""

    __slots__ = ("binding", "index", "kind", "macro", "text")

    def __init__(self, text: str, kind: Kind, index: int) -> None:
        self.text = text
        self.kind = kind
        self.index = index  # Dense from 0, so a list can hold something for each word.
        self.macro = 0  # The preprocessor's: the number of the macro with this name, or 0.
        self.binding = 0  # The parser's, such as the number of the innermost declaration of this name.


class Token:
    """A word at a place. Tokens, words and their text live as long as the preprocessor, whichever region asks."""

    __slots__ = ("kind", "location", "word")

    def __init__(self, kind: Kind, word: Word, location: int) -> None:
        self.kind = kind
        self.word = word
        self.location = location

    @property
    def text(self) -> str:
        return self.word.text
