"""Debian's source packages, from the machine's own mirror, in a cache outside the repository."""

import fcntl
import os
import platform
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.harness.process import run

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "anycc-corpus"
# What must run in a package's tree before its C files exist.
PREPARATIONS = {
    "sqlite3": "./configure --disable-tcl && make sqlite3.c shell.c",
    "picosat": "./configure.sh && make config.h",
    # The generated header must suit 32-bit builds too.
    "libjpeg-turbo": "cmake -B build -DWITH_SIMD=0"
    " && sed -i 's/define SIZEOF_SIZE_T .*/define SIZEOF_SIZE_T __SIZEOF_SIZE_T__/' build/jconfigint.h",
    "libyaml": "cmake -B build",
    "pcre2": "cd src && cp config.h.generic config.h && cp pcre2.h.generic pcre2.h"
    " && cp pcre2_chartables.c.dist pcre2_chartables.c",
    "expat": "touch expat_config.h",
}


@contextmanager
def locked(name):
    """Keep other test processes out while one of them fills a part of the cache."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name, make):
    """The cache's entry `name`. If it is missing, `make(scratch folder)` gives the file or folder that becomes it."""
    entry = CACHE / name
    with locked(name):
        if not entry.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                shutil.move(make(Path(scratch)), entry)
    return entry


def apt(state, *arguments, cwd=None):
    """Run apt-get with private lists, which leaves the system's own alone."""
    settings = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": state / "lists",
        "Dir::Cache": state,
        "APT::Sandbox::User": run("id", "-un").stdout.strip(),
    }
    return run("apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items()), *arguments, cwd=cwd)


def make_source_index(scratch):
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)", f"Release: {release}", "Component: main"]
    mirror = run("apt-get", *query).stdout.split()[0]
    state = scratch / "apt"
    (state / "lists" / "partial").mkdir(parents=True)
    (state / "sources.list").write_text(f"deb-src {mirror} {release} main\n")
    apt(state, "update", "--error-on=any")
    return state


def upstream_source(package):
    """The unmodified upstream tree of a source package, with the files that its build generates first."""

    def make(scratch):
        apt(cached("apt", make_source_index), "source", "--download-only", package, cwd=scratch)
        (tarball,) = (path for path in scratch.glob("*.orig.tar.*") if path.suffix != ".asc")
        tree = scratch / "tree"
        tree.mkdir()
        run("tar", "--extract", "--strip-components=1", "--no-same-owner", "--file", tarball, cwd=tree)
        run("sh", "-c", PREPARATIONS.get(package, ""), cwd=tree)
        return tree

    return cached(package, make)
