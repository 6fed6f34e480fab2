"""Lexing, macros and conditions: the tokens must be the ones that gcc gives."""

import random

import pytest

from tests.pp.running import expand, gcc_text, split, text_of

PRELUDE = """
#define S(...) #__VA_ARGS__
#define XS(...) S(__VA_ARGS__)
#define CAT(a, b) a ## b
#define XCAT(a, b) CAT(a, b)
#define ID(...) __VA_ARGS__
#define EMPTY
"""

CASES = {
    "self reference": "#define a a b\n#define b b a\na b ID(a) ID(ID(b))",
    "painted in arguments": "#define f(x) x\n#define g f(g\ng) f(f)(1) f(f(f))(2)",
    "arguments after the expansion": "#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)\n#define h f\nh\n(\n3\n)",
    "deferred call": "#define A() 1 B EMPTY ()\n#define B() 2 A EMPTY ()\nA() ID(A()) ID(ID(A()))",
    "name without a call": "#define f(x) [x]\nf + f\n#define g 1\n(2) f EMPTY (3) ID(f EMPTY (4)) f",
    "stringizing": r"""S( a  +/**/b ) S("a\n" '"' '\\' \n) S() S(a,b , c) XS(a EMPTY+EMPTY b) XS(ID( a )ID(b) ID()c)""",
    "leftover spaces": "#define l(x) EMPTY x\n#define r(x) x EMPTY\n#define e(x) a x\nXS(l(a)l(b) ID(r(a))b e()c)",
    "stringizing across lines": "S(a\nb\\\nc) XS(-ID(\n1))",
    "pasting": (
        "CAT(a,b) CAT(,b) CAT(a,) CAT(,) CAT(1,e)CAT(1e,+) CAT(<<,=) CAT(L,'a') CAT(a b,c d) CAT(EMP,TY) CAT(.,5)"
    ),
    "paste chains": "#define t(x,y,z) x ## y ## z\nt(1,2,3) t(,4,5) t(6,,7) t(8,9,) t(,,1) t(,,) t(a b,,c d)",
    "pasted hashes": "#define hh # ## #\n#define j(a,b) XS(a hh b)\nj(x,y)\n#define w(x) L ## #x\nw(a)",
    "comma elision": (
        "#define p(f, a...) q(f , ## a)\n#define r(...) q(0,##__VA_ARGS__)\np(1) p(1,) p(1,2,3) r() r(EMPTY)"
    ),
    "optional tokens": """
#define F(a, ...) f(a __VA_OPT__(,) __VA_ARGS__)
#define G(a, b, ...) __VA_OPT__(a ## b,) __VA_ARGS__
#define H(a, ...) #__VA_OPT__(a##a a)
#define I(a, ...) __VA_OPT__(x a ## a) ## y z ## __VA_OPT__(a ## a w) ## 1
#define J(...) a __VA_OPT__() ## b c ## __VA_OPT__() ## d __VA_OPT__((e))
F(1) F(1,) F(1,EMPTY) F(1,2,3) G(a,b) G(a,b,c) H(,0) H(q,0) H(q) I(,1) I(k,1) I(k) J() J(1)""",
    "directives in arguments": "#define f(x) x x\nf(1\n#undef f\n#define f 2\n#if 0\n3\n#endif\nf)",
    "no accidental tokens": (
        "-ID(-) +ID(+)ID(=) ID(a)ID(b) ID(1)ID(.) ID(.)ID(.). /ID(/) /ID(*) ID(1e)+ ID(L)'a' ID(<)<"
    ),
    "counter and line": "#define L __LINE__\n#define T(x) x x\nL T(__COUNTER__) __COUNTER__ ID(\nL\n) XCAT(v, L)",
    "line directive": (
        '#line 50 "a\\\\b.c"\n__LINE__ __FILE__\n#define N 7\n#line N\n__LINE__\n# 3 "q/c.c" 1\n__FILE_NAME__'
    ),
    "splices": (
        '#def\\\nine a\\\nb 1\\\n2\nab +\\\n+ .\\\n.\\\n. "x\\\ny" /\\\n* c *\\\n/ d /\\\n/ e'
        " \\\n f\ng \\  \n h L\\\n'a'"
    ),
    "long spliced token": "a" * 100 + "\\\n" + "b" * 100 + ' "' + "c" * 100 + "\\\\\nn" + '"',
    "comments": "a/**/b /*/ */ c // d /*\ne /* // */ f '/*' \"//\"\n/* \n */ # /* \n */ define g 1\ng",
    "digraphs": "%:define d(a,b) %:a a %:%: b\nd(x,y) XS(<: :> <% %>)\n%:if 0\n%:else\n1\n%:endif",
    "numbers": "#define e 5\n#define x 6\n1e+e 0x1p-x 1.e.x 1..x 1+e .e 0xe+x",
    "skipped groups": (
        '#if 0\ndon\'t\n"/*"\n/*\n#endif\n*/ #bad\n#if 1/0\n#else\n#endif\na \\\n#endif\n#elif 1\nb\n#elif 1/0\n#endif'
    ),
    "elifdef": "#ifdef no\n#elifndef S\n1\n#elifdef S\n2\n#else\n3\n#endif",
    "defined": "#define D defined(S) && !defined no\n#if D && defined __has_include\ndefined\n#endif",
    "defined is no macro": "#ifndef defined\n1\n#endif\n#if defined defined\n2\n#endif",
    "saved macros": '#define a 1\n#pragma push_macro("a")\n#undef a\na\n_Pragma("pop_macro(\\"a\\")") a',
    "pragmas": '#define P(x) _Pragma(#x) b\n#define T(x) x x\na P(one "\\n") T(_Pragma("two"))\n#pragma three EMPTY',
    "dollars and empty directives": "#\n# /**/\n#define $a 1\n$a a$",
}


