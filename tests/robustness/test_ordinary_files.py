"""A file as users really save it gives the same program as a clean one, or a message that names the cause."""

import pytest

CLEAN = """#include <stdio.h>
#include "answer.h"
#define SUM(a, b) \\
    ((a) + (b))
/* a comment */
int main(void) {
    printf("%d %d split \\
text", SUM(ANSWER, 2), __LINE__);
}
// the end
"""
SAVED_AS = {
    "byte-order-mark": lambda text: b"\xef\xbb\xbf" + text,
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "cr": lambda text: text.replace(b"\n", b"\r"),
    "latin-1": lambda text: text.replace(b"a comment", "naïve café © ÿ".encode("latin-1")),
    "no-last-newline": lambda text: text.rstrip(),
    "space-after-backslash": lambda text: text.replace(b"\\\n", b"\\ \t\n"),
    "form-feeds": lambda text: text.replace(b"int main", b"\f\vint main"),
}


def write_sources(anycc, saves, folder="."):
    for name, text in [("answer.h", "#define ANSWER 40 /* a comment */\n"), ("main.c", CLEAN)]:
        data = text.encode()
        for save in saves:
            data = save(data)
        anycc.write(f"{folder}/{name}", data)
    return f"{folder}/main.c"


@pytest.mark.parametrize("name", SAVED_AS)
def test_the_program_is_the_same(anycc, name):
    clean = anycc.build(write_sources(anycc, [])).path.read_bytes()
    assert anycc.build(write_sources(anycc, [SAVED_AS[name]])).path.read_bytes() == clean


@pytest.mark.parametrize("folder", ["dossier d'été 日本語 (1)", "latin-1 \udce9"], ids=["utf-8", "latin-1"])
def test_all_at_once_in_a_folder_with_a_foreign_name(capped_anycc, folder):
    if not folder.isprintable() and capped_anycc.command[-1].endswith(".dll"):
        pytest.skip(".NET cannot name a file whose name is not UTF-8")
    saves = [SAVED_AS[name] for name in reversed(SAVED_AS) if name != "cr"]
    program = capped_anycc.build(write_sources(capped_anycc, saves, folder), "-g", "-MD")
    assert program.run().stdout == "42 8 split text"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(("name", "text"), [("main.c", CLEAN), ("main.py", "print(1)\n")], ids=["c", "dialect"])
def test_utf_16_is_named(anycc, encoding, name, text):
    first_line = anycc.refuse(text.encode(encoding), name=name).splitlines()[0]
    assert name in first_line
    assert "UTF-16" in first_line


@pytest.mark.parametrize("name", ["main.c", "main.py"])
def test_a_pasted_no_break_space_is_named(anycc, name):
    assert "U+00A0" in anycc.refuse("x =\u00a01;\n", name=name)


def test_a_source_from_a_pipe(anycc):
    assert anycc("-E", "-P", "-x", "c", "/dev/stdin", stdin="#define A 42\nA\n").stdout.split() == ["42"]


def test_a_dialect_file_as_saved_on_windows(anycc):
    assert anycc.run_source(b"\xef\xbb\xbfif True:\r\n    print(1 + \\\r\n 2)", name="main.py").stdout == "3\n"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_long_chain_of_branches(capped_anycc, level):
    arms = " else ".join(f"if (n == {index}) result = {index * 3};" for index in range(5000))
    text = f"int main(int n, char **words) {{ int result = 0; n += 4998; {arms} return result != 14997; }}"
    assert capped_anycc.run_source(text, level, status=None).status == 0


def test_two_million_different_numbers(capped_anycc):
    count = 2_000_000
    text = f"""#include <stdio.h>
        static const int values[] = {{{",".join(map(str, range(count)))}}};
        int main(void) {{
            long long total = 0;
            for (int i = 0; i < sizeof values / sizeof *values; i++) total += values[i];
            printf("%lld", total);
        }}
    """
    assert capped_anycc.run_source(text).stdout == str(count * (count - 1) // 2)
