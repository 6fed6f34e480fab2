"""The back end's entry points."""

from dataclasses import dataclass
from typing import Final

from anycc.backend.cil import startup
from anycc.backend.cil.documentation import Documentation
from anycc.backend.cil.functions import compile_function
from anycc.backend.cil.imports import bind_import
from anycc.backend.cil.jumps import define_jump_routines
from anycc.backend.cil.metadata import Metadata
from anycc.backend.cil.options import AssemblyOptions
from anycc.backend.cil.pe import write_pe
from anycc.backend.cil.public_api import define_public_api
from anycc.backend.cil.signatures import VOID, method_signature
from anycc.backend.cil.storage import Image, Storage
from anycc.backend.cil.support import Support, function_signature
from anycc.backend.cil.tiering import RUNTIME_CONFIG, implementation_flags
from anycc.backend.cil.translation import MAX_VARIABLES, Translation
from anycc.ir.module import Module, Symbol
from anycc.ir.packing import unpack
from anycc.lib.std.regions import region

_METHODS_PER_CLASS: Final = 16384  # The runtime's limit is near 65,536.


@dataclass(eq=False)
class Assembly:
    image: bytes
    documentation: bytes  # The XML file of a library with comments; else empty.


def write_assembly(modules: list[Module], options: AssemblyOptions) -> Assembly:
    """The files for one linked module, or for the ILP32 and the LP64 translation of the `dynamic` set.

    Raises `AssemblyError`.
    """
    metadata = Metadata(options.name)
    documentation = Documentation(options.name)
    initialiser = _declare_module_initialiser(metadata) if options.library else 0
    storages = _lay_out_data(metadata, modules)
    methods = [_declare_functions(metadata, module, len(modules) > 1) for module in modules]
    support = Support(metadata, [module.model.pointer_size for module in modules])
    translations = [
        Translation(module, storages[index], support, methods[index], options.wide)
        for index, module in enumerate(modules)
    ]
    for translation in translations:
        _define_functions(translation, options.library)
    startup.define_setup(translations, options.library)
    if options.library:
        constructors = startup.for_this_machine([_call_of_initialiser(each) for each in translations], "construct")
        support.fill(initialiser, f"ldsfld $modern; pop; {constructors}; ret")
        define_public_api(translations, options, documentation)
    else:
        metadata.entry_point = startup.define_entry_point(translations)
    return Assembly(write_pe(metadata, options.machine), documentation.finish())


def _call_of_initialiser(translation: Translation) -> str:
    initialiser = translation.module.initialiser
    return "" if initialiser is None else f"call #{translation.methods[initialiser.index]}"


def _declare_module_initialiser(metadata: Metadata) -> int:
    return metadata.add_method(metadata.module_type, "private static", ".cctor", method_signature(VOID, []))


def _lay_out_data(metadata: Metadata, modules: list[Module]) -> list[Storage]:
    image = Image(metadata.data)
    storages: list[Storage] = []
    for module in modules:
        image.offer_to_next_translation()
        storages.append(Storage(module, image))
    image.reserve(8, 8)
    return storages


def _declare_functions(metadata: Metadata, module: Module, name_the_width: bool) -> list[int]:
    methods = [0] * len(module.symbols)
    prefix = f"C{module.model.pointer_size * 8}" if name_the_width else "C"
    owner = 0
    count = 0
    for symbol in module.symbols:
        if symbol.signature is None or (symbol.foreign is not None and symbol.body is None):
            continue
        if count % _METHODS_PER_CLASS == 0:
            owner = metadata.add_static_class("private", f"<{prefix}>" + (str(count) if count else ""))
        count += 1
        signature = function_signature(symbol.signature)
        methods[symbol.index] = metadata.add_method(owner, "assembly static" + implementation_flags(symbol), symbol.name, signature)
    return methods


def _define_functions(translation: Translation, is_library: bool) -> None:
    symbols = translation.module.symbols
    if translation.storage.thread.size > 0:
        startup.define_thread_base(translation)
    if is_library:
        define_jump_routines(translation)
    for symbol in symbols:
        if symbol.foreign is not None and symbol.body is None:
            translation.methods[symbol.index] = bind_import(translation, symbol, symbol.foreign)
        elif symbol.signature is not None and symbol.body is None:
            translation.support.fill(translation.methods[symbol.index], "call @Trap; throw")
    for symbol in symbols:
        if symbol.body is not None:
            with region():
                _define_function(translation, symbol)


def _define_function(translation: Translation, symbol: Symbol) -> None:
    code = compile_function(translation, unpack(translation.module, symbol))
    if len(code.locals) > MAX_VARIABLES:
        raise translation.error(symbol, f"'{symbol.name}' needs more than the {MAX_VARIABLES} locals that .NET allows")
    translation.metadata.set_body(translation.methods[symbol.index], code)
