"""The command line: what it accepts, what it refuses, and with which status."""

import re

import pytest

from anycc.driver.identity import VERSION
from anycc.driver.option_table import OPTIONS, Action
from tests.harness.process import ROOT

RETURNS_SEVEN = "int main(void) { return 7; }\n"


def preprocess(anycc, text, *flags, **options):
    return anycc("-E", "-P", *flags, "-", stdin=text, **options).stdout.split()


def test_version_names_the_engine(anycc):
    assert re.match(rf"anycc {VERSION} \((python|native|dotnet) engine\)\n", anycc("--version").stdout)
    assert f'version = "{VERSION}"' in (ROOT / "pyproject.toml").read_text()


def test_help_and_manual_list_every_described_option(anycc):
    shown = anycc("--help").stdout
    manual = (ROOT / "docs" / "command-line.md").read_text()
    for option in OPTIONS:
        if option.summary and option.action is not Action.REFUSE:
            assert f"\n  {option.spelling}" in shown
            assert f"`{option.spelling}" in manual


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "no input files"),
        ("a.c --verfy", "unrecognized command-line option '--verfy'; did you mean '--verify'?"),
        ("a.c -fcomon", "did you mean '-fcommon'?"),
        ("a.c -o", "missing value after '-o'"),
        ("a.c -std=c++17", "unknown standard 'c++17'"),
        ("a.c -Ofoo", "'-O' takes a number"),
        ("a.c --emit wasm", "'--emit' takes c, llvm or ir, not 'wasm'"),
        ("a.c --arch 46b", "unknown architecture set '46b'"),
        ("a.c -target x86_64-lunix", "did you mean 'x86_64-linux'?"),
        ("a.c -m32 --arch wide", "-m32 contradicts"),
        ("a.c -fopenmp", "'-fopenmp' is not supported"),
        ("a.c -fsanitize=address", "is not supported"),
        ("a.c -mavx2", "'-mavx2' is not supported"),
        ("a.c -Wl,--wrap=malloc", "anycc's linker has no option '--wrap=malloc'"),
        ("-c a.c a.c -o a.o", "-o cannot go with several"),
        ("-E a.c -o ./a.c", "the input 'a.c' is also the output"),
        ("-o a.c b.c", "has the name of a source file"),
        ("-c -", "'-x c -'"),
        ("a.c -- word", "only 'anycc run' takes arguments"),
        ("run a.c -o a.dll", "keeps no output"),
        ("a.c -o System.dll", "is a name of .NET's own"),
        ("run -x python -", "must be a file"),
        ("self", "needs a command"),
        ("self destruct", "has no command 'destruct'"),
    ],
)
def test_wrong_command_line(anycc, words, message):
    source = anycc.write("a.c", RETURNS_SEVEN)
    result = anycc(*words.split(), status=2)
    assert result.stderr.startswith("anycc: error: ")
    assert message in result.stderr
    assert [path.name for path in anycc.folder.iterdir()] == ["a.c"]
    assert source.read_text() == RETURNS_SEVEN


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("missing.c", "missing.c: No such file or directory"),
        ("@missing", "missing: No such file or directory"),
        ("a.cpp", "anycc compiles C, not C++"),
        ("a.c -lnothing", "cannot find -lnothing"),
        ("a.c -o nowhere/a.dll", "nowhere/a.dll: No such file or directory"),
        ("self build -o anycc", "works in a checkout"),
    ],
)
def test_faulty_input(anycc, words, message):
    anycc.write("a.c", RETURNS_SEVEN)
    assert message in anycc(*words.split(), status=1).stderr


def test_the_flags_of_a_distribution_build_are_taken(anycc):
    flags = (
        "-g -O2 -pipe -Wall -Wextra -Wdate-time -Werror=format-security -D_FORTIFY_SOURCE=2 -fPIC -fno-strict-aliasing "
        "-fstack-protector-strong -fwrapv -fno-sanitize=all -flto=auto -march=native -m64 -pthread -pedantic -std=c99 "
        "--param ssp-buffer-size=4 -Wl,-z,relro -Wl,-z -Wl,now -Wl,-rpath,/opt -Wl,--as-needed -Wl,-O1 -rdynamic -ldl"
    )
    anycc.run_source(RETURNS_SEVEN, *flags.split(), status=7)


