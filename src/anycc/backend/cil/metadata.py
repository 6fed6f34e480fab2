"""An assembly under construction: its types, members, references and method bodies."""

from typing import Final

from anycc.backend.cil import tables
from anycc.backend.cil.code import Code
from anycc.backend.cil.encoding import compressed, content_guid
from anycc.backend.cil.signatures import (
    CLASS,
    SYSTEM_NAMES,
    VALUE_TYPE,
    VOID,
    field_signature,
    locals_signature,
    method_signature,
    property_signature,
    token_of_named,
)
from anycc.backend.cil.tables import ROW_MASK, Tables
from anycc.lib.std.regions import copy_text, region_of

CORE_LIBRARY: Final = "mscorlib"
RUNTIME_LIBRARY: Final = "Anycc.Runtime"

# Flags of types, fields and methods, by their names in ILAsm. [ECMA-335 II.23.1]
_TYPE_FLAGS: Final = {
    "private": 0,
    "public": 0x1,
    "nested-public": 0x2,
    "sequential": 0x8,
    "explicit": 0x10,
    "abstract": 0x80,
    "sealed": 0x100,
    "beforefieldinit": 0x100000,
}
_FIELD_FLAGS: Final = {
    "private": 0x1,
    "assembly": 0x3,
    "public": 0x6,
    "static": 0x10,
    "initonly": 0x20,
    "literal": 0x8040,
    "rva": 0x100,
    "specialname": 0x600,
}
# The upper half holds the implementation flags.
METHOD_FLAGS: Final = {
    "private": 0x1,
    "assembly": 0x3,
    "family": 0x4,
    "public": 0x6,
    "static": 0x10,
    "final": 0x20,
    "virtual": 0x40,
    "newslot": 0x100,
    "abstract": 0x400,
    "specialname": 0x800,
    "runtime": 0x3 << 16,
    "noinlining": 0x8 << 16,
    "synchronized": 0x20 << 16,
    "aggressiveinlining": 0x100 << 16,
    "aggressiveoptimization": 0x200 << 16,
}
_HIDE_BY_SIGNATURE: Final = 0x80
_CONSTRUCTOR: Final = 0x1800

_ECMA_KEY: Final = b"\xb7\x7a\x5c\x56\x19\x34\xe0\x89"
_MICROSOFT_KEY: Final = b"\xb0\x3f\x5f\x7f\x11\xd5\x0a\x3a"
_ECMA_ASSEMBLIES: Final = [CORE_LIBRARY, "System", "System.Core", "System.Numerics", "System.Xml", "System.Data"]


def _flags(table: dict[str, int], names: str) -> int:
    return sum(table[name] for name in names.split(" ") if name)


def _split_name(full_name: str) -> tuple[str, str]:
    dot = full_name.rfind(".")
    return full_name[: max(dot, 0)], full_name[dot + 1 :]


