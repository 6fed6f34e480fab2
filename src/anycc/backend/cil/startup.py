"""The code that runs before any C function: the machine check, memory, relocations and the entry point.

Each method here costs a run of the JIT in every process, so there are few of them.
"""

from typing import Final

from anycc.backend.cil.routines import MARSHAL, THREAD
from anycc.backend.cil.storage import Area, Block, Fixups
from anycc.backend.cil.support import Support
from anycc.backend.cil.translation import Translation
from anycc.backend.cil.warm_up import warm_up_code
from anycc.ir.types import Ty

_STACK_SIZES: Final = {4: 64 << 20, 8: 256 << 20}  # By the machine's pointer size. Unused stack costs no memory.
_LARGEST_BLOCK_TO_CLEAR: Final = 1 << 20


def for_this_machine(bodies: list[str], label: str) -> str:
    """Run the only body, or of the two of a `dynamic` program the one for the machine's pointer size."""
    if len(bodies) == 1:
        return bodies[0]
    return f"sizeof nint; ldc 8; beq {label}64; {bodies[0]}; br {label}Done; {label}64: {bodies[1]}; {label}Done:"


def define_thread_base(translation: Translation) -> None:
    support = translation.support
    block = translation.storage.thread
    bits = translation.pointer_size * 8
    make = support.define(
        f"assembly static noinlining nint NewThreadData{bits}()",
        f""".local nint memory; .local nint block
        {_allocation(block, "", False)}; ldloc memory; newobj $newThreadBlock; stsfld $threadOwner
        {_initial_copies(block)}; ldloc block; dup; stsfld $thread; ret""",
    )
    translation.thread_base = support.define(
        f"assembly static aggressiveinlining nint ThreadData{bits}()",
        f"ldsfld $thread; dup; brtrue done; pop; call #{make}; done: ret",
    )


def define_setup(translations: list[Translation], is_library: bool) -> None:
    """The type initialiser that makes the data ready."""
    check = _machine_check(translations, "newobj System.PlatformNotSupportedException(string); throw")
    bodies = [_preparation(translation) for translation in translations]
    if len(translations) > 1:
        bodies = [_apart(translations[index], body) for index, body in enumerate(bodies)]
    support = translations[0].support
    support.fill(
        support.setup,
        f""".local nint block; {check if is_library else ""}
        call class System.Version System.Environment::get_Version()
        callvirt instance int32 System.Version::get_Major(); ldc 7; cgt; stsfld $modern
        {_copy_of_image(support) if is_library else ""}
        {for_this_machine(bodies, "prepare")}; ldloc block; stsfld $heap; ret""",
    )


def _copy_of_image(support: Support) -> str:
    """A library never writes to its file's data: load contexts share it, and .NET's publishers make it read-only."""
    size = len(support.metadata.data)
    return f"""ldc {size}; call nint {MARSHAL}::AllocHGlobal(int32); dup; stsfld #{support.image_copy}
        ldsflda $image; ldc {size}; cpblk"""


def define_entry_point(translations: list[Translation]) -> int:
    """`Main` runs the C program on a thread with a large stack."""
    support = translations[0].support
    run = support.define(
        "private static void Run()",
        f""".local string[] texts; .local nint vector; .local int32 index
        call string[] System.Environment::GetCommandLineArgs(); stloc texts
        ldloc texts; ldlen; conv.i4; dup; stloc index; ldc 1; add; ldc 8; mul
        call nint {MARSHAL}::AllocHGlobal(int32); stloc vector; ldsfld $modern; pop
        {for_this_machine([_call_of_entry(translation) for translation in translations], "run")}; ret""",
    )
    refusal = """call class System.IO.TextWriter System.Console::get_Error(); ldarg why
        callvirt instance void System.IO.TextWriter::WriteLine(string); ldc 1; ret"""
    refuse = support.define("private static noinlining int32 Refuse(string why)", refusal)
    return support.define(
        "private static int32 Main()",
        f"""{_machine_check(translations, f"call #{refuse}; ret")}
        ldnull; ldftn #{run}; newobj {THREAD}Start(object, nint)
        ldc {_STACK_SIZES[8]}; sizeof nint; ldc 8; beq sized; pop; ldc {_STACK_SIZES[4]}
        sized: newobj {THREAD}(class {THREAD}Start, int32)
        dup; callvirt instance void {THREAD}::Start(); {warm_up_code(translations[-1])}
        callvirt instance void {THREAD}::Join()
        ldsfld $status; ret""",
    )


