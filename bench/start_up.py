"""How soon a program answers, against programs in C#."""

from bench.measure import Table, measure
from tests.harness.corpus import INPUTS, PROJECTS
from tests.harness.process import ROOT, run
from tests.harness.toolchain import Program, dotnet

RUNS = 30
HELLO = ROOT / "examples" / "hello.c"


def build_csharp(folder, variant):
    folder /= variant.lower()
    flags = ["--configuration", "Release", "--disable-build-servers", "--artifacts-path", folder / "csharp"]
    flags.append(f"-p:DefineConstants={variant}")
    run(dotnet(), "build", INPUTS / "csharp", *flags, "--output", folder, env={"DOTNET_CLI_TELEMETRY_OPTOUT": "1"})
    return Program(folder / "HelloSharp.dll")


def report(anycc):
    commands = {
        "an empty C# program": build_csharp(anycc.folder, "EMPTY").command,
        "hello world in C#": build_csharp(anycc.folder, "HELLO").command,
        "hello world in C": anycc.build(HELLO, output="hello.dll").command,
        "anycc run hello.c": [*anycc.command, "run", HELLO],
        "lua -e 'print(1)'": [*PROJECTS["lua"].build(anycc).command, "-e", "print(1)"],
        "sqlite 'select 1'": [*PROJECTS["sqlite"].build(anycc).command, ":memory:", "select 1"],
    }
    table = Table("Start-up", "program", "ms", "against empty C#", "against C# hello")
    costs = measure(commands.values(), RUNS, env=anycc.environment)
    for name, cost in zip(commands, costs, strict=True):
        table.row(name, f"{cost.seconds * 1000:.0f}", *(f"{cost.seconds / base.seconds:.2f}" for base in costs[:2]))
