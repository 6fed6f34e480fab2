"""Objects, archives and shared objects, and what a failed build leaves behind."""

import pytest

from tests.harness.process import run

MAIN = "int first(void); int main(void) { return first(); }\n"


@pytest.fixture
def objects(anycc):
    anycc.write("main.c", MAIN)
    anycc.write("first.c", "int second(void); int first(void) { return second() + 1; }\n")
    anycc.write("second_with_a_long_name.c", "int second(void) { return 6; }\n")
    anycc.write("unwanted.c", "int main(void) { return 1; }\n")
    anycc("-c", "main.c", "first.c", "second_with_a_long_name.c", "unwanted.c")
    return ["second_with_a_long_name.o", "first.o", "unwanted.o"]


def test_objects_link_to_what_sources_do(anycc, objects):
    from_objects = anycc.build("main.o", "first.o", objects[0]).path.read_bytes()
    program = anycc.build("main.c", "first.c", "second_with_a_long_name.c", "--jobs", "1")
    program.run(status=7)
    assert program.path.read_bytes() == from_objects


@pytest.mark.parametrize("mode", ["rcs", "rcsT"])
def test_an_archive_gives_only_the_members_that_are_wanted(anycc, objects, mode):
    run("ar", mode, "libparts.a", *objects, cwd=anycc.folder)
    anycc.build("main.o", "-L.", "-lparts").run(status=7)
    everything = anycc("main.o", "-Wl,--whole-archive", "libparts.a", status=1)
    assert "multiple definition of 'main'" in everything.stderr


def test_shared_objects_bring_their_own_libraries_and_keep_hidden_names(anycc):
    hidden = '__attribute__((visibility("hidden"))) int helper(void) { return %d; }\n'
    counter = "static int count; __attribute__((constructor)) static void start(void) { count += 2; }\n"
    anycc.write("inner.c", hidden % 10 + counter + "int inner(void) { return helper() + count++; }")
    anycc.write("outer.c", hidden % 100 + "int inner(void); int outer(void) { return helper() + inner(); }")
    anycc("-shared", "-fPIC", "inner.c", "-Wl,-soname,libinner.so.1", "-o", "libinner.so")
    anycc("-shared", "outer.c", "-L.", "-linner", "-o", "libouter.so.1.2")
    anycc.run_source("int outer(void); int main(void) { return outer(); }", "libouter.so.1.2", status=112)
    both = "int outer(void), inner(void); int main(void) { int a = outer(); return a + inner(); }"
    anycc.run_source(both, "libouter.so.1.2", "libinner.so", status=125)


def test_objects_of_two_sets_do_not_link(anycc, objects):
    anycc("-c", "first.c", "--arch", "32b", "-o", "narrow.o")
    errors = anycc("main.o", "narrow.o", status=1).stderr
    assert "narrow.o is compiled for any-dotnet+32b, but main.o is for any-dotnet+wide" in errors


def test_damaged_and_foreign_files_are_named(anycc, gcc, objects):
    run("ar", "rcs", "parts.a", *objects, cwd=anycc.folder)
    anycc.write("cut.a", (anycc.folder / "parts.a").read_bytes()[:-30])
    anycc.write("cut.o", (anycc.folder / "first.o").read_bytes()[:-9])
    gcc("-c", "first.c", "-o", "native.o")
    assert "cut.a: the archive is truncated or damaged" in anycc("main.o", "cut.a", status=1).stderr
    assert "cut.o is truncated or damaged" in anycc("main.o", "cut.o", status=1).stderr
    assert "native.o is not an anycc object file: it holds machine code" in anycc("main.o", "native.o", status=1).stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("int main(void) {\n  return 1 +;\n}\n", "main.c:2:13: error: "),
        ('\n#include "absent.h"\n', "main.c:2:10: fatal error: "),
        ("int absent(void);\nint main(void) { return absent(); }\n", "error: undefined reference to 'absent'"),
        ("\nint taken = 1;\nint main(void) { return 0; }\n", "main.c:2:5: error: multiple definition of 'taken'"),
    ],
)
def test_a_failed_build_leaves_the_old_output(anycc, source, message):
    anycc.write("other.c", "int taken = 2;\n")
    anycc.write("main.c", source)
    old = anycc.write("out.dll", "old")
    errors = anycc("other.c", "main.c", "-o", "out.dll", status=1).stderr
    assert errors.startswith("main.c:")
    assert message in errors
    assert old.read_text() == "old"
    assert sorted(path.name for path in anycc.folder.iterdir()) == ["main.c", "other.c", "out.dll"]


def test_diagnostics_come_in_the_order_of_the_files(anycc):
    names = [f"{size}.c" for size in (3, 900, 40, 7000, 1)]
    for name in names:
        anycc.write(name, "int x = y;\n" + "int z;\n" * int(name[:-2]))
    anycc.write("good.c", "int x;\n")
    errors = anycc("-c", "--jobs", "3", *names, "good.c", status=1).stderr
    assert [line.split(":")[0] for line in errors.splitlines() if "error" in line] == names
    assert [path.name for path in anycc.folder.glob("*.o")] == ["good.o"]


def test_a_link_with_very_many_errors_shows_the_first(anycc):
    calls = "".join(f"void f{number}(void); f{number}();\n" for number in range(50))
    errors = anycc.refuse(f"int main(void) {{\n{calls}}}")
    assert "undefined reference to 'f0'" in errors
    assert "too many errors" in errors


def test_nm_lists_an_objects_symbols_as_it_does_gccs(anycc, gcc):
    anycc.write(
        "a.c", "int data = 1, absent(void); __attribute__((weak)) int weak(void) { return absent(); } void f() {}"
    )

    def symbols(compiler):
        compiler("-c", "-fno-pie", "a.c")
        listing = run("nm", "--extern-only", "--portability", "a.o", cwd=compiler.folder)
        assert listing.stderr == ""
        return [line.split()[:2] for line in listing.stdout.splitlines()]

    assert symbols(gcc) == symbols(anycc)
    assert run("readelf", "--all", "a.o", cwd=anycc.folder).stderr == ""


def test_a_damaged_wrapper_is_harmless_or_named(anycc):
    anycc("-c", anycc.write("a.c", "int main(void) { return 0; }"))
    sound = (anycc.folder / "a.o").read_bytes()
    overwritten = [sound[:at] + b"\xff" * 8 + sound[at + 8 :] for at in (40, 56, 64, 408, 416)]
    for damaged in [sound[:30], sound[:200], *overwritten]:
        anycc.write("a.o", damaged)
        result = anycc("a.o", status=None)
        assert (result.status, result.stderr) in [(0, ""), (1, "anycc: error: a.o is truncated or damaged\n")]
