"""Sources made to exhaust the compiler: each with a pattern for the error that it must get."""

DEEP = 200_000
HUGE_NUMBER = "9" * 1_000_000


def doubling(first, step, last):
    return first + "".join(step.format(old=n, new=n + 1) for n in range(60)) + last


C_SOURCES = {
    "parentheses": ("int x = " + "(" * DEEP + "1" + ")" * DEEP + ";", "nest"),
    "unclosed-brackets": ("int x = a" + "[a" * DEEP, "nest"),
    "blocks": ("void f(void) " + "{" * DEEP + "}" * DEEP, "nest"),
    "statement-expressions": ("int f(void) { return " + "({" * DEEP, "nest"),
    "attribute-brackets": ("int x __attribute__((aligned" + "(" * DEEP, "nest"),
    "typeof": ("typeof(" * DEEP, "nest"),
    "sizeof": ("int x = " + "sizeof " * DEEP + "1;", "nest"),
    "generic": ("int x = " + "_Generic(1, default: " * DEEP, "nest"),
    "parameters": ("void f(" * DEEP, "nest"),
    "alignas": ("_Alignas(" * DEEP, "nest"),
    "atomic": ("_Atomic(" * DEEP, "nest"),
    "condition": ("#if " + "(" * DEEP + "\n#endif\n", "nested"),
    "macro-arguments": ("#define f(x) x\nint x = " + "f(" * DEEP + "1" + ")" * DEEP + ";", "nested|too large"),
    "self-inclusion": ('#include "main.c"\n#include "main.c"\n', "#include nested"),
    "inclusion-tree": ('#if __INCLUDE_LEVEL__ < 60\n#include "main.c"\n#include "main.c"\n#endif\n', "files"),
    "endless-header": ('#include "/dev/zero"\n', "large|regular"),
    "endless-embed": ('char x[] = {\n#embed "/dev/zero"\n};', "large|regular|#embed"),
    "doubling-nothing": (doubling("#define m0\n", "#define m{new} m{old} m{old}\n", "m60"), "too large"),
    "doubling-sum": (doubling("#define m0 +1\n", "#define m{new} m{old} m{old}\n", "int x = m60;"), "too large"),
    "doubling-statements": (
        doubling("#define m0 n++;\n", "#define m{new} m{old} m{old}\n", "void f(int n) { m60 }"),
        "too large",
    ),
    "doubling-arguments": ("#define d(x) x x\n" + "d(" * 60 + "1" + ")" * 60, "too large"),
    "doubling-paste": ("#define c(x) x ## x\n#define d(x) c(x)\n" + "d(" * 60 + "a" + ")" * 60, "too large"),
    "doubling-struct": (
        doubling("struct s0 { long a; };", "struct s{new} {{ struct s{old} a, b; }};", "struct s60 x;"),
        "too large",
    ),
    "doubling-type-name": (
        doubling("typedef int t0;", "typedef void (*t{new})(t{old}, t{old});", "t60 f; double x = f;"),
        "incompatible",
    ),
    "doubling-type-comparison": (
        doubling(
            "typedef int t0, u0;",
            "typedef void (*t{new})(t{old}, t{old}); typedef void (*u{new})(u{old}, u{old});",
            "t60 f; u60 f; int f;",
        ),
        "conflicting",
    ),
    "huge-array": ("char x[1ULL << 62];", "too large"),
    "huge-matrix": ("int x[1 << 30][1 << 30][1 << 30];", "too large"),
    "huge-local": ("void f(void) { char x[1L << 40]; }", "too large"),
    "huge-literal": ("void *f(void) { return (char[1L << 40]){1}; }", "too large"),
    "huge-index": ("char x[] = {[1L << 40] = 1};", "too large|bounds|into its object"),
    "huge-range": ("int x[5000][5000][20] = {[0 ... 4999][0 ... 4999][0 ... 19] = 1};", "ranges set"),
    "huge-alignment": ("_Alignas(1L << 40) int x;", "align"),
    "huge-vector": ("typedef char v __attribute__((vector_size(1L << 40)));", "vector"),
    "huge-number": (f"int x = {HUGE_NUMBER};", "too large"),
    "many-errors": ("int x = y;\n" * DEEP, "undeclared"),
    "zeros": ("\0" * DEEP + "\1", "stray|null|UTF"),
    "machine-code": ("\x7fELF\2\1\1" + "".join(chr(n * 37 % 128) for n in range(DEEP)), "stray|null|binary"),
}

PYTHON_SOURCES = {
    "parentheses": ("x = " + "(" * DEEP + "1" + ")" * DEEP, "nest"),
    "prefixes": ("x = " + "-" * DEEP + "1", "nest|deep|chain"),
    "lambdas": ("x = " + "lambda: " * DEEP + "1", "nest|deep|chain"),
    "attributes": ("x = 1\nx" + ".real" * DEEP, "nest|deep|chain"),
    "sum": ("x = 1" + " + 1" * DEEP, "nest|deep|chain"),
    "indentation": ("".join(" " * n + "if True:\n" for n in range(2000)) + " " * 2000 + "pass", "nest"),
    "doubling-tuple": (doubling("x0 = 1\n", "x{new} = (x{old}, x{old})\n", ""), "tuple|large"),
    "doubling-alias": (doubling("T0 = int\n", "T{new} = dict[T{old}, T{old}]\n", "x: T60 = {}"), "type|key"),
    "huge-number": (f"x = {HUGE_NUMBER}", "64 bits|large"),
}
