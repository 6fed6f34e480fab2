"""Whole C programs through both back ends, on this machine and on others."""

import pytest

from tests.harness.corpus import PROJECTS
from tests.harness.process import ROOT, run
from tests.hosted.tools import C_COMPILERS, WASMTIME
from tests.test_programs import FOLDER, PROGRAMS, expectation, flags_of

PORTABLE = ROOT / "tests/hosted/portable.c"
# zig takes about 40 s to prepare a triple the first time, so only wasm runs by default.
MACHINES = [
    pytest.param("wasm32-wasi", WASMTIME, id="wasm32"),
    *(
        pytest.param(f"{arch}-linux", [f"qemu-{qemu}"], id=arch, marks=pytest.mark.slow)
        for arch, qemu in {
            "x86": "i386",
            "aarch64": "aarch64",
            "arm": "arm",
            "riscv64": "riscv64",
            "mips": "mips",
            "powerpc64": "ppc64",
            "powerpc64el": "ppc64le",
            "s390x": "s390x",
        }.items()
    ),
]
HOST = ["-target", run("gcc", "-dumpmachine").stdout.split("-")[0] + "-linux"]


@pytest.mark.parametrize("compiler", C_COMPILERS)
def test_c_back_end(compiler, anycc, gcc):
    anycc(*HOST, "--emit", "c", PORTABLE, "-o", "out.c")
    run(*C_COMPILERS[compiler], "out.c", "-lm", "-o", "out", cwd=anycc.folder)
    assert run("./out", "word", cwd=anycc.folder, status=3).stdout == gcc.build(PORTABLE).run("word", status=3).stdout


@pytest.mark.parametrize(("triple", "runner"), [pytest.param(HOST[1], [], id="host"), *MACHINES])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_llvm_back_end(triple, runner, level, anycc, gcc):
    anycc("-target", triple, level, PORTABLE, "-o", "out")
    result = run(*runner, "./out", "word", cwd=anycc.folder, status=3)
    assert result.stdout == gcc.build(PORTABLE).run("word", status=3).stdout


@pytest.mark.slow
@pytest.mark.parametrize("back_end", ["c", "llvm"])
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.relative_to(FOLDER).with_suffix("").as_posix())
def test_every_test_program(program, back_end, anycc, gcc):
    output, status = expectation(program, gcc)
    if back_end == "c":
        anycc(*HOST, "--emit", "c", program, *flags_of(program), "-o", "out.c")
        run(*C_COMPILERS["gcc-ubsan"], "out.c", "-lm", "-o", "out", cwd=anycc.folder)
    else:
        anycc(*HOST, program, *flags_of(program), "-o", "out")
    assert run("./out", cwd=anycc.folder, status=status).output == output


@pytest.mark.slow
@pytest.mark.parametrize(("triple", "runner"), [("mips-linux", ["qemu-mips"]), ("wasm32-wasi", WASMTIME)])
def test_lua(triple, runner, anycc):
    script = """
        local ok, problem = pcall(error, {code = 7})
        local next_word = coroutine.wrap(function() for w in ("a bc def"):gmatch("%a+") do coroutine.yield(#w) end end)
        print(ok, problem.code, next_word(), next_word(), math.maxinteger // 3, 2^0.5, string.pack(">i3", 0x414243))
    """
    lua = PROJECTS["lua"].build(anycc, "-target", triple, output="lua")
    assert run(*runner, lua.path, "-e", script).stdout == PROJECTS["lua"].reference().run("-e", script).stdout


def test_c_for_another_machine_does_not_compile(anycc):
    anycc("-target", "mips-linux", "--emit", "c", anycc.write("main.c", "int main(void) { return 0; }"), "-o", "out.c")
    assert "this file is for mips-linux" in run("gcc", "-c", "out.c", cwd=anycc.folder, status=1).stderr


def test_a_dotnet_import_is_refused(anycc):
    source = '__cli_import("System.Math::Abs") int magnitude(int);\nint main(int n) { return magnitude(n); }'
    assert "main.c:" in anycc.refuse(source, *HOST)


def test_the_stack_is_larger_than_the_usual_limit(anycc):
    source = """
        static int descend(int depth) {
            volatile char frame[1000] = {1};
            return depth ? descend(depth - 1) + frame[0] : 0;
        }
        int main(void) { return descend(30000) != 30000; }
    """
    anycc.build(anycc.write("main.c", source), *HOST, output="deep").run(status=0)


def test_testing_an_unset_variable_takes_one_branch_or_the_other(anycc):
    source = """
        #include <stdio.h>
        int main(int argc, char **argv) { int unset; if (unset > argc) puts("one"); else puts("other"); }
    """
    assert anycc.build(anycc.write("main.c", source), *HOST, output="unset").run().stdout in ("one\n", "other\n")


@pytest.mark.slow
def test_thread_local_arrays_on_powerpc(anycc, gcc):
    program = FOLDER / "libc/threads_and_signals.c"
    output, status = expectation(program, gcc)
    anycc("-target", "powerpc64-linux", program, "-o", "out")
    assert run("qemu-ppc64", "./out", cwd=anycc.folder, status=status).output == output
