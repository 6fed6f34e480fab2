"""Limits that keep hostile input from exhausting the stack or the memory. `docs/c-language.md` lists them."""

from typing import Final

MAX_NESTING: Final = 1024
"""Of brackets, statements, declarators and prefix operators together; and of types within types."""

MAX_TYPE_WEIGHT: Final = 1 << 16
"""How many types it may take to write one out. Each typedef of a function pointer can double that."""

MAX_EXPRESSION_DEPTH: Final = 3000
"""Of operands within operands. A chain of arithmetic, logical or comma operators counts once."""

MAX_ALIGNMENT: Final = 1 << 28
MAX_VECTOR_LANES: Final = 1024
MAX_OBJECT_SIZE: Final = (1 << 31) - 1
"""Of a variable. A type may be larger."""

MAX_IMAGE_SIZE: Final = 1 << 27
"""Of all initialised objects of a unit together, each as far as the last value that it is given."""

MAX_REPEATED_VALUES: Final = 1 << 24
"""How many constants the range designators of a unit may set."""

REPEATED_STORE_WEIGHT: Final = 32
"""Any other value counts as this many."""
