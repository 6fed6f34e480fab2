"""The one exception of the system layer."""

from typing import Final

LARGEST_FILE: Final = 1 << 30  # Reading more, as from /dev/zero, raises it.


class OsError(Exception):
    """The operating system refused something. `reason` is in its words: "No such file or directory"."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path}: {reason}")
        self.path = path
        self.reason = reason
