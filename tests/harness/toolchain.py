"""anycc and gcc behind one interface, so that a test can put the same question to both."""

import os
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

from tests.harness.process import ROOT, run

PYTHON_ENGINE = [sys.executable, "-m", "anycc"]
CHECKOUT_ENVIRONMENT = {"PYTHONPATH": str(ROOT / "src"), "ANYCC_LIB_DIR": str(ROOT / "src" / "anycc" / "lib")}


def engine_under_test():
    """The compiler that ANYCC_UNDER_TEST names, or else the checkout under CPython."""
    named = os.environ.get("ANYCC_UNDER_TEST")
    return [str(Path(named).absolute())] if named else PYTHON_ENGINE


def dotnet():
    root = os.environ.get("DOTNET_ROOT")
    found = shutil.which("dotnet", path=root) if root else shutil.which("dotnet")
    assert found, "no .NET in DOTNET_ROOT or on PATH; `make test` installs one"
    return found


@dataclass(frozen=True)
class Program:
    """A built program: an assembly or a native executable."""

    path: Path

    @property
    def command(self):
        return [dotnet(), str(self.path)] if self.path.suffix == ".dll" else [str(self.path)]

    def run(self, *arguments, **options):
        """Run it in its own folder; the options are those of `process.run`."""
        return run(*self.command, *arguments, **{"cwd": self.path.parent, **options})


@dataclass
class Compiler:
    """A compiler that works in `folder`."""

    command: list[str]
    folder: Path
    output_name: str
    link_flags: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)

    def __call__(self, *arguments, env=None, **options):
        """Run the compiler with exactly these arguments; the options are those of `process.run`."""
        options.setdefault("cwd", self.folder)
        return run(*self.command, *arguments, env={**self.environment, **(env or {})}, **options)

    def write(self, name, content):
        """Make a file, from text or bytes, in the working folder."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def build(self, *arguments, output=None):
        """Compile and link files and flags into a program."""
        path = self.folder / (output or self.output_name)
        self(*arguments, *self.link_flags, "-o", path)
        return Program(path)

    def run_source(self, text, *flags, name="main.c", **options):
        """Build the source text and run it."""
        return self.build(self.write(name, text), *flags).run(**options)

    def refuse(self, text, *flags, name="main.c"):
        """Compile a faulty source text, check that it fails cleanly, and give the diagnostics."""
        self.write(name, text)
        output = self.folder / ("refused-" + self.output_name)
        errors = self(name, *flags, "-o", output, status=1).stderr
        assert "Traceback" not in errors
        assert "internal" not in errors, errors
        assert not output.exists()
        return errors


def make_anycc(folder, command=None):
    return Compiler(command or engine_under_test(), folder, "program.dll", environment=CHECKOUT_ENVIRONMENT)


def make_gcc(folder):
    return Compiler(["gcc", "-w"], folder, "reference", link_flags=["-lm", "-pthread"])
