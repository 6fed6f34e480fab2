"""A function with thousands of live values, phis and slots still computes the right thing once it is cut up."""

COUNT = 1500
TYPES = ["unsigned", "unsigned long long", "double", "unsigned char"]


def each(line):
    return "\n".join(line.format(n=n, m=(n + 1) % COUNT, type=TYPES[n % len(TYPES)]) for n in range(COUNT))


def test_crowds(anycc, gcc):
    text = f"""#include <stdio.h>
        volatile unsigned seed = 3;
        void *volatile escaped;
        int main(void) {{
            unsigned long long sum = 0;
            {each("{type} far{n} = seed + {n}; if (seed == {n}) far{n} = 7;")}
            {each("{type} slot{n} = seed * {n}; escaped = &slot{n};")}
            {each("unsigned phi{n} = {n};")}
            for (unsigned turn = 0; turn < seed; turn++) {{
                {each("phi{n} = phi{m};")}
                {each("slot{n} += turn;")}
            }}
            {each("sum = sum * 31 + (unsigned)far{n} + (unsigned)slot{n} * phi{n};")}
            printf("%llu", sum);
        }}
    """
    assert anycc.run_source(text, "--verify").stdout == gcc.run_source(text).stdout
