"""Seeded random struct layouts and constant expressions come out as they do with gcc."""

import random
import sys

import pytest

from tests.harness.process import run

INTEGER_BITS = {
    "_Bool": 1,
    "signed char": 8,
    "unsigned char": 8,
    "short": 16,
    "unsigned short": 16,
    "int": 32,
    "unsigned": 32,
    "long long": 64,
    "unsigned long long": 64,
}
INTEGERS = list(INTEGER_BITS)

DUMP = """
#include <stddef.h>
#include <stdio.h>
#include <string.h>
static void dump(const void *object, size_t size) {
    for (size_t i = 0; i < size; i++) printf("%02x", ((const unsigned char *)object)[i]);
    putchar('\\n');
}
"""


def random_attribute(rng):
    align = rng.choice([1, 2, 4, 8, 16])
    return rng.choices(["", " __attribute__((packed))", f" __attribute__((aligned({align})))"], [10, 2, 1])[0]


def random_record(rng, name, earlier):
    """The definition of a struct or union, and the members that hold integers."""
    members, integers = [], []
    for index in range(rng.randint(1, 7)):
        member, kind, type = f"m{index}", rng.random(), rng.choice(INTEGERS)
        if kind < 0.12:
            members.append(f"{type} : {rng.choice([0, rng.randint(0, INTEGER_BITS[type])])};")
        elif kind < 0.8:
            width = f" : {rng.randint(1, INTEGER_BITS[type])}" if kind < 0.6 else ""
            members.append(f"{type} {member}{width}{random_attribute(rng)};")
            integers.append(member)
        else:
            type = rng.choice(["char", "double", "void *", *earlier[-3:]])
            members.append(f"{type} {member}[{rng.randint(0, 2)}]{random_attribute(rng)};")
    keyword = rng.choices(["struct", "union"], [5, 1])[0]
    text = f"typedef {keyword} {{ {' '.join(members)} }}{random_attribute(rng)} {name};\n"
    if rng.random() < 0.2:
        text = f"#pragma pack(push, {rng.choice([1, 2, 4, 8])})\n{text}#pragma pack(pop)\n"
    return text, integers[-1:] if keyword == "union" else integers


def layout_program(seed, count):
    rng = random.Random(seed)
    parts, names = [DUMP], []
    for index in range(count):
        name = f"T{index}"
        definition, integers = random_record(rng, name, names)
        values = {member: f"{rng.getrandbits(64)}ull" for member in integers}
        designated = ", ".join(f".{member} = {value}" for member, value in values.items())
        stores = " ".join(f"set.{member} = {value};" for member, value in values.items())
        loads = " ".join(f'printf("%lld ", (long long)fixed.{member});' for member in integers)
        parts.append(f"""{definition}
            static void check{index}(void) {{
                static {name} fixed = {{{designated}}}, set;
                printf("{name} %zu %zu ", sizeof fixed, _Alignof({name}));
                memset(&set, 0xA5, sizeof set); {stores} {loads}
                dump(&fixed, sizeof fixed); dump(&set, sizeof set);
            }}\n""")
        names.append(name)
    return "".join(parts) + f"int main(void) {{ {' '.join(f'check{index}();' for index in range(count))} }}\n"


def random_integer(rng, depth):
    """An expression whose only undefined behaviour is signed overflow, which -fwrapv defines."""
    if depth == 0:
        value = rng.choice([0, 1, 2, 127, 255, 2**31 - 1, 2**31, 2**32 - 1, 2**63, rng.getrandbits(rng.randint(1, 64))])
        return f"V(({rng.choice(INTEGERS)}){value:#x})"
    a, b = random_integer(rng, depth - 1), random_integer(rng, depth - 1)
    forms = [
        f"({a} {rng.choice('+ - * & | ^ < <= > >= == != && ||'.split())} {b})",
        f"({a} {rng.choice('+-*')} {b})",
        f"({a} {rng.choice('/%')} (({b} & 0x7fff) + 1))",
        f"({a} {rng.choice(['<<', '>>'])} ({b} & 31))",
        f"({rng.choice('-~!+')}{a})",
        f"(({rng.choice(INTEGERS)}){a})",
        f"({a} & 1 ? {b} : {random_integer(rng, 0)})",
        f"((float){a} / 3 < (double){b} * 0.3)",
        f"(long)((float){a} / 7 + (double){b} / 5)",
    ]
    return rng.choice(forms)


def folding_program(seed, count):
    """Each expression is a static initialiser, and is also computed from volatile operands."""
    rng = random.Random(seed)
    expressions = [random_integer(rng, rng.randint(1, 3)) for _ in range(count)]
    rows = ",\n".join(f"{{{text}, sizeof({text}), ({text}) * 0 - 1 < 0}}" for text in expressions)
    functions = "\n".join(f"static long long run{i}(void) {{ return {text}; }}" for i, text in enumerate(expressions))
    return f"""#include <stdio.h>
        #define V(x) (x)
        static const struct {{ long long value; int size, is_signed; }} folded[] = {{{rows}}};
        #undef V
        #define V(x) ((volatile __typeof__(x)){{x}})
        {functions}
        static long long (*const runs[])(void) = {{{", ".join(f"run{index}" for index in range(count))}}};
        int main(void) {{
            for (int i = 0; i < {count}; i++)
                printf("%d: %lld %lld %d %d\\n", i, folded[i].value, runs[i](), folded[i].size, folded[i].is_signed);
        }}
    """


SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 21))]


@pytest.mark.parametrize("seed", SEEDS)
def test_layout(same_as_gcc, seed):
    same_as_gcc(layout_program(seed, 250), "-w")


@pytest.mark.slow
@pytest.mark.parametrize(("target", "emulator"), [("s390x-linux-musl", "qemu-s390x"), ("x86-linux-musl", "qemu-i386")])
def test_layout_in_other_data_models(anycc, target, emulator):
    """The reference is the clang in zig, as gcc has no cross compilers here."""
    source = anycc.write("layout.c", layout_program(5, 300))
    reference = anycc.folder / "reference"
    run(sys.executable, "-m", "ziglang", "cc", "-w", "-O1", "-target", target, source, "-o", reference)
    program = anycc.build(source, "-w", "-O0", "-target", target, output="program")
    assert run(emulator, program.path).stdout == run(emulator, reference).stdout


@pytest.mark.parametrize("seed", SEEDS)
def test_constant_folding(same_as_gcc, seed):
    same_as_gcc(folding_program(seed, 400), "-w", "-fwrapv")
