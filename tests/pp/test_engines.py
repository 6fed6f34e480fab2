"""The compiled preprocessor, whose integers can overflow and whose memory is limited, through the command line."""

import pytest

from tests.pp.running import gcc_text, split
from tests.pp.test_errors import DOUBLINGS, FAULTS
from tests.pp.test_expansion import CASES, PRELUDE


def test_every_expansion_case(anycc):
    for number, case in enumerate(CASES.values()):
        anycc.write(f"{number}.c", PRELUDE + case + "\n")
    text = anycc("-E", "-P", "-w", *(f"{number}.c" for number in range(len(CASES)))).stdout
    assert split(text) == [token for case in CASES.values() for token in split(gcc_text(PRELUDE + case + "\n"))]


def test_every_fault(anycc):
    for number, (source, _) in enumerate(FAULTS):
        anycc.write(f"{number}.c", source)
    errors = anycc("-fsyntax-only", *(f"{number}.c" for number in range(len(FAULTS))), status=1).stderr
    assert [message for number, (_, message) in enumerate(FAULTS) if f"{number}.c:{message}" not in errors] == []


@pytest.mark.parametrize("name", ["object-like", "arguments", "pasting"])
def test_doubling_macros_meet_the_real_limit(anycc, name):
    assert "fatal error: macro expansion is too large" in anycc.refuse(DOUBLINGS[name])
