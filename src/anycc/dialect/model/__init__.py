"""What a program is made of: its modules, names, types, classes and functions."""
