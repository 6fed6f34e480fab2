"""The C library's functions that the runtime calls.

The same declarations bind to glibc, musl, wasi-libc and anycc's own library. So they take only scalars, none is
variadic, and the few facts that differ between systems are gathered at the top.
"""

from typing import Final, NoReturn

from anycc.lib.builtin import Abi, Os, target
from anycc.lib.std.memory import POINTER_SIZE, Byte, Int32, Pointer, SignedWord, Word, extern

ON_DOTNET: Final = target.os is Os.DOTNET
ON_LINUX: Final = target.os is Os.LINUX
ON_WASI: Final = target.os is Os.WASI

_OLD_DIRENT: Final = POINTER_SIZE == 4 and target.abi in (Abi.GNU, Abi.GNUEABI, Abi.GNUEABIHF)
# Where `d_name` is in `struct dirent`, and `machine` in `struct utsname`.
ENTRY_NAME_OFFSET: Final = 8 if ON_DOTNET else 9 if ON_WASI else 11 if _OLD_DIRENT else 19
MACHINE_NAME_OFFSET: Final = 260
UTSNAME_SIZE: Final = 390
INTERRUPTED: Final = 27 if ON_WASI else 4  # EINTR
ALREADY_EXISTS: Final = 20 if ON_WASI else 17  # EEXIST
CAN_EXECUTE: Final = 1  # X_OK
SEEK_SET: Final = 0
SEEK_END: Final = 2
TIME_UTC: Final = 1
MADV_HUGEPAGE: Final = 14  # Linux only


@extern
def malloc(size: Word) -> Pointer[Byte]:
    raise NotImplementedError


@extern
def realloc(block: Pointer[Byte], size: Word) -> Pointer[Byte]:
    raise NotImplementedError


@extern
def free(block: Pointer[Byte]) -> None:
    raise NotImplementedError


@extern
def madvise(start: Pointer[Byte], size: Word, advice: Int32) -> Int32:
    raise NotImplementedError


@extern
def strlen(text: Pointer[Byte]) -> Word:
    raise NotImplementedError


@extern
def strtod(text: Pointer[Byte], end: Pointer[Byte]) -> float:
    raise NotImplementedError


@extern
def fmod(dividend: float, divisor: float) -> float:
    raise NotImplementedError


@extern
def floor(value: float) -> float:
    raise NotImplementedError


@extern
def pow(base: float, exponent: float) -> float:  # noqa: A001
    raise NotImplementedError


@extern
def strerror(number: Int32) -> Pointer[Byte]:
    raise NotImplementedError


@extern
def __errno_location() -> Pointer[Int32]:
    raise NotImplementedError


@extern
def exit(status: Int32) -> NoReturn:
    raise NotImplementedError


@extern
def _exit(status: Int32) -> NoReturn:
    raise NotImplementedError


@extern
def getenv(name: Pointer[Byte]) -> Pointer[Byte]:
    raise NotImplementedError


@extern
def setenv(name: Pointer[Byte], value: Pointer[Byte], overwrite: Int32) -> Int32:
    raise NotImplementedError


@extern
def timespec_get(time: Pointer[Byte], base: Int32) -> Int32:
    raise NotImplementedError


@extern
def uname(names: Pointer[Byte]) -> Int32:
    raise NotImplementedError


@extern
def sched_getaffinity(process: Int32, size: Word, mask: Pointer[Byte]) -> Int32:
    raise NotImplementedError


@extern
def fopen(path: Pointer[Byte], mode: Pointer[Byte]) -> Pointer[Byte]:
    raise NotImplementedError


@extern
def fread(data: Pointer[Byte], size: Word, count: Word, file: Pointer[Byte]) -> Word:
    raise NotImplementedError


@extern
def fwrite(data: Pointer[Byte], size: Word, count: Word, file: Pointer[Byte]) -> Word:
    raise NotImplementedError


@extern
def fseek(file: Pointer[Byte], offset: SignedWord, origin: Int32) -> Int32:
    raise NotImplementedError


@extern
def ftell(file: Pointer[Byte]) -> SignedWord:
    raise NotImplementedError


@extern
def ferror(file: Pointer[Byte]) -> Int32:
    raise NotImplementedError


@extern
def fileno(file: Pointer[Byte]) -> Int32:
    raise NotImplementedError


@extern
def fclose(file: Pointer[Byte]) -> Int32:
    raise NotImplementedError


@extern
def read(descriptor: Int32, data: Pointer[Byte], size: Word) -> SignedWord:
    raise NotImplementedError


@extern
def write(descriptor: Int32, data: Pointer[Byte], size: Word) -> SignedWord:
    raise NotImplementedError


@extern
def close(descriptor: Int32) -> Int32:
    raise NotImplementedError


@extern
def isatty(descriptor: Int32) -> Int32:
    raise NotImplementedError


@extern
def rename(source: Pointer[Byte], destination: Pointer[Byte]) -> Int32:
    raise NotImplementedError


@extern
def remove(path: Pointer[Byte]) -> Int32:
    raise NotImplementedError


@extern
def access(path: Pointer[Byte], mode: Int32) -> Int32:
    raise NotImplementedError


@extern
def chmod(path: Pointer[Byte], mode: Int32) -> Int32:
    raise NotImplementedError


@extern
def umask(mask: Int32) -> Int32:
    raise NotImplementedError


@extern
def mkdir(path: Pointer[Byte], mode: Int32) -> Int32:
    raise NotImplementedError


@extern
def mkdtemp(pattern: Pointer[Byte]) -> Pointer[Byte]:
    raise NotImplementedError


@extern
def realpath(path: Pointer[Byte], resolved: Pointer[Byte]) -> Pointer[Byte]:
    raise NotImplementedError


@extern
def opendir(path: Pointer[Byte]) -> Pointer[Byte]:
    raise NotImplementedError


@extern
def readdir(directory: Pointer[Byte]) -> Pointer[Byte]:
    raise NotImplementedError


@extern
def closedir(directory: Pointer[Byte]) -> Int32:
    raise NotImplementedError


@extern
def fork() -> Int32:
    raise NotImplementedError


@extern
def pipe(descriptors: Pointer[Int32]) -> Int32:
    raise NotImplementedError


@extern
def dup2(source: Int32, destination: Int32) -> Int32:
    raise NotImplementedError


@extern
def execv(path: Pointer[Byte], words: Pointer[Pointer[Byte]]) -> Int32:
    raise NotImplementedError


@extern
def waitpid(child: Int32, status: Pointer[Int32], options: Int32) -> Int32:
    raise NotImplementedError


@extern
def __anycc_executable_path() -> Pointer[Byte]:
    raise NotImplementedError


@extern
def __anycc_run_process(path: Pointer[Byte], words: Pointer[Pointer[Byte]], output_path: Pointer[Byte]) -> Int32:
    raise NotImplementedError


def error_number() -> int:
    return __errno_location()[0]
