"""Long input compiles, and input past a limit is refused with its place."""

import re

import pytest

DEEP = 200_000
TOO_DEEP = {
    "parentheses": "int x = " + "(" * DEEP + "1" + ")" * DEEP + ";",
    "blocks": "void f(void) " + "{" * DEEP + "}" * DEEP,
    "statements": "void f(int a) {" + "while (a) " * DEEP + "; }",
    "initialiser": "int x = " + "{" * DEEP + "1" + "}" * DEEP + ";",
    "prefixes": "int x = " + "!" * DEEP + "1;",
    "casts": "int x = " + "(int)" * DEEP + "1;",
    "assignments": "void f(int a) {" + "a = " * DEEP + "1; }",
    "conditionals": "int f(int a) { return " + "a ? 1 : " * DEEP + "1; }",
    "declarator": "int " + "(" * DEEP + "x" + ")" * DEEP + ";",
    "pointers": "int " + "*" * DEEP + "x;",
    "dimensions": "int x" + "[1]" * DEEP + ";",
    "structs": "struct {" * DEEP,
    "typedefs": "typedef int t0;" + "".join(f"typedef t{n} *t{n + 1};" for n in range(2000)),
    "members": "struct s { struct s *n; }; void *f(struct s *p) { return p" + "->n" * 20_000 + "; }",
    "offsets": "char *f(char *p, int n) { return p" + " + n" * 20_000 + "; }",
}


@pytest.mark.parametrize("name", TOO_DEEP)
def test_deep_nesting_is_refused(anycc, name):
    assert re.match(r"main\.c:1:\d+: fatal error: .*nest.* levels", anycc.refuse(TOO_DEEP[name], "-c"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("char a[2000000000] = {[1999999999] = 1};", "reach over more than"),
        ("char a[2000000000] = {[0 ... 1999999999] = 1};", "ranges set more than"),
        ("char a[] = {[0x7fffffffffffffff] = 1};", "outside the bounds"),
        ("struct { char a[1L << 58], b[1L << 58], c[1L << 58]; } *p;", "is too large"),
        ("typedef int t0;" + "".join(f"typedef void (*t{n + 1})(t{n}, t{n});" for n in range(60)), "more than"),
        ("void f(void) { char a[1L << 32]; }", "is too large"),
    ],
)
def test_huge_objects_are_refused(anycc, text, message):
    assert re.match(rf"main\.c:1:\d+: (fatal )?error: .*{message}", anycc.refuse(text, "-c"))


def test_long_chains(anycc):
    count = 5000
    arms = " else ".join(f"if (n == {index}) return {index * 3};" for index in range(count))
    cases = " ".join(f"case {index}:" for index in range(count))
    text = f"""#include <stdio.h>
        int chain(int n) {{ {arms} return -1; }}
        int total(int n) {{ return {" + ".join(["n"] * count)}; }}
        int any(int n) {{ return {" || ".join(f"n == {index * 2}" for index in range(count))}; }}
        int last(int n) {{ return {", ".join(["n++"] * count)}; }}
        int listed(int n) {{ switch (n) {cases} return 1; return 0; }}
        int nested(int n) {{ return {"(" * 500}n{" + 1)" * 500}; }}
        int main(int n, char **words) {{
            printf("%d %d %d %d %d %d", chain(n + 4000), total(n), any(n + 9001), last(n), listed(n), nested(n));
        }}
    """
    assert anycc.run_source(text).stdout == "12003 5000 1 5000 1 501"


@pytest.mark.parametrize("count", [50_000, pytest.param(2_000_000, marks=pytest.mark.slow)])
def test_long_initialiser(anycc, count):
    values = [index * 7919 % 65521 for index in range(count)]
    text = f"""#include <stdio.h>
        static const int values[] = {{{",".join(map(str, values))}}};
        int main(void) {{
            long long total = 0;
            for (int i = 0; i < sizeof values / sizeof *values; i++) total += values[i];
            printf("%lld", total);
        }}
    """
    assert anycc.run_source(text).stdout == str(sum(values))
