"""What each architecture set costs against `64b`. `32b` is left out, as .NET on a 64-bit machine cannot run it."""

import shlex
from statistics import geometric_mean

from bench.measure import Table, measure
from bench.workloads import WORKLOADS
from tests.harness.corpus import PROJECTS

BASE, *OTHERS = SETS = ["64b", "wide", "dynamic"]
CHOSEN = ["lua-objects", "sqlite-memory", "zlib-compress"]


def report(anycc, settings):
    table = Table("Architecture sets, whole process", "workload", f"{BASE} s", *(f"{name} ratio" for name in OTHERS))
    all_ratios = []
    for workload in (WORKLOADS[name] for name in CHOSEN):
        project = PROJECTS[workload.project]
        programs = [
            project.build(anycc, *shlex.split(settings.flags), "--arch", name, output=f"{project.name}-{name}.dll")
            for name in SETS
        ]
        arguments = workload.arguments(settings.scales[0])
        base, *others = measure([[*program.command, *arguments] for program in programs], settings.runs, anycc.folder)
        all_ratios.append([cost.seconds / base.seconds for cost in others])
        table.row(workload.name, f"{base.seconds:.2f}", *(f"{ratio:.2f}" for ratio in all_ratios[-1]))
    table.row("geometric mean", "", *(f"{geometric_mean(column):.2f}" for column in zip(*all_ratios, strict=True)))
