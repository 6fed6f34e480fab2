"""The forms of output: programs that run by name, text, dependency files, and `anycc run`."""

import shutil

import pytest

from tests.harness.process import ROOT, run

ECHO = r"""
#include <stdio.h>
int main(int argc, char **argv) {
    for (int i = 0; i < argc; i++) printf("[%s]", argv[i]);
    for (int c; (c = getchar()) != EOF;) putchar(c);
    fputs(argv[argc] ? "unended" : "done", stderr);
    return 3;
}
"""
WIDTHS = (
    "#if __SIZEOF_POINTER__ == 4\n#define BITS 32\n#else\n#define BITS 64\n#endif\nint main(void) { return BITS; }\n"
)


def test_a_program_runs_by_name_wherever_it_is_copied(anycc):
    anycc("-x", "c", "-", stdin=ECHO)
    moved = anycc.folder / "some $where" / "écho 'x'"
    moved.parent.mkdir()
    shutil.move(anycc.folder / "a.out", moved)
    for _ in range(2):
        result = run(moved, "a b", "", stdin=b"\xff\0", status=3, env={"ANYCC_CACHE_DIR": anycc.folder / "a cache"})
        assert (result.output, result.errors) == (f"[{moved}][a b][]".encode() + b"\xff\0", b"done")


def test_a_program_says_when_there_is_no_dotnet(anycc):
    program = anycc.build(anycc.write("a.c", ECHO), output="echo")
    nothing = {"PATH": anycc.folder, "DOTNET_ROOT": None, "ANYCC_CACHE_DIR": anycc.folder / "cache"}
    assert "no .NET" in program.run(env=nothing, status=127).stderr


def test_run_passes_on_streams_arguments_and_status(anycc):
    anycc.write("écho it.c", ECHO)
    result = anycc("run", "écho it.c", "--", "-o", "@x", "ü", stdin="in", status=3)
    assert (result.stdout, result.stderr) == ("[écho it.c][-o][@x][ü]in", "done")
    assert [path.name for path in anycc.folder.iterdir()] == ["écho it.c"]


def test_paths_with_spaces_and_accents(anycc):
    source = anycc.write("mön dossier/a b.c", "int main(void) { return 7; }")
    anycc.build(source, output="mön dossier/çà et là.dll").run(status=7)


@pytest.mark.parametrize(
    "flags",
    [
        "-MM sub/a.c",
        "-MM -MP -MT x -MQ $y sub/a.c b.c",
        "-c -MMD sub/a.c b.c",
        "-c -MMD sub/a.c -o sub/other.obj",
        "-c -MMD -MP -MF deps.mk -MT t sub/a.c",
        "-c -Wp,-MMD,deps.mk sub/a.c",
    ],
)
def test_dependency_rules_are_gccs(anycc, gcc, flags):
    anycc.write("sub/a.c", '#include <stddef.h>\n#include "my header.h"\n')
    anycc.write("sub/my header.h", "int x;\n")
    anycc.write("b.c", '#include "sub/my header.h"\n')

    def rules(compiler):
        found = {"stdout": compiler(*flags.split()).stdout.split()}
        for path in [*compiler.folder.rglob("*.d"), *compiler.folder.rglob("*.mk")]:
            found[path] = path.read_text().split()
            path.unlink()
        return found

    assert rules(anycc) == rules(gcc)


def test_preprocessed_text_compiles_to_the_same_program(anycc):
    anycc.write("a.c", "int main(void) { int n = 3; return n; }\n")
    anycc("-E", "-Dn=n_", "a.c", "-o", "a.i")
    assert anycc.build("a.i", "-Dn_=?").path.read_bytes() == anycc.build("a.c", "-Dn=n_").path.read_bytes()


def test_dynamic_preprocesses_to_both_translations(anycc):
    anycc.write("a.c", WIDTHS)
    text = anycc("-E", "-P", "--arch", "dynamic", "a.c").stdout
    assert text.startswith("#if __SIZEOF_POINTER__ == 4\n")
    assert text.index("return 32") < text.index("#else") < text.index("return 64")
    assert anycc("-E", "-P", "--arch", "dynamic", "-", stdin="same").stdout == "same\n"
    anycc("-c", "--arch", "dynamic", "-x", "cpp-output", "-", "-o", "a.o", stdin=text)
    anycc.build("a.o", "--arch", "dynamic").run(status=64)


def test_dynamic_reports_once_and_names_the_width(anycc):
    source = '#warning both\n_Static_assert(sizeof(void *) == 8, "narrow");\n'
    errors = anycc.refuse(source, "--arch", "Dynamic", "-c")
    assert errors.count("warning: ") == errors.count("error: ") == 1
    assert errors.endswith("this holds only for 32-bit pointers\n")


def test_emitted_c_is_a_whole_program(anycc, gcc):
    anycc(ROOT / "examples" / "hello.c", "--emit", "c", "-o", "whole.c")
    assert gcc.build("whole.c").run("C").stdout == "Hello, C!\n"


def test_emitted_ir(anycc):
    anycc.write("a.c", "int unused(void) { return 1; } int main(void) { return 6 * 7; }")
    linked = anycc("a.c", "--emit", "ir", "-nostdlib").stdout
    assert "42" in linked
    assert "unused" not in linked
    assert "unused" in anycc("-S", "a.c", "-o", "-").stdout


def test_timings(anycc):
    lines = anycc(anycc.write("a.c", WIDTHS), "--timings").stderr.splitlines()
    assert [line.split(" ms  ")[1] for line in lines] == ["compile", "the C library", "link", "optimise", "write"]


def test_a_program_runs_with_no_home_but_only_from_a_folder_of_its_own(anycc):
    program = anycc.build(anycc.write("a.c", ECHO), output="System")
    homeless = {"HOME": None, "XDG_CACHE_HOME": None, "ANYCC_CACHE_DIR": None, "TMPDIR": anycc.folder}
    assert program.run(env=homeless, status=3).stderr == "done"
    (private,) = anycc.folder.glob("anycc-user-*")
    assert private.stat().st_mode & 0o777 == 0o700
    private.symlink_to(private.rename(anycc.folder / "elsewhere"))
    assert "is not yours" in program.run(env=homeless, status=126).stderr


def test_pipes_serve_as_files(anycc):
    assert anycc("-E", "-P", "-x", "c", "/dev/stdin", "-o", "/dev/stdout", stdin="word").stdout == "word\n"
