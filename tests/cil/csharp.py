"""The SDK's C# compiler, run directly: that takes a fraction of the time of `dotnet build`."""

from pathlib import Path

from anycc.backend.cil.tiering import RUNTIME_CONFIG
from tests.harness.process import run
from tests.harness.toolchain import Program, dotnet

FRAMEWORK = """
    mscorlib System.Runtime System.Console System.Threading.Thread System.Memory System.IO.Compression
    System.Reflection.Metadata System.Collections.Immutable System.Runtime.InteropServices System.Runtime.Loader
""".split()
ASSEMBLY_VERSIONS_DIFFER = 1701  # The SDK's projects turn this warning off too.


def build_csharp(source, output, *flags, libraries=(), framework=None):
    """Compile against `libraries`, which lie beside the output, and against .NET's or the given framework."""
    root = Path(dotnet()).resolve().parent
    compiler = max(root.glob("sdk/*/Roslyn/bincore/csc.dll"))
    pack = max(root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/net*"))
    references = [*(framework or [pack / f"{name}.dll" for name in FRAMEWORK]), *libraries]
    options = ["-nologo", "-warnaserror", f"-nowarn:{ASSEMBLY_VERSIONS_DIFFER}", *(f"-r:{path}" for path in references)]
    run(dotnet(), compiler, *options, *flags, source, f"-out:{output}", cwd=output.parent)
    output.with_suffix(".runtimeconfig.json").write_text(RUNTIME_CONFIG)
    return Program(output)
