"""Run gcc's torture tests: `python -m tests.c.torture [PATTERN...] [-- ANYCC-OPTION...]`.

A test counts at an optimisation level if clang passes it at that level. `torture_failures.tsv` lists those that anycc
fails, with reasons. The status is 1 if another one fails, or if a listed one passes.
"""

import fnmatch
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.harness.debian import cached
from tests.harness.process import run
from tests.harness.toolchain import Compiler, Program, make_anycc

LEVELS = ["-O0", "-O2"]
LISTED_FAILURES = Path(__file__).with_name("torture_failures.tsv")
# The options in a test's directives that change what it means.
MEANINGFUL_OPTION = re.compile(r"-std=\w+|-fwrapv|-fgnu89-inline|-fno-strict-aliasing|-fno-builtin\b(?!-)")
# These programs end long before .NET would optimise them of its own accord.
OPTIMISING_JIT = {"DOTNET_TieredCompilation": "0"}
CLANG = ["clang-19", "-Wno-implicit", "-Wno-int-conversion", "-Wno-incompatible-pointer-types", "-Wno-return-mismatch"]


def fetch_suite(scratch):
    run("apt-get", "download", "gcc-12-source", cwd=scratch)
    run("dpkg-deb", "--extract", next(scratch.glob("*.deb")), scratch / "package")
    wanted = ["*/testsuite/gcc.c-torture/execute", "*/testsuite/gcc.dg"]
    tarball = next((scratch / "package").rglob("gcc-12*.tar.xz"))
    run("tar", "--extract", "--no-same-owner", "--wildcards", "--file", tarball, *wanted, cwd=scratch)
    return next(scratch.glob("gcc-*/gcc/testsuite"))


def failure(make_compiler, test, level, extra=()):
    """Why the test fails, or None."""
    directives = re.findall(r"dg-(?:additional-)?options.*", test.read_text("latin-1"))
    options = MEANINGFUL_OPTION.findall(" ".join(directives))
    with tempfile.TemporaryDirectory() as folder:
        compiler = make_compiler(Path(folder))
        program = Program(compiler.folder / ("program" if "-target" in extra else compiler.output_name))
        built = compiler(test, level, "-w", *options, *extra, "-lm", "-o", program.path, status=None)
        if built.status != 0:
            return next((line for line in built.stderr.splitlines() if "error" in line), built.stderr[:200])
        try:
            status = program.run(status=None, timeout=30, env=OPTIMISING_JIT).status
        except subprocess.TimeoutExpired:
            return "does not end"
    return None if status == 0 else f"ends with status {status}"


def in_parallel(function, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def passed_by_clang(folder):
    """The names and levels that count. Finding them takes minutes, so they are kept."""

    def make(scratch):
        runs = [(test.name, level) for test in sorted(folder.glob("*.c")) for level in LEVELS]
        faults = in_parallel(lambda r: failure(lambda at: Compiler(CLANG, at, "program"), folder / r[0], r[1]), runs)
        (scratch / "runs").write_text(json.dumps([r for r, fault in zip(runs, faults, strict=True) if fault is None]))
        return scratch / "runs"

    return json.loads(cached("torture-clang.json", make).read_text())


def main(arguments):
    split = arguments.index("--") if "--" in arguments else len(arguments)
    patterns, extra = arguments[:split] or ["*"], arguments[split + 1 :]
    folder = cached("gcc-testsuite", fetch_suite) / "gcc.c-torture" / "execute"
    listed = dict(line.split("\t") for line in LISTED_FAILURES.read_text().splitlines())
    runs = [r for r in passed_by_clang(folder) if any(fnmatch.fnmatch(r[0], pattern) for pattern in patterns)]
    faults = in_parallel(lambda r: failure(make_anycc, folder / r[0], r[1], extra), runs)
    failed = {name for (name, _), fault in zip(runs, faults, strict=True) if fault}
    counted = {name for name, _ in runs}
    for (name, level), fault in zip(runs, faults, strict=True):
        if fault and name not in listed:
            print(f"{name} {level}: {fault.removeprefix(f'{folder}/')}")
    for name in sorted((counted - failed) & listed.keys()):
        print(f"{name}: passes, but is listed in {LISTED_FAILURES.name}")
    print(f"{len(counted - failed)} of {len(counted)} tests pass ({len(counted - failed) / len(counted):.2%})")
    return int(failed != counted & listed.keys())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
