"""How changes to builtin.py are classified. test_procedures.py shows that the procedures themselves work."""

import pytest

from anycc.driver.seed_changes import classify, steps_of
from anycc.driver.seed_shapes import read_shapes

BUILTIN = """
class Colour(Enum):
    RED = auto()
    GREEN = auto()
class Paint: ...
class Flat(Paint):
    colour: Colour | None
class Blank(Paint): ...
class Read:
    paint: Paint
    width: int
    glossy: bool = False
class Written:
    line: int
    column: int
class Private:
    size: int
"""


def changes(new, old=BUILTIN):
    return classify(read_shapes(old), read_shapes(new), ["Read"], ["Written"])


@pytest.mark.parametrize(
    ("before", "after", "procedures"),
    [
        ("Colour | None", "None | Colour", ""),
        ("    RED", "    BLUE = auto()\n    RED", "NONE"),
        ("    RED = auto()\n", "", "NONE"),
        ("GREEN = auto()", "GREEN = 7", "NONE"),
        ("GREEN = auto()", "LIME = 7", "NONE NONE"),
        ("GREEN", "LIME", "RENAME"),
        ("class Blank(Paint): ...\n", "", "NONE"),
        ("Blank", "Clear", "RENAME"),
        ("Blank(Paint): ...", "Dotted(Paint):\n    gap: int", "NONE NONE"),
        ("    width: int\n", "    width: int\n    depth: int\n", "NONE"),
        ("    line: int\n", "    line: int\n    file: str\n", "ADD_FIELD"),
        ("    column: int\n", "    column: int\n    file: str = ''\n", "NONE"),
        ("    column: int\n", "", "NONE"),
        ("    width: int\n", "", "REMOVE_FIELD"),
        ("    colour: Colour | None\n", "    pass\n", "REMOVE_FIELD"),
        ("    glossy: bool = False\n", "", "NONE"),
        ("    line: int\n    column: int\n", "    column: int\n    line: int\n", "NONE"),
        ("width", "breadth", "RENAME"),
        ("width: int", "name: str", "SEPARATE"),
        ("width: int", "width: int | None", "REPLACE_TYPE"),
        ("Colour(Enum)", "Colour", "REPLACE_TYPE"),
        ("Written", "Place", "REPLACE_TYPE"),
        ("size: int", "size: str", "NONE"),
        ("class Private", "class NewRead: ...\nclass Private", "FINISH_REPLACING"),
    ],
)
def test_classification(before, after, procedures):
    assert before in BUILTIN
    assert [change.procedure.name for change in changes(BUILTIN.replace(before, after))] == procedures.split()


def test_a_seed_built_against_new_foo_expects_it_as_foo():
    new_type = "class NewWritten:\n    line: str\n"
    finished = BUILTIN.replace("    line: int\n    column: int\n", "    line: str\n")
    assert changes(finished, old=BUILTIN + new_type) == []


def test_the_steps_name_the_field():
    (change,) = changes(BUILTIN.replace("    width: int\n", ""))
    assert any("Give Read.width a default" in step for step in steps_of(change))
