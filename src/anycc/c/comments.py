"""Find the comment that documents a declaration."""

from typing import Final

from anycc.source.source_map import SourceMap

_LINES_IN_A_HEAD: Final = 3  # How far a declaration may start above its name.
_REACH: Final = 1 << 15  # How far away a comment may start or end.


def comment_for(sources: SourceMap, location: int) -> str:
    """The comment that ends the line of `location`, or else the one just above the declaration, or just below."""
    location = sources.file_location(location)
    file = sources.file_at(location)
    offset = location - file.base
    before = file.text[max(offset - _REACH, 0) : offset].decode("latin-1").replace("\r", "")
    after = file.text[offset : offset + _REACH].decode("latin-1").replace("\r", "")
    return _tidy(_trailing(after) or _leading(before) or _below(after))


def _trailing(text: str) -> str:
    """A comment inside parentheses belongs to a parameter."""
    depth = 0
    is_quoted = False
    for at, c in enumerate(text):
        if c == "\n":
            break
        is_quoted = is_quoted != (c == '"')
        depth += 1 if c == "(" else -1 if c == ")" else 0
        if not is_quoted and depth <= 0 and (text.startswith("/*", at) or text.startswith("//", at)):
            return text[at + 2 : text.find("*/" if text[at + 1] == "*" else "\n", at + 2)]
    return ""


def _leading(text: str) -> str:
    end = text.rfind("\n")
    for _ in range(_LINES_IN_A_HEAD):
        above = text[: max(end, 0)]
        end = above.rfind("\n")
        line = above[end + 1 :].strip(" \t")
        if line.endswith("*/"):
            start = above.rfind("/*")
            stands_alone = start >= 0 and above[above[:start].rfind("\n") + 1 : start].strip(" \t") == ""
            return above[start + 2 : above.rfind("*/")] if stands_alone else ""
        if line.startswith("//"):
            return _line_comments(above.split("\n"))
        if line == "" or line.startswith("#") or any(c in ";,{}" for c in line):
            break
    return ""


def _below(text: str) -> str:
    """A comment between a prototype and a blank line, as in zlib.h. With no blank line it heads what follows."""
    end = text.find(";")
    start = text.find("\n", max(end, 0)) + 1
    if (
        end < 0
        or not text[:end].endswith(")")
        or not _is_one_declaration(text[:end])
        or not text.startswith("/*", start)
    ):
        return ""
    close = text.find("*/", start + 2)
    return text[start + 2 : close] if close >= 0 and text.startswith("\n\n", close + 2) else ""


def _is_one_declaration(text: str) -> bool:
    return not any(mark in text for mark in ["\n\n", "\n#", "{", "}"])


def _line_comments(lines: list[str]) -> str:
    first = len(lines)
    while first > 0 and lines[first - 1].lstrip(" \t").startswith("//"):
        first -= 1
    return "\n".join(lines[first:])


def _tidy(comment: str) -> str:
    return "\n".join([line.lstrip(" \t*/!").rstrip(" \t*") for line in comment.split("\n")]).strip("\n<").strip(" ")
