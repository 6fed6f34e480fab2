"""The error that a wrong target raises, and the search for what the user meant."""


class TargetError(Exception):
    """`message` names the part that is wrong, why, and the nearest valid spelling."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


def nearest(word: str, candidates: list[str]) -> str:
    """The first of the candidates that the fewest edits turn `word` into."""
    best = candidates[0]
    fewest = _edits(word, best)
    for candidate in candidates:
        edits = _edits(word, candidate)
        if edits < fewest:
            best = candidate
            fewest = edits
    return best


def _edits(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i in range(len(a)):
        diagonal = row[0]
        row[0] = i + 1
        for j in range(len(b)):
            replaced = diagonal if a[i] == b[j] else diagonal + 1
            diagonal = row[j + 1]
            row[j + 1] = min(replaced, min(diagonal, row[j]) + 1)
    return row[len(b)]


def fold_case(text: str) -> str:
    """Lower the ASCII letters and leave every other byte alone."""
    return "".join([chr(ord(c) + 32) if "A" <= c <= "Z" else c for c in text])