@pytest.mark.parametrize("name", CASES)
def test_same_tokens_as_gcc(name):
    source = PRELUDE + CASES[name] + "\n"
    assert split(text_of(source)) == split(gcc_text(source))


def test_strict_modes_have_trigraphs_and_keep_the_comma():
    source = '??=define r(...) q(0,##__VA_ARGS__) ??/\n ??( "??!"\nr()\n'
    assert split(text_of(source, gnu=False)) == split(gcc_text(source, "-std=c17"))
    assert expand('"??!"') == '"??!"'


def test_c23_digit_separators_and_truth():
    source = "#if 0\n1'000 /*\n#endif */\n#elif 1'0 == 0b1010 && true && !false && u8'a' == 97\n1'000\n#endif"
    assert expand(source, standard=2023) == "1'000"


def test_both_spellings_of_an_extended_identifier_are_one_name():
    assert expand("#define caf\\u00e9 1\ncafé caf\\U000000E9") == "1 1"


def test_random_macro_programs():
    rng = random.Random(2)

    def tokens(parameters, depth=0):
        parts = []
        for _ in range(rng.randint(0, 4)):
            choice = rng.choice(["A", "B", "F", "G", "n", "+", "call", "call", "group", *parameters])
            if choice in ("call", "group"):
                callee = rng.choice(["F", "G", "ID", "XS"]) if choice == "call" else ""
                choice = f"{callee}({tokens(parameters, depth + 1)})" if depth < 2 else "1"
            parts.append(choice)
        return " ".join(parts)

    source = PRELUDE
    for _ in range(150):
        source += "".join(f"#undef {name}\n#define {name} {tokens([])}\n" for name in "AB")
        source += "".join(f"#undef {name}\n#define {name}(x) {tokens(['x', 'x', '#x'])}\n" for name in "FG")
        source += f"{tokens([])} F({tokens([])}) ;\n"
    # Where spaces fall inside strings is compared by the cases above.
    assert "".join(text_of(source).split()) == "".join(gcc_text(source).split())


def test_random_conditions():
    rng = random.Random(3)
    atoms = ["0", "1", "2", "7u", "63", "64", "0x7fffffffffffffff", "0xffffffffffffffff", "'\\377'", "no", "010L"]
    operators = "* + - << >> < > <= >= == != & ^ | && ||".split()

    def expression(depth):
        if depth == 0:
            return rng.choice(["", "", "-", "~", "!"]) + rng.choice(atoms)
        a, b, c = (expression(depth - 1) for _ in range(3))
        return rng.choice(
            [f"{a} {rng.choice(operators)} {b}", f"({a}) {rng.choice('/%')} (({b}) | 1)", f"({a} ? {b} : {c})"]
        )

    source = ""
    for _ in range(200):
        value = expression(rng.randint(1, 3))
        for test in (f"({value}) < 0", f"({value}) & 1", f"({value}) >> 1 & 1", f"({value}) * 0 - 1 < 0"):
            source += f"#if {test}\n1\n#else\n0\n#endif\n"
    assert split(text_of(source)) == split(gcc_text(source))
