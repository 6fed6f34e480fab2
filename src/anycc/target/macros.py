"""The predefined macros that name a target. Those that give sizes and byte order come from its data model."""

from typing import Final

from anycc.lib.builtin import Os
from anycc.target.cpu import endian_suffix
from anycc.target.families import FAMILY_OF, sub_name
from anycc.target.target import ARCH_SET_NAMES, Target
from anycc.target.triple import has_glibc

_OS_MACROS: Final = {
    Os.DOTNET: ["__dotnet__"],
    Os.LINUX: ["__linux__", "__linux"],
    Os.WASI: ["__wasi__"],
    Os.WINDOWS: ["_WIN32"],
    Os.MACOS: ["__APPLE__", "__MACH__"],
    Os.FREEBSD: ["__FreeBSD__"],
    Os.NETBSD: ["__NetBSD__"],
    Os.OPENBSD: ["__OpenBSD__"],
}


def target_macros(target: Target) -> list[tuple[str, str]]:
    """Names and values. On .NET no processor's macro is defined, as code takes one as leave to use its assembly."""
    macros = [(name, "1") for name in _OS_MACROS.get(target.triple.os, [])]
    if has_glibc(target.triple):
        macros.append(("__gnu_linux__", "1"))
    cpu = target.triple.cpu
    if cpu is None or target.is_dotnet:
        macros.append((f"__ANYCC_ARCH_{ARCH_SET_NAMES[target.arch_set].upper()}__", "1"))
        return macros
    holding = ["", str(cpu.bits), endian_suffix(cpu.endian), sub_name(cpu.sub)]
    for entry in FAMILY_OF[cpu.arch].macros.split(" "):
        condition, _, definition = entry.rpartition(":")
        name, _, value = definition.partition("=")
        if condition in holding:
            macros.append((name, value if value else "1"))
    return macros
