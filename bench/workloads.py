"""Real work for the corpus's programs. At full scale, gcc -O2's build takes a second or more over each."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass

from bench.samples import clauses, mixed_files, xml_document, yaml_documents
from tests.harness.corpus import INPUTS, PROJECTS
from tests.harness.debian import cached
from tests.harness.process import run

FULL_SCALE = 100


@dataclass(frozen=True)
class Workload:
    """A command line for a project's program, with `{inputs}`, `{tree}`, and `{size}` or `{data}`, to fill in.

    `{data}` is a file of `sample(size)`, which gcc's build first compresses if `packed_with` gives it options.
    """

    name: str
    project: str
    template: str
    size: int
    sample: Callable[[float], bytes] = mixed_files
    packed_with: str = ""
    status: int = 0

    def data(self, size):
        def write(scratch, content):
            (scratch / "data").write_bytes(content)
            return scratch / "data"

        plain = cached(f"{self.sample.__name__}-{size:g}", lambda scratch: write(scratch, self.sample(size)))
        if not self.packed_with:
            return plain
        packer = PROJECTS[self.project].reference().path
        return cached(
            f"{plain.name}.{self.project}.gz",
            lambda scratch: write(scratch, run(packer, *self.packed_with.split(), plain).output),
        )

    def arguments(self, scale=FULL_SCALE):
        size = self.size * scale / FULL_SCALE
        data = self.data(size) if "{data}" in self.template else ""
        fields = {"size": max(int(size), 1), "inputs": INPUTS, "tree": PROJECTS[self.project].tree, "data": data}
        return [word.format(**fields) for word in shlex.split(self.template)]


SHOP = "'.parameter set @scale {size}' '.read \"{inputs}/shop.sql\"'"
PATTERNS = r"-e '\b(\w+) +\1\b' -e '(?i)select\s.*?\bfrom\s+\w+' -e '\d+\.\d+e[-+]?\d+'"

WORKLOADS = {
    workload.name: workload
    for workload in [
        Workload("lua-objects", "lua", "{inputs}/objects.lua {size}", 250),
        Workload("lua-numeric", "lua", "{inputs}/numeric.lua {size}", 170),
        Workload("lua-text", "lua", "{inputs}/text.lua {size}", 240),
        Workload("lua-control", "lua", "{inputs}/control.lua {size}", 150),
        Workload("sqlite-memory", "sqlite", f"-init /dev/null :memory: {SHOP}", 150),
        Workload("sqlite-file", "sqlite", f"-init /dev/null :memory: '.open --new shop.db' {SHOP}", 100),
        Workload("zlib-compress", "zlib", "-c {data}", 80),
        Workload("zlib-expand", "zlib", "-d -c {data}", 600, packed_with="-c"),
        Workload("bzip2-compress", "bzip2", "-c {data}", 30),
        Workload("bzip2-expand", "bzip2", "-d -c {data}", 80, packed_with="-c"),
        Workload("lz4-fast", "lz4", "-1 -c {data}", 600),
        Workload("lz4-best", "lz4", "-12 -c {data}", 30),
        Workload("duktape-ledger", "duktape", "{inputs}/ledger.js -e run({size})", 140),
        Workload("yaml-parse", "yaml", "{data}", 60, yaml_documents),
        Workload("jpeg-photos", "jpeg", "{tree}/testimages/testorig.jpg {size}", 45),
        Workload("tommath-digits", "tommath", "{size}", 10),
        Workload("kissfft-filter", "kissfft", "{size}", 330),
        Workload("mujs-routes", "mujs", "{inputs}/routes.js {size}", 160),
        Workload("expat-parse", "expat", "-r -n {data}", 400, xml_document, status=2),
        Workload("stb-images", "stb", "{size}", 20),
        Workload("zstd-compress", "zstd", "-12 -c {data}", 80),
        Workload("zstd-expand", "zstd", "-d -c {data} {data} {data} {data}", 600, packed_with="-c"),
        Workload("brotli-compress", "brotli", "-q 6 -c {data}", 35),
        Workload("brotli-expand", "brotli", "-d -c {data}", 750, packed_with="-q 2 -c"),
        Workload("pcre2-grep", "pcre2", f"-a -c {PATTERNS} {{data}}", 80),
        Workload("picosat-solve", "picosat", "{data}", 100, clauses, status=20),
    ]
}
