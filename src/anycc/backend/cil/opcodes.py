"""CIL opcodes by name. [ECMA-335 III] One above 0xFF is written after the prefix byte 0xFE."""

from typing import Final

_RUNS: Final = [
    (0x00, "nop break ldarg.0 ldarg.1 ldarg.2 ldarg.3 ldloc.0 ldloc.1 ldloc.2 ldloc.3 stloc.0 stloc.1 stloc.2 stloc.3"),
    (0x0E, "ldarg.s ldarga.s starg.s ldloc.s ldloca.s stloc.s ldnull ldc.i4.m1 ldc.i4.0"),
    (0x1F, "ldc.i4.s ldc.i4 ldc.i8 ldc.r4 ldc.r8"),
    (0x25, "dup pop jmp call calli ret"),
    (0x38, "br brfalse brtrue beq bge bgt ble blt bne.un bge.un bgt.un ble.un blt.un switch"),
    (0x46, "ldind.i1 ldind.u1 ldind.i2 ldind.u2 ldind.i4 ldind.u4 ldind.i8 ldind.i ldind.r4 ldind.r8 ldind.ref"),
    (0x51, "stind.ref stind.i1 stind.i2 stind.i4 stind.i8 stind.r4 stind.r8"),
    (0x58, "add sub mul div div.un rem rem.un and or xor shl shr shr.un neg not"),
    (0x67, "conv.i1 conv.i2 conv.i4 conv.i8 conv.r4 conv.r8 conv.u4 conv.u8"),
    (0x6F, "callvirt cpobj ldobj ldstr newobj castclass isinst conv.r.un"),
    (0x79, "unbox throw ldfld ldflda stfld ldsfld ldsflda stsfld stobj"),
    (0x8C, "box newarr ldlen ldelema ldelem.i1 ldelem.u1 ldelem.i2 ldelem.u2 ldelem.i4 ldelem.u4 ldelem.i8 ldelem.i"),
    (0x9A, "ldelem.ref stelem.i stelem.i1 stelem.i2 stelem.i4 stelem.i8 stelem.r4 stelem.r8 stelem.ref"),
    (0xA3, "ldelem stelem unbox.any"),
    (0xD0, "ldtoken conv.u2 conv.u1 conv.i conv.ovf.i conv.ovf.u add.ovf add.ovf.un mul.ovf"),
    (0xDC, "endfinally leave leave.s stind.i conv.u"),
    (0x101, "ceq cgt cgt.un clt clt.un ldftn ldvirtftn"),
    (0x109, "ldarg ldarga starg ldloc ldloca stloc localloc"),
    (0x111, "endfilter unaligned. volatile. tail. initobj constrained. cpblk initblk"),
    (0x11A, "rethrow"),
    (0x11C, "sizeof"),
]


def _number_opcodes() -> dict[str, int]:
    numbers: dict[str, int] = {}
    for first, names in _RUNS:
        for index, name in enumerate(names.split(" ")):
            numbers[name] = first + index
    return numbers


OPCODES: Final = _number_opcodes()


def sequence(names: str) -> list[int]:
    """The opcodes of a run of instructions that have no operands."""
    return [OPCODES[name] for name in names.split(" ") if name]


ADD: Final = OPCODES["add"]
AND: Final = OPCODES["and"]
BR: Final = OPCODES["br"]
BRFALSE: Final = OPCODES["brfalse"]
BRTRUE: Final = OPCODES["brtrue"]
CALL: Final = OPCODES["call"]
CALLI: Final = OPCODES["calli"]
CONV_I: Final = OPCODES["conv.i"]
CONV_I8: Final = OPCODES["conv.i8"]
CONV_R4: Final = OPCODES["conv.r4"]
CONV_U: Final = OPCODES["conv.u"]
CONV_U4: Final = OPCODES["conv.u4"]
CONV_U8: Final = OPCODES["conv.u8"]
LDNULL: Final = OPCODES["ldnull"]
LDSFLD: Final = OPCODES["ldsfld"]
LDSFLDA: Final = OPCODES["ldsflda"]
LEAVE: Final = OPCODES["leave"]
POP: Final = OPCODES["pop"]
NOP: Final = OPCODES["nop"]
RET: Final = OPCODES["ret"]
SWITCH: Final = OPCODES["switch"]
THROW: Final = OPCODES["throw"]
UNALIGNED: Final = OPCODES["unaligned."]
VOLATILE: Final = OPCODES["volatile."]
