"""Faulty and oversized input gets a located message."""

import random

import pytest

from anycc.c.pp import limits
from tests.pp.running import messages

FAULTS = [
    ('#include "no.h"', "1:10: fatal error: no.h: No such file or directory"),
    ("#include", '1:9: error: expected "FILENAME" or <FILENAME>'),
    ("#include <a", '1:10: error: expected "FILENAME" or <FILENAME>'),
    ("#inclde <a>", "1:2: error: invalid preprocessing directive #inclde; did you mean 'include'?"),
    ("a /* b", "1:3: fatal error: unterminated comment"),
    ('a "b', '1:3: error: missing terminating " character'),
    ("int\u00a0x", "1:1: error: stray Unicode character U+00A0 in program"),
    ("a @", "1:3: error: stray '@' in program"),
    ("a \x1b", "1:3: error: stray '\\x1b' in program"),
    ("#error don't  go", "1:2: error: #error don't  go"),
    ("#warning soon", "1:2: warning: #warning soon [-Wcpp]"),
    ("#if 1", "1:2: error: unterminated #if"),
    ("#ifdef a", "1:2: error: unterminated #ifdef"),
    ("#endif", "1:2: error: #endif without #if"),
    ("#if 0\n#else\n#elif 1\n#endif", "3:2: error: #elif after #else"),
    ("#if 1 +\n#endif", "1:8: error: expected a value"),
    ("#if 1 2\n#endif", "1:7: error: missing binary operator before '2'"),
    ("#if 1 / 0\n#endif", "1:7: error: division by zero"),
    ("#if 1.0\n#endif", "1:5: error: '1.0' is not a valid value"),
    ("#if f(1)\n#endif", "1:5: error: function-like macro 'f' is not defined"),
    ("#if defined(\n#endif", "1:13: error: operator 'defined' requires an identifier"),
    ("#define 1", "1:9: error: macro names must be identifiers"),
    ("#define f(a, a)", "1:14: error: duplicate macro parameter 'a'"),
    ("#define f(a) #b", "1:14: error: '#' is not followed by a macro parameter"),
    ("#define f a ##", "1:13: error: '##' cannot appear at either end"),
    ("#define f(...) __VA_OPT__(", "1:16: error: '__VA_OPT__' must be followed by tokens in parentheses"),
    ("#define a 1\n#define a 2", "2:9: warning: 'a' redefined"),
    ("#define f(a) a\nf(1, 2)", "2:1: error: macro 'f' takes 1 argument, but is given 2"),
    ("#define f(a) a\nf(1", "2:1: error: unterminated argument list invoking macro 'f'"),
    ("#define f(a) a ## /\nf(/)", "2:1: error: pasting '/' and '/' does not give a valid preprocessing token"),
    ("#line x", "1:7: error: expected a line number"),
    ("_Pragma(1)", "1:1: error: '_Pragma' takes a string literal"),
    ("#pragma pack(3)", "1:2: warning: ignoring malformed '#pragma pack'"),
    ('#embed "x" size(1)', "1:12: error: unknown, repeated or malformed #embed parameter 'size'"),
]


@pytest.mark.parametrize(("source", "message"), FAULTS)
def test_fault(source, message):
    assert messages(source).startswith("main.c:" + message)


def test_an_equal_redefinition_is_silent():
    assert messages("#define f(a) a  +/**/1\n#define f( a )a + 1 ") == ""


def test_diagnostic_pragmas_hold_from_their_place():
    test = "#if no\n#endif\n"
    pragma = "#pragma GCC diagnostic"
    source = f'{test}{pragma} push\n{pragma} error "-Wundef"\n{test}{pragma} pop\n{test}'
    assert [line for line in messages(source).splitlines() if "main.c" in line] == [
        "main.c:5:5: error: 'no' is not defined, and counts as 0 [-Werror=undef]"
    ]


def test_a_file_that_includes_itself(tmp_path):
    path = tmp_path / "self.h"
    path.write_text('#include "self.h"\n#include "self.h"\n')
    text = messages(f'#include "{path}"')
    assert "self.h:1:10: fatal error: #include nested more than 200 deep" in text
    assert text.count("\n") < 20


DOUBLINGS = {
    "object-like": "#define m0\n" + "".join(f"#define m{n + 1} m{n} m{n}\n" for n in range(60)) + "m60",
    "arguments": "#define d(x) x x\n" + "d(" * 60 + "1" + ")" * 60,
    "pasting": "#define c(x) x ## x\n#define d(x) c(x)\n" + "d(" * 60 + "a" + ")" * 60,
    "stringizing": "#define s(x) #x\n#define d(x) s(x)\n" + "d(" * 60 + "a" + ")" * 60,
}


@pytest.mark.parametrize("name", DOUBLINGS)
def test_a_macro_that_doubles_sixty_times(name, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_USE", 100_000)
    assert "fatal error: macro expansion is too large" in messages(DOUBLINGS[name])


def test_deep_nesting():
    assert "error: preprocessor expression nested more than" in messages("#if " + "(" * 5000 + "\n#endif")
    assert "error: macro arguments nested more than" in messages(
        "#define i(x) x\n" + "".join(f"#define m{n} i(m{n + 1})\n" for n in range(1100)) + "m0"
    )
    assert "error: '__has_attribute' is nested too deeply" in messages("__has_attribute(" * 50 + ")" * 50)
    assert messages("#if 1\n" * 5000 + "#endif\n" * 5000) == ""


PIECES = [
    *(f"\n#{name} " for name in "define if ifdef elif else endif undef line pragma include embed error".split()),
    *("\n#define f(", "\n#define f(a,...) ", "\n#define g ", "\n", "\\\n", " ", "\n#"),
    *"""f g a ( ( ) ) , , # ## ... __VA_ARGS__ __VA_OPT__ defined _Pragma __has_include __has_embed __has_attribute
    __LINE__ " ' \\ / * /* */ < > 0 1 0x e . ? : % u8 L "a" 'a' \\u00e9
    pack push GCC diagnostic weak push_macro""".split(),
]


def test_token_soup_ends_in_messages_only():
    rng = random.Random(4)
    for _ in range(60):
        source = "".join(rng.choice(PIECES) + rng.choice(["", " "]) for _ in range(80))
        assert all(
            "main.c" in line or "_Pragma" in line or " | " in line or line.startswith("anycc")
            for line in messages(source).splitlines()
        )
