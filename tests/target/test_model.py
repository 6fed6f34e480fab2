"""The target model against its tables: spellings, family rules and data models measured with `zig cc`."""

import csv
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anycc.lib.builtin import Arch, Cpu, Endian, Os, Triple
from anycc.target.cpu import all_cpus, format_cpu, parse_cpu
from anycc.target.data_model import ILP32, LP64
from anycc.target.errors import TargetError
from anycc.target.families import FAMILIES
from anycc.target.macros import target_macros
from anycc.target.report import describe_target, list_targets
from anycc.target.target import DEFAULT_TARGET, ArchSet, select_target
from anycc.target.triple import abis_of, format_triple, llvm_triple, parse_triple, zig_options

ALL_TRIPLES = [Triple(cpu, os, abi) for cpu in all_cpus() for os in Os for abi in abis_of(cpu, os)]


def rows(name):
    with (Path(__file__).parent / name).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def describe(spelling):
    return json.loads(describe_target(spelling, as_json=True))


@pytest.mark.parametrize("row", rows("arch-spellings.tsv"), ids=lambda row: row["spelling"])
def test_spelling(row):
    if row["canonical"] == "error":
        with pytest.raises(TargetError, match="did you mean") as refusal:
            parse_cpu(row["spelling"])
        suggestion = refusal.value.message.split("'")[-2]
        assert format_cpu(parse_cpu(suggestion)) == suggestion
    else:
        facts = describe(row["spelling"])
        for key in ["family", "sub", "bits", "endian", "canonical"]:
            assert str(facts[key] or "-") == row[key]


@pytest.mark.parametrize("row", rows("data-models.tsv"), ids=lambda row: row["triple"])
def test_data_model(row):
    facts = describe(row["triple"])
    assert facts["canonical"] == row["triple"]
    assert facts["data_model"]["long_double"] == 8
    for key in row.keys() - {"triple", "long_double"}:
        assert str(facts["data_model"][key]) == row[key], key


def test_family_rules():
    listed = {family["family"]: family for family in json.loads(list_targets(as_json=True))["families"]}
    assert len(listed) == len(Arch) == len(FAMILIES) == len(rows("families.tsv"))
    for row in rows("families.tsv"):
        family = listed[row["family"]]
        assert {str(bits) for bits in family["bits"]} == set(row["allowed_bits"].split(","))
        assert set(family["endians"]) == set(row["allowed_endians"].split(","))
        assert (family["bits_rule"], family["endian_rule"]) == (row["bits_rule"], row["endian_rule"])
        assert row["default_bits"] in ("-", str(family["bits"][0]))
        assert row["default_endian"] in ("-", family["endians"][0])


def test_every_triple_survives_printing_in_either_spelling():
    for triple in ALL_TRIPLES:
        assert parse_triple(format_triple(triple)) == triple
        if triple.os is not Os.DOTNET:
            assert parse_triple(llvm_triple(triple)) == triple


@settings(derandomize=True, database=None, max_examples=300)
@given(st.sampled_from(all_cpus()), st.data())
def test_every_way_to_write_a_cpu_reads_back(cpu, data):
    family = next(family for family in FAMILIES if family.arch is cpu.arch)
    name = data.draw(st.sampled_from([name for name in family.names if name.sub is cpu.sub]))
    gap = st.sampled_from(["", "_"])
    text = name.text
    if len(family.bits) > 1:
        text += data.draw(gap) + str(cpu.bits)
    text += name.after_bits
    if len(family.endians) > 1:
        text += data.draw(gap) + data.draw(
            st.sampled_from(["el", "le"] if cpu.endian.name == "LITTLE" else ["eb", "be"])
        )
    assert parse_cpu(text) == parse_cpu(text.upper()) == cpu


