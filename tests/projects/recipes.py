"""How each project builds and tests itself. docs/tested-programs.md gives the reason for every option."""

from dataclasses import dataclass

AUTORECONF = "autoreconf --install"
BUILD_ZLIB = "(cd ../zlib && ./configure --static && make libz.a)"
CMAKE_BUILD = "cmake --build out"
CTEST = "ctest --test-dir out --output-on-failure"
CTEST_PASSED = "100% tests passed"
AUTOMAKE_PASSED = r"# PASS: +[1-9]"
JQ_TESTS = "tests/optionaltest tests/mantest tests/jqtest tests/onigtest tests/utf8test tests/base64test"
PNG_TESTS = "tests/pngvalid-standard tests/pngvalid-transform tests/pngvalid-gamma-sbit tests/pngimage-quick"


@dataclass(frozen=True)
class Recipe:
    """Shell commands for a source package's tree. Each must succeed, and their output must match `success`.

    The tree of the package that it `uses` lies beside it.
    """

    package: str
    commands: list[str]
    success: str
    uses: str = ""


def cmake(package, options=""):
    return Recipe(package, [f"cmake -B out {options}", CMAKE_BUILD, CTEST], CTEST_PASSED)


def automake(package, options="", first=()):
    return Recipe(package, [*first, f"./configure {options}", "make", "make check"], AUTOMAKE_PASSED)


RECIPES = [
    Recipe("zlib", ["LDSHARED='anycc -shared' ./configure", "make", "make test"], "zlib shared test OK"),
    Recipe("bzip2", ["make CC=anycc"], "cmp sample3.tst sample3.ref"),
    Recipe("lua5.4", ["make CC=anycc posix", "make test"], "Lua 5.4"),
    cmake("cjson"),
    Recipe(
        "expat",
        [
            "cd expat",
            "./buildconf.sh",
            "./configure --without-docbook",
            "make -C lib",
            "make -C tests runtests",
            "tests/runtests",
        ],
        "Failed: 0",
    ),
    cmake("libyaml"),
    cmake("jansson", "-DJANSSON_BUILD_DOCS=OFF"),
    Recipe("libtommath", ["make test_standalone", "./test"], r"Tests OK/NOP/FAIL: [1-9]\d*/\d+/0"),
    Recipe("xxhash", ["make check"], "checks completed successfully"),
    cmake("brotli"),
    automake("pcre2", "--disable-pcre2grep-callout-fork"),
    automake("xz-utils"),
    Recipe(
        "libpng1.6",
        [
            BUILD_ZLIB,
            "./configure CPPFLAGS=-I../zlib LDFLAGS=-L$PWD/../zlib",
            "make",
            f"make check TESTS='{PNG_TESTS}'",
            "./pngtest --strict pngtest.png",
        ],
        AUTOMAKE_PASSED,
        uses="zlib",
    ),
    cmake("libjpeg-turbo", "-DWITH_SIMD=0 -DENABLE_SHARED=0"),
    automake("libonig", first=[AUTORECONF]),
    Recipe(
        "jq",
        [
            f"(cd ../libonig && {AUTORECONF} && ./configure --prefix=$PWD/installed && make -C src install)",
            AUTORECONF,
            "./configure --with-oniguruma=$PWD/../libonig/installed --disable-docs --disable-valgrind",
            "make",
            f"make check TESTS='{JQ_TESTS}'",
        ],
        AUTOMAKE_PASSED,
        uses="libonig",
    ),
    Recipe(
        "libdeflate",
        [BUILD_ZLIB, "make check CPPFLAGS=-I../zlib LDFLAGS=-L../zlib"],
        "scripts/check.sh",
        uses="zlib",
    ),
    Recipe("lzo2", ["./configure", "make", "make check test"], "All tests passed"),
    Recipe("libogg", ["./configure", "make", "make check"], "Testing recapture... ok"),
    Recipe(
        "libtomcrypt",
        [
            "make -C ../libtommath",
            "make test CFLAGS='-DUSE_LTM -DLTM_DESC -I../libtommath' EXTRALIBS=../libtommath/libtommath.a",
            "./test",
        ],
        "SUCCESS: passed=",
        uses="libtommath",
    ),
    Recipe("giflib", ["make", "make check"], "No output is good news"),
    Recipe("http-parser", ["make test"], "requests okay"),
    Recipe("cmark", ["cmake -B out", f"{CMAKE_BUILD} -t cmark_exe", f"{CTEST} -R executable"], CTEST_PASSED),
    automake("libb2", "--disable-native", first=[AUTORECONF]),
    Recipe("libgsm", ["make CC=anycc all addtst"], "addtst: Done"),
    Recipe("lz4", ["make check"], "test multiple files"),
    Recipe(
        "libvorbis",
        [
            "(cd ../libogg && ./configure --prefix=$PWD/installed && make install)",
            "./configure --with-ogg=$PWD/../libogg/installed",
            "make",
            "make check",
        ],
        r"vorbis_8ch_q\S+ +: ok",
        uses="libogg",
    ),
]
