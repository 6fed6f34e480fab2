"""Constants that need more than folding: addresses, and the values of objects that cannot change (C17 6.6)."""

from anycc.c.attributes import WEAK, WEAK_REFERENCE
from anycc.c.sema.context import Context
from anycc.c.sema.folding import is_constant, make_conversion
from anycc.c.sema.images import read_bit_field, read_constant
from anycc.c.tree import (
    Address,
    AddressOf,
    Binary,
    CompoundLiteral,
    Constant,
    Contents,
    Convert,
    Dereference,
    Expr,
    Member,
    Name,
    Operator,
    PartsConstant,
    PointerOffset,
    StringLiteral,
    Variable,
)
from anycc.c.types.model import CONST, VOLATILE
from anycc.c.types.spelling import describe
from anycc.lib.std.intrinsics import wrap_add, wrap_mul, wrap_sub


def integer_constant(cx: Context, expression: Expr, what: str) -> Constant | None:
    """An integer constant expression of at most 64 bits, or None after an error about `what`."""
    if not expression.type.is_integer:
        cx.reject(expression, f"{what} has non-integer type {describe(expression.type)}")
        return None
    if isinstance(expression, PartsConstant):
        low = expression.parts[0]
        if expression.parts[1] == 0:
            return Constant(cx.types.unsigned_long_long, expression.location, low)
        if expression.parts[1] == -1 and low < 0:
            return Constant(cx.types.long_long, expression.location, low)
        cx.reject(expression, f"{what} does not fit in 64 bits")
        return None
    if isinstance(expression, Constant):
        return expression
    cx.reject(expression, f"{what} is not an integer constant expression")
    return None


def is_negative(constant: Constant) -> bool:
    return constant.type.signed and constant.value < 0


def is_null_pointer_constant(cx: Context, expression: Expr) -> bool:
    if not isinstance(expression, Constant) or expression.value != 0:
        return expression.type.plain is cx.types.nullptr
    type = expression.type
    return not type.is_float and (not type.is_pointer or (type.base.is_void and type.base.qualifiers == 0))


def known_value(cx: Context, lvalue: Expr) -> Expr:
    """The constant that a const lvalue is sure to hold, or else the lvalue."""
    root = lvalue
    while isinstance(root, Member):
        root = root.whole
    if not isinstance(root, Name):
        return lvalue
    variable = root.target
    if not isinstance(variable, Variable) or variable.has(WEAK):
        return lvalue
    value = variable.value
    if root is lvalue and value is not None and is_constant(value):
        return make_conversion(cx, value, lvalue.type.unqualified, lvalue.location)
    return stored_value(cx, lvalue) if variable.is_constexpr else lvalue


def stored_value(cx: Context, lvalue: Expr) -> Expr:
    """Read a scalar from a string literal or from a constant's initialiser, or else give back the lvalue."""
    type = lvalue.type.unqualified
    place = _locate(cx, lvalue, True)
    if place is None or lvalue.type.qualifiers & VOLATILE or not (type.is_scalar or type.has_parts):
        return lvalue
    contents = constant_contents(place.base)
    offset = place.addend
    if contents is None or offset < 0 or offset > contents.size - 1:
        return lvalue
    for store in contents.stores:
        if store.offset < offset + type.size and offset < store.offset + store.value.type.size:
            exact = store.offset == offset and store.value.type.size == type.size and not type.is_float
            return store.value if exact and isinstance(store.value, Address) else lvalue
    if isinstance(lvalue, Member) and lvalue.member.is_bit_field():
        return Constant(type, lvalue.location, read_bit_field(cx.types, contents.image, offset, lvalue.member))
    return read_constant(cx.types, contents.image, offset, type, lvalue.location)


def constant_contents(whole: Expr) -> Contents | None:
    """The initialiser of a literal, or of a variable that keeps its first value."""
    if isinstance(whole, StringLiteral):
        return Contents(whole.type.size, bytearray(whole.data), [])
    if isinstance(whole, CompoundLiteral):
        return whole.variable.contents
    if isinstance(whole, Name):
        variable = whole.target
        if isinstance(variable, Variable) and not variable.has(WEAK):
            return variable.contents if variable.type.qualifiers == CONST or variable.name == "" else None
    return None


def static_address(cx: Context, expression: Expr) -> Address | None:
    """The address constant that a pointer, or an integer as wide as one, amounts to."""
    place = _locate(cx, expression, False)
    if place is None or isinstance(place.base, CompoundLiteral):
        return None
    if isinstance(place.base, Name):
        target = place.base.target
        if target.automatic or (isinstance(target, Variable) and target.thread_local):
            return None
    return place


def address_difference(cx: Context, left: Expr, right: Expr) -> Constant | None:
    """The distance in bytes between two constant places in one object."""
    one = _locate(cx, left, False)
    other = None if one is None else _locate(cx, right, False)
    if one is None or other is None:
        return None
    same = isinstance(one.base, Name) and isinstance(other.base, Name) and one.base.target is other.base.target
    return Constant(cx.types.ptrdiff_t, left.location, wrap_sub(one.addend, other.addend)) if same else None


def is_never_null(cx: Context, pointer: Expr) -> bool:
    place = _locate(cx, pointer, False) if isinstance(pointer, AddressOf) else None
    return place is not None and not (isinstance(place.base, Name) and place.base.target.has(WEAK | WEAK_REFERENCE))


def _locate(cx: Context, start: Expr, is_lvalue: bool) -> Address | None:
    """The object, and the constant offset into it, that an lvalue designates or a value points to."""
    node = start
    addend = 0
    while True:
        if is_lvalue:
            if isinstance(node, Member):
                addend = wrap_add(addend, node.member.offset)
                node = node.whole
            elif isinstance(node, Dereference):
                node = node.pointer
                is_lvalue = False
            elif isinstance(node, Name) or isinstance(node, StringLiteral) or isinstance(node, CompoundLiteral):
                return Address(start.type, start.location, node, addend)
            else:
                return None
        elif node.type.size != cx.types.void_pointer.size or node.type.is_float:
            return None
        elif isinstance(node, AddressOf):
            node = node.operand
            is_lvalue = True
        elif isinstance(node, Convert):
            node = node.operand
        elif isinstance(node, PointerOffset) and isinstance(node.index, Constant):
            addend = wrap_add(addend, wrap_mul(node.index.value, node.scale))
            node = node.pointer
        elif isinstance(node, Binary) and node.operator <= Operator.SUBTRACT and isinstance(node.right, Constant):
            addend = wrap_add(addend, wrap_mul(node.right.value, 1 if node.operator is Operator.ADD else -1))
            node = node.left
        elif isinstance(node, Binary) and node.operator is Operator.ADD and isinstance(node.left, Constant):
            addend = wrap_add(addend, node.left.value)
            node = node.right
        else:
            held = _held_address(node)
            if held is None:
                return None
            return Address(start.type, start.location, held.base, wrap_add(addend, held.addend))


def _held_address(node: Expr) -> Address | None:
    if isinstance(node, Address):
        return node
    contents = constant_contents(node) if node.type.is_scalar and node.type.qualifiers == CONST else None
    if contents is None or len(contents.stores) != 1:
        return None
    value = contents.stores[0].value
    return value if isinstance(value, Address) else None
