"""What the command line tells the C front end."""

from dataclasses import dataclass, field

from anycc.c.pp.options import PreprocessorOptions


@dataclass(eq=False)
class COptions:
    preprocessor: PreprocessorOptions = field(default_factory=PreprocessorOptions)
    gnu89_inline: bool = False  # -fgnu89-inline, which -std=gnu89 implies.
    common: bool = False  # -fcommon
    builtins: bool = True  # Off for -fno-builtin and -ffreestanding.
    hidden: bool = False  # -fvisibility=hidden
    short_enums: bool = False  # -fshort-enums
