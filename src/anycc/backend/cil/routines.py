"""The small methods that stand in for operations that CIL lacks. Each is written into an assembly on first use.

In a body, `@Name` is the token of another routine, and `$modern` that of the flag for .NET 8 or later. A call of
a newer API is alone in its method, as Mono fails to compile any method that names a missing one.
"""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class Routine:
    header: str
    body: str


_INLINE: Final = "assembly static aggressiveinlining"
_APART: Final = "assembly static noinlining"
_BITS: Final = "[System.Runtime]System.Numerics.BitOperations"
_BYTES: Final = "[System.Memory]System.Buffers.Binary.BinaryPrimitives"
_VECTORS: Final = "[System.Runtime.Intrinsics]System.Runtime.Intrinsics"
_INTERLOCKED: Final = "System.Threading.Interlocked"
_HANDLE: Final = "valuetype System.Runtime.InteropServices.GCHandle"
MARSHAL: Final = "System.Runtime.InteropServices.Marshal"
THREAD: Final = "System.Threading.Thread"
VECTOR: Final = f"{_VECTORS}.Vector"  # with its width in bits to follow

_PORTABLE: Final = {
    "PopCount": """
        .local int32 count; ldc 0; stloc count
        next: ldarg a; brfalse done
        ldarg a; dup; ldc 1; {widen}; sub; and; starg a; ldloc count; ldc 1; add; stloc count; br next
        done: ldloc count; {widen}; ret""",
    "TrailingZeroCount": "ldarg a; not; ldarg a; ldc 1; {widen}; sub; and; call @PopCount{bits}; ret",
    "LeadingZeroCount": """
        .local int32 count; ldc {bits}; stloc count
        next: ldarg a; brfalse done
        ldarg a; ldc 1; shr.un; starg a; ldloc count; ldc 1; sub; stloc count; br next
        done: ldloc count; {widen}; ret""",
    "ReverseEndianness": """
        .local int{bits} result; .local int32 left; ldc 0; {widen}; stloc result; ldc {bits}; stloc left
        next: ldloc result; ldc 8; shl; ldarg a; ldc 255; {widen}; and; or; stloc result
        ldarg a; ldc 8; shr.un; starg a; ldloc left; ldc 8; sub; dup; stloc left; brtrue next
        ldloc result; ret""",
}

# The last resort stores the low half in memory, which is slower.
_BMI2: Final = f"{_VECTORS}.X86.Bmi2/X64"
_ARM64: Final = f"{_VECTORS}.Arm.ArmBase/Arm64"
_HIGH_PRODUCT_BY_MACHINE: Final = f"""
    .local uint64 low; call bool {_BMI2}::get_IsSupported(); brfalse arm
    ldarg a; ldarg b; call uint64 {_BMI2}::MultiplyNoFlags(uint64, uint64); ret
    arm: call bool {_ARM64}::get_IsSupported(); brfalse other
    ldarg a; ldarg b; call uint64 {_ARM64}::MultiplyHigh(uint64, uint64); ret
    other: ldarg a; ldarg b; ldloca low; call uint64 System.Math::BigMul(uint64, uint64, uint64&)"""

_HIGH_PRODUCT: Final = """
    .local int64 middle
    ldarg a; conv.u4; conv.u8; ldarg b; conv.u4; conv.u8; mul; ldc 32; shr.un
    ldarg a; ldc 32; shr.un; ldarg b; conv.u4; conv.u8; mul; add; stloc middle
    ldloc middle; conv.u4; conv.u8; ldarg a; conv.u4; conv.u8; ldarg b; ldc 32; shr.un; mul; add; ldc 32; shr.un
    ldloc middle; ldc 32; shr.un; add; ldarg a; ldc 32; shr.un; ldarg b; ldc 32; shr.un; mul; add; ret"""

_EACH_BIT: Final = """
    .local int32 index; .local int32 shift; .local int32 weight; ldc -1; stloc index
    next: ldloc index; ldc 1; add; dup; stloc index; ldarg width; bge done
    ldarg first; ldloc index; add; ldc 7; and; ldarg flip; xor; stloc shift; ldloc index; stloc weight
    ldarg flip; brfalse weighed; ldarg width; ldc 1; sub; ldloc index; sub; stloc weight; weighed:"""
_BYTE_OF_BIT: Final = "ldarg start; ldarg first; ldloc index; add; ldc 3; shr; add"