class Metadata:
    """Types may be declared at any time. A type owns a run of rows, so members come in the order of their types."""

    def __init__(self, name: str, version: int = 0) -> None:
        self.tables = Tables()
        self.bodies = bytearray()
        self.data = bytearray()
        self.entry_point = 0
        self._tokens: dict[str, int] = {}
        self._field_owner = 0
        self._method_owner = 0
        self._property_owner = 0
        rows = self.tables
        rows.add(tables.MODULE, [0, rows.string(name + ".dll"), 1, 0, 0])
        self.assembly = rows.add(tables.ASSEMBLY, [0x8004, version, 0, 0, 0, 0, 0, rows.string(name), 0])
        self.module_type = self.add_type("private", "<Module>", "")

    def recall(self, key: str) -> int:
        """The token that was remembered under `key`, or 0."""
        return self._tokens.get(key, 0)

    def remember(self, key: str, token: int) -> int:
        with region_of(self):
            self._tokens[copy_text(key)] = token
        return token

    def assembly_ref(self, name: str) -> int:
        token = self.recall(f"[{name}]")
        if token:
            return token
        is_framework = name == CORE_LIBRARY or name.split(".")[0] == "System"
        key = _ECMA_KEY if name in _ECMA_ASSEMBLIES else _MICROSOFT_KEY if is_framework else b""
        version = 4 if is_framework else 1 if name == RUNTIME_LIBRARY else 0
        row = [version, 0, 0, 0, 0, self.tables.blob(key), self.tables.string(name), 0, 0]
        return self.remember(f"[{name}]", self.tables.add(tables.ASSEMBLY_REF, row))

    def type_ref(self, full_name: str, assembly: str = CORE_LIBRARY) -> int:
        """`full_name` separates nested types with `/`."""
        scope = self.assembly_ref(assembly)
        for part in full_name.split("/"):
            namespace, name = _split_name(part)
            scope = self.tables.share(tables.TYPE_REF, [scope, self.tables.string(name), self.tables.string(namespace)])
        return scope

    def defined_type(self, full_name: str) -> int:
        return self.recall("type " + full_name)

    def type_token(self, signature: bytes) -> int:
        """The token by which an instruction names a type."""
        if signature[:1] in (CLASS, VALUE_TYPE):
            return token_of_named(signature)
        if signature in SYSTEM_NAMES:
            return self.type_ref(SYSTEM_NAMES[signature])
        return self.tables.share(tables.TYPE_SPEC, [self.tables.blob(signature)])

    def member_ref(self, owner: int, name: str, signature: bytes) -> int:
        return self.tables.share(tables.MEMBER_REF, [owner, self.tables.string(name), self.tables.blob(signature)])

    def method_spec(self, method: int, arguments: list[bytes]) -> int:
        instantiation = b"\x0a" + compressed(len(arguments)) + b"".join(arguments)
        return self.tables.share(tables.METHOD_SPEC, [method, self.tables.blob(instantiation)])

    def signature_token(self, signature: bytes) -> int:
        return self.tables.share(tables.STANDALONE_SIG, [self.tables.blob(signature)])

    def add_type(self, flags: str, full_name: str, base: str = "System.Object", base_in: str = CORE_LIBRARY) -> int:
        namespace, name = _split_name(full_name)
        extends = self.type_ref(base, base_in) if base else 0
        row = [_flags(_TYPE_FLAGS, flags), self.tables.string(name), self.tables.string(namespace), extends, 0, 0]
        return self.remember("type " + full_name, self.tables.add(tables.TYPE_DEF, row))

    def add_static_class(self, flags: str, full_name: str) -> int:
        return self.add_type(flags + " abstract sealed", full_name)

    def add_struct(self, flags: str, full_name: str, size: int = 0, packing: int = 0) -> int:
        token = self.add_type(flags + " sealed", full_name, "System.ValueType")
        if size or packing:
            self.tables.add(tables.CLASS_LAYOUT, [packing, size, token])
        return token

    def add_type_parameter(self, owner: int, name: str, flags: int = 0, constraint: int = 0) -> None:
        parameter = self.tables.add(tables.GENERIC_PARAM, [0, flags, owner, self.tables.string(name)])
        if constraint:
            self.tables.add(tables.GENERIC_CONSTRAINT, [parameter, constraint])

    def add_field(self, owner: int, flags: str, name: str, field_type: bytes) -> int:
        self._field_owner = self._open_member_lists(self._field_owner, owner & ROW_MASK, tables.FIELD)
        row = [_flags(_FIELD_FLAGS, flags), self.tables.string(name), self.tables.blob(field_signature(field_type))]
        return self.tables.add(tables.FIELD, row)

    def add_constant(self, owner: int, name: str, field_type: bytes, value_type: bytes, value: bytes) -> None:
        field = self.add_field(owner, "public static literal", name, field_type)
        self.tables.add(tables.CONSTANT, [value_type[0], field, self.tables.blob(value)])

    def add_method(self, owner: int, flags: str, name: str, signature: bytes) -> int:
        """Declare a method. Name its parameters before declaring the next; give it a body at any time."""
        self._method_owner = self._open_member_lists(self._method_owner, owner & ROW_MASK, tables.METHOD_DEF)
        bits = _flags(METHOD_FLAGS, flags) | _HIDE_BY_SIGNATURE | (_CONSTRUCTOR if name in (".ctor", ".cctor") else 0)
        rows = self.tables
        row = [-1, bits >> 16, bits & 0xFFFF, rows.string(name), rows.blob(signature), rows.next_token(tables.PARAM)]
        return rows.add(tables.METHOD_DEF, row)

    def add_parameter(self, index: int, name: str) -> int:
        return self.tables.add(tables.PARAM, [0, index + 1, self.tables.string(name)])

    def add_property(self, owner: int, name: str, signature: bytes, getter: int, setter: int = 0) -> None:
        if owner != self._property_owner:
            self._property_owner = owner
            self.tables.add(tables.PROPERTY_MAP, [owner, self.tables.next_token(tables.PROPERTY)])
        token = self.tables.add(tables.PROPERTY, [0, self.tables.string(name), self.tables.blob(signature)])
        self.tables.add(tables.METHOD_SEMANTICS, [2, getter, token])
        if setter:
            self.tables.add(tables.METHOD_SEMANTICS, [1, setter, token])

    def add_getter(self, owner: int, name: str, property_type: bytes, is_static: bool) -> int:
        """Declare a read-only property, and give the method that needs a body."""
        flags = "public specialname aggressiveinlining" + (" static" if is_static else "")
        getter = self.add_method(owner, flags, "get_" + name, method_signature(property_type, [], not is_static))
        self.add_property(owner, name, property_signature(property_type, [], not is_static), getter)
        return getter

    def add_attribute(
        self, parent: int, attribute: str, parameters: list[bytes], arguments: bytes = b"", assembly: str = CORE_LIBRARY
    ) -> None:
        constructor = self.member_ref(
            self.type_ref(attribute, assembly), ".ctor", method_signature(VOID, parameters, True)
        )
        self.tables.add(tables.CUSTOM_ATTRIBUTE, [parent, constructor, self.tables.blob(b"\1\0" + arguments + b"\0\0")])

    def set_body(self, method: int, code: Code) -> int:
        """Gives the token of the locals' signature, or 0."""
        locals_token = self.signature_token(locals_signature(code.locals)) if code.locals else 0
        self.tables.set_cell(method, 0, code.write_body(self.bodies, locals_token))
        return locals_token

    def serialise(self, code_address: int) -> bytes:
        rows = self.tables
        last_type = rows.count(tables.TYPE_DEF)
        self._open_member_lists(self._field_owner, last_type, tables.FIELD)
        self._open_member_lists(self._method_owner, last_type, tables.METHOD_DEF)
        rows.guid(content_guid([rows.strings, rows.blobs, self.bodies, self.data]))
        return rows.serialise("v4.0.30319", code_address)

    def _open_member_lists(self, current: int, owner: int, table: int) -> int:
        """Start the member lists of the types after `current`, up to `owner`, at the table's next row."""
        assert owner >= current, "members must come in the order of their types"
        column = 4 if table == tables.FIELD else 5
        for row in range(current + 1, owner + 1):
            self.tables.set_cell(tables.TYPE_DEF << 24 | row, column, self.tables.next_token(table))
        return owner
