"""anycc under Meson and libtool, and through distcc."""

import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from tests.harness.corpus import PROJECTS
from tests.harness.process import ROOT, run

pytestmark = pytest.mark.slow

MESON_BUILD = """
project('demo', 'c', default_options: ['c_std=c11', 'warning_level=2'])
cc = meson.get_compiler('c')
assert(cc.has_function('strdup') and not cc.has_function('no_such_function') and cc.sizeof('long') == 8)
libraries = [shared_library('one', 'one.c', version: '1.2.3'), static_library('two', 'two.c')]
executable('main', 'main.c', link_with: libraries, dependencies: [cc.find_library('m'), dependency('threads')])
"""
LIBTOOL_MAKEFILE = """
lib_LTLIBRARIES = libone.la
libone_la_LDFLAGS = -export-symbols-regex '^one'
bin_PROGRAMS = main
main_LDADD = libone.la
"""


def test_meson(anycc):
    anycc.write("meson.build", MESON_BUILD)
    anycc.write("one.c", "int one(void) { return 1; }")
    anycc.write("two.c", '#include "two.h"\nint two(void) { return TWO; }')
    anycc.write("main.c", "int one(void), two(void); int main(void) { return one() + two(); }")
    environment = {**anycc.environment, "CC": shlex.join(anycc.command)}
    run("meson", "setup", "out", cwd=anycc.folder, env=environment)
    for two in (2, 20):
        anycc.write("two.h", f"#define TWO {two}\n")
        run("ninja", "-C", "out", cwd=anycc.folder, env=environment)
        run(anycc.folder / "out" / "main", status=1 + two)


def test_libtool_chooses_exports_by_a_pattern(anycc):
    steps = [
        "AC_INIT([demo], [1])",
        "AM_INIT_AUTOMAKE([foreign])",
        "LT_INIT",
        "AC_CONFIG_FILES([Makefile])",
        "AC_OUTPUT",
    ]
    anycc.write("configure.ac", "\n".join([*steps, ""]))
    anycc.write("Makefile.am", LIBTOOL_MAKEFILE)
    anycc.write("libone.c", "int one(void) { return 1; }")
    anycc.write("main.c", "int one(void); int main(void) { return one() + 6; }")
    environment = {**anycc.environment, "CC": shlex.join(anycc.command), "MAKEFLAGS": None}
    run("sh", "-c", "autoreconf --install && ./configure && make", cwd=anycc.folder, env=environment)
    assert (anycc.folder / ".libs" / "libone.exp").read_text() == "one\n"
    run(anycc.folder / "main", status=7)


@pytest.fixture
def installed(anycc):
    """A copy of the native engine that anyone can run, as distcc's server gives up being root."""
    (engine,) = anycc.command
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        shutil.copytree(ROOT / "src" / "anycc" / "lib", Path(folder, "share", "anycc", "lib"))
        Path(folder, "bin").mkdir()
        yield Path(shutil.copy(engine, Path(folder, "bin", "anycc")))


@pytest.fixture
def distcc_server(installed):
    """The port of a server on loopback that runs only that compiler."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    allowed = installed.with_name("allowed")
    allowed.write_text(f"{installed}\n")
    options = ["--listen", "127.0.0.1", "--allow", "127.0.0.1", "--port", str(port), "--jobs", "1", "--log-stderr"]
    command = [shutil.which("distccd"), "--daemon", "--no-detach", *options]
    with subprocess.Popen(command, env={"DISTCC_CMDLIST": str(allowed)}, start_new_session=True) as server:
        for _ in range(100):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield port
        server.terminate()


def test_distcc_gives_the_same_program(anycc, installed, distcc_server):
    bzip2 = PROJECTS["bzip2"]
    sources = [bzip2.tree / name for name in bzip2.arguments if name.endswith(".c")]
    remote_only = {"DISTCC_HOSTS": f"127.0.0.1:{distcc_server}", "DISTCC_FALLBACK": 0, "DISTCC_DIR": anycc.folder}
    for source in sources:
        run("distcc", installed, "-c", source, "-o", f"{source.stem}.o", cwd=anycc.folder, env=remote_only)
    through_distcc = anycc.build(*(f"{source.stem}.o" for source in sources)).path.read_bytes()
    assert through_distcc == anycc.build(*sources).path.read_bytes()
