"""The macros that are defined before the first line, as a text of directives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from anycc.c.pp.options import PreprocessorOptions
from anycc.target.data_model import DataModel

_STANDARD_VERSIONS: Final = {1999: "199901L", 2011: "201112L", 2017: "201710L", 2023: "202311L"}
_NOT_UNIX: Final = ["windows", "macos", "wasi", "freestanding"]

# Programs take the gcc version as a promise of builtins and attributes, so it is the last whose set is covered.
_FIXED: Final = """\
__anycc__ 1
__STDC__ 1
__STDC_HOSTED__ 1
__STDC_UTF_16__ 1
__STDC_UTF_32__ 1
__STDC_EMBED_NOT_FOUND__ 0
__STDC_EMBED_FOUND__ 1
__STDC_EMBED_EMPTY__ 2
__GNUC__ 6
__GNUC_MINOR__ 5
__GNUC_PATCHLEVEL__ 0
__VERSION__ "anycc (compatible with gcc 6.5)"
__USER_LABEL_PREFIX__
__REGISTER_PREFIX__
__CHAR_BIT__ 8
__BITINT_MAXWIDTH__ 64
__BIGGEST_ALIGNMENT__ 16
__ORDER_LITTLE_ENDIAN__ 1234
__ORDER_BIG_ENDIAN__ 4321
__ORDER_PDP_ENDIAN__ 3412
__FLOAT_WORD_ORDER__ __BYTE_ORDER__
__ATOMIC_RELAXED 0
__ATOMIC_CONSUME 1
__ATOMIC_ACQUIRE 2
__ATOMIC_RELEASE 3
__ATOMIC_ACQ_REL 4
__ATOMIC_SEQ_CST 5
__GCC_ATOMIC_TEST_AND_SET_TRUEVAL 1
__FINITE_MATH_ONLY__ 0
__FLT_EVAL_METHOD__ 0
__FLT_RADIX__ 2
__GCC_IEC_559 2
__DECIMAL_DIG__ 17
__SIZEOF_FLOAT__ 4
__SIZEOF_DOUBLE__ 8
__SIZEOF_LONG_DOUBLE__ 8"""

_LOCK_FREE: Final = ["BOOL", "CHAR", "CHAR16_T", "CHAR32_T", "WCHAR_T", "SHORT", "INT", "LONG", "LLONG", "POINTER"]

# A property, its value for binary32 and for binary64, and whether that is a constant of the type itself.
_FLOAT_PROPERTIES: Final = [
    ("MANT_DIG", "24", "53", False),
    ("DIG", "6", "15", False),
    ("DECIMAL_DIG", "9", "17", False),
    ("MIN_EXP", "(-125)", "(-1021)", False),
    ("MIN_10_EXP", "(-37)", "(-307)", False),
    ("MAX_EXP", "128", "1024", False),
    ("MAX_10_EXP", "38", "308", False),
    ("HAS_DENORM", "1", "1", False),
    ("HAS_INFINITY", "1", "1", False),
    ("HAS_QUIET_NAN", "1", "1", False),
    ("MAX", "3.40282346638528859812e+38", "1.79769313486231570815e+308", True),
    ("NORM_MAX", "3.40282346638528859812e+38", "1.79769313486231570815e+308", True),
    ("MIN", "1.17549435082228750797e-38", "2.22507385850720138309e-308", True),
    ("EPSILON", "1.1920928955078125e-7", "2.22044604925031308085e-16", True),
    ("DENORM_MIN", "1.40129846432481707092e-45", "4.94065645841246544177e-324", True),
]

_MONTHS: Final = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_MONTH_LENGTHS: Final = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
_WEEKDAYS: Final = ["Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed"]
_SECONDS_PER_DAY: Final = 86400
_LAST_TIMESTAMP: Final = 253402300799  # The end of the year 9999.


@dataclass(frozen=True)
class _Integer:
    size: int
    signed_name: str
    unsigned_name: str
    suffix: str


def command_line_directives(macros: list[str]) -> str:
    """Each is "DNAME", "DNAME=value" or "UNAME". As in gcc, a value ends at its first line break."""
    lines: list[str] = []
    for macro in macros:
        text = macro[1:].replace("\r", "\n").split("\n")[0]
        equals = text.find("=")
        if macro.startswith("U"):
            lines.append(f"#undef {text}")
        else:
            lines.append(f"#define {text} 1" if equals < 0 else f"#define {text[:equals]} {text[equals + 1 :]}")
        if text.rstrip(" \t\f\v").endswith("\\"):
            lines[-1] += "/**/"  # Or it would be joined to the next line.
    return "\n".join(lines)


def predefined_directives(options: PreprocessorOptions, model: DataModel) -> str:
    lines = _FIXED.split("\n")
    _add_language(lines, options)
    _add_machine(lines, model)
    _add_integers(lines, model)
    for name, single, double, is_typed in _FLOAT_PROPERTIES:
        lines.append(f"__FLT_{name}__ {single}{'F' if is_typed else ''}")
        lines.append(f"__DBL_{name}__ {double}")
        lines.append(f"__LDBL_{name}__ {double}{'L' if is_typed else ''}")
    _add_clock(lines, min(max(options.timestamp, 0), _LAST_TIMESTAMP))
    return "#define " + "\n#define ".join(lines) + "\n"


def _add_language(lines: list[str], options: PreprocessorOptions) -> None:
    if options.standard in _STANDARD_VERSIONS:
        lines.append(f"__STDC_VERSION__ {_STANDARD_VERSIONS[options.standard]}")
    lines.append(
        "__GNUC_GNU_INLINE__ 1" if options.gnu89_inline or options.standard < 1999 else "__GNUC_STDC_INLINE__ 1"
    )
    lines.append("__OPTIMIZE__ 1" if options.optimise else "__NO_INLINE__ 1")
    if not options.gnu:
        lines.append("__STRICT_ANSI__ 1")
    if options.os not in _NOT_UNIX:
        lines.extend(["__unix__ 1", "__unix 1"])
    if options.os == "dotnet":
        lines.append("__dotnet__ 1")


def _add_machine(lines: list[str], model: DataModel) -> None:
    lines.append(f"__BYTE_ORDER__ __ORDER_{'BIG' if model.big_endian else 'LITTLE'}_ENDIAN__")
    lines.append(f"__SIZEOF_POINTER__ {model.pointer_size}")
    if model.pointer_size == 8:
        lines.append("__SIZEOF_INT128__ 16")
    if model.pointer_size == 8 and model.long_size == 8:
        lines.extend(["__LP64__ 1", "_LP64 1"])
    if model.pointer_size == 4 and model.int_size == 4:
        lines.extend(["__ILP32__ 1", "_ILP32 1"])
    if not model.char_is_signed:
        lines.append("__CHAR_UNSIGNED__ 1")
    lines.extend([f"__GCC_ATOMIC_{name}_LOCK_FREE 2" for name in _LOCK_FREE])
    lines.extend([f"__GCC_HAVE_SYNC_COMPARE_AND_SWAP_{1 << power} 1" for power in range(4)])


def _add_integers(lines: list[str], model: DataModel) -> None:
    char = _Integer(1, "signed char", "unsigned char", "")
    short = _Integer(2, "short int", "short unsigned int", "")
    integer = _Integer(model.int_size, "int", "unsigned int", "")
    long = _Integer(model.long_size, "long int", "long unsigned int", "L")
    long_long = _Integer(8, "long long int", "long long unsigned int", "LL")
    by_size = {each.size: each for each in [long_long, long, short, integer, char]}
    pointer = by_size[model.pointer_size]
    wide = by_size[model.wchar_size]
    for name, each in [("SCHAR", char), ("SHRT", short), ("INT", integer), ("LONG", long), ("LONG_LONG", long_long)]:
        lines.append(f"__{name}_MAX__ {_largest(each, False, model)}")
        lines.append(f"__{name}_WIDTH__ {8 * each.size}")
    for name, each in [("SHORT", short), ("INT", integer), ("LONG", long), ("LONG_LONG", long_long)]:
        lines.append(f"__SIZEOF_{name}__ {each.size}")
    for name, each, is_unsigned in [
        ("SIZE", pointer, True),
        ("PTRDIFF", pointer, False),
        ("WCHAR", wide, wide.size < 4),
        ("WINT", integer, True),
    ]:
        _add_type(lines, name, each, is_unsigned, model)
        lines.append(f"__SIZEOF_{name}_T__ {each.size}")
    _add_type(lines, "SIG_ATOMIC", integer, False, model)
    lines.append("__WCHAR_MIN__ 0" if wide.size < 4 else "__WCHAR_MIN__ (-__WCHAR_MAX__ - 1)")
    lines.extend(["__WINT_MIN__ 0U", "__SIG_ATOMIC_MIN__ (-__SIG_ATOMIC_MAX__ - 1)"])
    lines.extend([f"__CHAR{8 * size}_TYPE__ {by_size[size].unsigned_name}" for size in [1, 2, 4]])
    families = [("PTR", pointer, False), ("MAX", by_size[8], True)]
    for size in [1, 2, 4, 8]:
        families.append((str(8 * size), by_size[size], True))
        families.append((f"_LEAST{8 * size}", by_size[size], False))
        families.append((f"_FAST{8 * size}", by_size[size if size == 1 else max(size, pointer.size)], False))
    for name, each, has_constants in families:
        _add_type(lines, f"INT{name}", each, False, model)
        _add_type(lines, f"UINT{name}", each, True, model)
        if has_constants:
            for prefix, suffix in [("INT", _suffix(each, False, model)), ("UINT", _suffix(each, True, model))]:
                lines.append(f"__{prefix}{name}_C(c) c ## {suffix}" if suffix else f"__{prefix}{name}_C(c) c")


def _add_type(lines: list[str], name: str, integer: _Integer, is_unsigned: bool, model: DataModel) -> None:
    lines.append(f"__{name}_TYPE__ {integer.unsigned_name if is_unsigned else integer.signed_name}")
    lines.append(f"__{name}_MAX__ {_largest(integer, is_unsigned, model)}")
    if not name.startswith("UINT") and name not in ("INT8", "INT16", "INT32", "INT64"):
        lines.append(f"__{name}_WIDTH__ {8 * integer.size}")


def _suffix(integer: _Integer, is_unsigned: bool, model: DataModel) -> str:
    return "U" + integer.suffix if is_unsigned and integer.size >= model.int_size else integer.suffix


def _largest(integer: _Integer, is_unsigned: bool, model: DataModel) -> str:
    return ("0xf" if is_unsigned else "0x7") + "f" * (2 * integer.size - 1) + _suffix(integer, is_unsigned, model)


def _add_clock(lines: list[str], timestamp: int) -> None:
    days, seconds = divmod(timestamp, _SECONDS_PER_DAY)
    weekday = _WEEKDAYS[days % 7]
    year = 1970
    month = 0
    while days >= _month_length(year, month):
        days -= _month_length(year, month)
        year += (month + 1) // 12
        month = (month + 1) % 12
    day = f"{_MONTHS[month]} {days + 1:>2}"
    time = f"{seconds // 3600:02d}:{seconds // 60 % 60:02d}:{seconds % 60:02d}"
    lines.extend([f'__DATE__ "{day} {year}"', f'__TIME__ "{time}"', f'__TIMESTAMP__ "{weekday} {day} {time} {year}"'])


def _month_length(year: int, month: int) -> int:
    is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    return _MONTH_LENGTHS[month] + (1 if month == 1 and is_leap else 0)
