"""`ar` archives: the GNU and BSD forms, and GNU's thin ones, whose members stay in their own files."""

from dataclasses import dataclass
from typing import Final

from anycc.driver.errors import DriverError
from anycc.driver.paths import beside
from anycc.lib.std import system

_MAGIC: Final = b"!<arch>\n"
_THIN_MAGIC: Final = b"!<thin>\n"
_HEADER_SIZE: Final = 60
_NAME_END: Final = 16
_SIZE_START: Final = 48
_SIZE_END: Final = 58
_HEADER_END: Final = "`\n"
_LONG_NAMES: Final = "//"
_BSD_NAME: Final = "#1/"


@dataclass(eq=False)
class Member:
    name: str
    data: bytes


def is_archive(data: bytes) -> bool:
    return data.startswith(_MAGIC) or data.startswith(_THIN_MAGIC)


def read_archive(path: str, data: bytes) -> list[Member]:
    """The members, without the archive's own tables."""
    members: list[Member] = []
    long_names = ""
    position = len(_MAGIC)
    while position < len(data):
        start = position + _HEADER_SIZE
        header = data[position:start].decode("latin-1")
        if header[_SIZE_END:] != _HEADER_END:
            raise _damaged(path)
        name = header[:_NAME_END].rstrip(" ")
        is_table = name in ("/", "/SYM64/", _LONG_NAMES)
        is_elsewhere = data.startswith(_THIN_MAGIC) and not is_table
        end = start if is_elsewhere else start + _number(path, header[_SIZE_START:_SIZE_END])
        if end > len(data):
            raise _damaged(path)
        position = end + end % 2
        if name == _LONG_NAMES:
            long_names = data[start:end].decode("latin-1")
        if is_table:
            continue
        if name.startswith(_BSD_NAME):
            name_start = start
            start = min(start + _number(path, name[len(_BSD_NAME) :]), end)
            name = data[name_start:start].decode("latin-1").rstrip("\0")
        elif name.startswith("/"):
            offset = _number(path, name[1 : _NAME_END - 1])
            name = long_names[offset : long_names.find("\n", offset)]
        name = name.rstrip("/")
        if not name.startswith("__.SYMDEF"):
            members.append(Member(name, system.read_file(beside(path, name)) if is_elsewhere else data[start:end]))
    return members


def write_archive(members: list[Member]) -> bytes:
    """Names have at most 15 characters."""
    data = bytearray(_MAGIC)
    for member in members:
        fields = [
            (member.name + "/", _NAME_END),
            ("0", 12),
            ("0", 6),
            ("0", 6),
            ("644", 8),
            (str(len(member.data)), 10),
        ]
        header = "".join([text + " " * (width - len(text)) for text, width in fields]) + _HEADER_END
        data.extend(header.encode("latin-1"))
        data.extend(member.data)
        if len(data) % 2:
            data.extend(b"\n")
    return bytes(data)


def _number(path: str, field: str) -> int:
    digits = field.rstrip(" ")
    if not digits or digits.strip("0123456789"):
        raise _damaged(path)
    return int(digits)


def _damaged(path: str) -> DriverError:
    return DriverError(f"{path}: the archive is truncated or damaged")
