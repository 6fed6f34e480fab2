"""The options that change what the preprocessor keeps, each against gcc."""

import pytest

from tests.pp.running import split

MAIN = """/* first
   comment */
#include "a.h"
#define TWICE(x) x /* not kept */ + x
int a = ONE; // to the end
/* before */ int b = 1/**/-TWICE(2);
#if 0
/* skipped */
#endif
#undef ONE
int line = __LINE__; /* last */
"""


@pytest.fixture(autouse=True)
def files(anycc):
    anycc.write("main.c", MAIN)
    anycc.write("a.h", "/* header */\n#define ONE 1\nint in_header;\n")


def test_comments_are_kept(anycc, gcc):
    flags = ["-E", "-P", "-C", "-nostdinc", "main.c"]
    assert split(anycc(*flags).stdout) == split(gcc(*flags).stdout)


def test_kept_comments_move_no_line(anycc):
    anycc.write("main.c", MAIN + "/* a\n b */ int c = missing;\n")
    anycc("-E", "-C", "main.c", "-o", "main.i")
    assert anycc("-c", "main.i", status=1).stderr.startswith("main.c:13:")


def test_definitions_are_kept(anycc, gcc):
    ours, theirs = (compiler("-E", "-P", "-dD", "main.c").stdout for compiler in (anycc, gcc))
    assert "#define __STDC__ 1\n" in ours
    assert split(ours[ours.index("#define ONE") :]) == split(theirs[theirs.index("#define ONE") :])


def test_a_file_can_give_only_its_macros(anycc, gcc):
    anycc.write("macros.h", '#include "a.h"\nint dropped;\n')
    anycc.write("forced.h", "int forced = ONE;\n")
    anycc.write("user.c", "int x = ONE;\n")
    for flags in (["-imacros", "macros.h"], ["-include", "forced.h", "-imacros", "macros.h"]):
        assert split(anycc("-E", "-P", *flags, "user.c").stdout) == split(gcc("-E", "-P", *flags, "user.c").stdout)


def test_missing_headers_can_be_dependencies(anycc, gcc):
    anycc.write("main.c", '#include "made/later.h"\n#include <absent.h>\n#include "a.h"\n')
    assert anycc("-MM", "-MG", "main.c").stdout == gcc("-MM", "-MG", "main.c").stdout
    assert "-MG goes only with" in anycc("-c", "-MG", "main.c", status=2).stderr


@pytest.mark.parametrize("flag", ["-std=gnu89", "-std=gnu17", "-fgnu89-inline"])
def test_a_macro_names_the_rule_for_inline(anycc, gcc, flag):
    flags = ["-E", "-P", flag, anycc.write("main.c", "__GNUC_GNU_INLINE__ __GNUC_STDC_INLINE__\n")]
    assert split(anycc(*flags).stdout) == split(gcc(*flags).stdout)
