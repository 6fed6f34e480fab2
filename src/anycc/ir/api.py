"""What a unit declares for the users of a library: functions, variables, types and constants.

A front end describes a unit and stores the bytes in `Module.apis`. The .NET back end merges the descriptions,
keeps what the link exports, and writes the public classes.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Final

from anycc.support.binary import MalformedData, Reader, write_bytes, write_signed, write_text, write_unsigned

_NESTING_LIMIT: Final = 2000
_INCOMPLETE_ENUM: Final = -1  # as the size of its integer type
_USUAL_ENUM_SIZE: Final = 4


class Form(IntEnum):
    VOID = 0
    BOOL = 1
    CHAR = 2  # Plain `char`.
    SIGNED = 3
    UNSIGNED = 4
    FLOAT = 5
    POINTER = 6
    ARRAY = 7
    FUNCTION = 8
    RECORD = 9  # Also whatever else travels through memory: complex numbers, vectors and 128-bit integers.
    ENUM = 10


_FORMS: Final = [Form(number) for number in range(Form.ENUM + 1)]


@dataclass(eq=False, slots=True)
class ApiType:
    """`parts` has what is pointed to or held, an enum's integer type, or a function's result and parameters."""

    form: Form
    size: int = 0  # Zero if it is unknown.
    parts: list[Item] = field(default_factory=list)
    tag: Tag | None = None
    name: str = ""  # Of a function type: its typedef, if it has one.
    is_const: bool = False
    is_variadic: bool = False

    @property
    def inner(self) -> ApiType:
        return self.parts[0].type


@dataclass(eq=False, slots=True)
class Item:
    """A function, variable, constant, parameter, member or enumerator."""

    name: str
    type: ApiType
    value: int = 0  # Of a number, as its bits. Of a member, its offset in bits.
    width: int = 0  # Of a bit-field.
    text: str = ""  # Of a string constant. Of a function or variable, its symbol.
    comment: str = ""


@dataclass(eq=False, slots=True)
class Tag:
    """A struct, union or enum. An opaque one has no size."""

    name: str
    index: int  # In `Api.tags`.
    size: int = 0
    align: int = 1
    members: list[Item] = field(default_factory=list)
    comment: str = ""


@dataclass(eq=False, slots=True)
class Api:
    is_chosen: bool = False  # It describes a header that the user named, and so the other units do not count.
    tags: list[Tag] = field(default_factory=list)
    symbols: list[Item] = field(default_factory=list)
    constants: list[Item] = field(default_factory=list)
    types: list[Item] = field(default_factory=list)  # Wanted even if no symbol uses them.


def write_api(api: Api) -> bytes:
    out = bytearray([1 if api.is_chosen else 0])
    write_unsigned(out, len(api.tags))
    for tag in api.tags:
        write_text(out, tag.name)
        write_text(out, tag.comment)
        write_unsigned(out, tag.size)
        write_unsigned(out, tag.align)
        _write_items(out, tag.members)
    for items in [api.symbols, api.constants, api.types]:
        _write_items(out, items)
    return bytes(out)


def read_api(description: bytes) -> Api:
    return _ApiReader(description).api()


def merge_apis(descriptions: list[bytes]) -> Api:
    """The first of each name counts. Tags that share a name but not a layout get different names."""
    units = [read_api(description) for description in descriptions]
    chosen = [unit for unit in units if unit.is_chosen]
    merged = Api()
    tags: dict[str, Tag] = {}
    seen: set[str] = set()
    for unit in chosen or units:
        for tag in unit.tags:
            _merge_tag(tags, tag)
        for items, into in [(unit.symbols, merged.symbols), (unit.constants, merged.constants)]:
            for item in items:
                if item.name not in seen:
                    seen.add(item.name)
                    into.append(item)
        merged.types.extend(unit.types)
    merged.tags = list(tags.values())
    return merged


def _merge_tag(tags: dict[str, Tag], tag: Tag) -> None:
    stem = tag.name
    number = 1
    while tag.name in tags and _differ(tags[tag.name], tag):
        number += 1
        tag.name = f"{stem}_{number}"
    if tag.name not in tags or tags[tag.name].size == 0:
        tags[tag.name] = tag


def _differ(one: Tag, other: Tag) -> bool:
    return one.size > 0 and other.size > 0 and (one.size != other.size or _outline(one) != _outline(other))


def _outline(tag: Tag) -> str:
    return " ".join([f"{member.name}:{member.value}:{int(member.type.form)}" for member in tag.members])


def _write_items(out: bytearray, items: list[Item]) -> None:
    write_unsigned(out, len(items))
    for item in items:
        for text in [item.name, item.text, item.comment, item.type.name]:
            write_bytes(out, text.encode("latin-1"))
        write_signed(out, item.value)
        described = item.type
        flags = (1 if described.is_const else 0) | (2 if described.is_variadic else 0)
        tag = 0 if described.tag is None else described.tag.index + 1
        for number in [item.width, int(described.form), described.size, flags, tag]:
            write_unsigned(out, number)
        _write_items(out, described.parts)


class _ApiReader(Reader):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._tags: list[Tag] = []

    def api(self) -> Api:
        is_chosen = self.unsigned() != 0
        self._tags = [Tag("", index) for index in range(self.count())]
        for tag in self._tags:
            tag.name = self.text()
            tag.comment = self.text()
            tag.size = self.unsigned()
            tag.align = self.unsigned()
            tag.members = self._items(0)
        return Api(is_chosen, self._tags, self._items(0), self._items(0), self._items(0))

    def _items(self, depth: int) -> list[Item]:
        if depth > _NESTING_LIMIT:
            raise MalformedData
        return [self._item(depth) for _ in range(self.count())]

    def _item(self, depth: int) -> Item:
        described = ApiType(Form.VOID)
        item = Item(self.text(), described)
        item.text = self.text()
        item.comment = self.text()
        described.name = self.text()
        item.value = self.signed()
        item.width = self.unsigned()
        described.form = _FORMS[self.below(len(_FORMS))]
        size = self.unsigned()
        described.size = _USUAL_ENUM_SIZE if size == _INCOMPLETE_ENUM else size
        flags = self.unsigned()
        described.is_const = flags & 1 != 0
        described.is_variadic = flags & 2 != 0
        tag = self.below(len(self._tags) + 1)
        described.tag = self._tags[tag - 1] if tag else None
        described.parts = self._items(depth + 1)
        return item
