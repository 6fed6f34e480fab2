"""Checks a module that came from a file, so that later stages may rely on what a front end would have kept to.

A checksum stops accidents. This stops a file that was made, by hand or by another tool, to have a right one.
"""

from typing import Final

from anycc.ir.api import Api, ApiType, Form, read_api
from anycc.ir.builder import MAX_OFFSET
from anycc.ir.function import Function, Inst
from anycc.ir.module import THREAD_LOCAL, Body, Data, Import, Linkage, Module, Signature, Symbol
from anycc.ir.ops import Op
from anycc.ir.packing import pack, unpack
from anycc.ir.position import position_file
from anycc.ir.types import Scalar, Ty, value_type
from anycc.ir.verifier import is_valid
from anycc.lib.std.regions import region
from anycc.support.binary import MalformedData
from anycc.target.data_model import DataModel

_MAX_SIZE: Final = (1 << 31) - 1
_MAX_DATA_ALIGN: Final = 1 << 28
_MAX_SLOT_ALIGN: Final = 16
_MAX_TYPE_SIZE: Final = 1 << 62
_MAX_BIT_FIELD_WIDTH: Final = 64


def validate(module: Module, model: DataModel) -> None:
    """Raises MalformedData. What a body says about its own code is not believed, but worked out again."""
    _require(_layout(module.model) == _layout(model) and module.model.big_endian == model.big_endian)
    for symbol in module.symbols:
        _check_symbol(module, symbol)
    for description in module.apis:
        with region():
            _check_api(read_api(description), model)
    for hook in module.constructors + module.destructors:
        _require(hook.symbol.signature is not None)
    for symbol in module.symbols:
        if symbol.body is not None:
            with region():
                _check_body(module, symbol, symbol.body)


def _require(holds: bool) -> None:
    if not holds:
        raise MalformedData


def _layout(model: DataModel) -> list[int]:
    sizes = [model.pointer_size, model.long_size, model.int_size, model.wchar_size]
    return sizes + [model.long_long_align, model.double_align]


def _is_alignment(align: int, most: int) -> bool:
    return 0 < align <= most and align & (align - 1) == 0


def _check_position(module: Module, position: int) -> None:
    _require(position == 0 or 0 <= position_file(position) < len(module.files))


def _check_symbol(module: Module, symbol: Symbol) -> None:
    _check_position(module, symbol.position)
    _require(symbol.linkage is Linkage.LOCAL or module.globals[symbol.name] is symbol)
    _require(symbol.alias is None or (symbol.body is None and symbol.data is None))
    signature = symbol.signature
    if signature is None:
        _require(symbol.body is None and symbol.foreign is None)
    else:
        _require(symbol.data is None and not symbol.flags & THREAD_LOCAL and Ty.VOID not in signature.params)
        _require(not signature.variadic or (len(signature.params) > 0 and signature.params[-1] is module.pointer))
        if symbol.foreign is not None:
            _check_import(symbol.foreign, signature, module.model)
    if symbol.data is not None:
        _check_data(symbol.data, module.model)


def _check_import(foreign: Import, signature: Signature, model: DataModel) -> None:
    _require(Scalar.VOID not in foreign.params and value_type(foreign.result, model) is signature.result)
    _require([value_type(scalar, model) for scalar in foreign.params] == signature.params)


def _check_data(data: Data, model: DataModel) -> None:
    _require(len(data.contents) <= data.size <= _MAX_SIZE and _is_alignment(data.align, _MAX_DATA_ALIGN))
    free = 0
    for relocation in data.relocations:
        _require(relocation.offset >= free and not relocation.symbol.flags & THREAD_LOCAL)
        free = relocation.offset + model.pointer_size
    _require(free <= data.size)


def _check_api(api: Api, model: DataModel) -> None:
    for tag in api.tags:
        _require(0 <= tag.size <= _MAX_TYPE_SIZE and _is_alignment(tag.align, _MAX_DATA_ALIGN))
    for items in [api.symbols, api.constants, api.types] + [tag.members for tag in api.tags]:
        for item in items:
            _require(0 <= item.width <= _MAX_BIT_FIELD_WIDTH)
            _check_api_type(item.type, model)
    _require(all(item.type.form not in (Form.VOID, Form.FUNCTION, Form.RECORD) for item in api.constants))


def _check_api_type(described: ApiType, model: DataModel) -> None:
    form = described.form
    size = described.size
    _require(0 <= size <= _MAX_TYPE_SIZE and (described.tag is not None) == (form >= Form.RECORD))
    parts = 1 if form in (Form.POINTER, Form.ARRAY, Form.ENUM) else 0
    _require(len(described.parts) > 0 if form is Form.FUNCTION else len(described.parts) == parts)
    for part in described.parts:
        _check_api_type(part.type, model)
    if Form.BOOL <= form <= Form.FLOAT:
        _require(size in (4, 8) or (size in (1, 2) and form is not Form.FLOAT))
    elif form is Form.POINTER:
        _require(size == model.pointer_size)
    elif form is Form.FUNCTION:
        _require(all(part.type.form not in (Form.ARRAY, Form.FUNCTION) for part in described.parts))
        _require(all(part.type.form is not Form.VOID for part in described.parts[1:]))
    elif described.tag is not None and form is Form.ENUM:
        _require(Form.BOOL <= described.inner.form <= Form.UNSIGNED and described.tag.size == described.inner.size)


def _check_body(module: Module, symbol: Symbol, body: Body) -> None:
    _require(0 <= body.file_base <= len(module.files))
    fn = unpack(module, symbol)
    _require(is_valid(fn))
    _check_leaves(fn)
    for block in fn.blocks:
        for inst in block.insts:
            _check_fields(module, inst)
    pack(fn)


def _check_leaves(fn: Function) -> None:
    for slot in fn.slots:
        _require(0 <= slot.imm <= _MAX_SIZE + _MAX_DATA_ALIGN and _is_alignment(slot.flags, _MAX_SLOT_ALIGN))
    for address in fn.addresses.values():
        _require(address.symbol is not None and not address.symbol.flags & THREAD_LOCAL)


def _check_fields(module: Module, inst: Inst) -> None:
    _check_position(module, inst.position)
    _require(-MAX_OFFSET < inst.imm < MAX_OFFSET)
    if inst.op is Op.THREAD_ADDRESS:
        _require(inst.symbol is not None and inst.symbol.flags & THREAD_LOCAL != 0)
