"""Describe a checked unit for .NET: its public declarations, and the signatures of its imports."""

from typing import Final

from anycc.c.comments import comment_for
from anycc.c.macro_constants import macro_constants
from anycc.c.pp.preprocessor import Preprocessor
from anycc.c.sema.context import Context
from anycc.c.tree import Constant, Object, StringLiteral
from anycc.c.types.model import CONST, Enumeration, Record, Tag, Type
from anycc.ir import api
from anycc.ir.api import Api, ApiType, Form, Item, write_api
from anycc.source.source_map import NO_LOCATION

_FLOAT_NAMES: Final = {4: "float32", 8: "float64"}


def describe_api(cx: Context, preprocessor: Preprocessor, is_chosen: bool) -> bytes:
    """What the unit defines; or, for a header that the user has chosen, what the header itself declares."""
    return write_api(_Describer(cx, is_chosen).describe(preprocessor))


def full_cli_import(text: str, function: Type) -> str:
    """Spell out the short form of `__cli_import`, which takes its types from the prototype."""
    if "::" not in text or " " in text.strip(" ") or function.signature is None:
        return text
    parameters = [
        "utf8" if _is_text(parameter.type) else _cli_type(parameter.type) for parameter in function.signature.parameters
    ]
    return f"{_cli_type(function.base)} {text}({', '.join(parameters)})"


def _is_text(type: Type) -> bool:
    return type.is_pointer and type.base.plain.name == "char" and type.base.qualifiers & CONST != 0


def _cli_type(type: Type) -> str:
    if type.is_pointer:
        return _cli_type(type.base) + "*"
    if type.is_bool:
        return "bool"
    if type.is_float:
        return _FLOAT_NAMES[type.size]
    if type.is_integer and type.in_register:
        return f"{'int' if type.signed and type.plain.name != 'char' else 'uint'}{type.size * 8}"
    return "void"


