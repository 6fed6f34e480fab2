"""Object files: the modules of one translation unit, one for each data model of its target.

    magic, format version, target, module count, modules, checksum

A change to this layout, to `ir.packing` or to the numbering of an enum in them needs a new FORMAT_VERSION.
"""

from dataclasses import dataclass
from typing import Final

from anycc.ir.module import Body, Data, Hook, Import, ImportKind, Linkage, Module, Relocation, Signature, Symbol
from anycc.ir.types import SCALARS, TYPES, Scalar, Ty
from anycc.ir.validation import validate
from anycc.lib.std.digest import digest
from anycc.support.binary import (
    MalformedData,
    Reader,
    get_integer,
    put_integer,
    write_bytes,
    write_signed,
    write_text,
    write_unsigned,
)
from anycc.target.data_model import DataModel

MAGIC: Final = b"\x7fanycc\x00"
FORMAT_VERSION: Final = 1

_CHECKSUM_SIZE: Final = 8
_LINKAGES: Final = [Linkage.LOCAL, Linkage.WEAK, Linkage.COMMON, Linkage.GLOBAL]
_IMPORT_KINDS: Final = [ImportKind.HOST, ImportKind.CLI]

# Which parts a symbol has.
_SIGNATURE: Final = 1
_BODY: Final = 2
_DATA: Final = 4
_IMPORT: Final = 8
_ALIAS: Final = 16
_UNSUPPORTED: Final = 32


class ObjectError(Exception):
    """The message reads on from the file's name."""

    def __init__(self, message: str) -> None:
        self.message = message


@dataclass(eq=False)
class ObjectFile:
    target: str  # objects link together only if this is the same
    modules: list[Module]


def is_object(data: bytes) -> bool:
    return data.startswith(MAGIC)


def write_object(out: bytearray, target: str, modules: list[Module]) -> None:
    """Append to `out`, which may belong to an older region than the modules."""
    start = len(out)
    out.extend(MAGIC)
    write_unsigned(out, FORMAT_VERSION)
    write_text(out, target)
    write_unsigned(out, len(modules))
    for module in modules:
        _write_module(out, module)
    end = len(out)
    checksum = digest(bytes(out[start:]))
    out.extend(bytes(_CHECKSUM_SIZE))
    put_integer(out, end, _CHECKSUM_SIZE, checksum, big_endian=False)


def check_object(file: ObjectFile, models: list[DataModel]) -> None:
    """For a file that this run did not write. `models` are those of its target."""
    try:
        for module, model in zip(file.modules, models):
            validate(module, model)
    except MalformedData:
        raise ObjectError("is damaged: it holds invalid IR") from None


def read_object(data: bytes, name: str) -> ObjectFile:
    """`name` is what messages call the file."""
    if not is_object(data):
        raise ObjectError("is not an anycc object file")
    reader = _ObjectReader(data, len(MAGIC))
    try:
        version = reader.unsigned()
        if version != FORMAT_VERSION:
            raise ObjectError(f"has format version {version}, but this anycc reads {FORMAT_VERSION}; compile it again")
        end = len(data) - _CHECKSUM_SIZE
        if end < reader.at or get_integer(data, end, _CHECKSUM_SIZE, big_endian=False) != digest(data[:end]):
            raise MalformedData
        target = reader.text()
        return ObjectFile(target, [reader.module(name) for _ in range(reader.count())])
    except MalformedData:
        raise ObjectError("is truncated or damaged") from None


def _write_module(out: bytearray, module: Module) -> None:
    model = module.model
    sizes = [model.pointer_size, model.long_size, model.int_size, model.long_long_align, model.double_align]
    for value in sizes + [model.wchar_size, 1 if model.char_is_signed else 0, 1 if model.big_endian else 0]:
        write_unsigned(out, value)
    write_unsigned(out, len(module.files))
    for path in module.files:
        write_text(out, path)
    write_unsigned(out, len(module.symbols))
    for symbol in module.symbols:
        write_text(out, symbol.name)
        write_unsigned(out, symbol.linkage)
    for symbol in module.symbols:
        _write_symbol(out, symbol)
    for hooks in [module.constructors, module.destructors]:
        write_unsigned(out, len(hooks))
        for hook in hooks:
            write_unsigned(out, hook.symbol.index)
            write_unsigned(out, hook.priority)
    write_unsigned(out, len(module.apis))
    for api in module.apis:
        write_bytes(out, api)


