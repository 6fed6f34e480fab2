"""The error that stops the front end."""


class DialectError(Exception):
    """The program is not Python, or not in the dialect. The position is packed as `ir.position` packs it."""

    def __init__(self, position: int, message: str) -> None:
        super().__init__(message)
        self.position = position
        self.message = message
        self.callers: list[int] = []  # The calls that led to a generic function with this fault.
