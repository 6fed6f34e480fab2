"""From the committed seed to today's compiler."""

import shutil

import pytest

from tests.bootstrap.checkout import BOOTSTRAP, Checkout
from tests.harness.process import ROOT, run
from tests.harness.toolchain import make_anycc
from tests.hosted.tools import WASMTIME, ZIG

pytestmark = pytest.mark.slow


@pytest.fixture
def tree(tmp_path):
    return Checkout.create(tmp_path)


@pytest.mark.parametrize("compiler", ["gcc", "clang-19", "tcc"])
def test_the_result_writes_the_same_bytes_as_the_compiler_under_test(tree, compiler, tmp_path):
    (tree.tools / "python3").unlink()
    result = tree.shell(BOOTSTRAP, CC=compiler)
    assert "There is no zig or clang" in result.stdout
    assert result.stderr == ""
    for index, anycc in enumerate([make_anycc(tmp_path), make_anycc(tmp_path, [tree.root / "build/anycc2"])]):
        (tmp_path / str(index)).mkdir()
        anycc(
            ROOT / "examples/hello.c", "-o", f"{index}/hello.dll", env={"ANYCC_CACHE_DIR": tmp_path / f"cache{index}"}
        )
    assert (tmp_path / "0/hello.dll").read_bytes() == (tmp_path / "1/hello.dll").read_bytes()


@pytest.mark.parametrize(("name", "program"), [("zig", ZIG), ("clang", "clang-19")])
def test_it_goes_on_through_llvm(tree, name, program):
    tree.add_tool(name, "", [shutil.which(program)])
    assert "build/anycc is the compiler" in tree.shell(BOOTSTRAP, ANYCC_ZIG=None).stdout
    tree.assert_works("build/anycc")


def test_wasmtime_gets_the_same_text(tree):
    tree.shell(BOOTSTRAP, ANYCC_HOST="x86_64-linux")
    run(*WASMTIME, "stage1/anycc1.wasm", "-target", "x86_64-linux", "-o", "build/other.c", cwd=tree.root)
    assert (tree.root / "build/other.c").read_bytes() == (tree.root / "build/anycc2.c").read_bytes()


def test_a_damaged_seed_stops_it(tree):
    seed = tree.root / "stage1/anycc1.wasm"
    assert seed.stat().st_size <= 1 << 20
    seed.write_bytes(seed.read_bytes()[:-1000])
    assert "its checksum is wrong" in tree.shell(BOOTSTRAP, status=1).stderr
