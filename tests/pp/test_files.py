"""Headers, embedded files, encodings, line markers and dependencies."""

import re
from pathlib import Path

import pytest

from anycc.c.pp.dependencies import make_rule
from anycc.c.pp.kinds import Kind
from anycc.c.pp.output import macro_listing
from anycc.target.data_model import ILP32, LP64
from tests.pp.running import expand, gcc_text, messages, opened, pull_all, text_of


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_files(files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)

    return write_files


def test_search_order_and_include_next(write):
    write({f"{folder}h.h": f"{folder[:1] or 'here'}\n#include_next <h.h>" for folder in ["", "q/", "i/"]})
    write({"s/h.h": "s\n#if __has_include_next(<h.h>)\nmore\n#endif"})
    options = {"quote_directories": ["q"], "directories": ["s", "i", "i/"], "system_directories": ["s"]}
    assert expand("#include <h.h>", **options) == "i s"
    assert expand('#include "h.h"', path="x/main.c", **options) == "q i s"
    assert expand('#include "h.h"', **options) == "here i s"


def test_header_names(write):
    write({"d/a b.h": "__FILE__ __INCLUDE_LEVEL__ __BASE_FILE__", "d/n.h": '#include "a b.h"', "d/it's.h": "1"})
    expected = '"d/a b.h" 2 "main.c"'
    assert expand("#define n no\n#include <d//n.h> // x", directories=["."]) == expected.replace("d/", "d//")
    assert expand("#define H(x) <d/x.h>\n#include H(n)", directories=["."]) == expected
    assert expand("#include <it's.h>", directories=["d"]) == "1"
    source = '#define H <n.h>\n__has_include(H) __has_include("d/n.h") __has_include(<no.h>) __has_include("d")'
    assert expand(source, directories=["d"]) == "1 1 0 0"


@pytest.mark.parametrize(
    ("header", "tokens", "readings"),
    [
        ("// c\n#ifndef G\n#define G\na\n#endif\n/* c */", "a", 1),
        ("#if !defined(G)\n#define G\n#if 1\na\n#else\n#endif\n#endif", "a", 1),
        ("#pragma once\na", "a", 1),
        ("#ifndef G\n#define G\na\n#else\nb\n#endif", "a b", 2),
        ("#ifndef G\n#define G\na\n#endif\nb", "a b b", 2),
        ("b\n#ifndef G\n#define G\na\n#endif", "b a b", 2),
        ("#ifndef G\n#define G\n#endif\n#if 1\nb\n#endif", "b b", 2),
        ("#if !defined G || 1\n#define G\na\n#endif", "a a", 2),
        ("#ifndef G\na\n#endif", "a a", 2),
    ],
)
def test_only_a_wholly_guarded_header_is_skipped(write, header, tokens, readings):
    write({"h.h": header})
    preprocessor = opened('#include "h.h"\n#include "./h.h"')
    assert " ".join(token.text for token in pull_all(preprocessor)) == tokens
    assert sum(file.path.endswith("h.h") for file in preprocessor.context.diagnostics.sources.files) == readings


def test_import_reads_a_file_at_most_once(write):
    write({"a.h": "a", "b.h": "b"})
    assert expand('#include "a.h"\n#import "a.h"\n#import "b.h"\n#include "b.h"') == "a b"


def test_command_line_macros_and_forced_includes(write):
    write({"one.h": "A", "two.h": "#define E 5"})
    macros = ["DA", "DB=", "DF(x)=x+1", "DC=3", "UC", "DD=4\n#error", "DG=\\", "DH=6", "U__anycc__"]
    tokens = expand("A B F(2) C D E H __anycc__", macros=macros, forced_includes=["one.h", "two.h"])
    assert tokens == "1 1 2 + 1 C 4 5 6 __anycc__"


def test_embed(write):
    write({"data": b"\0\r\n\xff", "e/empty": b""})
    assert expand('#embed "data"') == "0 , 13 , 10 , 255"
    assert (
        expand('#define N 1\n#embed "data" __limit__(N + 1) prefix(a,) suffix(,(b)) if_empty(c)')
        == "a , 0 , 13 , ( b )"
    )
    assert expand("#embed <empty> prefix(a) if_empty(c)", embed_directories=["e"]) == "c"
    queries = '__has_embed("data") __has_embed("data" limit(0)) __has_embed("no") __has_embed("data" gnu::x(1))'
    assert expand(queries) == "1 2 0 0"


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_files_as_users_save_them(mark, newline):
    source = mark + newline.join([b"#define A 1 \\ ", b" + 2 // caf\xe9", b'A __LINE__ "\xe9" \\'])
    assert expand(source) == '1 + 2 3 "\xe9"'


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_wide_encodings_are_named(write, encoding):
    write({"h.h": "int x;".encode(encoding)})
    assert f"main.c:1:10: fatal error: 'h.h' is encoded in {encoding[:6].upper()}" in messages('#include "h.h"')


