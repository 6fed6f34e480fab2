"""What `anycc target` and `anycc targets` say, for people and as JSON. No user text appears in it."""

from typing import Final

from anycc.lib.builtin import Cpu, Os, SubArch, Triple
from anycc.target.cpu import endian_name, family_cpus, format_cpu, parse_cpu
from anycc.target.data_model import DataModel
from anycc.target.errors import fold_case
from anycc.target.families import FAMILIES, Family, family_name, sub_name
from anycc.target.target import ARCH_SET_NAMES, make_target, why_unserved
from anycc.target.triple import abi_name, abis_of, format_triple, llvm_triple, os_name, parse_triple

Facts = list[tuple[str, str]]
"""Keys with their values in JSON."""

_NULL: Final = "null"


def describe_target(spelling: str, as_json: bool) -> str:
    """`spelling` is a triple or only its first part. Raises `TargetError` if it is not valid."""
    name = fold_case(spelling)
    if name == "dotnet" or ("-" in name and name != "x86-64"):
        facts = _triple_facts(parse_triple(spelling), as_json)
    else:
        cpu = parse_cpu(spelling)
        facts = [("canonical", _string(format_cpu(cpu)))] + _cpu_facts(cpu)
        facts += [("os", _NULL), ("abi", _NULL), ("data_model", _NULL)]
    if as_json:
        return _object(facts) + "\n"
    return "".join([_padded(key, 12) + value.strip('"') + "\n" for key, value in facts if value != _NULL])


def list_targets(as_json: bool) -> str:
    if as_json:
        families = _array([_object(_family_facts(family)) for family in FAMILIES])
        sets = _strings(list(ARCH_SET_NAMES.values()))
        systems = _strings([os_name(os) for os in Os])
        return _object([("families", families), ("operating_systems", systems), ("arch_sets", sets)]) + "\n"
    lines = [
        "A target is ARCH-OS[-ABI]. Without -target, anycc compiles for .NET on any machine (any-dotnet).",
        "",
        _padded("FAMILY", 12) + _padded("ARCH", 14) + "SERVED AS ARCH-...",
    ]
    for family in FAMILIES:
        for cpu in family_cpus(family):
            arch = format_cpu(cpu)
            served = " ".join([triple[len(arch) + 1 :] for triple in _served_triples(cpu)])
            lines.append(_padded(family_name(family.arch), 12) + _padded(arch, 14) + (served or "(no back end)"))
    return "\n".join(lines) + "\n"


def _cpu_facts(cpu: Cpu) -> Facts:
    return [
        ("family", _string(family_name(cpu.arch))),
        ("sub", _NULL if cpu.sub is SubArch.NONE else _string(sub_name(cpu.sub))),
        ("bits", str(cpu.bits)),
        ("endian", _string(endian_name(cpu.endian))),
    ]


def _triple_facts(triple: Triple, as_json: bool) -> Facts:
    target = make_target(triple)
    cpu = triple.cpu
    facts = [("canonical", _string(format_triple(triple)))]
    if cpu is None:
        facts += [("family", _NULL), ("sub", _NULL), ("bits", _NULL), ("endian", _string("little"))]
    else:
        facts += _cpu_facts(cpu)
    model = _model_facts(target.model)
    model_text = ", ".join([key + " " + value.strip('"') for key, value in model])
    reason = why_unserved(triple)
    return facts + [
        ("os", _string(os_name(triple.os))),
        ("abi", _string(abi_name(triple.abi))),
        ("data_model", _object(model) if as_json else model_text),
        ("arch_set", _string(ARCH_SET_NAMES[target.arch_set]) if target.is_dotnet else _NULL),
        ("llvm", _NULL if target.is_dotnet else _string(llvm_triple(triple))),
        ("served", "false" if reason else "true"),
        ("why_not", _string(reason) if reason else _NULL),
    ]


def _model_facts(model: DataModel) -> Facts:
    if model.pointer_size == 8:
        name = "LP64" if model.long_size == 8 else "LLP64"
    else:
        name = "ILP32" if model.pointer_size == 4 else "IP16"
    return [
        ("name", _string(name)),
        ("pointer", str(model.pointer_size)),
        ("int", str(model.int_size)),
        ("long", str(model.long_size)),
        ("long_double", "8"),
        ("long_long_align", str(model.long_long_align)),
        ("double_align", str(model.double_align)),
        ("char", _string("signed" if model.char_is_signed else "unsigned")),
        ("wchar_t", str(model.wchar_size)),
    ]


def _family_facts(family: Family) -> Facts:
    cpus = family_cpus(family)
    return [
        ("family", _string(family_name(family.arch))),
        ("bits", _array([str(bits) for bits in family.bits])),
        ("bits_rule", _rule(len(family.bits), family.bits_required)),
        ("endians", _strings([endian_name(endian) for endian in family.endians])),
        ("endian_rule", _rule(len(family.endians), family.endian_required)),
        ("arches", _strings([format_cpu(cpu) for cpu in cpus])),
        ("served", _strings([triple for cpu in cpus for triple in _served_triples(cpu)])),
    ]


def _served_triples(cpu: Cpu) -> list[str]:
    triples = [Triple(cpu, os, abi) for os in Os for abi in abis_of(cpu, os)]
    return [format_triple(triple) for triple in triples if not why_unserved(triple)]


def _rule(choices: int, required: bool) -> str:
    if required:
        return _string("required")
    return _string("optional" if choices > 1 else "forbidden")


def _padded(text: str, width: int) -> str:
    return text + " " * (width - len(text))


def _string(text: str) -> str:
    return '"' + text + '"'


def _strings(texts: list[str]) -> str:
    return _array([_string(text) for text in texts])


def _array(values: list[str]) -> str:
    return "[" + ", ".join(values) + "]"


def _object(facts: Facts) -> str:
    return "{" + ", ".join([_string(key) + ": " + value for key, value in facts]) + "}"
