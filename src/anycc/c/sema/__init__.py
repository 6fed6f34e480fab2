"""The rules of C: each function checks one construct and builds its typed node."""
