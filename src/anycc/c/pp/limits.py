"""The sizes past which the preprocessor refuses its input. docs/limits.md explains them."""

from typing import Final

INCLUDE_DEPTH: Final = 200
INCLUSIONS: Final = 100_000
SOURCE_BYTES: Final = 1 << 30
EMBED_BYTES: Final = 1 << 24
DISTINCT_SPELLINGS: Final = 16_000_000
NESTING: Final = 1000  # Of macro arguments, and of the operands in a condition.
OPERATOR_NESTING: Final = 16  # Of `__has_include` and its kin, which real code never nests.

# A step is a token copied or a byte pasted, and an expansion itself counts as several.
STEPS_PER_EXPANSION: Final = 16
STEPS_PER_USE: Final = 10_000_000
STEPS_PER_UNIT: Final = 100_000_000
