"""What is outside the dialect is an error on the right line, which says what to write instead."""

import re
from pathlib import Path

import pytest

_, *NAMES_AND_TEXTS = re.split(r"^\[case (\w+)\]\n", Path(__file__).with_name("errors.test").read_text(), flags=re.M)
CASES = dict(zip(NAMES_AND_TEXTS[::2], NAMES_AND_TEXTS[1::2], strict=True))
MARK = "  # error: "


@pytest.mark.parametrize("name", CASES)
def test_error(anycc, name):
    lines = CASES[name].splitlines()
    ((number, message),) = [(index + 1, line.partition(MARK)[2]) for index, line in enumerate(lines) if MARK in line]
    source = "".join(line.partition(MARK)[0] + "\n" for line in lines)
    first_line = anycc.refuse(source, name="case.py").splitlines()[0]
    assert re.match(rf"case\.py:{number}:\d+: error: .*{re.escape(message)}", first_line), first_line
