"""Declaring structs, unions and enums, and their members (C23 6.7.3.2 to 6.7.3.4)."""

from anycc.c.attributes import PACKED, TRANSPARENT_UNION, Attributes
from anycc.c.limits import MAX_NESTING
from anycc.c.sema.constants import integer_constant, is_negative
from anycc.c.sema.context import Context
from anycc.c.sema.declarations import bind
from anycc.c.sema.declarators import Declarator, type_of_mode
from anycc.c.sema.folding import wrapped
from anycc.c.sema.scopes import Binding
from anycc.c.tree import Constant, Enumerator, Expr
from anycc.c.types.layout import Packing, lay_out
from anycc.c.types.model import (
    ATOMIC,
    CONST,
    UNKNOWN,
    Enumeration,
    Field,
    Record,
    Tag,
    Type,
    new_enumeration,
    new_record,
)
from anycc.c.types.relations import same_members
from anycc.c.types.spelling import describe
from anycc.lib.std.intrinsics import wrap_add


def find_tag(cx: Context, keyword: str, name: str, location: int, here_only: bool) -> Tag:
    """The tag that `keyword name` means. If none is visible, or with `here_only` none in this scope, declare it."""
    binding = cx.scopes.tags.get(name)
    known = None if binding is None or (here_only and binding.depth != cx.scopes.depth) else binding.tag
    if known is not None and known.keyword() == keyword:
        return known
    tag = new_tag(keyword, name, location)
    if known is not None:
        cx.error(location, f"use of '{name}' with tag type that does not match previous declaration")
        cx.note(known.location, "previous use is here")
        return tag
    if name != "":
        cx.scopes.add(Binding(name, None, tag, None))
        if cx.parameter_depth > 0 and not here_only:
            cx.warn("visibility", location, f"'{keyword} {name}' will not be visible outside of this function")
    if cx.scopes.depth == 0:
        cx.unit.tags.append(tag)
    return tag


def new_tag(keyword: str, name: str, location: int) -> Tag:
    if keyword == "enum":
        return new_enumeration(name, location)
    return new_record(name, location, keyword == "union")


def check_redefinition(cx: Context, first: Tag, second: Tag) -> None:
    if cx.standard >= 2023 and first.complete:
        compared: set[tuple[Record, Record]] = set()
        if isinstance(first, Record) and isinstance(second, Record) and same_members(cx.types, first, second, compared):
            return
        if isinstance(first, Enumeration) and isinstance(second, Enumeration) and len(second.enumerators) == 0:
            return
    cx.error(second.location, f"redefinition of '{first.keyword()} {first.name}'")
    cx.note(first.location, "previous definition is here")


def add_field(cx: Context, record: Record, declarator: Declarator, type: Type, width: Expr | None) -> None:
    name = declarator.name
    location = declarator.location
    if type.is_function:
        type = cx.reject_at(location, f"field '{name}' declared as a function").type
    elif type.is_variably_modified():
        type = cx.reject_at(location, "fields must have a constant size").type
    elif type.size == UNKNOWN and not type.is_array:
        type = cx.reject_at(location, f"field has incomplete type {describe(type)}").type
    if len(record.fields) > 0 and record.fields[-1].type.size == UNKNOWN and not record.is_union:
        cx.error(
            record.fields[-1].location, f"flexible array member '{record.fields[-1].name}' is not at end of struct"
        )
    member = Field(name, location, type)
    if declarator.attributes is not None:
        member.requested_align = declarator.attributes.align
        member.packed = declarator.attributes.flags & PACKED != 0
    if width is not None:
        member.width = _bit_field_width(cx, member, width)
    if name != "":
        _index_name(cx, record, name, location)
    elif type.record is not None:
        for inner in type.record.field_index:
            _index_name(cx, record, inner, location)
    element = type.innermost_element()
    if element.qualifiers & CONST or (element.record is not None and element.record.has_const_member):
        record.has_const_member = True
    if not element.is_pointer:
        record.type.depth = max(record.type.depth, type.depth + 1)
        if type.depth >= MAX_NESTING:
            cx.diagnostics.fatal(location, f"type is nested more than {MAX_NESTING} levels deep")
    record.fields.append(member)


def _index_name(cx: Context, record: Record, name: str, location: int) -> None:
    if name in record.field_index:
        cx.error(location, f"duplicate member '{name}'")
        cx.note(record.fields[record.field_index[name]].location, "previous declaration is here")
    else:
        record.field_index[name] = len(record.fields)


