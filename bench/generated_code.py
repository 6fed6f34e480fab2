"""How fast anycc's output runs, against gcc -O2's."""

import shlex
from statistics import geometric_mean

from bench.measure import Table, measure, output_digest
from tests.harness.corpus import PROJECTS
from tests.harness.toolchain import Program


def command_pairs(workloads, anycc, settings):
    """For each workload, the command lines of gcc's build and of anycc's."""
    programs = {}
    for workload in workloads:
        project = PROJECTS[workload.project]
        if project.name not in programs:
            earlier = anycc.folder / f"{project.name}.dll"
            reuse = settings.reuse and earlier.exists()
            programs[project.name] = Program(earlier) if reuse else project.build(anycc, *shlex.split(settings.flags))
        arguments = workload.arguments(settings.scale)
        yield workload, [[*program.command, *arguments] for program in (project.reference(), programs[project.name])]


def print_commands(workloads, anycc, settings):
    for name in dict.fromkeys(workload.project for workload in workloads):
        project = PROJECTS[name]
        program = Program(anycc.folder / f"{name}.dll")
        build = [*anycc.command, *project.arguments, *shlex.split(settings.flags), "-o", str(program.path)]
        print(f"# {name}\n(cd {shlex.quote(str(project.tree))} && {shlex.join(build)})")
        for workload in (workload for workload in workloads if workload.project == name):
            print(f"# {workload.name}")
            for built in (project.reference(), program):
                print(shlex.join([*built.command, *workload.arguments(settings.scale)]), ">/dev/null")


def report(workloads, anycc, settings):
    for tuned, title in [(True, "programs used in tuning"), (False, "programs kept out of tuning")]:
        chosen = [workload for workload in workloads if PROJECTS[workload.project].tuned == tuned]
        if chosen:
            report_group(f"Generated code, whole process: {title}", chosen, anycc, settings)


def report_group(title, workloads, anycc, settings):
    columns = ["gcc -O2 s", "anycc s", "ratio", "CPU ratio", "gcc MB", "anycc MB"]
    table = Table(title, "workload", *columns)
    ratios, cpu_ratios = [], []
    for workload, commands in command_pairs(workloads, anycc, settings):
        checked = [] if settings.unchecked else commands
        if len({output_digest(command, anycc.folder, workload.status) for command in checked}) > 1:
            raise SystemExit(f"{workload.name}: the two builds print different things")
        native, managed = measure(commands, settings.runs, anycc.folder, expected=workload.status)
        ratios.append(managed.seconds / native.seconds)
        cpu_ratios.append(managed.cpu_seconds / native.cpu_seconds)
        times = [f"{figure:.2f}" for figure in (native.seconds, managed.seconds, ratios[-1], cpu_ratios[-1])]
        table.row(workload.name, *times, f"{native.peak_megabytes:.0f}", f"{managed.peak_megabytes:.0f}")
    table.row("geometric mean", "", "", f"{geometric_mean(ratios):.2f}", f"{geometric_mean(cpu_ratios):.2f}", "", "")
