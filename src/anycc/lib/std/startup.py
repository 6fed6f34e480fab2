"""What happens before and after a compiled program's own code."""

from dataclasses import dataclass
from typing import Final

from anycc.lib.std import heap, output


@dataclass(eq=False)
class CommandLine:
    count: int = 0
    address: int = 0  # Of C's `argv`.


COMMAND_LINE: Final = CommandLine()


def start(argc: int, argv: int) -> None:
    COMMAND_LINE.count = argc
    COMMAND_LINE.address = argv
    heap.begin_region()


def finish() -> int:
    output.flush()
    return 0
