"""Record locks between a managed process and a native one."""

import random
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}


@pytest.fixture
def lockers(anycc, gcc):
    source = Path(__file__).with_name("locker.c")
    return anycc.build(source), gcc.build(source)


@contextmanager
def sharing(path, first, second):
    path.write_bytes(b"")
    with (
        subprocess.Popen([*first.command, path], **PIPES) as a,
        subprocess.Popen([*second.command, path], **PIPES) as b,
    ):
        yield a, b


def ask(process, command):
    print(command, file=process.stdin)
    return process.stdout.readline().strip()


def dialogue(path, first, second):
    """The answers of two processes to one seeded series of commands."""
    chance = random.Random(7)
    verbs = ["set r", "set w", "set u", "get r", "get w", "lockf w", "lockf u", "close -"]
    answers = []
    with sharing(path, first, second) as processes:
        for verb in chance.choices(verbs, [6, 4, 10, 6, 6, 1, 2, 1], k=1500):
            command = f"{verb} {chance.randrange(20)} {chance.randrange(6)}"
            answers.append((command, ask(chance.choice(processes), command)))
    return answers


def test_record_locks_act_as_native_ones(lockers, tmp_path):
    managed, native = lockers
    expected = dialogue(tmp_path / "file", native, native)
    assert {answer for _, answer in expected} == {"done", "busy", "free", "held", "closed 0"}
    assert dialogue(tmp_path / "file", managed, native) == expected


def test_a_holder_learns_the_other_lock_and_its_owner(lockers, tmp_path):
    with sharing(tmp_path / "file", *lockers) as (managed, native):
        assert ask(managed, "set r 0 1") == ask(native, "set w 10 5") == ask(native, "set r 40 0") == "done"
        assert ask(managed, "describe r 12 1") == f"1 10 5 {native.pid}"
        assert ask(managed, "describe w 900 1") == f"0 40 0 {native.pid}"


def test_a_holder_asks_unseen(lockers, tmp_path):
    """Two SQLite readers that find a journal each ask whether its writer lives. Neither may seem to be that writer."""
    with sharing(tmp_path / "file", *lockers) as (managed, native):
        assert ask(managed, "set r 2 510") == ask(native, "set r 2 510") == "done"
        assert ask(managed, "watch w 1 1") == "0"
        print("watch w 1 2000", file=managed.stdin)
        assert ask(native, "watch w 1 300000") == "0"
        assert managed.stdout.readline() == "0\n"
