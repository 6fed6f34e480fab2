"""The compiler's entry point on CPython."""

import os
from pathlib import Path
from typing import NoReturn

from anycc.host.interpreter import run_to_exit, tune

PACKAGE = Path(__file__).resolve().parents[1]


def main() -> NoReturn:
    if os.environ.get("ANYCC_ENGINE") == "native":
        from anycc.host.native_engine import become_native_engine

        become_native_engine(PACKAGE)
    tune()
    run_to_exit(_compile)


def _compile() -> int:
    from anycc.driver.main import run_compiler

    return run_compiler(os.fsencode(PACKAGE / "lib").decode("latin-1"))
