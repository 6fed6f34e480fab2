import pytest

from anycc.source.diagnostics import Diagnostics, FatalError
from anycc.source.warning_options import DiagnosticOptions
from anycc.support.suggestions import closest_name


def make(*warnings, **settings):
    options = DiagnosticOptions(**settings)
    for warning in warnings:
        options.apply_warning_option(warning)
    return Diagnostics(options)


def test_caret_and_range_line_up_after_tabs_and_utf8():
    diagnostics = make()
    text = '\n\t"é" + count;\n'.encode()
    base = diagnostics.sources.add_file("a.c", text).base
    diagnostics.error(base + text.index(b"+"), "no", base + 2, base + text.index(b"count"))
    assert diagnostics.output.decode().splitlines() == [
        "a.c:2:7: error: no",
        '    2 |         "é" + count;',
        "      |         ~~~~^~~~~~~",
    ]


def test_include_and_macro_backtraces():
    diagnostics = make()
    sources = diagnostics.sources
    main = sources.add_file("a.c", b'#include "b.h"\n')
    header = sources.add_file("b.h", b"#define M bad\nM\n", main.base + 9)
    body = header.base + 10
    diagnostics.error(body + sources.add_expansion("M", body, 1, header.base + 14), "no")
    assert diagnostics.output.decode().splitlines() == [
        "In file included from a.c:1:",
        "b.h:2:1: error: no",
        "    2 | M",
        "      | ^",
        "b.h:1:11: note: expanded from macro 'M'",
        "    1 | #define M bad",
        "      |           ^~~",
    ]


def test_positions_in_any_order():
    sources = make().sources
    base = sources.add_file("a.c", b"ab\n\ncd\n").base
    assert [sources.position(base + offset)[1:] for offset in (5, 0, 3, 6, 2)] == [
        (3, 2),
        (1, 1),
        (2, 1),
        (3, 3),
        (1, 3),
    ]


def test_a_very_long_line_is_cut():
    diagnostics = make()
    diagnostics.error(diagnostics.sources.add_file("a.c", b"1," * 50_000 + b"\n").base + 50_000, "no")
    assert len(diagnostics.output) < 500


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], ""),
        (["all"], "a.c:1: warning: x [-Wunused-variable]\nanycc: note: y\n"),
        (["no-unused-variable", "all"], ""),
        (["all", "no-unused"], ""),
        (["error"], ""),
        (["error=unused"], "a.c:1: error: x [-Werror=unused-variable]\nanycc: note: y\n"),
        (["all", "error", "no-error=unused-variable"], "a.c:1: warning: x [-Wunused-variable]\nanycc: note: y\n"),
    ],
)
def test_warning_options(options, expected):
    diagnostics = make(*options)
    diagnostics.warning_at("unused-variable", "a.c", 1, 0, "x")
    diagnostics.note_at("", 0, 0, "y")
    assert diagnostics.output.decode() == expected
    assert diagnostics.error_count == expected.count(" error:")


def test_system_headers_and_w_silence_warnings():
    for diagnostics, is_system in [(make("error"), True), (make("error", suppress_warnings=True), False)]:
        diagnostics.warning("", diagnostics.sources.add_file("a.h", b"x\n", 0, is_system).base, "x")
        assert (diagnostics.output, diagnostics.error_count) == (b"", 0)


def test_errors_end_even_without_a_limit():
    diagnostics = make(error_limit=0)
    for _ in range(10_000):
        diagnostics.error_at("a.c", 1, 1, "no")
    with pytest.raises(FatalError):
        diagnostics.error_at("a.c", 1, 1, "no")


def test_error_limit_and_colour():
    diagnostics = make(error_limit=1, colour=True)
    diagnostics.error_at("a.c", 1, 1, "x")
    assert diagnostics.output == b"\x1b[01ma.c:1:1:\x1b[m \x1b[01;31merror:\x1b[m x\n"
    with pytest.raises(FatalError):
        diagnostics.error_at("a.c", 2, 1, "y")
    assert b"too many errors" in diagnostics.output


def test_two_translations_report_once():
    narrow, wide, merged = make(), make(), make()
    narrow.error_at("a.c", 1, 1, "both")
    wide.error_at("a.c", 1, 1, "both")
    wide.error_at("a.c", 2, 1, "one")
    merged.absorb_variants(narrow, "32 bits", wide, "64 bits")
    assert (
        merged.take_output() == b"a.c:1:1: error: both\na.c:2:1: error: one\nanycc: note: this holds only for 64 bits\n"
    )
    assert merged.error_count == 2


@pytest.mark.parametrize(("name", "meant"), [("conut", "count"), ("Total", "total"), ("y", ""), ("width", "")])
def test_suggestions(name, meant):
    assert closest_name(name, ["x", "count", "total", "totals"]) == meant
