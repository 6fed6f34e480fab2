"""A library's public API: one class of functions, variables and constants, and the types that they use."""

from typing import Final

from anycc.backend.cil import signatures
from anycc.backend.cil.api_calls import ApiCalls
from anycc.backend.cil.api_structs import ApiStructs, number_bytes
from anycc.backend.cil.api_types import ApiTypes, Mismatch, Pair, system_type
from anycc.backend.cil.documentation import Documentation
from anycc.backend.cil.encoding import utf16
from anycc.backend.cil.options import AssemblyOptions
from anycc.backend.cil.startup import for_this_machine
from anycc.backend.cil.translation import Translation
from anycc.ir.api import Form, Item, merge_apis
from anycc.ir.module import EXPORTED, Symbol

# The class of routines cannot grow once the API's classes follow it.
_ROUTINES: Final = ["ReadBits", "WriteBits"]


def define_public_api(translations: list[Translation], options: AssemblyOptions, documentation: Documentation) -> None:
    for name in _ROUTINES:
        translations[0].support.routine(name)
    _ApiWriter(translations, options, documentation).write()


def namespace_of(options: AssemblyOptions) -> str:
    """By default the assembly's name, made into something that C# can spell."""
    letters = [
        c if c in "._" or "0" <= c <= "9" or "a" <= c <= "z" or "A" <= c <= "Z" or c > "~" else "_"
        for c in options.name
    ]
    parts = "".join(letters).split(".")
    return options.namespace or ".".join([part if part and not "0" <= part[0] <= "9" else "_" + part for part in parts])


class _ApiWriter:
    def __init__(self, translations: list[Translation], options: AssemblyOptions, documentation: Documentation) -> None:
        self._translations = translations
        self._support = translations[0].support
        self._metadata = self._support.metadata
        self._documentation = documentation
        self._apis = [merge_apis(translation.module.apis) for translation in translations]
        self._types = ApiTypes(self._metadata, self._apis, namespace_of(options), options.wide)
        self._calls = ApiCalls(translations, self._types, documentation)
        self._structs = ApiStructs(self._support, self._types, documentation, translations[0].module.model.big_endian)
        if len(translations) > 1:
            self._support.declare_words_types()
        documentation.api_class = f"{self._types.namespace}.{options.api_class}"
        self._owner = self._metadata.add_static_class("public", documentation.api_class)

    def write(self) -> None:
        self._define_symbols()
        narrow_constants = {item.name: item for item in self._apis[0].constants}
        for item in self._apis[-1].constants:
            if item.name in narrow_constants:
                self._define_constant(narrow_constants[item.name], item)
        narrow_types = {item.type.tag.name: item.type for item in self._apis[0].types if item.type.tag is not None}
        for item in self._apis[-1].types:
            if item.type.tag is not None and item.type.tag.name in narrow_types:
                self._types.of(Pair(narrow_types[item.type.tag.name], item.type))
        done = 0
        while done < len(self._types.declared):
            declared = self._types.declared[done]
            done += 1
            if declared.type.form is Form.FUNCTION:
                self._calls.define_delegate(declared)
            elif declared.type.form is Form.ENUM:
                self._structs.define_enum(declared)
            else:
                self._structs.define_struct(declared)

    def _exports(self, side: int) -> dict[str, tuple[Item, Symbol]]:
        module = self._translations[side].module
        exports: dict[str, tuple[Item, Symbol]] = {}
        for item in self._apis[side].symbols:
            symbol = module.globals.get(item.text)
            if symbol is not None and symbol.flags & EXPORTED:
                exports[item.name] = (item, symbol)
        return exports

    def _define_symbols(self) -> None:
        sides = [self._exports(side) for side in range(len(self._translations))]
        for side, exports in enumerate(sides):
            for name, export in exports.items():
                if any(name not in other for other in sides):
                    bits = self._translations[side].pointer_size * 8
                    raise self._translations[side].error(
                        export[1], f"'{name}' exists only with {bits}-bit pointers, so --arch dynamic cannot export it"
                    )
        for name, export in sides[-1].items():
            item, symbol = export
            pair = Pair(sides[0][name][0].type, item.type)
            symbols = [exports[name][1] for exports in sides]
            try:
                if pair.form is Form.FUNCTION:
                    self._calls.define_function(self._owner, item, pair, symbols)
                else:
                    self._define_variable(item, pair, symbols)
            except Mismatch:
                why = "differs between 32-bit and 64-bit machines" if len(sides) > 1 else "has a part with no size"
                advice = "make it static, hide it, or leave it out with --api"
                message = f"cannot export '{name}': its type {why}, and no .NET type fits it; {advice}"
                raise self._translations[-1].error(symbol, message) from None

    def _define_variable(self, item: Item, pair: Pair, symbols: list[Symbol]) -> None:
        """A reference to the variable, or for an array a pointer to its first element."""
        addresses = [self._translations[side].address_of(symbol) for side, symbol in enumerate(symbols)]
        body = for_this_machine(addresses, "address")
        if pair.form is Form.ARRAY:
            public = self._types.pointer_to(pair)
            signature = public.signature
            body += f"; {self._types.from_c(pair.wide, public)}"
        else:
            signature = signatures.BY_REF + self._types.of(pair).signature
        self._support.fill(self._metadata.add_getter(self._owner, item.name, signature, True), f"{body}; ret")
        self._documentation.add("P", f"{self._documentation.api_class}.{item.name}", item.comment)

    def _define_constant(self, narrow: Item, wide: Item) -> None:
        """One whose value depends on the machine is a property."""
        metadata = self._metadata
        kind = "F"
        if wide.type.form is Form.POINTER:
            self._define_pointer_constant(narrow, wide)
            kind = "P"
        elif wide.type.form is Form.ARRAY:
            if narrow.text == wide.text:
                string = system_type("String").signature
                metadata.add_constant(self._owner, wide.name, string, string, utf16(wide.text))
        else:
            number = wide.type.inner if wide.type.form is Form.ENUM else wide.type
            signature = self._types.of(Pair(number, number)).signature
            if narrow.value == wide.value:
                metadata.add_constant(
                    self._owner, wide.name, signature, signature, number_bytes(wide.value, number.size)
                )
            elif number.form is not Form.FLOAT:
                values = for_this_machine([f"ldc.i8 {narrow.value}", f"ldc.i8 {wide.value}"], "value")
                getter = metadata.add_getter(self._owner, wide.name, signature, True)
                self._support.fill(getter, f"{values}; {'' if number.size == 8 else 'conv.i4'}; ret")
                kind = "P"
        self._documentation.add(kind, f"{self._documentation.api_class}.{wide.name}", wide.comment)

    def _define_pointer_constant(self, narrow: Item, wide: Item) -> None:
        """Parameters with one function type in C may have several delegate types, so a FuncPtr has none of them."""
        pair = Pair(narrow.type, wide.type)
        try:
            public = (
                self._types.any_func_ptr() if self._types.wide and pair.is_function_pointer() else self._types.of(pair)
            )
        except Mismatch:
            return
        values = [f"ldc.i8 {item.value}" for item in [narrow, wide][: len(self._translations)]]
        getter = self._metadata.add_getter(self._owner, wide.name, public.signature, True)
        self._support.fill(getter, f"{for_this_machine(values, 'value')}; {self._types.from_c(wide.type, public)}; ret")
