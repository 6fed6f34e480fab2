"""Warnings about what is unused, unset or about to vanish."""

from anycc.c.attributes import CONSTRUCTOR, DEPRECATED, DESTRUCTOR, NO_DISCARD, UNUSED
from anycc.c.sema.context import Context
from anycc.c.tree import (
    AddressOf,
    Assign,
    Binary,
    Call,
    Constant,
    Entity,
    Expr,
    Function,
    Member,
    Name,
    Not,
    Operator,
    PointerOffset,
    Typedef,
    Unary,
    Variable,
)
from anycc.c.types.model import CONST, VOLATILE
from anycc.source.source_map import FIRST_MACRO_LOCATION


def note_use(cx: Context, entity: Entity, location: int) -> None:
    entity.uses += 1
    attributes = entity.attributes
    if attributes is not None and attributes.flags & DEPRECATED:
        reason = f": {attributes.deprecation}" if attributes.deprecation != "" else ""
        cx.warn("deprecated-declarations", location, f"'{entity.name}' is deprecated{reason}")
        cx.note(entity.location, f"'{entity.name}' is declared here")


def close_scope(cx: Context) -> None:
    if cx.checks_usage and cx.diagnostics.error_count == 0:
        for binding in cx.scopes.innermost():
            entity = binding.entity
            if entity is None or entity.has(UNUSED):
                continue
            if isinstance(entity, Variable) and entity.defined and not entity.external:
                _check_local(cx, entity)
            elif isinstance(entity, Typedef) and entity.uses == 0:
                cx.warn("unused-local-typedefs", entity.location, f"unused typedef '{entity.name}'")
    cx.scopes.close()


def _check_local(cx: Context, variable: Variable) -> None:
    name = variable.name
    if variable.attributes is not None and variable.attributes.cleanup is not None:
        return
    if variable.is_parameter:
        if variable.uses == 0:
            cx.warn("unused-parameter", variable.location, f"unused parameter '{name}'")
    elif variable.uses == 0:
        cx.warn("unused-variable", variable.location, f"unused variable '{name}'")
    elif variable.uses == variable.unread_uses and not variable.type.qualifiers & VOLATILE:
        cx.warn("unused-but-set-variable", variable.location, f"variable '{name}' set but not used")
    elif variable.first_read != 0 and not variable.assigned and not variable.address_taken:
        if variable.automatic and variable.value is None and variable.type.in_register:
            cx.warn("uninitialized", variable.first_read, f"variable '{name}' is uninitialized when used here")
            cx.note(variable.location, f"'{name}' is declared here")


def check_unused_objects(cx: Context) -> None:
    for linked in cx.unit.objects:
        name = linked.name
        if linked.external or linked.has(UNUSED | CONSTRUCTOR | DESTRUCTOR):
            continue
        if linked.uses > 0:
            if not linked.defined and linked.attributes is None:
                cx.warn("undefined-internal", linked.location, f"'{name}' has internal linkage but is not defined")
        elif isinstance(linked, Function):
            if not linked.is_inline:
                cx.warn("unused-function", linked.location, f"unused function '{name}'")
        elif not linked.type.qualifiers & CONST:
            cx.warn("unused-variable", linked.location, f"unused variable '{name}'")
        elif _is_in_main_file(cx, linked.location):
            cx.warn("unused-const-variable", linked.location, f"unused variable '{name}'")


def _is_in_main_file(cx: Context, location: int) -> bool:
    sources = cx.diagnostics.sources
    return sources.file_at(sources.file_location(location)).included_from == 0


def check_discarded(cx: Context, expression: Expr) -> None:
    """The expression is a statement of its own. Macros often end in a value that nobody needs."""
    if isinstance(expression, Assign):
        if isinstance(expression.target, Name) and isinstance(expression.target.target, Variable):
            expression.target.target.unread_uses += 1
    elif isinstance(expression, Call):
        callee = expression.callee
        if isinstance(callee, AddressOf) and isinstance(callee.operand, Name) and callee.operand.target.has(NO_DISCARD):
            if not expression.type.is_void:
                cx.warn_about("unused-result", expression, f"ignoring the result of '{callee.operand.target.name}'")
    elif expression.location < FIRST_MACRO_LOCATION and not expression.type.qualifiers & VOLATILE:
        if isinstance(expression, Binary) and expression.operator is Operator.EQUAL:
            cx.warn_about("unused-value", expression, "equality comparison result unused; did you mean '='?")
        elif _is_plain_value(expression):
            cx.warn_about("unused-value", expression, "expression result unused")


def _is_plain_value(expression: Expr) -> bool:
    match expression:
        case Name() | Constant() | Binary() | Unary() | Not() | Member() | PointerOffset():
            return not expression.type.is_error
        case _:
            return False


def check_escaping_address(cx: Context, result: Expr) -> None:
    if isinstance(result, AddressOf):
        root = result.operand
        while isinstance(root, Member):
            root = root.whole
        if isinstance(root, Name) and root.target.automatic:
            cx.warn_about("return-local-addr", result, f"address of local variable '{root.target.name}' returned")
