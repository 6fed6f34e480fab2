"""Which methods the JIT is asked to optimise at their first call, and which are fit for changing over in a loop."""

import dnfile
import pytest

AGGRESSIVE_OPTIMISATION = 0x200
CLEARS_LOCALS = 0x10

SOURCE = """#include <stdio.h>
__attribute__((noinline)) static int inner(int *p, int n) { int s = 1; while (n--) s *= p[n]; return s; }
__attribute__((noinline)) static void once(int *p, int n) {
    for (int i = 1; i < n; i++)
        p[i] = p[i - 1] * 3;
}
int main(int argc, char **argv) {
    static int numbers[99];
    int *p = argc > 1 ? numbers : 0, total = 0;
    once(p, 90 + argc);
    for (int i = 0; i < argc * 99; i++)
        for (int j = 0; j < argc; j++) total += inner(p, i);
    printf("%d", total);
}
"""


@pytest.mark.parametrize(("flags", "expected"), [([], {"once"}), (["-g"], set())])
def test_only_a_seldom_called_loop_is_optimised_at_once(anycc, flags, expected):
    image = dnfile.dnPE(anycc.build(anycc.write("main.c", SOURCE), *flags, output="main.dll").path)
    methods = image.net.mdtables.MethodDef
    marked = {str(method.Name) for method in methods if method.struct.ImplFlags & AGGRESSIVE_OPTIMISATION}
    assert marked & {"main", "once", "inner"} == expected


def test_a_fault_in_such_a_loop_names_its_line(anycc):
    result = anycc.build(anycc.write("main.c", SOURCE), "-g", output="main.dll").run(status=None)
    assert "main.c:line 5" in result.stderr


@pytest.mark.parametrize(("array", "expected"), [(4, True), (4000, False)])
def test_a_loop_clears_its_locals_unless_they_are_large(anycc, array, expected):
    source = f"""#include <stdio.h>
    __attribute__((noinline)) void echo(void) {{ char line[{array}]; while (fgets(line, {array}, stdin)) puts(line); }}
    int main(void) {{ echo(); }}"""
    image = dnfile.dnPE(anycc.build(anycc.write("main.c", source), output="main.dll").path)
    (method,) = (method for method in image.net.mdtables.MethodDef if str(method.Name) == "echo")
    assert bool(image.get_data(method.Rva, 1)[0] & CLEARS_LOCALS) == expected
