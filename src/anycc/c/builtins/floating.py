"""Builtins that make and classify floating values."""

from anycc.c.arithmetic.scalars import low_mask
from anycc.c.builtins.invocation import Invocation
from anycc.c.sema import lvalues
from anycc.c.sema.folding import convert, make_reinterpretation, make_unary
from anycc.c.tree import AddressOf, Constant, Expr, Operator, PartsConstant, Primitive, StringLiteral
from anycc.c.types.model import Type
from anycc.support.text import DIGIT_VALUES


def _fraction_bits(type: Type) -> int:
    return 23 if type.size == 4 else 52


def _infinity_bits(type: Type) -> int:
    return low_mask(type.bits - 1) & ~low_mask(_fraction_bits(type))


def infinity(use: Invocation) -> Expr:
    return Constant(use.named_type(), use.location, _infinity_bits(use.named_type()))


def not_a_number(use: Invocation) -> Expr:
    type = use.named_type()
    argument = use.value(0)
    if not isinstance(argument, AddressOf) or not isinstance(argument.operand, StringLiteral):
        return use.refuse(argument, "a string literal")
    quiet = 1 << (_fraction_bits(type) - 1)
    payload = _payload(argument.operand.data, quiet)
    if use.name.startswith("__builtin_nans"):
        return Constant(type, use.location, _infinity_bits(type) | (payload if payload != 0 else quiet >> 1))
    return Constant(type, use.location, _infinity_bits(type) | quiet | payload)


def _payload(text: bytes, modulus: int) -> int:
    base = 16 if text.startswith(b"0x") or text.startswith(b"0X") else 8 if text.startswith(b"0") else 10
    value = 0
    for byte in text[2 if base == 16 else 0 :]:
        value = (value * base + DIGIT_VALUES[byte]) % modulus
    return value


class _Classified:
    """A floating argument seen as the integer with its bits."""

    def __init__(self, use: Invocation, index: int) -> None:
        self.use = use
        value = use.value(index) if use.word == "" else use.converted(index, use.named_type())
        if not value.type.is_float:
            use.refuse(value, "of a floating type")
            value = Constant(use.cx.types.double, use.location, 0)
        self.type = value.type.plain
        self.integer = use.cx.types.integer_of_size(self.type.size, True)
        self.bits = use.hold(make_reinterpretation(use.cx, value, self.integer))

    def magnitude(self) -> Expr:
        return self.use.binary(Operator.AND, self.bits, self.constant(low_mask(self.type.bits - 1)))

    def constant(self, value: int) -> Expr:
        return Constant(self.integer, self.use.location, value)

    def against_infinity(self, operator: Operator) -> Expr:
        return self.use.binary(operator, self.magnitude(), self.constant(_infinity_bits(self.type)))

    def is_tiny(self) -> Expr:
        return self.use.binary(Operator.LESS, self.magnitude(), self.constant(1 << _fraction_bits(self.type)))

    def is_negative(self) -> Expr:
        return self.use.binary(Operator.LESS, self.bits, self.use.integer(0))


def compare_with_infinity(use: Invocation) -> Expr:
    """A NaN's magnitude is greater than infinity's, and a finite number's is less."""
    return _Classified(use, 0).against_infinity(use.operator)


def infinite_sign(use: Invocation) -> Expr:
    value = _Classified(use, 0)
    sign = use.choose(value.is_negative(), use.integer(-1), use.integer(1))
    return use.choose(value.against_infinity(Operator.EQUAL), sign, use.integer(0))


def is_normal(use: Invocation) -> Expr:
    value = _Classified(use, 0)
    return use.choose(value.is_tiny(), use.integer(0), value.against_infinity(Operator.LESS))


def sign_bit(use: Invocation) -> Expr:
    return _Classified(use, 0).is_negative()


def with_sign(use: Invocation) -> Expr:
    """`copysign`, or with one argument `fabs`."""
    value = _Classified(use, 0)
    bits = value.magnitude()
    if len(use.arguments) == 2:
        sign = use.binary(Operator.AND, _Classified(use, 1).bits, value.constant(~low_mask(value.type.bits - 1)))
        bits = use.binary(Operator.OR, bits, sign)
    return make_reinterpretation(use.cx, bits, value.type)


def classify(use: Invocation) -> Expr:
    """`__builtin_fpclassify(nan, infinite, normal, subnormal, zero, x)`"""
    classes = [use.hold(use.converted(index, use.cx.types.signed_int)) for index in range(5)]
    value = _Classified(use, 5)
    finite = use.choose(value.is_tiny(), use.choose(value.magnitude(), classes[3], classes[4]), classes[2])
    special = use.choose(value.against_infinity(Operator.GREATER), classes[0], classes[1])
    return use.choose(value.against_infinity(Operator.LESS), finite, special)


def compare(use: Invocation) -> Expr:
    return use.binary(use.operator, use.value(0), use.value(1))


def is_less_or_greater(use: Invocation) -> Expr:
    a = use.hold(use.value(0))
    b = use.hold(use.value(1))
    return use.binary(Operator.OR, use.binary(Operator.LESS, a, b), use.binary(Operator.GREATER, a, b))


def is_unordered(use: Invocation) -> Expr:
    a = use.hold(use.value(0))
    b = use.hold(use.value(1))
    return use.binary(Operator.OR, use.binary(Operator.NOT_EQUAL, a, a), use.binary(Operator.NOT_EQUAL, b, b))


def make_complex(use: Invocation) -> Expr:
    real = use.value(0)
    if not real.type.is_float:
        return use.refuse(real, "of a floating type")
    imaginary = convert(use.cx, use.converted(1, real.type), real.type)
    type = use.cx.types.complex_of(real.type)
    if isinstance(real, Constant) and isinstance(imaginary, Constant):
        return PartsConstant(type, use.location, [real.value, imaginary.value])
    return use.primitive(Primitive.FROM_PARTS, type, [real, imaginary])


def complex_part(use: Invocation) -> Expr:
    type = use.named_type()
    whole = use.converted(0, use.cx.types.complex_of(type))
    return use.cast(lvalues.complex_part(use.cx, whole, use.name.startswith("__builtin_cimag"), use.location), type)


def conjugate(use: Invocation) -> Expr:
    whole = use.converted(0, use.cx.types.complex_of(use.named_type()))
    return make_unary(use.cx, use.location, Operator.COMPLEMENT, whole)
