"""Whether control can reach the end of a function, for `-Wreturn-type`."""

from anycc.c.attributes import NO_RETURN
from anycc.c.sema.context import Context, FunctionScope
from anycc.c.sema.folding import constant_truth, is_constant
from anycc.c.tree import (
    AddressOf,
    Block,
    Call,
    Comma,
    ComputedGoto,
    Conditional,
    Convert,
    Evaluate,
    Expr,
    Goto,
    If,
    Label,
    Labelled,
    Loop,
    Name,
    Primitive,
    PrimitiveCall,
    Return,
    StatementExpression,
    Stmt,
    Switch,
)


def check_return_paths(cx: Context, scope: FunctionScope) -> None:
    function = scope.function
    wanted = not scope.result.is_void and not scope.result.is_error and function.name != "main"
    if wanted and cx.diagnostics.is_enabled("return-type") and cx.diagnostics.error_count == 0:
        if _Flow(cx).through_all(scope.definition.body, True):
            cx.warn(
                "return-type", scope.definition.end, f"control reaches the end of non-void function '{function.name}'"
            )


def never_returns(callee: Expr) -> bool:
    return isinstance(callee, AddressOf) and isinstance(callee.operand, Name) and callee.operand.target.has(NO_RETURN)


class _Flow:
    """Each method takes whether the start of a construct can be reached, and says whether its end can."""

    def __init__(self, cx: Context) -> None:
        self.cx = cx
        self.reached: set[Label] = set()

    def through_all(self, statements: list[Stmt], live: bool) -> bool:
        for statement in statements:
            live = self._through(statement, live)
        return live

    def _through(self, statement: Stmt, live: bool) -> bool:
        match statement:
            case Evaluate():
                return live and self._returns(statement.expression)
            case Block():
                return self.through_all(statement.body, live)
            case Labelled():
                return live or statement.label.used or statement.label.name == ""
            case Goto():
                if live:
                    self.reached.add(statement.label)
                return False
            case If():
                return self._through_if(statement, live)
            case Loop():
                return self._through_loop(statement, live)
            case Switch():
                falls_out = self._through(statement.body, False)
                may_skip = live and statement.default is None and not statement.is_exhaustive
                return falls_out or may_skip or statement.on_break in self.reached
            case _:
                return live and not isinstance(statement, Return) and not isinstance(statement, ComputedGoto)

    def _may_be(self, test: Expr | None, outcome: bool) -> bool:
        if test is None:
            return outcome
        return not is_constant(test) or constant_truth(self.cx, test) == outcome

    def _through_if(self, first: If, live: bool) -> bool:
        ends = False
        rest: Stmt | None = first
        while isinstance(rest, If):
            ends = self._through(rest.then, live and self._may_be(rest.test, True)) or ends
            live = live and self._may_be(rest.test, False)
            rest = rest.otherwise
        return (live if rest is None else self._through(rest, live)) or ends

    def _through_loop(self, loop: Loop, live: bool) -> bool:
        repeats = self._through(loop.body, live) or loop.on_continue in self.reached
        tests = repeats or (live and loop.tests_first)
        return (tests and self._may_be(loop.test, False)) or loop.on_break in self.reached

    def _returns(self, expression: Expr) -> bool:
        match expression:
            case Call():
                return not never_returns(expression.callee)
            case PrimitiveCall():
                return expression.primitive not in (Primitive.TRAP, Primitive.UNREACHABLE, Primitive.UNWIND)
            case Convert():
                return not expression.type.is_void or self._returns(expression.operand)
            case Comma():
                return all(self._returns(effect) for effect in expression.effects) and self._returns(expression.result)
            case Conditional():
                return self._returns(expression.then) or self._returns(expression.otherwise)
            case StatementExpression():
                return self.through_all(expression.body, True) and self._returns(expression.result)
            case _:
                return True
