"""`anycc self update-seed` and `anycc self verify-seed`."""

from typing import Final

from anycc.backend.llvm.unit import write_llvm, zig_arguments
from anycc.dialect.options import PythonOptions
from anycc.driver.errors import SUCCESS, DriverError, usage_error
from anycc.driver.installation import find_checkout, find_zig, python_beside
from anycc.driver.seed_advice import advise
from anycc.driver.seed_file import SEED, SEED_BUILTIN, Provenance, read_provenance, seal, sources_digest
from anycc.driver.seed_main import compile_program
from anycc.driver.seed_tools import git, in_folder, output_of, tell
from anycc.lib.std import system
from anycc.opt.options import OptimiserOptions
from anycc.support.hashes import sha256_hex
from anycc.target.target import select_target

SEED_COMMANDS: Final = ["update-seed", "verify-seed", "advise"]

_LARGEST_SEED: Final = 1 << 20


def seed_command(name: str, words: list[str]) -> int:
    if len(words) > (1 if name == "advise" else 0) or any(word.startswith("-") for word in words):
        raise usage_error(f"usage: anycc self {name}" + (" [REV]" if name == "advise" else ""))
    checkout = find_checkout()
    scratch = system.make_temporary_directory()
    try:
        if name == "advise":
            return advise(checkout, words[0] if words else "", scratch)
        if name == "update-seed":
            _update_seed(checkout, scratch)
        else:
            _verify_seed(checkout, scratch)
        return SUCCESS
    finally:
        system.remove_tree(scratch)


def _update_seed(checkout: str, scratch: str) -> None:
    zig = find_zig()
    package = f"{checkout}/src/anycc"
    target = select_target("wasm32-wasi")
    options = PythonOptions(f"{package}/lib", target.triple, entry="main")
    options.constants["anycc.dialect.interpret.INTERPRET_MODE"] = "BY_NAME"
    module = compile_program(f"{package}/driver/seed_main.py", options, target, OptimiserOptions(inlining=False))
    system.write_file(f"{scratch}/seed.ll", write_llvm(module, target, small=True))
    output_of([zig] + zig_arguments(target, f"{scratch}/seed.ll", f"{scratch}/seed.wasm"))
    seed = seal(system.read_file(f"{scratch}/seed.wasm"))
    if len(seed) > _LARGEST_SEED:
        raise DriverError(f"the seed would have {len(seed)} bytes, and it may have at most {_LARGEST_SEED}")
    provenance = Provenance(sha256_hex(seed), sources_digest(checkout), _version_of(zig))
    system.make_directories(f"{checkout}/stage1")
    system.write_file(f"{checkout}/{SEED}", seed)
    system.write_file(f"{checkout}/{SEED_BUILTIN}", system.read_file(f"{package}/lib/builtin.py"))
    provenance.write(checkout)
    tell(f"Wrote {SEED}, {len(seed)} bytes. Commit stage1/ together with the source as it is now.")


def _version_of(zig: str) -> str:
    return output_of([zig, "version"]).strip("\n")


def _verify_seed(checkout: str, scratch: str) -> None:
    provenance = read_provenance(checkout)
    seed = system.read_file(f"{checkout}/{SEED}")
    if sha256_hex(seed) != provenance.seed:
        raise DriverError(f"{SEED} is not the file that stage1/PROVENANCE describes")
    zig = find_zig()
    if _version_of(zig) != provenance.zig:
        raise DriverError(f"the seed was linked by zig {provenance.zig}, but {zig} is {_version_of(zig)}")
    origin = _copy_origin(checkout, scratch)
    if sources_digest(scratch) != provenance.sources:
        raise DriverError(
            f"the seed was not made from {origin}; commit a seed together with its source, and fetch the whole history"
        )
    tell(f"Rebuilding the seed under CPython from {origin}.")
    system.set_environment("ANYCC_ZIG", system.real_path(zig) if "/" in zig else zig)
    system.set_environment("ANYCC_ENGINE", "python")
    system.set_environment("PYTHONPATH", f"{scratch}/src")
    python = python_beside()
    output_of(in_folder(scratch, ["python3" if python is None else python, "-m", "anycc", "self", "update-seed"]))
    for name in [SEED, SEED_BUILTIN]:
        if system.read_file(f"{scratch}/{name}") != system.read_file(f"{checkout}/{name}"):
            raise DriverError(f"{name} does not reproduce from {origin}")
    tell(f"{SEED} reproduces.")


def _copy_origin(checkout: str, scratch: str) -> str:
    """Copy the source that the seed should come from into `scratch`, and say which it is."""
    if not system.exists(f"{checkout}/.git") or git(checkout, ["status", "--porcelain", "--", SEED]):
        output_of(["cp", "-R", f"{checkout}/src", scratch])
        return "the working tree (it is not committed)"
    commit = git(checkout, ["log", "-1", "--format=%H", "--", SEED]).strip("\n")
    git(checkout, ["archive", "-o", f"{scratch}/source.tar", commit, "src"])
    output_of(["tar", "-xf", f"{scratch}/source.tar", "-C", scratch])
    return f"commit {commit[:12]}"
