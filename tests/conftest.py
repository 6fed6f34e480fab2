"""Fixtures for every test. See docs/development.md."""

import pytest

from tests.harness.toolchain import make_anycc, make_gcc


@pytest.fixture
def anycc(tmp_path):
    """The compiler under test, working in the test's own folder."""
    return make_anycc(tmp_path)


@pytest.fixture
def gcc(tmp_path):
    """The reference compiler, working in the same folder."""
    return make_gcc(tmp_path)


@pytest.fixture
def same_as_gcc(anycc, gcc):
    """Check that a C source text prints the same and ends the same from anycc as from gcc."""

    def check(text, *flags, **options):
        expected = gcc.run_source(text, *flags, status=None, **options)
        actual = anycc.run_source(text, *flags, status=expected.status, **options)
        assert actual.stdout == expected.stdout

    return check
