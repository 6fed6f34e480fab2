"""A compiled program that goes wrong says where, keeps what it had printed, and fails."""

import re
from pathlib import Path

import pytest

from tests.harness.toolchain import make_anycc

SOURCE = Path(__file__).with_name("faulty.py")
TRAP_STATUS = 70
TRAPS = [
    (found[1], number, found[2])
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
    if (found := re.search(r"  # (\w+): (.*)", line))
]


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return make_anycc(tmp_path_factory.mktemp("traps")).build(SOURCE, "--checked")


@pytest.mark.parametrize(("fault", "line", "message"), TRAPS, ids=[trap[0] for trap in TRAPS])
def test_trap_names_its_line(faulty, fault, line, message):
    result = faulty.run(fault, status=TRAP_STATUS)
    assert result.stdout == "before\n"
    assert result.stderr.endswith(f"faulty.py:{line}: {message}\n")


def test_uncaught_exception(faulty):
    assert faulty.run("raise", status=1).stderr == "uncaught Unexpected: on purpose\n"


def test_out_of_memory(faulty):
    assert faulty.run("memory", status=1).stderr == "error: out of memory\n"


def test_program_can_word_its_traps(faulty):
    report = faulty.run("report", status=TRAP_STATUS).stderr
    assert re.fullmatch(r"tool: internal error: .*faulty.py:\d+: division by zero\nPlease report it.\n", report)
