"""In a loop, floats change width through routines of their own, which must round as C does."""

import pytest

SOURCE = r"""
#include <stdio.h>
#include <string.h>
volatile double values[] = {
    0, -0.0, 1.5, 0.1, 0x1.000001p0, 0x1.000003p0, 1e-40, 1e-60, 3.5e38, -1e300, 1 / 0.0, __builtin_nan("0x123"),
};
volatile int count = sizeof values / sizeof *values;
int main(void) {
    for (int i = 0; i < count; i++) {
        volatile float narrow = values[i];
        double wide = narrow;
        unsigned long long bits;
        memcpy(&bits, &wide, sizeof bits);
        printf("%llx\n", bits);
    }
}
"""


@pytest.mark.parametrize("tiered", ["0", "1"])
def test_there_and_back(same_as_gcc, tiered):
    same_as_gcc(SOURCE, env={"DOTNET_TieredCompilation": tiered})
