"""stage1/wasm2c.c and stage1/wasi.c, on modules other than the seed."""

import pytest
import wasmtime

from anycc.backend.llvm.unit import write_llvm, zig_arguments
from anycc.driver.seed_file import seal
from anycc.target.target import select_target
from tests.harness.process import ROOT, run
from tests.hosted import operations
from tests.hosted.tools import UNDEFINED_BEHAVIOUR, WASMTIME, ZIG

STAGE1 = ROOT / "stage1"
WASI = select_target("wasm32-wasi")
STRICT = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]

FILES = r"""
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int by_text(const void *a, const void *b) { return strcmp(*(char **)a, *(char **)b); }
int main(int argc, char **argv) {
    char line[80], *large = calloc(50, 1 << 20);
    FILE *file = fopen("draft.txt", "w");
    qsort(argv + 1, argc - 1, sizeof *argv, by_text);
    for (int i = 1; i < argc; i++) fprintf(file, "%s=%g;", argv[i], strtod(argv[i], NULL) / 3);
    fclose(file);
    printf("%d %d\n", rename("draft.txt", "final.txt"), !fopen("draft.txt", "r") && errno == ENOENT);
    file = fopen("final.txt", "r");
    fseek(file, 2, SEEK_SET);
    printf("%s %d %d\n", fgets(line, sizeof line, file), large[argc << 22], !fopen("final.txt", "wx"));
    return 40 + argc;
}
"""

# LLVM writes no blocks with results, so they are here by hand.
CONTROL_FLOW = """(module
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  (func $pick (param i32) (result i32)
    (i32.add (local.get 0)
      (block (result i32)
        (i32.add (i32.const 10)
          (block (result i32)
            (drop (br_if 1 (i32.const 7) (i32.eq (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 9))))
            (br_table 0 1
              (if (result i32) (i32.and (local.get 0) (i32.const 1)) (then (i32.const 1)) (else (i32.const 2)))
              (i32.sub (local.get 0) (i32.const 1)))
            (drop (i32.add (select))) (i32.const 0))))))
  (func (export "_start")
    (call $exit (i32.add (call $pick (i32.const 0)) (i32.add (call $pick (i32.const 1)) (call $pick (i32.const 8)))))))
"""


@pytest.fixture(scope="module")
def wasm2c(tmp_path_factory):
    program = tmp_path_factory.mktemp("wasm2c") / "wasm2c"
    run("gcc", *STRICT, "-fsanitize=address", *UNDEFINED_BEHAVIOUR, STAGE1 / "wasm2c.c", "-o", program)
    return program


def translated(wasm2c, folder, *compiler):
    run(wasm2c, "module.wasm", "module.c", cwd=folder)
    run(*compiler, f"-I{STAGE1}", "module.c", STAGE1 / "wasi.c", "-lm", "-o", "module", cwd=folder)
    return folder / "module"


def test_the_host_is_strict_c99(tmp_path):
    run("gcc", *STRICT, "-c", STAGE1 / "wasi.c", "-o", tmp_path / "wasi.o")


@pytest.mark.parametrize("compiler", [["gcc", *UNDEFINED_BEHAVIOUR], ["tcc"]], ids=["gcc", "tcc"])
def test_arithmetic(wasm2c, compiler, tmp_path):
    module, results = operations.build(WASI.model)
    (tmp_path / "module.ll").write_bytes(write_llvm(module, WASI))
    run(ZIG, *zig_arguments(WASI, "module.ll", "module.wasm"), cwd=tmp_path)
    operations.check(run(translated(wasm2c, tmp_path, *compiler)).output, results)


def test_files_and_arguments_behave_as_under_wasmtime(wasm2c, tmp_path):
    (tmp_path / "files.c").write_text(FILES)
    run(ZIG, *zig_arguments(WASI, "files.c", "module.wasm"), cwd=tmp_path)
    (tmp_path / "module.wasm").write_bytes(seal((tmp_path / "module.wasm").read_bytes()))
    expected = run(*WASMTIME, "module.wasm", "7e9", "1.5", cwd=tmp_path, status=43).stdout
    assert expected == "0 1\n5=0.5;7e9=2.33333e+09; 0 1\n"
    assert run(translated(wasm2c, tmp_path, "tcc"), "7e9", "1.5", cwd=tmp_path, status=43).stdout == expected


def test_blocks_with_results(wasm2c, tmp_path):
    (tmp_path / "module.wasm").write_bytes(wasmtime.wat2wasm(CONTROL_FLOW))
    run(*WASMTIME, "module.wasm", cwd=tmp_path, status=29)
    run(translated(wasm2c, tmp_path, "tcc"), status=29)


def refuses(wasm2c, folder, contents):
    (folder / "damaged.wasm").write_bytes(contents)
    result = run(wasm2c, "damaged.wasm", "damaged.c", cwd=folder, status=None)
    if result.status == 0:
        (folder / "damaged.c").unlink()
        return False
    assert result.status == 1
    assert result.stderr.startswith("wasm2c: error: damaged.wasm is damaged"), result.stderr
    assert result.stderr.count("\n") == 1
    assert not (folder / "damaged.c").exists()
    return True


def changed(contents, at, mask):
    return contents[:at] + bytes([contents[at] ^ mask]) + contents[at + 1 :]


def test_a_sealed_module_that_is_cut_or_changed_is_refused(wasm2c, tmp_path):
    sealed = seal(bytes(wasmtime.wat2wasm(CONTROL_FLOW)))
    assert not refuses(wasm2c, tmp_path, sealed)
    for at in range(0, len(sealed), 13):
        assert refuses(wasm2c, tmp_path, sealed[:at])
    for at in range(sealed.index(b"crc32") + 5, len(sealed), 13):
        assert refuses(wasm2c, tmp_path, changed(sealed, at, 1))


@pytest.mark.parametrize("masks", [[0x41], pytest.param([1, 2, 4, 8, 16, 32, 64, 128, 255], marks=pytest.mark.slow)])
def test_damage_without_a_checksum_never_crashes(wasm2c, masks, tmp_path):
    plain = bytes(wasmtime.wat2wasm(CONTROL_FLOW))
    outcomes = [refuses(wasm2c, tmp_path, changed(plain, at, mask)) for at in range(len(plain)) for mask in masks]
    assert outcomes.count(True) > len(outcomes) / 2


def test_a_missing_file_is_named(wasm2c, tmp_path):
    assert "cannot read absent.wasm" in run(wasm2c, "absent.wasm", "out.c", cwd=tmp_path, status=1).stderr
