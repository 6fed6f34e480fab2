"""The programs in examples/ do what they say."""

import sys

from tests.harness.process import ROOT, run

EXAMPLES = ROOT / "examples"


def test_hello(anycc):
    assert anycc("run", EXAMPLES / "hello.c", "--", "you").stdout == "Hello, you!\n"


def test_mandelbrot(same_as_gcc):
    same_as_gcc((EXAMPLES / "mandelbrot.c").read_text())


def test_primes(anycc):
    assert anycc("run", EXAMPLES / "primes.py").stdout == run(sys.executable, EXAMPLES / "primes.py").stdout
