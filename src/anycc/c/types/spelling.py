"""Types written as C, for messages."""

from typing import Final

from anycc.c.types.model import ATOMIC, CONST, RESTRICT, UNKNOWN, VOLATILE, Signature, Type

_QUALIFIERS: Final = [(CONST, "const"), (VOLATILE, "volatile"), (RESTRICT, "restrict"), (ATOMIC, "_Atomic")]


def describe(type: Type) -> str:
    """The type in quotes as the user wrote it, and what that stands for if a typedef hides it."""
    written = spell(type)
    meant = _spell(type, "", False)
    return f"'{written}'" if written == meant or "(anonymous)" in meant else f"'{written}' (aka '{meant}')"


def spell(type: Type, declarator: str = "") -> str:
    return _spell(type, declarator, True)


def _spell(type: Type, declarator: str, typedefs: bool) -> str:
    while (type.is_pointer or type.decays) and not (typedefs and type.typedef is not None):
        if type.is_pointer:
            declarator = "*" + _join(_qualifier_words(type.qualifiers), declarator)
        else:
            if declarator.startswith("*"):
                declarator = f"({declarator})"
            declarator += _suffix(type, typedefs)
        type = type.base
    qualifiers = type.qualifiers
    name = _specifier(type)
    if typedefs and type.typedef is not None:
        qualifiers &= ~type.typedef.type.qualifiers
        name = type.typedef.name
    specifiers = _join(_qualifier_words(qualifiers), name)
    return specifiers + declarator if declarator.startswith("[") else _join(specifiers, declarator)


def _specifier(type: Type) -> str:
    tag = type.tag()
    if tag is not None:
        return _join(tag.keyword(), tag.name if tag.name != "" else "(anonymous)")
    if type.is_vector:
        return f"{_specifier(type.base)} __attribute__((vector_size({type.size})))"
    return type.name


def _suffix(type: Type, typedefs: bool) -> str:
    if type.signature is not None:
        return f"({_parameters(type.signature, typedefs)})"
    if type.length != UNKNOWN:
        return f"[{type.length}]"
    return "[]" if type.dynamic_size is None else "[*]"


def _parameters(signature: Signature, typedefs: bool) -> str:
    if not signature.prototyped:
        return ""
    words = [_spell(parameter.type, "", typedefs) for parameter in signature.parameters]
    if signature.variadic:
        words.append("...")
    return ", ".join(words) if len(words) > 0 else "void"


def _qualifier_words(qualifiers: int) -> str:
    return " ".join([word for flag, word in _QUALIFIERS if qualifiers & flag])


def _join(left: str, right: str) -> str:
    return f"{left} {right}" if left != "" and right != "" else left + right
