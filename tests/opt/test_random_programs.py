"""Optimised random programs give gcc's results, with the IR verified after every pass."""

import pytest

from tests.opt.generator import Generator
from tests.opt.idiom_generator import IdiomGenerator
from tests.opt.loop_generator import LoopGenerator
from tests.opt.vector_generator import VectorGenerator

QUICK_SEEDS = range(6)
SLOW_SEEDS = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(6, 300)]


def check(anycc, gcc, text):
    """Without tiers, the JIT optimises every method, so its own faults show too."""
    assert (
        anycc.run_source(text, "-w", "--verify", env={"DOTNET_TieredCompilation": "0"}).stdout
        == gcc.run_source(text, "-w", "-fwrapv").stdout
    )


@pytest.mark.parametrize("seed", [*QUICK_SEEDS, *SLOW_SEEDS])
def test_many_small_functions(anycc, gcc, seed):
    check(anycc, gcc, Generator(seed).program(functions=40, blocks=4))


@pytest.mark.parametrize("seed", [*QUICK_SEEDS, *SLOW_SEEDS])
def test_loop_nests(anycc, gcc, seed):
    check(anycc, gcc, LoopGenerator(seed).program(functions=40))


@pytest.mark.parametrize("seed", [*QUICK_SEEDS, *SLOW_SEEDS])
def test_idioms_and_near_misses(anycc, gcc, seed):
    check(anycc, gcc, IdiomGenerator(seed).program(functions=200))


@pytest.mark.parametrize("seed", [*QUICK_SEEDS, *SLOW_SEEDS])
def test_array_loops_of_mixed_types(anycc, gcc, seed):
    check(anycc, gcc, VectorGenerator(seed).program(functions=40))
    assert anycc("main.c", "-w", "--emit", "ir", "-o", "-").stdout.count('"vector ') >= 10


def test_functions_past_the_jit_limits(anycc, gcc):
    text = Generator(1).program(functions=3, blocks=900)
    check(anycc, gcc, text)
    assert ".part." in anycc("main.c", "-w", "--emit", "ir", "-o", "-").stdout
