"""The extent of an expression in the source. Nodes keep one location each; a message works out the rest."""

from anycc.c.tree import (
    AddressOf,
    Assign,
    Binary,
    Call,
    Comma,
    Conditional,
    Convert,
    Dereference,
    Expr,
    Logical,
    Member,
    Not,
    PointerOffset,
    Unary,
)


def first_location(expression: Expr) -> int:
    location = expression.location
    part = _outer_operand(expression, True)
    while part is not None:
        location = min(location, part.location)
        part = _outer_operand(part, True)
    return location


def last_location(expression: Expr) -> int:
    location = expression.location
    part = _outer_operand(expression, False)
    while part is not None:
        location = max(location, part.location)
        part = _outer_operand(part, False)
    return location


def _outer_operand(expression: Expr, leftmost: bool) -> Expr | None:
    match expression:
        case Convert():
            return expression.operand
        case AddressOf():
            return expression.operand
        case Unary():
            return expression.operand
        case Not():
            return expression.operand
        case Dereference():
            return expression.pointer
        case Member():
            return expression.whole
        case Binary():
            return expression.left if leftmost else expression.right
        case PointerOffset():
            return expression.pointer if leftmost else expression.index
        case Assign():
            return expression.target if leftmost else expression.value
        case Logical():
            return expression.operands[0 if leftmost else -1]
        case Conditional():
            return expression.test if leftmost else expression.otherwise
        case Comma():
            return expression.effects[0] if leftmost else expression.result
        case Call():
            return expression.callee if leftmost or len(expression.arguments) == 0 else expression.arguments[-1]
        case _:
            return None
