"""Function calls (C17 6.5.2.2)."""

from anycc.c.builtins.library import known_call
from anycc.c.sema.context import Context
from anycc.c.sema.conversions import Purpose, assigned, promote_argument, rvalue
from anycc.c.sema.formats import check_format
from anycc.c.tree import Call, Expr, Function, Name
from anycc.c.types.model import UNKNOWN
from anycc.c.types.spelling import describe


def call(cx: Context, designator: Expr, arguments: list[Expr], location: int) -> Expr:
    callee = rvalue(cx, designator)
    signature = callee.type.base.signature if callee.type.is_pointer else None
    if signature is None:
        return cx.reject(callee, f"called object type {describe(callee.type)} is not a function or function pointer")
    target = designator.target if isinstance(designator, Name) else None
    parameters = signature.parameters
    if signature.prototyped and len(arguments) != len(parameters):
        too_few = len(arguments) < len(parameters)
        if too_few or not signature.variadic:
            expected = f"expected {'at least ' if signature.variadic else ''}{len(parameters)}, have {len(arguments)}"
            cx.error(location, f"too {'few' if too_few else 'many'} arguments to function call, {expected}")
            if target is not None:
                cx.note(target.location, f"'{target.name}' is declared here")
            return cx.invalid(location)
    for index, argument in enumerate(arguments):
        if not signature.prototyped or index >= len(parameters):
            arguments[index] = promote_argument(cx, argument)
        elif parameters[index].type.size == UNKNOWN:
            arguments[index] = cx.reject(argument, f"argument type {describe(parameters[index].type)} is incomplete")
        else:
            arguments[index] = assigned(cx, argument, parameters[index].type, Purpose.ARGUMENT)
    result = callee.type.base.base
    if result.size == UNKNOWN and not result.is_void:
        return cx.reject(callee, f"calling a function with incomplete return type {describe(result)}")
    node = Call(result, callee.location, callee, arguments)
    if isinstance(target, Function):
        if cx.checks_formats:
            check_format(cx, target, arguments)
        if target.external and not target.defined:
            return known_call(cx, target, node)
    return node
