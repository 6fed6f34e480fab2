"""Past any of five limits of size, the JIT silently stops optimising a method."""

from pathlib import Path

from tests.cil.csharp import build_csharp
from tests.harness.corpus import PROJECTS


def test_the_jit_accepts_and_optimises_every_function(anycc):
    tool = build_csharp(Path(__file__).with_name("CompileAll.cs"), anycc.folder / "CompileAll.dll")
    for name, least in [("lua", 300), ("sqlite", 1000), ("zlib", 30)]:
        listing = anycc.folder / f"{name}.methods"
        settings = {"DOTNET_TieredCompilation": 0, "DOTNET_JitDisasmSummary": 1, "DOTNET_JitStdOutFile": listing}
        tool.run(PROJECTS[name].build(anycc).path, env=settings)
        methods = [line for line in listing.read_text().splitlines() if "<C>:" in line]
        assert len(methods) > least
        assert [method for method in methods if "[FullOpts" not in method] == []
