"""The PE file and its metadata, through an independent reader."""

import re
from pathlib import Path

import dnfile
import pytest

from tests.cil.csharp import build_csharp
from tests.harness.process import ROOT

OPERATIONS = ROOT / "tests/programs/cil/operations.c"


def test_the_assembly_is_pure_and_repeatable(anycc):
    path = anycc.build(OPERATIONS).path
    first = path.read_bytes()
    image = dnfile.dnPE(data=first)
    tables = image.net.mdtables
    assert [warning for warning in image.get_warnings() if "AddressOfEntryPoint" not in warning] == []
    assert tables.ImplMap is None
    assert tables.ModuleRef is None
    assert {"Main", "rotate_variables"} <= {str(row.Name) for row in tables.MethodDef}
    assert len(first) < 500_000, "the three megabytes of zeros stay out of the file"
    assert anycc.build(OPERATIONS).path.read_bytes() == first


def test_indexes_grow_past_16_bits(anycc):
    count = 17000  # More than one class holds, and more than a coded index of 16 bits reaches.
    text = "".join(f"int function_{number}(void) {{ return {number}; }}\n" for number in range(count))
    text += "int (*table[])(void) = {" + ", ".join(f"function_{number}" for number in range(count)) + "};\n"
    anycc.run_source(text + "int main(int n, char **v) { return table[n + 16900]() - 16890; }", "-O0", status=11)


def test_arguments_arrive_as_utf8(anycc):
    text = '#include <stdio.h>\nint main(int n, char **v) { while (*++v) printf("[%s]", *v); return n; }'
    assert anycc.build(anycc.write("main.c", text)).run("é€", "", "a b", status=4).stdout == "[é€][][a b]"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_stack_trace_names_the_c_lines(anycc, level):
    anycc.write(
        "far.h", "\n" * 9000 + "static int *volatile nothing;\nstatic int peek(void) {\n  return *nothing;\n}\n"
    )
    text = """#include "far.h"
        __attribute__((noinline)) int inner(int n) {
            int value = peek();
            return value + n;
        }
        int main(int n, char **v) {
            n = inner(n);
            return n + 1;
        }"""
    anycc.write("main.c", text)
    result = anycc.build("main.c", "-g", level).run(status=None)
    assert result.status != 0
    assert "NullReferenceException" in result.stderr
    assert re.findall(r"(far\.h|main\.c):line (\d+)", result.stderr) == [
        ("far.h", "9003"),
        *([("main.c", "3")] if level == "-O0" else []),
        ("main.c", "7"),
    ]


def test_the_pdb_names_the_locals_of_unoptimised_code(anycc):
    text = """
        static int sum(unsigned char count, const double *items) {
            double total = 0;
            for (short i = 0; i < count; i++) total += items[i];
            for (long i = 0; i < 2; i++) total++;
            return total;
        }
        int main(void) {
            double items[] = {1.5, 2.5};
            return sum(2, items);
        }"""
    program = anycc.build(anycc.write("main.c", text), "-g", "-O0")
    program.run(status=6)
    tool = build_csharp(Path(__file__).with_name("ListLocals.cs"), anycc.folder / "ListLocals.dll")
    assert set(tool.run(program.path).stdout.split()) == {
        "main:items:<Bytes16>",
        *(f"sum:{local}" for local in ["count:Byte", "items:UInt64", "total:Double", "i:Int16", "i_2:Int64"]),
    }


def test_static_data_past_two_gigabytes(anycc):
    text = """
        char first[2000000000], second[2000000000];
        int main(int n, char **v) { first[n] = 2; second[1999999999] = 3; return first[1] + second[1999999998 + n]; }"""
    anycc.run_source(text, status=5)


def test_main_finds_zeros_in_locals_that_it_forgets_to_set(anycc):
    source = """int main(void) {
        volatile unsigned char forgotten[20000];
        int seen = 0;
        for (int i = 0; i < 20000; i++) seen |= forgotten[i];
        return seen != 0;
    }"""
    anycc.run_source(source, "-w")
