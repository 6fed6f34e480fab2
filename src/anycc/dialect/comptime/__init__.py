"""Running the program's own code while compiling, to turn constants into static data."""
