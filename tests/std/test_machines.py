"""The runtime does not depend on the width of a pointer, the byte order, or the C library."""

import sys

import pytest

from tests.harness.process import ROOT, run
from tests.harness.toolchain import CHECKOUT_ENVIRONMENT

pytestmark = pytest.mark.slow

EMULATORS = {"powerpc-linux": ["qemu-ppc"], "s390x-linux": ["qemu-s390x"], "x86_64-linux-gnu": []}


@pytest.mark.parametrize("target", EMULATORS)
@pytest.mark.parametrize("name", ["byte_strings", "dicts", "regions", "strings"])
def test_same_as_cpython(anycc, name, target):
    path = ROOT / "tests" / "std" / "programs" / f"{name}.py"
    expected = run(sys.executable, path, env={**CHECKOUT_ENVIRONMENT, "PYTHONUTF8": "1"})
    program = anycc.build(path, "--checked", "-target", target, output="program")
    assert run(*EMULATORS[target], program.path).stdout.splitlines() == expected.stdout.splitlines()
