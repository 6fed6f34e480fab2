"""The types that the compiler and the programs it compiles share."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Final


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


# What the program is being compiled for. The compiler replaces this value, which is all that CPython sees.
target: Final[Triple] = Triple(None, Os.FREESTANDING, Abi.NONE)


class CallingConvention(Enum):
    C = auto()  # A function of the C library.
    CLI = auto()  # A .NET method.


class Binding:
    """A tagged union: how an extern finds its function."""


@dataclass(frozen=True)
class OwnName(Binding):
    """The function has the name of the declaration."""


@dataclass(frozen=True)
class OtherName(Binding):
    name: str  # For a .NET method, the text that `__cli_import` would take.


@dataclass(frozen=True)
class ExternOptions:
    binding: Binding = field(default_factory=OwnName)
    calling_convention: CallingConvention = CallingConvention.C
    pure: bool = False  # The result depends on the arguments alone, and the call has no other effect.


@dataclass(frozen=True)
class SourceLocation:
    file: str
    line: int
    column: int
