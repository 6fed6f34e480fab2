"""Time anycc and the code that it writes. ANYCC_UNDER_TEST names the compiler; without it, the checkout on CPython."""

import argparse

from bench import compile_time, generated_code, interop, sets, start_up
from bench.workloads import FULL_SCALE, WORKLOADS
from tests.harness.corpus import PROJECTS
from tests.harness.process import ROOT
from tests.harness.toolchain import make_anycc

PARTS = ["tuned", "untuned", "interop", "sets", "start-up", "compile"]


def parse_command_line():
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    projects = dict.fromkeys(workload.project for workload in WORKLOADS.values())
    names = [*PARTS, *projects, *WORKLOADS]
    parser.add_argument("names", nargs="*", metavar="NAME", help="what to time (default: all): " + ", ".join(names))
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many (default: 3)")
    parser.add_argument("--scale", type=int, action="append", dest="scales", help="input size in percent; may repeat")
    parser.add_argument("--wasm", action="store_true", help="also time the same C on wasmtime")
    parser.add_argument("--flags", default="", help="more options for anycc, as in --flags='--arch 64b'")
    parser.add_argument("--reuse", action="store_true", help="time the assemblies already in build/bench")
    parser.add_argument("--unchecked", action="store_true", help="skip the run that compares output with gcc's")
    parser.add_argument("--commands", action="store_true", help="print the workloads' commands instead of timing them")
    settings = parser.parse_args()
    settings.scales = settings.scales or [FULL_SCALE]
    for name in set(settings.names) - set(names):
        parser.error(f"there is nothing called '{name}' to time")
    return settings


def names_of(workload):
    return {workload.name, workload.project, "tuned" if PROJECTS[workload.project].tuned else "untuned"}


def main():
    settings = parse_command_line()
    wanted = set(settings.names or PARTS)
    workloads = [workload for workload in WORKLOADS.values() if wanted & names_of(workload)]
    anycc = make_anycc(ROOT / "build" / "bench")
    anycc.folder.mkdir(parents=True, exist_ok=True)
    if settings.commands:
        generated_code.print_commands(workloads, anycc, settings)
        return
    if workloads:
        generated_code.report(workloads, anycc, settings)
    if "interop" in wanted:
        interop.report(anycc, settings)
    if "sets" in wanted:
        sets.report(anycc, settings)
    if "start-up" in wanted:
        start_up.report(anycc)
    if "compile" in wanted:
        compile_time.report(anycc, settings)


main()
