"""The programs of tests/programs/libc on the other system layer and on Mono, and with more random numbers."""

import pytest

from tests.cil.mono import MONOS
from tests.harness.process import ROOT, run

FOLDER = ROOT / "tests/programs/libc"
NAMES = sorted(path.stem for path in FOLDER.glob("*.c"))
HOST = run("gcc", "-dumpmachine").stdout.split("-")[0] + "-linux"
MONO_TARGETS = {"i386": "--arch 32b", "armhf": "--arch wide", "s390x": "-target s390x-dotnet"}
# On i386, Mono works in the x87's longer numbers, so results are rounded twice.
MONO_RUNS = [
    pytest.param(machine, name, marks=[] if (machine, name) == ("i386", "files") else pytest.mark.slow)
    for machine in MONO_TARGETS
    for name in NAMES
    if (machine, name) != ("i386", "maths")
]


def same_result(actual, expected):
    assert actual.stdout.splitlines() == expected.stdout.splitlines()
    assert actual.status == expected.status


@pytest.mark.parametrize("name", ["files", "threads_and_signals"])
def test_on_the_hosts_library(name, anycc, gcc):
    source = FOLDER / f"{name}.c"
    anycc("-target", HOST, "--emit", "c", source, "-o", "translated.c")
    same_result(gcc.build("translated.c", output="translated").run(status=None), gcc.build(source).run(status=None))


@pytest.mark.parametrize(("machine", "name"), MONO_RUNS)
def test_on_mono(machine, name, anycc, gcc):
    arguments = [FOLDER / f"{name}.c", "-fno-builtin", "-DNO_MODES_OR_LINKS", "-DSAMPLES=2000"]
    program = anycc.build(*arguments, *MONO_TARGETS[machine].split())
    same_result(MONOS[machine].run(program.path, status=None), gcc.build(*arguments).run(status=None))


@pytest.mark.slow
def test_three_million_numbers(anycc, gcc):
    arguments = [FOLDER / "numbers.c", "-O2", "-fno-builtin", "-DSAMPLES=3000000"]
    same_result(anycc.build(*arguments).run(), gcc.build(*arguments).run())
