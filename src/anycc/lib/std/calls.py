"""The operating system's calls in a compiled program. `cpython.calls` is their twin; programs import `system`."""

from typing import Final, NoReturn

from anycc.lib.std import libc, output, traps
from anycc.lib.std.byte_strings import copy_bytes
from anycc.lib.std.heap import allocate
from anycc.lib.std.intrinsics import count_ones
from anycc.lib.std.memory import (
    POINTER_SIZE,
    Byte,
    Int32,
    Pointer,
    SignedWord,
    address_of,
    fill_bytes,
    pointer_at,
    reinterpret,
)
from anycc.lib.std.os_error import LARGEST_FILE, OsError
from anycc.lib.std.spans import data_of
from anycc.lib.std.startup import COMMAND_LINE
from anycc.lib.std.strings import as_str, blank, from_latin1

_NULL: Final = reinterpret(Pointer[Byte], None)
_AFFINITY_MASK_SIZE: Final = 512
_PIECE_SIZE: Final = 256
_CANNOT_RUN: Final = 127  # As a shell has it.


def _c_string(text: str) -> Pointer[Byte]:
    if "\0" in text or not as_str(text).is_narrow():
        raise OsError(text, "Invalid argument")
    return data_of(text + "\0")


def _text(c_string: Pointer[Byte]) -> str:
    return from_latin1(c_string, libc.strlen(c_string))


def _is_null(pointer: Pointer[Byte]) -> bool:
    return address_of(pointer) == 0


def _failure(path: str) -> OsError:
    return OsError(path, _text(libc.strerror(libc.error_number())))


def _check(result: int, path: str) -> int:
    if result < 0:
        raise _failure(path)
    return result


def arguments() -> list[str]:
    """The command line; the first word is the program's name."""
    words = reinterpret(Pointer[Pointer[Byte]], pointer_at(COMMAND_LINE.address))
    return [_text(words[index]) for index in range(COMMAND_LINE.count)]


def environment(name: str) -> str | None:
    value = libc.getenv(_c_string(name))
    return None if _is_null(value) else _text(value)


def set_environment(name: str, value: str) -> None:
    """The programs that this one runs see it too."""
    _check(libc.setenv(_c_string(name), _c_string(value), 1), name)


def executable_path() -> str:
    """The file that is running: the program, its assembly, or Python."""
    if libc.ON_DOTNET:
        return _text(libc.__anycc_executable_path())
    if libc.ON_LINUX:
        return real_path("/proc/self/exe" if exists("/proc/self/exe") else arguments()[0])
    return arguments()[0]


def host_triple() -> str:
    """The machine and its operating system, as in "x86_64-linux"."""
    if libc.ON_WASI:
        return "wasm32-wasi"
    names = allocate(libc.UTSNAME_SIZE)
    _check(libc.uname(names), "uname")
    return f"{_text(names + libc.MACHINE_NAME_OFFSET)}-{_text(names).lower()}"


def exit_process(status: int) -> NoReturn:
    output.flush()
    libc.exit(status)


def set_trap_report(prefix: str, advice: str) -> None:
    """From now on a trap's message starts with `prefix` and is followed by the line `advice`."""
    traps.set_trap_report(prefix, advice)


