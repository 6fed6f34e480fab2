"""Each pass does its job on the smallest program that needs it."""

import re

import pytest

# Source, what the IR of `f` must hold, and what it must not.
CASES = {
    "structs are split": (
        "struct P { int x, y; }; int f(int a) { struct P p = {a, 2}, q = p; return q.x + q.y; }",
        "add %0, 2",
        "slot|load|store|copy",
    ),
    "unions are split": (
        "unsigned f(float x) { union { float f; unsigned u; } v = {x}; return v.u; }",
        "bitcast",
        "slot",
    ),
    "constants pass branches": ("int f(void) { int x = 1; if (x > 2) x = 7; return x * 5; }", "return 5", "branch"),
    "values are shared": ("int f(int a, int b) { return (a * b) ^ (b * a); }", "return 0", "mul"),
    "a branch settles a test": ("int f(int a) { if (a < 5) return a >= 5; return 0; }", "return 0", "sle"),
    "a store feeds a load": ("int f(int *p) { p[0] = 3; p[1] = 4; return p[0]; }", "return 3", "load"),
    "an alias keeps a load": ("int f(int *p, float *q) { *p = 3; *q = 4; return *p; }", "load", "return 3"),
    "volatile is kept": ("int f(volatile int *p) { *p = 3; return *p; }", "load volatile", "return 3"),
    "a dead store goes": ("void f(int *p) { *p = 3; *p = 4; }", "store i32 .*, 4", ", 3"),
    "bytes are joined": (
        "int f(unsigned char *p) { return p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }",
        "bswap",
        "u8",
    ),
    "a variable rotation is found": (
        "void f(unsigned long *p, int n) { *p = *p >> n | *p << (64 - n); }",
        "rotl",
        "shr",
    ),
    "a rotation in a wider type is found": (
        "void f(unsigned long *p) { *p = (*p << 5 | (*p & 0xffffffff) >> 27) & 0xffffffff; }",
        "i32 rotl",
        "shr",
    ),
    "a returned rotation stays one": ("unsigned f(unsigned x) { return (x << 5 | x >> 27) + 1; }", "rotl", "shr"),
    "the carried value is added last": (
        "int f(int *p, int n) { int s = 0; do s = (s + p[n] + p[2 * n] + 7) * s; while (--n); return s; }",
        r"add %\d+, 7\n.*add.*\n.*add.*\n.*mul",
        r"add %\d+, 7\n.*mul",
    ),
    "a flag is threaded": (
        "static int get(int *p, int *out) { if (!p) return 0; *out = *p; return 1; }"
        "int f(int *p) { int v; return get(p, &v) ? v : -1; }",
        "load",
        "call|slot|phi .*: 1",
    ),
    "a dense switch is a table": (
        "int g; void f(int a) {"
        "switch (a) { case 20: g++; case 21: g *= 3; case 22: g--; case 23: g ^= 5; case 24: g *= g; } }",
        "switch .* 4: ",
        "24: ",
    ),
    "a sparse switch is tests": (
        "int g; void f(long a) { switch (a) { case 1: g++; case 1000: g *= 3; case 1L << 40: g--; } }",
        "eq",
        "switch",
    ),
    "a constant loop is unrolled": (
        "int f(int a) { int t[4]; for (int i = 0; i < 4; i++) t[i] = a << i; return t[1] + t[3]; }",
        "shl %0, 3",
        "slot|phi",
    ),
    "a row's address is hoisted": (
        "int f(int (*m)[99], int r) { int s = 1; for (int i = 1; i < 99; i++) s *= m[r][i - 1]; return s; }",
        r"i64 phi[^}]*load i32 .%\d+-4",
        "phi[^}]*sext",
    ),
    "the last round's store is carried": (
        "void f(int *p, int n) { for (int i = 1; i <= n; i++) p[i] = p[i - 1] * 3; }",
        "store",
        "phi[^}]*load",
    ),
    "a record keeps its branch": (
        "int f(int *p, int n) { int m = 0; while (n--) if (p[n] > m) m = p[n]; return m; }",
        "branch",
        "select",
    ),
    "a fill loop gets a short cut": ("void f(int *p, int n) { while (n--) *p++ = 0; }", "fill", "vector"),
    "a map gets a vector routine": (
        "void f(float *p, int n) { for (int i = 0; i < n; i++) p[i] *= 2; }",
        "vector",
        "fill",
    ),
    "a sum of narrow elements gets one too": (
        "long f(short *p, int n) { long s = 0; for (int i = 0; i < n; i++) s += p[i] * p[i]; return s; }",
        "vector",
        "fill",
    ),
    "tail recursion is a loop": ("long f(long a, long b) { return b ? f(b, a % b) : a; }", "phi", "call"),
    "a sum around it is carried": ("long f(long n) { return n ? n * n + f(n - 1) : 0; }", "phi", "call"),
    "a switch of constants is a table": (
        "int f(int x) { switch (x) { case 1: return 5; case 2: return 9; case 4: return 7; } return 0; }",
        "load",
        "eq",
    ),
    "a literal is copied whole": (
        '#include <string.h>\nvoid f(char *p) { strcpy(p, "abc"); }',
        "store unaligned i32",
        "call",
    ),
    "an update through a row pointer is forwarded": (
        "void f(double **c, double *a, int n) { for (int k = 0; k < n; k++) c[1][2] += a[k]; }",
        "f64 phi",
        "call",
    ),
    "recursion with a frame stays": (
        "int f(int *p, int n) { int x = *p + 1; return n ? f(&x, n - 1) : x; }",
        "call @f",
        "phi.*%0",
    ),
    "a square is a product": ("#include <math.h>\ndouble f(double x) { return pow(x, 2); }", "fmul", "call"),
    "neighbouring bit-fields share an access": (
        "struct S { unsigned a : 3, b : 9; }; void f(struct S *p) { p->a++; p->b++; }",
        "store i32",
        r"(?s)store.*store|load.*load",
    ),
    "a pure call leaves a loop's test": (
        "__attribute__((noinline)) static int size(char *s) { return s[0] * s[1]; }"
        "int f(char *s) { int t = 0; for (int i = 0; i < size(s); i++) t ^= s[i] / 3; return t; }",
        r"(?s)call @size.*phi",
        r"(?s)phi.*call @size",
    ),
    "so does strlen": (
        "#include <string.h>\nint f(char *s) { int t = 0; for (int i = 0; i < strlen(s); i++) t ^= s[i]; return t; }",
        r"(?s)call.*load i8",
        r"(?s)load i8.*call",
    ),
    "a global is not read back in a loop": (
        "double t; void f(int n) { do if (n % 3) t *= n; while (--n); }",
        r"f64 phi",
        r"(?s)phi.*load",
    ),
}


def body_of_f(anycc, *sources):
    files = [anycc.write(f"unit{index}.c", text) for index, text in enumerate(sources)]
    text = anycc(*files, "-w", "--verify", "-shared", "--emit", "ir", "-o", "-").stdout
    return re.search(r"^global @f\(.*?^}", text, re.DOTALL | re.MULTILINE)[0]


@pytest.mark.parametrize("name", CASES)
def test_pass(anycc, name):
    source, wanted, unwanted = CASES[name]
    body = body_of_f(anycc, source)
    assert re.search(wanted, body), body
    assert not re.search(unwanted, body), body


def test_inlining_crosses_files(anycc):
    body = body_of_f(anycc, "int twice(int); int f(void) { return twice(21); }", "int twice(int x) { return x + x; }")
    assert "return 42" in body
