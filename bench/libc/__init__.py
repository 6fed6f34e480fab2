"""The C library alone, against glibc."""
