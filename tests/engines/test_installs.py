"""anycc installed as users install it, in a new environment and away from the checkout."""

import os
import shutil
import sys

import pytest

from tests.harness.process import ROOT, run

pytestmark = pytest.mark.slow


class Installation:
    def __init__(self, folder, *requirement):
        self.folder = folder
        self.command = folder / "venv" / "bin" / "anycc"
        run(sys.executable, "-m", "venv", folder / "venv")
        run(folder / "venv" / "bin" / "pip", "install", *requirement, env={"PYTHONPATH": None})
        shutil.copy(ROOT / "examples" / "hello.c", folder)

    def __call__(self, *arguments, command=None, **settings):
        """Run it with none of the checkout's settings."""
        environment = {name: None for name in os.environ if name.startswith(("ANYCC_", "PYTHON"))}
        environment |= {"ANYCC_CACHE_DIR": self.folder / "cache", **settings}
        return run(command or self.command, *arguments, cwd=self.folder, env=environment)


@pytest.fixture
def repository(tmp_path):
    """The working tree as it is now, committed in a repository of its own."""
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).stdout.split("\0")[:-1]:
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Everything"]):
        run("git", *step, cwd=copy)
    return copy


def test_wheel(repository, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", repository, env={"PYTHONPATH": None})
    shutil.rmtree(repository)
    anycc = Installation(tmp_path, *(tmp_path / "dist").glob("*.whl"))
    assert anycc.command.read_bytes().startswith(b"\x7fELF")
    assert "(native engine)" in anycc("--version").stdout
    assert "(python engine)" in anycc("--version", ANYCC_ENGINE="python").stdout
    python = anycc.command.with_name("python")
    assert "(native engine)" in anycc("-m", "anycc", "--version", command=python, ANYCC_ENGINE="native").stdout

    (tmp_path / "link").symlink_to(anycc.command)
    anycc("hello.c", "-o", "hello.dll", command=tmp_path / "link")
    assert not (tmp_path / "cache").exists(), "the C library comes precompiled"
    native = (tmp_path / "hello.dll").read_bytes()
    anycc("hello.c", "-o", "hello.dll", ANYCC_ENGINE="python")
    assert (tmp_path / "hello.dll").read_bytes() == native

    no_dotnet = {"DOTNET_ROOT": None, "PATH": tmp_path / "nothing"}
    first = anycc("run", "hello.c", **no_dotnet)
    assert first.stdout == "Hello, world!\n"
    assert "fetching conda-forge's dotnet-runtime" in first.stderr
    second = anycc("run", "hello.c", "--", "again", **no_dotnet)
    assert (second.stdout, second.stderr) == ("Hello, again!\n", "")
    anycc("hello.c", "-o", "hello")
    assert anycc(command=tmp_path / "hello", **no_dotnet).stdout == "Hello, world!\n"


def test_git_url_with_the_cross_extra(repository, tmp_path):
    anycc = Installation(tmp_path, f"anycc[cross] @ git+file://localhost{repository}")
    assert anycc("run", "hello.c").stdout == "Hello, world!\n"
    anycc("hello.c", "-target", f"{os.uname().machine}-linux", "-o", "hello", PATH=tmp_path / "nothing")
    assert anycc(command=tmp_path / "hello").stdout == "Hello, world!\n"


def test_an_editable_install_is_never_stale(repository, tmp_path):
    anycc = Installation(tmp_path, "--editable", f"{repository}[cross]")
    assert "(python engine)" in anycc("--version").stdout
    assert "(native engine)" in anycc("--version", ANYCC_ENGINE="native").stdout
    questions = repository / "src" / "anycc" / "driver" / "questions.py"
    questions.write_text(questions.read_text().replace(" engine)", " motor)"))
    assert "(python motor)" in anycc("--version").stdout
    assert "(native motor)" in anycc("--version", ANYCC_ENGINE="native").stdout