def _call_of_entry(translation: Translation) -> str:
    entry = translation.module.entry
    assert entry is not None
    size = translation.pointer_size
    assert entry.signature is not None
    skipped = 1 if translation.options.launched else 0
    count = f"ldloc texts; ldlen; conv.i4; ldc {skipped}; sub"
    arguments = [count, f"ldloc vector; ldc {skipped * size}; add; conv.u{size}", f"ldc 0; conv.u{size}"]
    slot = f"ldloc vector; ldloc index; ldc {size}; mul; add"
    return f"""{slot}; ldc 0; conv.u{size}; stind.i{size}
        next{size}: ldloc index; ldc 1; sub; stloc index; {slot}; ldloc texts; ldloc index; ldelem.ref
        call @CopyArgument; conv.u{size}; stind.i{size}; ldloc index; brtrue next{size}
        {"; ".join(arguments[: len(entry.signature.params)])}; call #{translation.methods[entry.index]}
        {"" if entry.signature.result is Ty.VOID else "stsfld $status"}"""


def _machine_check(translations: list[Translation], refusal: str) -> str:
    """`refusal` finds the message on the stack, and does not come back."""
    first = translations[0]
    big_endian = first.module.model.big_endian
    order, other_order = ("big", "little") if big_endian else ("little", "big")
    remedy = "with no big-endian -target" if big_endian else "with a -target such as s390x-dotnet"
    check = f"""ldsfld bool System.BitConverter::IsLittleEndian; {"brfalse" if big_endian else "brtrue"} rightOrder
        ldstr This assembly is for {order}-endian machines, and this one is {other_order}-endian. Rebuild it {remedy}.
        {refusal}; rightOrder:"""
    if len(translations) > 1 or first.wide:
        return check
    bits = first.pointer_size * 8
    other = 96 - bits
    return f"""{check}; sizeof nint; ldc {first.pointer_size}; beq rightWidth
        ldstr This assembly is for {bits}-bit processes, and this one has {other} bits. {_rebuild_advice(other)}
        {refusal}; rightWidth:"""


def _rebuild_advice(bits: int) -> str:
    return f"Rebuild it with --arch {bits}b, --arch wide or --arch dynamic."


def _apart(translation: Translation, preparation: str) -> str:
    """Give one translation's preparation a method of its own, so that the other machine never compiles it."""
    header = f"assembly static noinlining nint Prepare{translation.pointer_size * 8}()"
    method = translation.support.define(header, f".local nint block; {preparation}; ldloc block; ret")
    return f"call #{method}; stloc block"


def _preparation(translation: Translation) -> str:
    """Leaves the address of the heap block in the local `block`."""
    storage = translation.storage
    size = translation.pointer_size
    lines = [".local nint memory; .local nint image"]
    lines.append("ldimage; stloc image; ldc 0; conv.u; stloc block")
    if storage.heap.size > 0:
        lines.append(_allocation(storage.heap, "heap", storage.heap.size > _LARGEST_BLOCK_TO_CLEAR))
    for function in storage.addressed_functions:
        slot = f"ldloc image; ldc {storage.offsets[function.index]}; add"
        lines.append(f"{slot}; ldftn #{translation.methods[function.index]}; conv.u{size}; stind.i{size}")
    lines.extend([_relocation(fixups, size) for fixups in storage.fixups])
    lines.append(_initial_copies(storage.heap))
    return "\n".join(lines)


def _relocation(fixups: Fixups, size: int) -> str:
    base = "ldloc block" if fixups.area is Area.HEAP else "ldloc image"
    is_slot = 1 if fixups.area is Area.FUNCTION_SLOT else 0
    return f"ldloc image; ldc {fixups.offset}; add; ldc {fixups.count}; {base}; ldc {is_slot}; call @Relocate{size * 8}"


def _allocation(block: Block, label: str, is_large: bool) -> str:
    """Sets the local `memory` to zeroed memory, and `block` to the aligned address in it."""
    size = f"ldc.i8 {block.size + block.align}; conv.ovf.u"
    untouched = f"ldsfld $modern; brfalse {label}Old; {size}; call @AllocateUntouched; stloc memory; br {label}Done"
    return f"""{untouched if is_large else ""}
        {label}Old: {size}; call nint {MARSHAL}::AllocHGlobal(nint); stloc memory; ldloc memory; ldc 0; {size}; initblk
        {label}Done: ldloc memory; ldc {block.align - 1}; add; ldc {-block.align}; conv.i; and; stloc block"""


def _initial_copies(block: Block) -> str:
    return "\n".join(
        [
            f"ldloc block; ldc.i8 {to}; conv.u; add; ldimage; ldc {source}; add; ldc {size}; unaligned.; cpblk"
            for to, source, size in block.copies
        ]
    )
