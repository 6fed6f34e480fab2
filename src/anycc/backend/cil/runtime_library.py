"""`Anycc.Runtime.dll`: the types that the public API of every library shares. `docs/dotnet.md` describes them."""

from typing import Final

from anycc.backend.cil import tables
from anycc.backend.cil.assembler import Assembler, declare_method, define_method
from anycc.backend.cil.code import Code
from anycc.backend.cil.metadata import RUNTIME_LIBRARY, Metadata
from anycc.backend.cil.notation import Notation
from anycc.backend.cil.options import Machine
from anycc.backend.cil.pe import write_pe
from anycc.backend.cil.routines import MARSHAL
from anycc.backend.cil.signatures import INT64, STRING, instantiated, named_type, property_signature

_VALUE_TYPE_ONLY: Final = 0x18
_VOID_PTR: Final = "valuetype [.]Anycc.Runtime.VoidPtr"
_C_PTR: Final = "valuetype [.]Anycc.Runtime.CPtr`1<!0>"
_FUNC_PTR: Final = "valuetype [.]Anycc.Runtime.FuncPtr`1<!0>"
_ANY_FUNC_PTR: Final = "valuetype [.]Anycc.Runtime.FuncPtr`1<class System.Delegate>"
_VAR_ARG: Final = "valuetype [.]Anycc.Runtime.VarArg"
_THUNK: Final = "class [.]Anycc.Runtime.Thunk"
_TYPE: Final = "class System.Type"
_DELEGATE: Final = "class System.Delegate"
_TABLE: Final = "class System.Collections.Hashtable"
_OPERATOR: Final = "public static specialname aggressiveinlining"
_METHOD: Final = "public aggressiveinlining"
_GETTER: Final = "public specialname aggressiveinlining"

# A member is a header and a body. In those of the pointer types, SELF is the type, ADDRESS reads the address
# of the value on the stack, and MAKE turns an address into a value.
Members = list[tuple[str, str]]

_ANY_POINTER: Final = [
    (f"{_METHOD} void .ctor(int64 address)", "ldarg this; ldarg address; stfld int64 SELF::Address; ret"),
    (f"{_METHOD} void .ctor(RAW pointer)", "ldarg this; ldarg pointer; conv.u8; stfld int64 SELF::Address; ret"),
    (f"{_GETTER} bool get_IsNull()", "ldarg this; ADDRESS; ldc.i8 0; ceq; ret"),
    (f"{_METHOD} RAW ToPointer()", "ldarg this; ADDRESS; conv.u; ret"),
    (f"{_OPERATOR} SELF op_Implicit(RAW pointer)", "ldarg pointer; conv.u8; MAKE; ret"),
    (f"{_OPERATOR} RAW op_Implicit(SELF pointer)", "ldarg pointer; ADDRESS; conv.u; ret"),
    (f"{_OPERATOR} SELF op_Explicit(nint address)", "ldarg address; conv.u8; MAKE; ret"),
    (f"{_OPERATOR} nint op_Explicit(SELF pointer)", "ldarg pointer; ADDRESS; conv.u; ret"),
    (f"{_OPERATOR} bool op_Equality(SELF left, SELF right)", "ldarg left; ADDRESS; ldarg right; ADDRESS; ceq; ret"),
    (
        f"{_OPERATOR} bool op_Inequality(SELF left, SELF right)",
        "ldarg left; ADDRESS; ldarg right; ADDRESS; ceq; ldc 0; ceq; ret",
    ),
    (
        f"{_OPERATOR} {_VAR_ARG} op_Implicit(SELF pointer)",
        f"ldarg pointer; ADDRESS; ldc 0; ldnull; newobj {_VAR_ARG}(int64, int32, string); ret",
    ),
    ("public virtual final newslot bool Equals(SELF other)", "ldarg this; ADDRESS; ldarg other; ADDRESS; ceq; ret"),
    (
        "public virtual bool Equals(object other)",
        """ldarg other; isinst SELF; brtrue same; ldc 0; ret
        same: ldarg this; ADDRESS; ldarg other; unbox.any SELF; ADDRESS; ceq; ret""",
    ),
    (
        "public virtual int32 GetHashCode()",
        "ldarg this; ldflda int64 SELF::Address; call instance int32 int64::GetHashCode(); ret",
    ),
    (
        "public virtual string ToString()",
        "ldstr 0x{0:x}; ldarg this; ADDRESS; box int64; call string string::Format(string, object); ret",
    ),
]

