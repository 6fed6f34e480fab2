"""Projects' own build systems, with `CC=anycc`, pass the projects' own tests."""

import os
import re
import shlex
import shutil

import pytest

from tests.harness.debian import upstream_source
from tests.harness.process import run
from tests.projects.recipes import RECIPES

pytestmark = pytest.mark.slow


def copy_of(package, folder):
    tree = folder / package
    if not tree.exists():
        shutil.copytree(upstream_source(package), tree, symlinks=True)
    return tree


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
        return run("sh", "-c", script, cwd=copy_of(package, anycc.folder), env=environment).stdout

    return run_in


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.package)
def test_project_passes_its_own_tests(shell, recipe, tmp_path):
    if recipe.uses:
        copy_of(recipe.uses, tmp_path)
    assert re.search(recipe.success, shell(recipe.package, " && ".join(["exec 2>&1", *recipe.commands])))


def test_a_second_build_through_ccache_is_all_hits(shell):
    build = "make clean >/dev/null && ccache -z >/dev/null && make CC='ccache anycc' bzip2 >/dev/null && cksum bzip2"
    first = shell("bzip2", build)
    assert shell("bzip2", build) == first
    counts = dict(line.split("\t") for line in shell("bzip2", "ccache --print-stats").splitlines())
    assert int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"]) == 8
    assert counts["cache_miss"] == "0"
