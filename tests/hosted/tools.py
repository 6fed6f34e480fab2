"""The programs that finish the C and LLVM back ends' work, and those that run the result."""

import sys
from pathlib import Path

import ziglang

ZIG = str(Path(ziglang.__file__).parent / "zig")
UNDEFINED_BEHAVIOUR = ["-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
C_COMPILERS = {
    "gcc": ["gcc", "-std=c99", "-O2", "-Werror"],
    "gcc-ubsan": ["gcc", "-std=c99", *UNDEFINED_BEHAVIOUR],
    "gcc-portable": ["gcc", "-std=c99", "-DANYCC_PORTABLE", *UNDEFINED_BEHAVIOUR],
    "clang": ["clang-19", "-std=c99", "-O1", "-Werror"],
    "tcc": ["tcc"],
}
WASMTIME = [sys.executable, str(Path(__file__).with_name("run_wasm.py"))]
