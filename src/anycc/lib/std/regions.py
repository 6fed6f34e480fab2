"""Regions, the dialect's only way to give memory back. Under CPython they do nothing.

`with region():` frees everything allocated inside when it ends, unless an exception is leaving.
`with region_of(older):` allocates beside an older object or container for a while.
`copy_text(text)` rebuilds a string in the current region.
"""

from anycc.lib.std.memory import COMPILED

if COMPILED:
    from anycc.lib.std.scopes import copy_text, region, region_of
else:
    from anycc.lib.std.cpython.scopes import copy_text, region, region_of  # type: ignore[assignment]

__all__ = ["copy_text", "region", "region_of"]
