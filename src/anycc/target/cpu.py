"""The first part of a triple: `<name><bits><endian>`, read and written through the table of families."""

from typing import Final

from anycc.lib.builtin import Cpu, Endian
from anycc.support.suggestions import nearest
from anycc.target.errors import TargetError, fold_case
from anycc.target.families import FAMILIES, FAMILY_OF, Family, Name, family_name, sub_name

_ENDIANS: Final = {"el": Endian.LITTLE, "le": Endian.LITTLE, "eb": Endian.BIG, "be": Endian.BIG}
_LONGEST_SPELLING: Final = 64


def format_cpu(cpu: Cpu) -> str:
    """The canonical spelling: defaults are left out, and the byte order is `el` or `eb`."""
    family = FAMILY_OF[cpu.arch]
    names = [name for name in family.names if name.sub is cpu.sub]
    if not names or cpu.bits not in family.bits or cpu.endian not in family.endians:
        parts = f"{cpu.bits} bits, {endian_name(cpu.endian)}-endian, sub-architecture {sub_name(cpu.sub)}"
        raise TargetError(f"{family_name(cpu.arch)} has no processor with {parts}")
    name = names[0]
    text = name.text
    if family.bits_required or cpu.bits != family.bits[0]:
        text += f"_{cpu.bits}" if "0" <= text[-1] <= "9" else str(cpu.bits)
    text += name.after_bits
    if family.endian_required or cpu.endian is not family.endians[0]:
        text += endian_suffix(cpu.endian)
    return text


def endian_suffix(endian: Endian) -> str:
    return "el" if endian is Endian.LITTLE else "eb"


def endian_name(endian: Endian) -> str:
    return "little" if endian is Endian.LITTLE else "big"


def family_cpus(family: Family) -> list[Cpu]:
    """Every valid combination in the family."""
    subs = {name.sub: True for name in family.names}
    return [Cpu(family.arch, bits, endian, sub) for sub in subs for bits in family.bits for endian in family.endians]


def all_cpus() -> list[Cpu]:
    return [cpu for family in FAMILIES for cpu in family_cpus(family)]


def parse_cpu(spelling: str) -> Cpu:
    """Raises `TargetError` unless the spelling is valid."""
    text = fold_case(spelling[:_LONGEST_SPELLING])
    for family in FAMILIES:
        text = family.aliases.get(text, text)
    complaint = ""
    matched = 0
    for family in FAMILIES:
        for name in family.names:
            if text.startswith(name.text):
                reading = _Reading(family, name, text[len(name.text) :])
                fault = reading.fault()
                if not fault:
                    return reading.closest()
                weight = len(name.text) + len(name.after_bits)
                if weight > matched and name.after_bits in reading.rest:
                    matched = weight
                    complaint = f"{fault}; did you mean '{format_cpu(reading.closest())}'?"
    if complaint:
        raise TargetError(f"invalid architecture '{spelling}': {complaint}")
    known = [format_cpu(cpu) for cpu in all_cpus()] + [alias for family in FAMILIES for alias in family.aliases]
    raise TargetError(
        f"unknown architecture '{spelling}': no family has that name; did you mean '{nearest(text, known)}'?"
    )


class _Reading:
    """What follows a family's name, taken apart."""

    def __init__(self, family: Family, name: Name, rest: str) -> None:
        self.family = family
        self.name = name
        self.rest = rest
        start = 1 if rest.startswith("_") else 0
        end = start
        while end < len(rest) and "0" <= rest[end] <= "9":
            end += 1
        self.bits = rest[start:end]
        tail = rest[end:] if self.bits else rest
        self.has_suffix = tail.startswith(name.after_bits)
        self.tail = tail[len(name.after_bits) :]
        self.endian = self.tail[1:] if self.tail.startswith("_") else self.tail

    def fault(self) -> str:
        """Why this is not a valid spelling, or nothing."""
        family = self.family
        name = family_name(family.arch)
        if not self.has_suffix or (self.tail and self.endian not in _ENDIANS):
            return f"'{self.rest}' after '{self.name.text}' is not bits and then a byte order (el, le, eb or be)"
        widths = " or ".join([str(bits) for bits in family.bits])
        if self.bits and len(family.bits) == 1:
            return f"{name} is always {widths}-bit, so '{self.bits}' cannot follow its name"
        if self.bits and self.bits not in [str(bits) for bits in family.bits]:
            return f"{name} has {widths} bits, not {self.bits}"
        if self.endian and len(family.endians) == 1:
            return f"{name} is always {endian_name(family.endians[0])}-endian, so '{self.endian}' cannot be written"
        if family.bits_required and not self.bits:
            return f"{name} needs its bits ({widths})"
        if family.endian_required and not self.endian:
            return f"{name} needs its byte order (el or eb)"
        return ""

    def closest(self) -> Cpu:
        """The family's processor with whichever valid parts the text mentions, in any order."""
        family = self.family
        bits = family.bits[-1] if family.bits_required else family.bits[0]
        for width in family.bits:
            if str(width) in self.rest:
                bits = width
        endian = family.endians[0]
        for suffix, order in _ENDIANS.items():
            if suffix in self.rest and order in family.endians:
                endian = order
        return Cpu(family.arch, bits, endian, self.name.sub)
