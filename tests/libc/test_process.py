"""The C library and the world outside the process: standard streams, signals and record locks."""

import errno
import os
import pty
import random
import signal
import subprocess

import pytest

from tests.cil.csharp import build_csharp
from tests.harness.process import run
from tests.harness.toolchain import make_anycc

ACTIONS = r"""
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile sig_atomic_t caught;
static void note(int number) { caught = number; }

int main(int argc, char **argv) {
    char word[20];
    switch (argv[1][0]) {
    case 'm':
        for (int i = 0; i < 3; i++) printf("out%d ", i), fflush(stdout), fprintf(stderr, "err%d ", i);
        return 0;
    case 'c':
        for (int c; (c = getchar()) != EOF;) putchar(c);
        return 0;
    case 'r':
        printf("%c", getchar());
        printf("%ld", ftell(stdin));
        fseek(stdin, -2, SEEK_END);
        return putchar(getchar()) == EOF;
    case 'p':
        printf("%d%d name? ", isatty(0), isatty(1));
        return scanf("%19s", word) != 1 || printf("hello %s\n", word) < 0;
    case 'y':
        for (;;) puts("y");
    case 'f':
        return puts("lost") != EOF && fflush(stdout) == EOF && (perror("stdout"), 1);
    case 's':
        signal(SIGINT, note);
        signal(SIGALRM, note);
        alarm(atoi(argv[2]));
        write(1, "ready\n", 6);
        while (!caught) usleep(1000);
        return caught;
    case 'l':
        for (int i = 0, log = open(argv[2], O_WRONLY | O_CREAT | O_APPEND, 0666); i < 20000; i++)
            if (write(log, word, sprintf(word, "%s %d\n", argv[3], i)) < 0) return 1;
        return 0;
    case 'w':
        return write(atoi(argv[2]), "text", 4) < 0 ? errno : 0;
    case 'a':
        assert(argc == 0);
    }
}
"""


@pytest.fixture(scope="module")
def actions(tmp_path_factory):
    anycc = make_anycc(tmp_path_factory.mktemp("actions"))
    return anycc.build(anycc.write("actions.c", ACTIONS))


@pytest.mark.parametrize("mode", ["ab", "r+b"])
def test_output_shares_its_place_in_a_file(actions, mode, tmp_path):
    path = tmp_path / "log"
    path.write_text("old ")
    with path.open(mode, buffering=0) as log:
        log.seek(0, os.SEEK_END)
        subprocess.run([*actions.command, "mix"], stdout=log, stderr=log, check=True)
        log.write(b"after")
    assert path.read_text() == "old out0 err0 out1 err1 out2 err2 after"


def test_processes_that_append_at_once_lose_nothing(actions, tmp_path):
    (tmp_path / "link").symlink_to("log")
    (tmp_path / "log").touch()
    names = {"a": "log", "b": "log", "c": "link"}
    writers = [subprocess.Popen([*actions.command, "log", names[name], name], cwd=tmp_path) for name in names]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    lines = (tmp_path / "log").read_text().splitlines()
    assert sorted(lines) == sorted(f"{name} {number}" for name in names for number in range(20000))


@pytest.mark.parametrize("closing", ["<&-", "<&- 2>&-", "3</dev/null 4</dev/null <&-"])
def test_a_closed_input_is_empty(actions, closing):
    assert run("sh", "-c", f'exec "$@" {closing}', "sh", *actions.command, "copy", timeout=20).output == b""


@pytest.mark.parametrize("closing", [">&-", "2>&-", "<&- >&-", "<&- 2>&-", ">&- 2>&-", "<&- >&- 2>&-", "2>&1"])
@pytest.mark.parametrize(("descriptor", "closer"), [("1", ">&-"), ("2", "2>&-")])
def test_only_a_closed_output_fails(actions, closing, descriptor, closer):
    result = run("sh", "-c", f'exec "$@" {closing}', "sh", *actions.command, "write", descriptor, status=None)
    assert result.status == (errno.EBADF if closer in closing.split() else 0)


def test_an_input_that_is_open_twice_is_not_taken_for_closed(actions):
    assert run("sh", "-c", 'exec "$@" 3<&0', "sh", *actions.command, "copy", stdin=b"text").output == b"text"


def test_pipes_carry_every_byte(actions):
    data = b"\xef\xbb\xbf\r\n\x1a" + random.Random(1).randbytes(300_000)
    assert actions.run("copy", stdin=data).output == data


def test_input_from_a_file_can_seek(actions, tmp_path):
    (tmp_path / "input").write_text("abcdef")
    with (tmp_path / "input").open("rb", buffering=0) as source:
        source.seek(1)
        assert subprocess.check_output([*actions.command, "rewind"], stdin=source) == b"b2e"


def test_a_terminal_shows_the_prompt_and_nothing_else(actions):
    outer, inner = pty.openpty()
    with subprocess.Popen([*actions.command, "prompt"], stdin=inner, stdout=inner) as process:
        assert os.read(outer, 100) == b"11 name? "
        os.write(outer, b"Ada\n")
    assert process.returncode == 0
    shown = b""
    while shown.count(b"\n") < 2:
        shown += os.read(outer, 100)
    assert shown == b"Ada\r\nhello Ada\r\n"
    os.close(outer)
    os.close(inner)


def test_a_closed_pipe_ends_the_program_quietly(actions):
    with subprocess.Popen([*actions.command, "yes"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 128 + signal.SIGPIPE


def test_a_full_disk_is_reported(actions):
    result = run("sh", "-c", '"$@" > /dev/full', "sh", *actions.command, "full", status=1)
    assert result.stderr == "stdout: No space left on device\n"


def test_signals_reach_their_handler(actions):
    # A test run in the background inherits an ignored SIGINT, which .NET would leave ignored.
    command = ["env", "--default-signal=INT", *actions.command, "signal", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        process.send_signal(signal.SIGINT)
    assert process.returncode == signal.SIGINT
    actions.run("signal", "1", status=signal.SIGALRM)


def test_a_failed_assertion_aborts(actions):
    errors = actions.run("assert", status=-signal.SIGABRT).stderr
    assert "main: Assertion `argc == 0' failed." in errors


def test_freed_small_blocks_make_room_for_large_ones(anycc):
    source = r"""
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    void *volatile large_block;
    static void show_resident_megabytes(void) {
        long pages;
        fscanf(fopen("/proc/self/statm", "r"), "%*d %ld", &pages);
        printf("%ld\n", pages / 256);
    }
    int main(void) {
        void **list = NULL, **node;
        show_resident_megabytes();
        for (int i = 0; i < 2000000; i++) *(node = malloc(40)) = list, list = node;
        show_resident_megabytes();
        while ((node = list)) list = *node, free(node);
        for (int i = 0; i < 4000; i++) large_block = memset(malloc(20000), 1, 20000);
        show_resident_megabytes();
    }
    """
    before, full, after = map(int, anycc.run_source(source).stdout.split())
    assert 85 < full - before < 110
    assert after - full < 10


def test_a_library_finishes_with_its_process(anycc):
    source = """
    #include <stdio.h>
    #include <stdlib.h>
    static void leave(void) { printf("bye"); }
    void greet(void) { printf("hello "); atexit(leave); }
    """
    anycc.build("-shared", anycc.write("greet.c", source), output="Greet.dll")
    host = build_csharp(
        anycc.write("Host.cs", "Greet.Api.greet();"), anycc.folder / "Host.dll", libraries=["Greet.dll"]
    )
    assert host.run().stdout == "hello bye"
