"""Random single loops over arrays of mixed types, most of which can run on vectors.

Floats stay small whole numbers or halves, so every conversion is defined. Integers may wrap, so gcc needs -fwrapv.
"""

import random

INTEGERS = ["int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t"]
FLOATS = ["float", "double"]

PRELUDE = """
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#define SIZE 400
#define FILL(array, value) for (int at = 0; at < SIZE; at++) array[at] = value
#define NOTE(array) for (size_t at = 0; at < sizeof array; at++) note(((unsigned char *)array)[at])
static uint64_t sum;
__attribute__((noinline)) static uint64_t note(uint64_t value) {
    sum = (sum ^ value) * 0x9e3779b97f4a7c15u + 1;
    return sum ^= sum >> 29;
}
"""


class VectorGenerator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.types = {}  # of the arrays

    def pick(self, *choices):
        return self.random.choice(choices)

    def element(self, kinds):
        names = [name for name, kind in self.types.items() if kind in kinds]
        if kinds is FLOATS:
            names = [name for name in names if name != "a"]
        return f"{self.pick(*names)}[i + {self.pick(0, 0, 0, 1, -1)}]" if names else "x"

    def integer(self, depth):
        if depth == 0:
            return self.pick(self.element(INTEGERS), self.element(INTEGERS), self.element(INTEGERS), "x", "200", "*w")
        a, b = self.integer(depth - 1), self.integer(self.random.randrange(depth))
        test = self.pick("<", "<=", ">", "==", "!=")
        return self.pick(
            f"({a} {self.pick(*'+-*&|^')} {b})",
            f"({a} {self.pick(*'+-*&|^')} {b})",
            f"({a} {self.pick('<<', '>>')} {self.pick(0, 1, 7, 31)})",
            f"({self.pick(*INTEGERS)}){a}",
            f"{self.pick('-', '~')}({a})",
            f"({a} {test} {b})",
            f"({a} {test} {b} ? {a} : {b})",
            f"abs((int){a})",
            f"(int){self.real(depth - 1)}",
            f"({self.real(0)} {test} {self.real(0)})",
        )

    def real(self, depth):
        if depth == 0:
            return self.pick(self.element(FLOATS), self.element(FLOATS), "1.5f", f"(float)(int8_t){self.integer(0)}")
        a, b = self.real(depth - 1), self.real(0)
        return self.pick(f"({a} {self.pick(*'+-*')} {b})", f"({a} < {b} ? {a} : {b})", f"(float)({a} / 2)")

    def statement(self, target):
        if target == "total":
            return f"total += {self.integer(self.pick(0, 1, 2))};"
        return f"{target}[i] = {self.real(1) if self.types[target] in FLOATS else self.integer(self.pick(0, 1, 2))};"

    def function(self, number):
        """`a` and `d` are written. `a` may overlap `b`, unless they hold floats, which could then outgrow an int."""
        first, other = self.pick(*INTEGERS, *FLOATS), self.pick(*INTEGERS, *FLOATS)
        self.types = {"a": first, "b": first, "c": self.pick(first, other), "d": self.pick(*INTEGERS)}
        targets = self.pick(["a"], ["a"], ["total"], ["a", "total"], ["a", "d"])
        arrays = "".join(
            f"static {kind} {name}[SIZE]; FILL({name}, {'(int)note(at) % 40 / 2.0' if kind in FLOATS else 'note(at)'});"
            for name, kind in self.types.items()
        )
        parameters = ", ".join(f"{kind} *{name}" for name, kind in self.types.items())
        place = "a + 1" if first in FLOATS else "round & 1 ? b + 2 + places[round % 5] : a + 1"
        return f"""
__attribute__((noinline)) static int64_t f{number}({parameters}, int x, int n, int *w) {{
    {self.pick("int", "int", "uint32_t", "int64_t")} total = 3;
    for (int i = 0; i < n; i++) {{ {" ".join(map(self.statement, targets))} }}
    return total;
}}
static void run{number}(void) {{
    static const int counts[] = {{0, 17, 33, 64, 129, 150, 199, 201}}, places[] = {{0, 1, -1, 9, 150}};
    for (int round = 0; round < 16; round++) {{
        {arrays}
        note(f{number}({place}, b + 2, c + 1, d + 1, round * 9 - 70, counts[round / 2], &round));
        NOTE(a); NOTE(b); NOTE(d);
    }}
    printf("%llx\\n", (unsigned long long)sum);
}}
"""

    def program(self, functions):
        runs = "".join(f"run{number}();" for number in range(functions))
        return PRELUDE + "".join(map(self.function, range(functions))) + f"int main(void) {{ {runs} }}\n"
