"""`bytes`. It has the layout of a narrow `str`, and borrows that type's methods."""

from __future__ import annotations

from typing import Final

from anycc.lib.std import text
from anycc.lib.std.lists import locate
from anycc.lib.std.memory import CALLER, Byte, Int32, Pointer, Site, reinterpret
from anycc.lib.std.spans import MAX_LENGTH, OMITTED, clamp, data_of, find_byte
from anycc.lib.std.strings import Str, found, from_codes, from_latin1
from anycc.lib.std.traps import trap

_SPACES: Final = b" \t\n\r\x0b\x0c"


class Bytes:
    def __init__(self) -> None:
        self.length: Int32 = 0
        self.length_as_str: Int32 = 0
        self.hash: Int32 = 0

    def __len__(self) -> int:
        return self.length

    def end(self) -> int:
        return self.length

    def item(self, index: int) -> int:
        return data_of(self)[index]

    def __getitem__(self, index: int, site: Site = CALLER) -> int:
        return data_of(self)[locate(index, self.length, site)]

    def slice(self, start: int = 0, stop: int = MAX_LENGTH) -> bytes:
        return _bytes(_str(self).slice(start, stop))

    def stepped(self, start: int = OMITTED, stop: int = OMITTED, step: int = 1, site: Site = CALLER) -> bytes:
        return _bytes(_str(self).stepped(start, stop, step, site))

    def __hash__(self) -> int:
        return _str(self).__hash__()

    def __eq__(self, other: bytes) -> bool:  # type: ignore[override]
        return _str(self).__eq__(_str(other))

    def eq_bytearray(self, other: bytearray) -> bool:
        return other == reinterpret(bytes, self)

    def __lt__(self, other: bytes) -> bool:
        return _str(self).__lt__(_str(other))

    def __add__(self, other: bytes) -> bytes:
        return _bytes(_str(self).__add__(_str(other)))

    def __mul__(self, times: int) -> bytes:
        return _bytes(_str(self).__mul__(times))

    def __contains__(self, part: bytes) -> bool:
        return _str(self).__contains__(_str(part))

    def contains_int(self, value: int) -> bool:
        return find_byte(data_of(self), value, 0, self.length) >= 0

    def join(self, parts: list[bytes]) -> bytes:
        return _bytes(_str(self).join(reinterpret(list[Str], parts)))

    def startswith(self, prefix: bytes, start: int = 0) -> bool:
        return _str(self).startswith(_str(prefix), start)

    def endswith(self, suffix: bytes) -> bool:
        return _str(self).endswith(_str(suffix))

    def find(self, part: bytes, start: int = 0, stop: int = MAX_LENGTH) -> int:
        return _str(self).find(_str(part), start, stop)

    def find_int(self, value: int, start: int = 0, stop: int = MAX_LENGTH) -> int:
        return find_byte(data_of(self), value, clamp(start, self.length), clamp(stop, self.length))

    def index_int(self, value: int, start: int = 0, stop: int = MAX_LENGTH, site: Site = CALLER) -> int:
        return found(self.find_int(value, start, stop), site)

    def count_int(self, value: int) -> int:
        return self.count(bytes([value]))

    def rfind(self, part: bytes, start: int = 0, stop: int = MAX_LENGTH) -> int:
        return _str(self).rfind(_str(part), start, stop)

    def index(self, part: bytes, start: int = 0, stop: int = MAX_LENGTH, site: Site = CALLER) -> int:
        return found(self.find(part, start, stop), site)

    def count(self, part: bytes, start: int = 0, stop: int = MAX_LENGTH) -> int:
        return _str(self).count(_str(part), start, stop)

    def strip(self, unwanted: bytes = _SPACES) -> bytes:
        return _bytes(_str(self).strip(_str(unwanted).plain()))

    def lstrip(self, unwanted: bytes = _SPACES) -> bytes:
        return _bytes(_str(self).lstrip(_str(unwanted).plain()))

    def rstrip(self, unwanted: bytes = _SPACES) -> bytes:
        return _bytes(_str(self).rstrip(_str(unwanted).plain()))

    def removeprefix(self, prefix: bytes) -> bytes:
        return _bytes(_str(self).removeprefix(_str(prefix)))

    def removesuffix(self, suffix: bytes) -> bytes:
        return _bytes(_str(self).removesuffix(_str(suffix)))

    def split(self, sep: bytes, maxsplit: int = -1, site: Site = CALLER) -> list[bytes]:
        return reinterpret(list[bytes], text.split(_str(self).plain(), _str(sep).plain(), maxsplit, site))

    def replace(self, old: bytes, new: bytes, count: int = -1) -> bytes:
        return _bytes(_str(self).replace(_str(old).plain(), _str(new).plain(), count))

    def ljust(self, width: int, fill: bytes = b" ") -> bytes:
        return _bytes(_str(self).ljust(width, _str(fill).plain()))

    def rjust(self, width: int, fill: bytes = b" ") -> bytes:
        return _bytes(_str(self).rjust(width, _str(fill).plain()))

    def isascii(self) -> bool:
        return _str(self).isascii()

    def hex(self) -> str:
        return "".join(
            [text.DIGITS[self.item(index >> 1) >> 4 * (~index & 1) & 15] for index in range(2 * self.length)]
        )

    def decode(self, encoding: str = "utf-8", errors: str = "strict", site: Site = CALLER) -> str:
        limit = text.single_byte_limit(encoding, site)
        if limit == 256 or self.isascii():
            return from_latin1(data_of(self), self.length)
        if limit != 0:
            trap("the bytes are not ASCII", site)
        return from_codes(text.decode_utf8(reinterpret(bytes, self), errors == "replace", site))

    def __repr__(self) -> str:
        return "b" + text.quoted(_str(self).plain(), True)


def copy_bytes(data: Pointer[Byte], length: int) -> bytes:
    return _bytes(from_latin1(data, length))


def _str(data: object) -> Str:
    return reinterpret(Str, data)


def _bytes(narrow: str) -> bytes:
    return reinterpret(bytes, narrow)
