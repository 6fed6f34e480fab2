"""What it costs to compile and link, against other C compilers."""

import shutil

from bench.measure import Table, measure
from bench.start_up import HELLO
from tests.harness.corpus import PROJECTS
from tests.harness.toolchain import PYTHON_ENGINE

RIVALS = [["gcc", "-O0"], ["clang-19", "-O0"], ["tcc"], ["gcc", "-O2"]]
SLOW = [["gcc", "-O2"], PYTHON_ENGINE]


def report(anycc, settings):
    jobs = {"hello": ([HELLO], None)}
    jobs.update({name: (PROJECTS[name].arguments, PROJECTS[name].tree) for name in ("lua", "sqlite")})
    compilers = {" ".join(rival): rival for rival in RIVALS if shutil.which(rival[0])}
    compilers.update({"anycc": anycc.command, "anycc on CPython": PYTHON_ENGINE})
    columns = ["s", "CPU s", "peak MB", "against gcc -O0"]
    table = Table("Compiling and linking; anycc optimises", "program and compiler", *columns)
    for job, (arguments, folder) in jobs.items():
        baseline = None
        for name, compiler in compilers.items():
            command = [*compiler, "-w", *arguments, "-o", anycc.folder / "timed.dll"]
            runs = 10 if job == "hello" else 1 if compiler in SLOW else settings.runs
            (cost,) = measure([command], runs, folder, anycc.environment)
            baseline = baseline or cost.seconds
            cells = [f"{cost.seconds:.3f}", f"{cost.cpu_seconds:.3f}", f"{cost.peak_megabytes:.0f}"]
            table.row(f"{job}, {name}", *cells, f"{cost.seconds / baseline:.2f}")
