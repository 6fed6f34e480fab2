"""Make the NuGet packages, with the .NET engine inside: pack.py OUTPUT_FOLDER COMPILER_COMMAND..."""

import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
ARCH_SETS = ["wide", "dynamic", "32b", "64b"]

# Each package's description, and the rest of its metadata.
PACKAGES = {
    "Anycc.Runtime": (
        "The pointer types in the API of C libraries that anycc compiles.",
        '<dependencies><group targetFramework="netstandard2.0" /></dependencies>',
    ),
    "Anycc.Sdk": (
        "Compiles C in a .NET project: CCompile items in a C# project, or a project of C alone.",
        f'<dependencies><dependency id="Anycc.Runtime" version="{VERSION}" /></dependencies>',
    ),
    "Anycc.Templates": ("`dotnet new anycc`.", '<packageTypes><packageType name="Template" /></packageTypes>'),
    "Anycc.Tool": ("anycc, a C compiler for .NET.", '<packageTypes><packageType name="DotnetTool" /></packageTypes>'),
}
NUSPEC = """<?xml version="1.0" encoding="utf-8"?>
<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd">
  <metadata>
    <id>{name}</id>
    <version>{version}</version>
    <authors>The anycc authors</authors>
    <license type="expression">MIT</license>
    <readme>README.md</readme>
    <description>{description}</description>
    {more}
  </metadata>
</package>
"""


def build_engine(anycc, folder):
    """The engine, for any machine, with its lib directory where it looks for one."""
    library = folder / "anycc" / "lib"
    shutil.copytree(ROOT / "src" / "anycc" / "lib", library, ignore=shutil.ignore_patterns("__pycache__"))
    anycc("self", "build", "--arch", "wide", "-o", folder / "anycc.dll")
    for arch_set in ARCH_SETS:
        anycc("self", "c-library", "--arch", arch_set, "-o", library)


def stage(anycc, scratch):
    """Lay each package's files out in a folder of its name."""
    shutil.copytree(HERE, scratch, dirs_exist_ok=True)
    for path in [*scratch.rglob("*.props"), *scratch.rglob("*.csproj")]:
        path.write_text(path.read_text().replace("@VERSION@", VERSION))
    shutil.copy(ROOT / "examples" / "hello.c", scratch / "Anycc.Templates" / "content" / "main.c")
    build_engine(anycc, scratch / "Anycc.Sdk" / "tools")
    shutil.copytree(scratch / "Anycc.Sdk" / "tools", scratch / "Anycc.Tool/tools/net8.0/any", dirs_exist_ok=True)
    anycc("-shared", "-x", "c", "/dev/null", "-o", scratch / "Empty.dll")
    runtime = scratch / "Anycc.Runtime" / "lib" / "netstandard2.0"
    runtime.mkdir(parents=True)
    shutil.copy(scratch / "Anycc.Runtime.dll", runtime)


def main(output, *compiler):
    def anycc(*arguments):
        subprocess.run([*compiler, *arguments], cwd=ROOT, check=True)

    with tempfile.TemporaryDirectory() as scratch:
        stage(anycc, Path(scratch))
        for name, (description, more) in PACKAGES.items():
            nuspec = Path(scratch, name, f"{name}.nuspec")
            shutil.copy(ROOT / "README.md", nuspec.parent)
            nuspec.write_text(NUSPEC.format(name=name, version=VERSION, description=description, more=more))
            subprocess.run(["dotnet", "pack", nuspec, "--output", Path(output).absolute()], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
