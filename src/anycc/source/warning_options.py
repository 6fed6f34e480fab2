"""The named warnings, and what the command line makes of each."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Final


class Severity(IntEnum):
    IGNORED = 0
    NOTE = 1
    WARNING = 2
    ERROR = 3
    FATAL = 4


# A warning that is named here is off until it, or a group above it, is turned on. Any other is on by default.
WARNING_GROUPS: Final = {
    "unused": "all",
    "unused-variable": "unused",
    "unused-const-variable": "unused",
    "unused-but-set-variable": "unused",
    "unused-function": "unused",
    "unused-label": "unused",
    "unused-value": "unused",
    "unused-local-typedefs": "unused",
    "format": "all",
    "format-extra-args": "format",
    "format-zero-length": "format",
    "return-type": "all",
    "parentheses": "all",
    "switch": "all",
    "uninitialized": "all",
    "missing-braces": "all",
    "pointer-sign": "all",
    "char-subscripts": "all",
    "address": "all",
    "array-bounds": "all",
    "main": "all",
    "unknown-pragmas": "all",
    "unused-parameter": "extra",
    "sign-compare": "extra",
    "empty-body": "extra",
    "missing-field-initializers": "extra",
    "override-init": "extra",
    "pedantic": "",
    "shadow": "",
    "undef": "",
    "vla": "",
    "missing-prototypes": "",
    "strict-prototypes": "",
    "old-style-definition": "",
}

_SPEAKS_FOR: Final = {
    "implicit-function-declaration": "implicit",
    "implicit-int": "implicit",
}


@dataclass(eq=False)
class DiagnosticOptions:
    colour: bool = False
    error_limit: int = 20  # 0 is no limit.
    suppress_warnings: bool = False  # -w
    enabled: dict[str, bool] = field(default_factory=dict)
    as_error: dict[str, bool] = field(default_factory=dict)  # The key "" is plain -Werror.

    def apply_warning_option(self, option: str) -> None:
        """Obey `-W<option>`: "all", "no-unused", "error", "error=format", "no-error=format"..."""
        wanted = not option.startswith("no-")
        name = option if wanted else option[len("no-") :]
        if name == "error":
            self.as_error[""] = wanted
        elif name.startswith("error=") or name.startswith("error-"):
            name = name[len("error=") :]
            self.as_error[name] = wanted
            if wanted:
                self.enabled[name] = True
        elif name == "fatal-errors":
            self.error_limit = 1 if wanted else 0
        elif name.find("=") >= 0:
            self.enabled[name[: name.find("=")]] = wanted and not name.endswith("=0")
        else:
            self.enabled[name or "extra"] = wanted

    def severity(self, name: str) -> Severity:
        if self.suppress_warnings or not _setting(self.enabled, name, name not in WARNING_GROUPS):
            return Severity.IGNORED
        return Severity.ERROR if _setting(self.as_error, name, self.as_error.get("", False)) else Severity.WARNING


def parent_group(name: str) -> str:
    """The option that also controls this one, or ""."""
    return WARNING_GROUPS.get(name, _SPEAKS_FOR.get(name, ""))


def _setting(settings: dict[str, bool], name: str, default: bool) -> bool:
    """The most specific option wins, whatever their order on the command line."""
    while name:
        if name in settings:
            return settings[name]
        name = parent_group(name)
    return default
