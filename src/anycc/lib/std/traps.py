"""How a compiled program ends when it goes wrong, and the root of its exception classes."""

from dataclasses import dataclass
from typing import Final, NoReturn

from anycc.lib.builtin import SourceLocation
from anycc.lib.std import libc, output
from anycc.lib.std.memory import CALLER, SITE_LINE_BITS, Site, source_files

TRAP_STATUS: Final = 70  # EX_SOFTWARE


class Error:
    """`Exception`."""

    def __init__(self, message: str = "") -> None:
        self._message: str | None = message

    def leave_without_text(self) -> None:
        """Stands in for `__init__` where the constructor's arguments are more than numbers and strings."""
        self._message = None

    def has_text(self) -> bool:
        return self._message is not None

    def __str__(self) -> str:
        if self._message is None:
            trap("the exception has no text; pass one to 'super().__init__'")
        return self._message


@dataclass(eq=False)
class _Wording:
    prefix: str = ""
    advice: str = ""


_WORDING: Final = _Wording()


def set_trap_report(prefix: str, advice: str) -> None:
    """From now on a trap's message starts with `prefix` and is followed by the line `advice`."""
    _WORDING.prefix = prefix
    _WORDING.advice = advice


def trap(message: str, site: Site = CALLER) -> NoReturn:
    _report(f"{source_files()[site >> SITE_LINE_BITS]}:{site & (1 << SITE_LINE_BITS) - 1}: {message}", TRAP_STATUS)


def overflow(site: Site) -> NoReturn:
    trap("integer overflow", site)


def zero_division(site: Site) -> NoReturn:
    trap("division by zero", site)


def bad_index(site: Site) -> NoReturn:
    trap("index out of range", site)


def missing_key(site: Site) -> NoReturn:
    trap("key not found", site)


def assertion_failed(location: SourceLocation, message: str) -> NoReturn:
    _report(f"{location.file}:{location.line}: assertion failed{': ' if message else ''}{message}", TRAP_STATUS)


def uncaught(class_name: str, error: Error) -> NoReturn:
    _report(f"uncaught {class_name}: {error}" if error.has_text() else f"uncaught {class_name}", 1)


def out_of_memory() -> NoReturn:
    output.flush()
    output.write_error(b"error: out of memory\n")
    libc.exit(1)


def _report(message: str, status: int) -> NoReturn:
    output.flush()
    report = f"{_WORDING.prefix}{message}\n"
    if _WORDING.advice:
        report = f"{report}{_WORDING.advice}\n"
    output.write_error(report.encode())
    libc.exit(status)
