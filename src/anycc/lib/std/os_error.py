"""The one exception of the system layer."""


class OsError(Exception):
    """The operating system refused something. `reason` is in its words: "No such file or directory"."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path}: {reason}")
        self.path = path
        self.reason = reason
