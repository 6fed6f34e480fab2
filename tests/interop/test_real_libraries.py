"""SQLite, Lua and zlib, unmodified, in one C# program that has no unsafe code."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.cil.csharp import build_csharp
from tests.harness.debian import upstream_source
from tests.harness.toolchain import make_anycc

OUTPUTS = {
    "WithSqlite.Values": ["True", "héllo 😀|7|0001FF|-9223372036854775808|null", "no such table: nowhere", "True"],
    "WithSqlite.Variadics": ["it's|-5|1099511627776|2.5|null", "1", "1"],
    "WithSqlite.Functions": ["20|30|42"],
    "WithSqlite.Exception": ["from C# True", "True", "another connection works"],
    "WithLua.Errors": ["finally of refuse, inner", "no tea, 3 times", *["finally of call"] * 2, "deep", "42"],
    "WithLua.Yields": ["55 10"],
    "WithLua.Exceptions": ["12", "FormatException", "bad argument #1 to 'parse' (string expected, got table)"],
    "WithLua.Threads": ["125250 125750 126250 126750"],
    "WithLua.AcrossLibraries": ["row 42"],
    "WithPlugins.Copies": ["0 1000", "0 1001", "0 1002"],
    "WithZlib.Buffers": ["True True", "cbf43926"],
    "WithZlib.Stream": ["True True 2", "0"],
}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    anycc = make_anycc(tmp_path_factory.mktemp("libraries"))
    sqlite, lua, zlib = upstream_source("sqlite3"), upstream_source("lua5.4") / "src", upstream_source("zlib")
    libraries = {
        "Sqlite.dll": [sqlite / "sqlite3.c", "--api", sqlite / "sqlite3.h"],
        "Lua.dll": [path for path in sorted(lua.glob("*.c")) if path.stem not in ("lua", "luac")],
        "Zlib.dll": [*sorted(zlib.glob("*.c")), "-DHAVE_UNISTD_H", "--api", zlib / "zlib.h"],
    }
    for name, arguments in libraries.items():
        anycc.build("-shared", *arguments, output=name)
    main, *others = sorted(Path(__file__).with_name("host").glob("*.cs"))
    return build_csharp(main, anycc.folder / "Host.dll", *others, libraries=[*libraries, "Anycc.Runtime.dll"])


def test_each_use(host):
    """One test, so that parallel workers do not each build the libraries."""
    assert {use: host.run(use).stdout.splitlines() for use in OUTPUTS} == OUTPUTS


def test_comments_below_their_declarations_document_them(anycc):
    zlib = upstream_source("zlib")
    anycc.build("-shared", *sorted(zlib.glob("*.c")), "-DHAVE_UNISTD_H", "--api", zlib / "zlib.h", output="Zlib.dll")
    members = ElementTree.parse(anycc.folder / "Zlib.xml").iter("member")
    summaries = {member.get("name").split("(")[0]: "".join(member.itertext()) for member in members}
    assert summaries["M:Zlib.Api.deflate"].startswith("deflate compresses as much data as possible")
    assert summaries["M:Zlib.Api.compressBound"].startswith("compressBound() returns an upper bound")
    assert summaries["F:Zlib.z_stream.next_in"] == "next input byte"
