"""How soon a program answers, against hello world in C#."""

from bench.measure import Table, measure
from tests.harness.corpus import INPUTS, PROJECTS
from tests.harness.process import ROOT, run
from tests.harness.toolchain import Program, dotnet

RUNS = 30
HELLO = ROOT / "examples" / "hello.c"


def build_csharp(folder):
    flags = ["--configuration", "Release", "--disable-build-servers", "--artifacts-path", folder / "csharp"]
    run(dotnet(), "build", INPUTS / "csharp", *flags, "--output", folder, env={"DOTNET_CLI_TELEMETRY_OPTOUT": "1"})
    return Program(folder / "HelloSharp.dll")


def report(anycc):
    commands = {
        "hello world in C#": build_csharp(anycc.folder).command,
        "hello world in C": anycc.build(HELLO, output="hello.dll").command,
        "anycc run hello.c": [*anycc.command, "run", HELLO],
        "lua -e 'print(1)'": [*PROJECTS["lua"].build(anycc).command, "-e", "print(1)"],
        "sqlite 'select 1'": [*PROJECTS["sqlite"].build(anycc).command, ":memory:", "select 1"],
    }
    table = Table("Start-up", "program", "ms", "against C#")
    costs = measure(commands.values(), RUNS, env=anycc.environment)
    for name, cost in zip(commands, costs, strict=True):
        table.row(name, f"{cost.seconds * 1000:.0f}", f"{cost.seconds / costs[0].seconds:.2f}")
