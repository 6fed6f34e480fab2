"""The grammar of C: each function reads one rule and hands the pieces to `sema`."""
