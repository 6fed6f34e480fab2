"""What stands in for the compiled runtime under CPython. Nothing here is in the dialect."""
