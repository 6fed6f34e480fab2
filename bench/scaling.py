"""How the cost of compiling grows with the input: `python -m bench.scaling [SHAPE...]`.

Ten times the input may cost at most fifteen times the CPU time and the memory, over what an empty program costs.
"""

import argparse
import sys

from bench.measure import Table, measure
from bench.shapes import SHAPES
from tests.harness.process import ROOT
from tests.harness.toolchain import make_anycc

GROWTH = 10
MOST_COST_GROWTH = 15
# Below these, the difference from the empty program is noise.
LEAST_SECONDS = 0.01
LEAST_MEGABYTES = 2


def costs(anycc, texts, settings):
    paths = [anycc.write(f"shape{index}.c", text) for index, text in enumerate(texts)]
    command = [*anycc.command, "-w", "-shared", "-nostdlib", *settings.flags.split(), "-o", "shape.dll"]
    return measure([[*command, path] for path in paths], settings.runs, anycc.folder, anycc.environment)


def growth(empty, small, large, least):
    return (large - empty) / max(small - empty, least)


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.scaling", description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help="default: all of " + ", ".join(SHAPES))
    parser.add_argument("--count", type=int, default=5000, help="items in the smaller input (default: 5000)")
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many (default: 3)")
    parser.add_argument("--flags", default="", help="more options for anycc, as in --flags=-O0")
    settings = parser.parse_args()
    for name in set(settings.shapes) - set(SHAPES):
        parser.error(f"there is no shape called '{name}'")
    anycc = make_anycc(ROOT / "build" / "bench")
    counts = [settings.count, settings.count * GROWTH]
    table = Table(f"From {counts[0]:,} items to {counts[1]:,}", "shape", "CPU s", "times", "peak MB", "times")
    too_steep = []
    for name in settings.shapes or SHAPES:
        empty, small, large = costs(anycc, ["int f;", *map(SHAPES[name], counts)], settings)
        time = growth(empty.cpu_seconds, small.cpu_seconds, large.cpu_seconds, LEAST_SECONDS)
        memory = growth(empty.peak_megabytes, small.peak_megabytes, large.peak_megabytes, LEAST_MEGABYTES)
        table.row(name, f"{large.cpu_seconds:.2f}", f"{time:.1f}", f"{large.peak_megabytes:.0f}", f"{memory:.1f}")
        if max(time, memory) > MOST_COST_GROWTH:
            too_steep.append(name)
    if too_steep:
        sys.exit(f"more than {MOST_COST_GROWTH} times the cost: {', '.join(too_steep)}")


if __name__ == "__main__":
    main()
