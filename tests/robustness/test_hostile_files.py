"""Hostile input gets a located error and status 1, under a cap on address space."""

import re

import pytest

from tests.robustness.hostile import C_SOURCES, NEAR_LIMITS, PYTHON_SOURCES, TRAPS


def check_refusal(anycc, name, text, pattern):
    errors = anycc.refuse(text, "-c", name=name)
    assert re.search(rf"^{name}:\d+:\d+: (fatal )?error: .*({pattern})", errors, re.M), errors
    assert len(errors) < 20_000


@pytest.mark.parametrize("name", C_SOURCES)
def test_c(capped_anycc, name):
    check_refusal(capped_anycc, "main.c", *C_SOURCES[name])


@pytest.mark.parametrize("name", PYTHON_SOURCES)
def test_dialect(capped_anycc, name):
    check_refusal(capped_anycc, "main.py", *PYTHON_SOURCES[name])


def test_a_pipe_is_not_included(anycc):
    anycc.write("main.c", '#include "/dev/stdin"\n')
    assert "main.c:1:10: fatal error: /dev/stdin: a device or a pipe" in anycc("-E", "main.c", status=1).stderr


def test_warnings_stop_but_errors_do_not(anycc):
    lines = anycc.refuse("char x[] = {" + "1000,\n" * 20_000 + "missing};", "-c").splitlines()
    assert sum(": warning: " in line for line in lines) == 10_000
    assert "no more are shown" in lines[-4]
    assert "undeclared identifier 'missing'" in lines[-3]


@pytest.mark.parametrize("name", NEAR_LIMITS)
def test_just_below_a_limit(capped_anycc, name):
    assert capped_anycc.run_source(NEAR_LIMITS[name], status=None).status == 1


@pytest.mark.parametrize("name", TRAPS)
def test_nothing_is_unfolded(capped_anycc, name):
    library = capped_anycc.build(capped_anycc.write("main.c", TRAPS[name]), "-std=gnu23", "-Wall", "-shared")
    assert library.path.stat().st_size < 10_000_000
