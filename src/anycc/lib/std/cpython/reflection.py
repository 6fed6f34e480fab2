"""Reflection under CPython, from the annotations of dataclasses."""

from dataclasses import MISSING, Field, fields
from enum import Enum
from typing import Any, Final, get_args, get_type_hints

from anycc.lib.std.shapes import Datum, Member, Shape, ShapeKind

_SCALARS: Final = {int: ShapeKind.INT, bool: ShapeKind.BOOL, str: ShapeKind.STR}


def _kind_of(kind: Any) -> ShapeKind:
    if kind in _SCALARS:
        return _SCALARS[kind]
    if get_args(kind):
        return ShapeKind.OPTIONAL
    if issubclass(kind, Enum):
        return ShapeKind.ENUM
    return ShapeKind.UNION if kind.__subclasses__() else ShapeKind.STRUCT


def _held_by(optional: Any) -> Any:
    (held,) = (kind for kind in get_args(optional) if kind is not type(None))
    return held


def _typed_fields(kind: Any) -> list[tuple[Field[Any], Any]]:
    hints = get_type_hints(kind)
    return [(field, hints[field.name]) for field in fields(kind)]


def _default(field: Field[Any], kind: Any) -> Datum | None:
    if field.default_factory is not MISSING:
        return to_datum(kind, field.default_factory())
    return None if field.default is MISSING else to_datum(kind, field.default)


def shape_of(kind: Any) -> Shape:
    members: list[Member] = []
    match _kind_of(kind):
        case ShapeKind.OPTIONAL:
            held = shape_of(_held_by(kind))
            return Shape(ShapeKind.OPTIONAL, f"{held.name} | None", [Member("", 0, held)])
        case ShapeKind.ENUM:
            members = [Member(member.name, member.value) for member in kind]
        case ShapeKind.STRUCT:
            members = [Member(each.name, 0, shape_of(hint), _default(each, hint)) for each, hint in _typed_fields(kind)]
        case ShapeKind.UNION:
            members = [Member(each.__name__, tag, shape_of(each)) for tag, each in enumerate(kind.__subclasses__())]
    return Shape(_kind_of(kind), kind.__name__, members)


def to_datum(kind: Any, value: Any) -> Datum:
    match _kind_of(kind):
        case ShapeKind.INT | ShapeKind.BOOL:
            return Datum(number=int(value))
        case ShapeKind.STR:
            return Datum(text=value)
        case ShapeKind.OPTIONAL:
            return Datum(items=[] if value is None else [to_datum(_held_by(kind), value)])
        case ShapeKind.ENUM:
            return Datum(number=list(kind).index(value))
        case ShapeKind.STRUCT:
            return Datum(items=[to_datum(hint, getattr(value, field.name)) for field, hint in _typed_fields(kind)])
        case ShapeKind.UNION:
            return Datum(number=kind.__subclasses__().index(type(value)), items=[to_datum(type(value), value)])


def from_datum(kind: Any, datum: Datum) -> Any:
    match _kind_of(kind):
        case ShapeKind.INT | ShapeKind.BOOL:
            return kind(datum.number)
        case ShapeKind.STR:
            return datum.text
        case ShapeKind.OPTIONAL:
            return from_datum(_held_by(kind), datum.items[0]) if datum.items else None
        case ShapeKind.ENUM:
            return list(kind)[datum.number]
        case ShapeKind.STRUCT:
            pairs = zip(_typed_fields(kind), datum.items, strict=True)
            return kind(**{field.name: from_datum(hint, item) for (field, hint), item in pairs})
        case ShapeKind.UNION:
            return from_datum(kind.__subclasses__()[datum.number], datum.items[0])
