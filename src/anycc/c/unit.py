"""The C front end: one preprocessed translation unit into one module."""

from anycc.c.attributes import WEAK, Attributes
from anycc.c.lower.unit import lower_unit
from anycc.c.options import COptions
from anycc.c.parse.cursor import Parser
from anycc.c.parse.declarations import translation_unit
from anycc.c.pp.preprocessor import Preprocessor
from anycc.c.sema.context import Context
from anycc.c.sema.declarations import declare_typedef, finish_unit
from anycc.c.sema.declarators import Declarator
from anycc.c.sema.usage import check_unused_objects
from anycc.ir.function import FunctionSink
from anycc.ir.module import Module
from anycc.source.diagnostics import Diagnostics
from anycc.source.source_map import NO_LOCATION


def compile_c(
    preprocessor: Preprocessor, module: Module, sink: FunctionSink | None, options: COptions, diagnostics: Diagnostics
) -> Context:
    """Check the unit and, if it has no errors and there is a sink, define its symbols in `module`.

    The result holds the declarations.
    """
    cx = Context(options, module.model, diagnostics)
    cx.on_dotnet = preprocessor.context.options.os == "dotnet"
    _declare_builtin_types(cx)
    translation_unit(Parser(cx, preprocessor))
    for pragma in preprocessor.weak_symbols:
        cx.late_attributes.append((pragma.name, Attributes(pragma.location, WEAK, alias=pragma.target)))
    finish_unit(cx)
    if diagnostics.error_count == 0:
        check_unused_objects(cx)
    if diagnostics.error_count == 0 and sink is not None:
        lower_unit(cx, module, sink)
    return cx


def _declare_builtin_types(cx: Context) -> None:
    types = cx.types
    for name, type in [
        ("__builtin_va_list", types.char_pointer),
        ("__int128_t", types.int128),
        ("__uint128_t", types.unsigned_int128),
    ]:
        declare_typedef(cx, Declarator(name, NO_LOCATION), type)
    cx.unit.typedefs.clear()
