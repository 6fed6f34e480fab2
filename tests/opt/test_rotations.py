"""Tests of rotations give C's result in code that the JIT optimises."""

import pytest

TESTS = [
    "R",
    "!R",
    "R != 0",
    "R > 0",
    "R >= 1",
    "R < 1",
    "R <= 0",
    "R | 0u >> n",
    "R + 5 == 5",
    "R + (U)(n - 5)",
    "n == 5 && R ^ (U)(n - 5)",
    "is_zero(R)",
    "(S)R < 0",
    "(S)R > 0",
    "(S)R <= 0",
]
ROTATIONS = ["(x << 19 | x >> (N - 19))", "(x << 19 ^ x >> (N - 19))", "(x << n | x >> (N - n))", "rotate(x)"]


def source(bits):
    checks = [test.replace("R", rotation) for test in TESTS for rotation in ROTATIONS]
    # The comparison of `gate` leaves flags behind that are the opposite of the rotation's.
    functions = [
        f"__attribute__((noinline)) void f{index}(U x, int n, int gate) {{ if (gate >= 0) if ({check}) putchar('y'); }}"
        for index, check in enumerate(checks)
    ]
    calls = [f"f{index}(values[i], 5, !!values[i] ^ 1); putchar('.');" for index in range(len(checks))]
    return f"""#include <stdint.h>
#include <stdio.h>
#define N {bits}
typedef uint{bits}_t U;
typedef int{bits}_t S;
static U rotate(U x) {{ return x << 7 | x >> (N - 7); }}
static int is_zero(U x) {{ return x == 0; }}
{" ".join(functions)}
volatile U values[] = {{0, 1, (U)-1, (U)1 << (N - 20)}};
int main(void) {{ for (int i = 0; i < 4; i++) {{ {" ".join(calls)} }} }}
"""


CANCELLING = """#include <stdio.h>
unsigned narrow;
unsigned long wide;
__attribute__((noinline)) void shift(unsigned x, int n) {
    narrow = x << (n & 31) ^ x >> ((32 - n) & 31);
    wide = 7ul >> (n & 63) ^ 7ul << (-n & 63);
}
int main(void) { for (int n = 0; n <= 64; n += 16) shift(5, n), printf("%x %lx\\n", narrow, wide); }
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_shifts_by_zero_cancel_under_xor(same_as_gcc, level):
    same_as_gcc(CANCELLING, level, env={"DOTNET_TieredCompilation": "0"})


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("bits", [32, 64])
def test_against_zero(same_as_gcc, bits, level):
    same_as_gcc(source(bits), level, env={"DOTNET_TieredCompilation": "0"})
