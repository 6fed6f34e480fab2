"""Run a command and keep what it did."""

import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 900


@dataclass(frozen=True)
class Result:
    command: list[str]
    status: int
    output: bytes
    errors: bytes

    @property
    def stdout(self):
        return self.output.decode(errors="backslashreplace")

    @property
    def stderr(self):
        return self.errors.decode(errors="backslashreplace")

    def expect(self, status):
        """Fail unless the command ended with `status`; None accepts any."""
        if status is not None and self.status != status:
            raise AssertionError(
                f"{shlex.join(self.command)}\nended with {self.status}, not {status}\n"
                f"{self.stdout[-2000:]}{self.stderr[-6000:]}"
            )
        return self


def run(*command, stdin=b"", cwd=None, env=None, status=0, timeout=TIMEOUT_SECONDS):
    """Run `command`, which must end with `status`. `env` adds variables, and removes those given as None."""
    words = [str(word) for word in command]
    variables = {name: str(value) for name, value in {**os.environ, **(env or {})}.items() if value is not None}
    done = subprocess.run(
        words,
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env=variables,
        timeout=timeout,
        check=False,
    )
    return Result(words, done.returncode, done.stdout, done.stderr).expect(status)
