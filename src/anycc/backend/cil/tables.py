"""Metadata tables and heaps, and their physical form. [ECMA-335 II.22, II.24]

A token is a table's number above a 24-bit row number. Rows hold tokens in every column that
points at another table; they become plain or coded indexes only when the widths are known.
"""

from dataclasses import dataclass
from typing import Final

from anycc.backend.cil.encoding import counted, pad_to, put, put_each, utf16
from anycc.lib.std.regions import copy_text, region_of

MODULE: Final = 0x00
TYPE_REF: Final = 0x01
TYPE_DEF: Final = 0x02
FIELD: Final = 0x04
METHOD_DEF: Final = 0x06
PARAM: Final = 0x08
INTERFACE_IMPL: Final = 0x09
MEMBER_REF: Final = 0x0A
CONSTANT: Final = 0x0B
CUSTOM_ATTRIBUTE: Final = 0x0C
CLASS_LAYOUT: Final = 0x0F
FIELD_LAYOUT: Final = 0x10
STANDALONE_SIG: Final = 0x11
PROPERTY_MAP: Final = 0x15
PROPERTY: Final = 0x17
METHOD_SEMANTICS: Final = 0x18
TYPE_SPEC: Final = 0x1B
FIELD_RVA: Final = 0x1D
ASSEMBLY: Final = 0x20
ASSEMBLY_REF: Final = 0x23
NESTED_CLASS: Final = 0x29
GENERIC_PARAM: Final = 0x2A
METHOD_SPEC: Final = 0x2B
GENERIC_CONSTRAINT: Final = 0x2C
DOCUMENT: Final = 0x30
METHOD_DEBUG_INFO: Final = 0x31
LOCAL_SCOPE: Final = 0x32
LOCAL_VARIABLE: Final = 0x33
USER_STRING: Final = 0x70
TABLE_COUNT: Final = 64
ROW_MASK: Final = 0xFFFFFF
_UNUSED: Final = 0x3F  # Stands in a coded index for the tables that anycc never writes.


@dataclass(frozen=True, eq=False)
class Column:
    """A number of `size` bytes, an offset into a heap, or a reference to a row of one of `tables`."""

    size: int
    tables: list[int]


_U16: Final = Column(2, [])
_U32: Final = Column(4, [])
_CODE: Final = Column(4, [])  # An offset among the method bodies, which becomes an address.
_GUID: Final = Column(2, [])
_STRING: Final = Column(0, [])
_BLOB: Final = Column(0, [])
_TYPE: Final = Column(0, [TYPE_DEF])
_FIELD: Final = Column(0, [FIELD])
_METHOD: Final = Column(0, [METHOD_DEF])
_ANY_TYPE: Final = Column(0, [TYPE_DEF, TYPE_REF, TYPE_SPEC])
_HAS_ATTRIBUTE: Final = Column(
    0,
    [METHOD_DEF, FIELD, TYPE_REF, TYPE_DEF, PARAM, INTERFACE_IMPL, MEMBER_REF, MODULE, _UNUSED, PROPERTY, _UNUSED]
    + [STANDALONE_SIG, _UNUSED, TYPE_SPEC, ASSEMBLY, ASSEMBLY_REF, _UNUSED, _UNUSED, _UNUSED, GENERIC_PARAM]
    + [GENERIC_CONSTRAINT, METHOD_SPEC],
)

