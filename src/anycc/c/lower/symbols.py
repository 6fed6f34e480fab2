"""The module's symbols for a unit's functions, variables and strings. Each is made when it is first needed."""

from __future__ import annotations

from typing import Final

from anycc.c import attributes
from anycc.c.arithmetic.scalars import memory_scalar, value_type
from anycc.c.exports import full_cli_import
from anycc.c.sema.context import Context
from anycc.c.tree import Address, Function, Name, Object, StringLiteral, Variable
from anycc.c.types.model import CONST, VOLATILE, Type
from anycc.c.types.spelling import describe
from anycc.ir import module as ir
from anycc.ir.module import Data, Import, ImportKind, Linkage, Module, Relocation, Signature, Symbol
from anycc.ir.position import make_position
from anycc.ir.types import Scalar, Ty
from anycc.lib.std.regions import copy_text, region_of
from anycc.source.source_map import NO_LOCATION

_SYMBOL_FLAGS: Final = [
    (attributes.ALWAYS_INLINE, ir.ALWAYS_INLINE),
    (attributes.NO_INLINE, ir.NO_INLINE),
    (attributes.COLD, ir.COLD),
    (attributes.NO_RETURN, ir.NO_RETURN),
    (attributes.HIDDEN, ir.HIDDEN),
    (attributes.NO_WRITES, ir.NO_WRITES),
    (attributes.USED, ir.USED),
]


def symbol_name(target: Object) -> str:
    renamed = "" if target.attributes is None else target.attributes.symbol_name
    return target.name if renamed == "" else renamed


