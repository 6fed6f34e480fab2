"""Files, streams, the environment and other processes, the same on every engine.

Paths, arguments and environment values hold one byte per character. What fails raises `OsError`.
The plain calls are documented in `calls`; this module adds what is built from them.
"""

from collections.abc import Callable
from typing import Final, NoReturn

from anycc.lib.std.memory import COMPILED
from anycc.lib.std.os_error import OsError
from anycc.lib.std.regions import region

if COMPILED:
    from anycc.lib.std.calls import (
        arguments,
        become_program,
        can_fork,
        clock_nanoseconds,
        close,
        core_count,
        create_new,
        end_child,
        environment,
        executable_path,
        exists,
        exit_process,
        fork,
        host_triple,
        is_directory,
        is_executable,
        is_terminal,
        list_directory,
        make_directory,
        make_executable,
        make_private_directory,
        open_pipe,
        read_file,
        read_some,
        read_text,
        real_path,
        remove,
        rename,
        run_program,
        set_environment,
        set_trap_report,
        wait_for,
        write_all,
        write_in_place,
    )
else:
    from anycc.lib.std.cpython.calls import (
        arguments,
        become_program,
        can_fork,
        clock_nanoseconds,
        close,
        core_count,
        create_new,
        end_child,
        environment,
        executable_path,
        exists,
        exit_process,
        fork,
        host_triple,
        is_directory,
        is_executable,
        is_terminal,
        list_directory,
        make_directory,
        make_executable,
        make_private_directory,
        open_pipe,
        read_file,
        read_some,
        read_text,
        real_path,
        remove,
        rename,
        run_program,
        set_environment,
        set_trap_report,
        wait_for,
        write_all,
        write_in_place,
    )

__all__ = [
    "STDERR",
    "STDIN",
    "STDOUT",
    "OsError",
    "arguments",
    "capture",
    "clock_nanoseconds",
    "core_count",
    "environment",
    "executable_path",
    "execute",
    "exists",
    "exit_process",
    "find_program",
    "host_triple",
    "is_directory",
    "is_executable",
    "is_terminal",
    "list_directory",
    "make_directories",
    "make_temporary_directory",
    "parallel_map",
    "read_file",
    "read_stdin",
    "read_text",
    "real_path",
    "remove",
    "remove_tree",
    "rename",
    "run",
    "set_environment",
    "set_trap_report",
    "write_executable",
    "write_file",
    "write_stderr",
    "write_stdout",
]

STDIN: Final = 0
STDOUT: Final = 1
STDERR: Final = 2

_READ_SIZE: Final = 1 << 16
_NO_LIMIT: Final = 1 << 62
# Tickets of one byte each: that many always fit in a pipe, and no reader can get half of one.
_MOST_TICKETS: Final = 256
_NUMBER_SIZE: Final = 8


def read_stdin() -> bytes:
    return _read_up_to(STDIN, _NO_LIMIT)


def write_stdout(data: bytes) -> None:
    write_all(STDOUT, data)


def write_stderr(data: bytes) -> None:
    write_all(STDERR, data)


def write_file(path: str, data: bytes) -> None:
    """Replace the file in one step: a reader sees the old contents or the new, and a failure leaves the old."""
    if _is_device(path):
        write_in_place(path, data)
    else:
        _move_into_place(_write_beside(path, data), path)


def write_executable(path: str, data: bytes) -> None:
    """`write_file` for a program."""
    if _is_device(path):
        write_in_place(path, data)
    else:
        draft = _write_beside(path, data)
        make_executable(draft)
        _move_into_place(draft, path)


def _is_device(path: str) -> bool:
    """Renaming over /dev/null would replace the device."""
    return path.startswith("/proc/") or (path.startswith("/dev/") and not path.startswith("/dev/shm/"))


def _write_beside(path: str, data: bytes) -> str:
    attempt = 0
    draft = f"{path}.tmp"
    try:
        while not create_new(draft):
            attempt += 1
            draft = f"{path}.tmp{attempt}"
        write_in_place(draft, data)
    except OsError as error:
        if exists(draft):
            remove(draft)
        raise OsError(path, error.reason) from None
    return draft


def _move_into_place(draft: str, path: str) -> None:
    try:
        rename(draft, path)
    except OsError:
        remove(draft)
        raise


def make_directories(path: str) -> None:
    """Make a directory and its missing parents. One that is there already is fine."""
    if is_directory(path):
        return
    slash = path.rfind("/")
    if slash > 0:
        make_directories(path[:slash])
    try:
        make_directory(path)
    except OsError:
        if not is_directory(path):  # Another process may have been quicker.
            raise