_SCHEMA: Final = {
    MODULE: [_U16, _STRING, _GUID, _GUID, _GUID],
    TYPE_REF: [Column(0, [MODULE, _UNUSED, ASSEMBLY_REF, TYPE_REF]), _STRING, _STRING],
    TYPE_DEF: [_U32, _STRING, _STRING, _ANY_TYPE, _FIELD, _METHOD],
    FIELD: [_U16, _STRING, _BLOB],
    METHOD_DEF: [_CODE, _U16, _U16, _STRING, _BLOB, Column(0, [PARAM])],
    PARAM: [_U16, _U16, _STRING],
    INTERFACE_IMPL: [_TYPE, _ANY_TYPE],
    MEMBER_REF: [Column(0, [TYPE_DEF, TYPE_REF, _UNUSED, METHOD_DEF, TYPE_SPEC]), _STRING, _BLOB],
    CONSTANT: [_U16, Column(0, [FIELD, PARAM, PROPERTY]), _BLOB],
    CUSTOM_ATTRIBUTE: [_HAS_ATTRIBUTE, Column(0, [_UNUSED, _UNUSED, METHOD_DEF, MEMBER_REF, _UNUSED]), _BLOB],
    CLASS_LAYOUT: [_U16, _U32, _TYPE],
    FIELD_LAYOUT: [_U32, _FIELD],
    STANDALONE_SIG: [_BLOB],
    PROPERTY_MAP: [_TYPE, Column(0, [PROPERTY])],
    PROPERTY: [_U16, _STRING, _BLOB],
    METHOD_SEMANTICS: [_U16, _METHOD, Column(0, [_UNUSED, PROPERTY])],
    TYPE_SPEC: [_BLOB],
    FIELD_RVA: [_U32, _FIELD],
    ASSEMBLY: [_U32, _U16, _U16, _U16, _U16, _U32, _BLOB, _STRING, _STRING],
    ASSEMBLY_REF: [_U16, _U16, _U16, _U16, _U32, _BLOB, _STRING, _STRING, _BLOB],
    NESTED_CLASS: [_TYPE, _TYPE],
    GENERIC_PARAM: [_U16, _U16, Column(0, [TYPE_DEF, METHOD_DEF]), _STRING],
    METHOD_SPEC: [Column(0, [METHOD_DEF, MEMBER_REF]), _BLOB],
    GENERIC_CONSTRAINT: [Column(0, [GENERIC_PARAM]), _ANY_TYPE],
    DOCUMENT: [_BLOB, _GUID, _BLOB, _GUID],
    METHOD_DEBUG_INFO: [Column(0, [DOCUMENT]), _BLOB],
    LOCAL_SCOPE: [_METHOD, _U16, Column(0, [LOCAL_VARIABLE]), _U16, _U32, _U32],
    LOCAL_VARIABLE: [_U16, _U16, _STRING],
}

# The column by which each sorted table is ordered. Rows that others point at must be added in that order.
_SORT_KEYS: Final = {
    INTERFACE_IMPL: 0,
    CONSTANT: 1,
    CUSTOM_ATTRIBUTE: 0,
    CLASS_LAYOUT: 2,
    FIELD_LAYOUT: 1,
    METHOD_SEMANTICS: 2,
    FIELD_RVA: 1,
    NESTED_CLASS: 0,
    GENERIC_PARAM: 2,
    GENERIC_CONSTRAINT: 0,
    LOCAL_SCOPE: 0,
}


def _tag_bits(column: Column) -> int:
    bits = 0
    while 1 << bits < len(column.tables):
        bits += 1
    return bits


def _encode_cell(column: Column, value: int, code_address: int) -> int:
    if column is _CODE:
        return value + code_address if value >= 0 else 0
    if len(column.tables) == 0 or value == 0:
        return value
    return (value & ROW_MASK) << _tag_bits(column) | column.tables.index(value >> 24)


