"""A side branch becomes a function of its own only where the call costs little."""

import re

import pytest

CALLS = "".join(f"g(n + {number}, p[{number}]);" for number in range(12))
SUMS = "".join(f"s = s * 3 + p[i + {number}];" for number in range(12))
CASES = {
    "a branch of calls goes": (f"{CALLS} if (n == 7) {{ {CALLS} }}", True),
    "a branch in a kernel stays": (f"for (int i = 0; i < n; i++) {{ {SUMS} if (p[i] == 7) {{ {SUMS} }} }}", False),
    "what a guard protects stays": (f"if (n < 0) return 1; {CALLS}", False),
}


@pytest.mark.parametrize("name", CASES)
def test_outlining(anycc, name):
    body, goes = CASES[name]
    source = f"void (*g)(int, int); int f(int n, int *p) {{ int s = 0; {body} return s; }}"
    text = anycc("-x", "c", "-", "-shared", "-nostdlib", "--emit", "ir", "-o", "-", stdin=source).stdout
    assert "@f(" in text
    assert bool(re.search(r"call @f\.part\.\d+", text)) == goes
