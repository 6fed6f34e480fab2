"""Compatible and composite types (C17 6.2.7)."""

from anycc.c.types.model import UNKNOWN, Record, Signature, Type, TypeKind, function_returning, qualify
from anycc.c.types.table import TypeTable


def compatible(table: TypeTable, left: Type, right: Type) -> bool:
    return left.qualifiers == right.qualifiers and compatible_unqualified(table, left, right)


def compatible_unqualified(table: TypeTable, left: Type, right: Type) -> bool:
    """Whether the types are compatible apart from their own qualifiers."""
    if left.plain is right.plain or left.is_error or right.is_error:
        return True
    if left.kind is not right.kind:
        return False
    match left.kind:
        case TypeKind.INTEGER:
            if left.enumeration is not None:
                return left.base is right.plain
            return right.enumeration is not None and right.base is left.plain
        case TypeKind.POINTER:
            return compatible(table, left.base, right.base)
        case TypeKind.ARRAY | TypeKind.VECTOR:
            same_length = left.length == right.length or left.length == UNKNOWN or right.length == UNKNOWN
            return same_length and compatible_unqualified(table, left.base, right.base)
        case TypeKind.FUNCTION:
            assert left.signature is not None and right.signature is not None
            same_result = compatible_unqualified(table, left.base, right.base)
            return same_result and _compatible_signatures(table, left.signature, right.signature)
        case _:
            return False


def _compatible_signatures(table: TypeTable, left: Signature, right: Signature) -> bool:
    if not left.prototyped:
        return not right.prototyped or _callable_without_prototype(table, right)
    if not right.prototyped:
        return _callable_without_prototype(table, left)
    if left.variadic != right.variadic or len(left.parameters) != len(right.parameters):
        return False
    return all(_compatible_parameters(table, a.type, b.type) for a, b in zip(left.parameters, right.parameters))


def _compatible_parameters(table: TypeTable, left: Type, right: Type) -> bool:
    return (
        compatible_unqualified(table, left, right)
        or _in_transparent_union(table, left, right)
        or _in_transparent_union(table, right, left)
    )


def _in_transparent_union(table: TypeTable, union: Type, type: Type) -> bool:
    record = union.record
    if record is None or not record.transparent:
        return False
    return any(compatible_unqualified(table, member.type, type) for member in record.fields)


def _callable_without_prototype(table: TypeTable, signature: Signature) -> bool:
    return not signature.variadic and all(
        compatible_unqualified(table, parameter.type, table.argument_type(parameter.type))
        for parameter in signature.parameters
    )


def same_members(table: TypeTable, left: Record, right: Record, compared: set[tuple[Record, Record]]) -> bool:
    """Whether one definition repeats the other, as C23 allows. The pairs in `compared` have been found to."""
    if left is right or (left, right) in compared:
        return True
    if len(left.fields) != len(right.fields) or left.type.size != right.type.size:
        return False
    for a, b in zip(left.fields, right.fields):
        if a.name != b.name or a.width != b.width or a.offset != b.offset:
            return False
        inner_left = a.type.record
        inner_right = b.type.record
        if inner_left is not None and inner_right is not None and inner_left.name == "" and inner_right.name == "":
            if not same_members(table, inner_left, inner_right, compared):
                return False
        elif not compatible(table, a.type, b.type):
            return False
    compared.add((left, right))
    return True


def composite(table: TypeTable, older: Type, newer: Type) -> Type:
    """The type that says all that two compatible types say. It is `newer` itself if that says enough."""
    if older.plain is newer.plain or older.kind is not newer.kind:
        return newer
    if newer.is_pointer:
        target = composite(table, older.base, newer.base)
        return newer if target is newer.base else qualify(table.pointer_to(target), newer.qualifiers)
    if newer.is_array:
        return newer if newer.size != UNKNOWN or not older.is_complete() else older
    if older.signature is not None and newer.signature is not None:
        result = composite(table, older.base, newer.base)
        signature = (
            older.signature if older.signature.prototyped and not newer.signature.prototyped else newer.signature
        )
        if result is not newer.base or signature is not newer.signature:
            return function_returning(result, signature)
    return newer
