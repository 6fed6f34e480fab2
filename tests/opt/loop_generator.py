"""Random loop nests over arrays, for unrolling, address sums, recurrences and vector routines.

Counters may wrap, so gcc needs -fwrapv. Every index stays within a few hundred elements of an array's middle.
"""

import random

ELEMENTS = ["int32_t", "int32_t", "uint32_t", "int64_t", "uint8_t", "int16_t"]
ORIGINS = ["0", "0", "0", "0", "1", "-3", "base", "2147483640", "-2147483643"]
COUNTS = [1, 2, 3, 4, 5, 8, 9, 16, 17, 33, 70, "n", "n", "(n & 7)"]

PRELUDE = """
#include <stdint.h>
#include <stdio.h>
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) >= (b) ? (a) : (b))
#define SIZE 4096
static const uint8_t order[8] = {3, 1, 4, 7, 5, 0, 2, 6};
static uint64_t sum;
static void note(uint64_t value) { sum = (sum ^ value) * 0x100000001b3u + 1; }
"""


class LoopGenerator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = []  # each as its distance from where it began

    def pick(self, *choices):
        return self.random.choice(choices)

    def index(self):
        inner, any_one = self.counters[-1], self.pick(*self.counters)
        offset = self.pick(0, 0, 1, -1, -1, 2, -2)
        form = self.pick(inner, inner, inner, inner, f"{any_one} * 5 + {inner}", f"n - {inner}", f"{inner} * 2")
        return f"{form} + {offset}"

    def place(self):
        small = self.pick(f"({self.index()}) & 7", f"order[{self.pick(*self.counters)} & 7]")
        array = f"{self.pick('p', 'p', 'q', 'rows[1]', '(g + SIZE / 2)')}[{self.index()}]"
        return self.pick(array, array, array, array, f"local[{small}]", "p[3]", "q[40]", "x", "y")

    def value(self, depth):
        if depth == 0:
            return self.pick(self.place(), self.place(), self.place(), self.pick(*self.counters), "7")
        a, b = self.value(depth - 1), self.value(self.random.randrange(depth))
        extreme = self.pick("MIN", "MAX")
        return self.pick(
            f"({a} {self.pick(*'++-*^&')} {b})",
            f"({a} {self.pick(*'++-*^&')} {b})",
            f"{extreme}({a}, {b})",
            f"({a} {self.pick('/', '%')} 3)",
        )

    def statement(self, depth):
        inner, extreme = self.counters[-1], self.pick("MIN", "MAX")
        step = self.pick(1, 1, -1, 2)
        chain = f"T a = p[{inner} - {step}] + 1, b = {self.value(0)}, c = {self.value(0)}; a = {extreme}(a, b);"
        return self.pick(
            f"{self.place()} {self.pick('=', '+=', '^=')} {self.value(self.random.randrange(3))};",
            f"{self.place()} {self.pick('=', '+=', '^=')} {self.value(self.random.randrange(3))};",
            f"p[{inner}] = p[{inner} - {step}] + {self.value(0)};",
            f"{{ {chain} p[{inner}] = {self.pick(extreme, extreme, 'MIN')}(c, a); }}",
            f"{{ T a = {self.value(0)}; if (a {self.pick('<', '>')} x) x = a, y = {self.value(0)}; }}",
            f"if ({self.value(1)} & 1) {self.place()} = {self.value(1)};",
            f"if (({self.value(0)} & 15) == 3) {self.pick('break', 'continue', 'goto done')};",
            self.loop(depth - 1) if depth > 0 else f"x += {self.value(1)};",
            self.loop(depth - 1) if depth > 0 else f"y ^= {self.value(1)};",
        )

    def loop(self, depth):
        i, origin, count = f"i{depth}", self.pick(*ORIGINS), self.pick(*COUNTS)
        step = self.pick(1, 1, 1, 2, 3)
        # Past the greatest int only a test for equality still ends the loop.
        near_limit = len(origin) > 3
        head = self.pick(
            f"{i} = {origin}; {i} != {origin} + {count}; {i}++",
            f"{i} = {origin}; {i} < {origin} + {count}; {i} += {1 if near_limit else step}",
            f"{i} = {origin}; {i} {'<' if near_limit else '<='} {origin} + {count}; {i}++",
            f"{i} = {origin} + {count}; {i} {'>' if near_limit else '>='} {origin}; {i} -= {1 if near_limit else step}",
        )
        self.counters.append(f"({i} - {origin})")
        body = " ".join(self.statement(depth) for _ in range(self.pick(1, 1, 1, 2, 3)))
        self.counters.pop()
        return f"for ({'int' if near_limit else self.pick('int', 'int', 'long')} {head}) {{ {body} }}\n"

    def function(self, number):
        return f"""
#define T {self.pick(*ELEMENTS)}
#define g g{number}
static T g[SIZE];
__attribute__((noinline)) static void f{number}(T *p, T *q, T **rows, int n, int base) {{
    T x = 5, y = n, local[8] = {{1, 2, 3}};
    {self.loop(self.pick(0, 1, 2))}{self.loop(0)}
    done: note(x); note(y); note(local[0] + local[1] + local[2] + local[3] + local[4] + local[5] + local[6] + local[7]);
}}
static void run{number}(void) {{
    static const int bases[] = {{0, 2147483647 - 9, 11, -2147483647 - 1}}, apart[] = {{700, 0, 1, -1}};
    for (int round = 0; round < 8; round++) {{
        for (int at = 0; at < SIZE; at++) g[at] = (at + sum) * 2654435761u >> 9;
        T *p = g + SIZE / 2, *q = p + apart[round / 2];
        f{number}(p, q, (T *[]){{p, q}}, round * 11, bases[round % 4]);
        for (int at = 0; at < SIZE; at++) note(g[at]);
    }}
    printf("%llx\\n", (unsigned long long)sum);
}}
#undef T
#undef g
"""

    def program(self, functions):
        runs = "".join(f"run{number}();" for number in range(functions))
        return PRELUDE + "".join(map(self.function, range(functions))) + f"int main(void) {{ {runs} }}\n"
