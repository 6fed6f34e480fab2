"""The start and end of a function definition (C17 6.9.1)."""

from anycc.c.sema import jumps
from anycc.c.sema.context import Context, FunctionScope
from anycc.c.sema.declarations import complete_definition, declare_function, report_redefinition, uses_gnu_inline
from anycc.c.sema.declarators import Declarator, FunctionDerivation, Specifiers, Storage
from anycc.c.sema.flow import check_return_paths
from anycc.c.sema.usage import close_scope
from anycc.c.tree import Definition, Evaluate, Function
from anycc.c.types.model import UNKNOWN, Signature, Type, function_returning
from anycc.c.types.spelling import describe


def begin_function(
    cx: Context, specifiers: Specifiers, declarator: Declarator, type: Type, step: FunctionDerivation
) -> FunctionScope:
    """Declare the function, and open the scope of its parameters and body."""
    known = cx.linked.get(declarator.name)
    if step.is_name_list:
        cx.warn("old-style-definition", declarator.location, "old-style function definition")
        type = _old_style_type(cx, declarator, type, step)
    if step.signature.has_starred_array:
        cx.error(step.location, "'[*]' is allowed only in a function prototype")
    function = declare_function(cx, specifiers, declarator, type)
    if function.defined and not (function.inline_only and uses_gnu_inline(cx, function)):
        report_redefinition(cx, declarator.location, function)
    if known is None and function.external and function.name != "main" and not specifiers.is_inline:
        cx.warn("missing-prototypes", declarator.location, f"no previous prototype for function '{function.name}'")
    if function.name == "main" and type.base.plain is not cx.types.signed_int:
        cx.warn("main", declarator.location, "return type of 'main' is not 'int'")
    result = type.base
    if result.size == UNKNOWN and not result.is_void:
        result = cx.reject_at(declarator.location, f"incomplete result type {describe(result)} in a definition").type
    definition = Definition(step.signature.parameters)
    function.defined = True
    function.location = declarator.location
    function.definition = definition
    gnu = uses_gnu_inline(cx, function)
    function.inline_only = specifiers.is_inline and (specifiers.storage is Storage.EXTERN) == gnu
    cx.scopes.open()
    for binding in step.bindings:
        cx.scopes.add(binding)
    for parameter in definition.parameters:
        complete_definition(cx, parameter)
    for size in step.sizes:
        definition.body.append(Evaluate(size.location, size))
    scope = FunctionScope(function, definition, result)
    cx.function = scope
    return scope


def _old_style_type(cx: Context, declarator: Declarator, type: Type, step: FunctionDerivation) -> Type:
    """An earlier prototype says how the arguments arrive."""
    known = cx.linked.get(declarator.name)
    signature = known.type.signature if isinstance(known, Function) and not known.implicit else None
    if signature is None or not signature.prototyped:
        return function_returning(type.base, Signature([], False, False))
    if len(signature.parameters) != len(step.signature.parameters):
        cx.error(declarator.location, f"number of parameters of '{declarator.name}' does not match its prototype")
    for promised, parameter in zip(signature.parameters, step.signature.parameters):
        if promised.type.in_register != parameter.type.in_register or promised.type.record is not parameter.type.record:
            cx.error(parameter.location, f"type of parameter '{parameter.name}' does not match the prototype")
    return function_returning(type.base, signature)


def end_function(cx: Context, scope: FunctionScope, end: int) -> None:
    scope.definition.end = end
    jumps.check_labels(cx, scope)
    check_return_paths(cx, scope)
    close_scope(cx)
    cx.function = None
