"""Time the C library's routines against glibc's. ANYCC_UNDER_TEST names the compiler."""

import argparse
import shlex
import statistics
from pathlib import Path

from bench.measure import Table
from tests.harness.process import ROOT
from tests.harness.toolchain import make_anycc, make_gcc

SOURCE = Path(__file__).with_name("routines.c")


def times_of(compiler, flags, names):
    output = compiler.build(SOURCE, "-O2", "-fno-builtin", *flags).run(*names, timeout=600).stdout
    return {name: float(time) for name, time in map(str.split, output.splitlines())}


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.libc", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="time only the routines whose names contain this")
    parser.add_argument("--flags", default="", help="more options for anycc, as in --flags='--arch 64b'")
    parser.add_argument("--threads", action="store_true", help="keep the locks, as a library for C# does")
    settings = parser.parse_args()
    shared_flags = ["-DTHREADS"] if settings.threads else []
    folder = ROOT / "build" / "bench" / "libc"
    folder.mkdir(parents=True, exist_ok=True)
    ours = times_of(make_anycc(folder), [*shared_flags, *shlex.split(settings.flags)], settings.names)
    theirs = times_of(make_gcc(folder), shared_flags, settings.names)
    if not ours:
        parser.error("no routine has such a name")
    table = Table("The C library", "routine", "glibc, ns", "anycc, ns", "ratio")
    for name, time in ours.items():
        table.row(name, f"{theirs[name]:.1f}", f"{time:.1f}", f"{time / theirs[name]:.2f}")
    table.row("geometric mean", "", "", f"{statistics.geometric_mean(ours[name] / theirs[name] for name in ours):.2f}")


main()
