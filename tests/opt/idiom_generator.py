"""Random small expressions that reuse their operands, as the idioms that compilers look for do, and near misses."""

import random

from tests.opt.generator import COMPARISONS, TYPES

EDGES = [0, 1, -1, 2, 7, 8, 31, 32, 33, 63, 64, 127, 128, 255, 256, 0x7FFF, 0x8000, 0xFFFF, 0x7FFFFFFF, 0x80000000]
EDGES += [0xFFFFFFFF, 1 << 32, (1 << 63) - 1, -128, -129, -0x8000, -0x80000000, 0x0123456789ABCDEF]

# A and B are operands, K a constant, T a type, and U and S the types of width W.
# Each | stands for any joining operator, and each @ for any comparison.
IDIOMS = [
    "(U)A | -(U)A",
    "(U)A | ((U)A - 1)",
    "(U)A | ((U)A + 1)",
    "~(U)A | (U)B",
    "(U)A | ((U)1 << (B & (W - 1)))",
    "(U)A | ~((U)1 << (B & (W - 1)))",
    "(U)A | (((U)1 << (B & (W - 1))) - 1)",
    "((U)A >> (B & (W - 1))) | 1",
    "((U)A << (B & (W - 1))) | ((U)A >> (-(U)B & (W - 1)))",
    "((U)A >> (B & (W - 1))) | ((U)A << ((W - (U)B) & (W - 1)))",
    "((U)A << (K & (W - 1))) | ((U)A >> (-(U)K & (W - 1)))",
    "((U)A << (K & (W - 1))) | ((S)A >> (-(U)K & (W - 1)))",
    "(U)((S)A >> (W - 1)) | (U)A",
    "((U)A | (U)K) | (U)B",
    "((U)A | (U)B) | (U)B",
    "((U)A | (U)B) | ((U)A | (U)K)",
    "(U)A * (U)K",
    "(U)A / ((U)K ?: 3)",
    "(U)A % ((U)K ?: 3)",
    "(S)A / ((S)K < -1 ? (S)K : (S)K > 0 ? (S)K : 3)",
    "(S)A % ((S)K < -1 ? (S)K : (S)K > 0 ? (S)K : 3)",
    "(S)A >> (K & (W - 1))",
    "(U)A >> (K & (W - 1))",
    "(U)A << (K & (W - 1))",
    "(T)A",
    "A @ B",
    "A @ K",
    "(T)A @ (T)K",
    "(A @ K) | (A @ B)",
    "A @ K && A @ 0",
    "A @ B ? A : B",
    "A @ K ? K : A",
    "A @ 0 ? -(U)A : (U)A",
    "A @ B ? (U)A + 1 : (U)A",
    "A ? __builtin_ctzll(A) : 64",
    "(uint32_t)A ? __builtin_clz(A) : 32",
    "__builtin_popcountll((U)A)",
    "__builtin_bswap16(A)",
    "__builtin_bswap32(A)",
]
USES = ["sum += A;", "if (A) sum++;", "if ((S)A < 0) sum += y;", "*(T *)cell = A;", "*(T *)cell |= (U)A;", "x = A;"]


class IdiomGenerator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def fill(self, template, depth):
        pick = self.random.choice
        width = pick([32, 64])
        fixed = {"U": f"uint{width}_t", "S": f"int{width}_t", "W": str(width), "T": pick(TYPES)}
        fixed["K"] = f"({pick(EDGES)})"
        fixed |= {name: self.expression(self.random.randrange(depth)) for name in "AB" if name in template}
        fresh = {"|": ["|", "&", "^", "+", "-"], "@": COMPARISONS}
        return "".join(pick(fresh[letter]) if letter in fresh else fixed.get(letter, letter) for letter in template)

    def expression(self, depth):
        if depth == 0:
            return self.random.choice(["x", "x", "y", "(*(volatile uint8_t *)cell)", "(*(int32_t *)cell)"])
        return f"({self.fill(self.random.choice(IDIOMS), depth)})"

    def function(self, number):
        body = "".join(self.fill(self.random.choice(USES), depth) for depth in [4, 3])
        loop = self.random.choice(["", "for (int i = rounds; i > 0; i--)"])
        start = f"{self.random.choice(TYPES)} x = a; {self.random.choice(TYPES)} y = b;"
        return f"void f{number}(uint64_t a, uint64_t b) {{ {start} {loop} {{ {body} }} sum += x; }}"

    def program(self, functions):
        """It prints one line for each function."""
        return f"""#include <stdint.h>
#include <stdio.h>
uint64_t sum, cell[1];
volatile int rounds = 2;
{chr(10).join(self.function(number) for number in range(functions))}
void (*volatile functions[])(uint64_t, uint64_t) = {{{", ".join(f"f{number}" for number in range(functions))}}};
const uint64_t edges[] = {{{", ".join(map(str, EDGES))}}};
int main(void) {{
    for (int f = 0; f < {functions}; f++) {{
        sum = 0;
        for (int a = 0; a < {len(EDGES)}; a++)
            for (int b = 0; b < {len(EDGES)}; b++) {{
                *cell = edges[(a + b) % {len(EDGES)}];
                functions[f](edges[a], edges[b]);
                sum = sum * 31 + *cell;
            }}
        printf("%llx\\n", (unsigned long long)sum);
    }}
}}
"""
