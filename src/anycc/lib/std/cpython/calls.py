"""The operating system's calls under CPython: the twin of `anycc.lib.std.calls`, which documents them."""

import os
import platform
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from anycc.lib.std.os_error import LARGEST_FILE, OsError


def _raw(text: str) -> bytes:
    return text.encode("latin-1")


def _text(name: str | bytes) -> str:
    return os.fsencode(name).decode("latin-1")


@contextmanager
def _reporting(path: str) -> Iterator[None]:
    if "\0" in path:
        raise OsError(path, "Invalid argument")
    try:
        yield
    except OSError as error:
        raise OsError(path, error.strerror or str(error)) from None


def arguments() -> list[str]:
    return [_text(word) for word in sys.argv]


def environment(name: str) -> str | None:
    value = os.environ.get(os.fsdecode(_raw(name)))
    return None if value is None else _text(value)


def set_environment(name: str, value: str) -> None:
    os.environ[os.fsdecode(_raw(name))] = os.fsdecode(_raw(value))


def executable_path() -> str:
    return _text(sys.executable)


def host_triple() -> str:
    return f"{platform.machine()}-{sys.platform}"


def exit_process(status: int) -> NoReturn:
    sys.exit(status)


def clock_nanoseconds() -> int:
    return time.time_ns()


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_file(path: str) -> bytes:
    with _reporting(path), open(_raw(path), "rb") as file:
        stated_size = min(os.fstat(file.fileno()).st_size, LARGEST_FILE)
        data = file.read(stated_size + 1)
        if len(data) > stated_size:
            data += file.read(LARGEST_FILE - stated_size)
    if len(data) > LARGEST_FILE:
        raise OsError(path, "File too large")
    return data


def read_text(path: str) -> str:
    return read_file(path).decode("latin-1")


def write_in_place(path: str, data: bytes) -> None:
    with _reporting(path), open(_raw(path), "wb") as file:
        file.write(data)


def create_new(path: str) -> bool:
    with _reporting(path):
        try:
            open(_raw(path), "xb").close()
        except FileExistsError:
            return False
    return True


def rename(source: str, destination: str) -> None:
    with _reporting(destination):
        os.replace(_raw(source), _raw(destination))


def remove(path: str) -> None:
    with _reporting(path):
        if os.path.isdir(_raw(path)) and not os.path.islink(_raw(path)):
            os.rmdir(_raw(path))
        else:
            os.remove(_raw(path))


def exists(path: str) -> bool:
    return os.path.exists(_raw(path))


def is_directory(path: str) -> bool:
    return os.path.isdir(_raw(path))


def is_executable(path: str) -> bool:
    return "\0" not in path and os.access(_raw(path), os.X_OK)


def make_executable(path: str) -> None:
    mask = os.umask(0)
    os.umask(mask)
    with _reporting(path):
        os.chmod(_raw(path), 0o777 & ~mask)


def list_directory(path: str) -> list[str]:
    with _reporting(path):
        return sorted(_text(name) for name in os.listdir(_raw(path)))


def make_directory(path: str) -> None:
    with _reporting(path):
        os.mkdir(_raw(path))


def make_private_directory(prefix: str) -> str:
    import tempfile  # Slow to import, and seldom needed.

    parent, name = os.path.split(_raw(prefix))
    with _reporting(prefix):
        return _text(tempfile.mkdtemp(prefix=name, dir=parent))


def real_path(path: str) -> str:
    with _reporting(path):
        return _text(os.path.realpath(_raw(path), strict=True))


def is_terminal(descriptor: int) -> bool:
    return os.isatty(descriptor)


def read_some(descriptor: int, limit: int) -> bytes:
    with _reporting("input"):
        return os.read(descriptor, limit)


def write_all(descriptor: int, data: bytes) -> None:
    with _reporting("output"):
        sys.stdout.flush()
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(descriptor, rest) :]


def run_program(path: str, words: list[str], output_path: str | None) -> int:
    import subprocess  # Slow to import, and seldom needed.

    command = [_raw(word) for word in words]
    with _reporting(path):
        sys.stdout.flush()
        if output_path is None:
            status = subprocess.call(command, executable=_raw(path))
        else:
            with open(_raw(output_path), "wb") as output:
                status = subprocess.call(command, executable=_raw(path), stdout=output)
    return status if status >= 0 else 128 - status


def become_program(path: str, words: list[str]) -> NoReturn:
    with _reporting(path):
        sys.stdout.flush()
        os.execv(_raw(path), [_raw(word) for word in words])


def can_fork() -> bool:
    return hasattr(os, "fork")


def fork() -> int:
    with _reporting("fork"):
        sys.stdout.flush()
        return os.fork()


def end_child(status: int) -> NoReturn:
    sys.stdout.flush()
    os._exit(status)


def wait_for(child: int) -> int:
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return status if status >= 0 else 128 - status


def open_pipe() -> tuple[int, int]:
    with _reporting("pipe"):
        return os.pipe()


def close(descriptor: int) -> None:
    os.close(descriptor)


def set_trap_report(prefix: str, advice: str) -> None:
    def report(kind: type[BaseException], error: BaseException, trace: object) -> None:
        sys.__excepthook__(kind, error, error.__traceback__)
        if isinstance(error, Exception):
            print(f"{prefix}{kind.__name__}\n{advice}", file=sys.stderr)

    sys.excepthook = report
