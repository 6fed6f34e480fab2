"""`-shared`: the public API, as C# sees it."""

from pathlib import Path
from xml.etree import ElementTree

import dnfile
import pytest

from tests.cil.csharp import build_csharp
from tests.cil.mono import MONOS

LIBRARY = Path(__file__).parent / "library"
RUNTIME = "Anycc.Runtime.dll"


def build_demo(anycc, *flags):
    return anycc.build("-shared", LIBRARY / "demo.c", *flags, output="Demo.dll").path


def public_names(path):
    """Each public type, with the names of its methods and fields."""
    return {
        f"{row.TypeNamespace}.{row.TypeName}": {str(member.row.Name) for member in [*row.MethodList, *row.FieldList]}
        for row in dnfile.dnPE(path).net.mdtables.TypeDef
        if row.Flags.tdPublic
    }


@pytest.mark.parametrize(
    ("flags", "machines"),
    [
        ("--arch wide", "x64 i386"),
        ("--arch dynamic", "x64 i386"),
        pytest.param("--arch 64b", "x64", marks=pytest.mark.slow),
        pytest.param("--arch wide", "armhf", marks=pytest.mark.slow),
        pytest.param("--arch dynamic", "armhf", marks=pytest.mark.slow),
        pytest.param("--arch 32b", "i386 armhf", marks=pytest.mark.slow),
        pytest.param("-target s390x-dotnet", "s390x", marks=pytest.mark.slow),
    ],
)
def test_host(anycc, flags, machines):
    build_demo(anycc, "--api", LIBRARY / "demo.h", *flags.split())
    mode = ["-d:WIDE"] if "wide" in flags else ["-unsafe", "-d:DYNAMIC"] if "dynamic" in flags else ["-unsafe"]
    for machine in machines.split():
        mono = MONOS.get(machine)
        output = anycc.folder / f"Host-{machine}.dll"
        framework = mono and mono.references
        host = build_csharp(LIBRARY / "Host.cs", output, *mode, libraries=["Demo.dll", RUNTIME], framework=framework)
        assert (mono.run(host.path) if mono else host.run()).stdout == "done\n"


def test_two_libraries_keep_apart(anycc):
    source = anycc.write("count.c", "static int n; int next(void) { return ++n; }")
    anycc.build("-shared", source, output="One.dll")
    anycc.build("-shared", source, "--arch", "64b", "--namespace", "My.Two", "--class", "C", output="Two.dll")
    text = 'System.Console.Write($"{One.Api.next()} {One.Api.next()} {My.Two.C.next()}");'
    host = build_csharp(anycc.write("Host.cs", text), anycc.folder / "Host.dll", libraries=["One.dll", "Two.dll"])
    assert host.run().stdout == "1 2 1"


def test_a_header_limits_the_api_and_documents_it(anycc):
    everything = public_names(build_demo(anycc))
    assert {"not_in_the_header", "add", "DEMO_MASK", "get_calls"} <= everything["Demo.Api"]
    assert not {"by_value", "qsort", "EOF", "DEMO_BROKEN", "DEMO_NOT_A_VALUE"} & everything["Demo.Api"]
    assert "value" in everything["Demo.counter"]

    limited = public_names(build_demo(anycc, "--api", LIBRARY / "demo.h"))
    assert everything["Demo.Api"] - limited["Demo.Api"] == {"not_in_the_header"}
    assert limited["Demo.counter"] == set()
    members = ElementTree.parse(anycc.folder / "Demo.xml").iter("member")
    assert {member.get("name"): "".join(member.itertext()) for member in members} == {
        "M:Demo.Api.add(System.Int32,System.Int32)": "Adds two numbers\nof type <int>.",
        "F:Demo.Api.DEMO_MASK": "Two bits & no more.",
    }


def test_objects_carry_their_api_and_tags_that_clash_are_renamed(anycc):
    anycc.write("a.c", "struct s { int a; }; int one(struct s s) { return s.a; }")
    anycc.write("b.c", "struct s { char b[40]; }; int two(struct s s) { return s.b[39]; }")
    anycc("-c", "a.c", "b.c")
    names = public_names(anycc.build("-shared", "a.o", "b.o", output="my-lib.dll").path)
    assert names["my_lib.Api"] == {"one", "two"}
    assert "a" in names["my_lib.s"]
    assert "get_b" in names["my_lib.s_2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "#if __LP64__\nint f(void) { return 1; }\n#endif\n",
            "main.c:2:5: error: 'f' exists only with 64-bit pointers",
        ),
        ("#if __LP64__\n#define T double\n#else\n#define T int\n#endif\nT f(void) { return 1; }", "cannot export 'f'"),
    ],
)
def test_dynamic_refuses_an_export_with_two_types(anycc, text, message):
    assert message in anycc.refuse(text, "-shared", "--arch", "dynamic")
