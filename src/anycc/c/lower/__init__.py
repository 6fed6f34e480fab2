"""Lowering of the typed tree to the IR."""
