"""Each Python program prints the same compiled as under CPython."""

import sys

import pytest

from tests.harness.process import ROOT, run
from tests.harness.toolchain import CHECKOUT_ENVIRONMENT

PROGRAMS = [path for path in sorted(ROOT.glob("tests/*/programs/*.py")) if "__main__" in path.read_text()]
ARGUMENTS = ["one", "two words"]
INPUT = "from standard input\n"


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_same_as_cpython(anycc, path):
    environment = {**CHECKOUT_ENVIRONMENT, "PYTHONUTF8": "1"}
    expected = run(sys.executable, path, *ARGUMENTS, stdin=INPUT, env=environment)
    actual = anycc.build(path).run(*ARGUMENTS, stdin=INPUT)
    assert actual.stdout.splitlines() == expected.stdout.splitlines()
