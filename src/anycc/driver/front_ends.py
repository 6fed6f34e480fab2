"""Run the right front end on one source for one data model."""

from __future__ import annotations

from dataclasses import dataclass

from anycc.c.exports import describe_api
from anycc.c.features import is_attribute, is_builtin
from anycc.c.pp.kinds import Kind
from anycc.c.pp.options import PreprocessorOptions
from anycc.c.pp.output import macro_listing, preprocessed_text
from anycc.c.pp.preprocessor import Preprocessor
from anycc.c.unit import compile_c
from anycc.dialect.options import PythonOptions
from anycc.dialect.unit import compile_python
from anycc.driver.options import InputKind, Options, Stage
from anycc.ir.module import Module
from anycc.opt.pipeline import make_sink
from anycc.source.diagnostics import Diagnostics, FatalError
from anycc.target.data_model import DataModel
from anycc.target.macros import target_macros
from anycc.target.target import Target
from anycc.target.triple import os_name


@dataclass(eq=False)
class Source:
    kind: InputKind
    path: str
    text: bytes


class Variant:
    """One source under one data model. `translate` fills in the module or the text, as the options' stage asks."""

    def __init__(self, source: Source, options: Options, target: Target) -> None:
        self.source = source
        self.options = options
        self.target = target
        self.diagnostics = Diagnostics(options.diagnostics)
        self.module = Module(source.path, _with_char(target.model, options.char_is_signed))
        self.text = b""
        self.files_read: list[str] = []

    def translate(self, library: str) -> None:
        try:
            if self.source.kind is InputKind.PYTHON:
                self._translate_python(library)
            else:
                self._translate_c()
        except FatalError:
            pass  # The diagnostics hold the reason.

    def describe_header(self) -> bytes:
        """The API that the source declares, for `--api`."""
        preprocessor = self._open_preprocessor()
        cx = compile_c(preprocessor, self.module, None, self.options.c, self.diagnostics)
        if self.diagnostics.error_count > 0:
            raise FatalError()
        return describe_api(cx, preprocessor, True)

    def _open_preprocessor(self) -> Preprocessor:
        wishes = self._preprocessor_options()
        preprocessor = Preprocessor(wishes, self.module.model, self.diagnostics, is_attribute, is_builtin)
        preprocessor.open(self.source.path, self.source.text)
        return preprocessor

    def _translate_python(self, library: str) -> None:
        options = self.options
        wishes = PythonOptions(library, self.target.triple, options.checked, options.entry, options.constants)
        sink = make_sink(options.optimiser())
        self.files_read = compile_python(self.source.path, wishes, self.module, sink, self.diagnostics)

    def _translate_c(self) -> None:
        options = self.options
        preprocessor = self._open_preprocessor()
        if options.stage > Stage.PREPROCESS and self.source.kind is InputKind.ASSEMBLY:
            first = preprocessor.next()
            if first.kind is not Kind.END:
                self.diagnostics.error(first.location, "anycc compiles C, not assembly")
        elif options.stage > Stage.PREPROCESS:
            sink = make_sink(options.optimiser()) if options.stage > Stage.CHECK else None
            options.c.keep_variables = options.debug_info and options.level == 0 and self.target.is_dotnet
            cx = compile_c(preprocessor, self.module, sink, options.c, self.diagnostics)
            may_be_in_library = (options.shared and not options.api_headers) or options.stage is Stage.COMPILE
            if may_be_in_library and self.target.is_dotnet and self.diagnostics.error_count == 0:
                self.module.apis.append(describe_api(cx, preprocessor, False))
        elif options.list_macros:
            self.text = macro_listing(preprocessor)
        else:
            self.text = preprocessed_text(preprocessor, options.line_markers)
        if options.dependencies.wanted:
            self.files_read = preprocessor.dependencies(options.dependencies.system_headers)

    def _preprocessor_options(self) -> PreprocessorOptions:
        """Text that is preprocessed already must not meet the command line's macros and headers a second time."""
        given = self.options.preprocessor
        is_raw = self.source.kind is not InputKind.PREPROCESSED_C
        language = ["D__ASSEMBLER__"] if self.source.kind is InputKind.ASSEMBLY else []
        return PreprocessorOptions(
            standard=given.standard,
            gnu=given.gnu,
            quote_directories=given.quote_directories,
            directories=given.directories,
            system_directories=given.system_directories,
            embed_directories=given.embed_directories,
            macros=language + given.macros if is_raw else [],
            forced_includes=given.forced_includes if is_raw else [],
            macro_includes=given.macro_includes if is_raw else [],
            keep_comments=given.keep_comments and self.options.stage is Stage.PREPROCESS,
            keep_definitions=given.keep_definitions and self.options.stage is Stage.PREPROCESS,
            allow_missing_headers=given.allow_missing_headers,
            os=os_name(self.target.triple.os),
            target_macros=[f"D{name}={value}" for name, value in target_macros(self.target)],
            gnu89_inline=self.options.c.gnu89_inline,
            optimise=self.options.level > 0,
            timestamp=given.timestamp,
        )


def _with_char(model: DataModel, char_is_signed: bool) -> DataModel:
    return DataModel(
        pointer_size=model.pointer_size,
        long_size=model.long_size,
        int_size=model.int_size,
        long_long_align=model.long_long_align,
        double_align=model.double_align,
        wchar_size=model.wchar_size,
        char_is_signed=char_is_signed,
        big_endian=model.big_endian,
    )
