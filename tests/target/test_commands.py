"""`anycc target`, `anycc targets`, and what `-target` does to a compilation."""

import json


def test_target(anycc):
    facts = json.loads(anycc("target", "--json", "ppc64le-linux-gnu").stdout)
    assert (facts["canonical"], facts["endian"], facts["served"]) == ("powerpc64el-linux-gnu", "little", True)
    assert anycc("target", "thumb_be").stdout.split()[:6] == ["canonical", "thumbeb", "family", "arm", "sub", "thumb"]


def test_targets(anycc):
    families = {family["family"]: family for family in json.loads(anycc("targets", "--json").stdout)["families"]}
    assert families["wasm"]["served"] == ["wasm32-wasi"]
    assert ["avr", "avr", "(no", "back", "end)"] in [line.split() for line in anycc("targets").stdout.splitlines()]


def test_mistakes_end_with_status_2(anycc):
    assert "did you mean 'bpfel'" in anycc("target", "bpf", status=2).stderr
    assert "usage" in anycc("target", status=2).stderr
    assert "usage" in anycc("targets", "x86", status=2).stderr
    source = anycc.write("main.c", "int main(void) {}")
    assert "cannot compile for avr-freestanding" in anycc("-target", "avr-none", source, status=2).stderr


def test_the_triple_reaches_the_preprocessor(anycc):
    source = anycc.write("main.c", "__s390x__ __linux__ __SIZEOF_LONG__ __CHAR_UNSIGNED__ __BYTE_ORDER__ __x86_64__")
    words = anycc("-target", "s390x-linux", "-E", "-P", source).stdout.split()
    assert words == ["1", "1", "8", "1", "4321", "__x86_64__"]
