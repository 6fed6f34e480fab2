"""Designating objects and changing them (C17 6.5.2, 6.5.3, 6.5.16)."""

from anycc.c.sema import operators
from anycc.c.sema.context import Context
from anycc.c.sema.conversions import Purpose, assigned, is_lvalue, pointer_to_object, promote, promoted_type, rvalue
from anycc.c.sema.folding import convert, is_constant, make_conversion
from anycc.c.sema.images import read_constant, write_constant
from anycc.c.tree import (
    Assign,
    Comma,
    CompoundLiteral,
    Constant,
    Dereference,
    Expr,
    Held,
    Let,
    Member,
    Name,
    Operator,
    Update,
    Variable,
)
from anycc.c.types.model import ATOMIC, CONST, UNKNOWN, Field, Record, Type, qualify
from anycc.c.types.spelling import describe
from anycc.support.suggestions import did_you_mean


def dereference(cx: Context, operand: Expr, location: int) -> Expr:
    pointer = rvalue(cx, operand)
    if not pointer.type.is_pointer:
        text = f"indirection requires pointer operand ({describe(pointer.type)} invalid)"
        return cx.reject_between(location, pointer, pointer, text)
    return Dereference(pointer.type.base, location, pointer)


def address_of(cx: Context, operand: Expr, location: int) -> Expr:
    if not is_lvalue(operand):
        text = f"cannot take the address of an rvalue of type {describe(operand.type)}"
        return cx.reject_between(location, operand, operand, text)
    if isinstance(operand, Member) and operand.member.is_bit_field():
        return cx.reject_between(location, operand, operand, "address of bit-field requested")
    if isinstance(operand, Name) and isinstance(operand.target, Variable) and operand.target.is_register:
        return cx.reject_between(location, operand, operand, "address of register variable requested")
    if operand.type.is_error:
        return operand
    return pointer_to_object(operand, cx.types.pointer_to(operand.type), location)


def subscript(cx: Context, left: Expr, right: Expr, location: int) -> Expr:
    if left.type.is_vector:
        lane = qualify(left.type.base, left.type.qualifiers)
        pointer = pointer_to_object(left, cx.types.pointer_to(lane), left.location)
    else:
        pointer = rvalue(cx, left)
    index = rvalue(cx, right)
    if index.type.is_pointer:
        pointer, index = index, pointer
    if not pointer.type.is_pointer:
        return cx.reject_between(location, pointer, index, "subscripted value is not an array, pointer, or vector")
    if pointer.type.base.is_function:
        return cx.reject(pointer, f"subscript of pointer to function type {describe(pointer.type.base)}")
    if not index.type.is_integer:
        return cx.reject(index, "array subscript is not an integer")
    if isinstance(index, Constant):
        if isinstance(left, Name) and left.type.is_array and left.type.length > 0 and cx.unevaluated_depth == 0:
            if not 0 <= index.value <= left.type.length:
                cx.warn_about(
                    "array-bounds", index, f"index {index.value} is outside the bounds of {describe(left.type)}"
                )
    elif index.type.plain is cx.types.char:
        cx.warn_about("char-subscripts", index, "array subscript is of type 'char'")
    element = operators.pointer_offset(cx, pointer, index, False, location)
    return element if element.type.is_error else Dereference(pointer.type.base, location, element)


def member(cx: Context, operand: Expr, name: str, through_pointer: bool, location: int) -> Expr:
    whole = operand
    if through_pointer:
        if operand.type.record is not None:
            text = f"member reference type {describe(operand.type)} is not a pointer; did you mean to use '.'?"
            return cx.reject_between(location, operand, operand, text)
        whole = rvalue(cx, operand)
        if whole.type.is_pointer:
            whole = Dereference(whole.type.base, whole.location, whole)
    elif operand.type.is_pointer and operand.type.base.record is not None:
        text = f"member reference type {describe(operand.type)} is a pointer; did you mean to use '->'?"
        return cx.reject_between(location, operand, operand, text)
    record = whole.type.record
    if record is None:
        text = f"member reference base type {describe(whole.type)} is not a structure or union"
        return cx.reject_between(location, whole, whole, text)
    if name not in record.field_index or not record.complete:
        report_missing_member(cx, whole.type, record, name, location)
        return cx.invalid(location)
    while True:
        found = record.fields[record.field_index[name]]
        inherited = whole.type.qualifiers & ~ATOMIC
        whole = Member(found.type if inherited == 0 else qualify(found.type, inherited), location, whole, found)
        record = found.type.record
        if found.name != "" or record is None:
            return whole


