"""The compiled C library follows its sources, and a fault in the cache costs only time."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.process import ROOT

CALLS_ANSWER = "int answer(void); int main(void) { return answer(); }"


@pytest.fixture
def library(anycc, tmp_path):
    """A lib directory with a tiny C library, beside the compiler's sources as in a checkout."""
    package = tmp_path / "src" / "anycc"
    shutil.copytree(ROOT / "src" / "anycc", package, ignore=shutil.ignore_patterns("libc", "include", "__pycache__"))
    anycc.write("src/anycc/lib/include/base.h", "#define BASE 10\n")
    anycc.write("src/anycc/lib/libc/answer.c", "#include <base.h>\nint answer(void) { return BASE + 1; }\n")
    anycc.environment = {**anycc.environment, "ANYCC_LIB_DIR": package / "lib", "ANYCC_CACHE_DIR": tmp_path / "cache"}
    return package / "lib"


def stores(anycc):
    return list((anycc.folder / "cache" / "c-library").iterdir())


def test_it_follows_sources_and_headers(anycc, library):
    anycc.run_source(CALLS_ANSWER, status=11)
    (store,) = stores(anycc)
    written = store.stat().st_ino
    anycc.run_source(CALLS_ANSWER, "-DBASE=0", "-O0", status=11)
    assert store.stat().st_ino == written
    anycc.write(library / "include" / "base.h", "#define BASE 20\n")
    anycc.run_source(CALLS_ANSWER, status=21)
    anycc.write(library / "libc" / "answer.c", "int answer(void) { return 33; }\n")
    anycc.run_source(CALLS_ANSWER, status=33)
    assert stores(anycc) == [store]


def test_a_damaged_or_unwritable_cache_is_harmless(anycc, library):
    expected = anycc.build(anycc.write("main.c", CALLS_ANSWER)).path.read_bytes()
    (store,) = stores(anycc)
    intact = store.read_bytes()
    store.write_bytes(intact[:100] + b"?" + intact[101:])
    assert anycc.build("main.c").path.read_bytes() == expected
    assert store.read_bytes() == intact
    anycc.environment["ANYCC_CACHE_DIR"] = anycc.folder / "main.c"
    assert anycc.build("main.c").path.read_bytes() == expected


def test_compilers_can_fill_it_at_once(anycc, library):
    anycc.write("main.c", CALLS_ANSWER)
    with ThreadPoolExecutor(4) as pool:
        programs = list(pool.map(lambda number: anycc.build("main.c", output=f"p{number}.dll"), range(4)))
    for program in programs:
        program.run(status=11)
    assert len(stores(anycc)) == 1


def test_a_precompiled_library_needs_no_cache(anycc, library):
    anycc("self", "c-library", "-o", library)
    shutil.rmtree(anycc.folder / "cache")
    anycc.run_source(CALLS_ANSWER, status=11)
    assert not (anycc.folder / "cache").exists()
