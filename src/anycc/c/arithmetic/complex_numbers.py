"""Complex numbers, each a list of its real and imaginary parts. A real operand has only the first (C17 G.5)."""

from anycc.c.arithmetic import scalars
from anycc.c.arithmetic.runtime import call_helper
from anycc.c.tree import Operator
from anycc.c.types.model import Type
from anycc.ir.builder import Builder
from anycc.ir.function import Inst
from anycc.ir.ops import UNLIKELY, Op
from anycc.ir.types import Scalar, Ty


class ComplexArithmetic:
    def __init__(self, builder: Builder, part: Type) -> None:
        self.builder = builder
        self.part = part

    def unary(self, operator: Operator, a: list[Inst]) -> list[Inst]:
        """The complement is the conjugate."""
        return [self._negate(a[0]) if operator is Operator.NEGATE else a[0], self._negate(a[1])]

    def binary(self, operator: Operator, a: list[Inst], b: list[Inst]) -> list[Inst]:
        if operator is Operator.EQUAL or operator is Operator.NOT_EQUAL:
            tests = [self._apply(operator, x, y) for x, y in zip(self._whole(a), self._whole(b))]
            return [self.builder.binary(Op.AND if operator is Operator.EQUAL else Op.OR, tests[0], tests[1])]
        if operator is Operator.ADD or operator is Operator.SUBTRACT:
            return [self._apply(operator, a[0], b[0]), self._imaginary_sum(operator, a, b)]
        if len(b) == 1:
            return [self._apply(operator, part, b[0]) for part in a]
        if operator is Operator.DIVIDE:
            return self._divide(self._whole(a), b)
        if len(a) == 1:
            return [self._times(a[0], part) for part in b]
        product = self._product(a, b)
        return self._recovered("__anycc_recover_product", product, a + b) if self.part.is_float else product

    def _apply(self, operator: Operator, x: Inst, y: Inst) -> Inst:
        return scalars.binary(self.builder, operator, self.part, x, y)

    def _times(self, x: Inst, y: Inst) -> Inst:
        return self._apply(Operator.MULTIPLY, x, y)

    def _negate(self, x: Inst) -> Inst:
        return scalars.unary(self.builder, Operator.NEGATE, self.part, x)

    def _whole(self, a: list[Inst]) -> list[Inst]:
        return a if len(a) == 2 else [a[0], self.builder.const(a[0].ty, 0)]

    def _imaginary_sum(self, operator: Operator, a: list[Inst], b: list[Inst]) -> Inst:
        if len(b) == 1:
            return a[1]
        if len(a) == 1:
            return b[1] if operator is Operator.ADD else self._negate(b[1])
        return self._apply(operator, a[1], b[1])

    def _product(self, a: list[Inst], b: list[Inst]) -> list[Inst]:
        return [
            self._apply(Operator.SUBTRACT, self._times(a[0], b[0]), self._times(a[1], b[1])),
            self._apply(Operator.ADD, self._times(a[0], b[1]), self._times(a[1], b[0])),
        ]

    def _divide(self, a: list[Inst], b: list[Inst]) -> list[Inst]:
        """Multiply both by the divisor's conjugate, first scaled so that nothing overflows (Smith's method)."""
        factor = [b[0], self._negate(b[1])]
        if self.part.is_float:
            larger = self._apply(Operator.LESS, self._magnitude(b[0]), self._magnitude(b[1]))
            scale = scalars.choose(self.builder, larger, b[1], b[0])
            factor = [self._apply(Operator.DIVIDE, part, scale) for part in factor]
        divisor = self._product(b, factor)[0]
        quotient = [self._apply(Operator.DIVIDE, part, divisor) for part in self._product(a, factor)]
        return self._recovered("__anycc_recover_quotient", quotient, a + b) if self.part.is_float else quotient

    def _magnitude(self, x: Inst) -> Inst:
        negative = self._apply(Operator.LESS, x, self.builder.const(x.ty, 0))
        return scalars.choose(self.builder, negative, self._negate(x), x)

    def _recovered(self, helper: str, result: list[Inst], operands: list[Inst]) -> list[Inst]:
        """Where both parts came out as NaN, let the helper find the infinities and zeros that G.5.1 asks for."""
        builder = self.builder
        are_nan = [builder.binary(Op.FNE, part, part) for part in result]
        lost = builder.binary(Op.AND, are_nan[0], are_nan[1])
        if lost.op is Op.CONST and lost.imm == 0:
            return result
        variables = [builder.variable(part.ty) for part in result]
        for variable, part in zip(variables, result):
            builder.set(variable, part)
        recover = builder.new_block()
        done = builder.new_block()
        builder.branch(lost, recover, done, UNLIKELY)
        builder.enter(recover)
        parts = builder.slot(16, 8)
        call_helper(builder, helper, Ty.VOID, [parts] + [self._resized(operand, Ty.F64) for operand in operands])
        for index, variable in enumerate(variables):
            builder.set(variable, self._resized(builder.load(Scalar.F64, parts, 8 * index), variable.ty))
        builder.continue_in(done)
        return [builder.get(variable) for variable in variables]

    def _resized(self, x: Inst, ty: Ty) -> Inst:
        return x if x.ty is ty else self.builder.convert(Op.FLOAT_TO_FLOAT, ty, x)
