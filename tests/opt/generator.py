"""Random C programs without undefined behaviour, made of what the optimiser rewrites.

They have jumps into loops, switches, unions, struct copies, pointers that may alias, and `longjmp`.
"""

import random

TYPES = ["int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t"]
CONSTANTS = [0, 0, 1, 1, 2, 3, 4, 7, 8, 16, 24, 31, 32, 127, 128, 255, 256, 0xFFFF, 0x7FFFFFFF, 0xFFFFFFFF, -1, -2]
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]

PRELUDE = """
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
typedef union { uint64_t whole; uint32_t half[2]; int16_t quarter[4]; uint8_t byte[8]; } Word;
typedef struct { int32_t a; uint8_t b; int16_t c; Word w; } Record;
static const uint8_t table[8] = {3, 1, 4, 1, 5, 0, 2, 6};
static uint64_t sum;
static int fuel;
static Record shared, spare;
static uint32_t cells[16];
static jmp_buf escape;
static void note(uint64_t value) { sum = (sum ^ value) * 0x100000001b3u + 1; }
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = 0
        self.labels = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def below(self, limit):
        return self.random.randrange(limit)

    def place(self, depth=0):
        record = self.pick("r.", "r.", "s.", "p->", "shared.")
        member = self.pick("a", "b", "c", "w.whole", f"w.half[{self.below(2)}]", f"w.quarter[{self.below(4)}]")
        index = f"{self.expression(depth - 1)} & 15" if depth > 0 else self.below(16)
        local = f"v{self.below(6)}"
        return self.pick(local, local, local, local, record + member, record + member, f"cells[{index}]")

    def expression(self, depth):
        if depth <= 0:
            return self.pick(self.place(), self.place(), f"({self.pick(*CONSTANTS)})")
        a, b = self.expression(depth - 1), self.expression(self.below(depth))
        bits = self.pick(32, 64)
        unsigned, count = f"(uint{bits}_t)", 1 + self.below(bits - 1)
        return self.pick(
            f"({unsigned}{a} {self.pick('+', '-', '*')} {unsigned}{b})",
            f"({a} {self.pick('&', '|', '^')} {b})",
            f"({a} {self.pick(*COMPARISONS)} {b})",
            f"({a} {self.pick('&&', '||')} {b})",
            f"({a} {self.pick('/', '%')} {self.pick(1, 2, 3, 8, 10, '16u')})",
            f"({unsigned}{a} {self.pick('<<', '>>')} {self.pick(count, f'({b} & {bits - 1})')})",
            f"((int{bits}_t){a} >> {count})",
            f"({unsigned}{a} << {count} | {unsigned}{a} >> {bits - count})",
            self.rotation(a, b, bits),
            f"((uint64_t){a} + {self.place()} + {self.pick(*CONSTANTS)} + {unsigned}{b} + {self.place()})",
            f"({a} > {self.pick(254, 255, 256)} ? 255 : {a})",
            f"(({self.pick(*TYPES)}){a})",
            f"({self.pick('!', '~', f'-{unsigned}')}{a})",
            f"({a} ? {b} : {self.expression(0)})",
            self.bytes_joined(),
            self.place(depth),
        )

    def rotation(self, a, b, bits):
        """Some are near misses."""
        word, last = f"(uint{bits}_t){a}", bits - 1
        join, count = self.pick("|", "|", "^"), 1 + self.below(31)
        back = self.pick(
            f"-(uint64_t){b} & {last}", f"({bits} - ({b} & {last})) & {last}", f"(32u - (uint32_t){b}) & {last}"
        )
        wide = self.pick(f"(uint64_t)(uint32_t){a}", f"(uint64_t){a}")
        low = self.pick(wide, f"({wide} & 0xffffffffu)")
        return self.pick(
            f"({word} << ({b} & {last}) {join} {word} >> ({back}))",
            f"({word} >> ({b} & {self.pick(last, 15)}) {join} {word} << ({back}))",
            f"(({wide} << {count} {join} {low} >> {32 - count}) & {self.pick('0xffffffffu', '0x1ffffffff')})",
            f"((uint32_t)({low} >> {count} {join} {wide} << {32 - count}))",
        )

    def bytes_joined(self):
        size = self.pick(2, 4)
        start = self.below(9 - size)
        order = self.pick(range(size), range(size - 1, -1, -1))
        parts = [f"(uint32_t)p->w.byte[{start + index}] << {8 * shift}" for index, shift in enumerate(order)]
        return f"({self.pick(' | ', ' + ').join(f'({part})' for part in parts)})"

    def assignment(self, _depth):
        return f"{self.place()} = {self.expression(self.below(4))};"

    def copy(self, _depth):
        records = ["r", "s", "*p", "shared"]
        return self.pick(
            f"{self.pick(*records)} = {self.pick(*records)};",
            f"memset(&{self.pick('r', 's')}.w, {self.pick(0, 0xA5)}, {self.pick(2, 8)});",
            f"memcpy(&{self.pick('r', 's')}.w.byte[{self.below(5)}], &cells[{self.below(16)}], 4);",
        )

    def call(self, _depth):
        if not self.functions:
            return f"note({self.expression(2)});"
        pointer = self.pick("p", "&shared", "&spare", "&s")
        return f"v{self.below(6)} = f{self.below(self.functions)}({self.expression(1)}, {pointer});"

    def branch(self, depth):
        return f"if ({self.expression(2)}) {self.block(depth)} else {self.block(depth)}"

    def loop(self, depth):
        return f"while (fuel-- > 0 && {self.expression(1)}) {self.block(depth)}"

    def counted_loop(self, depth):
        body = f"cells[i] += {self.expression(2)}; {self.assignment(depth)}"
        return f"for (int i = {self.below(3)}; i < {self.pick(4, 16, '(v0 & 15)')}; i++) {{ {body} }}"

    def switch(self, depth):
        cases = self.random.sample([*range(-1, 9), 100, 1000, 1 << 20], 1 + self.below(7))
        arms = "".join(f"case {case}: {self.block(depth - 1)} {self.pick('break;', 'break;', '')}" for case in cases)
        value = self.expression(1)
        return f"switch ({self.pick(value, f'{value} & 7', f'table[{value} & 7]')}) {{ {arms} default: note(1); }}"

    def jump(self, _depth):
        target = self.pick(*[f"goto l{label};" for label in range(3)], "return v1;", "longjmp(escape, 1);")
        return f"if (fuel-- > 0 && {self.expression(1)} == {self.pick(0, 1)}) {target}"

    def label(self, _depth):
        self.labels += 1
        return f"l{self.labels - 1}:;" if self.labels <= 3 else f"note({self.expression(1)});"

    def block(self, depth, length=3):
        kinds = [self.assignment] * 6 + [self.copy, self.call, self.jump, self.label]
        kinds += [self.branch, self.branch, self.loop, self.counted_loop, self.switch] if depth > 0 else []
        return "{\n" + "\n".join(self.pick(*kinds)(depth - 1) for _ in range(self.below(length) + 1)) + "\n}"

    def function(self, blocks):
        self.labels = 0
        locals_ = "".join(f"{self.pick(*TYPES)} v{index} = {self.pick('x', *CONSTANTS)};" for index in range(6))
        body = "".join(self.block(self.below(3)) for _ in range(blocks))
        labels = "".join(f"l{label}:;" for label in range(self.labels, 3))
        result = "v0 ^ v1 ^ v2 ^ v3 ^ v4 ^ v5 ^ r.a ^ r.b ^ r.c ^ r.w.whole ^ s.a ^ s.w.whole"
        self.functions += 1
        head = f"static {self.pick('', 'inline')} uint64_t f{self.functions - 1}(uint64_t x, Record *p)"
        start = f"if (fuel-- < 0) return x; {locals_} Record r = {{1}}, s = *p;"
        return f"{head} {{ {start} {body} {labels} return {result}; }}"

    def program(self, functions, blocks):
        text = PRELUDE + "\n".join(self.function(1 + self.below(blocks)) for _ in range(functions))
        runs = "".join(f"run(f{index});" for index in range(functions))
        return f"""{text}
static void run(uint64_t (*f)(uint64_t, Record *)) {{
    for (volatile int round = 0; round < 12; round++) {{
        fuel = 200;
        if (!setjmp(escape)) note(f(round < 4 ? round : sum, round & 1 ? &shared : &spare));
        for (int i = 0; i < 16; i++) note(cells[i]);
        note(shared.a ^ shared.b ^ shared.c ^ shared.w.whole ^ spare.a ^ spare.w.whole);
    }}
    printf("%llx\\n", (unsigned long long)sum);
}}
int main(void) {{ {runs} }}
"""