def report_missing_member(cx: Context, type: Type, record: Record, name: str, location: int) -> None:
    if record.complete:
        suggestion = did_you_mean(name, list(record.field_index.keys()))
        cx.error(location, f"no member named '{name}' in {describe(type.unqualified)}{suggestion}")
    else:
        cx.error(location, f"incomplete definition of type {describe(type.unqualified)}")
        cx.note(record.location, f"forward declaration of {describe(record.type)}")


def complex_part(cx: Context, operand: Expr, imaginary: bool, location: int) -> Expr:
    """`__real__` and `__imag__`."""
    type = operand.type
    if type.is_real and imaginary:
        zero = make_conversion(cx, cx.integer(0, location), type.unqualified, location)
        return zero if is_constant(operand) else operators.after([rvalue(cx, operand)], zero)
    if type.is_real:
        return operand
    if not type.is_complex:
        return cx.reject_between(
            location, operand, operand, f"invalid type {describe(type)} to a complex part operator"
        )
    offset = type.base.size if imaginary else 0
    if is_constant(operand):
        image = bytearray()
        write_constant(cx.types, image, 0, operand)
        return read_constant(cx.types, image, offset, type.base, location)
    part = Field("", location, type.base, offset=offset, align=type.base.align)
    return Member(qualify(type.base, type.qualifiers & ~ATOMIC), location, operand, part)


def check_modifiable(cx: Context, target: Expr, location: int) -> bool:
    type = target.type
    root = target
    while isinstance(root, Member):
        root = root.whole
    if type.is_error:
        return False
    if type.decays:
        fault = f"{'array' if type.is_array else 'function'} type {describe(type)} is not assignable"
    elif not is_lvalue(root):
        fault = "expression is not assignable"
    elif type.size == UNKNOWN:
        fault = f"incomplete type {describe(type)} is not assignable"
    elif type.qualifiers & CONST and isinstance(target, Name):
        cx.reject_between(location, target, target, f"cannot modify const variable '{target.target.name}'")
        cx.note(target.target.location, f"'{target.target.name}' is declared const here")
        return False
    elif type.qualifiers & CONST:
        fault = f"cannot modify a read-only value of type {describe(type)}"
    elif type.record is not None and type.record.has_const_member:
        fault = f"cannot assign to {describe(type)}, which has a const member"
    else:
        return True
    cx.reject_between(location, target, target, fault)
    return False


def assign(cx: Context, target: Expr, value: Expr, location: int) -> Expr:
    if isinstance(target, Name) and isinstance(target.target, Variable):
        target.target.assigned = True
    if not check_modifiable(cx, target, location):
        return cx.invalid(location)
    return Assign(target.type.unqualified, location, target, assigned(cx, value, target.type, Purpose.ASSIGNMENT))


def update(cx: Context, operator: Operator, target: Expr, operand: Expr, yields_old: bool, location: int) -> Expr:
    """`target op= operand`. The operand runs first, so that no call comes between the read and the write."""
    if not check_modifiable(cx, target, location):
        return cx.invalid(location)
    type = target.type.unqualified
    value = promote(cx, operand)
    held = None if is_constant(value) else Held(value.type.unqualified, value.location)
    old = Held(type, target.location)
    result = operators.binary(
        cx, operator, convert(cx, old, promoted_type(cx, target)), value if held is None else held, location
    )
    change = Update(type, location, target, old, assigned(cx, result, type, Purpose.ASSIGNMENT), yields_old)
    return change if held is None else Let(type, location, held, value, change)


def increment(cx: Context, operator: Operator, target: Expr, yields_old: bool, location: int) -> Expr:
    type = target.type
    if not type.is_scalar and not type.is_vector:
        verb = "increment" if operator is Operator.ADD else "decrement"
        return cx.reject_between(location, target, target, f"cannot {verb} value of type {describe(type)}")
    return update(cx, operator, target, cx.integer(1, location), yields_old, location)


def lvalue_after(cx: Context, effects: list[Expr], lvalue: CompoundLiteral) -> Expr:
    """Like `operators.after`, but still an lvalue."""
    if len(effects) == 0:
        return lvalue
    pointer = address_of(cx, lvalue, lvalue.location)
    return Dereference(lvalue.type, lvalue.location, Comma(pointer.type, lvalue.location, effects, pointer))
