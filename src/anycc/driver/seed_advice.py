"""`anycc self advise`: does the working tree need a new seed, and how is that one made?"""

from typing import Final

from anycc.dialect.errors import DialectError
from anycc.dialect.interpret import INTERPRETED, UNINTERPRETED
from anycc.driver.errors import SUCCESS, DriverError
from anycc.driver.installation import find_zig, setting
from anycc.driver.seed_changes import BOOTSTRAP, Change, Procedure, classify, steps_of
from anycc.driver.seed_file import SEED, SEED_BUILTIN, read_provenance, sources_digest
from anycc.driver.seed_shapes import Shape, read_shapes
from anycc.driver.seed_tools import git, in_folder, output_of, tell
from anycc.ir.position import position_line
from anycc.lib.std import system
from anycc.support.hashes import sha256_hex
from anycc.target.host import host_target

_BUILTIN: Final = "src/anycc/lib/builtin.py"
_TRIAL_OUTPUT: Final = "build/trial.c"  # The seed sees nothing outside the checkout.
_NEEDS_A_SEED: Final = 1


def advise(checkout: str, revision: str, scratch: str) -> int:
    if revision:
        old = _shapes(git(checkout, ["show", f"{revision}:./{_BUILTIN}"]), f"{revision}:{_BUILTIN}")
    else:
        old = _shapes(system.read_text(f"{checkout}/{SEED_BUILTIN}"), SEED_BUILTIN)
    new = _shapes(system.read_text(f"{checkout}/{_BUILTIN}"), _BUILTIN)
    changes = classify(old, new, [row.name for row in INTERPRETED], [row.name for row in UNINTERPRETED])
    for change in changes:
        tell(f"{'fine' if change.procedure is Procedure.NONE else 'needs a seed'}: {change.description}")
    pending = [change for change in changes if change.procedure is not Procedure.NONE]
    if not pending and not _seed_compiles_the_tree(checkout, scratch):
        tell("needs a seed: the seed cannot compile the source, as it says above. Unless that is a plain mistake,")
        tell("the source uses a feature of the dialect, or a fix, that is newer than the seed.")
        pending.append(Change(Procedure.TRIVIAL, "", ""))
    if not pending:
        tell(f"The seed is enough. For a working compiler, run:\n    {BOOTSTRAP}")
        return SUCCESS
    plans = {"\n    ".join(steps_of(change)): True for change in pending}
    if len(plans) > 1:
        tell("These need separate updates. Keep one change at a time in the working tree.")
    for plan in plans:
        tell(f"\nIn the root of the checkout, with the change not yet committed:\n    {plan}")
    return _NEEDS_A_SEED


def _shapes(text: str, name: str) -> dict[str, Shape]:
    try:
        return read_shapes(text)
    except DialectError as error:
        raise DriverError(f"{name}:{position_line(error.position)}: {error.message}")


def _seed_compiles_the_tree(checkout: str, scratch: str) -> bool:
    """No list of the dialect's features could be as exact as asking the seed itself."""
    if sources_digest(checkout) == read_provenance(checkout).sources:
        return True
    seed = _runnable_seed(checkout, scratch)
    if system.run(in_folder(checkout, [seed, "-target", host_target().name(), "-o", _TRIAL_OUTPUT])) != 0:
        return False
    system.remove(f"{checkout}/{_TRIAL_OUTPUT}")
    return True


def _runnable_seed(checkout: str, scratch: str) -> str:
    """The seed as a native program, which stays in build/ for the next time."""
    program = f"{checkout}/build/anycc1-{sha256_hex(system.read_file(f'{checkout}/{SEED}'))[:16]}"
    if not system.exists(program):
        compiler = [word for word in (setting("CC") or "cc").split(" ") if word]
        if not compiler or system.find_program(compiler[0]) is None:
            compiler = [find_zig(), "cc"]
        stage1 = f"{checkout}/stage1"
        tell("Building the seed to try it on the source; this is needed once for each seed.")
        output_of(compiler + ["-o", f"{scratch}/wasm2c", f"{stage1}/wasm2c.c"])
        output_of([f"{scratch}/wasm2c", f"{checkout}/{SEED}", f"{scratch}/anycc1.c"])
        output_of(
            compiler + ["-I", stage1, "-o", f"{scratch}/anycc1", f"{scratch}/anycc1.c", f"{stage1}/wasi.c", "-lm"]
        )
        system.make_directories(f"{checkout}/build")
        system.write_executable(program, system.read_file(f"{scratch}/anycc1"))
    return program
