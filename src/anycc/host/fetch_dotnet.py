"""`python -m anycc.host.fetch_dotnet FOLDER [PACKAGE]` installs .NET from conda-forge, all of it or nothing."""

import argparse
import asyncio
import sys
import tempfile
from pathlib import Path

import rattler

_VERSION = "10.*"


async def _install(package: str, prefix: Path, downloads: Path) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], [f"{package} {_VERSION}"], virtual_packages=machine)
    await rattler.install(records, target_prefix=prefix, cache_dir=downloads, show_progress=True)


def fetch(folder: Path, package: str) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="fetching-", dir=folder.parent) as scratch:
        prefix = Path(scratch, "prefix")
        asyncio.run(_install(package, prefix, Path(scratch, "downloads")))
        try:
            prefix.rename(folder)
        except OSError:
            if not (folder / "conda-meta").is_dir():  # Otherwise another process was quicker.
                raise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("package", nargs="?", default="dotnet-runtime")
    arguments = parser.parse_args()
    try:
        fetch(arguments.folder.absolute(), arguments.package)
    except Exception as error:  # rattler's exceptions have no base class of their own.
        sys.exit(f"anycc: error: cannot fetch {arguments.package}: {error}")


if __name__ == "__main__":
    main()
