"""Every option that anycc knows: the one table behind parsing, `--help` and "did you mean"."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Final


class Form(IntEnum):
    FLAG = auto()  # -c
    JOINED = auto()  # -O2, -std=c99: the value, which may be empty, follows in the same word
    VALUE = auto()  # -Idir or -I dir
    LONG = auto()  # --arch wide or --arch=wide


class Action(IntEnum):
    OUTPUT = auto()
    COMPILE = auto()
    PREPROCESS = auto()
    CHECK = auto()
    PRINT_IR = auto()
    EMIT = auto()
    LANGUAGE = auto()
    TARGET = auto()
    ARCH_SET = auto()
    POINTER_BITS = auto()
    STANDARD = auto()
    ANSI = auto()
    LEVEL = auto()
    DEBUG_INFO = auto()
    MACRO = auto()
    INCLUDE_FOLDER = auto()
    QUOTE_FOLDER = auto()
    SYSTEM_FOLDER = auto()
    LAST_FOLDER = auto()
    EMBED_FOLDER = auto()
    FORCED_INCLUDE = auto()
    MACRO_INCLUDE = auto()
    NO_STANDARD_HEADERS = auto()
    THREADS = auto()
    NO_LINE_MARKERS = auto()
    LIST_MACROS = auto()
    KEEP_DEFINITIONS = auto()
    KEEP_COMMENTS = auto()
    MISSING_HEADERS = auto()
    DEPENDENCIES = auto()
    DEPENDENCY_FILE = auto()
    DEPENDENCY_TARGET = auto()
    PHONY_TARGETS = auto()
    WARNING = auto()
    NO_WARNINGS = auto()
    PEDANTIC = auto()
    ERROR_LIMIT = auto()
    COLOUR = auto()
    LIBRARY = auto()
    LIBRARY_FOLDER = auto()
    NO_STANDARD_LIBRARY = auto()
    SHARED = auto()
    VISIBILITY = auto()
    NAMESPACE = auto()
    API_CLASS = auto()
    API_HEADER = auto()
    REFERENCE = auto()
    FOR_PREPROCESSOR = auto()
    FOR_LINKER = auto()
    FEATURE = auto()
    MACHINE = auto()
    CONSTANT = auto()
    CHECKED = auto()
    VERIFY = auto()
    TIMINGS = auto()
    WORKERS = auto()
    VERBOSE = auto()
    QUESTION = auto()
    NO_EFFECT = auto()
    REFUSE = auto()


@dataclass(frozen=True)
class Option:
    """`--help` lists those with a `summary`. For a refused option it is the reason."""

    spelling: str
    form: Form
    action: Action
    value_name: str = ""
    summary: str = ""


OPTIONS: Final = [
    Option("-o", Form.VALUE, Action.OUTPUT, "FILE", "the output: X.dll runs as `dotnet X.dll`, another name as ./X"),
    Option("-c", Form.FLAG, Action.COMPILE, "", "compile each source to an object file"),
    Option("-E", Form.FLAG, Action.PREPROCESS, "", "only preprocess (with -P: no line markers; with -dM: the macros)"),
    Option("-S", Form.FLAG, Action.PRINT_IR, "", "write each source's IR as text, like -c --emit ir"),
    Option("-fsyntax-only", Form.FLAG, Action.CHECK, "", "only look for errors"),
    Option("--emit", Form.LONG, Action.EMIT, "c|llvm|ir", "stop at that text"),
    Option("-x", Form.VALUE, Action.LANGUAGE, "c|python|none", "the language of the files that follow; - is stdin"),
    Option("--arch", Form.LONG, Action.ARCH_SET, "SET", "wide (the default), dynamic, 32b or 64b"),
    Option("-target", Form.LONG, Action.TARGET, "TRIPLE", "arch-os[-abi]; without it, .NET on any machine"),
    Option("--target", Form.LONG, Action.TARGET),
    Option("-m32", Form.FLAG, Action.POINTER_BITS),
    Option("-m64", Form.FLAG, Action.POINTER_BITS),
    Option("-std=", Form.JOINED, Action.STANDARD, "STANDARD", "c89 to c23, or gnu89 to gnu23; the default is gnu17"),
    Option("--std", Form.LONG, Action.STANDARD),
    Option("-ansi", Form.FLAG, Action.ANSI),
    Option("-O", Form.JOINED, Action.LEVEL, "LEVEL", "-O0 turns the optimiser off; it is on by default"),
    Option("-g", Form.JOINED, Action.DEBUG_INFO, "", "write a .pdb, so that stack traces name C files and lines"),
    Option("-D", Form.VALUE, Action.MACRO, "NAME[=TEXT]", "define a macro"),
    Option("-U", Form.VALUE, Action.MACRO, "NAME", "undefine a macro"),
    Option("-I", Form.VALUE, Action.INCLUDE_FOLDER, "DIR", "search for headers (also -iquote, -isystem, -idirafter)"),
    Option("-iquote", Form.VALUE, Action.QUOTE_FOLDER),
    Option("-isystem", Form.VALUE, Action.SYSTEM_FOLDER),
    Option("-idirafter", Form.VALUE, Action.LAST_FOLDER),
    Option("--embed-dir", Form.LONG, Action.EMBED_FOLDER),
    Option("-include", Form.VALUE, Action.FORCED_INCLUDE, "FILE", "include it before each source"),
    Option("-imacros", Form.VALUE, Action.MACRO_INCLUDE),
    Option("-nostdinc", Form.FLAG, Action.NO_STANDARD_HEADERS),
    Option("-pthread", Form.FLAG, Action.THREADS),
    Option("-P", Form.FLAG, Action.NO_LINE_MARKERS),
    Option("-dM", Form.FLAG, Action.LIST_MACROS),
    Option("-dD", Form.FLAG, Action.KEEP_DEFINITIONS),
    Option("-C", Form.FLAG, Action.KEEP_COMMENTS),
    Option("-M", Form.FLAG, Action.DEPENDENCIES),
    Option("-MM", Form.FLAG, Action.DEPENDENCIES),
    Option("-MD", Form.FLAG, Action.DEPENDENCIES, "", "write a make rule too (also -M, -MM, -MMD, -MF, -MT, -MQ, -MP)"),
    Option("-MMD", Form.FLAG, Action.DEPENDENCIES),
    Option("-MF", Form.VALUE, Action.DEPENDENCY_FILE),
    Option("-MT", Form.VALUE, Action.DEPENDENCY_TARGET),
    Option("-MQ", Form.VALUE, Action.DEPENDENCY_TARGET),
    Option("-MG", Form.FLAG, Action.MISSING_HEADERS),
    Option("-MP", Form.FLAG, Action.PHONY_TARGETS),
    Option("-W", Form.JOINED, Action.WARNING, "NAME", "-Wall, -Wextra, -Werror, -Wno-NAME and so on"),
    Option("-w", Form.FLAG, Action.NO_WARNINGS, "", "no warnings"),
    Option("-pedantic", Form.FLAG, Action.PEDANTIC),
    Option("--pedantic", Form.FLAG, Action.PEDANTIC),
    Option("-pedantic-errors", Form.FLAG, Action.PEDANTIC),
    Option("-fmax-errors=", Form.JOINED, Action.ERROR_LIMIT),
    Option("-ferror-limit=", Form.JOINED, Action.ERROR_LIMIT),
    Option("-fdiagnostics-color", Form.JOINED, Action.COLOUR),
    Option("-fno-diagnostics-color", Form.FLAG, Action.COLOUR),
    Option("-fcolor-diagnostics", Form.FLAG, Action.COLOUR),
    Option("-fno-color-diagnostics", Form.FLAG, Action.COLOUR),
    Option("-l", Form.VALUE, Action.LIBRARY, "NAME", "link libNAME.so or libNAME.a, made by anycc"),
    Option("-L", Form.VALUE, Action.LIBRARY_FOLDER, "DIR", "search for libraries"),
    Option("-nostdlib", Form.FLAG, Action.NO_STANDARD_LIBRARY),
    Option("-shared", Form.FLAG, Action.SHARED, "", "a library: X.dll for C#, or X.so for later links"),
    Option("--shared", Form.FLAG, Action.SHARED),
    Option("-fvisibility=", Form.JOINED, Action.VISIBILITY),
    Option("--namespace", Form.LONG, Action.NAMESPACE, "NAME", "of a library's API; the default is the output's name"),
    Option("--class", Form.LONG, Action.API_CLASS, "NAME", "of a library's functions; the default is Api"),
    Option("--api", Form.LONG, Action.API_HEADER, "HEADER", "limit a library's API to what such headers declare"),
    Option("-r", Form.LONG, Action.REFERENCE, "X.dll", "an assembly whose methods __cli_import may name"),
    Option("-s", Form.FLAG, Action.NO_EFFECT),
    Option("-Wp,", Form.JOINED, Action.FOR_PREPROCESSOR),
    Option("-Wl,", Form.JOINED, Action.FOR_LINKER),
    Option("-Xlinker", Form.LONG, Action.FOR_LINKER),
    Option("-f", Form.JOINED, Action.FEATURE),
    Option("-m", Form.JOINED, Action.MACHINE),
    Option("--constant", Form.LONG, Action.CONSTANT, "MODULE.NAME=VALUE", "replace a Python program's Final constant"),
    Option("--checked", Form.FLAG, Action.CHECKED, "", "make a Python program check that nothing outlives its region"),
    Option("--jobs", Form.LONG, Action.WORKERS, "N", "compile N files at once; the default is one for each core"),
    Option("--verify", Form.FLAG, Action.VERIFY, "", "check the IR after every pass"),
    Option("--timings", Form.FLAG, Action.TIMINGS, "", "print how long each stage took"),
    Option("-v", Form.FLAG, Action.VERBOSE, "", "print the version, the header folders and the commands that run"),
    Option("--version", Form.FLAG, Action.QUESTION, "", "print the version and the engine"),
    Option("--help", Form.FLAG, Action.QUESTION),
    Option("-h", Form.FLAG, Action.QUESTION),
    Option("-dumpversion", Form.FLAG, Action.QUESTION),
    Option("-dumpfullversion", Form.FLAG, Action.QUESTION),
    Option("-dumpmachine", Form.FLAG, Action.QUESTION),
    Option("-print-search-dirs", Form.FLAG, Action.QUESTION),
    Option("-print-prog-name=", Form.JOINED, Action.QUESTION),
    Option("-print-file-name=", Form.JOINED, Action.QUESTION),
    Option("-pipe", Form.FLAG, Action.NO_EFFECT),
    Option("-pie", Form.FLAG, Action.NO_EFFECT),
    Option("-no-pie", Form.FLAG, Action.NO_EFFECT),
    Option("-rdynamic", Form.FLAG, Action.NO_EFFECT),
    Option("-static", Form.JOINED, Action.NO_EFFECT),
    Option("-shared-libgcc", Form.FLAG, Action.NO_EFFECT),
    Option("-Qunused-arguments", Form.FLAG, Action.NO_EFFECT),
    Option("-Wa,", Form.JOINED, Action.NO_EFFECT),
    Option("--param", Form.LONG, Action.NO_EFFECT),
    Option("-pg", Form.FLAG, Action.REFUSE, "", "anycc does not instrument code; .NET's profilers see C functions"),
    Option("--coverage", Form.FLAG, Action.REFUSE, "", "anycc does not instrument code"),
    Option("--sysroot", Form.LONG, Action.REFUSE, "", "every target uses anycc's own C library"),
    Option("-isysroot", Form.VALUE, Action.REFUSE, "", "every target uses anycc's own C library"),
    Option("-trigraphs", Form.FLAG, Action.REFUSE, "", "trigraphs come with -std=c89 to -std=c17"),
]

# The -f options that anycc honours, each also as -fno-NAME.
SWITCHES: Final = [
    "builtin",
    "common",
    "freestanding",
    "gnu89-inline",
    "inline",
    "preprocessed",
    "short-enums",
    "signed-char",
    "unsigned-char",
]

# The -f options that cannot change what a correct program does here, in either form. A final * stands for any text.
# Signed overflow always wraps, types never decide what may alias, and floating point is always exact.
IDLE_FEATURES: Final = (
    "PIC PIE pic pie plt semantic-interposition wrapv strict-* delete-null-pointer-checks trapping-math math-errno "
    "fast-math finite-math-only unsafe-math-optimizations associative-math reciprocal-math signed-zeros fp-contract=* "
    "excess-precision=* float-store omit-frame-pointer optimize-sibling-calls unroll-* peel-loops inline-* builtin-* "
    "tree-* ipa-* gcse* crossjumping expensive-optimizations schedule-* reorder-* align-* vect-* vectorize jump-tables "
    "aggressive-loop-optimizations merge-* strength-reduce defer-pop function-sections data-sections lto* "
    "fat-lto-objects use-linker-plugin use-ld=* whole-program stack-protector* stack-clash-protection stack-check "
    "cf-protection* exceptions unwind-tables asynchronous-unwind-tables diagnostics-* message-length=* show-column "
    "caret-diagnostics debug-* var-tracking* ident hosted dollars-in-identifiers signed-bitfields "
    "ms-extensions permissive lax-vector-conversions visibility-inlines-hidden working-directory pch-preprocess "
    "random-seed=* input-charset=UTF-8 input-charset=utf-8 exec-charset=UTF-8 exec-charset=utf-8"
).split(" ")

# The -f options that would change what a program does, and why anycc refuses each. Their -fno- forms are fine.
REFUSED_FEATURES: Final = [
    ("openmp*", "anycc has no OpenMP"),
    ("sanitize*", "anycc has no sanitizers"),
    ("profile*", "anycc does not instrument code"),
    ("test-coverage", "anycc does not instrument code"),
    ("instrument-functions", "anycc does not instrument code"),
    ("trapv", "signed overflow always wraps"),
    ("rounding-math", ".NET always rounds to nearest"),
    ("short-wchar", "the C library is built for a 32-bit wchar_t"),
    ("pack-struct*", "the C library is built for natural alignment; use #pragma pack"),
    ("unsigned-bitfields", "a plain int bit-field is always signed"),
    ("single-precision-constant", "a constant with no suffix is always a double"),
    ("input-charset=*", "source files are read as UTF-8"),
    ("exec-charset=*", "strings keep the bytes of the source"),
]

# Other -m options choose instructions, and code that is told of them includes headers that anycc lacks.
IDLE_MACHINE_OPTIONS: Final = ["arch=*", "tune=*", "cpu=*", "no-*", "fpmath=sse", "cmodel=*", "omit-leaf-frame-pointer"]

# For the system's linker these steer the loader or the order of the search. A whole-program link needs neither.
IDLE_LINKER_FLAGS: Final = (
    "as-needed no-as-needed gc-sections no-gc-sections start-group end-group ( ) export-dynamic E no-undefined "
    "allow-shlib-undefined no-allow-shlib-undefined Bstatic Bdynamic Bsymbolic* O* s S strip-* build-id* sort-common* "
    "hash-style=* enable-new-dtags disable-new-dtags warn-* no-warn-* fatal-warnings no-undefined-version z*"
).split(" ")
IDLE_LINKER_VALUES: Final = ["soname", "h", "rpath", "rpath-link", "R", "z", "version-script", "exclude-libs"]

STANDARDS: Final = {
    "89": 1989,
    "90": 1989,
    "99": 1999,
    "9x": 1999,
    "11": 2011,
    "1x": 2011,
    "17": 2017,
    "18": 2017,
    "23": 2023,
    "2x": 2023,
    "iso9899:1990": 1989,
    "iso9899:199409": 1989,
    "iso9899:1999": 1999,
    "iso9899:2011": 2011,
    "iso9899:2017": 2017,
    "iso9899:2018": 2017,
    "iso9899:2024": 2023,
}


def find_option(word: str) -> Option | None:
    """The option with the longest spelling that `word` can be."""
    best: Option | None = None
    for option in OPTIONS:
        if _can_be(word, option) and (best is None or len(option.spelling) > len(best.spelling)):
            best = option
    return best


def _can_be(word: str, option: Option) -> bool:
    if not word.startswith(option.spelling):
        return False
    if len(word) == len(option.spelling):
        return True
    return word[len(option.spelling)] == "=" if option.form is Form.LONG else option.form is not Form.FLAG


def matches(name: str, pattern: str) -> bool:
    return name.startswith(pattern[:-1]) if pattern.endswith("*") else name == pattern


def matches_any(name: str, patterns: list[str]) -> bool:
    return any(matches(name, pattern) for pattern in patterns)
