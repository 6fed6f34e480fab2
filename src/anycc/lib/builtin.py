"""The types that the compiler and the programs it compiles share."""

from dataclasses import dataclass
from enum import Enum, auto


class Arch(Enum):
    """A processor family. Width, byte order and sub-architecture are separate fields of `Cpu`."""

    AMDGCN = auto()
    ARC = auto()
    ARM = auto()
    AARCH64 = auto()
    AVR = auto()
    BPF = auto()
    CSKY = auto()
    HEXAGON = auto()
    KALIMBA = auto()
    LANAI = auto()
    LOONGARCH = auto()
    M68K = auto()
    MIPS = auto()
    MSP430 = auto()
    NVPTX = auto()
    POWERPC = auto()
    PROPELLER = auto()
    RISCV = auto()
    S390X = auto()
    SPARC = auto()
    SPIRV = auto()
    VE = auto()
    WASM = auto()
    X86 = auto()
    XCORE = auto()
    XTENSA = auto()


class SubArch(Enum):
    """An instruction set that cannot run the code of the rest of its family."""

    NONE = auto()
    ARM = auto()
    THUMB = auto()
    MIPS = auto()
    MIPSR6 = auto()
    PROPELLER1 = auto()
    PROPELLER2 = auto()


class Endian(Enum):
    LITTLE = auto()
    BIG = auto()


@dataclass(frozen=True)
class Cpu:
    arch: Arch
    bits: int
    endian: Endian
    sub: SubArch = SubArch.NONE


class Os(Enum):
    DOTNET = auto()
    LINUX = auto()
    WASI = auto()
    WINDOWS = auto()
    MACOS = auto()
    FREEBSD = auto()
    NETBSD = auto()
    OPENBSD = auto()
    FREESTANDING = auto()


class Abi(Enum):
    NONE = auto()
    GNU = auto()
    GNUEABI = auto()
    GNUEABIHF = auto()
    GNUABI64 = auto()
    GNUABIN32 = auto()
    GNUX32 = auto()
    MUSL = auto()
    MUSLEABI = auto()
    MUSLEABIHF = auto()
    MUSLABI64 = auto()
    MUSLABIN32 = auto()
    MUSLX32 = auto()
    ANDROID = auto()
    ANDROIDEABI = auto()
    MSVC = auto()
    EABI = auto()
    EABIHF = auto()


@dataclass(frozen=True)
class Triple:
    """`cpu` is None for a .NET assembly that names no machine."""

    cpu: Cpu | None
    os: Os
    abi: Abi
