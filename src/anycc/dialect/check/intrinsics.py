"""The functions of `lib/std` that stand for operations. Their bodies are for CPython."""

from typing import Final

from anycc.dialect.check.builtins import BUILTINS, Known, Request, integer_operation
from anycc.dialect.check.comparisons import compare
from anycc.dialect.check.conversions import check_as, check_value
from anycc.dialect.check.iteration import make_list
from anycc.dialect.check.objects import check_references
from anycc.dialect.check.reflection import Reflector
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.tree import Const, Node
from anycc.dialect.model.types import Kind
from anycc.ir.module import Import, ImportKind, Signature
from anycc.ir.ops import Op
from anycc.ir.types import Scalar

_OPERATIONS: Final = {
    "wrap_add": Op.ADD,
    "wrap_sub": Op.SUB,
    "wrap_mul": Op.MUL,
    "wrap_shl": Op.SHL,
    "unsigned_shr": Op.SHR,
    "unsigned_less": Op.ULT,
    "unsigned_div": Op.UDIV,
    "unsigned_rem": Op.UREM,
    "unsigned_mul_high": Op.UMULH,
    "leading_zeros": Op.CLZ,
    "trailing_zeros": Op.CTZ,
    "count_ones": Op.POPCOUNT,
}


def _operation(request: Request) -> Node:
    return integer_operation(request, _OPERATIONS[request.name])


def _reinterpret(request: Request) -> Node:
    cx = request.cx
    type = cx.resolve(request.values[0])
    value = cx.check(request.values[1])
    if not type.is_reference() or not (value.type.is_reference() or value.type.kind is Kind.NONE):
        raise DialectError(request.call.position, "'reinterpret' converts only between pointers and references")
    return Const(type, 0) if value.type.kind is Kind.NONE else cx.retype(value, type)


def _pointer_at(request: Request) -> Node:
    cx = request.cx
    pointer = cx.program.builtin_type("Pointer", [cx.types.known["Byte"]])
    return tree.Resize(pointer, check_as(cx, request.values[0], cx.types.integer), False)


def _pointer(request: Request, index: int) -> Node:
    pointer = check_value(request.cx, request.values[index])
    if not pointer.type.name.startswith("Pointer["):
        raise DialectError(request.values[index].position, f"expected a Pointer, but this is '{pointer.type.name}'")
    return pointer


def _item_size(request: Request) -> Node:
    return request.cx.integer(_pointer(request, 0).type.arguments[0].size)


def _copy_items(request: Request) -> Node:
    cx = request.cx
    destination = _pointer(request, 0)
    source = _pointer(request, 1)
    count = check_as(cx, request.values[2], cx.types.integer)
    size = cx.resize(cx.binary(Op.MUL, count, cx.integer(source.type.arguments[0].size)), cx.types.word)
    output = cx.program.output
    symbol = output.global_symbol("memmove")
    symbol.signature = Signature(output.pointer, [output.pointer] * 3)
    symbol.foreign = Import(ImportKind.HOST, "memmove", Scalar.POINTER, [Scalar.POINTER] * 3)
    return cx.block([tree.Call(cx.types.word, symbol, [destination, source, size], False)], [])


def _fill_bytes(request: Request) -> Node:
    cx = request.cx
    destination = _pointer(request, 0)
    value = check_as(cx, request.values[1], cx.types.int32)
    return tree.Operation(cx.types.none, Op.FILL, [destination, value, check_as(cx, request.values[2], cx.types.word)])


def _check_references(request: Request) -> Node:
    cx = request.cx
    steps: list[Node] = []
    values = [cx.hold(cx.check(value), steps) for value in request.values]
    return cx.sequence(steps, check_references(cx, values[0], values[1], values[2], request.call.position))


def _less(request: Request) -> Node:
    cx = request.cx
    return compare(cx, "<", cx.check(request.values[0]), cx.check(request.values[1]), request.call.position)


def _bits(request: Request) -> Node:
    types = request.cx.types
    source, result = (types.real, types.integer) if request.name == "float_bits" else (types.integer, types.real)
    return tree.Operation(result, Op.BITCAST, [check_as(request.cx, request.values[0], source)])


def _source_files(request: Request) -> Node:
    cx = request.cx
    position = request.call.position
    names: list[Node] = [cx.program.literal(file.name) for file in cx.program.files]
    return make_list(cx, names, cx.program.builtin_type("str", []), position)


def _reflect(request: Request) -> Node:
    cx = request.cx
    reflector = Reflector(cx, request.call.position)
    type = cx.resolve(request.values[0])
    shape = reflector.shape(type)
    if request.name == "shape_of":
        return reflector.spell_shape(shape)
    if request.name == "to_datum":
        return reflector.to_datum(check_as(cx, request.values[1], type))
    return reflector.from_datum(check_as(cx, request.values[1], reflector.shapes_type("Datum")), type)


def _intrinsics() -> dict[str, Known]:
    known = {
        "memory.reinterpret": Known(_reinterpret, 2, 2),
        "memory.address_of": BUILTINS["__address__"],
        "memory.pointer_at": Known(_pointer_at),
        "memory.item_size": Known(_item_size),
        "memory.copy_items": Known(_copy_items, 3, 3),
        "memory.fill_bytes": Known(_fill_bytes, 3, 3),
        "memory.check_references": Known(_check_references, 3, 3),
        "memory.hash_of": BUILTINS["__hash__"],
        "memory.less": Known(_less, 2, 2),
        "memory.float_bits": Known(_bits),
        "memory.float_from_bits": Known(_bits),
        "memory.source_files": Known(_source_files, 0, 0),
        "reflection.shape_of": Known(_reflect),
        "reflection.to_datum": Known(_reflect, 2, 2),
        "reflection.from_datum": Known(_reflect, 2, 2),
    }
    for name, op in _OPERATIONS.items():
        count = 1 if op in (Op.CLZ, Op.CTZ, Op.POPCOUNT) else 2
        known["intrinsics." + name] = Known(_operation, count, count)
    return known


INTRINSICS: Final = _intrinsics()
