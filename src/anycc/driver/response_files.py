"""`@file` on the command line stands for the words in that file, quoted as gcc reads them."""

from typing import Final

from anycc.driver.errors import usage_error
from anycc.lib.std import system
from anycc.source.source_map import normalise_text, unsupported_encoding

_MOST_FILES: Final = 2000


def expand_response_files(words: list[str]) -> list[str]:
    """What follows `--` belongs to the program that `anycc run` starts, and stays as it is."""
    expanded: list[str] = []
    pending = list(reversed(words))
    files_read = 0
    while pending:
        word = pending.pop()
        if word == "--":
            return expanded + [word] + list(reversed(pending))
        if not word.startswith("@"):
            expanded.append(word)
            continue
        files_read += 1
        if files_read > _MOST_FILES:
            raise usage_error(f"more than {_MOST_FILES} response files; does '{word[1:]}' name itself?")
        pending.extend(list(reversed(_read_words(word[1:]))))
    return expanded


def _read_words(path: str) -> list[str]:
    data = system.read_file(path)
    encoding = unsupported_encoding(data)
    if encoding:
        raise usage_error(f"the response file '{path}' is in {encoding}; save it as UTF-8")
    words: list[str] = []
    letters: list[str] = []
    in_word = False
    escaped = False
    quote = ""
    for letter in normalise_text(data).decode("latin-1"):
        if not escaped and not quote and letter in " \t\n\v\f":
            if in_word:
                words.append("".join(letters))
                letters.clear()
            in_word = False
            continue
        in_word = True
        if escaped:
            letters.append(letter)
            escaped = False
        elif letter == "\\":
            escaped = True
        elif letter == quote:
            quote = ""
        elif not quote and letter in "'\"":
            quote = letter
        else:
            letters.append(letter)
    if in_word:
        raise usage_error(f"the response file '{path}' ends inside a quotation or after a backslash")
    return words
