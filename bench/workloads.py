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
    """A command line for a project's program, with `{scale}`, `{inputs}` and `{data}` to fill in.

    `{data}` is a sample, `megabytes` long at full scale. Given `packed_with`, gcc's build compresses it first.
    """

    name: str
    project: str
    template: str
    megabytes: int = 0
    packed_with: str = ""

    def data(self, scale):
        plain = sample(self.megabytes * 1_000_000 * scale // FULL_SCALE)
        if not self.packed_with:
            return plain

        def make(scratch):
            packer = PROJECTS[self.project].reference()
            (scratch / "packed").write_bytes(run(packer.path, *self.packed_with.split(), plain).output)
            return scratch / "packed"

        return cached(f"{plain.name}.{self.project}.gz", make)

    def arguments(self, scale=FULL_SCALE):
        data = self.data(scale) if self.megabytes else ""
        return [word.format(scale=scale, inputs=INPUTS, data=data) for word in shlex.split(self.template)]


SHOP = "'.parameter set @scale {scale}' '.read \"{inputs}/shop.sql\"'"

WORKLOADS = {
    workload.name: workload
    for workload in [
        Workload("lua-objects", "lua", "{inputs}/objects.lua {scale}"),
        Workload("lua-numeric", "lua", "{inputs}/numeric.lua {scale}"),
        Workload("lua-text", "lua", "{inputs}/text.lua {scale}"),
        Workload("lua-control", "lua", "{inputs}/control.lua {scale}"),
        Workload("sqlite-memory", "sqlite", f":memory: {SHOP}"),
        Workload("sqlite-file", "sqlite", f":memory: '.open --new shop.db' {SHOP}"),
        Workload("zlib-compress", "zlib", "-c {data}", megabytes=50),
        Workload("zlib-expand", "zlib", "-d -c {data}", megabytes=400, packed_with="-c"),
        Workload("bzip2-compress", "bzip2", "-c {data}", megabytes=20),
        Workload("bzip2-expand", "bzip2", "-d -c {data}", megabytes=60, packed_with="-c"),
        Workload("lz4-fast", "lz4", "-1 -c {data}", megabytes=700),
        Workload("lz4-best", "lz4", "-12 -c {data}", megabytes=10),
    ]
}
