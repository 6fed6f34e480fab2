"""The overloads of a public function, and how a string, span or reference becomes a pointer for one call."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from anycc.backend.cil import signatures, tables
from anycc.backend.cil.api_types import ApiTypes, Pair, Public, by_reference, system_type
from anycc.backend.cil.assembler import Assembler
from anycc.backend.cil.encoding import put
from anycc.backend.cil.routines import MARSHAL
from anycc.backend.cil.signatures import NINT, method_signature, named_type
from anycc.backend.cil.support import Support
from anycc.ir.api import Form

_MOST_FREE_CHOICES: Final = 3  # Each doubles the overloads. More spans and references than this come all or none.
_ROOM: Final = 256  # A copy of a text that fits in this many bytes is on the stack.
_MOST_BYTES_PER_CHARACTER: Final = 3
_REQUIRED_MODIFIER: Final = b"\x1f"
_BYTES: Final = "readonlyspan<uint8>"
_IS_DEFAULT: Final = f""".local {_BYTES} none; ldloca none; initobj {_BYTES}; ldarg bytes; ldloc none
    call bool {_BYTES}::op_Equality(readonlyspan<!0>, readonlyspan<!0>)"""

_COPY_STRING: Final = f""".local string pinned held; .local int32 length
    ldarg text; brfalse heap; ldarg text; callvirt instance int32 string::get_Length(); dup; stloc length
    ldc {(_ROOM - 1) // _MOST_BYTES_PER_CHARACTER}; bgt heap; ldarg text; stloc held
    ldarg room; call class System.Text.Encoding System.Text.Encoding::get_UTF8()
    ldloc held; conv.u; call int32 System.Runtime.CompilerServices.RuntimeHelpers::get_OffsetToStringData(); add
    ldloc length; ldarg room; ldc {_ROOM - 1}
    callvirt instance int32 System.Text.Encoding::GetBytes(char*, int32, uint8*, int32)
    add; ldc 0; stind.i1; ldarg room; ret
    heap: ldarg text; call nint {MARSHAL}::StringToCoTaskMemUTF8(string); ret"""

_COPY_SPAN: Final = f""".local int32 size; {_IS_DEFAULT}; brfalse some; ldc 0; conv.i; ret
    some: ldarga bytes; call instance int32 {_BYTES}::get_Length(); dup; stloc size; ldc {_ROOM}; blt copy
    ldloc size; ldc 1; add.ovf; call nint {MARSHAL}::AllocCoTaskMem(int32); starg room
    copy: ldarga bytes; ldarg room; ldloc size; newobj span<uint8>(void*, int32)
    call instance void {_BYTES}::CopyTo(span<!0>); ldarg room; ldloc size; add; ldc 0; stind.i1; ldarg room; ret"""


class Way(Enum):
    """How an overload takes one parameter."""

    PLAIN = auto()
    STRING = auto()
    TEXT_SPAN = auto()
    BUFFER = auto()
    REFERENCE = auto()
    FUNC_PTR = auto()  # In a set that has raw function pointers.


@dataclass(eq=False, slots=True)
class Parameter:
    name: str
    type: Pair
    public: Public
    way: Way

    @property
    def is_copied(self) -> bool:
        return self.way is Way.STRING or self.way is Way.TEXT_SPAN

    @property
    def is_pinned(self) -> bool:
        return self.way is Way.BUFFER or self.way is Way.REFERENCE


def overloads_of(function: Pair, has_raw_pointers: bool) -> list[list[Way]]:
    """The way of each parameter, for each overload. The first is the function as C declares it."""
    others = [_other_way(function, index) for index in range(1, len(function.wide.parts))]
    overloads = [[Way.PLAIN] * len(others)]
    texts = [index for index, way in enumerate(others) if way is Way.STRING]
    overloads += _varied(overloads, texts, others) + _varied(overloads, texts, [Way.TEXT_SPAN] * len(others))
    pinned = [index for index, way in enumerate(others) if way is Way.BUFFER or way is Way.REFERENCE]
    groups = [[index] for index in pinned] if len(pinned) <= _MOST_FREE_CHOICES else [pinned]
    if has_raw_pointers:
        groups.append([index for index, way in enumerate(others) if way is Way.FUNC_PTR])
    for group in groups:
        overloads += _varied(overloads, group, others)
    return overloads


def _varied(overloads: list[list[Way]], group: list[int], ways: list[Way]) -> list[list[Way]]:
    if not group:
        return []
    return [[ways[index] if index in group else way for index, way in enumerate(overload)] for overload in overloads]


def _other_way(function: Pair, index: int) -> Way:
    """A struct is not taken by reference, as C code often keeps its address, and a .NET object may move."""
    parts = function.wide.parts
    if parts[index].type.form is not Form.POINTER:
        return Way.PLAIN
    target = parts[index].type.inner
    if target.form is Form.FUNCTION:
        return Way.FUNC_PTR
    if target.form is Form.CHAR and target.is_const:
        return Way.STRING
    if target.form is Form.CHAR or (target.form is Form.UNSIGNED and target.size == 1):
        return Way.BUFFER
    if target.form is Form.VOID:
        # With no size after it, a `void *` is more likely a caller's own data, to be handed back later.
        has_size = index + 1 < len(parts) and parts[index + 1].type.form in (Form.SIGNED, Form.UNSIGNED)
        return Way.BUFFER if target.is_const or has_size else Way.PLAIN
    return Way.PLAIN if target.form in (Form.RECORD, Form.ARRAY) else Way.REFERENCE


class ApiArguments:
    """Make this while the class of routines can still grow: before any type of the API."""

    def __init__(self, support: Support, types: ApiTypes) -> None:
        self._types = types
        self._room = support.frame_type(_ROOM)
        self._copy_string = support.define("assembly static nint CopyString(string text, nint room)", _COPY_STRING)
        self._copy_span = support.define(f"assembly static nint CopySpan({_BYTES} bytes, nint room)", _COPY_SPAN)
        self._start_of = self._define_start_of(support)
        # C# knows this attribute by its name, and .NET 8 lacks it.
        name = "System.Runtime.CompilerServices.OverloadResolutionPriorityAttribute"
        self._priority = support.define(
            "public void .ctor(int32 priority)",
            "ldarg this; call instance void System.Attribute::.ctor(); ret",
            support.metadata.add_type("private sealed", name, "System.Attribute"),
        )

    def parameter(self, name: str, pair: Pair, plain: Public, way: Way) -> Parameter:
        types = self._types
        public = plain
        if way is Way.FUNC_PTR:
            public = types.func_ptr(pair.part(0))
        elif way is Way.STRING:
            public = system_type("String")
        elif way is Way.TEXT_SPAN or way is Way.BUFFER:
            public = types.span_of("ReadOnlySpan" if pair.wide.inner.is_const else "Span", system_type("Byte"))
        elif way is Way.REFERENCE:
            public = by_reference(types.of(pair.part(0)))
        return Parameter(name, pair, public, way)

    def rank(self, method: int, parameters: list[Parameter]) -> None:
        """`default` fits several overloads. C# then takes the one that converts least."""
        cost = sum(0 if each.way is Way.PLAIN else 2 if each.way is Way.TEXT_SPAN else 1 for each in parameters)
        if cost:
            value = bytearray(b"\1\0")
            put(value, -cost, 4)
            rows = self._types.metadata.tables
            rows.add(tables.CUSTOM_ATTRIBUTE, [method, self._priority, rows.blob(bytes(value) + b"\0\0")])

    def hold(self, assembler: Assembler, index: int, parameter: Parameter) -> str:
        """Make the local `held<index>` an address that stays put during the call."""
        if parameter.is_copied:
            assembler.add_local(f"held{index}", NINT)
            assembler.add_local(f"room{index}", self._room)
            copy = self._copy_string if parameter.way is Way.STRING else self._copy_span
            return f"ldarg {index}; ldloca room{index}; conv.u; call #{copy}; stloc held{index}"
        if parameter.way is Way.BUFFER:
            assembler.emit(f".local uint8& pinned held{index}")
            freeze = "call readonlyspan<!0> span<uint8>::op_Implicit(span<!0>)"
            is_const = parameter.type.wide.inner.is_const
            return f"ldarg {index}; {'' if is_const else freeze}; call #{self._start_of}; stloc held{index}"
        if parameter.way is Way.REFERENCE:
            assembler.add_local(f"held{index}", signatures.PINNED + parameter.public.signature)
            return f"ldarg {index}; stloc held{index}"
        return ""

    def release(self, index: int) -> str:
        """Free the copy of a text."""
        return f"""ldloc held{index}; ldloca room{index}; conv.u; beq released{index}
            ldloc held{index}; call void {MARSHAL}::FreeCoTaskMem(nint); released{index}:"""

    def _define_start_of(self, support: Support) -> int:
        """An empty span still has an address, unless it is `default`: to SQLite, NULL is not an empty blob."""
        metadata = support.metadata
        span = metadata.type_token(self._types.span_of("ReadOnlySpan", system_type("Byte")).signature)
        element = signatures.BY_REF + signatures.TYPE_VARIABLE + b"\0"
        modifier = named_type(metadata.type_ref("System.Runtime.InteropServices.InAttribute"), False)[1:]
        # .NET marks the result as read-only, and Mono does not.
        firsts: list[int] = []
        for runtime, result in [("Modern", _REQUIRED_MODIFIER + modifier + element), ("Mono", element)]:
            getter = metadata.member_ref(span, "GetPinnableReference", method_signature(result, [], True))
            header = f"assembly static uint8& First{runtime}({_BYTES} bytes)"
            firsts.append(support.define(header, f"ldarga bytes; call #{getter}; ret"))
        return support.define(
            f"assembly static aggressiveinlining uint8& StartOf({_BYTES} bytes)",
            f"""ldarga bytes; call instance int32 {_BYTES}::get_Length(); brtrue own; {_IS_DEFAULT}; brtrue own
            ldsflda $status; ret
            own: ldsfld $modern; brfalse old; ldarg bytes; call #{firsts[0]}; ret
            old: ldarg bytes; call #{firsts[1]}; ret""",
        )
