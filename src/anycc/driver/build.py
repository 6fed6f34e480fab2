"""The pipeline: sources to objects, objects to one module, the module to the output."""

from typing import Final

from anycc.c.pp.dependencies import make_rule, quote_for_make
from anycc.driver.c_library import load_c_library
from anycc.driver.elf_wrapper import wrap_object
from anycc.driver.errors import DriverError, usage_error
from anycc.driver.front_ends import Source
from anycc.driver.linking import Linkable, Linkables, link_program, link_shared_object
from anycc.driver.options import Emit, InputKind, Options, Stage
from anycc.driver.outputs import format_modules, is_assembly_name, write_output, write_program
from anycc.driver.paths import extension, folder_of, stem, without_extension
from anycc.driver.session import Session
from anycc.driver.translation import Translation, read_source, translate_all
from anycc.ir.module import Module
from anycc.ir.object_file import read_object
from anycc.lib.std import system
from anycc.target.errors import fold_case

_DEFAULT_PROGRAM: Final = "a.out"
_FRAMEWORK_NAMES: Final = ["system", "mscorlib", "netstandard", "windowsbase"]


def build(session: Session) -> None:
    options = session.options
    check_request(options)
    if options.stage is not Stage.LINK:
        _build_each(session)
        return
    path = options.output or (_DEFAULT_PROGRAM if options.emit is Emit.BINARY else "-")
    if options.shared and options.emit is Emit.BINARY and not is_assembly_name(path):
        write_output(path, link_shared_object(session, "shared object", _gather(session)))
    else:
        write_program(session, build_modules(session, stem(path)), path)


def build_modules(session: Session, name: str) -> list[Module]:
    """Compile, link and optimise everything on the command line."""
    options = session.options
    linkables = _gather(session)
    # Off .NET, the runtime of a Python program calls the host's C library itself.
    only_python = all(entry.kind is InputKind.PYTHON for entry in options.inputs)
    if options.standard_library and (options.target.is_dotnet or not only_python):
        linkables.libraries.append(load_c_library(session))
    return link_program(session, name, linkables)


def check_request(options: Options) -> None:
    source_count = len([entry for entry in options.inputs if entry.is_source()])
    if options.stage is Stage.COMPILE and options.output and source_count > 1:
        raise usage_error("-c writes one file for each source, so -o cannot go with several")
    if options.stage is Stage.COMPILE and options.emit in (Emit.C, Emit.LLVM):
        raise usage_error("--emit c and --emit llvm write a whole program, so they cannot go with -c")
    if options.shared and not options.target.is_dotnet and is_assembly_name(options.output):
        raise usage_error(f"a library for {options.target.name()} can only be linked IR, with a name that ends in .so")
    _check_output(options)
    if options.preprocessor.allow_missing_headers and options.stage is not Stage.LIST_DEPENDENCIES:
        raise usage_error("-MG goes only with -M or -MM")
    for entry in options.inputs:
        if entry.kind is InputKind.PYTHON and entry.path == "-":
            raise usage_error("a Python program must be a file, as its imports start from its folder")
        if entry.kind is InputKind.PYTHON and options.stage <= Stage.PREPROCESS:
            raise usage_error(f"{entry.path}: Python has no preprocessor")
        if entry.kind is not InputKind.LIBRARY_NAME and _same_file(entry.path, options.output):
            raise usage_error(f"the input '{entry.path}' is also the output")


def _check_output(options: Options) -> None:
    path = options.output
    if path and not system.is_directory(folder_of(path)):
        raise DriverError(f"{path}: No such file or directory")
    if options.stage >= Stage.COMPILE and options.emit is Emit.BINARY and extension(path) in (".c", ".h", ".py"):
        raise usage_error(f"the output '{path}' has the name of a source file; is its own name missing after -o?")
    name = fold_case(stem(path))
    is_taken = name in _FRAMEWORK_NAMES or (name.startswith("system.") and not options.shared)
    if is_taken and is_assembly_name(path):
        raise usage_error(f"'{stem(path)}' is a name of .NET's own, and would be loaded instead; choose another")


def _same_file(one: str, other: str) -> bool:
    try:
        return not one.startswith("/dev/") and other != "" and system.real_path(one) == system.real_path(other)
    except system.OsError:
        return False  # One of them is missing, or a pipe.


def _gather(session: Session) -> Linkables:
    options = session.options
    sources = [read_source(entry) for entry in options.inputs if entry.is_source()]
    translations = translate_all(session, sources)
    session.end_stage("compile")
    _write_rules(options, sources, translations)
    linkables = Linkables()
    index = 0
    for entry in options.inputs:
        if entry.is_source():
            linkables.objects.append(Linkable(sources[index].path, translations[index].product))
            index += 1
        else:
            linkables.add_input(entry, options)
    return linkables


def _build_each(session: Session) -> None:
    """Stop before the link. A fault in one source does not keep the others' outputs from being written."""
    options = session.options
    for entry in options.inputs:
        if entry.kind is InputKind.LINKABLE:
            if not system.exists(entry.path):
                raise DriverError(f"{entry.path}: No such file or directory")
            session.diagnostics.warning_at("", entry.path, 0, 0, "this file is unused, as nothing is linked")
    sources = [read_source(entry) for entry in options.inputs if entry.is_source()]
    translations = translate_all(session, sources)
    _write_rules(options, sources, translations)
    if options.stage is Stage.PREPROCESS and not session.diagnostics.error_count:
        write_output(options.output or "-", b"".join([translation.product for translation in translations]))
    for source, translation in zip(sources, translations):
        if options.stage is Stage.COMPILE and translation.succeeded:
            modules = read_object(translation.product, source.path).modules
            data = format_modules(modules) if options.emit is Emit.IR else wrap_object(translation.product, modules[-1])
            write_output(options.output or stem(source.path) + (".s" if options.emit is Emit.IR else ".o"), data)
    session.end_stage("compile")


def _write_rules(options: Options, sources: list[Source], translations: list[Translation]) -> None:
    """Name the dependency files and their targets as gcc does. Rules that are bound for one file share it."""
    wishes = options.dependencies
    rules: dict[str, bytes] = {}
    for source, translation in zip(sources, translations):
        if not wishes.wanted or not translation.succeeded:
            continue
        name = stem(source.path)
        target = options.output if options.output and options.stage >= Stage.COMPILE else f"{name}.o"
        path = wishes.path
        if not path and options.stage is Stage.LIST_DEPENDENCIES:
            path = options.output or "-"
        elif not path:
            path = (without_extension(options.output) if options.output else name) + ".d"
        targets = wishes.targets if wishes.targets else [quote_for_make(target)]
        rules[path] = rules.get(path, b"") + make_rule(targets, translation.files_read, wishes.phony_targets)
    for path, text in rules.items():
        write_output(path, text)
