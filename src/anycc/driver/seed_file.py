"""The seed's bytes: the linker's module without its custom sections, behind a checksum that `wasm2c` tests."""

from typing import Final

from anycc.support.binary import Reader, put_integer, write_bytes, write_text

_HEADER_SIZE: Final = 8
_CUSTOM_SECTION: Final = 0


def seal(wasm: bytes) -> bytes:
    """The checksum comes first, so that a file cut short anywhere fails it."""
    sections = bytearray()
    reader = Reader(wasm, _HEADER_SIZE)
    while reader.at < reader.end:
        kind = reader.unsigned()
        contents = reader.blob()
        if kind != _CUSTOM_SECTION:
            sections.append(kind)
            write_bytes(sections, contents)
    checksum = bytearray()
    write_text(checksum, "anycc.crc32")
    checksum += bytes(4)
    put_integer(checksum, len(checksum) - 4, 4, _crc32(sections), False)
    sealed = bytearray(wasm[:_HEADER_SIZE])
    sealed.append(_CUSTOM_SECTION)
    write_bytes(sealed, bytes(checksum))
    return bytes(sealed) + bytes(sections)


def _crc32(data: bytearray) -> int:
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0xEDB88320 if crc & 1 else crc >> 1
    return crc ^ 0xFFFFFFFF
