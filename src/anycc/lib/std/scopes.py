"""The compiled side of `regions`."""

from anycc.lib.std.cpython.scopes import copy_text, region, region_of

__all__ = ["copy_text", "region", "region_of"]
