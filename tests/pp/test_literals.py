import dataclasses
import struct

import pytest

from anycc.c.pp.literals import Encoding, Number, parse_character, parse_number, parse_strings
from anycc.target.data_model import LP64
from tests.pp.running import messages_of, opened, pull_all

NUMBERS = {
    "0": Number(0),
    "1'000uLL": Number(1000, is_unsigned=True, long_count=2),
    "017lu": Number(15, is_decimal=False, is_unsigned=True, long_count=1),
    "0b101wb": Number(5, is_decimal=False, is_bit_precise=True),
    "0xFFFFFFFFFFFFFFFF": Number(-1, is_decimal=False),
    "9223372036854775808": Number(-(2**63)),
    "2i": Number(2, is_imaginary=True),
    "09.5f": Number(struct.unpack("I", struct.pack("f", 9.5))[0], float_width=32),
    "0x.8p1L": Number(0x3FF << 52, float_width=64, is_decimal=False, long_count=1),
    "1e0iF": Number(0x7F << 23, float_width=32, is_imaginary=True),
}
CHARACTERS = {"'a'": 97, r"'\377'": -1, r"'\e'": 27, "'ab'": 0x6162, "L'é'": 0xE9, r"u8'\xff'": 255, "U'😀'": 0x1F600}
STRINGS = {
    r'"a\x41" "1\0\1234" "é\u00e9"': (Encoding.PLAIN, "aA1\0S4éé".encode()),
    '"é" u"😀"': (Encoding.UTF16, "é😀".encode("utf-16-le")),
    r'L"\x12345" "é"': (Encoding.WIDE, "\U00012345é".encode("utf-32-le")),
}
FAULTS = {
    "08": "invalid digit '8' in octal constant",
    "1lL": "invalid suffix 'lL'",
    "0x": "invalid suffix 'x'",
    "18446744073709551616": "too large",
    "1e+": "exponent has no digits",
    "0x1.0": "require an exponent",
    "1.0q": "unsupported suffix 'q'",
    "1e999": "exceeds the range",
    "''": "empty character constant",
    r"'\x'": "no following hex digits",
    r'"\ud800"': "not a valid universal character name",
    r'"\x100"': "out of range",
    'u"a" L"b"': "different prefixes",
}


def decode(source, model=LP64):
    preprocessor = opened(source, standard=2023)
    tokens = pull_all(preprocessor)
    diagnostics = preprocessor.context.diagnostics
    if source.endswith('"'):
        value = parse_strings(tokens, model, diagnostics)
    elif source.endswith("'"):
        value = parse_character(tokens[0], model, diagnostics)[1]
    else:
        value = parse_number(tokens[0], diagnostics)
    return value, messages_of(preprocessor)


@pytest.mark.parametrize("source", NUMBERS)
def test_number(source):
    number, messages = decode(source)
    assert (dataclasses.astuple(number), messages) == (dataclasses.astuple(NUMBERS[source]), "")


@pytest.mark.parametrize("source", CHARACTERS)
def test_character(source):
    assert decode(source)[0] == CHARACTERS[source]


@pytest.mark.parametrize("source", STRINGS)
def test_string(source):
    literal = decode(source)[0]
    assert (literal.encoding, literal.data) == STRINGS[source]


def test_the_data_model_decides_sign_and_byte_order():
    model = dataclasses.replace(LP64, char_is_signed=False, big_endian=True, wchar_size=2)
    assert decode(r"'\377'", model)[0] == 255
    assert decode('L"a"', model)[0].data == b"\0a"


@pytest.mark.parametrize("source", FAULTS)
def test_fault(source):
    assert FAULTS[source] in decode(source)[1]
