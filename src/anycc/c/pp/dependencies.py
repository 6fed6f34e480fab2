"""Dependency rules in make's syntax, for -M and its kin."""

from typing import Final

_LINE_WIDTH: Final = 78


def quote_for_make(name: str) -> str:
    """Escape as gcc does, which is what make and Ninja both read."""
    pieces: list[str] = []
    backslashes = 0
    for character in name:
        if character in " \t":
            pieces.append("\\" * (backslashes + 1))
        elif character in "#$":
            pieces.append("\\" if character == "#" else "$")
        # No escape for a line feed exists, and one written as it is would start a rule of its own.
        pieces.append("?" if character == "\n" else character)
        backslashes = backslashes + 1 if character == "\\" else 0
    return "".join(pieces)


def make_rule(targets: list[str], paths: list[str], phony: bool) -> bytes:
    """`targets` are written as they are. With `phony`, each path but the first also gets an empty rule (-MP)."""
    names = [quote_for_make(path) for path in paths]
    pieces = [" ".join(targets) + ":"]
    width = len(pieces[0])
    for name in names:
        if width + 1 + len(name) > _LINE_WIDTH:
            pieces.append(" \\\n")
            width = 0
        pieces.append(" " + name)
        width += 1 + len(name)
    pieces.append("\n")
    if phony:
        pieces.extend([f"{name}:\n" for name in names[1:]])
    return "".join(pieces).encode("latin-1")
