"""The back end's entry points."""

from dataclasses import dataclass
from typing import Final

from anycc.backend.cil import startup
from anycc.backend.cil.debug_info import DebugInfo
from anycc.backend.cil.documentation import Documentation
from anycc.backend.cil.functions import compile_function
from anycc.backend.cil.imports import bind_import
from anycc.backend.cil.jumps import define_jump_routines
from anycc.backend.cil.metadata import Metadata
from anycc.backend.cil.options import AssemblyOptions
from anycc.backend.cil.pe import write_pe
from anycc.backend.cil.public_api import define_public_api
from anycc.backend.cil.sharing import find_twins
from anycc.backend.cil.signatures import BOOL, VOID, method_signature
from anycc.backend.cil.storage import Image, Storage
from anycc.backend.cil.support import Support, function_signature
from anycc.backend.cil.tiering import implementation_flags, mark_methods_to_optimise
from anycc.backend.cil.translation import MAX_VARIABLES, Translation
from anycc.ir.module import Module, Symbol
from anycc.ir.packing import unpack
from anycc.lib.std.regions import region

_METHODS_PER_CLASS: Final = 16384  # The runtime's limit is near 65,536.


@dataclass(eq=False)
class Assembly:
    image: bytes
    documentation: bytes  # The XML file of a library with comments; else empty.
    pdb: bytes  # Empty unless the options ask for it.


def write_assembly(modules: list[Module], options: AssemblyOptions) -> Assembly:
    """The files for one linked module, or for the ILP32 and the LP64 translation of the `dynamic` set.

    Raises `AssemblyError`.
    """
    metadata = Metadata(options.name)
    documentation = Documentation(options.name)
    initialiser = _declare_module_initialiser(metadata) if options.library else 0
    for module in modules:
        mark_methods_to_optimise(module, only_kernels=options.debug)
    storages = _lay_out_data(metadata, modules)
    methods = [_declare_functions(metadata, modules[0], len(modules) > 1, {})]
    shared: dict[int, int] = {}  # Methods of the first translation, by the symbols of the second.
    if len(modules) > 1:
        shared = {index: methods[0][twin.index] for index, twin in find_twins(modules[0], modules[1]).items()}
        methods.append(_declare_functions(metadata, modules[1], True, shared))
    support = Support(metadata, [module.model.pointer_size for module in modules], options.library)
    translations = [
        Translation(module, storages[index], support, methods[index], options) for index, module in enumerate(modules)
    ]
    debug_info = DebugInfo()
    for translation in translations:
        _define_support(translation)
        for symbol in translation.module.symbols:
            if symbol.body is not None and (translation is translations[0] or symbol.index not in shared):
                with region():
                    _define_function(translation, symbol, debug_info)
    startup.define_setup(translations, options.library)
    if options.library:
        constructors = startup.for_this_machine([_call_of_initialiser(each) for each in translations], "construct")
        support.fill(initialiser, f"ldsfld $modern; pop; {constructors}; ret")
        define_public_api(translations, options, documentation)
    else:
        metadata.entry_point = startup.define_entry_point(translations)
    if debug_info.has_locals:
        # Ask the JIT not to optimise, so that each local stays where a debugger finds it.
        metadata.add_attribute(metadata.assembly, "System.Diagnostics.DebuggableAttribute", [BOOL, BOOL], b"\1\1")
    pdb = debug_info.finish(metadata) if options.debug else b""
    image = write_pe(metadata, options.machine, options.name + ".pdb" if pdb else "", debug_info.identity)
    return Assembly(image, documentation.finish(), pdb)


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


def _declare_functions(metadata: Metadata, module: Module, name_the_width: bool, shared: dict[int, int]) -> list[int]:
    methods = [shared.get(symbol.index, 0) for symbol in module.symbols]
    prefix = f"C{module.model.pointer_size * 8}" if name_the_width else "C"
    owner = 0
    count = 0
    for symbol in module.symbols:
        if symbol.signature is None or symbol.index in shared or (symbol.foreign is not None and symbol.body is None):
            continue
        if count % _METHODS_PER_CLASS == 0:
            owner = metadata.add_static_class("private", f"<{prefix}>" + (str(count) if count else ""))
        count += 1
        signature = function_signature(symbol.signature)
        methods[symbol.index] = metadata.add_method(
            owner, "assembly static" + implementation_flags(symbol), symbol.name, signature
        )
    return methods


def _define_support(translation: Translation) -> None:
    """What the C functions call, apart from each other."""
    symbols = translation.module.symbols
    if translation.storage.thread.size > 0:
        startup.define_thread_base(translation)
    if translation.options.library:
        define_jump_routines(translation)
    for symbol in symbols:
        if symbol.foreign is not None and symbol.body is None:
            translation.methods[symbol.index] = bind_import(translation, symbol, symbol.foreign)
        elif symbol.signature is not None and symbol.body is None:
            translation.support.fill(translation.methods[symbol.index], "call @Trap; throw")


def _define_function(translation: Translation, symbol: Symbol, debug_info: DebugInfo) -> None:
    code = compile_function(translation, unpack(translation.module, symbol))
    if len(code.locals) > MAX_VARIABLES:
        raise translation.error(symbol, f"'{symbol.name}' needs more than the {MAX_VARIABLES} locals that .NET allows")
    method = translation.methods[symbol.index]
    locals_token = translation.metadata.set_body(method, code)
    if translation.options.debug:
        debug_info.add_method(method, code, locals_token, translation.module.files)
