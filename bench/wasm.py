"""The same C through `zig cc -O2` and wasmtime, which is how .NET programs otherwise take C without native builds."""

import hashlib
import sys
from importlib.metadata import version

import wasmtime

from bench import run_wasm
from tests.harness.corpus import INPUTS
from tests.harness.debian import cached
from tests.harness.process import run

SETJMP = "-mexception-handling -mllvm -wasm-enable-sjlj -mllvm -wasm-use-legacy-eh=false"
EMULATIONS = " ".join(f"-D_WASI_EMULATED_{name}" for name in ("SIGNAL", "PROCESS_CLOCKS", "GETPID", "MMAN"))
# What WASI lacks becomes an import, which traps if a workload calls it.
LINKING = "-Wno-implicit-function-declaration -Wl,--import-symbols -Wl,-z,stack-size=8388608"
FLAGS = f"-target wasm32-wasi -O2 -w -s {SETJMP} {EMULATIONS} {LINKING}"
PROJECT_FLAGS = {
    "lua": "-DL_tmpnam=32",
    "picosat": "-DNGETRUSAGE",
    # WASI has no file locks or owners. The names let that code compile, and `unix-none` does not use it.
    "sqlite": '-DSQLITE_OMIT_WAL -DSQLITE_OMIT_POPEN -DSQLITE_NOHAVE_SYSTEM -DSQLITE_DEFAULT_UNIX_VFS="unix-none"'
    " -DF_RDLCK=0 -DF_WRLCK=1 -DF_UNLCK=2 -DF_GETLK=5 -DF_SETLK=6 -Dfchown=fsync -Dgeteuid=getpid",
    "zstd": "-include stdio.h",
}


def wasm_command(project):
    """The command that runs the project's wasm build. Its machine code is made ahead, as wasmtime's cache would."""
    flags = f"{FLAGS} {project.reference_flags} {PROJECT_FLAGS.get(project.name, '')}".split()

    def make(scratch):
        module = scratch / "module.wasm"
        run(sys.executable, "-m", "ziglang", "cc", *flags, *project.arguments, "-o", module, cwd=project.tree)
        module.write_bytes(wasmtime.Module.from_file(run_wasm.make_engine(), str(module)).serialize())
        return module

    sources = [(INPUTS / name).read_text() for name in project.own_source.split()]
    recipe = repr([flags, project, sources, version("wasmtime"), version("ziglang")])
    module = cached(f"{project.name}-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}.cwasm", make)
    return [sys.executable, run_wasm.__file__, str(module)]
