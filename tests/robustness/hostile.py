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
    "inclusion-tree": ('#if __INCLUDE_LEVEL__ < 60\n#include "main.c"\n#include "main.c"\n#endif\n', "inclusions"),
    "endless-header": ('#include "/dev/zero"\n', "device"),
    "endless-embed": ('char x[] = {\n#embed "/dev/zero"\n};', "device"),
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
        "parts",
    ),
    "doubling-type-comparison": (
        doubling(
            "typedef int t0, u0;",
            "typedef void (*t{new})(t{old}, t{old}); typedef void (*u{new})(u{old}, u{old});",
            "t60 f; u60 f; int f;",
        ),
        "parts",
    ),
    "huge-array": ("char x[1ULL << 62];", "too large"),
    "huge-matrix": ("int x[1 << 30][1 << 30][1 << 30];", "too large"),
    "huge-local": ("void f(void) { char x[1L << 40]; }", "too large"),
    "huge-literal": ("void *f(void) { return (char[1L << 40]){1}; }", "too large"),
    "huge-index": ("char x[] = {[1L << 40] = 1};", "bounds"),
    "huge-range": ("int x[5000][5000][20] = {[0 ... 4999][0 ... 4999][0 ... 19] = 1};", "ranges set"),
    "many-huge-images": ("".join(f"char x{n}[1 << 26] = {{[(1 << 26) - 1] = 1}};" for n in range(99)), "reach over"),
    "huge-range-of-stores": ("void f(int n) { int x[1 << 23] = {[0 ... (1 << 23) - 1] = n}; }", "ranges set"),
    "huge-alignment": ("_Alignas(1L << 40) int x;", "align"),
    "huge-vector": ("typedef char v __attribute__((vector_size(1L << 40)));", "vector"),
    "huge-number": (f"int x = {HUGE_NUMBER};", "too large"),
    "many-errors": ("int x = y;\n" * DEEP, "undeclared"),
    "zeros": ("\0" * DEEP + "\1", "stray|null|UTF"),
    "machine-code": ("\x7fELF\2\1\1" + "".join(chr(n * 37 % 128) for n in range(DEEP)), "stray|null|binary"),
}

EMPTY_TREE = doubling("struct s0 {};", "struct s{new} {{ struct s{old} a, b; }};", "")
UNION_TREE = doubling("union u0 { int a; };", "union u{new} {{ union u{old} a, b; }};", "")

# These are valid, and as cheap as they are short unless some stage unfolds them.
TRAPS = {
    "empty-struct-tree": EMPTY_TREE + "struct s60 x = {}, y; void f(void) { struct s60 z = {}; x = y = z; }",
    "elided-braces": EMPTY_TREE + "struct { struct s60 e; int n; } x = {1};",
    "union-tree": UNION_TREE + "union u60 x = {1}; union u60 f(union u60 y) { x = y; return x; }",
    "repeated-struct-tree": doubling(
        "typedef union { int a; } t0; typedef union { int a; } u0;",
        "typedef union {{ t{old} a, b; }} t{new}; typedef union {{ u{old} a, b; }} u{new};",
        "struct s { t60 a; }; struct s { t60 a; };",
    ),
    "call-tree": doubling(
        "volatile int v; static void f0(void) { v++; }",
        "static inline void f{new}(void) {{ f{old}(); f{old}(); }}",
        "void f(void) { f60(); }",
    ),
    "forced-call-tree": doubling(
        "volatile int v; static void f0(void) { v++; }",
        "static inline __attribute__((always_inline)) void f{new}(void) {{ f{old}(); f{old}(); }}",
        "void f(void) { f60(); }",
    ),
    "constant-tree": doubling("const int c0 = 1;", "const int c{new} = c{old} & c{old};", "int x = c60;"),
    "value-tree": doubling("int f(int x0) {", "int x{new} = (x{old} >> 1) | (x{old} << 8);", "return x60 & 255; }"),
    "nested-updates": "int f(int *p) { return " + "p[" * 60 + "0" + "] += 1" * 60 + "; }",
    "nested-defaults": "int f(int n) { return " + "(" * 60 + "n" + " ?: 1)" * 60 + "; }",
    "nested-builtins": "int f(int n) { return " + "__builtin_ffs(__builtin_abs(" * 60 + "n" + "))" * 60 + "; }",
    "nested-complex": "_Complex float f(_Complex float n) { return " + "(n * " * 60 + "n" + ")" * 60 + "; }",
    "nested-literals": "int f(int n) { return " + "(int){" * 60 + "n" + "}" * 60 + "; }",
    "nested-sizeof": "int f(int n) { return " + "sizeof(int[" * 60 + "n" + "])" * 60 + "; }",
    "nested-declarators": "int " + "(*" * 60 + "f" + ")(void)" * 60 + ";",
    "large-zeros": "char x[1 << 30]; const char y[1 << 29] = {1}; char f(int n) { return x[n] + y[n]; }",
    "large-local": "int f(int n) { char x[1 << 30] = {1}; return x[n]; }",
    "large-struct-copy": "struct s { char a[1 << 29]; } x, y; void f(void) { x = y; }",
    "empty-elements": "struct {} x[1L << 40] = {[5] = {}};",
    "wide-case-range": "int f(long n) { switch (n) { case 1 ... 1L << 60: return 1; } return 0; }",
    "long-fraction": f"double x = 0.{HUGE_NUMBER}, y = {HUGE_NUMBER}e-1000000, z = 1e-{HUGE_NUMBER};",
    "long-name": f"int x{HUGE_NUMBER};",
    "many-splices": "int x" + "\\\n" * DEEP + ";",
    "many-strings": "char x[] = " + '"a" ' * DEEP + ";",
    "many-warnings-on-a-line": "char x[] = {" + "1000, " * DEEP + "};",
    "many-parameters": "int f(" + "".join(f"int p{n}, " for n in range(60_000)) + "...);",
}


