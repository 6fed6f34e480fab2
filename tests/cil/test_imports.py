"""`__cli_import`, as docs/cli-import.md gives it."""

import pytest

from tests.cil.csharp import build_csharp

PROGRAM = r"""
#include <stdio.h>
typedef void *handle;
__cli_import("System.Math::Max") unsigned short larger(unsigned short, unsigned short);
__cli_import("System.Int32::Parse") int parse(const char *);
__cli_import("try int32 System.Int32::Parse(utf8)") int try_parse(const char *, handle *error);
__cli_import("is System.FormatException") int is_format_error(handle);
__cli_import("release") void release(handle);
__cli_import("prefetch") void prefetch(const void *);
__cli_import("modern") int is_modern(void);
__cli_import("field char System.IO.Path::DirectorySeparatorChar") int separator(void);
__cli_import("new System.Collections.Generic.List`1<int64>()") handle new_list(void);
__cli_import("instance void System.Collections.Generic.List`1<int64>::Add(!0)") void add(handle, int);
__cli_import("instance !0 System.Collections.Generic.List`1<int64>::get_Item(int32)") double item(handle, long);
__cli_import("newarr uint8") handle new_bytes(int);
__cli_import("instance int32 System.Array::get_Length()") int length(handle);
__cli_import("bits System.TimeSpan bits System.TimeSpan::FromMinutes(float64)") long long minutes(double);
__cli_import("instance int32 bits System.TimeSpan::get_Hours()") int hours(long long);
__cli_import("new valuetype System.Decimal(int32)") handle new_decimal(int);
__cli_import("instance string valuetype System.Decimal::ToString()") handle decimal_text(handle);
__cli_import("instance int32 string::get_Length()") int text_length(handle);
__cli_import("int32 [System.Memory]System.MemoryExtensions::IndexOf<uint8>(readonlyspan<!!0>, !!0)")
int find(const char *, int size, int byte);
__cli_import("new System.Threading.Thread(delegate System.Threading.ThreadStart)")
handle new_thread(void (*)(void *), void *);
__cli_import("instance void System.Threading.Thread::Start()") void start(handle);
__cli_import("instance void System.Threading.Thread::Join()") void join(handle);

static void set(void *place) { *(int *)place = 9; }

int main(void) {
    handle error, list = new_list();
    int (*volatile through_pointer)(const char *) = parse;
    printf("%d %d %d %c\n", larger(65535, 2), through_pointer("12"), is_modern(), separator());
    int parsed = try_parse("7", &error);
    printf("%d %d\n", parsed, !error);
    parsed = try_parse("x", &error);
    printf("%d %d\n", parsed, is_format_error(error));
    release(error);
    prefetch(NULL);
    add(list, -3);
    printf("%g %d %d\n", item(list, 0), length(new_bytes(5)), hours(minutes(200)));
    printf("%d %d\n", text_length(decimal_text(new_decimal(1234))), find("abc", 3, 'c'));
    handle thread = new_thread(set, &parsed);
    start(thread);
    join(thread);
    printf("%d\n", parsed);
}
"""


def test_every_form(anycc):
    assert anycc.run_source(PROGRAM).stdout == "65535 12 1 /\n7 1\n0 1\n-3 5 3\n4 2\n9\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("int32 System.Math::Abs(int32", "expected ',' or ')' at the end"),
        ("int System.Math::Abs(int32)", "expected a type before 'int System"),
        ("int32 System.Math::Max(int32, int32)", "it takes 2 C parameters, but the prototype has 1"),
        ("void System.Console::Write(int32)", "it gives no result"),
        ("int32 System.A::B(" + "class System.C<" * 100, "types nest more than"),
    ],
)
def test_a_faulty_import_is_a_located_error(anycc, text, message):
    errors = anycc.refuse(f'__cli_import("{text}")\nint f(int);\nint main(void) {{ return f(1); }}')
    assert errors.startswith("main.c:")
    assert f"error: in the __cli_import of 'f': {message}" in errors


HELPER = """
namespace Tools {
    public class Base { public int Twice(int n) => 2 * n; }
    public class Box : Base { public static int Count = 4; public static int Length(string text) => text.Length; }
}
"""


def test_an_assembly_given_with_r_is_searched_and_checked(anycc):
    build_csharp(anycc.write("Helper.cs", HELPER), anycc.folder / "Helper.dll", "-target:library")
    text = """
        __cli_import("Tools.Box::Length") int length(const char *);
        __cli_import("new Tools.Box()") void *new_box(void);
        __cli_import("instance int32 Tools.Box::Twice(int32)") int twice(void *, int);
        __cli_import("field int32 [Helper]Tools.Box::Count") int count(void);
        int main(void) { return twice(new_box(), length("abc")) + count(); }
    """
    anycc.run_source(text, "-r", "Helper.dll", status=10)
    for member, message in [
        ("Tools.Box::Size", "'Tools.Box' has no member 'Size'\n"),
        ("Tools.Box::Length", "'Tools.Box' has no member 'Length' with this signature"),
        ("[Helper]Tools.Bag::Length", "Helper has no type 'Tools.Bag'"),
        ("Tools.Bag::Length", "'Tools.Bag' is not in the base library"),
    ]:
        text = f'__cli_import("{member}") int f(int); int main(void) {{ return f(1); }}'
        assert message in anycc.refuse(text, "-r", "Helper.dll")
    anycc.write("Cut.dll", (anycc.folder / "Helper.dll").read_bytes()[:900])
    assert "Cut.dll: this is not a .NET assembly" in anycc.refuse("int main(void) {}", "-r", "Cut.dll")
