"""Each case in `diagnostics.test` gives exactly the messages that its comments ask for, on their lines."""

import re
from pathlib import Path

import pytest

_, *PARTS = re.split(r"^\[case (\w+)(.*)\]\n", Path(__file__).with_name("diagnostics.test").read_text(), flags=re.M)
CASES = {name: (flags.split(), text) for name, flags, text in zip(PARTS[::3], PARTS[1::3], PARTS[2::3], strict=True)}


def wanted_messages(text):
    return [
        (number, *comment.strip().split(": ", 1))
        for number, line in enumerate(text.splitlines(), start=1)
        for comment in line.split("//")[1:]
    ]


@pytest.mark.parametrize("name", CASES)
def test_messages(anycc, name):
    flags, text = CASES[name]
    wanted = wanted_messages(text)
    status = 1 if any(severity == "error" for _, severity, _ in wanted) else 0
    errors = anycc("-c", anycc.write("case.c", text).name, "-fmax-errors=0", *flags, status=status).stderr
    found = [(int(line), *rest) for line, *rest in re.findall(r"^case\.c:(\d+):\d+: (\w+): (.*)", errors, flags=re.M)]
    found.sort(key=lambda message: message[0])
    assert [message[:2] for message in found] == [message[:2] for message in wanted], errors
    for (_, _, given), (_, _, part) in zip(found, wanted, strict=True):
        assert part in given


def test_operands_are_underlined(anycc):
    errors = anycc.refuse("struct s { int m; } one;\nint f(int *other) { return one.m + one * other[2]; }\n")
    assert errors.splitlines()[:3] == [
        "main.c:2:40: error: invalid operands to binary '*' ('struct s' and 'int')",
        "    2 | int f(int *other) { return one.m + one * other[2]; }",
        "      |                                    ~~~~^~~~~~~~~",
    ]


def test_assembly_is_an_error_only_if_kept(anycc):
    unit = 'void spin(void) { __asm__("pause"); }\nint main(void) { CALL; return 0; }\n'
    anycc.run_source(unit, "-DCALL=")
    assert re.match(r"main\.c:1:19: error: inline assembly", anycc.refuse(unit, "-DCALL=spin()"))
