"""A scratch copy of the repository to edit, bootstrap and update the seed of."""

import os
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from tests.harness.process import ROOT, run
from tests.harness.toolchain import engine_under_test
from tests.hosted.tools import ZIG

BOOTSTRAP = "cc -o bootstrap bootstrap.c && ./bootstrap"
IDENTITY = {f"GIT_{role}_{part}": "test" for role in ["AUTHOR", "COMMITTER"] for part in ["NAME", "EMAIL"]}
# It uses an extern, the target and an assertion's location: all that crosses between the two copies of builtin.py.
PROBE = """
from anycc.lib.builtin import Os, target
print(target.os is Os.LINUX)
assert len("ab") == 3
"""


@dataclass
class Checkout:
    root: Path
    tools: Path

    @staticmethod
    def create(folder):
        """Only what the bootstrap needs is on its PATH, and `anycc` is the compiler under test."""
        root = folder / "checkout"
        for name in ["src", "stage1"]:
            shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ["bootstrap.c", ".gitignore"]:
            shutil.copy(ROOT / name, root)
        (root / "build").mkdir()
        tools = folder / "tools"
        tools.mkdir()
        for name in ["sh", "mkdir", "git", "tar", "cp", "cc", "gcc", "tcc", "clang-19", "as", "ld"]:
            (tools / name).symlink_to(shutil.which(name))
        checkout = Checkout(root, tools)
        checkout.add_tool("anycc", "PYTHONPATH=" + shlex.quote(str(ROOT / "src")), engine_under_test())
        checkout.add_tool("python3", "", [shutil.which("python3")])
        return checkout

    def add_tool(self, name, variables, command):
        (self.tools / name).write_text(f'#!/bin/sh\n{variables} exec {shlex.join(command)} "$@"\n')
        (self.tools / name).chmod(0o755)

    def copy(self, folder):
        shutil.copytree(self.root, folder / "checkout")
        return Checkout(folder / "checkout", self.tools)

    def shell(self, line, status=0, **variables):
        settings = {
            "PATH": self.tools,
            "CC": "tcc",
            "ANYCC_ZIG": ZIG,
            "PYTHONPATH": None,
            "ANYCC_LIB_DIR": None,
            "GIT_CONFIG_GLOBAL": os.devnull,
        }
        return run("/bin/sh", "-c", line, cwd=self.root, env=settings | IDENTITY | variables, status=status)

    def commit(self):
        self.shell("git init -q && git add -A && git commit -qm change")

    def edit(self, old, new, only="**/*.py"):
        """Replace a regular expression throughout the compiler's source."""
        changed = False
        for path in (self.root / "src/anycc").glob(only):
            text, count = re.subn(old, new, path.read_text())
            if count:
                path.write_text(text)
                changed = True
        assert changed, f"the source has no {old}"

    def edit_builtin(self, old, new):
        self.edit(old, new, only="lib/builtin.py")

    def assert_works(self, compiler="build/anycc2"):
        (self.root / "build/probe.py").write_text(PROBE)
        self.shell(f"{compiler} -target x86_64-linux --emit c build/probe.py -o build/probe.c")
        result = self.shell("tcc build/probe.c -lm -o build/probe && build/probe", status=None)
        assert result.stdout == "True\n"
        assert "probe.py:4: assertion failed" in result.stderr
