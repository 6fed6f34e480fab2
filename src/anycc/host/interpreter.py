"""Set CPython up for a program that allocates much, frees little and recurses deeply."""

import enum
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

_STACK_BYTES = 512 << 20
_RECURSION_LIMIT = 200_000
_CRASHED = 70


def tune() -> None:
    """Call this before the compiler is imported."""
    # The collector would walk the growing trees again and again, which doubles the time of a large compile.
    gc.disable()
    sys.setrecursionlimit(_RECURSION_LIMIT)
    # Members are singletons and the dialect never iterates a set, so identity is as good a hash as the name.
    enum.Enum.__hash__ = object.__hash__  # type: ignore[method-assign]
    if "__getattr__" in vars(enum.EnumType):
        # Python 3.11 has this fallback, and its mere presence slows every `Op.ADD` several times over.
        del enum.EnumType.__getattr__  # type: ignore[attr-defined]


def run_to_exit(program: Callable[[], int]) -> NoReturn:
    """Run `program` on a large stack, and end the process with its status without tearing the heap down."""

    def body() -> None:
        status = _CRASHED
        try:
            status = program()
        except SystemExit as request:
            status = request.code if isinstance(request.code, int) else _CRASHED
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
        finally:
            sys.stdout.flush()
            os._exit(status)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.stack_size(_STACK_BYTES)
    thread = threading.Thread(target=body)
    thread.start()
    thread.join()
    sys.exit(_CRASHED)
