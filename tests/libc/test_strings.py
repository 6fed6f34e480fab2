"""The string routines by words and at each width of vector, against glibc's."""

from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("string_edges.c")
# The first name for AVX-512 is that of .NET 10, the second that of .NET 8 and 9.
WIDTHS = {
    "widest": {},
    "256": {"DOTNET_EnableAVX512": 0, "DOTNET_EnableAVX512F": 0},
    "128": {"DOTNET_EnableAVX2": 0},
    "none": {"DOTNET_EnableHWIntrinsic": 0},
}


def test_at_every_alignment_and_page_edge(anycc, gcc):
    reference = gcc.build(SOURCE, "-O2", "-fno-builtin")
    program = anycc.build(SOURCE, "-O2", "-fno-builtin")
    assert program.run("area").stdout == reference.run("area").stdout
    expected = reference.run("area", "warm").stdout
    for width, settings in WIDTHS.items():
        for tiered in (0, 1):
            actual = program.run("area", "warm", env={**settings, "DOTNET_TieredCompilation": tiered}).stdout
            assert actual == expected, (width, tiered)


@pytest.mark.parametrize("test", ["", "less"])
def test_an_unknown_mark_is_refused(test, anycc):
    source = f'__cli_import("mark {test}") long mark(void *, int);\nint main(void) {{ return mark(0, 0); }}\n'
    assert "in the __cli_import of 'mark'" in anycc.refuse(source)


def test_fills_of_every_short_length(same_as_gcc):
    same_as_gcc(r"""#include <stdio.h>
    #include <string.h>
    int main(void) {
        for (volatile int length = 0; length < 40; length++) {
            char bytes[48] = "...............................................";
            memset(bytes + length % 5, 256 + 'A' + length, length);
            puts(bytes);
        }
    }""")