@pytest.mark.parametrize(
    ("pasted", "canonical"),
    [
        ("x86_64-unknown-linux-gnu", "x86_64-linux-gnu"),
        ("x86-64-linux-gnu", "x86_64-linux-gnu"),
        ("x86-64", "x86_64"),
        ("x86_64-pc-linux-gnu", "x86_64-linux-gnu"),
        ("x86_64-redhat-linux", "x86_64-linux-musl"),
        ("i686-w64-mingw32", "x86-windows-gnu"),
        ("arm64-apple-darwin23.1.0", "aarch64-macos"),
        ("armv7-unknown-linux-gnueabihf", "arm-linux-gnueabihf"),
        ("thumbv7em-none-eabihf", "thumb-freestanding-eabihf"),
        ("riscv64gc-unknown-linux-musl", "riscv64-linux-musl"),
        ("riscv32imac-unknown-none-elf", "riscv32-freestanding"),
        ("mipsisa64r6el-linux-gnuabi64", "mips64r6el-linux-gnuabi64"),
        ("mips-linux-gnu", "mips-linux-gnueabihf"),
        ("ppc64le-linux", "powerpc64el-linux-musl"),
        ("wasm32-wasip1", "wasm32-wasi"),
        ("wasm32-unknown-unknown", "wasm32-freestanding"),
        ("linux-x64", "x86_64-linux-gnu"),
        ("linux-arm", "arm-linux-gnueabihf"),
        ("linux-musl-arm64", "aarch64-linux-musl"),
        ("win-arm64", "aarch64-windows-gnu"),
        ("osx-x64", "x86_64-macos"),
        ("dotnet", "any-dotnet"),
    ],
)
def test_triples_from_other_tools(pasted, canonical):
    assert describe(pasted)["canonical"] == canonical


@pytest.mark.parametrize(
    ("triple", "arch_set", "message"),
    [
        ("x86_64le-linux", "", "always little-endian.*did you mean 'x86_64'"),
        ("mipsel64-linux", "", "'el64' after 'mips'.*did you mean 'mips64el'"),
        ("riscv-linux", "", "needs its bits.*did you mean 'riscv64'"),
        ("aarch46-linux", "", "unknown architecture 'aarch46'.*did you mean 'aarch64'"),
        ("x86_64-linx-gnu", "", "unknown operating system 'linx'.*did you mean 'x86_64-linux-gnu'"),
        ("x86_64-linux-mussl", "", "ABI 'mussl'.*is unknown; did you mean 'x86_64-linux-musl'"),
        ("x86_64-linux-gnueabi", "", "does not exist for x86_64-linux"),
        ("x86_64-linux-gnu-elf", "", "'elf' follows the ABI"),
        ("mips-64-linux", "", "'64' in target .* did you mean 'mips64-linux'"),
        ("arm-acme-linux-gnueabi", "", "known vendor; did you mean 'arm-linux-gnueabi'"),
        ("x86_64", "", "names no operating system"),
        ("x" * 5000, "", "at most 128 characters"),
        ("avr-freestanding", "", "cannot compile for avr-freestanding"),
        ("mips-dotnet", "", "no .NET runtime runs on mips"),
        ("x86-dotnet", "64b", "contradicts x86-dotnet"),
        ("x86_64-linux", "wide", "is for .NET"),
        ("", "wdie", "did you mean 'wide'"),
    ],
    ids=lambda value: value[:24],
)
def test_errors_say_what_is_wrong(triple, arch_set, message):
    with pytest.raises(TargetError, match=message):
        select_target(triple, arch_set)


def test_a_cpu_that_does_not_exist_has_no_spelling():
    with pytest.raises(TargetError, match="x86 has no processor with 64 bits, big-endian"):
        format_cpu(Cpu(Arch.X86, 64, Endian.BIG))


def test_architecture_sets():
    assert select_target() == DEFAULT_TARGET
    assert (DEFAULT_TARGET.arch_set, DEFAULT_TARGET.model) == (ArchSet.WIDE, LP64)
    assert select_target("", "BIT32").model == select_target("arm-dotnet").model == ILP32
    assert select_target("s390x-dotnet").model.big_endian
    assert [target.model for target in select_target("", "Dynamic").translations()] == [ILP32, LP64]


def test_macros_and_zig_options_follow_the_triple():
    target = select_target("mips64r6el-linux")
    macros = dict(target_macros(target))
    assert {"__linux__", "__mips64", "__MIPSEL__"} <= macros.keys()
    assert "__MIPSEB__" not in macros
    assert macros["__mips_isa_rev"] == "6"
    assert zig_options(target.triple) == ["-target", "mips64el-linux-muslabi64", "-mcpu=mips64r6"]
    assert zig_options(parse_triple("aarch64eb-linux")) == ["-target", "aarch64_be-linux-musl"]
    assert "__x86_64__" not in dict(target_macros(select_target("x86_64-dotnet")))


def test_the_documented_example_runs():
    page = (Path(__file__).parents[2] / "docs/targets.md").read_text()
    example = page.split("```python\n")[1].split("```")[0]
    assert "assert" in example
    exec(example, {})
