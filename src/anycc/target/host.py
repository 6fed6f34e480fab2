"""The machine that the compiler is running on."""

from anycc.lib.std import system
from anycc.target.target import Target, select_target


def host_target() -> Target:
    """Raises `TargetError` where no back end serves the host."""
    return select_target(system.host_triple())