_FIXED: Final = {
    # The signed product fits if its upper half only repeats the sign of the lower.
    "MultiplyOverflows": Routine(
        f"{_INLINE} int32 MultiplyOverflows(int64 a, int64 b)",
        """ldarg a; ldarg b; call @HighProduct
        ldarg a; ldc 63; shr; ldarg b; and; sub; ldarg b; ldc 63; shr; ldarg a; and; sub
        ldarg a; ldarg b; mul; ldc 63; shr; ceq; ldc 0; ceq; ret""",
    ),
    # Mono would round twice, by way of a double.
    "UnsignedToSingle": Routine(
        f"{_INLINE} float32 UnsignedToSingle(int64 a)",
        """ldarg a; ldc 0; conv.i8; blt large; ldarg a; conv.r4; ret
        large: ldarg a; ldc 1; shr.un; ldarg a; ldc 1; conv.i8; and; or; conv.r4; dup; add; conv.r4; ret""",
    ),
    "Trap": Routine(
        f"{_APART} object Trap()",
        "ldstr The program reached a trap.; newobj System.InvalidOperationException(string); ret",
    ),
    "NewHandle": Routine(
        "assembly static nint NewHandle(object target)",
        f"""ldarg target; brtrue some; ldc 0; conv.i; ret
        some: ldarg target; call {_HANDLE} {_HANDLE}::Alloc(object); call nint {_HANDLE}::ToIntPtr({_HANDLE}); ret""",
    ),
    "Target": Routine(
        f"{_INLINE} object Target(nint handle)",
        f""".local {_HANDLE} held; ldarg handle; brtrue some; ldnull; ret
        some: ldarg handle; call {_HANDLE} {_HANDLE}::FromIntPtr(nint); stloc held
        ldloca held; call instance object {_HANDLE}::get_Target(); ret""",
    ),
    "Release": Routine(
        "assembly static void Release(nint handle)",
        f""".local {_HANDLE} held; ldarg handle; brfalse done
        ldarg handle; call {_HANDLE} {_HANDLE}::FromIntPtr(nint); stloc held
        ldloca held; call instance void {_HANDLE}::Free()
        done: ret""",
    ),
    # The base library's first conversion takes a millisecond, and most arguments are ASCII.
    "CopyArgument": Routine(
        "assembly static nint CopyArgument(string text)",
        f""".local int32 index; .local int32 letter; .local nint copy
        ldarg text; callvirt instance int32 System.String::get_Length(); dup; stloc index; ldc 1; add
        call nint {MARSHAL}::AllocHGlobal(int32); stloc copy; ldc 0; stloc letter
        next: ldloc copy; ldloc index; add; ldloc letter; stind.i1; ldloc index; brtrue more; ldloc copy; ret
        more: ldarg text; ldloc index; ldc 1; sub; dup; stloc index
        callvirt instance char System.String::get_Chars(int32); dup; stloc letter; ldc 128; blt next
        ldloc copy; call void {MARSHAL}::FreeHGlobal(nint)
        ldarg text; call nint {MARSHAL}::StringToCoTaskMemUTF8(string); ret""",
    ),
    # The runtime's own fill is slow for a few bytes that are not zero. The pieces from the two ends may overlap.
    "Fill": Routine(
        f"{_INLINE} void Fill(nint to, int32 byte, nint size)",
        """.local int64 word; .local nint end; ldarg size; ldc 4; sub; ldc 28; conv.u; bgt.un other
        ldarg byte; conv.u8; ldc.i8 72340172838076673; mul; stloc word; ldarg to; ldarg size; add; stloc end
        ldarg size; ldc 8; conv.u; blt.un halves
        ldarg to; ldloc word; unaligned.; stind.i8; ldloc end; ldc 8; sub; ldloc word; unaligned.; stind.i8
        ldarg size; ldc 16; conv.u; ble.un done; ldarg to; ldc 8; add; ldloc word; unaligned.; stind.i8
        ldloc end; ldc 16; sub; ldloc word; unaligned.; stind.i8; done: ret
        halves: ldarg to; ldloc word; conv.i4; unaligned.; stind.i4
        ldloc end; ldc 4; sub; ldloc word; conv.i4; unaligned.; stind.i4; ret
        other: ldarg to; ldarg byte; ldarg size; unaligned.; initblk; ret""",
    ),
    # Bits count in the order of allocation. `flip` is 7 where that starts at a byte's top, else 0.
    "ReadBits": Routine(
        "assembly static int64 ReadBits(uint8& start, int32 first, int32 width, int32 flip)",
        f""".local int64 value; ldc.i8 0; stloc value; {_EACH_BIT}
        ldloc value; {_BYTE_OF_BIT}; ldind.u1; ldloc shift; shr; ldc 1; and; conv.u8; ldloc weight; shl; or; stloc value
        br next; done: ldloc value; ret""",
    ),
    "WriteBits": Routine(
        "assembly static void WriteBits(uint8& start, int32 first, int32 width, int32 flip, int64 value)",
        f"""{_EACH_BIT}; {_BYTE_OF_BIT}; dup; ldind.u1; ldc 1; ldloc shift; shl; not; and
        ldarg value; ldloc weight; shr; conv.i4; ldc 1; and; ldloc shift; shl; or; stind.i1; br next; done: ret""",
    ),
    # The system gives a large block as fresh pages, which cost nothing until they are used.
    "AllocateUntouched": Routine(
        f"{_APART} nint AllocateUntouched(nint size)",
        """ldarg size
        call void* [System.Runtime.InteropServices]System.Runtime.InteropServices.NativeMemory::AllocZeroed(nuint)
        ret""",
    ),
}


