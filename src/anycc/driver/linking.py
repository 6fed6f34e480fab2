"""Gather object files, archives and libraries, and link them into one optimised module for each data model."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Final

from anycc.driver.archive import Member, is_archive, read_archive, write_archive
from anycc.driver.elf_wrapper import is_wrapped, unwrap_object
from anycc.driver.errors import DriverError
from anycc.driver.options import Input, InputKind, Options
from anycc.driver.session import Session
from anycc.ir.link import LinkInputs, LinkKind, link, report_missing
from anycc.ir.module import HIDDEN, Linkage, Module
from anycc.ir.object_file import ObjectError, ObjectFile, check_object, is_object, read_object, write_object
from anycc.lib.std import system
from anycc.opt.program import optimise_program

# All of these are parts of anycc's one C library.
_BUILT_IN_LIBRARIES: Final = ["c", "m", "pthread", "rt", "dl", "util", "atomic", "gcc", "gcc_s"]
# A `.so` is an archive whose members all have this name: its own linked code, then that of the `.so` files it uses.
_SHARED_MEMBER: Final = "anycc.shared"


@dataclass(eq=False)
class Linkable:
    """An object file's bytes, and what messages call it."""

    name: str
    data: bytes
    from_user: bool = False  # so it is checked before it is believed


@dataclass(eq=False)
class Linkables:
    objects: list[Linkable] = field(default_factory=list)
    archive_members: list[Linkable] = field(default_factory=list)
    libraries: list[Linkable] = field(default_factory=list)

    def add_input(self, entry: Input, options: Options) -> None:
        path = _find_library(entry.path, options) if entry.kind is InputKind.LIBRARY_NAME else entry.path
        if not path:
            return
        data = system.read_file(path)
        if not is_archive(data):
            self.objects.append(Linkable(path, unwrap_object(data), from_user=True))
            return
        for member in read_archive(path, data):
            if member.name != _SHARED_MEMBER:
                chosen = self.objects if entry.whole_archive else self.archive_members
                chosen.append(Linkable(f"{path}({member.name})", unwrap_object(member.data), from_user=True))
            elif not any(member.data == library.data for library in self.libraries):
                self.libraries.append(Linkable(path, member.data, from_user=True))


def _find_library(name: str, options: Options) -> str:
    """The file that `-lname` means, or "" for a part of the C library."""
    if name in _BUILT_IN_LIBRARIES:
        return ""
    for folder in options.library_folders:
        for file in [name[1:]] if name.startswith(":") else [f"lib{name}.so", f"lib{name}.a"]:
            if system.exists(f"{folder}/{file}"):
                return f"{folder}/{file}"
    raise DriverError(f"cannot find -l{name}: anycc links only libraries that it built, from the folders given with -L")


def link_program(session: Session, name: str, linkables: Linkables) -> list[Module]:
    options = session.options
    modules = _link(session, name, linkables, LinkKind.LIBRARY if options.shared else LinkKind.PROGRAM)
    session.end_stage("link")
    for module in modules:
        optimise_program(module, options.optimiser())
    session.for_each_variant(lambda index, diagnostics: report_missing(modules[index], diagnostics))
    session.end_stage("optimise")
    return modules


def link_partly(session: Session, name: str, linkables: Linkables) -> list[Module]:
    """One module for all the objects and the archive members that they want. Its hidden names are private."""
    modules = _link(session, name, Linkables(linkables.objects, linkables.archive_members), LinkKind.PARTIAL)
    for module in modules:
        for symbol in module.symbols:
            if symbol.flags & HIDDEN and symbol.is_defined() and symbol.linkage is not Linkage.LOCAL:
                symbol.linkage = Linkage.LOCAL
                del module.globals[symbol.name]
    return modules


def object_bytes(options: Options, modules: list[Module]) -> bytes:
    data = bytearray()
    write_object(data, options.target.name(), modules)
    return bytes(data)


def link_shared_object(session: Session, name: str, linkables: Linkables) -> bytes:
    modules = link_partly(session, name, linkables)
    session.end_stage("link")
    parts = [object_bytes(session.options, modules)] + [library.data for library in linkables.libraries]
    return write_archive([Member(_SHARED_MEMBER, part) for part in parts])


def _link(session: Session, name: str, linkables: Linkables, kind: LinkKind) -> list[Module]:
    if not linkables.objects and not linkables.archive_members and not linkables.libraries:
        raise DriverError("there is nothing to link")
    reader = _ObjectReader(session.options)
    objects = reader.read_all(linkables.objects)
    members = reader.read_all(linkables.archive_members)
    libraries = reader.read_all(linkables.libraries)
    inputs = [LinkInputs(objects[index], members[index], libraries[index]) for index in range(len(objects))]
    modules: list[Module] = []
    session.for_each_variant(lambda index, diagnostics: modules.append(link(name, inputs[index], kind, diagnostics)))
    return modules


class _ObjectReader:
    def __init__(self, options: Options) -> None:
        self.target = options.target.name()
        self.models = [target.model for target in options.target.translations()]
        self.first_name = ""

    def read_all(self, linkables: list[Linkable]) -> list[list[Module]]:
        """For each data model, the files' modules."""
        files = [self._read(linkable) for linkable in linkables]
        return [[modules[index] for modules in files] for index in range(len(self.models))]

    def _read(self, linkable: Linkable) -> list[Module]:
        name = linkable.name
        if is_wrapped(linkable.data):
            raise DriverError(f"{name} is truncated or damaged")
        if not is_object(linkable.data):
            raise DriverError(f"{name} is not an anycc object file{_what_it_is(linkable.data)}")
        try:
            file = read_object(linkable.data, name)
            self._check_target(file, name)
            if linkable.from_user:
                check_object(file, self.models)
        except ObjectError as error:
            raise DriverError(f"{name} {error.message}")
        return file.modules

    def _check_target(self, file: ObjectFile, name: str) -> None:
        if file.target != self.target or len(file.modules) != len(self.models):
            other = f"{self.first_name} is" if self.first_name else "this link is"
            raise DriverError(f"{name} is compiled for {file.target}, but {other} for {self.target}")
        self.first_name = self.first_name or name


def _what_it_is(data: bytes) -> str:
    if data.startswith(b"\x7fELF"):
        return ": it holds machine code; compile its sources with anycc"
    if data.startswith(b"MZ"):
        return ": to use a .NET assembly through __cli_import, name it with -r"
    return "; if it is C, put '-x c' before it"
