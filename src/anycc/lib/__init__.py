"""What the compiler reads while it compiles: the dialect's runtime and the C library."""
