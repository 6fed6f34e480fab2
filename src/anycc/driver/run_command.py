"""`anycc run`: build a program and become it, so that its streams, signals and status are the user's."""

from typing import Final, NoReturn

from anycc.driver.build import build_modules, check_request
from anycc.driver.errors import usage_error
from anycc.driver.identity import digest_text
from anycc.driver.installation import find_dotnet, need_cache_folder
from anycc.driver.options import Emit, Stage
from anycc.driver.outputs import make_assembly, write_assembly_files
from anycc.driver.session import Session
from anycc.lib.std import system

_NAME: Final = "program"
_DAY_PREFIX: Final = "anycc-day-"
_NANOSECONDS_IN_A_DAY: Final = 86_400_000_000_000


def run_command(session: Session) -> NoReturn:
    options = session.options
    if options.output or options.shared or options.stage is not Stage.LINK or options.emit is not Emit.BINARY:
        raise usage_error("'anycc run' keeps no output, so it does not take -o, -c, -E, -shared or --emit")
    if not options.target.is_dotnet:
        raise usage_error(f"'anycc run' runs programs on .NET, not on {options.target.name()}")
    check_request(options)
    assembly = make_assembly(session, build_modules(session, _NAME), _NAME, launched=True)
    folder = f"{_folder_for_today()}/{digest_text(assembly.image)}"
    system.make_directories(folder)
    write_assembly_files(options, assembly, f"{folder}/{_NAME}.dll")
    session.end_stage("write")
    system.execute([find_dotnet(), f"{folder}/{_NAME}.dll", options.inputs[0].path] + options.program_arguments)


def _folder_for_today() -> str:
    """Nobody is left to remove a program after it ends, so each day's first run removes those from before yesterday."""
    runs = need_cache_folder("the program") + "/runs"
    today = system.clock_nanoseconds() // _NANOSECONDS_IN_A_DAY
    kept = [f"{_DAY_PREFIX}{today}", f"{_DAY_PREFIX}{today - 1}"]
    if system.exists(runs) and not system.exists(f"{runs}/{kept[0]}"):
        for name in system.list_directory(runs):
            if name.startswith(_DAY_PREFIX) and name not in kept:
                try:
                    system.remove_tree(f"{runs}/{name}")
                except system.OsError:
                    pass  # Another run is removing it too.
    return f"{runs}/{kept[0]}"
