"""The front end for the typed Python that the compiler is written in."""