def clock_nanoseconds() -> int:
    """The time since 1970."""
    time = allocate(16)
    libc.timespec_get(time, libc.TIME_UTC)
    words = reinterpret(Pointer[SignedWord], time)
    if libc.ON_LINUX:  # On a 32-bit machine this name is the function with the 32-bit `time_t`.
        return words[0] * 1_000_000_000 + words[1]
    return reinterpret(Pointer[int], time)[0] * 1_000_000_000 + words[8 // POINTER_SIZE]


def core_count() -> int:
    """How many processes `parallel_map` can keep busy."""
    if not libc.ON_LINUX:
        return 1
    mask = allocate(_AFFINITY_MASK_SIZE)
    fill_bytes(mask, 0, _AFFINITY_MASK_SIZE)
    libc.sched_getaffinity(0, _AFFINITY_MASK_SIZE, mask)
    return max(sum(count_ones(mask[index]) for index in range(_AFFINITY_MASK_SIZE)), 1)


def _open(path: str, mode: str) -> Pointer[Byte]:
    file = libc.fopen(_c_string(path), _c_string(mode))
    if _is_null(file):
        raise _failure(path)
    return file


def read_text(path: str) -> str:
    """A file's bytes, one to a character."""
    file = _open(path, "rb")
    try:
        pieces = [_read_piece(file, _stated_size(file), path)]
        total = len(pieces[0])
        piece = _read_piece(file, _PIECE_SIZE, path)
        while piece:  # A pipe, or a file that is longer than it said.
            total += len(piece)
            if total > LARGEST_FILE:
                raise OsError(path, "File too large")
            pieces.append(piece)
            piece = _read_piece(file, max(total >> 3, _PIECE_SIZE), path)
    finally:
        libc.fclose(file)
    return pieces[0] if len(pieces) == 1 else "".join(pieces)


def _stated_size(file: Pointer[Byte]) -> int:
    """0 if it is not known. A directory may claim any size."""
    if libc.fseek(file, 0, libc.SEEK_END) != 0:
        return 0
    size = libc.ftell(file)
    libc.fseek(file, 0, libc.SEEK_SET)
    return size if 0 <= size <= LARGEST_FILE else 0


def _read_piece(file: Pointer[Byte], limit: int, path: str) -> str:
    piece = blank(limit, True)
    piece.length = libc.fread(data_of(piece), 1, limit, file)
    piece.narrow_length = piece.length
    if libc.ferror(file) != 0:
        raise _failure(path)
    return piece.plain()


def read_file(path: str) -> bytes:
    return reinterpret(bytes, read_text(path))


def write_in_place(path: str, data: bytes) -> None:
    output.flush()
    file = _open(path, "wb")
    error = _failure(path) if libc.fwrite(data_of(data), 1, len(data), file) != len(data) else None
    closed = libc.fclose(file)
    if error is not None:
        raise error
    _check(closed, path)


def create_new(path: str) -> bool:
    """Make an empty file, unless the name is taken."""
    file = libc.fopen(_c_string(path), _c_string("wbx"))
    if not _is_null(file):
        libc.fclose(file)
        return True
    if libc.error_number() != libc.ALREADY_EXISTS:
        raise _failure(path)
    return False


def rename(source: str, destination: str) -> None:
    _check(libc.rename(_c_string(source), _c_string(destination)), destination)


def remove(path: str) -> None:
    """Remove a file, a link or an empty directory."""
    _check(libc.remove(_c_string(path)), path)


def _allows(path: str, mode: int) -> bool:
    return "\0" not in path and libc.access(_c_string(path), mode) == 0


def exists(path: str) -> bool:
    return _allows(path, 0)


def is_directory(path: str) -> bool:
    if libc.ON_DOTNET:  # .NET tidies "file/." into "file" before it looks.
        directory = libc.opendir(_c_string(path)) if exists(path) else _NULL
        return not _is_null(directory) and libc.closedir(directory) == 0
    return path != "" and exists(f"{path}/")


def is_executable(path: str) -> bool:
    return _allows(path, libc.CAN_EXECUTE)


def make_executable(path: str) -> None:
    if not libc.ON_WASI:  # WASI has no permissions.
        mask = libc.umask(0)
        libc.umask(mask)
        _check(libc.chmod(_c_string(path), 0o777 & ~mask), path)


def list_directory(path: str) -> list[str]:
    """The names in a directory, sorted."""
    directory = libc.opendir(_c_string(path))
    if _is_null(directory):
        raise _failure(path)
    names: list[str] = []
    entry = libc.readdir(directory)
    while not _is_null(entry):
        name = _text(entry + libc.ENTRY_NAME_OFFSET)
        if name not in (".", ".."):
            names.append(name)
        entry = libc.readdir(directory)
    libc.closedir(directory)
    names.sort()
    return names


def make_directory(path: str) -> None:
    _check(libc.mkdir(_c_string(path), 0o777), path)


def make_private_directory(prefix: str) -> str:
    """Make a directory whose path is `prefix` and some random letters."""
    if libc.ON_WASI:
        _unavailable(prefix)
    path = libc.mkdtemp(_c_string(f"{prefix}XXXXXX"))
    if _is_null(path):
        raise _failure(prefix)
    return _text(path)


def real_path(path: str) -> str:
    """The absolute path of something that exists, with no links in it."""
    resolved = libc.realpath(_c_string(path), _NULL)
    if _is_null(resolved):
        raise _failure(path)
    result = _text(resolved)
    libc.free(resolved)
    return result


def is_terminal(descriptor: int) -> bool:
    return libc.isatty(descriptor) != 0


def read_some(descriptor: int, limit: int) -> bytes:
    """At most `limit` bytes; none at the end of the stream."""
    data = allocate(limit)
    count = libc.read(descriptor, data, limit)
    while count < 0 and libc.error_number() == libc.INTERRUPTED:
        count = libc.read(descriptor, data, limit)
    return copy_bytes(data, _check(count, "input"))


def write_all(descriptor: int, data: bytes) -> None:
    output.flush()
    if not output.write_fully(descriptor, data_of(data), len(data)):
        raise _failure("output")


def _unavailable(path: str) -> NoReturn:
    raise OsError(path, "Function not implemented")


def _c_strings(words: list[str]) -> Pointer[Pointer[Byte]]:
    table = reinterpret(Pointer[Pointer[Byte]], allocate(POINTER_SIZE * (len(words) + 1)))
    for index, word in enumerate(words):
        table[index] = _c_string(word)
    table[len(words)] = _NULL
    return table


def run_program(path: str, words: list[str], output_path: str | None) -> int:
    """Run a program to its end, with its standard output in a file if one is named. Returns as `wait_for` does."""
    output.flush()
    program = _c_string(path)
    table = _c_strings(words)
    if libc.ON_DOTNET:
        destination = _NULL if output_path is None else _c_string(output_path)
        return _check(libc.__anycc_run_process(program, table, destination), path)
    if libc.ON_WASI:
        _unavailable(path)
    file = _NULL if output_path is None else _open(output_path, "wb")
    child = fork()
    if child == 0:
        if output_path is not None:
            libc.dup2(libc.fileno(file), 1)
        libc.execv(program, table)
        output.write_error(f"{_failure(path)}\n".encode("latin-1"))
        end_child(_CANNOT_RUN)
    if output_path is not None:
        libc.fclose(file)
    return wait_for(child)


def become_program(path: str, words: list[str]) -> NoReturn:
    """Replace this process; where that cannot be done, run the program and end with its status."""
    if not libc.ON_LINUX:
        exit_process(run_program(path, words, None))
    output.flush()
    libc.execv(_c_string(path), _c_strings(words))
    raise _failure(path)


def can_fork() -> bool:
    """The functions below work only if this is true."""
    return libc.ON_LINUX


def fork() -> int:
    if not libc.ON_LINUX:
        _unavailable("fork")
    output.flush()
    return _check(libc.fork(), "fork")


def end_child(status: int) -> NoReturn:
    if not libc.ON_LINUX:
        exit_process(status)
    output.flush()
    libc._exit(status)


def wait_for(child: int) -> int:
    """The child's exit status, or 128 plus the signal that ended it."""
    if not libc.ON_LINUX:
        _unavailable("wait")
    status = reinterpret(Pointer[Int32], allocate(4))
    while libc.waitpid(child, status, 0) < 0:
        if libc.error_number() != libc.INTERRUPTED:
            raise _failure("wait")
    signal = status[0] & 0x7F
    return 128 + signal if signal != 0 else status[0] >> 8 & 0xFF


def open_pipe() -> tuple[int, int]:
    """The descriptors to read from and to write to."""
    if not libc.ON_LINUX:
        _unavailable("pipe")
    ends = reinterpret(Pointer[Int32], allocate(8))
    _check(libc.pipe(ends), "pipe")
    return ends[0], ends[1]


def close(descriptor: int) -> None:
    libc.close(descriptor)
