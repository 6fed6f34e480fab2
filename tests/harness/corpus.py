"""Real C programs, and how to build them with anycc and with gcc."""

import hashlib
from dataclasses import dataclass

from tests.harness.debian import cached, upstream_source
from tests.harness.process import run
from tests.harness.toolchain import Program

# What must run in a package's tree before its C files exist.
PREPARATIONS = {"sqlite3": "./configure --disable-tcl && make sqlite3.c shell.c"}
SQLITE_FLAGS = "-I. -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION"
# anycc's long double is a double, and SQLite prints numbers through it.
SQLITE_REFERENCE_FLAGS = "-DLONGDOUBLE_TYPE=double"


@dataclass(frozen=True)
class Project:
    name: str
    package: str
    patterns: str
    flags: str = ""
    without: str = ""
    reference_flags: str = ""

    @property
    def tree(self):
        return upstream_source(self.package, PREPARATIONS.get(self.package, ""))

    @property
    def arguments(self):
        """The options and files for any compiler, relative to the tree."""
        tree = self.tree
        files = [path.relative_to(tree) for pattern in self.patterns.split() for path in sorted(tree.glob(pattern))]
        return [*self.flags.split(), *(str(path) for path in files if path.name not in self.without.split()), "-lm"]

    def build(self, anycc, *flags, output=None):
        path = anycc.folder / (output or f"{self.name}.dll")
        anycc(*self.arguments, *flags, "-o", path, cwd=self.tree)
        return Program(path)

    def reference(self, level="-O2"):
        """gcc's build, which is kept between runs."""
        command = ["gcc", "-w", level, *self.reference_flags.split(), *self.arguments]

        def make(scratch):
            run(*command, "-o", scratch / self.name, cwd=self.tree)
            return scratch / self.name

        return Program(cached(f"{self.name}{level}-{hashlib.sha256(repr(command).encode()).hexdigest()[:8]}", make))


PROJECTS = {
    project.name: project
    for project in [
        Project("lua", "lua5.4", "src/*.c", without="luac.c"),
        Project("sqlite", "sqlite3", "sqlite3.c shell.c", SQLITE_FLAGS, reference_flags=SQLITE_REFERENCE_FLAGS),
        Project("zlib", "zlib", "*.c test/minigzip.c", "-I. -DHAVE_UNISTD_H"),
        Project("bzip2", "bzip2", "*.c", without="bzip2recover.c dlltest.c mk251.c spewG.c unzcrash.c"),
        Project("lz4", "lz4", "lib/*.c programs/*.c", "-Ilib"),
    ]
}