_TYPED_POINTER: Final = [
    (f"{_OPERATOR} {_VOID_PTR} op_Implicit(SELF pointer)", f"ldarg pointer; ADDRESS; newobj {_VOID_PTR}(int64); ret"),
    (
        f"{_OPERATOR} SELF op_Explicit({_VOID_PTR} pointer)",
        f"ldarg pointer; ldfld int64 {_VOID_PTR}::Address; MAKE; ret",
    ),
]

_STEP: Final = "ldarg count; sizeof !0; conv.i8; mul"
_SPAN: Final = "valuetype [System.Runtime]System.Span`1"
_DATA_POINTER: Final = [
    (f"{_GETTER} !0& get_Value()", "ldarg this; ADDRESS; conv.u; ret"),
    (f"{_GETTER} !0& get_Item(int64 count)", f"ldarg this; ADDRESS; {_STEP}; add; conv.u; ret"),
    (f"{_OPERATOR} SELF op_Addition(SELF pointer, int64 count)", f"ldarg pointer; ADDRESS; {_STEP}; add; MAKE; ret"),
    (f"{_OPERATOR} SELF op_Subtraction(SELF pointer, int64 count)", f"ldarg pointer; ADDRESS; {_STEP}; sub; MAKE; ret"),
    (
        f"{_OPERATOR} int64 op_Subtraction(SELF pointer, SELF start)",
        "ldarg pointer; ADDRESS; ldarg start; ADDRESS; sub; sizeof !0; conv.i8; div; ret",
    ),
    (
        f"{_METHOD} {_SPAN}<!0> AsSpan(int32 count)",
        f"ldarg this; ADDRESS; conv.u; ldarg count; newobj {_SPAN}<!0>(void*, int32); ret",
    ),
    ("public string AsString()", f"ldarg this; ADDRESS; conv.u; call string {MARSHAL}::PtrToStringUTF8(nint); ret"),
    (
        "public string AsString(int32 byteCount)",
        f"""ldarg this; ADDRESS; conv.u; dup; brtrue some; pop; ldnull; ret
        some: ldarg byteCount; call string {MARSHAL}::PtrToStringUTF8(nint, int32); ret""",
    ),
    (
        "public static SELF FromString(string text)",
        f""".local uint8[] bytes; .local nint copy; ldarg text; brtrue some; ldc.i8 0; MAKE; ret
        some: call class System.Text.Encoding System.Text.Encoding::get_UTF8(); ldarg text
        callvirt instance uint8[] System.Text.Encoding::GetBytes(string); dup; stloc bytes
        ldlen; ldc 1; add; call nint {MARSHAL}::AllocHGlobal(nint); stloc copy
        ldloc bytes; ldc 0; ldloc copy; ldloc bytes; ldlen; conv.i4
        call void {MARSHAL}::Copy(uint8[], int32, nint, int32)
        ldloc copy; ldloc bytes; ldlen; add; ldc 0; stind.i1; ldloc copy; conv.u8; MAKE; ret""",
    ),
    (
        "public static SELF Allocate(int64 count)",
        f""".local nint size; ldarg count; sizeof !0; conv.i8; mul.ovf; conv.ovf.u; stloc size
        ldloc size; call nint {MARSHAL}::AllocHGlobal(nint); dup; ldc 0; ldloc size; initblk; conv.u8; MAKE; ret""",
    ),
    ("public void Free()", f"ldarg this; ADDRESS; conv.u; call void {MARSHAL}::FreeHGlobal(nint); ret"),
]

_DELEGATE_TYPE: Final = f"ldtoken !0; call {_TYPE} {_TYPE}::GetTypeFromHandle(valuetype System.RuntimeTypeHandle)"
_BIND: Final = f"ldarg callback; box !0; call nint {_THUNK}::AddressOf({_DELEGATE}); conv.u8"
_FUNCTION_POINTER: Final = [
    ("public void .ctor(!0 callback)", f"ldarg this; {_BIND}; stfld int64 SELF::Address; ret"),
    ("public static specialname SELF op_Implicit(!0 callback)", f"{_BIND}; MAKE; ret"),
    (
        f"{_OPERATOR} SELF op_Implicit({_ANY_FUNC_PTR} pointer)",
        f"ldarg pointer; ldfld int64 {_ANY_FUNC_PTR}::Address; MAKE; ret",
    ),
    (
        "public !0 AsDelegate()",
        f"""{_DELEGATE_TYPE}; ldarg this; ADDRESS; conv.u
        call {_DELEGATE} {_THUNK}::DelegateOf({_TYPE}, nint); unbox.any !0; ret""",
    ),
    ("public void Free()", f"ldarg this; ADDRESS; conv.u; call void {_THUNK}::Release(nint); ret"),
]

