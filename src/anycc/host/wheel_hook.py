"""The wheel's build hook: it adds the native engine, as the `anycc` command, and the compiled C library."""

import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The engine looks here, from the folder above its own. Nothing relates that folder to site-packages everywhere.
_SHARED_LIBRARY = "share/anycc/lib"
_ARCH_SETS = ["wide", "dynamic", "32b", "64b"]


class NativeEngineHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="anycc-wheel-"))
        checkout = Path(self.root)
        if version == "editable" or sys.platform != "linux":
            build_data["shared_scripts"][str(checkout / "packaging" / "anycc")] = "anycc"
            return
        engine = self.scratch / "anycc"
        self._run([sys.executable, "-P", "-m", "anycc", "self", "build", "-o", str(engine)])
        library = self.scratch / "lib"
        shutil.copytree(checkout / "src" / "anycc" / "lib", library, ignore=shutil.ignore_patterns("__pycache__"))
        for arch_set in _ARCH_SETS:
            self._run([str(engine), "self", "c-library", "--arch", arch_set, "-o", str(library)])
        build_data["shared_scripts"][str(engine)] = "anycc"
        build_data["shared_data"][str(library)] = _SHARED_LIBRARY
        # The engine is static, so it asks nothing of the machine's C library or of Python.
        build_data["tag"] = f"py3-none-linux_{platform.machine()}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.scratch)

    def _run(self, command: list[str]) -> None:
        ziglang = importlib.util.find_spec("ziglang")
        assert ziglang is not None and ziglang.origin is not None, "ziglang is a build requirement"
        environment = {name: value for name, value in os.environ.items() if not name.startswith("ANYCC_")}
        environment["ANYCC_ZIG"] = str(Path(ziglang.origin).with_name("zig"))
        environment["ANYCC_CACHE_DIR"] = str(self.scratch / "cache")
        environment["PYTHONPATH"] = str(Path(self.root, "src"))
        subprocess.run(command, cwd=self.root, env=environment, check=True)
