"""What the command line tells the C front end."""

from dataclasses import dataclass


@dataclass(eq=False)
class COptions:
    standard: int = 2017  # As in the preprocessor's options.
    gnu89_inline: bool = False  # -fgnu89-inline, which -std=gnu89 implies.
    common: bool = False  # -fcommon
    builtins: bool = True  # Off for -fno-builtin and -ffreestanding.
    hidden_by_default: bool = False  # -fvisibility=hidden
    short_enums: bool = False  # -fshort-enums
    keep_variables: bool = False  # -g at -O0: each variable lives in a slot that has its name.
