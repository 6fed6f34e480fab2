"""The table of processor families. Parsing, validation, printing, macros and LLVM's names all come from it."""

from dataclasses import dataclass, field
from typing import Final

from anycc.lib.builtin import Arch, Endian, SubArch


@dataclass(frozen=True)
class Name:
    """One way to start a spelling: `text`, then the bits, then `after_bits`, then the byte order."""

    text: str
    sub: SubArch = SubArch.NONE
    after_bits: str = ""


@dataclass(frozen=True)
class Family:
    """A part with one possible value may not be written. With several, the first is the default unless it is required.

    The first name of each sub-architecture is the canonical one. Each macro is `NAME`, `NAME=VALUE`, or either of
    those behind a condition: `32:`, `64:`, `el:`, `eb:` or a sub-architecture's name and a colon.
    """

    arch: Arch
    names: list[Name]
    bits: list[int]
    endians: list[Endian]
    macros: str
    bits_required: bool = False
    endian_required: bool = False
    char_is_signed: bool = True
    max_align: int = 8
    native: bool = False
    """Whether the C library has been ported to this family's Linux."""
    aliases: dict[str, str] = field(default_factory=dict)


_LITTLE: Final = [Endian.LITTLE]
_BIG: Final = [Endian.BIG]
_LITTLE_OR_BIG: Final = [Endian.LITTLE, Endian.BIG]
_BIG_OR_LITTLE: Final = [Endian.BIG, Endian.LITTLE]

_ARM_VERSIONS: Final = [
    "v4t",
    "v5te",
    "v5tel",
    "v6",
    "v6l",
    "v6m",
    "v7",
    "v7a",
    "v7l",
    "v7hl",
    "v7r",
    "v7m",
    "v7em",
    "v7s",
    "v8",
    "v8a",
    "v8l",
]
_ARM_NAMES: Final = (
    [Name("arm", SubArch.ARM), Name("thumb", SubArch.THUMB), Name("armhf", SubArch.ARM)]
    + [Name("arm" + version, SubArch.ARM) for version in _ARM_VERSIONS]
    + [Name("thumb" + version, SubArch.THUMB) for version in _ARM_VERSIONS]
)
_MIPS_NAMES: Final = [
    Name("mips", SubArch.MIPS),
    Name("mips", SubArch.MIPSR6, "r6"),
    Name("mipsr6", SubArch.MIPSR6),
    Name("mipsisa", SubArch.MIPSR6, "r6"),
    Name("mipsisa", SubArch.MIPS, "r2"),
]
_PROPELLER_NAMES: Final = [
    Name("propeller1", SubArch.PROPELLER1),
    Name("propeller2", SubArch.PROPELLER2),
    Name("propeller", SubArch.PROPELLER1),
]
_RISCV_NAMES: Final = [Name("riscv")] + [Name("riscv", after_bits=isa) for isa in ["gc", "i", "imc", "imac", "imafc"]]

# fmt: off
FAMILIES: Final = [
    Family(Arch.AMDGCN, [Name("amdgcn")], [64], _LITTLE, "__AMDGCN__"),
    Family(Arch.ARC, [Name("arc")], [32], _LITTLE, "__arc__", char_is_signed=False, max_align=4),
    Family(Arch.ARM, _ARM_NAMES, [32], _LITTLE_OR_BIG, "__arm__ thumb:__thumb__ el:__ARMEL__ eb:__ARMEB__",
           char_is_signed=False, native=True),
    Family(Arch.AARCH64, [Name("aarch64"), Name("arm64")], [64], _LITTLE_OR_BIG,
           "__aarch64__ el:__AARCH64EL__ eb:__AARCH64EB__", char_is_signed=False, native=True),
    Family(Arch.AVR, [Name("avr")], [16], _LITTLE, "__AVR__", max_align=1),
    Family(Arch.BPF, [Name("bpf")], [64], _LITTLE_OR_BIG, "__bpf__", endian_required=True),
    Family(Arch.CSKY, [Name("csky")], [32], _LITTLE_OR_BIG, "__csky__", char_is_signed=False, max_align=4),
    Family(Arch.HEXAGON, [Name("hexagon")], [32], _LITTLE, "__hexagon__", char_is_signed=False),
    Family(Arch.KALIMBA, [Name("kalimba")], [32], _LITTLE, "__kalimba__", max_align=4),
    Family(Arch.LANAI, [Name("lanai")], [32], _BIG, "__lanai__"),
    Family(Arch.LOONGARCH, [Name("loongarch"), Name("loong")], [32, 64], _LITTLE,
           "__loongarch__ 32:__loongarch_grlen=32 64:__loongarch_grlen=64 64:__loongarch64",
           bits_required=True, native=True),
    Family(Arch.M68K, [Name("m68k")], [32], _BIG, "__m68k__"),
    Family(Arch.MIPS, _MIPS_NAMES, [32, 64], _BIG_OR_LITTLE,
           "__mips__ 32:__mips=32 64:__mips=64 64:__mips64 mipsr6:__mips_isa_rev=6 el:__MIPSEL__ eb:__MIPSEB__",
           native=True),
    Family(Arch.MSP430, [Name("msp430")], [16], _LITTLE, "__MSP430__", char_is_signed=False, max_align=2),
    Family(Arch.NVPTX, [Name("nvptx")], [32, 64], _LITTLE, "__NVPTX__"),
    Family(Arch.POWERPC, [Name("powerpc"), Name("ppc")], [32, 64], _BIG_OR_LITTLE,
           "__powerpc__ __PPC__ 64:__powerpc64__ 64:__PPC64__", char_is_signed=False, native=True),
    Family(Arch.PROPELLER, _PROPELLER_NAMES, [32], _LITTLE, "__propeller__ propeller2:__propeller2__", max_align=4),
    Family(Arch.RISCV, _RISCV_NAMES, [32, 64], _LITTLE_OR_BIG, "__riscv 32:__riscv_xlen=32 64:__riscv_xlen=64",
           bits_required=True, char_is_signed=False, native=True),
    Family(Arch.S390X, [Name("s390x")], [64], _BIG, "__s390__ __s390x__", char_is_signed=False, native=True),
    Family(Arch.SPARC, [Name("sparc")], [32, 64], _BIG, "__sparc__ 64:__arch64__", aliases={"sparcv9": "sparc64"}),
    Family(Arch.SPIRV, [Name("spirv")], [64, 32], _LITTLE, "__SPIRV__"),
    Family(Arch.VE, [Name("ve")], [64], _LITTLE, "__ve__"),
    Family(Arch.WASM, [Name("wasm")], [32, 64], _LITTLE, "__wasm__ 32:__wasm32__ 64:__wasm64__", bits_required=True),
    Family(Arch.X86, [Name("x86")], [32, 64], _LITTLE, "32:__i386__ 64:__x86_64__ 64:__amd64__", native=True,
           aliases={"amd64": "x86_64", "x86-64": "x86_64", "x64": "x86_64",
                    "i386": "x86", "i486": "x86", "i586": "x86", "i686": "x86"}),
    Family(Arch.XCORE, [Name("xcore")], [32], _LITTLE, "__xcore__", char_is_signed=False, max_align=4),
    Family(Arch.XTENSA, [Name("xtensa")], [32], _LITTLE, "__xtensa__", char_is_signed=False),
]
# fmt: on

FAMILY_OF: Final = {family.arch: family for family in FAMILIES}


def family_name(arch: Arch) -> str:
    return arch.name.lower()


def sub_name(sub: SubArch) -> str:
    return sub.name.lower()
