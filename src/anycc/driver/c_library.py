"""The C library as one object file, compiled when first needed and kept.

A store is a digest and an archive. Members are named by keys: digests of all that decides their contents. It holds the
linked library and each source's object, so that after an edit only what changed is compiled again. It is replaced
in one step, so compilers that run at once can at worst repeat each other's work.
"""

from typing import Final

from anycc.driver import identity
from anycc.driver.archive import Member, read_archive, write_archive
from anycc.driver.front_ends import Source
from anycc.driver.identity import DIGEST_LENGTH, digest_of_files, digest_text, files_under
from anycc.driver.installation import cache_folder, setting
from anycc.driver.linking import Linkable, Linkables, link_partly, object_bytes
from anycc.driver.options import InputKind, Options
from anycc.driver.paths import folder_of
from anycc.driver.session import Session
from anycc.driver.translation import translate_all
from anycc.lib.std import system

_NAME: Final = "the C library"


def load_c_library(session: Session) -> Linkable:
    library = _CLibrary(session)
    shipped = _read_store(_precompiled_path(session.library, session.options.target.name()))
    data = shipped[library.key] if library.key in shipped else library.from_cache()
    session.end_stage(_NAME)
    return Linkable(_NAME, data)


def _precompiled_path(library: str, target_name: str) -> str:
    return f"{library}/precompiled/{target_name}.store"


def precompile_c_library(session: Session, destination: str) -> None:
    """Put the compiled library in `destination`, a copy of the lib directory that is to be shipped."""
    library = _CLibrary(session)
    path = _precompiled_path(destination, session.options.target.name())
    system.make_directories(folder_of(path))
    system.write_file(path, _sealed([Member(library.key, library.from_cache())]))


class _CLibrary:
    def __init__(self, session: Session) -> None:
        self.session = session
        root = session.library
        files = files_under(root, "libc")
        headers = files_under(root, "include") + [name for name in files if not name.endswith(".c")]
        other_system_layer = "libc/sys/host/" if session.options.target.is_dotnet else "libc/sys/dotnet/"
        self.sources = [name for name in files if name.endswith(".c") and not name.startswith(other_system_layer)]
        common = f"{_compiler_digest(root)} {session.options.target.name()} {digest_of_files(root, headers)}"
        self.source_keys = [_key(f"{common} {digest_of_files(root, [name])}") for name in self.sources]
        self.key = _key(" ".join(self.source_keys))

    def from_cache(self) -> bytes:
        path = self._store_path()
        store = _read_store(path) if path else {}
        if self.key not in store:
            self._compile_into(store)
            if path:
                _keep(path, [Member(key, store[key]) for key in [self.key] + self.source_keys])
        return store[self.key]

    def _store_path(self) -> str:
        """One store for each installation and target, so the cache does not grow as a checkout changes."""
        if not cache_folder():
            return ""
        owner = _key(f"{self.session.library} {system.executable_path()}")
        return f"{cache_folder()}/c-library/{self.session.options.target.name()}-{owner}.store"

    def _compile_into(self, store: dict[str, bytes]) -> None:
        keys = self.source_keys
        root = self.session.library
        stale = [index for index, key in enumerate(keys) if key not in store]
        sources: list[Source] = []
        for index in stale:
            path = f"{root}/{self.sources[index]}"
            sources.append(Source(InputKind.C, path, system.read_file(path)))
        session = Session(self._options(), root)
        for index, translation in zip(stale, translate_all(session, sources)):
            store[keys[index]] = translation.product
        session.end_stage(_NAME)
        objects = [Linkable(name, store[key]) for name, key in zip(self.sources, keys)]
        modules = link_partly(session, _NAME, Linkables(objects))
        session.end_stage(_NAME)
        for module in modules:  # The output must not depend on where anycc is installed.
            module.files = [path.removeprefix(f"{root}/") for path in module.files]
        store[self.key] = object_bytes(session.options, modules)

    def _options(self) -> Options:
        """Nothing on the user's command line but the target may change the library."""
        user = self.session.options
        root = self.session.library
        options = Options(target=user.target, char_is_signed=user.target.model.char_is_signed)
        options.workers = user.workers
        options.verify = user.verify
        options.diagnostics.suppress_warnings = True
        options.preprocessor.directories.append(f"{root}/libc")
        options.preprocessor.system_directories.append(f"{root}/include")
        return options


def _compiler_digest(library: str) -> str:
    """A compiler that runs from its sources finds them beside the lib directory."""
    if identity.FORMAT_DIGEST:
        return f"{identity.FORMAT_DIGEST} {identity.TRANSLATOR_DIGEST}"
    package = folder_of(library)
    if setting("ANYCC_KEEP_LIBC") == "1":
        return identity.format_digest(package)
    return f"{identity.format_digest(package)} {identity.translator_digest(package)}"


def _key(text: str) -> str:
    return digest_text(text.encode("latin-1"))


def _read_store(path: str) -> dict[str, bytes]:
    """A store that is missing or damaged is as good as an empty one."""
    try:
        data = system.read_file(path)
    except system.OsError:
        return {}
    archive = data[DIGEST_LENGTH:]
    if data[:DIGEST_LENGTH].decode("latin-1") != digest_text(archive):
        return {}
    return {member.name: member.data for member in read_archive(path, archive)}


def _sealed(members: list[Member]) -> bytes:
    archive = write_archive(members)
    return digest_text(archive).encode("latin-1") + archive


def _keep(path: str, members: list[Member]) -> None:
    try:
        system.make_directories(folder_of(path))
        system.write_file(path, _sealed(members))
    except system.OsError:
        pass  # A cache that cannot be written only costs time.
