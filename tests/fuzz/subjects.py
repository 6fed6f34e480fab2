"""The parts of the compiler that read input: for each, its seeds, how to mutate them and how to compile the result."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass

from anycc.driver.elf_wrapper import unwrap_object
from anycc.lib.std.digest import digest
from tests.fuzz.mutation import mutate_bytes, mutate_text
from tests.fuzz.python_mutation import mutate_python
from tests.harness.process import ROOT

TESTS = ROOT / "tests"
CHECKSUM_SIZE = 8


@dataclass(frozen=True)
class Subject:
    file_name: str
    seeds: Callable
    mutate: Callable
    flags: list[list[str]]  # One of each list goes on the command line.
    is_text: bool = True


def cases_in(pattern):
    texts = [path.read_bytes() for path in sorted(TESTS.glob(pattern))]
    return [case for text in texts for case in re.split(rb"(?m)^\[case .*\]\n", text) if case]


def strings_in(pattern):
    """The source texts that tests hold as string literals."""
    nodes = [node for path in sorted(TESTS.glob(pattern)) for node in ast.walk(ast.parse(path.read_bytes()))]
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    return [text.encode(errors="replace") for text in strings if "#" in text and len(text) > 30]


def c_seeds(anycc):
    programs = cases_in("programs/language/*.c") * 12 + cases_in("programs/**/*.c")
    return programs + cases_in("c/*.test") * 4 + strings_in("pp/test_*.py")


def dialect_seeds(anycc):
    anycc.write("dice.py", (TESTS / "std" / "programs" / "dice.py").read_bytes())  # Its neighbours import it.
    return cases_in("dialect/programs/*.py") * 6 + cases_in("std/programs/*.py") * 2 + cases_in("dialect/*.test")


def object_seeds(anycc):
    seeds = []
    for path in sorted([*TESTS.glob("programs/language/*.c"), *TESTS.glob("programs/cases/*.c")]):
        for level in ("-O0", "-O2"):
            if anycc("-c", "-w", level, path, "-o", "seed.o", status=None).status == 0:
                seeds.append(unwrap_object((anycc.folder / "seed.o").read_bytes()))
    return seeds


def with_checksum(data):
    body = data[:-CHECKSUM_SIZE]
    return body + (digest(body) % 2**64).to_bytes(CHECKSUM_SIZE, "little")


def mutate_object(random, data, other):
    """Nearly all get a right checksum, or the reader would never look past it."""
    damaged = mutate_bytes(random, data, other)
    return with_checksum(damaged) if random.random() < 0.98 else damaged


C_FLAGS = [
    ["-c", "-c", "-c -O0", "-c -O0", "-c -g", "-E -C -dD", "-shared"],
    ["", "", "-std=c23", "-std=gnu23", "-std=gnu89"],
    ["", "", "", "--arch 32b", "--arch dynamic"],
    ["-w", "-Wall -Wextra -pedantic"],
    ["--verify -fmax-errors=0"],
]
DIALECT_FLAGS = [["-fsyntax-only", "-c -O0", "-c -O0 --checked", "-c -O0 --arch 32b"], ["--verify"]]
OBJECT_FLAGS = [["-O0", "-O2"], ["", "", "-g", "--emit ir", "-shared"]]

SUBJECTS = {
    "c": Subject("input.c", c_seeds, mutate_text, C_FLAGS),
    "dialect": Subject("input.py", dialect_seeds, mutate_python, DIALECT_FLAGS),
    "object": Subject("input.o", object_seeds, mutate_object, OBJECT_FLAGS, is_text=False),
}
