"""Real programs, unmodified, print what gcc's builds of them print."""

import functools

import pytest

from bench.workloads import WORKLOADS
from tests.harness.corpus import PROJECTS
from tests.harness.toolchain import make_anycc

SCALE = 2


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    anycc = make_anycc(tmp_path_factory.mktemp("corpus"))
    return functools.cache(lambda name, level: PROJECTS[name].build(anycc, level, output=f"{name}{level}.dll"))


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", WORKLOADS)
def test_workload(name, level, built, tmp_path):
    workload = WORKLOADS[name]
    arguments = workload.arguments(SCALE)
    expected = PROJECTS[workload.project].reference().run(*arguments, cwd=tmp_path, status=workload.status)
    actual = built(workload.project, level).run(*arguments, cwd=tmp_path, status=workload.status)
    assert (actual.output, actual.errors) == (expected.output, expected.errors)


def test_sqlite_databases_pass_between_the_two_builds(built, tmp_path):
    ours, theirs = built("sqlite", "-O2"), PROJECTS["sqlite"].reference()
    ours.run(*WORKLOADS["sqlite-file"].arguments(SCALE), cwd=tmp_path)
    theirs.run("shop.db", "UPDATE sale SET amount = 1; VACUUM", cwd=tmp_path)
    question = "SELECT count(*) = sum(amount) FROM sale; PRAGMA integrity_check"
    assert ours.run("shop.db", question, cwd=tmp_path).stdout == "1\nok\n"


@pytest.mark.parametrize("name", ["lua-text", "sqlite-memory", "zlib-compress", "zlib-expand", "bzip2-expand"])
def test_the_jit_optimises_every_method(name, built, tmp_path):
    listing = tmp_path / "methods"
    settings = {"DOTNET_TieredCompilation": 0, "DOTNET_JitDisasmSummary": 1, "DOTNET_JitStdOutFile": listing}
    built(WORKLOADS[name].project, "-O2").run(*WORKLOADS[name].arguments(SCALE), cwd=tmp_path, env=settings)
    methods = listing.read_text().splitlines()
    assert len([method for method in methods if "FullOpts" in method]) > 10
    assert [method for method in methods if "switched" in method] == []
