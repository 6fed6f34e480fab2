"""The members of a library's public structs and enums.

A member is a field where the runtime can be told its offset. Otherwise it is a property that returns a reference,
which C# uses in the same way: in a struct whose layout depends on the machine, and for a `CPtr` or `FuncPtr`
to another of the library's types, as runtimes fail to load generic structs that hold each other.
"""

from anycc.backend.cil import signatures, tables
from anycc.backend.cil.api_types import ApiTypes, Declared, Mismatch, Pair, Public, pointer_fields, system_type
from anycc.backend.cil.documentation import Documentation
from anycc.backend.cil.encoding import put
from anycc.backend.cil.metadata import CORE_LIBRARY
from anycc.backend.cil.signatures import INT32, NINT, VOID, method_signature, named_type, property_signature
from anycc.backend.cil.support import Support
from anycc.ir.api import Form, Item, Tag


def number_bytes(value: int, size: int) -> bytes:
    out = bytearray()
    put(out, value, size)
    return bytes(out)


def load_either(narrow: int, wide: int) -> str:
    """Push an int32 that depends on the machine. The JIT folds it."""
    if narrow == wide:
        return f"ldc {wide}"
    return f"sizeof nint; ldc 3; shr; ldc {wide - narrow}; mul; ldc {narrow}; add"


