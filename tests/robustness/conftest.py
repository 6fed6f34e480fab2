import pytest

from tests.harness.toolchain import PYTHON_ENGINE, engine_under_test, make_anycc

ADDRESS_SPACE = 4 << 30
ENGINES = [
    pytest.param(engine_under_test(), id="under-test"),
    pytest.param(PYTHON_ENGINE, id="cpython", marks=pytest.mark.slow),
]


@pytest.fixture(params=ENGINES)
def capped_anycc(request, tmp_path):
    """The compiler on each engine, with 4 GB of address space."""
    return make_anycc(tmp_path, ["prlimit", f"--as={ADDRESS_SPACE}", "--core=0", *request.param])
