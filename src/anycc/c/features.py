"""The answers to `__has_attribute` and `__has_builtin`."""

from anycc.c.attributes import ATTRIBUTES_WITH_ARGUMENTS, FLAG_ATTRIBUTES, IGNORED_ATTRIBUTES
from anycc.c.builtins.library import PROTOTYPES
from anycc.c.builtins.table import BUILTINS, PREFIX, SYNTAX_BUILTINS


def is_attribute(name: str) -> bool:
    return name in FLAG_ATTRIBUTES or name in ATTRIBUTES_WITH_ARGUMENTS or name in IGNORED_ATTRIBUTES


def is_builtin(name: str) -> bool:
    return (
        name in BUILTINS or name in SYNTAX_BUILTINS or (name.startswith(PREFIX) and name[len(PREFIX) :] in PROTOTYPES)
    )
