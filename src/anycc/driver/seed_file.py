"""The files that `anycc self update-seed` writes into stage1/."""

from dataclasses import dataclass
from typing import Final

from anycc.driver.errors import DriverError
from anycc.driver.identity import files_under
from anycc.lib.std import system
from anycc.support.binary import Reader, put_integer, write_bytes, write_text
from anycc.support.hashes import sha256_hex

SEED: Final = "stage1/anycc1.wasm"
SEED_BUILTIN: Final = "stage1/builtin.py.txt"  # The builtin.py that the seed was built against.
_PROVENANCE: Final = "stage1/PROVENANCE"

_HEADER_SIZE: Final = 8
_CUSTOM_SECTION: Final = 0


@dataclass(frozen=True)
class Provenance:
    seed: str
    sources: str
    zig: str

    def write(self, checkout: str) -> None:
        text = (
            "# Written by `anycc self update-seed`, and checked by `anycc self verify-seed`.\n"
            f"seed-sha256 {self.seed}\nsources-sha256 {self.sources}\nzig {self.zig}\n"
        )
        system.write_file(f"{checkout}/{_PROVENANCE}", text.encode("latin-1"))


def read_provenance(checkout: str) -> Provenance:
    values: dict[str, str] = {}
    for line in system.read_text(f"{checkout}/{_PROVENANCE}").split("\n"):
        key, _, value = line.rstrip("\r").partition(" ")
        values[key] = value
    for key in ["seed-sha256", "sources-sha256", "zig"]:
        if key not in values:
            raise DriverError(f"{_PROVENANCE} has no line for {key}")
    return Provenance(values["seed-sha256"], values["sources-sha256"], values["zig"])


def sources_digest(checkout: str) -> str:
    """The SHA-256 of what `sha256sum` prints for the compiler's Python files, in the order of their paths."""
    names = sorted([name for name in files_under(checkout, "src/anycc") if name.endswith(".py")])
    lines = [f"{sha256_hex(system.read_file(f'{checkout}/{name}'))}  {name}\n" for name in names]
    return sha256_hex("".join(lines).encode("latin-1"))


def seal(wasm: bytes) -> bytes:
    """Swap the linker's custom sections for the checksum that `wasm2c` tests. It comes first, so no cut removes it."""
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
