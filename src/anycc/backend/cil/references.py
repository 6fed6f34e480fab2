"""Read the assemblies given with `-r`, far enough to tell which types and members they define."""

from dataclasses import dataclass, field
from typing import Final

from anycc.backend.cil import signatures, tables
from anycc.support.binary import MalformedData, get_integer

_CLI_DIRECTORY: Final = 14
_MODULE_REF: Final = 0x1A
_EXPORTED_TYPE: Final = 0x27
_FIELD_SIGNATURE: Final = 0x06
_GENERIC_METHOD: Final = 0x10
_BEFORE_A_TOKEN: Final = signatures.VALUE_TYPE + signatures.CLASS + b"\x1f\x20"  # The last two are modifiers.
_ROOT_TYPES: Final = ["System.Object", "System.ValueType"]
_ROOT_METHODS: Final = ["Equals", "GetHashCode", "GetType", "ToString"]


@dataclass(eq=False, slots=True)
class KnownType:
    base: str
    members: dict[str, list[bytes]] = field(default_factory=dict)  # The shapes of each name's signatures.


@dataclass(eq=False, slots=True)
class Reference:
    """A nested type goes by its own name alone."""

    name: str
    types: dict[str, KnownType]
    forwards_types: bool

    def fault_of(self, type_name: str, member: str, signature: bytes) -> str:
        """Why the member cannot be in this assembly, or "" if it may."""
        current = type_name.split("/")[-1]
        if current not in self.types:
            return "" if self.forwards_types else f"{self.name} has no type '{type_name}'"
        has_name = False
        for _ in range(len(self.types)):
            if current in self.types:
                known = self.types[current]
                if member in known.members and shape_of(signature) in known.members[member]:
                    return ""
                has_name = has_name or member in known.members
                current = "" if member == ".ctor" else known.base
        if member in _ROOT_METHODS or (current and current not in _ROOT_TYPES):
            return ""
        return f"'{type_name}' has no member '{member}'" + (" with this signature" if has_name else "")


def shape_of(signature: bytes) -> bytes:
    """A member's signature without the tokens, which mean something only in one assembly."""
    if not signature:
        return signature
    at = 1 if signature[0] == _FIELD_SIGNATURE else 3 if signature[0] & _GENERIC_METHOD else 2
    shape = bytearray(signature[:at])
    while at < len(signature):
        byte = signature[at]
        shape.append(byte)
        at += 1
        if byte in _BEFORE_A_TOKEN and at < len(signature):
            at += _compressed_size(signature[at])
    return bytes(shape)


def read_reference(name: str, image: bytes) -> Reference:
    """Raises `MalformedData`."""
    return _ImageReader(image).read(name)


def _compressed_size(first: int) -> int:
    return 1 if first < 0x80 else 2 if first < 0xC0 else 4


