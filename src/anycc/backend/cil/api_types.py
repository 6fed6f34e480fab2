"""The .NET types that stand for C's in a library's public API, and how values cross between the two.

Every C type comes as a pair: what it is with 32-bit pointers, and with 64-bit ones. The two are one object
unless the set is `dynamic`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from anycc.backend.cil import signatures
from anycc.backend.cil.metadata import RUNTIME_LIBRARY, Metadata
from anycc.backend.cil.signatures import INT64, VOID, instantiated, method_signature, named_type
from anycc.ir.api import Api, ApiType, Form, Tag

_LARGEST_STRUCT: Final = (1 << 20) - 1  # Mono loads none larger.
_SIGNED: Final = {1: "SByte", 2: "Int16", 4: "Int32", 8: "Int64", 0: "IntPtr"}
_UNSIGNED: Final = {1: "Byte", 2: "UInt16", 4: "UInt32", 8: "UInt64", 0: "UIntPtr"}
_BY_SYSTEM_NAME: Final = {name: signature for _, signature, name in signatures.PRIMITIVES}


class Mismatch(Exception):
    """No one .NET type fits both translations."""


@dataclass(eq=False, slots=True)
class Pair:
    narrow: ApiType
    wide: ApiType

    @property
    def form(self) -> Form:
        return self.wide.form

    def part(self, index: int) -> Pair:
        return Pair(self.narrow.parts[index].type, self.wide.parts[index].type)

    def element(self) -> Pair:
        """What an array holds, at any depth; any other type itself."""
        pair = self
        while pair.narrow.form is Form.ARRAY and pair.wide.form is Form.ARRAY:
            pair = pair.part(0)
        return pair

    def is_function_pointer(self) -> bool:
        return self.form is Form.POINTER and self.wide.inner.form is Form.FUNCTION


@dataclass(eq=False, slots=True)
class Public:
    """A .NET type. `name` is how an XML documentation file writes it."""

    signature: bytes
    name: str
    is_wrapper: bool = False  # CPtr, VoidPtr or FuncPtr.


@dataclass(eq=False, slots=True)
class Declared:
    """A struct, enum or delegate type whose members are still to be written."""

    token: int
    name: str
    type: Pair
    thunk: int = 0  # Of a delegate type.


def system_type(name: str) -> Public:
    return Public(_BY_SYSTEM_NAME[name], "System." + name)


def by_reference(target: Public) -> Public:
    return Public(signatures.BY_REF + target.signature, target.name + "@")


def pointer_fields(narrow: Tag, wide: Tag) -> int:
    """How many pointer-sized fields, with filler, give a struct both its sizes; -1 if no number does."""
    count = (wide.size - narrow.size) // 4
    fits = narrow.size > 0 and (wide.size - narrow.size) % 4 == 0 and 0 <= 4 * count <= narrow.size
    fits = fits and wide.size <= _LARGEST_STRUCT
    return count if fits else -1


class ApiTypes:
    def __init__(self, metadata: Metadata, apis: list[Api], namespace: str, wide: bool) -> None:
        self.metadata = metadata
        self.namespace = namespace
        self.wide = wide
        self.declared: list[Declared] = []
        self._tags = [{tag.name: tag for tag in api.tags} for api in apis]
        self._known: dict[str, Public] = {}

    def tags_of(self, pair: Pair) -> tuple[Tag, Tag]:
        """The fullest definitions that any unit has."""
        narrow, wide = pair.narrow.tag, pair.wide.tag
        if narrow is None or wide is None or narrow.name != wide.name:
            raise Mismatch
        return self._tags[0][narrow.name], self._tags[-1][wide.name]

    def value(self, pair: Pair) -> Public:
        """The type of something that is passed or held, and so needs a size."""
        if pair.form is Form.RECORD:
            narrow, wide = self.tags_of(pair)
            if pointer_fields(narrow, wide) < 0:
                raise Mismatch
        return self.of(pair)

    def of(self, pair: Pair) -> Public:
        form = pair.form
        if pair.narrow.form is not form:
            raise Mismatch
        if form is Form.POINTER:
            return self.pointer_to(pair.part(0))
        if form is Form.RECORD or (form is Form.ENUM and pair.narrow.size == pair.wide.size):
            return self._tagged(pair)
        if form is Form.ENUM:
            return self.of(pair.part(0))
        if form is Form.VOID or form is Form.BOOL:
            return system_type("Void" if form is Form.VOID else "Boolean")
        size = pair.wide.size if pair.narrow.size == pair.wide.size else 0
        if form is Form.FLOAT and size:
            return system_type("Single" if size == 4 else "Double")
        if form > Form.UNSIGNED or not (size or (pair.narrow.size == 4 and pair.wide.size == 8)):
            raise Mismatch
        return system_type(_SIGNED[size] if form is Form.SIGNED else _UNSIGNED[size])

    def pointer_to(self, target: Pair) -> Public:
        if target.form is Form.FUNCTION:
            return self.func_ptr(target) if self.wide else self._raw_function_pointer(target)
        pointee = self.of(target.element())
        if not self.wide:
            return Public(signatures.POINTER + pointee.signature, pointee.name + "*")
        if pointee.signature == VOID:
            return Public(self.runtime_type("VoidPtr"), "Anycc.Runtime.VoidPtr", True)
        return self._wrapper("CPtr", pointee)

    def func_ptr(self, function: Pair) -> Public:
        return self._wrapper("FuncPtr", self._delegate(function))

    def any_func_ptr(self) -> Public:
        """It converts to every other FuncPtr."""
        delegate = named_type(self.metadata.type_ref("System.Delegate"), False)
        return self._wrapper("FuncPtr", Public(delegate, "System.Delegate"))

    def span_of(self, name: str, element: Public) -> Public:
        generic = named_type(self.metadata.type_ref(f"System.{name}`1", "System.Runtime"), True)
        return Public(instantiated(generic, [element.signature]), f"System.{name}{{{element.name}}}")

    def runtime_type(self, name: str) -> bytes:
        return named_type(self.metadata.type_ref("Anycc.Runtime." + name, RUNTIME_LIBRARY), True)

    def parts_of(self, function: Pair) -> list[Public]:
        """A function's result and parameters. The buffer of a variadic one is not among them."""
        narrow, wide = function.narrow, function.wide
        if narrow.form is not wide.form or len(narrow.parts) != len(wide.parts):
            raise Mismatch
        return [self.value(function.part(index)) for index in range(len(wide.parts))]

    def callback_parts(self, function: Pair) -> list[Public]:
        """The same for a function pointer, which takes the buffer as it is."""
        nothing = ApiType(Form.VOID)
        buffer = [self.pointer_to(Pair(nothing, nothing))] if function.wide.is_variadic else []
        return self.parts_of(function) + buffer

    def token(self, of: Public) -> str:
        return f"#{self.metadata.type_token(of.signature)}"

    def to_c(self, given: ApiType, public: Public, pointer_size: int) -> str:
        """Instructions that turn the scalar on the stack into what C code takes."""
        if public.is_wrapper:
            address = self.metadata.member_ref(
                self.metadata.type_token(public.signature), "Address", signatures.field_signature(INT64)
            )
            return f"ldfld #{address}; conv.u{pointer_size}"
        if public.signature == signatures.BOOL:
            return "ldc 0; cgt.un"
        if given.form is Form.CHAR:
            return "conv.i1"
        return f"conv.u{given.size}" if given.form is Form.POINTER or _is_native(public) else ""

    def from_c(self, given: ApiType, public: Public) -> str:
        if public.is_wrapper:
            owner = self.metadata.type_token(public.signature)
            return f"conv.u8; newobj #{self.metadata.member_ref(owner, '.ctor', method_signature(VOID, [INT64], True))}"
        if given.form is Form.CHAR:
            return "conv.u1"
        return "conv.u" if given.form is Form.POINTER or _is_native(public) else ""

    def _wrapper(self, name: str, argument: Public) -> Public:
        signature = instantiated(self.runtime_type(name + "`1"), [argument.signature])
        return Public(signature, f"Anycc.Runtime.{name}{{{argument.name}}}", True)

    def _raw_function_pointer(self, function: Pair) -> Public:
        """C passes a struct by its address, so no C# function pointer has the signature of one that takes a struct."""
        self._delegate(function)
        parts = [part.signature for part in self.callback_parts(function)]
        if any(part.type.form is Form.RECORD for part in function.wide.parts):
            return Public(signatures.POINTER + VOID, "System.Void*")
        return Public(signatures.FUNCTION_POINTER + method_signature(parts[0], parts[1:]), "")

    def _unused_name(self, name: str) -> str:
        full_name = f"{self.namespace}.{name}"
        while self.metadata.defined_type(full_name):
            full_name += "_"
        return full_name

    def _tagged(self, pair: Pair) -> Public:
        narrow, wide = self.tags_of(pair)
        if wide.name not in self._known:
            name = self._unused_name(wide.name)
            if pair.form is Form.ENUM:
                token = self.metadata.add_type("public sealed", name, "System.Enum")
            elif narrow.size == wide.size and pointer_fields(narrow, wide) == 0:
                token = self.metadata.add_struct("public explicit", name, wide.size, min(wide.align, 8))
            else:
                token = self.metadata.add_struct("public sequential", name, 0, min(narrow.align, 4))
            self._known[wide.name] = Public(named_type(token, True), name)
            self.declared.append(Declared(token, name, pair))
        return self._known[wide.name]

    def _delegate(self, function: Pair) -> Public:
        parts = self.callback_parts(function)
        key = function.wide.name + "(" + b"".join([part.signature for part in parts]).decode("latin-1")
        if key not in self._known:
            name = self._unused_name(function.wide.name)
            token = self.metadata.add_type("public sealed", name, "System.MulticastDelegate")
            thunk = self.metadata.add_type("private sealed", name + "_Thunk`1", "Anycc.Runtime.Thunk", RUNTIME_LIBRARY)
            self.metadata.add_type_parameter(thunk, "TSlot")
            self._known[key] = Public(named_type(token, False), name)
            self.declared.append(Declared(token, name, function, thunk))
        return self._known[key]


def _is_native(public: Public) -> bool:
    return public.signature in (signatures.NINT, signatures.NUINT)
