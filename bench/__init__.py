"""Timings of anycc and of the code that it writes. `python -m bench --help` lists them."""
