"""Where the compiler finds its own files and the programs that it starts."""

from typing import Final

from anycc.driver.errors import DriverError
from anycc.driver.paths import beside, folder_of
from anycc.lib.std import system

# From the executable's folder: a packaged engine, a wheel's `bin`, and a checkout's `build`.
_LIBRARY_PLACES: Final = ["anycc/lib", "../share/anycc/lib", "../src/anycc/lib"]
_LIBRARY_MARK: Final = "builtin.py"
# Keep these two in step with the shell's version of the search, in `launcher`.
FETCHED_DOTNET: Final = "dotnet"
DOTNET_IN_PREFIX: Final = "lib/dotnet/dotnet"
_ASK_FOR_ZIG: Final = (
    "import importlib.util as u, os; s = u.find_spec('ziglang'); s and os.write(1, os.fsencode(s.origin))"
)


def setting(name: str) -> str:
    """An environment variable; unset is the same as empty."""
    value = system.environment(name)
    return "" if value is None else value


def find_library(own: str) -> str:
    """The lib directory. `own` is that of the sources that are running, if the engine runs sources."""
    named = setting("ANYCC_LIB_DIR")
    if named:
        if not system.exists(f"{named}/{_LIBRARY_MARK}"):
            raise DriverError(f"ANYCC_LIB_DIR is '{named}', which has no {_LIBRARY_MARK}")
        return system.real_path(named)
    if own:
        return own
    for place in _LIBRARY_PLACES:
        folder = beside(system.executable_path(), place)
        if system.exists(f"{folder}/{_LIBRARY_MARK}"):
            return system.real_path(folder)
    raise DriverError(f"cannot find anycc's lib directory from {system.executable_path()}; set ANYCC_LIB_DIR")


def find_checkout() -> str:
    """The checkout that holds the current directory."""
    folder = system.real_path(".")
    while not system.exists(f"{folder}/src/anycc/lib/{_LIBRARY_MARK}"):
        if folder == folder_of(folder):
            raise DriverError("'anycc self' works in a checkout of anycc, and the current directory is in none")
        folder = folder_of(folder)
    return folder


def cache_folder() -> str:
    """The user's cache. It may not exist yet."""
    if setting("ANYCC_CACHE_DIR"):
        return setting("ANYCC_CACHE_DIR")
    if setting("XDG_CACHE_HOME"):
        return setting("XDG_CACHE_HOME") + "/anycc"
    if setting("HOME"):
        return setting("HOME") + "/.cache/anycc"
    return ""


def need_cache_folder(purpose: str) -> str:
    if not cache_folder():
        raise DriverError(f"there is no cache folder to keep {purpose} in; set ANYCC_CACHE_DIR or HOME")
    return cache_folder()


def python_beside() -> str | None:
    """The Python of the environment that anycc is installed in."""
    for name in ["python3", "python"]:
        path = beside(system.executable_path(), name)
        if system.is_executable(path):
            return path
    return None


def python_module(module: str, purpose: str) -> list[str]:
    """The command that runs one of anycc's modules on CPython."""
    python = python_beside()
    if python is None:
        raise DriverError(f"{purpose} needs Python, and there is none in {folder_of(system.executable_path())}")
    return [python, "-P", "-m", module]


def find_zig() -> str:
    named = setting("ANYCC_ZIG")
    if named:
        if system.find_program(named) is None:
            raise DriverError(f"ANYCC_ZIG is '{named}', which is not a program")
        return named
    on_path = system.find_program("zig")
    if on_path is not None:
        return on_path
    for python in [python_beside(), system.find_program("python3")]:
        if python is not None:
            status, package = system.capture([python, "-c", _ASK_FOR_ZIG])
            if status == 0 and package:
                return beside(package.decode("latin-1"), "zig")
    raise DriverError("native and wasm output needs zig: install anycc's `cross` extra, or set ANYCC_ZIG")


def find_dotnet() -> str:
    """The machine's .NET. With none, fetch one into the user's cache."""
    if setting("DOTNET_ROOT") and system.is_executable(setting("DOTNET_ROOT") + "/dotnet"):
        return setting("DOTNET_ROOT") + "/dotnet"
    on_path = system.find_program("dotnet")
    if on_path is not None:
        return on_path
    prefix = f"{need_cache_folder('a .NET runtime')}/{FETCHED_DOTNET}"
    if not system.exists(prefix):
        command = python_module("anycc.host.fetch_dotnet", "there is no .NET here, and fetching one")
        notice = f"anycc: there is no .NET here; fetching conda-forge's dotnet-runtime into {prefix}, this once\n"
        system.write_stderr(notice.encode("latin-1"))
        if system.run(command + [prefix]) != 0:
            raise DriverError("no .NET to run the program with: install one, or set DOTNET_ROOT")
    return f"{prefix}/{DOTNET_IN_PREFIX}"
