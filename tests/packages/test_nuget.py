"""The NuGet packages, used from a local folder as a C# developer would."""

import os
import re
import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.harness.corpus import PROJECTS
from tests.harness.process import ROOT, run
from tests.harness.toolchain import dotnet, make_anycc

pytestmark = pytest.mark.slow

HOST_PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <CDefines>BASE=40;WORD="it's $HOME"</CDefines>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Anycc.Sdk" Version="*" />
    <CCompile Include="c code/*.c" />
    <CInclude Include="the $headers" />
  </ItemGroup>
</Project>
"""


class Workspace:
    """A copy of the examples beside a `dist` folder, with a home of its own for .NET."""

    def __init__(self, folder):
        self.dist = folder / "dist"
        self.projects = shutil.copytree(ROOT / "examples" / "csharp", folder / "examples" / "csharp")
        self.environment = {
            "PATH": f"{Path(dotnet()).parent}:{os.environ['PATH']}",
            "DOTNET_CLI_HOME": folder / "home",
            "NUGET_PACKAGES": folder / "packages",
            "DOTNET_CLI_TELEMETRY_OPTOUT": 1,
            "DOTNET_NOLOGO": 1,
            "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
            "MSBUILDDISABLENODEREUSE": 1,
            "UseSharedCompilation": "false",
            "ANYCC_CACHE_DIR": folder / "cache",
        }

    def dotnet(self, project, *arguments, status=0):
        return run(dotnet(), *arguments, cwd=self.projects / project, env=self.environment, status=status).stdout

    def output_of(self, project, *arguments):
        """Built apart, as what a first restore prints would otherwise come before the program's output."""
        self.dotnet(project, "build")
        return self.dotnet(project, "run", "--no-build", "--", *arguments)

    def write(self, name, text):
        return make_anycc(self.projects).write(name, text)


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("nuget"))
    anycc = make_anycc(space.dist)
    script = ROOT / "packaging" / "dotnet" / "pack.py"
    run(sys.executable, script, space.dist, *anycc.command, env={**anycc.environment, **space.environment})
    shutil.rmtree(space.environment["ANYCC_CACHE_DIR"])
    return space


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("sqlite", "Danube: 2850 km\nRhône: 814 km\n"),
        (
            "lua",
            "C# was asked about apples\nC# was asked about pears\n15 pieces of fruit, and we have no plums\n",
        ),
        ("zlib", "they come back the same: True\n"),
    ],
)
def test_example(space, name, ending):
    shutil.copytree(PROJECTS[name].tree, space.projects / name / "vendor")
    assert space.output_of(name).endswith(ending)


def test_a_build_is_incremental_and_shows_errors(space):
    space.write("host/Host.csproj", HOST_PROJECT)
    space.write("host/Program.cs", 'System.Console.Write($"{Native.Api.answer()} {Native.Api.word().AsString()}");')
    space.write("host/c code/a.c", '#include "more é.h"\nint answer(void) { return BASE + MORE; }\n')
    space.write("host/c code/b.c", "const char *word(void) { return WORD; }\n")
    space.write("host/the $headers/more é.h", "#define MORE 2\n")
    assert space.output_of("host") == "42 it's $HOME"
    assert not space.environment["ANYCC_CACHE_DIR"].exists(), "the C library comes precompiled"

    (library,) = space.projects.glob("host/obj/**/Native.dll")
    built = library.stat().st_mtime_ns
    space.dotnet("host", "build", "--no-restore")
    assert library.stat().st_mtime_ns == built

    space.write("host/the $headers/more é.h", "#define MORE 3\n")
    assert space.dotnet("host", "run", "--no-restore") == "43 it's $HOME"

    space.write("host/c code/b.c", "\nint x = y;\n")
    assert "b.c(2,9): error" in space.dotnet("host", "build", "--no-restore", status=1)


def test_the_guide_works_as_written(space, tmp_path):
    guide = (ROOT / "docs" / "c-library-to-csharp.md").read_text()
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", guide, re.MULTILINE | re.DOTALL))
    (tmp_path / "nuget.config").write_text("<configuration><packageSources><clear /></packageSources></configuration>")
    folder = tmp_path / "new folder"
    folder.mkdir()
    places = {"ANYCC": space.dist.parent, "ZLIB": PROJECTS["zlib"].tree}
    run("sh", "-e", stdin=blocks["sh"], cwd=folder, env={**space.environment, **places})
    (project,) = folder.glob("*.csproj")
    project.write_text(project.read_text().replace("</Project>", blocks["xml"] + "</Project>"))
    (folder / "Program.cs").write_text(blocks["csharp"])
    assert space.output_of(folder) == blocks["text"]

    single_file = ["--use-current-runtime", "-p:PublishSingleFile=true", "-p:EnableSingleFileAnalyzer=false"]
    space.dotnet(folder, "publish", "--no-self-contained", *single_file, "--output", "single")
    environment = {"DOTNET_ROOT": Path(dotnet()).resolve().parent}
    assert run(folder / "single" / project.stem, env=environment).stdout == blocks["text"]

    space.dotnet(folder, "pack", "--output", "package")
    with ZipFile(*folder.glob("package/*.nupkg")) as package:
        assert {"lib/net10.0/Zlib.dll", "lib/net10.0/Zlib.xml"} <= set(package.namelist())


def test_a_project_of_c_alone(space):
    space.dotnet(".", "new", "install", *space.dist.glob("Anycc.Templates.*"))
    space.dotnet(".", "new", "anycc", "--output", "Greeter")
    assert space.output_of("Greeter", "SDK") == "Hello, SDK!\n"


def test_a_c_library_project_can_be_referenced(space):
    version = next(space.dist.glob("Anycc.Sdk.*")).stem.removeprefix("Anycc.Sdk.")
    framework = "<TargetFramework>net10.0</TargetFramework>"
    space.write(
        "Sums/Sums.csproj", f'<Project Sdk="Anycc.Sdk/{version}"><PropertyGroup>{framework}</PropertyGroup></Project>'
    )
    space.write("Sums/sums.c", 'const char *add(int a, int b) { return "0123456789" + a + b; }')
    space.write("user/Program.cs", "System.Console.Write(Sums.Api.add(3, 4).AsString());")
    space.write(
        "user/User.csproj",
        f'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{framework}<OutputType>Exe</OutputType></PropertyGroup>'
        '<ItemGroup><ProjectReference Include="../Sums/Sums.csproj" /></ItemGroup></Project>',
    )
    assert space.output_of("user") == "789"


def test_the_tool(space):
    space.dotnet(".", "tool", "install", "Anycc.Tool", "--tool-path", "tools")
    tool = space.projects / "tools" / "anycc"
    environment = {**space.environment, "DOTNET_ROOT": Path(dotnet()).resolve().parent, "ANYCC_LIB_DIR": None}
    assert "(dotnet engine)" in run(tool, "--version", env=environment).stdout
    assert run(tool, "run", ROOT / "examples" / "hello.c", env=environment).stdout == "Hello, world!\n"
