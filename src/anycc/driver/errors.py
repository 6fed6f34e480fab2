"""The faults that the driver itself finds, and the statuses that the compiler ends with."""

from typing import Final

SUCCESS: Final = 0
FAULTY_INPUT: Final = 1
WRONG_COMMAND_LINE: Final = 2


class DriverError(Exception):
    """Printed as `anycc: error: message`."""

    def __init__(self, message: str, status: int = FAULTY_INPUT) -> None:
        super().__init__(message)
        self.message = message
        self.status = status


def usage_error(message: str) -> DriverError:
    return DriverError(message, WRONG_COMMAND_LINE)