def make_temporary_directory() -> str:
    """A new directory that only this user can enter. The caller removes it."""
    parent = environment("TMPDIR")
    if parent is None or not is_directory(parent):
        parent = "/tmp"
    return make_private_directory(f"{parent}/anycc-")


def remove_tree(path: str) -> None:
    """Remove a file, or a directory with all that is in it. Links are removed, not followed."""
    try:
        remove(path)
    except OsError:
        if not is_directory(path):
            raise
        for name in list_directory(path):
            remove_tree(f"{path}/{name}")
        remove(path)


def find_program(name: str) -> str | None:
    """The file that a shell would run for `name`."""
    candidates = [name]
    search_path = environment("PATH")
    if "/" not in name:
        directories = search_path.split(":") if search_path is not None else ["/usr/bin", "/bin"]
        candidates = [f"{directory}/{name}" if directory else name for directory in directories]
    for path in candidates:
        if is_executable(path) and not is_directory(path):
            return path
    return None


def _program_path(name: str) -> str:
    path = find_program(name)
    if path is None:
        raise OsError(name, "Permission denied" if "/" in name and exists(name) else "No such file or directory")
    return path


def run(words: list[str]) -> int:
    """Run a program on our own streams, with no shell. Returns its status, or 128 plus the signal that ended it."""
    return run_program(_program_path(words[0]), words, None)


def capture(words: list[str]) -> tuple[int, bytes]:
    """`run`, but also returns what the program wrote to its standard output."""
    path = _program_path(words[0])
    directory = make_temporary_directory()
    try:
        status = run_program(path, words, f"{directory}/output")
        output = read_file(f"{directory}/output")
    finally:
        remove_tree(directory)
    return status, output


def execute(words: list[str]) -> NoReturn:
    """Hand this process over to another program."""
    become_program(_program_path(words[0]), words)


def parallel_map(count: int, task: Callable[[int], bytes], workers: int) -> list[bytes]:
    """`[task(0), ..., task(count - 1)]`, shared among up to `workers` processes where the system can fork.

    Tasks start in order, so put the longest first. Only a task's result is sure to come back: it must not
    raise, and the caller must not count on what else it changes.
    """
    workers = min(workers, count)
    if workers < 2 or not can_fork():
        return [task(index) for index in range(count)]
    tickets, ticket_slot = open_pipe()
    write_all(ticket_slot, bytes([ticket for ticket in range(min(count, _MOST_TICKETS))]))
    close(ticket_slot)
    results = [b""] * count
    children: list[tuple[int, int]] = []
    for _ in range(workers - 1):
        reader, writer = open_pipe()
        child = fork()
        if child == 0:
            close(reader)
            for index in _work(tickets, task, results):
                write_all(writer, _encode_number(index) + _encode_number(len(results[index])))
                write_all(writer, results[index])
            end_child(0)
        close(writer)
        children.append((child, reader))
    _work(tickets, task, results)
    close(tickets)
    for child, reader in children:
        _collect(child, reader, results)
    return results


def _work(tickets: int, task: Callable[[int], bytes], results: list[bytes]) -> list[int]:
    """Do the tasks of every ticket that this process draws, and return their indexes."""
    done: list[int] = []
    while True:
        ticket = read_some(tickets, 1)
        if not ticket:
            return done
        for index in range(ticket[0], len(results), _MOST_TICKETS):
            results[index] = task(index)
            done.append(index)


def _collect(child: int, reader: int, results: list[bytes]) -> None:
    while True:
        header = _read_up_to(reader, 2 * _NUMBER_SIZE)
        if len(header) < 2 * _NUMBER_SIZE:
            break
        results[_decode_number(header, 0)] = _read_up_to(reader, _decode_number(header, _NUMBER_SIZE))
    close(reader)
    status = wait_for(child)
    if status != 0:
        raise OsError("worker process", f"ended with status {status}")


def _read_up_to(descriptor: int, size: int) -> bytes:
    """Exactly `size` bytes, unless the stream ends first."""
    data = bytearray()
    while len(data) < size:
        with region():
            piece = read_some(descriptor, min(size - len(data), _READ_SIZE))
            if not piece:
                break
            data += piece
    return bytes(data)


def _encode_number(value: int) -> bytes:
    return bytes([value >> 8 * place & 0xFF for place in range(_NUMBER_SIZE)])


def _decode_number(data: bytes, start: int) -> int:
    return sum(data[start + place] << 8 * place for place in range(_NUMBER_SIZE))
