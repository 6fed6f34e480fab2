"""What it costs to call a C library from C#: anycc's assembly against P/Invoke into gcc's build."""

import json
import shlex
import shutil

from bench.measure import Table, measure, output_digest
from tests.cil.csharp import build_csharp
from tests.harness.corpus import INPUTS, PROJECTS
from tests.harness.debian import cached
from tests.harness.process import run
from tests.harness.toolchain import make_anycc

SOURCES = INPUTS / "interop"
SHARED_BY_GCC = ["gcc", "-w", "-O2", "-shared", "-fPIC", "-fno-semantic-interposition"]
DEFAULT_SETTINGS = {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}
# Each row's label, the host's name for it, and its number of repeats.
LOOPS = [
    ("short call", "call", 1_000_000_000),
    ("short call, not inlined", "call-apart", 1_000_000_000),
    ("short call with a string", "call-with-text", 100_000_000),
    ("SQLite insert", "insert", 4_000_000),
    ("SQLite insert", "insert", 400_000),
]


def build_host(output, *flags, libraries=()):
    """A host as `dotnet build -c Release` leaves it: optimised, with none of anycc's JIT settings."""
    host = build_csharp(SOURCES / "Host.cs", output, "-optimize", *flags, libraries=libraries)
    output.with_suffix(".runtimeconfig.json").write_text(json.dumps(DEFAULT_SETTINGS))
    return host


def native_host(folder):
    def make_sqlite(scratch):
        run(*SHARED_BY_GCC, PROJECTS["sqlite"].tree / "sqlite3.c", "-o", scratch / "library.so")
        return scratch / "library.so"

    shutil.copy(cached("sqlite-O2.so", make_sqlite), folder / "libsqlite_reference.so")
    run(*SHARED_BY_GCC, SOURCES / "short_call.c", "-o", folder / "libshort_call.so")
    return build_host(folder / "NativeHost.dll", "-d:NATIVE", SOURCES / "Native.cs")


def managed_host(anycc, flags):
    flags = [*flags, "--arch", "wide"]  # Host.cs uses that set's pointer types.
    anycc.build("-shared", SOURCES / "short_call.c", *flags, output="ShortCall.dll")
    anycc.build("-shared", PROJECTS["sqlite"].tree / "sqlite3.c", *flags, output="Sqlite.dll")
    return build_host(anycc.folder / "ManagedHost.dll", libraries=["ShortCall.dll", "Sqlite.dll", "Anycc.Runtime.dll"])


def report(anycc, settings):
    anycc = make_anycc(anycc.folder / "interop")  # .NET would take the SQLite shell's sqlite.dll for Sqlite.dll.
    anycc.folder.mkdir(exist_ok=True)
    hosts = [native_host(anycc.folder), managed_host(anycc, shlex.split(settings.flags))]
    title = "A library called from C# with default runtime settings, whole process"
    table = Table(title, "loop", "      repeats", "P/Invoke s", "anycc s", "ratio", "CPU ratio")
    for label, name, repeats in LOOPS:
        commands = [[*host.command, name, str(repeats)] for host in hosts]
        if not settings.unchecked and len({output_digest(command, None, 0) for command in commands}) > 1:
            raise SystemExit(f"{label}: the two hosts print different things")
        native, managed = measure(commands, settings.runs)
        ratios = [managed.seconds / native.seconds, managed.cpu_seconds / native.cpu_seconds]
        table.row(label, f"{repeats:,}", *(f"{figure:.2f}" for figure in (native.seconds, managed.seconds, *ratios)))
