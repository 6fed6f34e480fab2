"""Hand linked modules to a back end, and write the files that result."""

from typing import Final, NoReturn

from anycc.backend.c.unit import write_c
from anycc.backend.cil.assembly import Assembly, write_assembly
from anycc.backend.cil.metadata import RUNTIME_LIBRARY
from anycc.backend.cil.options import AssemblyOptions, Machine
from anycc.backend.cil.references import Reference, read_reference
from anycc.backend.cil.runtime_library import write_runtime_library
from anycc.backend.cil.tiering import RUNTIME_CONFIG
from anycc.backend.cil.translation import AssemblyError
from anycc.backend.hosted.symbols import UnsupportedProgram
from anycc.backend.llvm.unit import write_llvm, zig_arguments
from anycc.driver.errors import DriverError
from anycc.driver.front_ends import Source, Variant
from anycc.driver.identity import digest_text
from anycc.driver.installation import find_zig
from anycc.driver.launcher import UNPACKED_NAME, wrap_assembly
from anycc.driver.options import Emit, InputKind, Options
from anycc.driver.paths import beside, extension, stem, without_extension
from anycc.driver.session import Session, say
from anycc.ir.module import Module
from anycc.ir.position import position_column, position_file, position_line
from anycc.ir.printer import format_module
from anycc.lib.builtin import Arch
from anycc.lib.std import system
from anycc.source.diagnostics import FatalError
from anycc.support.binary import MalformedData
from anycc.target.errors import fold_case
from anycc.target.target import ArchSet, Target

_MACHINES: Final = {
    (Arch.X86, 32): Machine.X86,
    (Arch.X86, 64): Machine.X64,
    (Arch.ARM, 32): Machine.ARM32,
    (Arch.AARCH64, 64): Machine.ARM64,
}


def is_assembly_name(path: str) -> bool:
    return fold_case(extension(path)) == ".dll"


def write_output(path: str, data: bytes) -> None:
    if path == "-":
        system.write_stdout(data)
    else:
        system.write_file(path, data)


def format_modules(modules: list[Module]) -> bytes:
    return b"\n".join([format_module(module) for module in modules])


def write_program(session: Session, modules: list[Module], path: str) -> None:
    options = session.options
    try:
        if options.emit is Emit.IR:
            write_output(path, format_modules(modules))
        elif options.emit is Emit.C:
            write_output(path, write_c(modules[0], options.target))
        elif options.emit is Emit.LLVM:
            write_output(path, write_llvm(modules[0], options.target))
        elif not options.target.is_dotnet:
            _write_native(session, write_llvm(modules[0], options.target), path)
        elif is_assembly_name(path):
            write_assembly_files(options, make_assembly(session, modules, stem(path)), path)
        else:
            assembly = make_assembly(session, modules, UNPACKED_NAME, launched=True).image
            key = digest_text(RUNTIME_CONFIG.encode("latin-1") + assembly)
            system.write_executable(path, wrap_assembly(assembly, RUNTIME_CONFIG, key))
    except UnsupportedProgram as error:
        _refuse(session, modules[0], error.position, error.message)
    session.end_stage("write")


def _refuse(session: Session, module: Module, position: int, message: str) -> NoReturn:
    file = module.files[position_file(position)] if position else ""
    session.diagnostics.error_at(file, position_line(position), position_column(position), message)
    system.write_stderr(session.diagnostics.take_output())
    raise FatalError()


def make_assembly(session: Session, modules: list[Module], name: str, launched: bool = False) -> Assembly:
    options = session.options
    for header in options.api_headers:
        _add_api_header(session, modules, header)
    wishes = AssemblyOptions(
        name=name,
        wide=options.target.arch_set is ArchSet.WIDE,
        machine=_machine(options.target),
        library=options.shared,
        launched=launched,
        namespace=options.namespace,
        api_class=options.api_class,
        debug=options.debug_info,
        references=[_read_reference(path) for path in options.references],
    )
    try:
        return write_assembly(modules, wishes)
    except AssemblyError as error:
        _refuse(session, error.module, error.position, error.message)


def _read_reference(path: str) -> Reference:
    try:
        return read_reference(stem(path), system.read_file(path))
    except MalformedData:
        raise DriverError(f"{path}: this is not a .NET assembly") from None


def _add_api_header(session: Session, modules: list[Module], path: str) -> None:
    """The header is read on its own, so it also serves sources that do not include it, and object files."""
    source = Source(InputKind.C, path, system.read_file(path))
    for index, target in enumerate(session.options.target.translations()):
        variant = Variant(source, session.options, target)
        try:
            modules[index].apis.append(variant.describe_header())
        except FatalError:
            system.write_stderr(variant.diagnostics.take_output())
            raise


def write_assembly_files(options: Options, assembly: Assembly, path: str) -> None:
    """The assembly comes last, so that a build tool which sees it can count on the rest."""
    if assembly.pdb:
        system.write_file(f"{without_extension(path)}.pdb", assembly.pdb)
    if assembly.documentation:
        system.write_file(f"{without_extension(path)}.xml", assembly.documentation)
    if options.shared:
        system.write_file(beside(path, RUNTIME_LIBRARY + ".dll"), write_runtime_library())
    else:
        system.write_file(f"{without_extension(path)}.runtimeconfig.json", RUNTIME_CONFIG.encode("latin-1"))
    system.write_file(path, assembly.image)


def _machine(target: Target) -> Machine:
    cpu = target.triple.cpu
    if cpu is None or target.arch_set in (ArchSet.WIDE, ArchSet.DYNAMIC):
        return Machine.ANY32 if target.arch_set is ArchSet.BIT32 else Machine.ANY
    return _MACHINES.get((cpu.arch, cpu.bits), Machine.ANY)


def _write_native(session: Session, text: bytes, path: str) -> None:
    options = session.options
    zig = find_zig()
    session.end_stage("LLVM text")
    scratch = system.make_temporary_directory()
    try:
        system.write_file(f"{scratch}/program.ll", text)
        arguments = zig_arguments(options.target, f"{scratch}/program.ll", f"{scratch}/program", options.debug_info)
        if options.verbose:
            say(" ".join([zig] + arguments))
        status = system.run([zig] + arguments)
        if status != 0:
            raise DriverError(f"{zig} failed with status {status}")
        system.write_executable(path, system.read_file(f"{scratch}/program"))
    finally:
        system.remove_tree(scratch)
