"""The architecture sets, on 64-bit .NET and on 32-bit and big-endian Mono."""

import functools

import dnfile
import pytest

from tests.cil.mono import MONOS
from tests.harness.corpus import PROJECTS
from tests.harness.process import ROOT
from tests.harness.toolchain import make_anycc, make_gcc

OPERATIONS = ROOT / "tests/programs/cil/operations.c"
WIDTHS = (
    '#include <stdio.h>\nint main(void) { printf("%zu %zu %c", sizeof(void *), sizeof(long), *(char *)&(int){49}); }'
)
BUILDS = {
    "32b": ["--arch", "32b"],
    "64b": ["--arch", "64b"],
    "wide": ["--arch", "wide"],
    "dynamic": ["--arch", "dynamic"],
    "s390x": ["-target", "s390x-dotnet"],
}
MATRIX = [
    *((build, machine) for build in ["wide", "dynamic"] for machine in ["x64", "i386", "armhf"]),
    ("64b", "x64"),
    ("32b", "i386"),
    ("32b", "armhf"),
    ("s390x", "s390x"),
]


def slow_unless_in(short):
    return [case if case in short else pytest.param(*case, marks=pytest.mark.slow) for case in MATRIX]


SHORT_MATRIX = slow_unless_in([("wide", "i386"), ("dynamic", "i386"), ("dynamic", "x64")])
OPERATIONS_MATRIX = slow_unless_in([case for case in MATRIX if case not in [("dynamic", "armhf"), ("32b", "armhf")]])
LUA_SCRIPT = """
local words = {}
for i = 1, 300 do words[i] = string.format("%5.2f:%x", i / 7, i * i) end
table.sort(words, function(a, b) return a > b end)
local next_word = coroutine.wrap(function() for _, word in ipairs(words) do coroutine.yield(word) end end)
print(next_word(), next_word(), math.maxinteger, 2^53, string.pack(">i3", 0x616263), pcall(error, "stop"))
"""
SQL_SCRIPT = """
CREATE TABLE t(a INTEGER PRIMARY KEY, b TEXT, c REAL); CREATE INDEX i ON t(b);
WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n WHERE x < 500)
INSERT INTO t SELECT x << 33, printf('%04x', x * 7919 % 1000), x / 4.0 FROM n;
SELECT count(DISTINCT b), max(a), sum(c), min(b) FROM t; PRAGMA integrity_check;
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Each build is made once, so every machine runs the same bytes."""
    anycc = make_anycc(tmp_path_factory.mktemp("sets"))
    sources = {"operations": OPERATIONS, "widths": anycc.write("widths.c", WIDTHS)}

    @functools.cache
    def build(name, how):
        if name in PROJECTS:
            return PROJECTS[name].build(anycc, *BUILDS[how], output=f"{name}-{how}.dll")
        return anycc.build(sources[name], *BUILDS[how], output=f"{name}-{how}.dll")

    return build


@pytest.fixture(scope="module")
def operations_output(tmp_path_factory):
    return make_gcc(tmp_path_factory.mktemp("gcc")).build(OPERATIONS).run().stdout


def run_on(machine, program, *arguments, **options):
    if machine == "x64":
        return program.run(*arguments, **options)
    return MONOS[machine].run(program.path, *arguments, **options)


@pytest.mark.parametrize(("build", "machine"), OPERATIONS_MATRIX)
def test_operations(built, build, machine, operations_output):
    assert run_on(machine, built("operations", build)).stdout == operations_output


@pytest.mark.parametrize(
    ("build", "machine", "expected"),
    [
        ("wide", "i386", "8 8 1"),
        ("dynamic", "i386", "4 4 1"),
        ("dynamic", "x64", "8 8 1"),
        ("s390x", "s390x", "8 8 \0"),
    ],
)
def test_data_model(built, build, machine, expected):
    assert run_on(machine, built("widths", build)).stdout == expected


@pytest.mark.parametrize(("build", "machine"), SHORT_MATRIX)
def test_lua(built, build, machine):
    expected = PROJECTS["lua"].reference().run("-e", LUA_SCRIPT).stdout
    assert run_on(machine, built("lua", build), "-e", LUA_SCRIPT).stdout == expected


@pytest.mark.parametrize(("build", "machine"), SHORT_MATRIX)
def test_sqlite(built, build, machine, tmp_path):
    expected = PROJECTS["sqlite"].reference().run(":memory:", SQL_SCRIPT).stdout
    assert run_on(machine, built("sqlite", build), tmp_path / "t.db", SQL_SCRIPT).stdout == expected


@pytest.mark.parametrize(
    ("build", "machine", "advice"),
    [
        ("32b", "x64", "--arch 64b"),
        ("64b", "i386", "--arch 32b"),
        ("s390x", "x64", "-target"),
        ("wide", "s390x", "-target"),
    ],
)
def test_the_wrong_machine_refuses(built, build, machine, advice):
    result = run_on(machine, built("widths", build), status=None)
    assert result.status != 0
    assert result.stdout == ""
    assert advice in result.stderr or "FileLoadException" in result.stderr


@pytest.mark.parametrize(
    ("flags", "machine", "is_64_bit", "requires_32_bits"),
    [
        ("--arch wide", 0x14C, False, False),
        ("--arch dynamic", 0x14C, False, False),
        ("--arch 32b", 0x14C, False, True),
        ("-target x86-dotnet", 0x14C, False, True),
        ("-target x86_64-dotnet", 0x8664, True, False),
        ("-target arm-dotnet", 0x1C4, False, False),
        ("-target aarch64-dotnet", 0xAA64, True, False),
    ],
)
def test_stamp(anycc, flags, machine, is_64_bit, requires_32_bits):
    program = anycc.build(anycc.write("main.c", "int main(void) { return 0; }"), "-nostdlib", *flags.split())
    image = dnfile.dnPE(program.path)
    assert machine == image.FILE_HEADER.Machine
    assert is_64_bit == (image.OPTIONAL_HEADER.Magic == 0x20B)
    assert requires_32_bits == image.net.Flags.CLR_32BITREQUIRED
    assert image.net.Flags.CLR_ILONLY


def test_dynamic_keeps_one_copy_of_what_is_the_same(anycc):
    text = f"""
        char text[] = "{"x" * 50000}";
        int square(int n) {{ return n * n; }}
        int width(int n) {{ return n * sizeof(long); }}
        int scaled(int n) {{ return width(n); }}
        int main(int n, char **v) {{ return text[n]++ + square(2) + scaled(1); }}"""
    program = anycc.build(anycc.write("main.c", text), "--arch", "dynamic", "-O0")
    program.run(status=ord("x") + 4 + 8)
    assert program.path.read_bytes().count(b"x" * 50000) == 1
    names = [str(row.Name) for row in dnfile.dnPE(program.path).net.mdtables.MethodDef]
    assert [names.count(name) for name in ["square", "width", "scaled"]] == [1, 2, 2]


def test_carries_on_s390x(anycc, gcc):
    source = ROOT / "tests/programs/language/wide_arithmetic.c"
    assert run_on("s390x", anycc.build(source, "-w", *BUILDS["s390x"])).stdout == gcc.build(source).run().stdout
