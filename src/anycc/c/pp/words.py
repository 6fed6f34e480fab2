"""The table of distinct spellings, and the packed tokens that refer to it.

Inside the preprocessor a token is one `int`, so that lexing and expanding allocate nothing:

    location << LOCATION_SHIFT | word index << WORD_SHIFT | flags
"""

from __future__ import annotations

from typing import Final

from anycc.c.pp.kinds import DIGRAPHS, KEYWORDS, LATER_KEYWORDS, PUNCTUATORS, Kind
from anycc.c.pp.options import PreprocessorOptions
from anycc.c.pp.tokens import Token, Word
from anycc.support.text import decode_utf8

SPACE_BEFORE: Final = 1
LINE_START: Final = 2
SPACING: Final = SPACE_BEFORE | LINE_START
PAINTED: Final = 4  # Met inside its own macro's expansion, and so never to be expanded.  [C23 6.10.5.5]
WORD_SHIFT: Final = 3
WORD_MASK: Final = (1 << 24) - 1
LOCATION_SHIFT: Final = 27

HASH_FACTOR: Final = 31
HASH_MASK: Final = (1 << 24) - 1

# Every table starts with these words, so their indexes are constants. The first is the end of input.
FIXED_WORDS: Final = [""] + list(PUNCTUATORS.keys()) + list(DIGRAPHS.keys())
END_WORD: Final = 0
L_PAREN_WORD: Final = FIXED_WORDS.index("(")
R_PAREN_WORD: Final = FIXED_WORDS.index(")")
COMMA_WORD: Final = FIXED_WORDS.index(",")

# Spaces, quotes, dashes and signs that come along when code is copied from a document.  [C17 D.1]
_NOT_IN_NAMES: Final = [
    (0x80, 0xA7), (0xA9, 0xA9), (0xAB, 0xAC), (0xB0, 0xB1), (0xBB, 0xBB), (0xD7, 0xD7), (0xF7, 0xF7),
    (0x2000, 0x200B), (0x200E, 0x203E), (0x2190, 0x245F), (0x3000, 0x3003), (0xFEFF, 0xFEFF),
]  # fmt: skip


def stray_code_point(name: str) -> int:
    """The first character in `name` that cannot be part of an identifier, or 0."""
    index = 0
    while index < len(name):
        code_point, index = decode_utf8(name, index)
        for first, last in _NOT_IN_NAMES:
            if first <= code_point <= last:
                return code_point
    return 0


def pack_token(word: int, location: int, flags: int) -> int:
    return location << LOCATION_SHIFT | word << WORD_SHIFT | flags


def location_of(token: int) -> int:
    return token >> LOCATION_SHIFT


def quoted(text: str) -> str:
    """Spell `text` as a string literal."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'


class WordTable:
    """A hash table of its own, because a `dict` would need a new string for every token that is looked up."""

    def __init__(self, options: PreprocessorOptions) -> None:
        self.words: list[Word] = []
        self.spellings: list[bytes] = []
        self._hashes: list[int] = []
        self._next_in_bucket: list[int] = []
        self._buckets = [0] * 2048
        for text in FIXED_WORDS:
            self.intern(text, PUNCTUATORS.get(DIGRAPHS.get(text, text), Kind.END))
        for text, kind in KEYWORDS.items():
            self.intern(text, kind)
        for text, kind, standard, always_in_gnu in LATER_KEYWORDS:
            if options.standard >= standard or (options.gnu and always_in_gnu):
                self.intern(text, kind)

    def intern(self, text: str, kind: Kind = Kind.IDENTIFIER) -> Word:
        """Call this in the table's own region."""
        spelling = text.encode("latin-1")
        return self.words[self.index_of(spelling, 0, len(spelling), kind)]

    def index_of(self, text: bytes, start: int, end: int, kind: Kind) -> int:
        code = 0
        for position in range(start, end):
            code = (code * HASH_FACTOR + text[position]) & HASH_MASK
        return self.index_of_hashed(text, start, end, kind, code)

    def index_of_hashed(self, text: bytes, start: int, end: int, kind: Kind, code: int) -> int:
        """The index of `text[start:end]`, which becomes a word of that kind if it is new."""
        buckets = self._buckets
        index = buckets[code & (len(buckets) - 1)]
        while index != 0:
            if self._hashes[index] == code:
                spelling = self.spellings[index]
                if len(spelling) == end - start and text.startswith(spelling, start):
                    return index
            index = self._next_in_bucket[index]
        return self._add(text[start:end], kind, code)

    def word_of(self, token: int) -> Word:
        return self.words[token >> WORD_SHIFT & WORD_MASK]

    def unpack(self, token: int) -> Token:
        word = self.word_of(token)
        return Token(word.kind, word, location_of(token))

    def spell(self, tokens: list[int], start: int, end: int) -> str:
        """The text of some tokens, with one space wherever there was any between them."""
        text = bytearray()
        for index in range(start, end):
            if index > start and tokens[index] & SPACE_BEFORE:
                text.extend(b" ")
            text.extend(self.spellings[tokens[index] >> WORD_SHIFT & WORD_MASK])
        return text.decode("latin-1")

    def _add(self, spelling: bytes, kind: Kind, code: int) -> int:
        index = len(self.words)
        text = spelling.decode("latin-1")
        if kind is Kind.IDENTIFIER and not spelling.isascii() and stray_code_point(text) != 0:
            kind = Kind.OTHER
        self.words.append(Word(text, kind, index))
        self.spellings.append(spelling)
        self._hashes.append(code)
        self._next_in_bucket.append(0)
        if index * 2 < len(self._buckets):
            self._link(index)
        else:
            self._buckets = [0] * (len(self._buckets) * 4)
            for earlier in range(index + 1):
                self._link(earlier)
        return index

    def _link(self, index: int) -> None:
        bucket = self._hashes[index] & (len(self._buckets) - 1)
        self._next_in_bucket[index] = self._buckets[bucket]
        self._buckets[bucket] = index