def _write_symbol(out: bytearray, symbol: Symbol) -> None:
    write_unsigned(out, symbol.position)
    write_unsigned(out, symbol.flags)
    parts_at = len(out)
    out.append(0)
    if symbol.signature is not None:
        out[parts_at] |= _SIGNATURE
        out.append(symbol.signature.result)
        write_unsigned(out, len(symbol.signature.params))
        for ty in symbol.signature.params:
            out.append(ty)
        out.append(1 if symbol.signature.variadic else 0)
    if symbol.body is not None:
        out[parts_at] |= _BODY
        _write_body(out, symbol.body)
    if symbol.data is not None:
        out[parts_at] |= _DATA
        _write_data(out, symbol.data)
    if symbol.foreign is not None:
        out[parts_at] |= _IMPORT
        out.append(symbol.foreign.kind)
        write_text(out, symbol.foreign.name)
        out.append(symbol.foreign.result)
        write_unsigned(out, len(symbol.foreign.params))
        for scalar in symbol.foreign.params:
            out.append(scalar)
    if symbol.alias is not None:
        out[parts_at] |= _ALIAS
        write_unsigned(out, symbol.alias.index)
    if symbol.unsupported:
        out[parts_at] |= _UNSUPPORTED
        write_text(out, symbol.unsupported)


def _write_body(out: bytearray, body: Body) -> None:
    write_bytes(out, body.code)
    for symbols in [body.calls, body.addresses]:
        write_unsigned(out, len(symbols))
        for symbol in symbols:
            write_unsigned(out, symbol.index)
    for value in [body.size, body.blocks, body.frame_size, body.flags, body.file_base]:
        write_unsigned(out, value)


def _write_data(out: bytearray, data: Data) -> None:
    write_unsigned(out, data.size)
    write_unsigned(out, data.align)
    write_bytes(out, data.contents)
    write_unsigned(out, len(data.relocations))
    for relocation in data.relocations:
        write_unsigned(out, relocation.offset)
        write_unsigned(out, relocation.symbol.index)
        write_signed(out, relocation.addend)
    out.append(1 if data.read_only else 0)


class _ObjectReader(Reader):
    def __init__(self, data: bytes, at: int) -> None:
        super().__init__(data, at)
        self.symbols: list[Symbol] = []

    def module(self, name: str) -> Module:
        sizes = [self.below(17) for _ in range(6)]
        model = DataModel(sizes[0], sizes[1], sizes[2], sizes[3], sizes[4], sizes[5], self._flag(), self._flag())
        module = Module(name, model)
        module.files = [self.text() for _ in range(self.count())]
        self.symbols = module.symbols
        for index in range(self.count()):
            symbol = Symbol(self.text(), _LINKAGES[self.below(len(_LINKAGES))], index)
            self.symbols.append(symbol)
            if symbol.linkage is not Linkage.LOCAL:
                module.globals[symbol.name] = symbol
        for symbol in self.symbols:
            self._read_symbol(symbol)
        module.constructors = self._hooks()
        module.destructors = self._hooks()
        module.apis = [self.blob() for _ in range(self.count())]
        return module

    def _read_symbol(self, symbol: Symbol) -> None:
        symbol.position = self.unsigned()
        symbol.flags = self.unsigned()
        parts = self.unsigned()
        if parts & _SIGNATURE:
            symbol.signature = Signature(self._type(), [self._type() for _ in range(self.count())], self._flag())
        if parts & _BODY:
            symbol.body = self._body()
        if parts & _DATA:
            symbol.data = self._data()
        if parts & _IMPORT:
            kind = _IMPORT_KINDS[self.below(len(_IMPORT_KINDS))]
            symbol.foreign = Import(kind, self.text(), self._scalar(), [self._scalar() for _ in range(self.count())])
        if parts & _ALIAS:
            symbol.alias = self._symbol()
        if parts & _UNSUPPORTED:
            symbol.unsupported = self.text()

    def _body(self) -> Body:
        code = self.blob()
        calls = [self._symbol() for _ in range(self.count())]
        addresses = [self._symbol() for _ in range(self.count())]
        size = self.unsigned()
        blocks = self.unsigned()
        frame_size = self.unsigned()
        return Body(code, calls, addresses, size, blocks, frame_size, self.unsigned(), self.unsigned())

    def _data(self) -> Data:
        data = Data(self.unsigned(), self.unsigned(), self.blob())
        for _ in range(self.count()):
            data.relocations.append(Relocation(self.below(data.size), self._symbol(), self.signed()))
        data.read_only = self._flag()
        return data

    def _hooks(self) -> list[Hook]:
        return [Hook(self._symbol(), self.unsigned()) for _ in range(self.count())]

    def _symbol(self) -> Symbol:
        return self.symbols[self.below(len(self.symbols))]

    def _type(self) -> Ty:
        return TYPES[self.below(len(TYPES))].ty

    def _scalar(self) -> Scalar:
        return SCALARS[self.below(len(SCALARS))].scalar

    def _flag(self) -> bool:
        return self.below(2) == 1
