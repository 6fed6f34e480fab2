"""How fast anycc's output runs, against gcc -O2's and against the same C on wasmtime."""

import shlex
from statistics import geometric_mean

from bench.measure import Table, measure, output_digest
from bench.start_up import build_csharp
from bench.wasm import wasm_command
from tests.harness.corpus import PROJECTS
from tests.harness.toolchain import Program


def build_commands(project, anycc, settings):
    """The commands that run the project as built by gcc, by anycc and, if it is wanted, for wasm."""
    program = Program(anycc.folder / f"{project.name}.dll")
    if not (settings.reuse and program.path.exists()):
        program = project.build(anycc, *shlex.split(settings.flags))
    return [project.reference().command, program.command, *([wasm_command(project)] if settings.wasm else [])]


def projects_of(workloads):
    return [PROJECTS[name] for name in dict.fromkeys(workload.project for workload in workloads)]


def print_commands(workloads, anycc, settings):
    for project in projects_of(workloads):
        program = Program(anycc.folder / f"{project.name}.dll")
        build = [*anycc.command, *project.arguments, *shlex.split(settings.flags), "-o", str(program.path)]
        print(f"# {project.name}\n(cd {shlex.quote(str(project.tree))} && {shlex.join(build)})")
        for workload in (workload for workload in workloads if workload.project == project.name):
            print(f"# {workload.name}")
            for built in (project.reference(), program):
                print(shlex.join([*built.command, *workload.arguments(settings.scales[0])]), ">/dev/null")


def report(workloads, anycc, settings):
    builds = {project.name: build_commands(project, anycc, settings) for project in projects_of(workloads)}
    (empty,) = measure([build_csharp(anycc.folder, "EMPTY").command], settings.runs)
    for scale in settings.scales:
        for tuned, group in [(True, "programs used in tuning"), (False, "programs kept out of tuning")]:
            rows = (
                (workload.name, costs_of(workload, builds[workload.project], scale, anycc.folder, settings))
                for workload in workloads
                if PROJECTS[workload.project].tuned == tuned
            )
            if any(project.tuned == tuned for project in projects_of(workloads)):
                print_table(f"Generated code, whole process, inputs at {scale}%: {group}", rows, empty, settings)


def costs_of(workload, builds, scale, folder, settings):
    arguments = workload.arguments(scale)
    commands = [[*build, *arguments] for build in builds]
    # wasm's output is left out, since a compressor may choose other matches where pointers have 32 bits.
    checked = [] if settings.unchecked else commands[:2]
    if len({output_digest(command, folder, workload.status) for command in checked}) > 1:
        raise SystemExit(f"{workload.name}: the two builds print different things")
    return measure(commands, settings.runs, folder, expected=workload.status)


def print_table(title, rows, empty, settings):
    """Memory is set against the sum of the native build's and that of `empty`, a C# program."""
    ratio_columns = ["ratio", "CPU ratio", *(["wasm ratio"] if settings.wasm else []), "memory ratio"]
    table = Table(title, "workload", "gcc -O2 s", "anycc s", *ratio_columns, "gcc MB", "anycc MB")
    all_ratios = []
    for name, (native, managed, *wasm) in rows:
        ratios = [managed.seconds / native.seconds, managed.cpu_seconds / native.cpu_seconds]
        ratios += [cost.seconds / native.seconds for cost in wasm]
        ratios.append(managed.peak_megabytes / (native.peak_megabytes + empty.peak_megabytes))
        all_ratios.append(ratios)
        figures = [f"{figure:.2f}" for figure in (native.seconds, managed.seconds, *ratios)]
        table.row(name, *figures, f"{native.peak_megabytes:.0f}", f"{managed.peak_megabytes:.0f}")
    means = [f"{geometric_mean(column):.2f}" for column in zip(*all_ratios, strict=True)]
    table.row("geometric mean", "", "", *means, "", "")
