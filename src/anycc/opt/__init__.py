"""The optimiser: one pass a file."""
