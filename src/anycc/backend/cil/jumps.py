"""`longjmp` across .NET frames.

Among C functions a jump is a flag and a series of returns. Where it would return to .NET, the library throws
an exception, which runs that code's `finally` blocks. The calls that a `setjmp` covers catch it and set the
flag again.
"""

from typing import Final

from anycc.backend.cil.assembler import Assembler
from anycc.backend.cil.code import Code
from anycc.backend.cil.signatures import NINT, VOID, method_signature
from anycc.backend.cil.translation import Translation
from anycc.ir.module import MAY_UNWIND, Symbol

_COUNT: Final = "__anycc_unwinding"  # How many threads are unwinding.
_SET_FLAG: Final = "__anycc_unwinding_set"
_GET_FLAG: Final = "__anycc_unwinding_get"
_TARGET: Final = "__anycc_jump"  # Three words. A `finally` block may overwrite them, so the exception has a copy.


def define_jump_routines(translation: Translation) -> None:
    names = translation.module.globals
    if any(name not in names for name in [_COUNT, _SET_FLAG, _GET_FLAG, _TARGET]):
        return
    support = translation.support
    size = translation.pointer_size
    set_flag = f"call #{translation.methods[names[_SET_FLAG].index]}"
    target = translation.address_of(names[_TARGET])
    saved = "ldfld $jumpTarget; ldc 0; ldelema int64"
    translation.throw_jump = support.define(
        f"assembly static noinlining void ThrowIfJumping{size * 8}()",
        f""".local class [.]LongJump jump; call #{translation.methods[names[_GET_FLAG].index]}; brfalse done
        ldc 0; {set_flag}; newobj $newJump; stloc jump; ldloc jump; {saved}; {target}; ldc {3 * size}; cpblk
        ldloc jump; throw; done: ret""",
    )
    translation.resume_jump = support.define(
        f"assembly static void ResumeJump{size * 8}(class [.]LongJump jump)",
        f"{target}; ldarg jump; {saved}; ldc {3 * size}; cpblk; ldc 1; {set_flag}; ret",
    )


def check_for_jump(translation: Translation, callee: Symbol | None) -> str:
    """What .NET code does after it has called a C function, or with None a C function pointer."""
    if translation.throw_jump == 0 or (callee is not None and not callee.flags & MAY_UNWIND):
        return ""
    label = f"returned{translation.pointer_size}"
    count = translation.address_of(translation.module.globals[_COUNT])
    return f"{count}; ldind.i4; brfalse {label}; call #{translation.throw_jump}; {label}:"


def catching_call(translation: Translation, result: bytes, parameters: list[bytes]) -> int:
    """A method that takes a call's arguments and then its callee."""
    metadata = translation.metadata
    callee = metadata.signature_token(method_signature(result, parameters))
    key = f"catching {translation.pointer_size} {callee}"
    if metadata.recall(key):
        return metadata.recall(key)
    signature = method_signature(result, parameters + [NINT])
    method = metadata.add_method(translation.support.routine_class, "assembly static", "CallUnderSetjmp", signature)
    assembler = Assembler(metadata, Code())
    assembler.code.max_stack = len(parameters) + 2
    assembler.code.zeroes_locals = True
    if result != VOID:
        assembler.add_local("result", result)
    arguments = "; ".join([f"ldarg {index}" for index in range(len(parameters) + 1)])
    assembler.emit(
        f"""start: {arguments}; calli #{callee}; {"" if result == VOID else "stloc result"}; leave done
        caught: call #{translation.resume_jump}; leave done; .catch start caught done [.]LongJump
        done: {"" if result == VOID else "ldloc result"}; ret"""
    )
    metadata.set_body(method, assembler.code)
    return metadata.remember(key, method)
