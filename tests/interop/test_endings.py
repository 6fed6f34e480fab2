"""How a process ends when C code exits, aborts or faults, and what the trace says under `-g`."""

import re
import signal

import pytest

from tests.cil.csharp import build_csharp
from tests.harness.toolchain import make_anycc

SOURCE = """\
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#define APART __attribute__((noinline))
static void last(void) { puts("atexit"); }
void begin(void) { atexit(last); fputs("kept", fopen("log", "w")); }
APART void leave(int status) { exit(status); }
APART void stop(void) { abort(); }
APART int load(int *place) { return *place; }
APART void check(int count) { assert(count > 0); }
"""
MAIN = """\
void check(int);
int main(int count, char **arguments) {
    check(count - 1);
    return count;
}
"""
HOST = """
using System;
using Faults;

AppDomain.CurrentDomain.ProcessExit += (_, _) => Console.WriteLine("ProcessExit");
Api.begin();
try
{
    if (args[0] == "exit") Api.leave(7);
    if (args[0] == "abort") Api.stop();
    if (args[0] == "assert") Api.check(0);
    if (args[0] == "null") Api.load(default);
}
catch (Exception error) { Console.WriteLine(error); }
finally { Console.WriteLine("finally"); }
"""


def places(trace):
    return re.findall(r"\b(faults\.c|main\.c):line (\d+)", trace)


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    anycc = make_anycc(tmp_path_factory.mktemp("endings"))
    anycc.build("-shared", "-g", anycc.write("faults.c", SOURCE), output="Faults.dll")
    libraries = ["Faults.dll", "Anycc.Runtime.dll"]
    return build_csharp(anycc.write("Host.cs", HOST), anycc.folder / "Host.dll", libraries=libraries)


def test_exit_runs_both_sides_handlers_but_no_finally(host, tmp_path):
    assert sorted(host.run("exit", cwd=tmp_path, status=7).stdout.split()) == ["ProcessExit", "atexit"]
    assert (tmp_path / "log").read_text() == "kept"


@pytest.mark.parametrize(("ending", "line"), [("abort", "8"), ("assert", "10")])
def test_abort_runs_nothing_and_prints_a_trace(host, ending, line, tmp_path):
    result = host.run(ending, cwd=tmp_path, status=-signal.SIGABRT)
    assert result.stdout == ""
    assert places(result.stderr) == [("faults.c", line)]


def test_the_host_can_catch_a_null_dereference(host, tmp_path):
    output = host.run("null", cwd=tmp_path).stdout
    assert output.startswith("System.NullReferenceException")
    assert places(output) == [("faults.c", "9")]
    assert {"finally", "ProcessExit", "atexit"} <= set(output.split())


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_failed_assertion_in_a_program_names_each_caller(anycc, level):
    program = anycc.build("-g", level, anycc.write("faults.c", SOURCE), anycc.write("main.c", MAIN))
    assert places(program.run(status=-signal.SIGABRT).stderr) == [("faults.c", "10"), ("main.c", "3")]
