"""Functions as values: lambdas, nested functions, bound methods, and named functions."""

from anycc.dialect.check.calls import dispatcher, is_overridden
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import coerce
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.entities import Template
from anycc.dialect.model.tree import Function, Node, Static
from anycc.dialect.model.types import Kind, Type
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Expr, FunctionDef


def _add_closure(cx: Context, definition: FunctionDef, signature: Type) -> Context:
    outer = cx.function
    name = f"{outer.symbol.name}_lambda" if definition.name == "lambda" else definition.name
    function = cx.program.add_function(name, cx.module, definition.position, signature)
    function.parent = outer
    function.bindings = outer.bindings
    for local, parameter in zip(function.parameters, definition.parameters):
        if parameter.default is not None:
            raise DialectError(parameter.position, "a nested function's parameter cannot have a default")
        local.name = parameter.name
    cx.program.describe(function)
    return cx.nested(function)


def _as_value(cx: Context, function: Function, skipped: int, environment: Node) -> Node:
    signature = [local.type for local in function.parameters[skipped:]] + [function.result]
    return tree.Pack(cx.types.compound(Kind.FUNCTION, signature), [Static(cx.types.word, function.symbol), environment])


def declare_nested(cx: Context, definition: FunctionDef) -> Node:
    signature = cx.program.resolve_signature(definition, cx.module, None, cx.function.bindings)
    if signature.is_open or definition.decorators:
        raise DialectError(definition.position, "a generic or decorated function must be at module level")
    inner = _add_closure(cx, definition, signature)
    inner.function.template = Template(definition.name, cx.module, definition)
    cx.inner.append(inner)
    return _as_value(cx, inner.function, 0, tree.Frame(cx.types.word))


def check_lambda(cx: Context, definition: FunctionDef, hint: Type | None) -> Node:
    position = definition.position
    signature = cx.types.compound(Kind.FUNCTION, [cx.types.variable("_")]) if hint is None else hint.required()
    if signature.kind is not Kind.FUNCTION or any(type.is_open for type in signature.arguments[:-1]):
        raise DialectError(position, "cannot infer this function's type; assign it to an annotated variable")
    if len(signature.arguments) != len(definition.parameters) + 1:
        raise DialectError(position, f"expected '{signature.name}'" if hint else "annotate this lambda's variable")
    inner = _add_closure(cx, definition, signature)
    function = inner.function
    statement = definition.body[0]
    assert isinstance(statement, syntax.Simple) and statement.value is not None
    value = inner.check(statement.value, function.result)
    if function.result.is_open:
        function.result = value.type
        cx.program.describe(function)
    if function.result.kind is Kind.NONE:
        value = inner.block([value], [])
    function.body = tree.Return(cx.types.never, coerce(inner, value, function.result, position))
    return _as_value(cx, function, 0, tree.Frame(cx.types.word))


def wrap_callee(cx: Context, callee: Expr, signature: Type | None) -> Node:
    """A named function, a class or a builtin as a value: the lambda that calls it."""
    position = callee.position
    if signature is None or signature.required().kind is not Kind.FUNCTION:
        raise DialectError(position, "this can be called, or passed where a Callable is expected, but not used so")
    names = [f"<{index}>" for index in range(len(signature.required().arguments) - 1)]
    call = syntax.Call(position, callee, [syntax.Argument("", syntax.Name(position, name)) for name in names])
    parameters = [syntax.Parameter(position, name, None, None) for name in names]
    name = syntax.last_name(callee)
    return check_lambda(
        cx, FunctionDef(position, name, [syntax.Simple(position, "return", call)], [], parameters), signature
    )


def bind_method(cx: Context, receiver: Node, template: Template, position: int) -> Node:
    """The receiver is the environment, so nothing is allocated."""
    signature = cx.program.signature(template)
    if signature.is_open or signature.arguments[0] is not template.owner or not receiver.type.is_reference():
        raise DialectError(position, f"'{template.name}' cannot be a value; wrap the call in a lambda")
    function = cx.program.function(template, {})
    return _as_value(
        cx, dispatcher(cx, function) if is_overridden(receiver.type, template.name) else function, 1, receiver
    )
