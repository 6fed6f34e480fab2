"""The compiler compiles itself, and its three engines write the same bytes."""

import pytest

from tests.harness.corpus import PROJECTS
from tests.harness.process import ROOT
from tests.harness.toolchain import PYTHON_ENGINE, Program, make_anycc

FOR_DOTNET = ["self", "build", "-target", "x86_64-dotnet", "-o"]
SAMPLE = [ROOT / "examples" / "hello.c", *sorted((ROOT / "tests" / "programs" / "cases").glob("s*.c"))[:4]]


@pytest.fixture(scope="module")
def dotnet_engine(tmp_path_factory):
    """The .NET engine, built by the engine under test."""
    builder = make_anycc(tmp_path_factory.mktemp("dotnet-engine"))
    builder(*FOR_DOTNET, builder.folder / "anycc.dll", cwd=ROOT)
    return Program(builder.folder / "anycc.dll")


@pytest.fixture(scope="module")
def engines(dotnet_engine, tmp_path_factory):
    """Each engine has a cache of its own, and so compiles the C library for itself."""
    compilers = []
    for command in (None, dotnet_engine.command, PYTHON_ENGINE):
        compiler = make_anycc(tmp_path_factory.mktemp("engine"), command)
        compiler.environment = {**compiler.environment, "ANYCC_CACHE_DIR": compiler.folder / "cache"}
        compilers.append(compiler)
    return compilers


def test_fixed_point(anycc):
    """The native engine is what zig makes of this text, so the same text means the same compiler again."""
    python = make_anycc(anycc.folder, PYTHON_ENGINE)
    first = python("self", "build", "--emit", "llvm", "-o", "-", cwd=ROOT).output
    second = anycc("self", "build", "--emit", "llvm", "-o", "-", cwd=ROOT).output
    assert len(first) > 1_000_000
    assert first == second, "the engine under test is stale, or differs from CPython"


def test_the_dotnet_engine_builds_itself(dotnet_engine, tmp_path):
    again = make_anycc(tmp_path, dotnet_engine.command)
    assert "(dotnet engine)" in again("--version").stdout
    again(*FOR_DOTNET, tmp_path / "anycc.dll", cwd=ROOT)
    assert (tmp_path / "anycc.dll").read_bytes() == dotnet_engine.path.read_bytes()


def test_engines_agree_on_a_sample(engines):
    for source in SAMPLE:
        assert len({engine.build(source).path.read_bytes() for engine in engines}) == 1, source.name
    assert len({PROJECTS["zlib"].build(engine).path.read_bytes() for engine in engines}) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", PROJECTS)
def test_engines_agree_on_the_corpus(engines, name):
    assert len({PROJECTS[name].build(engine).path.read_bytes() for engine in engines}) == 1


def test_an_unknown_engine_is_refused(anycc):
    assert "can be 'python' or 'native'" in anycc("--version", env={"ANYCC_ENGINE": "pypy"}, status=2).stderr
