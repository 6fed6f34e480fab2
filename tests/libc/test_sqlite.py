"""SQLite with its default options, as a library: C# threads and a native process share one database file."""

import random
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.cil.csharp import build_csharp
from tests.harness.debian import upstream_source
from tests.harness.toolchain import make_anycc

JOURNAL_MODES = ["wal", "delete"]


@pytest.fixture(scope="module", params=["wide", pytest.param("dynamic", marks=pytest.mark.slow)])
def writers(request, tmp_path_factory):
    anycc = make_anycc(tmp_path_factory.mktemp(request.param))
    tree = upstream_source("sqlite3")
    # Without the macro, which its configure script would define, SQLite waits for a lock in whole seconds.
    anycc.build("-shared", "--arch", request.param, "-DHAVE_USLEEP", tree / "sqlite3.c", output="Sqlite.dll")
    source = Path(__file__).with_name("Writers.cs")
    flags = ["-unsafe", f"-d:{request.param.upper()}"]
    return build_csharp(source, anycc.folder / "Writers.dll", *flags, libraries=["Sqlite.dll", "Anycc.Runtime.dll"])


def connect(path):
    return closing(sqlite3.connect(path, timeout=60, isolation_level=None))


def create_database(folder, journal_mode):
    path = folder / "shared.db"
    with connect(path) as database:
        database.executescript(
            f"""pragma journal_mode = {journal_mode};
            create table entries(batch, filler); create index by_batch on entries(batch);
            create table counter as select 0 as batches"""
        )
    return path


def whole_batches(path):
    """The batches in the database, which must be sound and hold each one completely."""
    with connect(path) as database:
        assert database.execute("pragma integrity_check").fetchall() == [("ok",)]
        sizes = dict(database.execute("select batch, count(*) from entries group by batch"))
        assert set(sizes.values()) <= {10}
        assert database.execute("select batches from counter").fetchone() == (len(sizes),)
    return set(sizes)


@pytest.mark.parametrize("journal_mode", JOURNAL_MODES)
def test_threads_beside_a_native_process(writers, journal_mode, tmp_path):
    path = create_database(tmp_path, journal_mode)
    native_batches = set()
    command = [*writers.command, path, journal_mode, "4", "25"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while process.poll() is None:
            # A new connection each time, so that both sides also recover, checkpoint and delete the log.
            with connect(path) as database:
                batch = f"native {len(native_batches)}"
                database.execute("begin immediate")
                database.executemany("insert into entries values (?, randomblob(900))", [(batch,)] * 10)
                database.execute("update counter set batches = batches + 1")
                database.execute("commit")
                native_batches.add(batch)
            time.sleep(0.005)
        managed_batches = set(process.stdout.read().split())
    assert process.returncode == 0
    assert len(managed_batches) == 100
    assert whole_batches(path) == managed_batches | native_batches


@pytest.mark.parametrize("journal_mode", JOURNAL_MODES)
@pytest.mark.parametrize("kills", [2, pytest.param(100, marks=pytest.mark.slow)])
def test_commits_survive_a_kill(writers, journal_mode, kills, tmp_path):
    path = create_database(tmp_path, journal_mode)
    committed = set()
    chance = random.Random(kills)
    for kill in range(kills):
        command = [*writers.command, path, journal_mode, "4", "1000000"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            committed.add(process.stdout.readline().strip())
            time.sleep(chance.uniform(0, 0.03))
            process.kill()
            committed.update(process.stdout.read().split())
        # Every other time, the next run of the writers is the one to recover.
        if kill % 2:
            assert committed <= whole_batches(path)
