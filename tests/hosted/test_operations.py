"""Both back ends compute what `ir.fold` says."""

import pytest

from anycc.backend.c.unit import write_c
from anycc.backend.llvm.unit import write_llvm, zig_arguments
from anycc.target.host import host_target
from anycc.target.target import select_target
from tests.harness.process import run
from tests.hosted import operations
from tests.hosted.tools import C_COMPILERS, WASMTIME, ZIG


@pytest.fixture(scope="module")
def c_program():
    module, results = operations.build(host_target().model)
    return write_c(module, host_target()), results


@pytest.mark.parametrize("compiler", C_COMPILERS)
def test_c(compiler, c_program, tmp_path):
    text, results = c_program
    (tmp_path / "program.c").write_bytes(text)
    run(*C_COMPILERS[compiler], "program.c", "-o", "program", cwd=tmp_path)
    operations.check(run(tmp_path / "program").output, results)


@pytest.mark.parametrize("triple", ["host", "wasm32-wasi"])
def test_llvm(triple, tmp_path):
    target = host_target() if triple == "host" else select_target(triple)
    module, results = operations.build(target.model)
    (tmp_path / "program.ll").write_bytes(write_llvm(module, target))
    run(ZIG, *zig_arguments(target, "program.ll", "program"), cwd=tmp_path)
    operations.check(run(*([] if triple == "host" else WASMTIME), tmp_path / "program").output, results)
