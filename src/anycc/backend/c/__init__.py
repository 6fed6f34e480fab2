"""The C back end: a linked module becomes one C99 file."""
