"""Fuzzers: `python -m tests.fuzz` mutates input, and `python -m tests.fuzz.csmith` runs random programs."""
