"""Source files, positions and diagnostics."""
