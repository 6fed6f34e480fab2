"""Architectures, triples, data models and architecture sets."""
