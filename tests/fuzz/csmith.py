"""Run csmith's random programs, built by anycc and by gcc, and compare their checksums.

Each program takes two routes, one to .NET and one to machine code. Those that fail are kept in build/fuzz.
"""

import argparse
import contextlib
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random

from tests.harness.process import ROOT, run
from tests.harness.toolchain import dotnet, make_anycc, make_gcc

FAILURES = ROOT / "build" / "fuzz"
SOURCE = ["-w", "-I/usr/include/csmith", "random.c"]
LEVELS = ["-O0", "-O2", "-O2"]
REFERENCE_CPU_SECONDS = 0.1  # csmith does not promise that a program ends
CPU_SECONDS = 30
OPTIMISING_JIT = {"DOTNET_TieredCompilation": 0}  # A short program would never leave the first tier.
GENERATOR_OPTIONS = [
    ["--max-funcs 3", "--max-funcs 5", "--max-funcs 5", "--max-funcs 10"],
    ["", "--no-volatiles", "--no-volatiles", "--no-volatiles --no-pointers"],
    ["", "", "--inline-function", "--no-structs --no-unions", "--max-expr-complexity 20"],
]


@dataclass(frozen=True)
class Route:
    name: str
    flags: str
    output: str
    finisher: str = ""  # What compiles the output further.
    bits: int = 64
    weight: int = 1


MANAGED = [
    Route("wide", "--arch wide", "random.dll", weight=3),
    Route("64b", "--arch 64b", "random.dll"),
    Route("dynamic", "--arch dynamic", "random.dll"),
]
MANAGED_32 = [
    Route("32b on Mono", "--arch 32b", "random.dll", bits=32),
    Route("dynamic on Mono", "--arch dynamic", "random.dll", bits=32),
]
NATIVE = [
    Route("C", "--emit c", "emitted.c", "tcc -w", weight=6),
    Route("C, 32 bits", "--emit c -target x86-linux-gnu", "emitted.c", "gcc -w -m32", bits=32),
    Route("LLVM", "--emit llvm -target x86_64-linux-gnu", "emitted.ll", "clang-19 -w", weight=2),
]


def capped(*command):
    return run("prlimit", f"--cpu={CPU_SECONDS}", "--core=0", *command, env=OPTIMISING_JIT).stdout


def start_reference_timer():
    """Unlike a resource limit, it can be shorter than a second."""
    signal.setitimer(signal.ITIMER_VIRTUAL, REFERENCE_CPU_SECONDS)


class Trial:
    def __init__(self, folder, mono):
        self.folder = folder
        self.mono = mono
        self.anycc = make_anycc(folder)
        self.gcc = make_gcc(folder)

    def generate(self, seed, random):
        options = " ".join(random.choice(choices) for choices in GENERATOR_OPTIONS).split()
        run("csmith", "--seed", seed, *options, "-o", "random.c", cwd=self.folder)

    def reference(self, bits):
        program = self.gcc.build(f"-m{bits}", *SOURCE)
        done = subprocess.run(program.path, capture_output=True, preexec_fn=start_reference_timer, check=False)
        return done.stdout.decode() if done.returncode == 0 else None

    def outcome(self, route, level):
        """What the program prints, or else what went wrong."""
        output = self.folder / route.output
        try:
            self.anycc(level, "--verify", *route.flags.split(), *SOURCE, "-o", output)
            if route.finisher:
                run(*route.finisher.split(), output, "-lm", "-o", self.folder / "random")
                return capped(self.folder / "random")
            return capped(dotnet() if route.bits == 64 else self.mono, output)
        except (AssertionError, subprocess.TimeoutExpired) as error:
            return str(error)[:600]


def try_seed(trial, seed, tally):
    random = Random(seed)
    trial.generate(seed, random)
    groups = [MANAGED + (MANAGED_32 if trial.mono else []), NATIVE]
    routes = [random.choices(group, [route.weight for route in group])[0] for group in groups]
    expected = {}
    for bits in {route.bits for route in routes}:
        expected[bits] = trial.reference(bits)
        if expected[bits] is None:
            return
    tally["programs"] += 1
    for route in routes:
        level = random.choice(LEVELS)
        tally[f"{route.name} {level}"] += 1
        outcome = trial.outcome(route, level)
        if outcome != expected[route.bits]:
            tally["failures"] += 1
            FAILURES.mkdir(parents=True, exist_ok=True)
            kept = shutil.copy(trial.folder / "random.c", FAILURES / f"csmith_{seed}.c")
            print(f"{kept}: {route.name} {level}: expected {expected[route.bits].strip()}, got {outcome}", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz.csmith", description=__doc__)
    parser.add_argument("--programs", type=int, default=2000, help="how many that end (default: 2000)")
    parser.add_argument("--seed", type=int, default=1, help="the first program's; each next one takes the next")
    parser.add_argument("--mono32", help="a 32-bit Mono, which adds the sets that need one")
    settings = parser.parse_args()
    tally = Counter()
    seed = settings.seed
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(KeyboardInterrupt):
        trial = Trial(Path(folder), settings.mono32)
        while tally["programs"] < settings.programs:
            try_seed(trial, seed, tally)
            seed += 1
    print(f"seeds {settings.seed} to {seed - 1}:", ", ".join(f"{name}: {tally[name]}" for name in sorted(tally)))
    return 1 if tally["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
