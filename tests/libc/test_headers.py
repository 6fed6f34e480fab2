"""The headers promise nothing that the library lacks, and keep out of a program's names."""

import re

import pytest

from tests.harness.process import ROOT

INCLUDE = ROOT / "src/anycc/lib/include"
HEADERS = sorted(path.relative_to(INCLUDE).as_posix() for path in INCLUDE.rglob("*.h") if path.parent.name != "bits")
NOT_FUNCTIONS = {"__attribute__", "__format__", "__aligned__", "__typeof__", "void", "int"}


def including(headers):
    return "".join(f"#include <{header}>\n" for header in headers)


@pytest.mark.parametrize("standard", ["gnu89", "c23"])
def test_each_header_stands_alone(standard, anycc):
    files = [anycc.write(f"{number}.c", including([header, header])) for number, header in enumerate(HEADERS)]
    assert anycc(f"-std={standard}", "-Wall", "-c", *files).stderr == ""


@pytest.mark.parametrize("flags", ["", "--arch 32b", "-target x86_64-linux --emit ir", "-target wasm32-wasi --emit ir"])
def test_every_declared_function_links(flags, anycc):
    text = "#define _GNU_SOURCE\n" + including(header for header in HEADERS if header != "tgmath.h")
    declarations = anycc("-E", "-P", anycc.write("headers.c", text)).stdout
    names = sorted(set(re.findall(r"(\w+)\(", declarations)) - NOT_FUNCTIONS)
    assert len(names) > 800
    table = f"void *volatile functions[] = {{{', '.join(names)}}};\nint main(void) {{ return !functions[0]; }}\n"
    anycc.build(anycc.write("all.c", text + table), "--verify", *flags.split())


def test_a_program_may_use_posix_names_for_itself(same_as_gcc):
    same_as_gcc(
        r"""
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <time.h>
        int timezone = 5, daylight = 6, strnlen = 7;
        void write(void) { abort(); }
        void open(void) { abort(); }
        void read(void) { abort(); }
        void strdup(void) { abort(); }
        int getline(char *line) { return fscanf(fopen("main.c", "r"), "%5s", line); }
        int main(void) {
            char line[9];
            getline(line);
            localtime(&(time_t){0});
            printf("%.3s %d %d %d\n", line, timezone, daylight, strnlen);
        }
        """,
        "-std=c11",
    )
