"""An object file with a right checksum and wrong contents is an error, not a crash."""

from random import Random

import pytest

from anycc.driver.elf_wrapper import unwrap_object
from anycc.ir.api import Form, read_api, write_api
from anycc.ir.module import THREAD_LOCAL
from anycc.ir.object_file import read_object, write_object
from anycc.ir.ops import Op
from anycc.ir.packing import pack, unpack
from anycc.ir.types import Ty
from tests.fuzz.campaign import fault_in
from tests.fuzz.subjects import mutate_object

SOURCE = """
int number = 3, *pointer = &number;
int pick(int n) { switch (n) { case 1: return number; case 5: return 2; case 9: return *pointer; } return n + 1; }
int main(int n, char **words) { volatile int sum[4] = {0}; while (n--) sum[n & 3] += pick(n); return sum[0]; }
"""


@pytest.fixture
def sound_object(anycc):
    anycc("-c", "-O0", anycc.write("main.c", SOURCE))
    return unwrap_object((anycc.folder / "main.o").read_bytes())


def in_symbol(name, path, value):
    def forge(module):
        *owners, field = path.split(".")
        owner = module.globals[name]
        for step in owners:
            owner = getattr(owner, step)
        setattr(owner, field, value)

    return forge


def in_code(op, field, value):
    def forge(module):
        fn = unpack(module, module.globals["pick"])
        setattr(next(inst for block in fn.blocks for inst in block.insts if inst.op is op), field, value)
        pack(fn)

    return forge


def in_api(field, value):
    def forge(module):
        api = read_api(module.apis[0])
        setattr(api.symbols[0].type, field, value)
        module.apis[0] = write_api(api)

    return forge


FORGERIES = {
    "cut-off-api": lambda module: module.apis.append(module.apis[0][:-3]),
    "odd-integer-size": in_api("size", 33),
    "pointer-to-nothing": in_api("form", Form.POINTER),
    "struct-without-tag": in_api("form", Form.RECORD),
    "no-code": in_symbol("main", "body.code", b"\0"),
    "short-code": in_symbol("main", "body.code", b"\1\0"),
    "unknown-operation": in_symbol("main", "body.code", b"\1\0\xff\0\0"),
    "no-callees": in_symbol("main", "body.calls", []),
    "code-without-signature": in_symbol("main", "signature", None),
    "void-parameter": in_symbol("pick", "signature.params", [Ty.VOID]),
    "other-result": in_symbol("pick", "signature.result", Ty.F64),
    "unknown-file": in_symbol("pick", "position", 1 << 50),
    "contents-past-the-end": in_symbol("number", "data.size", 0),
    "huge-data": in_symbol("number", "data.size", 1 << 60),
    "odd-alignment": in_symbol("number", "data.align", 3),
    "relocation-past-the-end": in_symbol("pointer", "data.size", 4),
    "address-of-thread-local": in_symbol("number", "flags", THREAD_LOCAL),
    "wrong-type": in_code(Op.ADD, "ty", Ty.F32),
    "return-of-nothing": in_code(Op.RETURN, "args", []),
    "huge-offset": in_code(Op.LOAD, "imm", 1 << 62),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_forgery(anycc, sound_object, name):
    file = read_object(sound_object, "main.o")
    FORGERIES[name](file.modules[0])
    forged = bytearray()
    write_object(forged, file.target, file.modules)
    assert "main.o is damaged" in anycc.refuse(bytes(forged), name="main.o")


def test_random_forgeries(anycc, sound_object):
    random = Random(1)
    for _ in range(100):
        anycc.write("main.o", mutate_object(random, sound_object, sound_object))
        assert fault_in(anycc("main.o", "-nostdlib", "-o", "main.dll", status=None)) is None
