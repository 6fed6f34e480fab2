"""Inference: from a function's syntax to its checked tree."""
