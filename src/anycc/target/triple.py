"""Whole triples: `arch-os[-abi]`, and the forms that GNU, LLVM, Rust and .NET tools print."""

from typing import Final

from anycc.lib.builtin import Abi, Arch, Cpu, Endian, Os, SubArch, Triple
from anycc.support.suggestions import nearest
from anycc.target.cpu import format_cpu, parse_cpu
from anycc.target.errors import TargetError, fold_case

ANY_DOTNET: Final = Triple(None, Os.DOTNET, Abi.NONE)

_OS_ALIASES: Final = {
    "win": Os.WINDOWS,
    "win32": Os.WINDOWS,
    "mingw32": Os.WINDOWS,
    "darwin": Os.MACOS,
    "osx": Os.MACOS,
    "macosx": Os.MACOS,
    "wasip1": Os.WASI,
    "none": Os.FREESTANDING,
    "unknown": Os.FREESTANDING,
    "elf": Os.FREESTANDING,
}
_OS_BY_NAME: Final = {os.name.lower(): os for os in Os}
_ABI_BY_NAME: Final = {abi.name.lower(): abi for abi in Abi}
_VENDORS: Final = [
    "unknown",
    "pc",
    "apple",
    "w64",
    "none",
    "ibm",
    "redhat",
    "suse",
    "alpine",
    "conda",
    "buildroot",
    "poky",
]
_LONGEST_TRIPLE: Final = 128


def os_name(os: Os) -> str:
    return os.name.lower()


def abi_name(abi: Abi) -> str:
    return abi.name.lower()


def has_glibc(triple: Triple) -> bool:
    return triple.os is Os.LINUX and abi_name(triple.abi).startswith("gnu")


def format_triple(triple: Triple) -> str:
    arch = "any" if triple.cpu is None else format_cpu(triple.cpu)
    text = f"{arch}-{os_name(triple.os)}"
    return text if triple.abi is Abi.NONE else f"{text}-{abi_name(triple.abi)}"


def abis_of(cpu: Cpu, os: Os) -> list[Abi]:
    """The ABIs that exist for the pair, the default first."""
    if os is Os.WINDOWS:
        return [Abi.GNU, Abi.MSVC]
    if os is Os.FREESTANDING:
        return [Abi.NONE, Abi.EABI, Abi.EABIHF]
    if os is not Os.LINUX:
        return [Abi.NONE]
    if cpu.arch is Arch.ARM:
        return [Abi.MUSLEABIHF, Abi.MUSLEABI, Abi.GNUEABIHF, Abi.GNUEABI, Abi.ANDROIDEABI]
    if cpu.bits == 32 and cpu.arch in (Arch.MIPS, Arch.POWERPC, Arch.CSKY):
        return [Abi.MUSLEABIHF, Abi.MUSLEABI, Abi.GNUEABIHF, Abi.GNUEABI]
    if cpu.arch is Arch.MIPS:
        return [Abi.MUSLABI64, Abi.MUSLABIN32, Abi.GNUABI64, Abi.GNUABIN32]
    if cpu.arch is Arch.X86 and cpu.bits == 64:
        return [Abi.MUSL, Abi.GNU, Abi.MUSLX32, Abi.GNUX32, Abi.ANDROID]
    return [Abi.MUSL, Abi.GNU, Abi.ANDROID]


def parse_triple(spelling: str) -> Triple:
    """Raises `TargetError` unless the spelling is valid. A missing ABI becomes the default one."""
    if len(spelling) > _LONGEST_TRIPLE:
        raise TargetError(f"invalid target: a triple has at most {_LONGEST_TRIPLE} characters")
    parts = _in_standard_order(fold_case(spelling).replace("x86-64", "x86_64").split("-"))
    if parts == ["dotnet"] or parts == ["any", "dotnet"]:
        return ANY_DOTNET
    cpu = parse_cpu(parts[0])
    arch = format_cpu(cpu)
    if len(parts) == 1:
        usual = "wasi" if cpu.arch is Arch.WASM else "linux"
        raise TargetError(f"invalid target '{spelling}': it names no operating system; did you mean '{arch}-{usual}'?")
    if len(parts) > 2 and _is_vendor(parts):
        parts.pop(1)
    os = _find_os(parts[1])
    if os is None:
        if len(parts) > 2 and parts[2] in _OS_BY_NAME:
            raise TargetError(
                f"'{parts[1]}' in target '{spelling}' is not an operating system or a known vendor; "
                f"did you mean '{'-'.join([_joined_arch(parts[0], parts[1])] + parts[2:4])}'?"
            )
        guess = "-".join([arch, nearest(parts[1], list(_OS_BY_NAME))] + parts[2:3])
        raise TargetError(f"unknown operating system '{parts[1]}' in target '{spelling}'; did you mean '{guess}'?")
    triple = Triple(cpu, os, _find_abi(cpu, os, parts[2], spelling) if len(parts) > 2 else abis_of(cpu, os)[0])
    if len(parts) > 3:
        raise TargetError(
            f"invalid target '{spelling}': '{parts[3]}' follows the ABI; did you mean '{format_triple(triple)}'?"
        )
    return triple


