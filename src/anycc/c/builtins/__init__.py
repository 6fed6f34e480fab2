"""The functions that the compiler knows by name. Most become ordinary C operations, and so fold like them."""