# `size` is that of the value in C, or 0 for a pointer. The buffer has a cell for each argument, and after
# those the address of each string's copy.
_NEW_VAR_ARG: Final = "newobj SELF(int64, int32, string); ret"
_VAR_ARGS: Final = [
    (
        "assembly void .ctor(int64 bits, int32 size, string text)",
        """ldarg this; ldarg bits; stfld int64 SELF::bits; ldarg this; ldarg size; stfld int32 SELF::size
        ldarg this; ldarg text; stfld string SELF::text; ret""",
    ),
    (f"{_OPERATOR} SELF op_Implicit(int32 value)", f"ldarg value; conv.i8; ldc 4; ldnull; {_NEW_VAR_ARG}"),
    (f"{_OPERATOR} SELF op_Implicit(uint32 value)", f"ldarg value; conv.u8; ldc 4; ldnull; {_NEW_VAR_ARG}"),
    (f"{_OPERATOR} SELF op_Implicit(int64 value)", f"ldarg value; ldc 8; ldnull; {_NEW_VAR_ARG}"),
    (f"{_OPERATOR} SELF op_Implicit(uint64 value)", f"ldarg value; ldc 8; ldnull; {_NEW_VAR_ARG}"),
    (f"{_OPERATOR} SELF op_Implicit(nint value)", f"ldarg value; conv.i8; ldc 0; ldnull; {_NEW_VAR_ARG}"),
    (f"{_OPERATOR} SELF op_Implicit(nuint value)", f"ldarg value; conv.u8; ldc 0; ldnull; {_NEW_VAR_ARG}"),
    (f"{_OPERATOR} SELF op_Implicit(void* value)", f"ldarg value; conv.u8; ldc 0; ldnull; {_NEW_VAR_ARG}"),
    (f"{_OPERATOR} SELF op_Implicit(string value)", f"ldc.i8 0; ldc 0; ldarg value; {_NEW_VAR_ARG}"),
    (
        f"{_OPERATOR} SELF op_Implicit(float64 value)",
        f"ldarg value; call int64 System.BitConverter::DoubleToInt64Bits(float64); ldc 8; ldnull; {_NEW_VAR_ARG}",
    ),
    (
        "public static nint Pack(SELF[] arguments, int32 pointerSize)",
        f""".local nint buffer; .local int32 count; .local int32 index; .local SELF item; .local int64 bits
        .local nint cell; ldarg arguments; ldlen; conv.i4; dup; stloc count; ldc 16; mul.ovf; ldc 8; add
        call nint {MARSHAL}::AllocHGlobal(int32); stloc buffer; ldc 0; stloc index
        next: ldloc index; ldloc count; bge done
        ldarg arguments; ldloc index; ldelem SELF; stloc item
        ldloc buffer; ldloc index; ldc 8; mul; add; stloc cell
        ldloc item; ldfld string SELF::text; call nint {MARSHAL}::StringToCoTaskMemUTF8(string); conv.u8; stloc bits
        ldloc cell; ldloc count; ldc 8; mul; add; ldloc bits; stind.i8
        ldloc bits; ldloc item; ldfld int64 SELF::bits; or; stloc bits; ldloc cell; ldloc bits; stind.i8
        ldloc item; ldfld int32 SELF::size; dup; brtrue sized; pop; ldarg pointerSize
        sized: ldc 4; bne.un stored; ldloc cell; ldloc bits; conv.i4; stind.i4
        stored: ldloc index; ldc 1; add; stloc index; br next
        done: ldloc buffer; ret""",
    ),
    (
        "public static void Release(nint buffer, SELF[] arguments)",
        f""".local int32 index; ldarg buffer; brfalse nothing; ldarg arguments; ldlen; conv.i4; stloc index
        next: ldloc index; brfalse done; ldloc index; ldc 1; sub; stloc index
        ldarg buffer; ldarg arguments; ldlen; conv.i4; ldloc index; add; ldc 8; mul; add; ldind.i8; conv.u
        call void {MARSHAL}::FreeCoTaskMem(nint); br next
        done: ldarg buffer; call void {MARSHAL}::FreeHGlobal(nint)
        nothing: ret""",
    ),
]

