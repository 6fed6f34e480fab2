"""What the tests and the benchmarks share: running compilers and the programs that they build."""
