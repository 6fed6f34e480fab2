"""A compile that is stopped, or cannot finish writing, leaves the old output and nothing else."""

import os
import signal
import subprocess

import pytest

OLD = b"the old output"


def files_in(folder):
    return {path.name for path in folder.iterdir()}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_signal(anycc, stop):
    output = anycc.write("main.o", OLD)
    os.mkfifo(anycc.folder / "main.c")
    process = subprocess.Popen(
        ["env", "--default-signal", *anycc.command, "-c", "main.c"],
        cwd=anycc.folder,
        env={**os.environ, **anycc.environment},
        stderr=subprocess.PIPE,
    )
    with open(anycc.folder / "main.c", "wb"):  # This waits until the compiler is reading.
        process.send_signal(stop)
        _, errors = process.communicate()
    assert process.returncode in (-stop, 128 + stop)
    assert b"Traceback" not in errors
    assert output.read_bytes() == OLD
    assert files_in(anycc.folder) == {"main.c", "main.o"}


def test_a_write_that_fails_half_way(anycc):
    output = anycc.write("main.o", OLD)
    anycc.write("main.c", f'char text[] = "{"x" * 3_000_000}";')
    anycc.command = ["env", "--ignore-signal=XFSZ", "prlimit", "--fsize=1000000", *anycc.command]
    assert "main.o: File too large" in anycc("-c", "main.c", status=1).stderr
    assert output.read_bytes() == OLD
    assert files_in(anycc.folder) == {"main.c", "main.o"}