class _ImageReader:
    def __init__(self, image: bytes) -> None:
        self._image = image
        self._streams: dict[str, int] = {}
        self._counts = [0] * tables.TABLE_COUNT
        self._at = 0

    def read(self, name: str) -> Reference:
        self._find_streams(self._find_metadata())
        start = self._streams["#~"]
        heap_sizes = self._number(start + 6, 1)
        string, guid, blob = 2 << (heap_sizes & 1), 2 << (heap_sizes >> 1 & 1), 2 << (heap_sizes >> 2 & 1)
        self._at = start + 24
        for table in range(tables.TABLE_COUNT):
            if self._number(start + 8 + table // 8, 1) >> (table % 8) & 1:
                self._counts[table] = self._take(4)
        scope = self._width([tables.MODULE, _MODULE_REF, tables.ASSEMBLY_REF, tables.TYPE_REF], 2)
        base = self._width([tables.TYPE_DEF, tables.TYPE_REF, tables.TYPE_SPEC], 2)
        lists = [self._width([table], 0) for table in [tables.FIELD, tables.METHOD_DEF, tables.PARAM]]
        self._rows(tables.MODULE, [2, string, guid, guid, guid])
        referred = self._rows(tables.TYPE_REF, [scope, string, string])
        defined = self._rows(tables.TYPE_DEF, [4, string, string, base, lists[0], lists[1]])
        fields = self._rows(tables.FIELD, [2, string, blob])
        methods = self._rows(tables.METHOD_DEF, [8, string, blob, lists[2]])
        types: dict[str, KnownType] = {}
        for index, row in enumerate(defined):
            type_name = self._type_name(row)
            if type_name not in types:
                types[type_name] = KnownType(self._base_name(row[3], [defined, referred]))
            for members, column in [(fields, 4), (methods, 5)]:
                end = defined[index + 1][column] - 1 if index + 1 < len(defined) else len(members)
                self._add_members(types[type_name], members[row[column] - 1 : end])
        return Reference(name, types, self._counts[_EXPORTED_TYPE] > 0)

    def _number(self, at: int, size: int) -> int:
        if at < 0 or at + size > len(self._image):
            raise MalformedData
        return get_integer(self._image, at, size, False)

    def _take(self, size: int) -> int:
        self._at += size
        return self._number(self._at - size, size)

    def _text(self, at: int) -> str:
        end = self._image.find(b"\0", at)
        if end < 0:
            raise MalformedData
        return self._image[at:end].decode("latin-1")

    def _find_metadata(self) -> int:
        header = self._number(0x3C, 4)
        if self._image[:2] != b"MZ" or self._image[header : header + 4] != b"PE\0\0":
            raise MalformedData
        directories = header + (120 if self._number(header + 24, 2) == 0x10B else 136)
        cli_header = self._file_offset(header, self._number(directories + 8 * _CLI_DIRECTORY, 4))
        return self._file_offset(header, self._number(cli_header + 8, 4))

    def _file_offset(self, header: int, address: int) -> int:
        for index in range(self._number(header + 6, 2)):
            section = header + 24 + self._number(header + 20, 2) + 40 * index
            distance = address - self._number(section + 12, 4)
            if 0 <= distance < self._number(section + 16, 4):
                return self._number(section + 20, 4) + distance
        raise MalformedData

    def _find_streams(self, root: int) -> None:
        self._at = root + 16 + self._number(root + 12, 4) + 2
        for _ in range(self._take(2)):
            offset = self._take(4)
            name = self._text(self._at + 4)
            self._streams[name] = root + offset
            self._at += 4 + (len(name) + 4) // 4 * 4
        if any(name not in self._streams for name in ["#~", "#Strings", "#Blob"]):
            raise MalformedData

    def _width(self, targets: list[int], tag_bits: int) -> int:
        return 4 if any(self._counts[table] >= 0x10000 >> tag_bits for table in targets) else 2

    def _rows(self, table: int, widths: list[int]) -> list[list[int]]:
        return [[self._take(width) for width in widths] for _ in range(self._counts[table])]

    def _type_name(self, row: list[int]) -> str:
        namespace = self._text(self._streams["#Strings"] + row[2])
        return (namespace + "." if namespace else "") + self._text(self._streams["#Strings"] + row[1])

    def _base_name(self, coded: int, by_tag: list[list[list[int]]]) -> str:
        tag, row = coded & 3, coded >> 2
        if row == 0:
            return ""
        return self._type_name(by_tag[tag][row - 1]) if tag < 2 and row <= len(by_tag[tag]) else "a generic type"

    def _add_members(self, known: KnownType, rows: list[list[int]]) -> None:
        for row in rows:
            name = self._text(self._streams["#Strings"] + row[1])
            at = self._streams["#Blob"] + row[2]
            prefix = _compressed_size(self._number(at, 1))
            size = get_integer(self._image, at, prefix, True) & (0x7F if prefix == 1 else (1 << 8 * prefix - 2) - 1)
            if name not in known.members:
                known.members[name] = []
            known.members[name].append(shape_of(self._image[at + prefix : at + prefix + size]))
