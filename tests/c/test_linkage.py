"""What one translation unit's declarations mean to another."""

import pytest

PROGRAMS = {
    "default symbol version": (
        """__asm__(".symver f_old,f@V1"); __asm__(".symver f_new, f@@V2");
           int f_old(void) { return 1; } int f_new(void) { return 42; }""",
        "int f(void); int main(void) { return f(); }",
    ),
    "weak pragma": (
        "#pragma weak f = g\n#pragma weak h\nint g(void) { return 40; } int h(void) { return 1; }",
        "int f(void); int h(void) { return 2; } int main(void) { return f() + h(); }",
    ),
    "weak reference": (
        "int present(void) { return 42; }",
        """static int f(void) __attribute__((weakref("present"))), g(void) __attribute__((weakref("absent")));
           int main(void) { return g ? g() : f(); }""",
    ),
    "weak constant": (
        "const int limit = 42;",
        "__attribute__((weak)) const int limit = 1; int main(void) { return limit; }",
    ),
    "inline definition": (
        "inline int f(void) { return 21; } extern int f(void); int (*pointer)(void) = f;",
        """inline int f(void) { return 21; } extern int (*pointer)(void);
           int main(void) { return f() << (pointer == f); }""",
    ),
    "gnu inline": (
        "__attribute__((gnu_inline)) inline int f(void) { return 42; }",
        """__attribute__((gnu_inline)) extern inline int f(void) { return 42; }
           int (*volatile pointer)(void) = f; int main(void) { return pointer(); }""",
    ),
    "common variable": (
        "int shared __attribute__((common)); void set(void) { shared = 42; }",
        "int shared __attribute__((common)); void set(void); int main(void) { set(); return shared; }",
    ),
    "call without a prototype": (
        "double scale(narrow, real) char narrow; float real; { return narrow * real; }",
        "double scale(); int main(void) { return scale(28, 1.5f); }",
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_two_units(anycc, name):
    first, second = PROGRAMS[name]
    anycc.build(anycc.write("first.c", first), anycc.write("second.c", second)).run(status=42)
