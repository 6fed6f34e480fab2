"""What runs under CPython only."""