def test_macros_apply_in_order(anycc):
    flags = ["-DA", "-D", "B=2", "-DC=3", "-UC", "-DF(x)=x+x", "-Wp,-DE=5"]
    assert preprocess(anycc, "A B C F(4) E", *flags) == ["1", "2", "C", "4+4", "5"]


@pytest.mark.parametrize(
    ("flag", "expected"),
    [("-std=c99", "199901L 1"), ("-std=gnu11", "201112L __STRICT_ANSI__"), ("-std=iso9899:2018", "201710L 1")],
)
def test_standard(anycc, flag, expected):
    assert preprocess(anycc, "__STDC_VERSION__ __STRICT_ANSI__", flag) == expected.split()


def test_header_folders_are_searched_in_gccs_order(anycc):
    for folder in ["last", "system", "plain", "quote"]:
        anycc.write(f"{folder}/h.h", f"{folder}\n#if __has_include_next(<h.h>)\n#include_next <h.h>\n#endif\n")
    flags = ["-idirafter", "last", "-isystemsystem", "-I", "plain", "-iquote", "quote"]
    assert preprocess(anycc, '#include "h.h"', *flags) == ["quote", "plain", "system", "last"]


def test_response_files_nest_and_quote(anycc):
    anycc.write("outer", b"\xef\xbb\xbf-DA='1 2'\r\n\"-DB=3\\\\\"x @inner")
    anycc.write("inner", "-DC=4\\ 5")
    assert preprocess(anycc, "A B C", "@outer") == ["1", "2", "3\\x", "4", "5"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"@words", "name itself"), (b"'-DA", "ends inside a quotation"), ("-DA".encode("utf-16"), "is in UTF-16")],
)
def test_faulty_response_file(anycc, content, message):
    anycc.write("words", content)
    assert message in anycc("@words", status=2).stderr


@pytest.mark.parametrize("flags", [[], ["-funsigned-char"], ["-funsigned-char", "-fsigned-char"], ["-fshort-enums"]])
def test_options_that_change_meaning_are_honoured(same_as_gcc, flags):
    source = """
        #include <limits.h>
        #include <stdio.h>
        enum small { ONE };
        int main(void) { volatile char c = -1; printf("%d %d %zu\\n", c, CHAR_MAX, sizeof(enum small)); }
    """
    same_as_gcc(source, *flags)


def test_common_symbols(anycc):
    other = anycc.write("other.c", "int shared; void set(void) { shared = 7; }")
    source = "int shared; void set(void); int main(void) { set(); return shared; }"
    anycc.run_source(source, other, "-fcommon", status=7)
    assert "multiple definition of 'shared'" in anycc.refuse(source, other)


def test_warnings_can_be_silenced_or_fatal(anycc):
    anycc.write("a.c", "#warning careful\n")
    assert "a.c:1:2: warning: " in anycc("-fsyntax-only", "a.c").stderr
    assert anycc("-fsyntax-only", "-w", "a.c").stderr == ""
    assert "a.c:1:2: error: " in anycc("-fsyntax-only", "-Werror", "a.c", status=1).stderr
    assert "\x1b[" in anycc("-fsyntax-only", "-fdiagnostics-color=always", "a.c").stderr
    assert [path.name for path in anycc.folder.iterdir()] == ["a.c"]


def test_assembly_is_refused_unless_it_is_all_for_another_machine(anycc):
    guarded = anycc.write("fast.S", "#if defined __ASSEMBLER__ && defined FAST\n  movq %rax, %rbx\n#endif\n")
    anycc.run_source(RETURNS_SEVEN, guarded, status=7)
    assert "fast.S:2:3: error: anycc compiles C, not assembly" in anycc("-c", "-DFAST", "fast.S", status=1).stderr
