"""What a compilation is for: a triple, an architecture set, and the data model that follows from them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from anycc.lib.builtin import Abi, Arch, Cpu, Endian, Os, Triple
from anycc.support.suggestions import nearest
from anycc.target.cpu import format_cpu
from anycc.target.data_model import ILP32, LP64, DataModel
from anycc.target.errors import TargetError, fold_case
from anycc.target.families import FAMILY_OF
from anycc.target.triple import ANY_DOTNET, abi_name, format_triple, os_name, parse_triple


class ArchSet(Enum):
    BIT32 = auto()
    BIT64 = auto()
    WIDE = auto()
    DYNAMIC = auto()


ARCH_SET_NAMES: Final = {ArchSet.BIT32: "32b", ArchSet.BIT64: "64b", ArchSet.WIDE: "wide", ArchSet.DYNAMIC: "dynamic"}
_DOTNET_FAMILIES: Final = [Arch.X86, Arch.ARM, Arch.AARCH64, Arch.LOONGARCH, Arch.POWERPC, Arch.RISCV, Arch.S390X]
_NARROW_ABIS: Final = [Abi.GNUX32, Abi.MUSLX32, Abi.GNUABIN32, Abi.MUSLABIN32]


@dataclass(frozen=True)
class Target:
    """Off .NET, `arch_set` only repeats the pointer width.

    `dynamic` has two data models. `model` is then the one being translated for: see `translations`.
    """

    triple: Triple
    arch_set: ArchSet
    model: DataModel

    @property
    def is_dotnet(self) -> bool:
        return self.triple.os is Os.DOTNET

    def translations(self) -> list[Target]:
        """One target for each time that the source is translated: ILP32 and LP64 for `dynamic`, else just this one."""
        if self.arch_set is not ArchSet.DYNAMIC:
            return [self]
        return [Target(self.triple, self.arch_set, _dotnet_model(size, self.model.big_endian)) for size in [4, 8]]

    def name(self) -> str:
        """Such as `any-dotnet+wide` or `x86_64-linux-musl`. Objects link only if their targets' names are equal."""
        triple = format_triple(self.triple)
        return f"{triple}+{ARCH_SET_NAMES[self.arch_set]}" if self.is_dotnet else triple

    def options(self) -> str:
        """The command-line options that select this target, for messages."""
        triple = "" if self.triple.cpu is None else f"-target {format_triple(self.triple)}"
        return f"{triple} --arch {ARCH_SET_NAMES[self.arch_set]}".strip(" ") if self.is_dotnet else triple


DEFAULT_TARGET: Final = Target(ANY_DOTNET, ArchSet.WIDE, LP64)


def parse_arch_set(spelling: str) -> ArchSet:
    text = fold_case(spelling)
    text = text[3:] + "b" if text in ("bit32", "bit64") else text
    for arch_set, name in ARCH_SET_NAMES.items():
        if name == text:
            return arch_set
    guess = nearest(text[:32], list(ARCH_SET_NAMES.values()))
    raise TargetError(
        f"unknown architecture set '{spelling}': the sets are 32b, 64b, wide and dynamic; did you mean '{guess}'?"
    )


def select_target(triple: str = "", arch_set: str = "") -> Target:
    """The target for the values of `-target` and `--arch`; either may be empty. It is one that a back end serves."""
    parsed = parse_triple(triple) if triple else ANY_DOTNET
    reason = why_unserved(parsed)
    if reason:
        raise TargetError(f"cannot compile for {format_triple(parsed)}: {reason}; 'anycc targets' lists what is served")
    return make_target(parsed, parse_arch_set(arch_set) if arch_set else None)


def make_target(triple: Triple, arch_set: ArchSet | None = None) -> Target:
    cpu = triple.cpu
    if cpu is None:
        chosen = ArchSet.WIDE if arch_set is None else arch_set
        return Target(triple, chosen, ILP32 if chosen is ArchSet.BIT32 else LP64)
    model = data_model_of(cpu, triple.os, triple.abi)
    own = ArchSet.BIT64 if model.pointer_size == 8 else ArchSet.BIT32
    if arch_set is None or arch_set is own:
        return Target(triple, own, model)
    if triple.os is Os.DOTNET and arch_set in (ArchSet.WIDE, ArchSet.DYNAMIC):
        return Target(triple, arch_set, _dotnet_model(8, model.big_endian))
    name = format_triple(triple)
    if arch_set in (ArchSet.WIDE, ArchSet.DYNAMIC):
        raise TargetError(f"--arch {ARCH_SET_NAMES[arch_set]} is for .NET, and {name} is not a .NET target")
    raise TargetError(
        f"--arch {ARCH_SET_NAMES[arch_set]} contradicts {name}, whose pointers have {model.pointer_size * 8} bits"
    )


def data_model_of(cpu: Cpu, os: Os, abi: Abi) -> DataModel:
    pointer_size = 4 if abi in _NARROW_ABIS else cpu.bits // 8
    big_endian = cpu.endian is Endian.BIG
    if os is Os.DOTNET:
        return _dotnet_model(pointer_size, big_endian)
    family = FAMILY_OF[cpu.arch]
    windows = os is Os.WINDOWS
    align = 4 if cpu.arch is Arch.X86 and cpu.bits == 32 and not windows else family.max_align
    return DataModel(
        pointer_size=pointer_size,
        long_size=4 if windows else max(pointer_size, 4),
        int_size=min(pointer_size, 4),
        long_long_align=align,
        double_align=align,
        wchar_size=2 if windows else min(pointer_size, 4),
        char_is_signed=family.char_is_signed or windows or os is Os.MACOS,
        big_endian=big_endian,
    )


def _dotnet_model(pointer_size: int, big_endian: bool) -> DataModel:
    return DataModel(pointer_size=pointer_size, long_size=max(pointer_size, 4), big_endian=big_endian)


def why_unserved(triple: Triple) -> str:
    """Why no back end can compile for the triple, or nothing if one can."""
    cpu = triple.cpu
    if cpu is None:
        return ""
    arch = format_cpu(cpu)
    if triple.os is Os.DOTNET:
        return "" if cpu.arch in _DOTNET_FAMILIES else f"no .NET runtime runs on {arch}"
    if triple.os is Os.WASI:
        return "" if arch == "wasm32" else "WASI runs only wasm32"
    if triple.os is not Os.LINUX:
        return f"anycc's C library has no system layer for {os_name(triple.os)} (a .NET assembly needs none)"
    if not FAMILY_OF[cpu.arch].native or arch in ("loongarch32", "powerpcel", "riscv32eb", "riscv64eb"):
        return f"no back end generates Linux programs for {arch}"
    if triple.abi in _NARROW_ABIS or triple.abi in (Abi.ANDROID, Abi.ANDROIDEABI):
        return f"no back end supports the {abi_name(triple.abi)} ABI"
    return ""
