"""Where a token, a comment or a line splice ends.  [C23 6.4]

Every text given to these functions ends with a line feed, which stops each loop.
"""

from typing import Final

from anycc.c.pp.kinds import Kind
from anycc.c.pp.options import PreprocessorOptions
from anycc.c.pp.words import FIXED_WORDS
from anycc.support.text import DIGIT_VALUES, NOT_A_DIGIT, append_utf8

NEWLINE: Final = 10
SPACE: Final = 32
QUOTE: Final = 34
APOSTROPHE: Final = 39
STAR: Final = 42
DOT: Final = 46
SLASH: Final = 47
BACKSLASH: Final = 92

IS_BLANK: Final = [byte in b" \t\f\v" for byte in range(256)]
IS_NAME_BYTE: Final = [DIGIT_VALUES[byte] != NOT_A_DIGIT or byte in b"_$" or byte >= 128 for byte in range(256)]

_TRIGRAPHS: Final = {"=": "#", "(": "[", "/": "\\", ")": "]", "'": "^", "<": "{", "!": "|", ">": "}", "-": "~"}
_LEAPING_PUNCTUATORS: Final = [b"...", b"%:%:"]  # Dropping the last character of these leaves no token.


def _punctuator_steps() -> list[int]:
    steps = [0] * (len(FIXED_WORDS) << 8)
    for word, text in enumerate(FIXED_WORDS):
        if text and text[:-1] in FIXED_WORDS:
            steps[FIXED_WORDS.index(text[:-1]) << 8 | ord(text[-1])] = word
    return steps


# At `word << 8 | byte`: the punctuator that is `word` followed by `byte`, or 0. Word 0 is the empty text.
PUNCTUATOR_STEPS: Final = _punctuator_steps()


def replace_trigraphs(text: bytes) -> bytes:
    if text.find(b"??") >= 0:
        for last, meaning in _TRIGRAPHS.items():
            text = text.replace(f"??{last}".encode("latin-1"), meaning.encode("latin-1"))
    return text


def skip_splices(text: bytes, position: int) -> int:
    """Go past any backslashes that end a line, even with blanks after them. The text's last line feed stays."""
    while text[position] == BACKSLASH:
        end = position + 1
        while IS_BLANK[text[end]]:
            end += 1
        if text[end] != NEWLINE:
            break
        position = min(end + 1, len(text) - 1)
    return position


def _before_splices(text: bytes, position: int) -> int:
    """Go back from `position` over any line splices that end there."""
    while text[position] == NEWLINE and position > 0:
        start = position - 1
        while start > 0 and IS_BLANK[text[start]]:
            start -= 1
        if text[start] != BACKSLASH or start == 0:
            break
        position = start - 1
    return position


def comment_end(text: bytes, slash: int) -> int:
    """The end of the comment at `slash`; `slash` itself if none starts there; -1 if it is never closed."""
    second = slash + 1
    if text[second] == BACKSLASH:
        second = skip_splices(text, second)
    if text[second] == STAR:
        end = text.find(b"/", second + 2)
        while end >= 0:
            star = end - 1
            if text[star] == NEWLINE:
                star = _before_splices(text, star)
            if text[star] == STAR and star > second:
                return end + 1
            end = text.find(b"/", end + 1)
        return -1
    if text[second] != SLASH:
        return slash
    end = text.find(b"\n", second)
    while end + 1 < len(text) and _is_spliced(text, end):
        end = text.find(b"\n", end + 1)
    return end


def _is_spliced(text: bytes, newline: int) -> bool:
    last = newline - 1
    while IS_BLANK[text[last]]:
        last -= 1
    return text[last] == BACKSLASH


