"""A portable PDB file, which has source lines and the names of locals.

The format is in dotnet/runtime, at docs/design/specs/PortablePdb-Metadata.md.
"""

from typing import Final

from anycc.backend.cil import tables
from anycc.backend.cil.code import Code
from anycc.backend.cil.encoding import compressed, content_guid, put, put_each
from anycc.backend.cil.metadata import Metadata
from anycc.backend.cil.tables import ROW_MASK, Tables
from anycc.ir.position import position_column, position_file, position_line

_C_LANGUAGE: Final = b"\x14\x87\xa0\x63\x37\xfc\xd2\x11\x90\x4c\x00\xc0\x4f\xa3\x02\xa1"
_HIDDEN_LINE: Final = 0xFEEFEE
_STAMP: Final = b"\0\0\0\x80"  # Where a time would go.


def _signed(value: int) -> bytes:
    """The sign moves to the lowest bit. [ECMA-335 II.23.2]"""
    sign = 1 if value < 0 else 0
    if -0x40 <= value < 0x40:
        return bytes([(value << 1) & 0x7F | sign])
    size = 2 if -0x2000 <= value < 0x2000 else 4
    bits = ((value << 1) & (0x3FFF if size == 2 else 0x1FFFFFFF)) | sign | (0x8000 if size == 2 else 0xC0000000)
    return bytes([(bits >> (8 * index)) & 0xFF for index in range(size - 1, -1, -1)])


class DebugInfo:
    def __init__(self) -> None:
        self.identity = b""  # The PE file names its PDB file by these 20 bytes.
        self._tables = Tables()
        self.has_locals = False
        self._language = self._tables.guid(_C_LANGUAGE)
        self._documents: dict[str, int] = {}
        self._sequence_points: dict[int, int] = {}  # Blobs, by method.

    def add_method(self, method: int, code: Code, locals_token: int, files: list[str]) -> None:
        """`code` must have been written."""
        out = bytearray(compressed(locals_token & ROW_MASK))
        document, offset, line, column = 0, -1, 0, 0
        for label, position in code.source_marks:
            new_offset, new_line, new_column = code.offset_of(label), position_line(position), position_column(position)
            if new_offset == offset or new_line == 0 or new_line == _HIDDEN_LINE:
                continue
            new_document = self._document(files[position_file(position)])
            if new_document != document:
                out.extend((b"\0" if document else b"") + compressed(new_document))
            out.extend(compressed(new_offset - max(offset, 0)) + b"\0\1")  # It spans one column of one line.
            if document == 0:
                out.extend(compressed(new_line) + compressed(new_column))
            else:
                out.extend(_signed(new_line - line) + _signed(new_column - column))
            document, offset, line, column = new_document, new_offset, new_line, new_column
        if document:
            self._sequence_points[method] = self._tables.blob(bytes(out))
        if code.local_names:
            self._add_scope(method, code)

    def finish(self, metadata: Metadata) -> bytes:
        rows = self._tables
        for row in range(1, metadata.tables.count(tables.METHOD_DEF) + 1):
            rows.add(tables.METHOD_DEBUG_INFO, [0, self._sequence_points.get(tables.METHOD_DEF << 24 | row, 0)])
        self.identity = content_guid([rows.blobs, metadata.bodies]) + _STAMP
        present = metadata.tables.present()
        rows.outside_counts = [metadata.tables.count(table) for table in range(tables.TABLE_COUNT)]
        stream = bytearray(self.identity)
        put(stream, metadata.entry_point, 4)
        put(stream, sum(1 << table for table in present), 8)
        put_each(stream, [metadata.tables.count(table) for table in present], 4)
        return rows.serialise("PDB v1.0", 0, bytes(stream))

    def _add_scope(self, method: int, code: Code) -> None:
        """One scope spans the method, so a name that inner blocks declare again gets a number."""
        self.has_locals = True
        rows = self._tables
        rows.add(tables.LOCAL_SCOPE, [method, 0, rows.next_token(tables.LOCAL_VARIABLE), 1, 0, code.size])
        counts: dict[str, int] = {}
        for local, name in code.local_names.items():
            counts[name] = counts.get(name, 0) + 1
            shown = name if counts[name] == 1 else f"{name}_{counts[name]}"
            rows.add(tables.LOCAL_VARIABLE, [0, local, rows.string(shown)])

    def _document(self, path: str) -> int:
        if path not in self._documents:
            rows = self._tables
            parts = [compressed(rows.blob(part.encode("latin-1"))) for part in path.split("/")]
            token = rows.add(tables.DOCUMENT, [rows.blob(b"/" + b"".join(parts)), 0, 0, self._language])
            self._documents[path] = token & ROW_MASK
        return self._documents[path]