def _add_optional(table: dict[str, Routine], name: str, result: str, inputs: str, newer: str, portable: str) -> None:
    load = "ldarg a; ldarg b" if "," in inputs else "ldarg a"
    choice = f"ldsfld $modern; brfalse old; {load}; call @{name}New; ret; old: {load}; call @{name}Old; ret"
    table[name] = Routine(f"{_INLINE} {result} {name}({inputs})", choice)
    table[name + "New"] = Routine(f"{_INLINE} {result} {name}New({inputs})", f"{newer}; ret")
    table[name + "Old"] = Routine(f"assembly static {result} {name}Old({inputs})", portable)


def _add_atomics(table: dict[str, Routine], bits: int) -> None:
    ty = f"int{bits}"
    table[f"CompareAndSwap{bits}"] = Routine(
        f"{_INLINE} {ty} CompareAndSwap{bits}(nint at, {ty} expected, {ty} value)",
        f"ldarg at; ldarg value; ldarg expected; call {ty} {_INTERLOCKED}::CompareExchange({ty}&, {ty}, {ty}); ret",
    )
    table[f"FetchAndAdd{bits}"] = Routine(
        f"{_INLINE} {ty} FetchAndAdd{bits}(nint at, {ty} amount)",
        f"ldarg at; ldarg amount; call {ty} {_INTERLOCKED}::Add({ty}&, {ty}); ldarg amount; sub; ret",
    )
    table[f"Swap{bits}"] = Routine(
        f"{_INLINE} {ty} Swap{bits}(nint at, {ty} value)",
        f"ldarg at; ldarg value; call {ty} {_INTERLOCKED}::Exchange({ty}&, {ty}); ret",
    )


def _add_relocation(table: dict[str, Routine], bits: int) -> None:
    """Add `base` to the pointers at the listed places of the image; for a function, then read its slot."""
    size = bits // 8
    table[f"Relocate{bits}"] = Routine(
        f"assembly static void Relocate{bits}(nint list, int32 count, nint base, bool readsSlot)",
        f""".local int{bits} value; next: ldimage; ldarg list; ldind.i4; add
        dup; unaligned.; ldind.i{size}; ldarg base; conv.u{size}; add; stloc value
        ldarg readsSlot; brfalse store; ldloc value; conv.u; ldind.i{size}; stloc value
        store: ldloc value; unaligned.; stind.i{size}
        ldarg list; ldc 4; add; starg list; ldarg count; ldc 1; sub; dup; starg count; brtrue next; ret""",
    )


