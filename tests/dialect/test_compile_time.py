"""What the front end decides while compiling, and the checks that it leaves in the program."""

import pytest

TABLE = """
from typing import Final
def collatz_length(n: int) -> int:
    steps = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps
LENGTHS: Final = {f"n{n}": collatz_length(n) for n in range(1, 30)}
print(LENGTHS["n27"])
"""

SWITCHED = """
from typing import Final
FAST: Final[bool] = False
NAME: Final[str] = "plain"
if FAST:
    def describe() -> str:
        return f"{NAME} and fast"
else:
    def describe() -> str:
        return getattr(NAME, "upper")()
print(describe())
"""

STALE_FIELD = """
class Box:
    def __init__(self) -> None:
        self.value: int | None = 1
    def empty(self) -> None:
        self.value = None
box = Box()
if box.value is not None:
    box.empty()
    print(box.value + 1)
"""

GROWING_DICT = """
counts = {1: 1}
for key in counts:
    counts[key + 1] = 0
"""


def test_table_is_static_data(anycc):
    assert anycc.run_source(TABLE, name="table.py").stdout == "111\n"
    anycc.write("table.py", TABLE)
    assert "collatz_length" not in anycc("table.py", "-O0", "-S", "-o", "-").stdout


def test_replaced_constant_chooses_the_branch(anycc):
    flags = ["--constant", "switched.FAST=True", "--constant", "switched.NAME=new"]
    assert anycc.run_source(SWITCHED, *flags, name="switched.py").stdout == "new and fast\n"
    assert "'getattr' is not in the dialect" in anycc.refuse(SWITCHED, name="switched.py")


def test_replacing_a_missing_constant_is_an_error(anycc):
    anycc.write("table.py", TABLE)
    assert "no constant 'table.WIDTHS'" in anycc("table.py", "--constant", "table.WIDTHS=1", status=1).stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (STALE_FIELD, "main.py:10: the value has changed since its type was tested"),
        (GROWING_DICT, "main.py:3: the container changed size during the loop"),
    ],
    ids=["stale_field", "growing_dict"],
)
def test_trap(anycc, source, message):
    anycc.write("main.py", source)
    assert message in anycc.build("main.py").run(status=70).stderr
