"""gcc's `__atomic` and `__sync` builtins, as operations on `_Atomic` lvalues. Every order is the strongest."""

from anycc.c.builtins.invocation import Invocation
from anycc.c.sema import operators
from anycc.c.sema.conversions import Purpose, assigned
from anycc.c.sema.folding import make_unary
from anycc.c.tree import Assign, Dereference, Expr, Held, Name, Operator, Primitive, Update
from anycc.c.types.model import ATOMIC, UNKNOWN, VOLATILE, Type, qualify


def _target(use: Invocation) -> Expr:
    pointer = use.hold(use.value(0))
    if not pointer.type.is_pointer or pointer.type.base.size == UNKNOWN or pointer.type.base.is_array:
        return use.refuse(pointer, "a pointer to a complete object")
    return Dereference(qualify(pointer.type.base, ATOMIC), use.location, pointer)


def _pointee(use: Invocation, index: int, type: Type) -> Expr:
    """The plain object of `type` that an argument points to."""
    pointer = use.hold(use.value(index))
    if not type.is_error and (not pointer.type.is_pointer or pointer.type.base.size != type.size):
        return use.refuse(pointer, "a pointer to an object of the same size")
    return Dereference(type.unqualified, use.location, pointer)


def _operand(use: Invocation, index: int, type: Type) -> Expr:
    """The forms that take any type take their operands by address."""
    if use.word == "by address":
        return use.hold(_pointee(use, index, type))
    value = use.value(index)
    if type.is_pointer and value.type.is_integer:
        return use.hold(use.cast(value, type.unqualified))
    return use.hold(assigned(use.cx, value, type, Purpose.ARGUMENT))


def _deliver(use: Invocation, index: int, value: Expr) -> Expr:
    if use.word != "by address":
        use.hold_rest(index)
        return use.cast(value, value.type.unqualified)
    result = _pointee(use, index, value.type)
    use.hold_rest(index + 1)
    return _store(use, result, value)


def _store(use: Invocation, target: Expr, value: Expr) -> Expr:
    return use.cast(Assign(target.type.unqualified, use.location, target, value), use.cx.types.void)


def _exchange(use: Invocation, target: Expr, value: Expr) -> Expr:
    type = target.type.unqualified
    return Update(type, use.location, target, Held(type, use.location), value, True)


def load(use: Invocation) -> Expr:
    return _deliver(use, 1, _target(use))


def store(use: Invocation) -> Expr:
    target = _target(use)
    value = _operand(use, 1, target.type)
    use.hold_rest(2)
    return _store(use, target, value)


def exchange(use: Invocation) -> Expr:
    target = _target(use)
    return _deliver(use, 2, _exchange(use, target, _operand(use, 1, target.type)))


def _compare_exchange(use: Invocation, target: Expr, expected: Expr, desired: Expr) -> Expr:
    return use.primitive(Primitive.COMPARE_EXCHANGE, use.cx.types.boolean, [target, expected, desired])


def compare_exchange(use: Invocation) -> Expr:
    target = _target(use)
    expected = _pointee(use, 1, target.type)
    desired = _operand(use, 2, target.type)
    use.hold_rest(3)
    return _compare_exchange(use, target, expected, desired)


def compare_and_swap(use: Invocation) -> Expr:
    target = _target(use)
    type = target.type.unqualified
    variable = use.cx.temporary(type, use.location)
    variable.address_taken = True
    seen = Name(type, use.location, variable)
    use.hold(Assign(type, use.location, seen, _operand(use, 1, type)))
    swapped = _compare_exchange(use, target, seen, _operand(use, 2, type))
    return swapped if use.word == "bool" else operators.after([swapped], seen)


def modify(use: Invocation) -> Expr:
    """`word` says which value is wanted. The complement stands for `nand`."""
    cx = use.cx
    target = _target(use)
    type = target.type.unqualified
    if not type.is_integer and not type.is_pointer:
        return target if type.is_error else use.refuse(use.value(0), "a pointer to an integer or pointer")
    # gcc adds bytes to a plain pointer. <stdatomic.h> needs elements, and passes an atomic one.
    counts_elements = type.is_pointer and use.value(0).type.base.qualifiers & ATOMIC != 0
    arithmetic = cx.types.ptrdiff_t if type.is_pointer else type
    operand = use.hold(
        use.cast(use.value(1), arithmetic) if use.value(1).type.is_pointer else use.converted(1, arithmetic)
    )
    use.hold_rest(2)
    old = Held(type, use.location)
    left = old if counts_elements else use.cast(old, arithmetic)
    if use.operator is Operator.COMPLEMENT:
        new = make_unary(cx, use.location, use.operator, use.binary(Operator.AND, left, operand))
    else:
        new = use.binary(use.operator, left, operand)
    return Update(type, use.location, target, old, use.cast(new, type), use.word == "old")


def _flag(use: Invocation) -> Expr:
    pointer = use.hold(use.converted(0, use.cx.types.pointer_to(qualify(use.cx.types.void, VOLATILE))))
    use.hold_rest(1)
    return Dereference(qualify(use.cx.types.unsigned_char, ATOMIC), use.location, pointer)


def test_and_set(use: Invocation) -> Expr:
    flag = _flag(use)
    return use.cast(_exchange(use, flag, use.cast(use.integer(1), flag.type.unqualified)), use.cx.types.boolean)


def clear(use: Invocation) -> Expr:
    target = _flag(use) if use.word == "flag" else _target(use)
    if not target.type.is_scalar:
        return use.refuse(target, "a pointer to an integer or pointer")
    return _store(use, target, use.cast(use.integer(0), target.type.unqualified))


def fence(use: Invocation) -> Expr:
    use.hold_rest(0)
    return use.primitive(Primitive.FENCE, use.cx.types.void, [])


def is_lock_free(use: Invocation) -> Expr:
    """The size is 1, 2, 4 or 8."""
    size = use.hold(use.converted(0, use.cx.types.size_t))
    below = use.binary(Operator.SUBTRACT, size, use.integer(1))
    is_power = use.binary(Operator.EQUAL, use.binary(Operator.AND, size, below), use.integer(0))
    is_small = use.binary(Operator.LESS, below, use.integer(8))
    return use.cast(use.binary(Operator.AND, is_power, is_small), use.cx.types.boolean)
