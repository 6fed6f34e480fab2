"""Real C programs, and how to build them with anycc and with gcc."""

import hashlib
from dataclasses import dataclass

from tests.harness.debian import cached, upstream_source
from tests.harness.process import ROOT, run
from tests.harness.toolchain import Program

INPUTS = ROOT / "bench" / "inputs"
SQLITE_FLAGS = "-I. -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION"
# anycc's long double is a double, and SQLite prints numbers through it.
SQLITE_REFERENCE_FLAGS = "-DLONGDOUBLE_TYPE=double"
EXPAT_FILES = "expat/lib/*.c expat/xmlwf/xmlwf.c expat/xmlwf/xmlfile.c expat/xmlwf/codepage.c expat/xmlwf/read*.c"
EXPAT_FLAGS = "-I. -Iexpat/lib -DBYTEORDER=1234 -DXML_POOR_ENTROPY -DXML_NS -DXML_DTD -DXML_CONTEXT_BYTES=1024"
ZSTD_FILES = "lib/common/*.c lib/compress/*.c lib/decompress/*.c lib/dictBuilder/*.c programs/*.c"
DUKTAPE_FILES = "src/duktape.c examples/cmdline/duk_cmdline.c extras/print-alert/duk_print_alert.c"
YAML_FLAGS = "-Iinclude -Ibuild/include -DHAVE_CONFIG_H"
JPEG_FILES = "j[acdfimqu]*.c jerror.c jsimd_none.c"
JPEG_UNUSED = "jccolext.c jcstest.c jdatadst-tj.c jdatasrc-tj.c jdcol565.c jdcolext.c jdmrg565.c jdmrgext.c"
PCRE2_FLAGS = "-Isrc -DHAVE_CONFIG_H -DHAVE_MEMMOVE -DHAVE_STRERROR -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_PCRE2_8"
PCRE2_UNUSED = (
    "pcre2_dftables.c pcre2_fuzzsupport.c pcre2_jit_match.c pcre2_jit_misc.c pcre2_jit_test.c pcre2_printint.c"
    " pcre2_ucptables.c"
)
# Both compilers get the portable C, not the x86 assembly and intrinsics.
ZSTD_FLAGS = "-DZSTD_DISABLE_ASM -DZSTD_NO_INTRINSICS -DDYNAMIC_BMI2=0 -DZSTD_LEGACY_SUPPORT=0 -DBACKTRACE_ENABLE=0"


@dataclass(frozen=True)
class Project:
    """Projects that are not `tuned` stay out of work on the optimiser, to show how it does on code it has not met."""

    name: str
    package: str
    patterns: str
    flags: str = ""
    without: str = ""
    reference_flags: str = ""
    own_source: str = ""  # The main program, from bench/inputs, for a library that has none.
    tuned: bool = True

    @property
    def tree(self):
        return upstream_source(self.package)

    @property
    def arguments(self):
        """The options and files for any compiler, relative to the tree."""
        tree = self.tree
        files = [path.relative_to(tree) for pattern in self.patterns.split() for path in sorted(tree.glob(pattern))]
        names = [str(path) for path in files if path.name not in self.without.split()]
        return [*self.flags.split(), *names, *(str(INPUTS / name) for name in self.own_source.split()), "-lm"]

    def build(self, anycc, *flags, output=None):
        path = anycc.folder / (output or f"{self.name}.dll")
        anycc(*self.arguments, *flags, "-o", path, cwd=self.tree)
        return Program(path)

    def reference(self, level="-O2"):
        """gcc's build, which is kept between runs."""
        command = ["gcc", "-w", level, *self.reference_flags.split(), *self.arguments]

        def make(scratch):
            run(*command, "-o", scratch / self.name, cwd=self.tree)
            return scratch / self.name

        recipe = [level, repr(self), *((INPUTS / name).read_text() for name in self.own_source.split())]
        return Program(cached(f"{self.name}{level}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]}", make))


PROJECTS = {
    project.name: project
    for project in [
        Project("lua", "lua5.4", "src/*.c", without="luac.c"),
        Project("sqlite", "sqlite3", "sqlite3.c shell.c", SQLITE_FLAGS, reference_flags=SQLITE_REFERENCE_FLAGS),
        Project("zlib", "zlib", "*.c test/minigzip.c", "-I. -DHAVE_UNISTD_H"),
        Project("bzip2", "bzip2", "*.c", without="bzip2recover.c dlltest.c mk251.c spewG.c unzcrash.c"),
        Project("lz4", "lz4", "lib/*.c programs/*.c", "-Ilib"),
        Project("zstd", "libzstd", ZSTD_FILES, ZSTD_FLAGS),
        Project("duktape", "duktape", DUKTAPE_FILES, "-Isrc -Iextras/print-alert -DDUK_CMDLINE_PRINTALERT_SUPPORT"),
        Project("yaml", "libyaml", "src/*.c tests/run-parser-test-suite.c", YAML_FLAGS),
        Project("jpeg", "libjpeg-turbo", JPEG_FILES, "-I. -Ibuild", without=JPEG_UNUSED, own_source="photos.c"),
        Project("tommath", "libtommath", "bn_*.c", "-I.", own_source="digits.c"),
        Project("kissfft", "kissfft", "kiss_fft.c kiss_fftr.c", "-I.", own_source="spectra.c"),
        Project("mujs", "mujs", "one.c main.c", tuned=False),
        Project("expat", "expat", EXPAT_FILES, EXPAT_FLAGS, without="xmltok_impl.c xmltok_ns.c", tuned=False),
        Project("stb", "libstb", "", "-I.", own_source="images.c", tuned=False),
        Project("brotli", "brotli", "c/common/*.c c/dec/*.c c/enc/*.c c/tools/brotli.c", "-Ic/include", tuned=False),
        Project("pcre2", "pcre2", "src/pcre2_*.c src/pcre2grep.c", PCRE2_FLAGS, without=PCRE2_UNUSED, tuned=False),
        Project("picosat", "picosat", "picosat.c app.c main.c version.c", "-DNDEBUG", tuned=False),
    ]
}
