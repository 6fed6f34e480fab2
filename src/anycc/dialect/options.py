"""What the driver tells the dialect's front end."""

from dataclasses import dataclass, field

from anycc.lib.builtin import Triple


@dataclass(eq=False, slots=True)
class PythonOptions:
    lib_directory: str
    triple: Triple
    checked: bool = False  # Trap when a reference is stored where it would outlive its region.
    entry: str = ""  # A function to call after the main module's statements; it returns the exit status.
    # New values for Final constants, by qualified name: a str as it is, or an int, a bool or a member's name.
    constants: dict[str, str] = field(default_factory=dict)