def test_preprocessed_text_keeps_every_position(write):
    write({"s/h.h": "\n\n  one\n#define M two", "only.h": "#define N"})
    source = '#include <h.h>\n#include "only.h"\n M\n' + "\n" * 20 + 'three\n#pragma pack(2)\n#line 5 "x\\"y"\n}'
    text = text_of(source, line_markers=True, system_directories=["s"])
    assert '# 1 "s/h.h" 1 3\n' in text
    assert '# 1 "only.h" 1\n# 3 "main.c" 2\n' in text
    again = opened(text, path="main.i")
    tokens = pull_all(again)
    sources = again.context.diagnostics.sources
    positions = [sources.position(token.location) for token in tokens]
    assert positions == [("s/h.h", 3, 3), ("main.c", 3, 2), ("main.c", 24, 1), ('x"y', 5, 1)]
    assert [sources.in_system_header(token.location) for token in tokens] == [True, False, False, False]
    assert again.packing_at(tokens[-1].location) == 2


def test_dependencies(write):
    write({"a b$#.h": "#include <s.h>", "s/s.h": "", "data": "x"})
    preprocessor = opened('#include "a b$#.h"\n#include "a b$#.h"\n#embed "data"', system_directories=["s"])
    pull_all(preprocessor)
    assert preprocessor.dependencies(True) == ["main.c", "a b$#.h", "s/s.h", "data"]
    rule = make_rule(["main.o"], preprocessor.dependencies(False), True)
    assert rule == b"main.o: main.c a\\ b$$\\#.h data\na\\ b$$\\#.h:\ndata:\n"


def test_pragmas_reach_the_parser():
    preprocessor = opened(
        '#define PACKED(x) _Pragma("pack(push, 1)") x _Pragma("pack(pop)")\n'
        "} PACKED(}) }\n#pragma pack(push, outer, 4)\n}\n#pragma pack(push)\n}\n#pragma pack(2)\n}\n"
        "#pragma pack(pop, outer)\n}\n#pragma pack(8)\n}\n#pragma pack()\n}\n#pragma weak a\n#pragma weak b = c\n"
    )
    assert [preprocessor.packing_at(token.location) for token in pull_all(preprocessor)] == [0, 1, 0, 4, 4, 2, 0, 8, 0]
    assert [(weak.name, weak.target) for weak in preprocessor.weak_symbols] == [("a", ""), ("b", "c")]
    assert preprocessor.next().kind is Kind.END


def test_keywords_follow_the_standard():
    def kinds(**options):
        return [token.kind.name for token in pull_all(opened("bool inline asm __asm__ <%", **options))]

    assert kinds(standard=1989, gnu=False) == ["IDENTIFIER", "IDENTIFIER", "IDENTIFIER", "ASM", "L_BRACE"]
    assert kinds(standard=2023) == ["BOOL", "INLINE", "ASM", "ASM", "L_BRACE"]


def test_feature_queries():
    source = (
        "__has_attribute(__packed__) __has_attribute(no) __has_builtin(__builtin_expect) __has_builtin(no) "
        "__has_c_attribute(nodiscard) __has_c_attribute(gnu::packed) __has_c_attribute(packed)"
    )
    assert expand(source) == "1 0 1 0 202311 1 0"


@pytest.mark.parametrize(("model", "flag"), [(LP64, "-m64"), (ILP32, "-m32")])
def test_integer_macros_are_gccs(model, flag):
    def integer_macros(listing):
        macros = dict(re.findall(r"#define (\S+) (.*)", listing))
        return {name: value for name, value in macros.items() if re.match(r"__(U?INT|SIZE_|PTRDIFF|LONG|SHRT)", name)}

    assert integer_macros(macro_listing(opened("", model=model)).decode()) == integer_macros(gcc_text("", "-dM", flag))


def test_date_and_time_come_from_the_options():
    assert text_of("__DATE__ __TIME__") == '"Jan  1 1970" "00:00:00"\n'
    assert text_of("__TIMESTAMP__", timestamp=1709210096) == '"Thu Feb 29 12:34:56 2024"\n'