def in_main(body):
    return f"struct s {{ struct s *next; }} s = {{&s}}; int id(int n) {{ return n; }} int main(int n) {{ {body} }}"


# These come close to a limit, so every stage must have the stack for them. Each ends with status 1.
NEAR_LIMITS = {
    "parentheses": in_main("return " + "(n * " * 500 + "n" + ")" * 500 + ";"),
    "calls": in_main("return " + "id(" * 1000 + "n" + ")" * 1000 + ";"),
    "conditionals": in_main("return " + "n > 5 ? id(7) : " * 1000 + "n;"),
    "logic": in_main("return " + "(id(n) && (!n || " * 250 + "n" + "))" * 250 + ";"),
    "loops": in_main("for (int i = 0; i < n; i++) " * 1000 + "id(n); return n;"),
    "switches": in_main("switch (n) default: " * 500 + "return n;"),
    "statement-expressions": in_main("return " + "({ " * 300 + "n" + "; })" * 300 + ";"),
    "members": in_main("return s.next" + "->next" * 1400 + " == &s;"),
    "dimensions": in_main("int x" + "[1]" * 1000 + " = {n}; return x" + "[0]" * 1000 + ";"),
    "structs": in_main("struct { " * 500 + "int a; " + "}; " * 499 + "} x = {n}, y = x; return y.a;"),
    "macro-arguments": "#define m(x) x\n" + in_main("return " + "m(" * 990 + "n" + ")" * 990 + ";"),
}

PYTHON_SOURCES = {
    "parentheses": ("x = " + "(" * DEEP + "1" + ")" * DEEP, "too deep"),
    "prefixes": ("x = " + "-" * DEEP + "1", "nest|deep|chain"),
    "lambdas": ("x = " + "lambda: " * DEEP + "1", "nest|deep|chain"),
    "attributes": ("x = 1\nx" + ".real" * DEEP, "nest|deep|chain"),
    "sum": ("x = 1" + " + 1" * DEEP, "nest|deep|chain"),
    "indentation": ("".join(" " * n + "if True:\n" for n in range(2000)) + " " * 2000 + "pass", "nest"),
    "doubling-tuple": (doubling("x0 = 1\n", "x{new} = (x{old}, x{old})\n", ""), "tuple|large"),
    "doubling-alias": (doubling("T0 = int\n", "T{new} = dict[T{old}, T{old}]\n", "x: T60 = {}"), "type|key"),
    "huge-number": (f"x = {HUGE_NUMBER}", "64 bits|large"),
}
