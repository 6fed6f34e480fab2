"""The PE file around an assembly: a writable section for C's data, and one for code and metadata. [ECMA-335 II.25]"""

from dataclasses import dataclass
from typing import Final

from anycc.backend.cil.encoding import align_up, pad_to, put, put_each
from anycc.backend.cil.metadata import Metadata
from anycc.backend.cil.options import Machine

# The largest page size of any machine, so that the sections never share a page's protection.
_SECTION_ALIGNMENT: Final = 0x10000
_FILE_ALIGNMENT: Final = 0x200
DATA_ADDRESS: Final = _SECTION_ALIGNMENT

_CLI_HEADER_SIZE: Final = 72
_CLI_DIRECTORY: Final = 14
_DEBUG_DIRECTORY: Final = 6
_DEBUG_ENTRY_SIZE: Final = 28
_CODE_VIEW: Final = 2
_IL_ONLY: Final = 0x1
_WIDTH_FLAGS: Final = {Machine.X86: 0x2, Machine.ANY32: 0x20002}
_READ_WRITE_DATA: Final = 0xC0000040
_READ_EXECUTE_CODE: Final = 0x60000020
_MACHINE_NUMBERS: Final = {
    Machine.ANY: 0x14C,
    Machine.ANY32: 0x14C,
    Machine.X86: 0x14C,
    Machine.X64: 0x8664,
    Machine.ARM32: 0x1C4,
    Machine.ARM64: 0xAA64,
}


@dataclass(eq=False, slots=True)
class _Section:
    name: bytes
    address: int
    content: bytearray
    flags: int

    def file_size(self) -> int:
        return align_up(len(self.content), _FILE_ALIGNMENT)

    def end(self) -> int:
        return align_up(self.address + len(self.content), _SECTION_ALIGNMENT)


def write_pe(metadata: Metadata, machine: Machine, pdb_name: str = "", pdb_identity: bytes = b"") -> bytes:
    sections = [_Section(b".sdata", DATA_ADDRESS, metadata.data, _READ_WRITE_DATA)] if metadata.data else []
    address = sections[0].end() if sections else DATA_ADDRESS
    code = _code_section(metadata, machine, address)
    directories = {_CLI_DIRECTORY: [address, _CLI_HEADER_SIZE]}
    if pdb_name:
        directories[_DEBUG_DIRECTORY] = [address + len(code), _DEBUG_ENTRY_SIZE]
        code_offset = _FILE_ALIGNMENT + sum(section.file_size() for section in sections)
        _write_debug_entry(code, address, code_offset, pdb_name, pdb_identity)
    sections.append(_Section(b".text", address, code, _READ_EXECUTE_CODE))

    out = bytearray(b"MZ" + bytes(58))
    put(out, 0x80, 4)
    pad_to(out, 0x80)
    _write_headers(out, sections, machine, metadata.entry_point == 0, directories)
    offset = _FILE_ALIGNMENT
    for section in sections:
        out.extend(section.name + bytes(8 - len(section.name)))
        put_each(out, [len(section.content), section.address, section.file_size(), offset, 0, 0, 0, section.flags], 4)
        offset += section.file_size()
    for section in sections:
        pad_to(out, _FILE_ALIGNMENT)
        out.extend(section.content)
    pad_to(out, _FILE_ALIGNMENT)
    return bytes(out)


def _code_section(metadata: Metadata, machine: Machine, address: int) -> bytearray:
    pad_to(metadata.bodies, 4)
    code_address = address + _CLI_HEADER_SIZE
    root = metadata.serialise(code_address)
    flags = _IL_ONLY | _WIDTH_FLAGS.get(machine, 0)
    out = bytearray()
    put(out, _CLI_HEADER_SIZE, 4)
    put_each(out, [2, 5], 2)
    put_each(out, [code_address + len(metadata.bodies), len(root), flags, metadata.entry_point], 4)
    out.extend(bytes(_CLI_HEADER_SIZE - len(out)))
    out.extend(metadata.bodies)
    out.extend(root)
    return out


def _write_debug_entry(section: bytearray, address: int, offset: int, pdb_name: str, identity: bytes) -> None:
    """A CodeView record of the portable kind: the PDB's GUID, an age of one, and its name."""
    record = b"RSDS" + identity[:16] + b"\1\0\0\0" + pdb_name.encode("latin-1") + b"\0"
    start = len(section) + _DEBUG_ENTRY_SIZE
    section.extend(bytes(4) + identity[16:] + b"\0\1MP")
    put_each(section, [_CODE_VIEW, len(record), address + start, offset + start], 4)
    section.extend(record)


def _write_headers(
    out: bytearray, sections: list[_Section], machine: Machine, is_library: bool, directories: dict[int, list[int]]
) -> None:
    """The COFF header and the optional header. No runtime since .NET Framework 2 needs a native entry stub."""
    is_64 = machine in (Machine.X64, Machine.ARM64)
    word = 8 if is_64 else 4
    code = sections[-1]
    executable_large_address_aware = 0x22
    out.extend(b"PE\0\0")
    put_each(out, [_MACHINE_NUMBERS[machine], len(sections)], 2)
    put_each(out, [0, 0, 0], 4)  # No time stamp and no symbols.
    put_each(out, [240 if is_64 else 224, executable_large_address_aware | (0x2000 if is_library else 0)], 2)

    put_each(out, [0x20B if is_64 else 0x10B, 48], 2)  # The format and a linker version.
    put_each(out, [code.file_size(), sum(data.file_size() for data in sections[:-1]), 0, 0, code.address], 4)
    if not is_64:
        put(out, DATA_ADDRESS, 4)
    put(out, 0x180000000 if is_64 else 0x10000000, word)  # The preferred base address.
    put_each(out, [_SECTION_ALIGNMENT, _FILE_ALIGNMENT], 4)
    put_each(out, [4, 0, 0, 0, 4, 0], 2)  # Versions of the system, the image and the subsystem.
    put_each(out, [0, code.end(), _FILE_ALIGNMENT, 0], 4)  # The sizes of the image and of the headers.
    put_each(out, [3, 0x8540], 2)  # A console program; relocatable, with no executable data and no SEH.
    put_each(out, [0x100000, 0x1000, 0x100000, 0x1000], word)  # Stack and heap.
    put_each(out, [0, 16], 4)
    for directory in range(16):
        put_each(out, directories.get(directory, [0, 0]), 4)
