"""Sets of positions, as the lives of variables need them: tested for overlap, and merged in any order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

_SHORT_RUN: Final = 64


@dataclass(eq=False, slots=True)
class Ranges:
    """The positions from `starts[i]` up to `ends[i]`. Both lists ascend."""

    starts: list[int]
    ends: list[int]

    def append(self, start: int, end: int) -> None:
        if self.ends and self.ends[-1] == start:
            self.ends[-1] = end
        else:
            self.starts.append(start)
            self.ends.append(end)

    def first_ending_after(self, position: int) -> int:
        low = 0
        high = len(self.ends)
        while low < high:
            middle = (low + high) >> 1
            if self.ends[middle] <= position:
                low = middle + 1
            else:
                high = middle
        return low

    def overlaps(self, smaller: Ranges) -> bool:
        for index, start in enumerate(smaller.starts):
            at = self.first_ending_after(start)
            if at < len(self.starts) and self.starts[at] < smaller.ends[index]:
                return True
        return False

    def absorb(self, other: Ranges) -> None:
        """The two do not overlap."""
        if len(other.starts) > _SHORT_RUN:
            self.starts = sorted(self.starts + other.starts)
            self.ends = sorted(self.ends + other.ends)
            return
        for index, start in enumerate(other.starts):
            at = self.first_ending_after(start)
            self.starts.insert(at, start)
            self.ends.insert(at, other.ends[index])


class RangeSet:
    """Kept as runs whose lengths at least halve, so that adding a range never moves all the others."""

    def __init__(self, first: Ranges) -> None:
        self.runs = [first]
        self.count = len(first.starts)
        self.start = first.starts[0]
        self.end = first.ends[-1]

    def overlaps(self, smaller: RangeSet) -> bool:
        return any(run.overlaps(other) for run in self.runs for other in smaller.runs)

    def covers(self, position: int) -> bool:
        return any(run.overlaps(Ranges([position], [position + 1])) for run in self.runs)

    def absorb(self, smaller: RangeSet) -> None:
        """The two do not overlap, and `smaller` is not used again."""
        self.count += smaller.count
        self.start = min(self.start, smaller.start)
        self.end = max(self.end, smaller.end)
        runs = self.runs
        for run in smaller.runs:
            while runs and len(runs[-1].starts) <= max(2 * len(run.starts), _SHORT_RUN):
                runs[-1].absorb(run)
                run = runs.pop()
            runs.append(run)
