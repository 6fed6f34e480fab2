"""`anycc target` and `anycc targets`. Each takes the words after its name and returns the exit status."""

from anycc.lib.std import system
from anycc.target.errors import TargetError
from anycc.target.report import describe_target, list_targets


def target_command(words: list[str]) -> int:
    spellings = [word for word in words if word != "--json"]
    if len(spellings) != 1 or spellings[0].startswith("-"):
        return _usage("anycc target TRIPLE|ARCH [--json]", words)
    try:
        system.write_stdout(describe_target(spellings[0], "--json" in words).encode("latin-1"))
    except TargetError as error:
        system.write_stderr(f"anycc: error: {error.message}\n".encode("latin-1"))
        return 2
    return 0


def targets_command(words: list[str]) -> int:
    if any(word != "--json" for word in words):
        return _usage("anycc targets [--json]", words)
    system.write_stdout(list_targets("--json" in words).encode("latin-1"))
    return 0


def _usage(usage: str, words: list[str]) -> int:
    line = f"usage: {usage}\n".encode("latin-1")
    if "--help" in words or "-h" in words:
        system.write_stdout(line)
        return 0
    system.write_stderr(line)
    return 2
