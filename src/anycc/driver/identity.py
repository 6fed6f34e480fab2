"""Which compiler this is."""

from typing import Final

from anycc.lib import builtin
from anycc.lib.std import system
from anycc.lib.std.digest import digest
from anycc.lib.std.memory import COMPILED
from anycc.lib.std.regions import region
from anycc.support.binary import write_text, write_unsigned

VERSION: Final = "0.1.0"

# In a compiled engine these have the values from `compiler_constants`.
FORMAT_DIGEST: Final = ""
TRANSLATOR_DIGEST: Final = ""

DIGEST_LENGTH: Final = 15  # As long as the name of an archive's member can be.

_FORMAT_FOLDERS: Final = ["ir"]
_TRANSLATOR_FOLDERS: Final = ["c", "opt", "source", "support", "target"]


def engine_name() -> str:
    if not COMPILED:
        return "python"
    return "dotnet" if builtin.target.os is builtin.Os.DOTNET else "native"


def compiler_constants(package: str) -> dict[str, str]:
    """The constants to set when compiling the compiler in `package`, which is a src/anycc."""
    return {
        "anycc.driver.identity.FORMAT_DIGEST": format_digest(package),
        "anycc.driver.identity.TRANSLATOR_DIGEST": translator_digest(package),
    }


def format_digest(package: str) -> str:
    """Changes with the sources that decide how to read an object file."""
    return digest_of_files(package, _python_files(package, _FORMAT_FOLDERS))


def translator_digest(package: str) -> str:
    """Changes with the other sources that decide what object file a C file becomes."""
    return digest_of_files(package, _python_files(package, _TRANSLATOR_FOLDERS))


def _python_files(package: str, folders: list[str]) -> list[str]:
    return [name for folder in folders for name in files_under(package, folder) if name.endswith(".py")]


def files_under(root: str, folder: str) -> list[str]:
    """In order, and relative to `root`. Names with a dot are files, and those that start with one are skipped."""
    found: list[str] = []
    for name in system.list_directory(f"{root}/{folder}"):
        if name.find(".") > 0:
            found.append(f"{folder}/{name}")
        elif name != "__pycache__" and not name.startswith(".") and system.is_directory(f"{root}/{folder}/{name}"):
            found.extend(files_under(root, f"{folder}/{name}"))
    return found


def digest_of_files(root: str, names: list[str]) -> str:
    summary = bytearray()
    for name in names:
        with region():
            write_text(summary, name)
            write_unsigned(summary, digest(system.read_file(f"{root}/{name}")))
    return digest_text(bytes(summary))


def digest_text(data: bytes) -> str:
    return f"{digest(data):016x}"[-DIGEST_LENGTH:]
