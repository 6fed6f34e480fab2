"""Time whole processes and print tables."""

import hashlib
import os
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def measure_once(command, cwd=None, env=None, output=subprocess.DEVNULL, expected=0):
    with tempfile.NamedTemporaryFile() as report:
        # A child's peak memory starts at its parent's, so the parent must be small: GNU time, not Python.
        timed = ["time", "--quiet", "--format=%M", f"--output={report.name}", *command]
        started = time.perf_counter()
        process = subprocess.Popen(timed, cwd=cwd, env={**os.environ, **(env or {})}, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        kilobytes = int(report.read())
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != expected:
        raise SystemExit(f"{shlex.join(map(str, command))} ended with {process.returncode}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def measure(commands, runs, cwd=None, env=None, expected=0):
    """The best of `runs` for each command. They take turns, so that a busy moment costs each the same."""
    rounds = [[measure_once(command, cwd, env, expected=expected) for command in commands] for _ in range(runs)]
    return [
        Cost(
            min(cost.seconds for cost in costs),
            min(cost.cpu_seconds for cost in costs),
            min(cost.peak_megabytes for cost in costs),
        )
        for costs in zip(*rounds, strict=True)
    ]


def output_digest(command, cwd, expected):
    with tempfile.TemporaryFile() as output:
        measure_once(command, cwd, output=output, expected=expected)
        output.seek(0)
        return hashlib.file_digest(output, "sha256").digest()


class Table:
    """A Markdown table whose rows appear as they are measured."""

    def __init__(self, title, *columns):
        self.widths = [max(len(column), 8 if number else 24) for number, column in enumerate(columns)]
        print(f"\n## {title}\n")
        self.row(*columns)
        self.row("-" * self.widths[0], *("-" * (width - 1) + ":" for width in self.widths[1:]))

    def row(self, label, *cells):
        padded = [cell.rjust(width) for cell, width in zip(cells, self.widths[1:], strict=True)]
        print("|", " | ".join([label.ljust(self.widths[0]), *padded]), "|", flush=True)
