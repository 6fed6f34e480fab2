"""Projects' own build systems, with `CC=anycc`, pass the projects' own tests."""

import os
import shlex
import shutil

import pytest

from tests.harness.debian import upstream_source
from tests.harness.process import run

pytestmark = pytest.mark.slow

BUILDS = {
    "zlib": ("LDSHARED='anycc -shared' ./configure && make -j2 && make test", "*** zlib shared test OK ***"),
    "bzip2": ("make CC=anycc", "cmp sample3.tst sample3.ref"),
    "lua5.4": ("make -j2 CC=anycc posix && make test", "Lua 5.4"),
    "cjson": ("cmake -B out && cmake --build out -j2 && ctest --test-dir out", "100% tests passed"),
    "expat": (
        "cd expat && ./buildconf.sh && ./configure --without-docbook && make -j2 -C lib && make -C tests runtests"
        " && tests/runtests",
        "Failed: 0",
    ),
}


@pytest.fixture
def shell(anycc):
    """Run a command in a copy of a package's tree, with anycc on the path and as CC."""
    command = anycc.write("bin/anycc", f'#!/bin/sh\nexec {shlex.join(anycc.command)} "$@"\n')
    command.chmod(0o755)
    environment = {
        **anycc.environment,
        "PATH": f"{command.parent}:{os.environ['PATH']}",
        "CC": "anycc",
        "CCACHE_DIR": anycc.folder / "ccache",
        "MAKEFLAGS": None,
    }

    def run_in(package, script):
        tree = anycc.folder / package
        if not tree.exists():
            shutil.copytree(upstream_source(package), tree, symlinks=True)
        return run("sh", "-c", script, cwd=tree, env=environment).stdout

    return run_in


@pytest.mark.parametrize("package", BUILDS)
def test_upstream_build(shell, package):
    script, success = BUILDS[package]
    assert success in shell(package, script)


def test_a_second_build_through_ccache_is_all_hits(shell):
    build = "make clean >/dev/null && ccache -z >/dev/null && make CC='ccache anycc' bzip2 >/dev/null && cksum bzip2"
    first = shell("bzip2", build)
    assert shell("bzip2", build) == first
    counts = dict(line.split("\t") for line in shell("bzip2", "ccache --print-stats").splitlines())
    assert int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"]) == 8
    assert counts["cache_miss"] == "0"
