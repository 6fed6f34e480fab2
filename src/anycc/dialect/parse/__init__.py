"""Python's text as a syntax tree."""
