"""Rare kinds of declaration pass through an object file into a library's API."""

import pytest

from tests.cil.csharp import build_csharp

SOURCE = """
#include <stdarg.h>
#include <stddef.h>
enum declared; enum declared *to_declared; enum declared (*takes_declared)(enum declared);
struct opaque *opaque;
enum truth : bool { NO, YES } truth; enum letter : char { A = 'a' } letter; enum wide { FAR = 1LL << 30 } far;
enum __attribute__((packed)) tiny { TINY } tiny; _Atomic enum wide shared;
_BitInt(7) seven; unsigned _BitInt(33) many; nullptr_t nothing; long double real; _Complex int gaussian;
int lanes __attribute__((vector_size(256)));
struct fields { bool flag : 1; enum truth answer : 1; int : 0; int rest[]; } *fields;
struct __attribute__((aligned(1 << 20))) aligned { int a; } *aligned; struct empty {} empty;
int (*unprototyped)(); int tentative[];
void variable(int n, int rows[n][n], int callback(void), va_list list, ...) {}
#define IMAGINARY 2i
#define NO_HANDLER ((void (*)(int))0)
#define CHOSEN ((enum wide)3)
int answer(enum declared *unused) { return 42; }
"""


@pytest.mark.parametrize(("arch", "pointer"), [("wide", "Anycc.Runtime.CPtr<uint>"), ("dynamic", "uint*")])
def test_odd_declarations(anycc, arch, pointer):
    anycc("-c", "-w", "-std=gnu23", "--arch", arch, anycc.write("odd.c", SOURCE))
    anycc.build("-shared", "--arch", arch, "odd.o", output="Odd.dll")
    source = anycc.write("Host.cs", f"unsafe {{ System.Console.Write(Odd.Api.answer(default({pointer}))); }}")
    host = build_csharp(source, anycc.folder / "Host.dll", "-unsafe", libraries=["Odd.dll", "Anycc.Runtime.dll"])
    assert host.run().stdout == "42"