def quoted_end(text: bytes, start: int) -> int:
    """The position of the quote that closes the one at `start`, or else of the end of the line."""
    quote = text[start]
    position = start + 1
    while True:
        byte = text[position]
        if byte in (quote, NEWLINE):
            return position
        if byte != BACKSLASH:
            position += 1
        elif skip_splices(text, position) != position:
            position = skip_splices(text, position)
        else:
            position = min(skip_splices(text, position + 1) + 1, len(text) - 1)


def _universal_name(text: bytes, start: int) -> tuple[int, int]:
    """The code point and end of a `\\u` or `\\U` name that an identifier may hold; the end is `start` if not."""
    if text[start] != BACKSLASH or text[start + 1] not in b"uU":
        return 0, start
    end = start + (6 if text[start + 1] == ord("u") else 10)
    code_point = 0
    for position in range(start + 2, end):
        if DIGIT_VALUES[text[position]] >= 16:
            return 0, start
        code_point = code_point * 16 + DIGIT_VALUES[text[position]]
    is_allowed = 0xA0 < code_point <= 0x10FFFF and not 0xD800 <= code_point <= 0xDFFF
    return code_point, end if is_allowed else start


def identifier_in_utf8(text: bytes, start: int, end: int) -> bytes:
    """Replace universal character names, so that both spellings of an identifier are one word."""
    spelling = bytearray()
    while start < end:
        if text[start] == BACKSLASH:
            code_point, start = _universal_name(text, start)
            append_utf8(spelling, code_point)
        else:
            spelling.append(text[start])
            start += 1
    return bytes(spelling)


def _name_end(text: bytes, position: int) -> int:
    while True:
        while IS_NAME_BYTE[text[position]]:
            position += 1
        end = _universal_name(text, position)[1]
        if end == position:
            return end
        position = end


def _number_end(text: bytes, position: int, has_separators: bool) -> int:
    while True:
        byte = text[position]
        if IS_NAME_BYTE[byte] or byte == DOT or (byte in b"+-" and text[position - 1] in b"eEpP"):
            position += 1
        elif byte == APOSTROPHE and has_separators and IS_NAME_BYTE[text[position + 1]]:
            position += 2
        elif byte == BACKSLASH and _universal_name(text, position)[1] > position:
            position += 1
        else:
            return position


def _is_literal_prefix(text: bytes, start: int, end: int, options: PreprocessorOptions) -> bool:
    has_unicode = options.standard >= (1999 if options.gnu else 2011)
    if end - start == 1:
        return text[start] == ord("L") or (has_unicode and text[start] in b"uU")
    is_utf8 = end - start == 2 and text.startswith(b"u8", start)
    return is_utf8 and has_unicode and (text[end] == QUOTE or options.standard >= 2023)


def scan_token(text: bytes, start: int, options: PreprocessorOptions) -> tuple[Kind, int]:
    """The kind and end of the token at `start`. Only a quoted token is followed across a line splice.

    A punctuator comes back as `OTHER`: it is in the word table already, with its own kind.
    """
    byte = text[start]
    if DIGIT_VALUES[byte] < 10 or (byte == DOT and DIGIT_VALUES[text[start + 1]] < 10):
        return Kind.NUMBER, _number_end(text, start + 1, options.standard >= 2023)
    end = _name_end(text, start)
    if text[end] in b"\"'" and (end == start or _is_literal_prefix(text, start, end, options)):
        close = quoted_end(text, end)
        if text[close] == NEWLINE:
            return Kind.OTHER, close
        return Kind.STRING if text[close] == QUOTE else Kind.CHARACTER, close + 1
    if end > start:
        return Kind.IDENTIFIER, end
    for punctuator in _LEAPING_PUNCTUATORS:
        if text.startswith(punctuator, start):
            return Kind.OTHER, start + len(punctuator)
    word = PUNCTUATOR_STEPS[byte]
    end = start + 1
    while word != 0 and PUNCTUATOR_STEPS[word << 8 | text[end]] != 0:
        word = PUNCTUATOR_STEPS[word << 8 | text[end]]
        end += 1
    return Kind.OTHER, end