class ApiStructs:
    def __init__(self, support: Support, types: ApiTypes, documentation: Documentation, big_endian: bool) -> None:
        self._support = support
        self._metadata = support.metadata
        self._types = types
        self._documentation = documentation
        self._flip = 7 if big_endian else 0

    def define_enum(self, declared: Declared) -> None:
        narrow, wide = self._types.tags_of(declared.type)
        number = self._types.of(declared.type.part(0)).signature
        self._metadata.add_field(declared.token, "public specialname", "value__", number)
        self._documentation.add("T", declared.name, wide.comment)
        narrow_values = {member.name: member.value for member in narrow.members}
        for member in wide.members:
            if member.name in narrow_values and narrow_values[member.name] == member.value:
                value = number_bytes(member.value, wide.size)
                self._metadata.add_constant(
                    declared.token, member.name, named_type(declared.token, True), number, value
                )
                self._documentation.add("F", f"{declared.name}.{member.name}", member.comment)

    def define_struct(self, declared: Declared) -> None:
        narrow, wide = self._types.tags_of(declared.type)
        self._documentation.add("T", declared.name, wide.comment)
        if pointer_fields(narrow, wide) < 0:
            return
        self._define_storage(declared, narrow, wide)
        narrow_members = {member.name: member for member in narrow.members}
        for member in wide.members:
            if member.name in narrow_members:
                try:
                    self._define_member(declared, narrow_members[member.name], member, narrow.size == wide.size)
                except Mismatch:
                    continue  # Its bytes are there all the same.

    def _define_storage(self, declared: Declared, narrow: Tag, wide: Tag) -> None:
        metadata = self._metadata
        if narrow.size == wide.size:
            first = system_type("Byte" if wide.align == 1 else f"Int{min(wide.align, 8) * 8}")
            field = metadata.add_field(declared.token, "private", "<first>", first.signature)
            metadata.tables.add(tables.FIELD_LAYOUT, [0, field])
            return
        # Pointer-sized storage comes in powers of two, so that a large array needs few fields.
        count = pointer_fields(narrow, wide)
        for power in range(32):
            if count >> power & 1:
                metadata.add_field(declared.token, "private", f"<words{power}>", self._support.words_type(power))
        filler = narrow.size - 4 * count
        if filler > 0:
            name = f"<Filler{filler}>"
            token = metadata.defined_type(name) or metadata.add_struct("private explicit", name, filler, 1)
            metadata.add_field(declared.token, "private", "<filler>", named_type(token, True))

    def _define_member(self, declared: Declared, narrow: Item, wide: Item, has_one_size: bool) -> None:
        pair = Pair(narrow.type, wide.type)
        public = self._types.value(pair.element())
        address = f"ldarg 0; {load_either(narrow.value // 8, wide.value // 8)}; add"
        kind = "P"
        if wide.width > 0:
            self._define_bit_field(declared.token, narrow, wide, public)
        elif pair.form is Form.ARRAY and wide.type.size > 0:
            self._define_array(declared.token, wide.name, pair, public, address)
        elif (
            has_one_size
            and narrow.value == wide.value
            and narrow.type.size == wide.type.size
            and _is_plain(pair, public)
        ):
            field = self._metadata.add_field(declared.token, "public", wide.name, public.signature)
            self._metadata.tables.add(tables.FIELD_LAYOUT, [wide.value // 8, field])
            kind = "F"
        else:
            getter = self._metadata.add_getter(declared.token, wide.name, signatures.BY_REF + public.signature, False)
            self._support.fill(getter, f"{address}; ret")
        self._documentation.add(kind, f"{declared.name}.{wide.name}", wide.comment)

    def _define_array(self, owner: int, name: str, pair: Pair, element: Public, address: str) -> None:
        """A span of all the elements, at any depth. A raw pointer cannot be a type argument."""
        if pair.element().form is Form.POINTER and not element.is_wrapper:
            element = system_type("IntPtr")
        metadata = self._metadata
        counts = load_either(
            pair.narrow.size // max(pair.element().narrow.size, 1), pair.wide.size // max(pair.element().wide.size, 1)
        )
        span = self._types.span_of("Span", element).signature
        newer, older = self._span_maker(owner, element, "System.Memory"), self._span_maker(owner, element, CORE_LIBRARY)
        choice = f"ldsfld $modern; brfalse old; call #{newer}; ret; old: call #{older}; ret"
        self._support.fill(metadata.add_getter(owner, name, span, False), f"{address}; {counts}; {choice}")

    def _span_maker(self, owner: int, element: Public, assembly: str) -> int:
        """.NET and Mono keep `MemoryMarshal` in different assemblies."""
        metadata = self._metadata
        name = f"<Span {assembly} {metadata.type_token(element.signature)}>"
        if metadata.recall(f"{owner}{name}") == 0:
            variable = Public(signatures.METHOD_VARIABLE + b"\0", "")
            marshal = metadata.type_ref("System.Runtime.InteropServices.MemoryMarshal", assembly)
            create = metadata.member_ref(marshal, "CreateSpan", self._span_signature(variable, 1))
            method = metadata.add_method(owner, "private static", name, self._span_signature(element, 0))
            self._support.fill(
                method, f"ldarg 0; ldarg 1; call #{metadata.method_spec(create, [element.signature])}; ret"
            )
            metadata.remember(f"{owner}{name}", method)
        return metadata.recall(f"{owner}{name}")

    def _span_signature(self, element: Public, generics: int) -> bytes:
        span = self._types.span_of("Span", element).signature
        return method_signature(span, [signatures.BY_REF + element.signature, INT32], False, generics)

    def _define_bit_field(self, owner: int, narrow: Item, wide: Item, public: Public) -> None:
        metadata = self._metadata
        number = wide.type.inner if wide.type.form is Form.ENUM else wide.type
        place = f"ldarg 0; {load_either(narrow.value, wide.value)}; ldc {wide.width}; ldc {self._flip}"
        spare = 64 - wide.width
        extend = f"ldc {spare}; shl; ldc {spare}; shr" if number.form is Form.SIGNED else ""
        is_native = public.signature in (NINT, signatures.NUINT)
        convert = "conv.i" if is_native else "conv.i4" if number.size <= 4 else ""
        flags = "public specialname"
        getter = metadata.add_method(owner, flags, "get_" + wide.name, method_signature(public.signature, [], True))
        self._support.fill(getter, f"{place}; call @ReadBits; {extend}; {convert}; ret")
        setter = metadata.add_method(owner, flags, "set_" + wide.name, method_signature(VOID, [public.signature], True))
        metadata.add_parameter(0, "value")
        self._support.fill(setter, f"{place}; ldarg 1; conv.i8; call @WriteBits; ret")
        metadata.add_property(owner, wide.name, property_signature(public.signature, [], True), getter, setter)


def _is_plain(pair: Pair, public: Public) -> bool:
    target = pair
    while target.form is Form.POINTER or target.form is Form.ARRAY:
        target = target.part(0)
    return pair.form is not Form.ARRAY and not (public.is_wrapper and target.form in (Form.RECORD, Form.FUNCTION))
