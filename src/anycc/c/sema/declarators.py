"""The type that specifiers and a declarator give a name (C17 6.7.6)."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Final

from anycc.c.attributes import Attributes, merged
from anycc.c.limits import MAX_NESTING, MAX_TYPE_WEIGHT, MAX_VECTOR_LANES
from anycc.c.sema import operators
from anycc.c.sema.constants import integer_constant, is_negative
from anycc.c.sema.context import Context
from anycc.c.sema.folding import convert, is_constant
from anycc.c.sema.scopes import Binding
from anycc.c.tree import Assign, Expr, Name, Operator
from anycc.c.types.model import UNKNOWN, Signature, Type, array_of, function_returning, qualify, vector_of
from anycc.c.types.spelling import describe

_INTEGER_MODE_SIZES: Final = {"QI": 1, "byte": 1, "HI": 2, "SI": 4, "DI": 8, "TI": 16}


class Storage(IntEnum):
    NONE = 0
    TYPEDEF = auto()
    EXTERN = auto()
    STATIC = auto()
    AUTO = auto()
    REGISTER = auto()


@dataclass(eq=False, slots=True)
class Specifiers:
    location: int
    type: Type
    storage: Storage = Storage.NONE
    thread_local: bool = False
    is_constexpr: bool = False
    is_inline: bool = False
    infers_type: bool = False  # `auto` or `__auto_type`: `type` holds only the qualifiers.
    implicit_int: bool = False
    attributes: Attributes | None = None


@dataclass(eq=False, slots=True)
class Derivation:
    """One step from a type to a pointer to it."""

    location: int
    qualifiers: int


@dataclass(eq=False, slots=True)
class ArrayDerivation(Derivation):
    length: Expr | None
    starred: bool


@dataclass(eq=False, slots=True)
class FunctionDerivation(Derivation):
    signature: Signature
    # What a definition needs: the parameters' scope, their array sizes, and an old-style list of names.
    bindings: list[Binding]
    sizes: list[Expr]
    is_name_list: bool


@dataclass(eq=False, slots=True)
class Declarator:
    name: str
    location: int
    derivations: list[Derivation] = field(default_factory=list)  # In the order that they apply.
    attributes: Attributes | None = None


def declared_type(cx: Context, specifiers: Specifiers, declarator: Declarator) -> Type:
    """This also gives the declarator the attributes among the specifiers."""
    type = specifiers.type
    attributes = merged(specifiers.attributes, declarator.attributes)
    declarator.attributes = attributes
    if attributes is not None:
        type = _with_machine_attributes(cx, type, attributes)
    for step in declarator.derivations:
        if type.depth >= MAX_NESTING:
            cx.diagnostics.fatal(step.location, f"type is nested more than {MAX_NESTING} levels deep")
        if type.is_error:
            return type
        if isinstance(step, FunctionDerivation):
            type = _function_type(cx, type, step)
        elif isinstance(step, ArrayDerivation):
            type = _array_type(cx, type, step)
        else:
            type = qualify(cx.types.pointer_to(type), step.qualifiers)
        if type.weight > MAX_TYPE_WEIGHT:
            cx.diagnostics.fatal(step.location, f"type is made of more than {MAX_TYPE_WEIGHT} parts")
    return type


def parameter_type(cx: Context, specifiers: Specifiers, declarator: Declarator) -> Type:
    """An array or function parameter is a pointer (C17 6.7.6.3)."""
    type = declared_type(cx, specifiers, declarator)
    if type.is_array:
        qualifiers = declarator.derivations[-1].qualifiers if len(declarator.derivations) > 0 else 0
        return qualify(cx.types.pointer_to(type.base), qualifiers)
    return cx.types.pointer_to(type) if type.is_function else type


def _with_machine_attributes(cx: Context, type: Type, attributes: Attributes) -> Type:
    qualifiers = type.qualifiers
    if attributes.mode != "":
        type = type_of_mode(cx, type, attributes)
    if attributes.vector_size != 0 and not type.is_error:
        if not type.is_real or type.is_bool or type.has_parts or type.size == UNKNOWN:
            return cx.reject_at(attributes.location, f"invalid vector element type {describe(type)}").type
        lanes = attributes.vector_size // type.size
        if lanes * type.size != attributes.vector_size or lanes & (lanes - 1) != 0 or lanes > MAX_VECTOR_LANES:
            text = f"a vector needs a number of elements that is a power of two, up to {MAX_VECTOR_LANES}"
            return cx.reject_at(attributes.location, text).type
        type = vector_of(type, lanes)
    return qualify(type, qualifiers)


def type_of_mode(cx: Context, type: Type, attributes: Attributes) -> Type:
    mode = attributes.mode
    size = (
        cx.types.void_pointer.size if mode in ("word", "pointer", "unwind_word") else _INTEGER_MODE_SIZES.get(mode, 0)
    )
    if type.is_integer and size != 0:
        return cx.types.integer_of_size(size, type.signed)
    if (type.is_float and mode in ("SF", "DF")) or (type.is_complex and mode in ("SC", "DC")):
        part = cx.types.single if mode.startswith("S") else cx.types.double
        return part if type.is_float else cx.types.complex_of(part)
    return cx.reject_at(attributes.location, f"machine mode '{mode}' is not supported for {describe(type)}").type


def _function_type(cx: Context, result: Type, step: FunctionDerivation) -> Type:
    if result.decays:
        what = "array" if result.is_array else "function"
        return cx.reject_at(step.location, f"function cannot return {what} type {describe(result)}").type
    return function_returning(result.unqualified, step.signature)


def _array_type(cx: Context, element: Type, step: ArrayDerivation) -> Type:
    if not element.is_complete():
        what = "function" if element.is_function else "incomplete"
        return cx.reject_at(step.location, f"array has {what} element type {describe(element)}").type
    if element.size > 0 and element.size % element.align != 0:
        return cx.reject_at(step.location, f"array element {describe(element)} is smaller than its alignment").type
    length = step.length
    if length is None:
        type = array_of(element, UNKNOWN)
        if step.starred and cx.parameter_depth == 0:
            cx.error(step.location, "'[*]' is allowed only in a function prototype")
        return _with_dynamic_size(cx, type, step.location) if step.starred else type
    if length.type.is_integer and not is_constant(length):
        return _variable_array(cx, element, length, UNKNOWN)
    constant = integer_constant(cx, length, "size of array")
    if constant is None:
        return cx.types.error
    if is_negative(constant):
        return cx.reject(length, "size of array is negative").type
    if constant.value < 0 or constant.value > cx.types.max_object_size // max(element.size, 1):
        return cx.reject(length, "array is too large").type
    if element.dynamic_size is not None:
        return _variable_array(cx, element, length, constant.value)
    return array_of(element, constant.value)


def _variable_array(cx: Context, element: Type, length: Expr, known_length: int) -> Type:
    if cx.function is None and cx.parameter_depth == 0 and cx.unevaluated_depth == 0:
        return cx.reject(length, "size of array at file scope is not an integer constant expression").type
    location = length.location
    cx.warn("vla", location, "variable length array used")
    type = _with_dynamic_size(cx, array_of(element, known_length), location)
    count = convert(cx, length, cx.types.size_t)
    size = operators.binary(cx, Operator.MULTIPLY, count, size_of(cx, element, location), location)
    cx.pending_sizes.append(Assign(cx.types.size_t, location, size_of(cx, type, location), size))
    return type


def _with_dynamic_size(cx: Context, array: Type, location: int) -> Type:
    array.dynamic_size = cx.temporary(cx.types.size_t, location)
    array.unqualified.dynamic_size = array.dynamic_size
    return array


def size_of(cx: Context, type: Type, location: int) -> Expr:
    """GNU C counts void and functions as one byte."""
    if type.dynamic_size is not None:
        return Name(cx.types.size_t, location, type.dynamic_size)
    if type.is_error:
        return cx.invalid(location)
    if type.size == UNKNOWN and not type.is_void and not type.is_function:
        return cx.reject_at(location, f"invalid application of 'sizeof' to an incomplete type {describe(type)}")
    return cx.size(1 if type.size == UNKNOWN else type.size, location)
