"""F-strings. The front end evaluates every part, adds each in turn, and calls `finish`; so one draft serves all."""

from dataclasses import dataclass
from typing import Final, NoReturn

from anycc.lib.std import floats
from anycc.lib.std.byte_arrays import ByteArray
from anycc.lib.std.intrinsics import unsigned_div
from anycc.lib.std.memory import CALLER, Site, float_bits
from anycc.lib.std.spans import data_of
from anycc.lib.std.strings import as_str, from_codes, from_latin1
from anycc.lib.std.text import DIGITS
from anycc.lib.std.traps import trap

# The text so far is `_WIDE`, which is empty until a wide string comes, and then `_NARROW`.
_WIDE: Final[list[int]] = []
_NARROW: Final = ByteArray()


def add_str(value: str) -> None:
    if as_str(value).is_narrow():
        _NARROW.add_bytes(data_of(value), len(value))
    else:
        _widen()
        for letter in value:
            _WIDE.append(ord(letter))


def _widen() -> None:
    for index in range(_NARROW.length):
        _WIDE.append(_NARROW.data[index])
    _NARROW.clear()


def finish() -> str:
    if _WIDE:
        _widen()
        result = from_codes(_WIDE)
        _WIDE.clear()
    else:
        result = from_latin1(_NARROW.data, _NARROW.length)
        _NARROW.clear()
    return result


def add_bool(value: bool) -> None:
    add_str("True" if value else "False")


def add_int(value: int) -> None:
    if value < 0:
        _NARROW.append(ord("-"))
        value = -value
    _add_digits(value, 10, DIGITS)


def _add_digits(magnitude: int, base: int, digits: str) -> None:
    """`magnitude` is unsigned, which lets it be 2**63."""
    rest = unsigned_div(magnitude, base)
    if rest != 0:
        _add_digits(rest, base, digits)
    _NARROW.append(ord(digits[magnitude - rest * base]))


def add_float(value: float) -> None:
    add_float_as(value, "")


@dataclass(eq=False)
class _Spec:
    """[[fill]align][sign][#][0][width][grouping][.precision][kind]; what is missing is "", 0 or -1."""

    fill: str = " "
    align: str = ""
    sign: str = ""
    alternate: bool = False
    width: int = 0
    grouping: str = ""
    precision: int = -1
    kind: str = ""
    text: str = ""
    position: int = 0

    def take(self, choices: str) -> str:
        letter = self.text[self.position : self.position + 1]
        if not letter or letter not in choices:
            return ""
        self.position += 1
        return letter

    def take_number(self) -> int:
        value = 0
        digit = self.take("0123456789")
        while digit:
            value = 10 * value + ord(digit) - ord("0")
            digit = self.take("0123456789")
        return value


def _parse(text: str, kinds: str, usual_align: str, site: Site) -> _Spec:
    spec = _Spec(text=text)
    has_fill = len(text) > 1 and text[1] in "<>^="
    if has_fill:
        spec.fill = text[0]
        spec.position = 1
    spec.align = spec.take("<>^=")
    spec.sign = spec.take("+- ")
    spec.alternate = spec.take("#") != ""
    if not has_fill and spec.take("0"):
        spec.fill = "0"
        if usual_align == ">":
            usual_align = "="
    if not spec.align:
        spec.align = usual_align
    spec.width = spec.take_number()
    spec.grouping = spec.take(",_")
    if spec.take("."):
        spec.precision = spec.take_number()
    spec.kind = spec.take(kinds)
    if spec.position != len(text):
        _refuse(text, site)
    return spec


def _refuse(format_spec: str, site: Site) -> NoReturn:
    finish()  # The message needs the draft.
    trap(f"the dialect does not have the format '{format_spec}' for this type", site)


def _add_padded(prefix: str, body: str, spec: _Spec) -> None:
    """`prefix` is a number's sign and base, after which the alignment "=" pads."""
    padding = max(spec.width - len(prefix) - len(body), 0)
    before = padding if spec.align == ">" else padding >> 1 if spec.align == "^" else 0
    between = padding if spec.align == "=" else 0
    _add_repeated(spec.fill, before)
    add_str(prefix)
    _add_repeated(spec.fill, between)
    add_str(body)
    _add_repeated(spec.fill, padding - before - between)


def _add_repeated(letter: str, count: int) -> None:
    for _ in range(count):
        add_str(letter)


def _sign(negative: bool, spec: _Spec) -> str:
    return "-" if negative else "" if spec.sign == "-" else spec.sign


def _grouped(digits: str, group: int, other_width: int, spec: _Spec) -> str:
    """Separate the groups of digits. Zeros that pad are digits too."""
    if not spec.grouping:
        return digits
    if spec.fill == "0" and spec.align == "=":
        while other_width + len(digits) + (len(digits) - 1) // group < spec.width:
            digits = "0" + digits
    first_cut = (len(digits) - 1) % group + 1
    return spec.grouping.join([digits[max(cut - group, 0) : cut] for cut in range(first_cut, len(digits) + 1, group)])


def add_str_as(value: str, format_spec: str, site: Site = CALLER) -> None:
    spec = _parse(format_spec, "s", "<", site)
    _add_padded("", value if spec.precision < 0 else value[: spec.precision], spec)


def add_int_as(value: int, format_spec: str, site: Site = CALLER) -> None:
    spec = _parse(format_spec, "bdoxX", ">", site)
    base = 16 if spec.kind in ("x", "X") else 8 if spec.kind == "o" else 2 if spec.kind == "b" else 10
    start = _NARROW.length
    _add_digits(-value if value < 0 else value, base, "0123456789ABCDEF" if spec.kind == "X" else DIGITS)
    digits = from_latin1(_NARROW.data + start, _NARROW.length - start)
    _NARROW.length = start
    prefix = _sign(value < 0, spec)
    if spec.alternate and base != 10:
        prefix = prefix + "0" + spec.kind
    _add_padded(prefix, _grouped(digits, 3 if base == 10 else 4, len(prefix), spec), spec)


def add_float_as(value: float, format_spec: str, site: Site = CALLER) -> None:
    spec = _parse(format_spec, "efg%", ">", site)
    if spec.alternate:
        _refuse(format_spec, site)
    if spec.kind == "%":
        body = floats.format_magnitude(float_bits(value * 100.0), "f", spec.precision) + "%"
    else:
        body = floats.format_magnitude(float_bits(value), spec.kind, spec.precision)
    prefix = _sign(float_bits(value) < 0 and body[0] != "n", spec)
    rest = body.lstrip("0123456789")
    if len(rest) != len(body):
        body = _grouped(body[: len(body) - len(rest)], 3, len(prefix) + len(rest), spec) + rest
    _add_padded(prefix, body, spec)
