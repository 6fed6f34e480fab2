"""Object files that a released compiler wrote still link and run."""

from pathlib import Path

import pytest

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize(("name", "arch"), [("format-1.o", "wide"), ("format-1-dynamic.o", "dynamic")])
def test_stored_object(anycc, name, arch):
    assert anycc.build("--arch", arch, STORED / name).run().stdout == "started\none 15 0.20\n"