# C needs a code address of its own for each delegate. A library has, for each of its delegate types D, a generic
# subclass `D_Thunk<TSlot>`; the runtime compiles one for each value type, and `Zero<T>` and `One<T>` spell
# a new value type for each number. `known` maps a delegate and an address to their thunk, and a delegate type
# to the first of its released thunks.
_KNOWN: Final = f"ldsfld {_TABLE} SELF::known"
_FIND: Final = f"callvirt instance object {_TABLE}::get_Item(object); castclass SELF"
_KEEP: Final = f"callvirt instance void {_TABLE}::set_Item(object, object)"
_FORGET: Final = f"callvirt instance void {_TABLE}::Remove(object)"
_TYPE_OF: Final = f"callvirt instance {_TYPE} object::GetType()"
_FROM_HANDLE: Final = f"call {_TYPE} {_TYPE}::GetTypeFromHandle(valuetype System.RuntimeTypeHandle)"
_APPLY: Final = f"""ldc 1; newarr {_TYPE}; dup; ldc 0; ldloc slot; stelem.ref
    callvirt instance {_TYPE} {_TYPE}::MakeGenericType({_TYPE}[])"""
_THUNKS: Final = [
    ("private static void .cctor()", f"newobj {_TABLE}(); stsfld {_TABLE} SELF::known; ret"),
    ("family void .ctor()", "ldarg this; call instance void object::.ctor(); ret"),
    (f"family virtual newslot abstract nint Bind({_DELEGATE} callback)", ""),
    (f"family virtual newslot abstract {_DELEGATE} Wrap(nint function)", ""),
    (
        f"private static SELF Create({_TYPE} delegateType, int32 number)",
        f""".local {_TYPE} slot; ldtoken int32; {_FROM_HANDLE}; stloc slot
        next: ldarg number; brfalse spelled; ldarg number; ldc 1; and; brtrue one
        ldtoken valuetype [.]Anycc.Runtime.Zero`1; {_FROM_HANDLE}; br digit
        one: ldtoken valuetype [.]Anycc.Runtime.One`1; {_FROM_HANDLE}
        digit: {_APPLY}; stloc slot; ldarg number; ldc 1; shr.un; starg number; br next
        spelled: ldarg delegateType; callvirt instance class System.Reflection.Assembly {_TYPE}::get_Assembly()
        ldarg delegateType; callvirt instance string {_TYPE}::get_FullName(); ldstr _Thunk`1
        call string string::Concat(string, string)
        callvirt instance {_TYPE} System.Reflection.Assembly::GetType(string); dup; brtrue found
        ldstr A FuncPtr converts only the delegate types that a library's API declares.
        newobj System.ArgumentException(string); throw
        found: {_APPLY}; call object System.Activator::CreateInstance({_TYPE}); castclass SELF; ret""",
    ),
    (
        f"assembly static synchronized nint AddressOf({_DELEGATE} callback)",
        f""".local SELF thunk; ldarg callback; brtrue some; ldc 0; conv.i; ret
        some: {_KNOWN}; ldarg callback; {_FIND}; dup; stloc thunk; brtrue done
        {_KNOWN}; ldarg callback; {_TYPE_OF}; {_FIND}; dup; stloc thunk; brfalse fresh
        {_KNOWN}; ldarg callback; {_TYPE_OF}; ldloc thunk; ldfld SELF SELF::next; {_KEEP}; br bind
        fresh: ldarg callback; {_TYPE_OF}; ldsfld int32 SELF::count; ldc 1; add; dup; stsfld int32 SELF::count
        call SELF SELF::Create({_TYPE}, int32); stloc thunk
        bind: ldloc thunk; ldarg callback; stfld {_DELEGATE} SELF::callback
        ldloc thunk; ldloc thunk; ldarg callback; callvirt instance nint SELF::Bind({_DELEGATE})
        stfld nint SELF::address; {_KNOWN}; ldarg callback; ldloc thunk; {_KEEP}
        {_KNOWN}; ldloc thunk; ldfld nint SELF::address; box nint; ldloc thunk; {_KEEP}
        done: ldloc thunk; ldfld nint SELF::address; ret""",
    ),
    (
        "assembly static synchronized void Release(nint address)",
        f""".local SELF thunk; .local {_TYPE} kind; {_KNOWN}; ldarg address; box nint; {_FIND}; dup; stloc thunk
        brfalse done; ldloc thunk; ldfld {_DELEGATE} SELF::callback; {_TYPE_OF}; stloc kind
        {_KNOWN}; ldarg address; box nint; {_FORGET}; {_KNOWN}; ldloc thunk; ldfld {_DELEGATE} SELF::callback; {_FORGET}
        ldloc thunk; ldnull; callvirt instance nint SELF::Bind({_DELEGATE}); pop
        ldloc thunk; ldnull; stfld {_DELEGATE} SELF::callback
        ldloc thunk; {_KNOWN}; ldloc kind; {_FIND}; stfld SELF SELF::next; {_KNOWN}; ldloc kind; ldloc thunk; {_KEEP}
        done: ret""",
    ),
    (
        f"assembly static {_DELEGATE} DelegateOf({_TYPE} delegateType, nint address)",
        f"""ldarg address; brtrue some; ldnull; ret
        some: ldarg delegateType; ldc 0; call SELF SELF::Create({_TYPE}, int32); ldarg address
        callvirt instance {_DELEGATE} SELF::Wrap(nint); ret""",
    ),
]

