"""Writing to descriptors, and the buffer that `print` keeps in front of standard output."""

from dataclasses import dataclass
from typing import Final

from anycc.lib.std import libc
from anycc.lib.std.memory import Byte, Pointer, address_of, copy_items, pointer_at
from anycc.lib.std.spans import data_of

_BUFFER_SIZE: Final = 8192
_STDOUT: Final = 1


@dataclass(eq=False)
class _Printed:
    buffer: int = 0  # Its address; made by the first `print`, and never for a terminal.
    length: int = 0
    started: bool = False


_PRINTED: Final = _Printed()


def print_text(text: str) -> None:
    data = text.encode()
    if not _PRINTED.started:
        _PRINTED.started = True
        if libc.isatty(_STDOUT) == 0:
            _PRINTED.buffer = address_of(libc.malloc(_BUFFER_SIZE))
    if _PRINTED.length + len(data) > _BUFFER_SIZE:
        flush()
    if _PRINTED.buffer == 0 or len(data) > _BUFFER_SIZE:
        _write_printed(data_of(data), len(data))
    else:
        copy_items(pointer_at(_PRINTED.buffer + _PRINTED.length), data_of(data), len(data))
        _PRINTED.length += len(data)


def flush() -> None:
    length = _PRINTED.length
    _PRINTED.length = 0
    _write_printed(pointer_at(_PRINTED.buffer), length)


def _write_printed(data: Pointer[Byte], size: int) -> None:
    if not write_fully(_STDOUT, data, size):
        write_error(b"error: cannot write to standard output\n")
        libc.exit(1)


def write_error(message: bytes) -> None:
    write_fully(2, data_of(message), len(message))


def write_fully(descriptor: int, data: Pointer[Byte], size: int) -> bool:
    """False if the system refuses, with the reason in `errno`."""
    done = 0
    while done < size:
        written = libc.write(descriptor, data + done, size - done)
        if written >= 0:
            done += written
        elif libc.error_number() != libc.INTERRUPTED:
            return False
    return True