class _Describer:
    def __init__(self, cx: Context, is_chosen: bool) -> None:
        self._cx = cx
        self._sources = cx.diagnostics.sources
        self._api = Api(is_chosen)
        self._tags: dict[Tag, api.Tag] = {}
        self._blobs: dict[str, api.Tag] = {}
        self._unfilled: list[Tag] = []
        self._typedef_names: dict[Tag, str] = {}

    def describe(self, preprocessor: Preprocessor) -> Api:
        unit = self._cx.unit
        for typedef in reversed(unit.typedefs):
            tag = typedef.type.tag()
            if tag is not None and (not typedef.name.startswith("_") or not tag.name):
                self._typedef_names[tag] = typedef.name
        for target in unit.objects:
            if target.external and (self._is_public(target.location) if self._api.is_chosen else target.defined):
                self._api.symbols.append(self._symbol(target))
        for tag in unit.tags:
            if self._is_public(tag.location):
                self._add_tag(tag)
        for name, location, value in macro_constants(self._cx, preprocessor, self._is_public):
            item = Item(name, self._type(value.type, name), comment=self._comment(location))
            if isinstance(value, Constant):
                item.value = value.value
            elif isinstance(value, StringLiteral):
                item.text = value.data.decode("latin-1")
            self._api.constants.append(item)
        while self._unfilled:
            self._fill(self._unfilled.pop())
        return self._api

    def _is_public(self, location: int) -> bool:
        if location == NO_LOCATION or self._sources.in_system_header(location):
            return False
        file = self._sources.file_at(self._sources.file_location(location))
        return not file.path.startswith("<") and (not self._api.is_chosen or file.included_from == NO_LOCATION)

    def _comment(self, location: int) -> str:
        return comment_for(self._sources, location) if self._api.is_chosen and location != NO_LOCATION else ""

    def _symbol(self, target: Object) -> Item:
        renamed = "" if target.attributes is None else target.attributes.symbol_name
        described = self._type(target.type, target.name)
        return Item(target.name, described, text=renamed or target.name, comment=self._comment(target.location))

    def _add_tag(self, tag: Tag) -> None:
        """Enumerators are constants as well, as C code uses them as plain numbers."""
        if isinstance(tag, Enumeration):
            for enumerator in tag.enumerators:
                number = self._number(enumerator.type)
                comment = self._comment(enumerator.location)
                self._api.constants.append(Item(enumerator.name, number, enumerator.value, comment=comment))
        in_header = self._sources.file_at(self._sources.file_location(tag.location)).included_from != NO_LOCATION
        if self._name_of(tag) and (self._api.is_chosen or in_header or isinstance(tag, Enumeration)):
            self._api.types.append(Item("", self._type(tag.type, "")))

    def _name_of(self, tag: Tag) -> str:
        return self._typedef_names.get(tag, tag.name)

    def _type(self, type: Type, context: str) -> ApiType:
        """`context` names what has no name of its own."""
        tag = type.tag()
        described = ApiType(Form.VOID, max(type.size, 0))
        if isinstance(tag, Record) or (tag is not None and tag.complete and self._name_of(tag)):
            described.form = Form.RECORD if isinstance(tag, Record) else Form.ENUM
            described.tag = self._tag(tag, context)
            described.parts = [] if isinstance(tag, Record) else [Item("", self._number(type))]
        elif type.has_parts:
            described.form = Form.RECORD
            described.tag = self._blob(type)
        elif type.is_pointer or type.is_array:
            described.form = Form.POINTER if type.is_pointer else Form.ARRAY
            described.parts = [Item("", self._type(type.base, context))]
            if type.base.is_function and type.typedef is not None and type.base.typedef is None:
                described.inner.name = type.typedef.name
        elif type.signature is not None:
            described.form = Form.FUNCTION
            described.name = context if type.typedef is None else type.typedef.name
            described.is_variadic = type.signature.variadic
            described.parts = [Item("", self._type(type.base, context + "_result"))]
            for index, parameter in enumerate(type.signature.parameters):
                name = parameter.name or f"arg{index + 1}"
                described.parts.append(Item(name, self._type(parameter.type, f"{context}_{name}")))
        elif type.is_real:
            described = self._number(type)
        elif type.is_scalar:
            described = ApiType(Form.POINTER, type.size, [Item("", ApiType(Form.VOID))])
        described.is_const = type.qualifiers & CONST != 0
        return described

    def _number(self, type: Type) -> ApiType:
        if type.is_float or type.is_bool:
            return ApiType(Form.FLOAT if type.is_float else Form.BOOL, type.size)
        form = Form.CHAR if type.plain.name == "char" else Form.SIGNED if type.signed else Form.UNSIGNED
        return ApiType(form, type.size)

    def _new_tag(self, name: str) -> api.Tag:
        self._api.tags.append(api.Tag(name, len(self._api.tags)))
        return self._api.tags[-1]

    def _tag(self, tag: Tag, context: str) -> api.Tag:
        if tag not in self._tags:
            self._tags[tag] = self._new_tag(self._name_of(tag) or context + "_t")
            self._unfilled.append(tag)
        return self._tags[tag]

    def _blob(self, type: Type) -> api.Tag:
        """A complex number, a vector or a 128-bit integer, as a struct."""
        part = self._number(type.base) if type.is_complex or type.is_vector else ApiType(Form.UNSIGNED, 8)
        stem = "Complex" if type.is_complex else "Vector" if type.is_vector else "Integer"
        name = f"{stem}{type.size * 8}" + (f"_{_cli_type(type.base)}" if type.is_vector else "")
        if name not in self._blobs:
            tag = self._new_tag(name)
            tag.size = type.size
            tag.align = type.align
            if type.is_complex:
                tag.members = [Item("real", part), Item("imaginary", part, part.size * 8)]
            else:
                tag.members = [Item("parts", ApiType(Form.ARRAY, type.size, [Item("", part)]))]
            self._blobs[name] = tag
        return self._blobs[name]

    def _fill(self, tag: Tag) -> None:
        described = self._tags[tag]
        described.comment = self._comment(tag.location)
        if not tag.complete:
            return
        described.size = tag.type.size
        described.align = tag.type.align
        if isinstance(tag, Record):
            self._add_members(described, tag, 0)
        elif isinstance(tag, Enumeration):
            number = self._number(tag.type)
            described.members = [
                Item(enumerator.name, number, enumerator.value, comment=self._comment(enumerator.location))
                for enumerator in tag.enumerators
            ]

    def _add_members(self, described: api.Tag, record: Record, start: int) -> None:
        for member in record.fields:
            offset = start + member.offset
            if member.name:
                item = Item(member.name, self._type(member.type, f"{described.name}_{member.name}"), offset * 8)
                item.comment = self._comment(member.location)
                if member.is_bit_field():
                    item.value += member.bit
                    item.width = member.width
                described.members.append(item)
            elif member.type.record is not None:
                self._add_members(described, member.type.record, offset)