# The base of each library's own exception, so that a handler can let them all pass.
_LONG_JUMP: Final = [
    (
        "family void .ctor()",
        """ldarg this; ldstr A longjmp is on its way to its setjmp: do not catch this exception.
        call instance void System.Exception::.ctor(string); ret""",
    )
]


def write_runtime_library() -> bytes:
    metadata = Metadata(RUNTIME_LIBRARY, version=1)
    void_ptr = metadata.add_struct("public sequential", "Anycc.Runtime.VoidPtr")
    c_ptr = metadata.add_struct("public sequential", "Anycc.Runtime.CPtr`1")
    func_ptr = metadata.add_struct("public sequential", "Anycc.Runtime.FuncPtr`1")
    var_arg = metadata.add_struct("public sequential", "Anycc.Runtime.VarArg")
    thunk = metadata.add_type("public abstract", "Anycc.Runtime.Thunk")
    jump = metadata.add_type("public abstract", "Anycc.Runtime.LongJumpException", "System.Exception")
    metadata.add_type_parameter(c_ptr, "T", _VALUE_TYPE_ONLY, metadata.type_ref("System.ValueType"))
    metadata.add_type_parameter(func_ptr, "TDelegate", 0, metadata.type_ref("System.Delegate"))
    for digit in ["Zero", "One"]:
        metadata.add_type_parameter(metadata.add_struct("private sequential", f"Anycc.Runtime.{digit}`1", 1), "T")
    metadata.add_attribute(c_ptr, "System.Reflection.DefaultMemberAttribute", [STRING], b"\4Item")

    _define_pointer(metadata, void_ptr, _VOID_PTR, "void*", _ANY_POINTER)
    _define_pointer(metadata, c_ptr, _C_PTR, "!0*", _ANY_POINTER + _TYPED_POINTER + _DATA_POINTER)
    _define_pointer(metadata, func_ptr, _FUNC_PTR, "void*", _ANY_POINTER + _TYPED_POINTER + _FUNCTION_POINTER)
    _define_fields(metadata, var_arg, "private", ["int64 bits", "int32 size", "string text"])
    _define_methods(metadata, var_arg, _VAR_ARG, "", _VAR_ARGS)
    _define_fields(metadata, thunk, "private static", [f"{_TABLE} known", "int32 count"])
    _define_fields(metadata, thunk, "private", [f"{_DELEGATE} callback", "nint address", f"{_THUNK} next"])
    _define_methods(metadata, thunk, _THUNK, "", _THUNKS)
    _define_methods(metadata, jump, "", "", _LONG_JUMP)
    return write_pe(metadata, Machine.ANY)


def _define_pointer(metadata: Metadata, owner: int, name: str, raw: str, members: Members) -> None:
    equatable = named_type(metadata.type_ref("System.IEquatable`1"), False)
    interface = metadata.type_token(instantiated(equatable, [Notation(metadata, name).type().signature]))
    metadata.tables.add(tables.INTERFACE_IMPL, [owner, interface])
    metadata.add_attribute(owner, "System.Runtime.CompilerServices.IsReadOnlyAttribute", [], assembly="System.Runtime")
    metadata.add_field(owner, "public initonly", "Address", INT64)
    _define_methods(metadata, owner, name, raw, members)


def _define_fields(metadata: Metadata, owner: int, flags: str, declarations: list[str]) -> None:
    for declaration in declarations:
        notation = Notation(metadata, declaration)
        field_type = notation.type().signature
        metadata.add_field(owner, flags, notation.word(), field_type)


def _define_methods(metadata: Metadata, owner: int, name: str, raw: str, members: Members) -> None:
    for template, body in members:
        header = template.replace("SELF", name).replace("RAW", raw)
        if not body:
            declare_method(Assembler(metadata, Code()), owner, header)
            continue
        text = body.replace("ADDRESS", "ldfld int64 SELF::Address").replace("MAKE", "newobj SELF(int64)")
        method = define_method(metadata, owner, header, text.replace("SELF", name))
        if header.startswith(_GETTER):
            notation = Notation(metadata, header[len(_GETTER) :])
            result = notation.type().signature
            getter = notation.word()
            indexes = [INT64] if getter == "get_Item" else []
            metadata.add_property(owner, getter[len("get_") :], property_signature(result, indexes, True), method)
