"""Every C file under tests/programs prints the same and ends the same as gcc's build of it.

A program with a `.out` file beside it must print that and end with status 0 instead. A comment
`// flags: ...` in a program gives options for both compilers.
"""

import re
import shlex

import pytest

from tests.harness.process import ROOT

FOLDER = ROOT / "tests" / "programs"
PROGRAMS = sorted(FOLDER.rglob("*.c"))


def flags_of(program):
    found = re.search(rb"^// flags:(.*)$", program.read_bytes(), re.MULTILINE)
    return shlex.split(found[1].decode()) if found else []


def expectation(program, gcc):
    recorded = program.with_suffix(".out")
    if recorded.exists():
        return recorded.read_bytes(), 0
    reference = gcc.build(program, *flags_of(program)).run(status=None)
    return reference.output, reference.status


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.relative_to(FOLDER).with_suffix("").as_posix())
def test_program(program, level, anycc, gcc):
    output, status = expectation(program, gcc)
    result = anycc.build(program, level, "--verify", *flags_of(program)).run(status=status, timeout=120)
    assert result.output.splitlines(keepends=True) == output.splitlines(keepends=True)
