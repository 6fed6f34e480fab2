"""Small utilities that know nothing of compilers."""
