"""Finding the name that a misspelled one was meant to be."""

from typing import Final

_LONGEST_NAME: Final = 64


def _edit_distance(a: str, b: str, rows: list[int]) -> int:
    """Count insertions, deletions, replacements and swaps as 2, and a change of case as 1."""
    width = len(b) + 1
    for j in range(width):
        rows[j] = 2 * j
    for i in range(1, len(a) + 1):
        row = i % 3 * width
        above = (i - 1) % 3 * width
        rows[row] = 2 * i
        for j in range(1, width):
            difference = ord(a[i - 1]) ^ ord(b[j - 1])
            change = 0 if difference == 0 else 1 if difference == 32 else 2
            cost = min(rows[above + j - 1] + change, min(rows[above + j], rows[row + j - 1]) + 2)
            if i > 1 and j > 1 and a[i - 1] == b[j - 2] and a[i - 2] == b[j - 1]:
                cost = min(cost, rows[(i - 2) % 3 * width + j - 2] + 2)
            rows[row + j] = cost
    return rows[len(a) % 3 * width + len(b)]


def closest_name(name: str, candidates: list[str]) -> str:
    """The first of the nearest candidates, or "" if none is near enough to be a likely slip."""
    if len(name) > _LONGEST_NAME:
        return ""
    best = ""
    best_distance = max(len(name) // 3 * 2, 1) + 1
    rows = [0] * (6 * _LONGEST_NAME)
    for candidate in candidates:
        if candidate != name and 2 * abs(len(candidate) - len(name)) < best_distance:
            distance = _edit_distance(name, candidate, rows)
            if distance < best_distance:
                best = candidate
                best_distance = distance
    return best


def nearest(name: str, candidates: list[str]) -> str:
    """The first of the nearest candidates, however far it is."""
    rows = [0] * (3 * (max([len(candidate) for candidate in candidates]) + 1))
    distances = [_edit_distance(name, candidate, rows) for candidate in candidates]
    return candidates[distances.index(min(distances))]


def did_you_mean(name: str, candidates: list[str]) -> str:
    """The tail of a message, "; did you mean 'count'?", or ""."""
    best = closest_name(name, candidates)
    return f"; did you mean '{best}'?" if best else ""
