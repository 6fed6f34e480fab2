"""Identifiers in expressions."""

from anycc.c.builtins.library import library_function
from anycc.c.sema.context import Context
from anycc.c.sema.headers import providing_header, suggest_header
from anycc.c.sema.usage import note_use
from anycc.c.tree import Constant, Entity, Enumerator, Expr, Function, Name, Object, StringLiteral, Variable
from anycc.c.types.model import CONST, Signature, array_of, function_returning, qualify
from anycc.support.suggestions import did_you_mean


def reference(cx: Context, entity: Entity, location: int) -> Expr:
    note_use(cx, entity, location)
    if isinstance(entity, Object):
        if cx.checks_usage and isinstance(entity, Variable) and entity.first_read == 0 and cx.unevaluated_depth == 0:
            entity.first_read = location
        return Name(entity.type, location, entity)
    if isinstance(entity, Enumerator):
        return Constant(entity.type, location, entity.value)
    return cx.reject_at(location, f"unexpected type name '{entity.name}': expected expression")


def undeclared(cx: Context, name: str, location: int) -> Expr:
    if name in ("__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"):
        return function_name(cx, location)
    text = f"use of undeclared identifier '{name}'"
    header = providing_header(name)
    cx.error(location, text if header != "" else text + did_you_mean(name, list(cx.scopes.names.keys())))
    suggest_header(cx, name, location)
    # One message is enough for all its uses in this scope.
    cx.scopes.declare(Variable(name, location, cx.types.error, external=True))
    return cx.invalid(location)


def function_name(cx: Context, location: int) -> Expr:
    scope = cx.function
    if scope is not None and scope.name_literal is not None:
        return scope.name_literal
    data = ("" if scope is None else scope.function.name).encode("latin-1")
    literal = StringLiteral(array_of(qualify(cx.types.char, CONST), len(data) + 1), location, data)
    if scope is not None:
        scope.name_literal = literal
    return literal


def implicit_function(cx: Context, name: str, location: int) -> Expr:
    """A call declares the function, as in C89. A library function gets its real type, as with gcc."""
    known = cx.linked.get(name)
    if known is None:
        library = library_function(cx, name)
        text = f"implicit declaration of function '{name}'"
        is_shown = cx.standard >= 1999 and cx.diagnostics.is_enabled("implicit-function-declaration")
        if is_shown and library is None and cx.suggestions_left > 0:
            cx.suggestions_left -= 1
            text += did_you_mean(name, [other.name for other in cx.unit.objects if isinstance(other, Function)])
        if cx.standard >= 2023:
            cx.error(location, text)
        elif cx.standard >= 1999:
            cx.warn("implicit-function-declaration", location, text)
        if cx.standard >= 1999:
            suggest_header(cx, name, location)
        type = function_returning(cx.types.signed_int, Signature([], False, False)) if library is None else library.type
        known = Function(
            name, location, type, None if library is None else library.attributes, external=True, implicit=True
        )
        cx.linked[name] = known
        cx.unit.objects.append(known)
    cx.scopes.declare(known)
    return reference(cx, known, location)
