import pytest

from tests.harness.process import ROOT
from tests.harness.toolchain import PYTHON_ENGINE, Program, engine_under_test, make_anycc

ADDRESS_SPACE = 4 << 30
ENGINES = ["under-test", pytest.param("python", marks=pytest.mark.slow), pytest.param("dotnet", marks=pytest.mark.slow)]


@pytest.fixture(scope="session", params=ENGINES)
def engine(request, tmp_path_factory):
    if request.param != "dotnet":
        return PYTHON_ENGINE if request.param == "python" else engine_under_test()
    builder = make_anycc(tmp_path_factory.mktemp("dotnet-engine"))
    builder("self", "build", "-target", "x86_64-dotnet", "-o", builder.folder / "anycc.dll", cwd=ROOT)
    return Program(builder.folder / "anycc.dll").command


@pytest.fixture
def capped_anycc(engine, tmp_path):
    """The compiler on each engine, with 4 GB of address space."""
    return make_anycc(tmp_path, ["prlimit", f"--as={ADDRESS_SPACE}", "--core=0", *engine])
