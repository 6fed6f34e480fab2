"""Builtins about control flow, the stack, variadic arguments and what the compiler knows."""

from typing import Final

from anycc.c.attributes import NO_WRITES, Attributes
from anycc.c.builtins.invocation import Invocation
from anycc.c.builtins.library import library_function, setjmp_call
from anycc.c.sema import calls, lvalues, names
from anycc.c.sema.constants import integer_constant
from anycc.c.sema.context import Context
from anycc.c.sema.conversions import is_lvalue, rvalue
from anycc.c.sema.folding import is_constant, make_conversion
from anycc.c.tree import AddressOf, Constant, Dereference, Expr, Function, Name, Operator, Primitive, StringLiteral
from anycc.c.types.model import CONST, UNKNOWN, VOLATILE, Signature, Type, TypeKind, function_returning, qualify
from anycc.c.types.spelling import describe
from anycc.ir.builder import VARIADIC_CELL_SIZE

_SIMPLE: Final = {
    "trap": Primitive.TRAP,
    "unreachable": Primitive.UNREACHABLE,
    "unwind": Primitive.UNWIND,
    "threaded": Primitive.THREADED,
}

# The numbers of gcc's `enum type_class`.
_TYPE_CLASSES: Final = {
    TypeKind.VOID: 0,
    TypeKind.BOOL: 1,
    TypeKind.INTEGER: 1,
    TypeKind.POINTER: 5,
    TypeKind.FLOAT: 8,
    TypeKind.COMPLEX: 9,
    TypeKind.RECORD: 12,
}


def simple(use: Invocation) -> Expr:
    return use.primitive(
        _SIMPLE[use.word], use.cx.types.signed_int if use.word == "threaded" else use.cx.types.void, []
    )


def only_evaluate(use: Invocation) -> Expr:
    use.hold_rest(0)
    return use.cx.nothing(use.location)


def prefetch(use: Invocation) -> Expr:
    """Only the .NET back end has an instruction for it."""
    cx = use.cx
    type = cx.types.pointer_to(qualify(cx.types.void, CONST | VOLATILE))
    address = use.hold(use.converted(0, type))
    use.hold_rest(1)
    if not cx.on_dotnet:
        return cx.nothing(use.location)
    if use.name not in cx.library:
        signature = Signature([cx.temporary(type, use.location)], False, True)
        marks = Attributes(use.location, NO_WRITES, cli_import="prefetch")
        cx.library[use.name] = Function(use.name, use.location, function_returning(cx.types.void, signature), marks)
    function = cx.library[use.name]
    return calls.call(cx, Name(function.type, use.location, function), [address], use.location)


def ignore(use: Invocation) -> Expr:
    return use.cx.nothing(use.location)


def first_argument(use: Invocation) -> Expr:
    value = use.hold(use.value(0))
    use.hold_rest(1)
    if use.word != "" and not value.type.is_scalar:
        return use.refuse(value, "a scalar")
    return value if use.word == "" else use.cast(value, use.named_type())


def expect(use: Invocation) -> Expr:
    type = use.cx.types.long
    value = use.converted(0, type)
    expected = use.converted(1, type)
    if is_constant(value) or not isinstance(expected, Constant):
        use.hold(expected)
        return use.cast(value, type)
    return use.primitive(Primitive.EXPECT, type, [value, expected])


def is_known(use: Invocation) -> Expr:
    value = use.value(0)
    known = is_constant(value) or (isinstance(value, AddressOf) and isinstance(value.operand, StringLiteral))
    return use.integer(1 if known else 0)


def choose(use: Invocation) -> Expr:
    test = integer_constant(use.cx, use.value(0), "first argument of '__builtin_choose_expr'")
    return use.cx.invalid(use.location) if test is None else use.arguments[1 if test.value != 0 else 2]


def classify_type(use: Invocation) -> Expr:
    type = use.value(0).type
    return use.integer(13 if type.record is not None and type.record.is_union else _TYPE_CLASSES.get(type.kind, -1))


def object_size(use: Invocation) -> Expr:
    """Always the answer that means "not known"."""
    mode = integer_constant(use.cx, use.value(1), f"second argument of '{use.name}'")
    return use.cast(use.integer(0 if mode is not None and mode.value & 2 else -1), use.cx.types.size_t)


def source_line(use: Invocation) -> Expr:
    return use.integer(use.cx.diagnostics.sources.position(use.location)[1])


def source_function(use: Invocation) -> Expr:
    return rvalue(use.cx, names.function_name(use.cx, use.location))


def frame_address(use: Invocation) -> Expr:
    level = integer_constant(use.cx, use.value(0), f"argument of '{use.name}'")
    if level is None or level.value != 0:
        return Constant(use.cx.types.void_pointer, use.location, 0)
    return use.primitive(Primitive.FRAME_ADDRESS, use.cx.types.void_pointer, [])


def return_address(use: Invocation) -> Expr:
    """gcc, too, gives null on a machine where the address cannot be found."""
    return Constant(use.cx.types.void_pointer, use.location, 0)


def setjmp(use: Invocation) -> Expr:
    return setjmp_call(use.cx, use.converted(0, use.cx.types.void_pointer), use.location)


def longjmp(use: Invocation) -> Expr:
    function = library_function(use.cx, "longjmp")
    assert function is not None
    return calls.call(use.cx, Name(function.type, use.location, function), use.arguments, use.location)


def _is_argument_list(cx: Context, operand: Expr) -> bool:
    if not is_lvalue(operand) or not operand.type.is_pointer or operand.type.base.plain is not cx.types.char:
        cx.reject(operand, f"expected an lvalue of type 'va_list', not {describe(operand.type)}")
        return False
    return True


def start_arguments(use: Invocation) -> Expr:
    cx = use.cx
    signature = None if cx.function is None else cx.function.function.type.signature
    if signature is None or not signature.variadic:
        return cx.reject_at(use.location, "'va_start' used in a function with fixed arguments")
    return _set_list(use, use.primitive(Primitive.VARIADIC_ARGUMENTS, cx.types.char_pointer, []))


def copy_arguments(use: Invocation) -> Expr:
    return _set_list(use, use.value(1))


def _set_list(use: Invocation, value: Expr) -> Expr:
    if not _is_argument_list(use.cx, use.arguments[0]):
        return use.cx.invalid(use.location)
    return use.cast(lvalues.assign(use.cx, use.arguments[0], value, use.location), use.cx.types.void)


def next_argument(cx: Context, cursor: Expr, type: Type, location: int) -> Expr:
    """`va_arg`: each argument has a cell, which holds it or, if it is no register's worth, its address."""
    if type.is_error or not _is_argument_list(cx, cursor):
        return cx.invalid(location)
    if type.size == UNKNOWN or type.is_array:
        return cx.reject_at(location, f"second argument to 'va_arg' is of incomplete or array type {describe(type)}")
    passed = cx.types.argument_type(type)
    if passed.size != type.size:
        cx.warn("varargs", location, f"{describe(type)} is promoted to {describe(passed)} when passed through '...'")
    cell = lvalues.update(cx, Operator.ADD, cursor, cx.integer(VARIADIC_CELL_SIZE, location), True, location)
    if not passed.in_register:
        cell = Dereference(cx.types.pointer_to(passed), location, cell)
    return make_conversion(cx, Dereference(passed, location, cell), type.unqualified, location)
