"""Real work for the corpus's programs. At full scale, gcc -O2's build takes a second or more over each."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from tests.harness.corpus import PROJECTS
from tests.harness.debian import cached
from tests.harness.process import run

INPUTS = Path(__file__).parent / "inputs"
FULL_SCALE = 100


def sample(size):
    """A file of `size` bytes of real data: SQLite's sources, scripts and test databases, repeated if need be."""
    tree = PROJECTS["sqlite"].tree

    def make(scratch):
        files = [path for folder in ("src", "test", "ext") for path in sorted((tree / folder).rglob("*"))]
        data = b"".join(path.read_bytes()[:200_000] for path in files if path.is_file())
        (scratch / "sample").write_bytes((data * (size // len(data) + 1))[:size])
        return scratch / "sample"

    return cached(f"sample-{size}", make)


@dataclass(frozen=True)
class Workload:
    """A command line for a project's program, with `{inputs}`, and `{size}` or `{data}`, to fill in.

    `{data}` is a sample of `size` megabytes, which gcc's build first compresses if the workload is to expand it.
    """

    name: str
    project: str
    template: str
    size: int
    expands: bool = False

    def data(self, scale):
        plain = sample(self.size * 1_000_000 * scale // FULL_SCALE)
        if not self.expands:
            return plain

        def make(scratch):
            (scratch / "packed").write_bytes(run(PROJECTS[self.project].reference().path, "-c", plain).output)
            return scratch / "packed"

        return cached(f"{plain.name}.{self.project}.gz", make)

    def arguments(self, scale=FULL_SCALE):
        data = self.data(scale) if "{data}" in self.template else ""
        size = max(self.size * scale // FULL_SCALE, 1)
        return [word.format(size=size, inputs=INPUTS, data=data) for word in shlex.split(self.template)]


SHOP = "'.parameter set @scale {size}' '.read \"{inputs}/shop.sql\"'"

WORKLOADS = {
    workload.name: workload
    for workload in [
        Workload("lua-objects", "lua", "{inputs}/objects.lua {size}", 250),
        Workload("lua-numeric", "lua", "{inputs}/numeric.lua {size}", 170),
        Workload("lua-text", "lua", "{inputs}/text.lua {size}", 240),
        Workload("lua-control", "lua", "{inputs}/control.lua {size}", 150),
        Workload("sqlite-memory", "sqlite", f":memory: {SHOP}", 150),
        Workload("sqlite-file", "sqlite", f":memory: '.open --new shop.db' {SHOP}", 100),
        Workload("zlib-compress", "zlib", "-c {data}", 80),
        Workload("zlib-expand", "zlib", "-d -c {data}", 600, expands=True),
        Workload("bzip2-compress", "bzip2", "-c {data}", 30),
        Workload("bzip2-expand", "bzip2", "-d -c {data}", 80, expands=True),
        Workload("lz4-fast", "lz4", "-1 -c {data}", 600),
        Workload("lz4-best", "lz4", "-12 -c {data}", 30),
    ]
}
