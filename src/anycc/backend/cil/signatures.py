"""Type and member signatures, as the bytes that metadata stores. [ECMA-335 II.23.2]"""

from typing import Final

from anycc.backend.cil.encoding import compressed
from anycc.backend.cil.tables import ROW_MASK, TYPE_DEF, TYPE_REF

VOID: Final = b"\x01"
BOOL: Final = b"\x02"
CHAR: Final = b"\x03"
INT8: Final = b"\x04"
UINT8: Final = b"\x05"
INT16: Final = b"\x06"
UINT16: Final = b"\x07"
INT32: Final = b"\x08"
UINT32: Final = b"\x09"
INT64: Final = b"\x0a"
UINT64: Final = b"\x0b"
FLOAT32: Final = b"\x0c"
FLOAT64: Final = b"\x0d"
STRING: Final = b"\x0e"
NINT: Final = b"\x18"
NUINT: Final = b"\x19"
OBJECT: Final = b"\x1c"

# Each of these comes before the rest of a type.
POINTER: Final = b"\x0f"
BY_REF: Final = b"\x10"
VALUE_TYPE: Final = b"\x11"
CLASS: Final = b"\x12"
TYPE_VARIABLE: Final = b"\x13"
GENERIC: Final = b"\x15"
FUNCTION_POINTER: Final = b"\x1b"
ARRAY: Final = b"\x1d"
METHOD_VARIABLE: Final = b"\x1e"
PINNED: Final = b"\x45"

# The notation's name for each primitive type, its signature, and its name in the System namespace.
PRIMITIVES: Final = [
    ("void", VOID, "Void"),
    ("bool", BOOL, "Boolean"),
    ("char", CHAR, "Char"),
    ("int8", INT8, "SByte"),
    ("uint8", UINT8, "Byte"),
    ("int16", INT16, "Int16"),
    ("uint16", UINT16, "UInt16"),
    ("int32", INT32, "Int32"),
    ("uint32", UINT32, "UInt32"),
    ("int64", INT64, "Int64"),
    ("uint64", UINT64, "UInt64"),
    ("float32", FLOAT32, "Single"),
    ("float64", FLOAT64, "Double"),
    ("string", STRING, "String"),
    ("nint", NINT, "IntPtr"),
    ("nuint", NUINT, "UIntPtr"),
    ("object", OBJECT, "Object"),
]
PRIMITIVE_BY_NAME: Final = {name: signature for name, signature, _ in PRIMITIVES}
SYSTEM_NAMES: Final = {signature: "System." + system_name for _, signature, system_name in PRIMITIVES}


def named_type(token: int, is_value: bool) -> bytes:
    tag = 0 if token >> 24 == TYPE_DEF else 1
    return (VALUE_TYPE if is_value else CLASS) + compressed((token & ROW_MASK) << 2 | tag)


def token_of_named(signature: bytes) -> int:
    """Undo `named_type`."""
    coded = signature[1] if len(signature) == 2 else signature[1] & 0x3F
    for byte in signature[2:]:
        coded = coded << 8 | byte
    return (TYPE_REF if coded & 3 else TYPE_DEF) << 24 | coded >> 2


def instantiated(generic: bytes, arguments: list[bytes]) -> bytes:
    return GENERIC + generic + compressed(len(arguments)) + b"".join(arguments)


def method_signature(result: bytes, parameters: list[bytes], has_this: bool = False, generics: int = 0) -> bytes:
    convention = bytes([(0x20 if has_this else 0) | (0x10 if generics else 0)])
    arity = compressed(generics) if generics else b""
    return convention + arity + compressed(len(parameters)) + result + b"".join(parameters)


def field_signature(field_type: bytes) -> bytes:
    return b"\x06" + field_type


def locals_signature(types: list[bytes]) -> bytes:
    return b"\x07" + compressed(len(types)) + b"".join(types)


def property_signature(property_type: bytes, indexes: list[bytes], has_this: bool) -> bytes:
    return (b"\x28" if has_this else b"\x08") + compressed(len(indexes)) + property_type + b"".join(indexes)