class Tables:
    """Keeps nothing that a caller passes in, so a caller may be in a short-lived region."""

    def __init__(self) -> None:
        self._cells: list[list[int]] = [[] for _ in range(TABLE_COUNT)]
        self.outside_counts = [0] * TABLE_COUNT  # For a PDB file, the rows of the assembly's tables.
        self.strings = bytearray(1)
        self.blobs = bytearray(1)
        self.user_strings = bytearray(1)
        self.guids = bytearray()
        self._string_offsets: dict[str, int] = {"": 0}
        self._blob_offsets: dict[bytes, int] = {b"": 0}
        self._shared_rows: dict[tuple[int, int, int, int], int] = {}

    def count(self, table: int) -> int:
        cells = self._cells[table]
        return len(cells) // len(_SCHEMA[table]) if cells else 0

    def next_token(self, table: int) -> int:
        return table << 24 | self.count(table) + 1

    def add(self, table: int, row: list[int]) -> int:
        token = self.next_token(table)
        self._cells[table].extend(row)
        return token

    def share(self, table: int, row: list[int]) -> int:
        """Add a row of at most three columns unless the same one has been shared before."""
        key = (table, row[0], row[1] if len(row) > 1 else 0, row[2] if len(row) > 2 else 0)
        token = self._shared_rows.get(key, 0)
        if token == 0:
            token = self.add(table, row)
            self._shared_rows[key] = token
        return token

    def set_cell(self, token: int, column: int, value: int) -> None:
        table = token >> 24
        self._cells[table][((token & ROW_MASK) - 1) * len(_SCHEMA[table]) + column] = value

    def string(self, text: str) -> int:
        offset = self._string_offsets.get(text, -1)
        if offset < 0:
            offset = len(self.strings)
            self.strings.extend(text.encode("latin-1"))
            self.strings.append(0)
            with region_of(self):
                self._string_offsets[copy_text(text)] = offset
        return offset

    def blob(self, data: bytes) -> int:
        offset = self._blob_offsets.get(data, -1)
        if offset < 0:
            offset = len(self.blobs)
            self.blobs.extend(counted(data))
            with region_of(self):
                self._blob_offsets[bytes(data)] = offset
        return offset

    def user_string(self, text: str) -> int:
        token = USER_STRING << 24 | len(self.user_strings)
        is_plain = all(" " <= c <= "~" and c != "'" and c != "-" for c in text)
        self.user_strings.extend(counted(utf16(text) + (b"\0" if is_plain else b"\1")))
        return token

    def guid(self, value: bytes) -> int:
        self.guids.extend(value)
        return len(self.guids) // 16

    def serialise(self, version: str, code_address: int, pdb_stream: bytes = b"") -> bytes:
        """The metadata root and its streams."""
        streams = [("#Pdb", pdb_stream)] if pdb_stream else []
        streams.append(("#~", self._table_stream(code_address)))
        streams.append(("#Strings", bytes(self.strings)))
        streams.append(("#US", bytes(self.user_strings)))
        streams.append(("#GUID", bytes(self.guids)))
        streams.append(("#Blob", bytes(self.blobs)))
        out = bytearray(b"BSJB")
        put_each(out, [1, 1, 0, 0], 2)
        put(out, len(_terminated(version)), 4)
        out.extend(_terminated(version))
        put_each(out, [0, len(streams)], 2)
        offset = len(out) + sum(8 + len(_terminated(name)) for name, _ in streams)
        for name, data in streams:
            size = (len(data) + 3) & -4
            put_each(out, [offset, size], 4)
            out.extend(_terminated(name))
            offset += size
        for _, data in streams:
            out.extend(data)
            pad_to(out, 4)
        return bytes(out)

    def present(self) -> list[int]:
        return [table for table in range(TABLE_COUNT) if self._cells[table]]

    def _width(self, column: Column) -> int:
        if column.size > 0:
            return column.size
        if column is _STRING or column is _BLOB:
            return 4 if len(self.strings if column is _STRING else self.blobs) > 0xFFFF else 2
        limit = 0x10000 >> _tag_bits(column)
        return 4 if any(self.count(table) + self.outside_counts[table] >= limit for table in column.tables) else 2

    def _table_stream(self, code_address: int) -> bytes:
        present = self.present()
        out = bytearray(4)
        put_each(out, [2, 0, (self._width(_STRING) // 4) | (self._width(_BLOB) & 4), 1], 1)
        put(out, sum(1 << table for table in present), 8)
        put(out, sum(1 << table for table in _SORT_KEYS if table in present or table < DOCUMENT), 8)
        put_each(out, [self.count(table) for table in present], 4)
        for table in present:
            widths = [self._width(column) for column in _SCHEMA[table]]
            for row in self._encoded_rows(table, code_address):
                for value, width in zip(row, widths, strict=True):
                    put(out, value, width)
        return bytes(out)

    def _encoded_rows(self, table: int, code_address: int) -> list[list[int]]:
        columns = _SCHEMA[table]
        cells = self._cells[table]
        rows = [
            [_encode_cell(column, cells[start + index], code_address) for index, column in enumerate(columns)]
            for start in range(0, len(cells), len(columns))
        ]
        key = _SORT_KEYS.get(table, -1)
        if key >= 0:
            rows.sort(key=lambda row: row[key])
        return rows


def _terminated(name: str) -> bytes:
    return name.encode("latin-1") + bytes(4 - len(name) % 4)
