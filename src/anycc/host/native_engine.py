"""The native engine, as CPython sees it: the wheel's if there is one, else one built from these very sources."""

import hashlib
import importlib.metadata
import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn


def build_engine(checkout: Path, output: Path) -> None:
    environment = {**os.environ, "PYTHONPATH": str(checkout / "src"), "ANYCC_ENGINE": "python"}
    command = [sys.executable, "-P", "-m", "anycc", "self", "build", "-o", str(output)]
    subprocess.run(command, cwd=checkout, env=environment, stdin=subprocess.DEVNULL, check=True)


def become_native_engine(package: Path) -> NoReturn:
    checkout = package.parents[1]
    engine = _current_engine(checkout, package) if package == checkout / "src" / "anycc" else _wheels_engine()
    os.execv(engine, [str(engine), *sys.argv[1:]])


def _wheels_engine() -> Path:
    for file in importlib.metadata.files("anycc") or []:
        path = Path(file.locate())
        if path.name == "anycc" and not path.read_bytes().startswith(b"#!"):
            return path
    sys.exit("anycc: error: ANYCC_ENGINE=native, but this installation has no native engine")


def _current_engine(checkout: Path, package: Path) -> Path:
    """It is named by a digest of the sources, so an edit can never leave a stale one in use."""
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        digest.update(os.fsencode(path.relative_to(package)) + hashlib.sha256(path.read_bytes()).digest())
    engine = checkout / "build" / f"engine-{digest.hexdigest()[:16]}"
    if not engine.exists():
        print("anycc: building the native engine from the sources as they are now", file=sys.stderr)
        engine.parent.mkdir(exist_ok=True)
        for stale in engine.parent.glob("engine-" + "[0-9a-f]" * 16):
            stale.unlink(missing_ok=True)
        try:
            build_engine(checkout, engine)
        except subprocess.CalledProcessError as failure:
            sys.exit(failure.returncode)
    return engine