def _in_standard_order(parts: list[str]) -> list[str]:
    """Turn a .NET runtime identifier (`linux-x64`, `linux-musl-arm64`) round. There, plain `linux` means glibc."""
    if len(parts) < 2 or len(parts) > 3 or _find_os(parts[0]) is None:
        return parts
    if len(parts) == 3:
        return [parts[2], parts[0], "android" if parts[1] == "bionic" else parts[1]]
    return [parts[1], parts[0], "gnu"] if parts[0] == "linux" else [parts[1], parts[0]]


def _joined_arch(first: str, second: str) -> str:
    try:
        return format_cpu(parse_cpu(first + second))
    except TargetError:
        return first


def _is_vendor(parts: list[str]) -> bool:
    """Only known vendors are skipped: in `mips-64-linux` or `arm-eb-linux`, that would change the meaning."""
    return parts[1] in _VENDORS and not (parts[1] == "none" and parts[2] in _ABI_BY_NAME)


def _find_os(name: str) -> Os | None:
    """A version may follow the name, as in `darwin23.1.0`."""
    for text in [name, name.rstrip("0123456789.")]:
        if text in _OS_BY_NAME:
            return _OS_BY_NAME[text]
        if text in _OS_ALIASES:
            return _OS_ALIASES[text]
    return None


def _find_abi(cpu: Cpu, os: Os, name: str, spelling: str) -> Abi:
    abis = abis_of(cpu, os)
    names = [abi_name(abi) for abi in abis]
    if name in names:
        return _ABI_BY_NAME[name]
    if name in ("gnu", "musl"):  # Other tools leave out the usual variant, as in `mips-linux-gnu`.
        for abi in abis:
            if abi_name(abi).startswith(name):
                return abi
    if name == "elf" and os is Os.FREESTANDING:
        return Abi.NONE
    guess = format_triple(Triple(cpu, os, _ABI_BY_NAME[nearest(name, names)]))
    why = f"does not exist for {format_cpu(cpu)}-{os_name(os)}" if name in _ABI_BY_NAME else "is unknown"
    raise TargetError(f"the ABI '{name}' in target '{spelling}' {why}; did you mean '{guess}'?")


_LEGACY_ARCHES: Final = {
    "aarch64eb": "aarch64_be",
    "powerpcel": "powerpcle",
    "powerpc64el": "powerpc64le",
    "riscv32eb": "riscv32be",
    "riscv64eb": "riscv64be",
}


def zig_options(triple: Triple) -> list[str]:
    """What selects the triple on the command line of `zig cc`, which knows only the legacy spellings."""
    cpu = triple.cpu
    assert cpu is not None
    plain = Cpu(cpu.arch, cpu.bits, cpu.endian, SubArch.MIPS) if cpu.sub is SubArch.MIPSR6 else cpu
    arch = format_cpu(plain)
    name = _LEGACY_ARCHES.get(arch, arch) + format_triple(triple)[len(format_cpu(cpu)) :]
    return ["-target", name, f"-mcpu=mips{cpu.bits}r6"] if cpu.sub is SubArch.MIPSR6 else ["-target", name]


def llvm_triple(triple: Triple) -> str:
    """The triple as LLVM spells it."""
    cpu = triple.cpu
    assert cpu is not None
    arch = format_cpu(cpu)
    if cpu.sub is SubArch.MIPSR6:
        arch = f"mipsisa{cpu.bits}r6" + ("el" if cpu.endian is Endian.LITTLE else "")
    elif arch == "x86":
        arch = "i686"
    vendor = "apple" if triple.os is Os.MACOS else "unknown"
    system = "unknown" if triple.os is Os.FREESTANDING else os_name(triple.os)
    text = f"{_LEGACY_ARCHES.get(arch, arch)}-{vendor}-{system}"
    return text if triple.abi is Abi.NONE else f"{text}-{abi_name(triple.abi)}"