def _bit_field_width(cx: Context, member: Field, width: Expr) -> int:
    type = member.type
    constant = integer_constant(cx, width, "bit-field width")
    what = f"bit-field '{member.name}'" if member.name != "" else "anonymous bit-field"
    if constant is None or type.is_error:
        return UNKNOWN
    if type.qualifiers & ATOMIC:
        cx.error(member.location, f"{what} has atomic type {describe(type)}")
    elif not type.is_integer:
        cx.error(member.location, f"{what} has non-integral type {describe(type)}")
    elif type.has_parts:
        cx.error(member.location, "bit-fields of a 128-bit type are not supported")
    elif is_negative(constant):
        cx.reject(width, f"{what} has negative width ({constant.value})")
    elif not 0 <= constant.value <= type.bits:
        cx.reject(width, f"width of {what} exceeds the width of its type ({type.bits} bits)")
    elif constant.value == 0 and member.name != "":
        cx.reject(width, f"{what} has zero width")
    else:
        return constant.value
    return UNKNOWN


def finish_record(cx: Context, record: Record, attributes: Attributes | None, pragma_limit: int) -> None:
    flags = 0 if attributes is None else attributes.flags
    record.transparent = record.is_union and flags & TRANSPARENT_UNION != 0
    packing = Packing(flags & PACKED != 0, 0 if attributes is None else attributes.align, pragma_limit)
    if not lay_out(record, packing, cx.types.max_object_size):
        cx.error(record.location, f"type {describe(record.type)} is too large")


def fix_enumeration(cx: Context, enumeration: Enumeration, underlying: Type, location: int) -> None:
    """Obey `enum e : underlying`."""
    if not underlying.is_integer or underlying.has_parts or underlying.enumeration is not None:
        if not underlying.is_error:
            cx.error(location, f"invalid underlying type {describe(underlying)} for an enumeration")
    elif not enumeration.complete:
        _represent(enumeration, underlying.plain)
    elif enumeration.type.base is not underlying.plain:
        cx.error(location, f"enumeration redeclared with different underlying type {describe(underlying)}")


def _represent(enumeration: Enumeration, underlying: Type) -> None:
    enumeration.type.take_representation(underlying)
    enumeration.type.base = underlying
    enumeration.type.is_bool = underlying.is_bool
    enumeration.finish()


def _fits(value: int, signed: bool, type: Type) -> bool:
    return wrapped(value, type) == value and (value >= 0 or signed == type.signed)


def next_enumerator_value(cx: Context, previous: Constant, location: int) -> Constant:
    value = wrap_add(previous.value, 1)
    signed = previous.type.signed and (previous.value < 0 or value > 0)
    if value == 0 and not signed:
        cx.error(location, "overflow in enumeration values")
    return Constant(cx.types.integer_of_size(8, signed), location, value)


def add_enumerator(cx: Context, enumeration: Enumeration, declarator: Declarator, constant: Constant) -> None:
    value = constant.value
    type = cx.types.signed_int if _fits(value, constant.type.signed, cx.types.signed_int) else constant.type
    if enumeration.complete:
        type = enumeration.type
        if not _fits(value, constant.type.signed, type):
            cx.error(declarator.location, f"enumerator value is not representable in {describe(type.base)}")
    known = cx.scopes.find_here(declarator.name)
    if cx.standard >= 2023 and isinstance(known, Enumerator) and known.value == value:
        if known.location < enumeration.location and enumeration.name != "":
            return
    enumerator = Enumerator(declarator.name, declarator.location, type, declarator.attributes, value=value)
    enumeration.enumerators.append(enumerator)
    bind(cx, enumerator)


def finish_enumeration(cx: Context, enumeration: Enumeration, attributes: Attributes | None) -> None:
    """As in gcc, the type is unsigned unless a value is negative, and only as wide as it must be past `int`."""
    if enumeration.complete:
        return
    members = enumeration.enumerators
    signed = any(member.value < 0 and member.type.signed for member in members)
    packed = cx.options.short_enums or (attributes is not None and attributes.flags & PACKED != 0)
    type = cx.types.integer_of_size(1 if packed else cx.types.signed_int.size, signed)
    if attributes is not None and attributes.mode != "":
        type = type_of_mode(cx, type, attributes)
    for member in members:
        while type.is_integer and type.size < 8 and not _fits(member.value, member.type.signed, type):
            type = cx.types.integer_of_size(type.size * 2, signed)
    _represent(enumeration, type)
    for member in members:
        if member.type is not cx.types.signed_int:
            member.type = enumeration.type