def _add_truncation(table: dict[str, Routine], bits: int, float_bits: int) -> None:
    """CIL's own conversion saturates, which C does not ask for and which costs x86 six more instructions."""
    vector = f"valuetype {_VECTORS}.Vector128`1"
    owner = f"{_VECTORS}.X86.Sse{'2' if float_bits == 64 else ''}{'/X64' if bits == 64 else ''}"
    plain = f"ldarg a; conv.i{bits // 8}"
    newer = f"""call bool {owner}::get_IsSupported(); brfalse plain
        ldarg a; call {vector}<float{float_bits}> {_VECTORS}.Vector128::CreateScalarUnsafe(float{float_bits})
        call int{bits} {owner}::ConvertToInt{bits}WithTruncation({vector}<float{float_bits}>); ret; plain: {plain}"""
    _add_optional(table, f"Float{float_bits}ToInt{bits}", f"int{bits}", f"float{float_bits} a", newer, plain + "; ret")


def _add_float_resizing(table: dict[str, Routine], source: int, target: int) -> None:
    """On x86 the JIT's own conversion waits for whatever its destination register held before."""
    vector = f"valuetype {_VECTORS}.Vector128`1"
    given, made = f"float{source}", f"float{target}"
    name = "Double" if target == 64 else "Single"
    plain = f"ldarg a; conv.r{target // 8}"
    newer = f""".local {vector}<{given}> both; call bool {_VECTORS}.X86.Sse2::get_IsSupported(); brfalse plain
        ldarg a; call {vector}<{given}> {_VECTORS}.Vector128::CreateScalarUnsafe({given}); dup; stloc both
        call {vector}<{made}> {_VECTORS}.Vector128::As{name}<{given}>({vector}<!!0>); ldloc both
        call {vector}<{made}> {_VECTORS}.X86.Sse2::ConvertScalarToVector128{name}({vector}<{made}>, {vector}<{given}>)
        call !!0 {_VECTORS}.Vector128::ToScalar<{made}>({vector}<!!0>); ret; plain: {plain}"""
    _add_optional(table, f"Float{source}ToFloat{target}", made, f"{given} a", newer, plain + "; ret")


def _add_extremes(table: dict[str, Routine], bits: int) -> None:
    """`a < b ? a : b` and `a > b ? a : b`, which is just what x86's instructions do with NaNs and zeros."""
    ty = f"float{bits}"
    vector = f"valuetype {_VECTORS}.Vector128`1"
    owner = f"{_VECTORS}.X86.Sse{'2' if bits == 64 else ''}"
    widen = f"call {vector}<{ty}> {_VECTORS}.Vector128::CreateScalarUnsafe({ty})"
    for name, method, branch in [("Lesser", "MinScalar", "blt"), ("Greater", "MaxScalar", "bgt")]:
        plain = f"ldarg a; ldarg b; {branch} first; ldarg b; ret; first: ldarg a"
        newer = f"""call bool {owner}::get_IsSupported(); brfalse plain; ldarg a; {widen}; ldarg b; {widen}
            call {vector}<{ty}> {owner}::{method}({vector}<{ty}>, {vector}<{ty}>)
            call !!0 {_VECTORS}.Vector128::ToScalar<{ty}>({vector}<!!0>); ret; plain: {plain}"""
        _add_optional(table, f"{name}{bits}", ty, f"{ty} a, {ty} b", newer, plain + "; ret")


def _make_table() -> dict[str, Routine]:
    table = {name: routine for name, routine in _FIXED.items()}
    for bits in [32, 64]:
        _add_extremes(table, bits)
        ty = f"int{bits}"
        widen = "conv.u8" if bits == 64 else ""
        for name, template in _PORTABLE.items():
            newer = f"ldarg a; call int32 {_BITS}::{name}(u{ty}); {widen}"
            if name == "ReverseEndianness":
                newer = f"ldarg a; call {ty} {_BYTES}::{name}({ty})"
            portable = template.replace("{bits}", str(bits)).replace("{widen}", widen)
            _add_optional(table, f"{name}{bits}", ty, f"{ty} a", newer, portable)
        _add_atomics(table, bits)
        _add_relocation(table, bits)
        _add_truncation(table, bits, 32)
        _add_truncation(table, bits, 64)
        _add_float_resizing(table, bits, 96 - bits)
    _add_optional(table, "HighProduct", "int64", "int64 a, int64 b", _HIGH_PRODUCT_BY_MACHINE, _HIGH_PRODUCT)
    sse = f"{_VECTORS}.X86.Sse"
    prefetch = f"call bool {sse}::get_IsSupported(); brfalse done; ldarg a; call void {sse}::Prefetch0(void*); done:"
    _add_optional(table, "Prefetch", "void", "nint a", prefetch, "ret")
    return table


ROUTINES: Final = _make_table()
