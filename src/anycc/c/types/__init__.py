"""C's types: what they are, how they are laid out, compared and spelled."""