class Symbols:
    """Any region may ask for a symbol. Functions and variables that need defining wait in `pending`."""

    def __init__(self, cx: Context, module: Module) -> None:
        self.cx = cx
        self.module = module
        self.known: dict[Object, Symbol] = {}
        self.inline_copies: dict[Object, Symbol] = {}
        self.strings: dict[tuple[bytes, int], Symbol] = {}
        self.pending: list[Object] = []
        self.by_symbol_name = {symbol_name(linked): linked for linked in cx.unit.objects if has_definition(linked)}

    def position(self, location: int) -> int:
        if location == NO_LOCATION:
            return 0
        path, line, column = self.cx.diagnostics.sources.position(location)
        return make_position(self.module.file_number(path), line, column)

    def of(self, target: Object, location: int) -> Symbol:
        """`location` is that of the use."""
        symbol = self.known.get(target)
        if symbol is None:
            symbol = self._make(target, location)
            self.known[target] = symbol
        return symbol

    def called(self, function: Function, location: int) -> Symbol:
        """A call of a function that is only defined inline goes to a private copy of it."""
        if not function.inline_only:
            return self.of(function, location)
        symbol = self.inline_copies.get(function)
        if symbol is None:
            symbol = self.module.add_local(function.name)
            self.inline_copies[function] = symbol
            self._describe(symbol, function, True, function.location)
            self.pending.append(function)
        return symbol

    def _make(self, target: Object, location: int) -> Symbol:
        name = symbol_name(target)
        defines = has_definition(target)
        if target.attributes is not None and target.attributes.flags & attributes.WEAK_REFERENCE:
            return self._weak_reference(target, target.attributes.alias, location)
        if not defines and target.external and name in self.by_symbol_name and self.by_symbol_name[name].external:
            return self.of(self.by_symbol_name[name], location)
        is_foreign = (
            target.attributes is not None and target.attributes.cli_import + target.attributes.host_import != ""
        )
        is_global = target.external or not (defines or is_foreign)
        symbol = self.module.global_symbol(name) if is_global else self.module.add_local(name)
        if target.has(attributes.WEAK) and is_global:
            symbol.linkage = Linkage.WEAK
        elif isinstance(target, Variable) and is_global and defines and target.contents is None:
            if self.cx.options.common or target.has(attributes.COMMON):
                symbol.linkage = Linkage.COMMON
        self._describe(symbol, target, defines, target.location if defines or is_foreign else location)
        if defines:
            self.pending.append(target)
        elif is_foreign:
            self._import(symbol, target)
        return symbol

    def _weak_reference(self, target: Object, name: str, location: int) -> Symbol:
        if name in self.by_symbol_name:
            return self.of(self.by_symbol_name[name], location)
        symbol = self.module.global_symbol(name)
        named = self.cx.linked.get(name)
        if named is None or named.uses == 0:
            symbol.linkage = Linkage.WEAK
        self._describe(symbol, target, False, location)
        return symbol

    def _describe(self, symbol: Symbol, target: Object, defines: bool, location: int) -> None:
        if defines or symbol.position == 0:
            symbol.position = self.position(location)
        for attribute, flag in _SYMBOL_FLAGS:
            if target.has(attribute):
                symbol.flags |= flag
        if defines and self.cx.options.hidden_by_default and not target.has(attributes.VISIBLE):
            symbol.flags |= ir.HIDDEN
        if isinstance(target, Variable) and target.thread_local:
            symbol.flags |= ir.THREAD_LOCAL
        if isinstance(target, Function):
            if target.is_inline:
                symbol.flags |= ir.INLINE_HINT
            if defines or symbol.signature is None:
                with region_of(self.module):
                    symbol.signature = self._signature(target)

    def passed_as(self, type: Type) -> Ty:
        if type.in_register:
            return value_type(type)
        return self.module.pointer

    def incoming_types(self, function: Function) -> list[Type]:
        """The types that the arguments arrive in. An old-style definition gets them promoted."""
        signature = function.type.signature
        assert signature is not None
        if signature.prototyped:
            return [parameter.type for parameter in signature.parameters]
        parameters: list[Variable] = [] if function.definition is None else function.definition.parameters
        return [self.cx.types.argument_type(parameter.type) for parameter in parameters]

    def _signature(self, function: Function) -> Signature:
        result = function.type.base
        signature = Signature(value_type(result) if result.in_register else Ty.VOID, [])
        if not result.in_register and not result.is_void:
            signature.params.append(self.module.pointer)
        for type in self.incoming_types(function):
            signature.params.append(self.passed_as(type))
        if function.type.signature is not None and function.type.signature.variadic:
            signature.variadic = True
            signature.params.append(self.module.pointer)
        return signature

    def _import(self, symbol: Symbol, target: Object) -> None:
        marks = target.attributes
        signature = target.type.signature
        assert marks is not None
        if signature is None or signature.variadic:
            self.cx.error(target.location, "only a function with fixed parameters can be imported")
            return
        kind = ImportKind.CLI if marks.cli_import != "" else ImportKind.HOST
        name = full_cli_import(marks.cli_import, target.type) if kind is ImportKind.CLI else marks.host_import
        with region_of(self.module):
            result = self.foreign_scalar(target.type.base, target)
            parameters = [self.foreign_scalar(parameter.type, target) for parameter in signature.parameters]
            symbol.foreign = Import(kind, copy_text(name), result, parameters)

    def foreign_scalar(self, type: Type, target: Object) -> Scalar:
        if type.is_void:
            return Scalar.VOID
        if not type.in_register:
            self.cx.error(target.location, f"imported function '{target.name}' cannot pass {describe(type)} by value")
        if not type.is_arithmetic:
            return Scalar.POINTER
        if type.is_bool:
            return Scalar.BOOL
        if type.is_integer and not type.signed and type.size >= 4:
            return Scalar.U64 if type.size == 8 else Scalar.U32
        return memory_scalar(type)

    def string(self, literal: StringLiteral) -> Symbol:
        unit = literal.type.base.size
        symbol = self.strings.get((literal.data, unit))
        if symbol is None:
            symbol = self.constant(".string", literal.data, len(literal.data) + unit, unit)
            with region_of(self):
                self.strings[literal.data, unit] = symbol
        return symbol

    def constant(self, name: str, contents: bytes, size: int, align: int) -> Symbol:
        symbol = self.module.add_local(name)
        with region_of(self.module):
            symbol.data = Data(size, align, bytes(contents), read_only=True)
        return symbol

    def addressed(self, address: Address) -> Symbol:
        base = address.base
        if isinstance(base, Name):
            return self.of(base.target, base.location)
        assert isinstance(base, StringLiteral)
        return self.string(base)

    def define_variable(self, variable: Variable) -> None:
        contents = variable.contents
        type = variable.type
        # gcc aligns large arrays, and some programs count on that to read a char array in words.
        align = max(variable.align(), 8 if type.is_array and type.size >= 8 else 1)
        with region_of(self.module):
            data = Data(type.size, align, read_only=type.qualifiers & (CONST | VOLATILE) == CONST)
            if contents is not None:
                data.size = contents.size
                data.contents = bytes(contents.image)
                for store in contents.stores:
                    assert isinstance(store.value, Address)
                    data.relocations.append(Relocation(store.offset, self.addressed(store.value), store.value.addend))
            self.known[variable].data = data


def has_definition(target: Object) -> bool:
    if target.attributes is not None and target.attributes.alias != "":
        return not target.has(attributes.WEAK_REFERENCE)
    return target.defined and not (isinstance(target, Function) and target.inline_only)
