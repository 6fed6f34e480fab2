"""What the command line tells the preprocessor."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(eq=False)
class PreprocessorOptions:
    standard: int = 2017  # 1989, 1999, 2011, 2017 or 2023.
    gnu: bool = True  # -std=gnu17, not -std=c17.
    quote_directories: list[str] = field(default_factory=list)  # -iquote
    directories: list[str] = field(default_factory=list)  # -I
    system_directories: list[str] = field(default_factory=list)  # -isystem, then lib/include, then -idirafter.
    embed_directories: list[str] = field(default_factory=list)  # --embed-dir=
    macros: list[str] = field(default_factory=list)  # In order: "DNAME", "DNAME=1", "DF(x)=x", "UNAME".
    macro_includes: list[str] = field(default_factory=list)  # -imacros
    forced_includes: list[str] = field(default_factory=list)  # -include
    keep_comments: bool = False  # -C
    keep_definitions: bool = False  # -dD
    allow_missing_headers: bool = False  # -MG
    os: str = "dotnet"  # As in a target triple.
    target_macros: list[str] = field(default_factory=list)  # Spelled like `macros`: "D__x86_64__".
    gnu89_inline: bool = False
    optimise: bool = True
    timestamp: int = 0  # Seconds since 1970 for __DATE__ and __TIME__: SOURCE_DATE_EPOCH, or 0.
