"""The error that a wrong target raises."""


class TargetError(Exception):
    """`message` names the part that is wrong, why, and the nearest valid spelling."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


def fold_case(text: str) -> str:
    """Lower the ASCII letters and leave every other byte alone."""
    return "".join([chr(ord(c) + 32) if "A" <= c <= "Z" else c for c in text])
