"""Declaring names: linkage, redeclarations and definitions (C17 6.2.2, 6.7, 6.9)."""

from anycc.c.attributes import GNU_INLINE, TRANSPARENT_UNION, Attributes, merged
from anycc.c.limits import MAX_OBJECT_SIZE
from anycc.c.sema.context import Context
from anycc.c.sema.declarators import Declarator, Specifiers, Storage
from anycc.c.tree import Entity, Function, Object, Typedef, Variable
from anycc.c.types.model import CONST, UNKNOWN, Type, array_of, named, qualify
from anycc.c.types.relations import compatible, composite
from anycc.c.types.spelling import describe


def bind(cx: Context, entity: Entity) -> None:
    """Put a name without linkage in the innermost scope."""
    known = cx.scopes.names.get(entity.name)
    previous = None if known is None else known.entity
    if known is not None and previous is not None:
        if known.depth == cx.scopes.depth:
            report_redefinition(cx, entity.location, previous)
        elif isinstance(entity, Variable) and isinstance(previous, Variable) and cx.parameter_depth == 0:
            cx.warn("shadow", entity.location, f"declaration of '{entity.name}' shadows an outer one")
            cx.note(previous.location, "previous declaration is here")
    cx.scopes.declare(entity)


def report_redefinition(cx: Context, location: int, previous: Entity, how: str = "") -> None:
    cx.error(location, f"redefinition of '{previous.name}'{how}")
    cx.note(previous.location, "previous definition is here")


def declare_typedef(cx: Context, declarator: Declarator, type: Type) -> Typedef:
    previous = cx.scopes.find_here(declarator.name)
    if isinstance(previous, Typedef) and not type.is_variably_modified():
        if not compatible(cx.types, previous.type, type):
            how = f" with a different type ({describe(type)} vs {describe(previous.type)})"
            report_redefinition(cx, declarator.location, previous, how)
        if previous.spelled is not None and declarator.attributes is not None:
            previous.spelled.align = max(previous.spelled.align, declarator.attributes.align)
        return previous
    attributes = declarator.attributes
    typedef = Typedef(declarator.name, declarator.location, type, attributes)
    spelled = named(type, typedef)
    if attributes is not None:
        if attributes.align != 0:
            spelled.align = attributes.align
        if attributes.flags & TRANSPARENT_UNION and type.record is not None:
            type.record.transparent = type.record.is_union
    typedef.spelled = spelled
    bind(cx, typedef)
    if cx.scopes.depth == 0:
        cx.unit.typedefs.append(typedef)
    return typedef


def declare_function(cx: Context, specifiers: Specifiers, declarator: Declarator, type: Type) -> Function:
    storage = specifiers.storage
    if storage >= Storage.AUTO or specifiers.thread_local or specifiers.is_constexpr:
        cx.error(declarator.location, f"invalid storage class for function '{declarator.name}'")
    elif storage is Storage.STATIC and cx.scopes.depth > 0 and declarator.name not in cx.linked:
        cx.warn("", declarator.location, "function declared in block scope cannot have 'static' storage class")
    if type.is_variably_modified():
        cx.error(declarator.location, "variably modified type cannot have linkage")
    fresh = Function(declarator.name, declarator.location, type, declarator.attributes)
    function = _link(cx, fresh, storage)
    assert isinstance(function, Function)
    function.is_inline = function.is_inline or specifiers.is_inline
    if cx.scopes.depth == 0:
        # GNU C 89 has the opposite rule to C99's: `extern inline` is the form that defines nothing.
        defines_nothing = specifiers.is_inline and (storage is Storage.EXTERN) == uses_gnu_inline(cx, function)
        if not defines_nothing and (specifiers.is_inline or not uses_gnu_inline(cx, function)):
            function.declared_extern_or_plain = True
    return function


def uses_gnu_inline(cx: Context, function: Function) -> bool:
    return cx.standard < 1999 or cx.options.gnu89_inline or function.has(GNU_INLINE)


def declare_variable(cx: Context, specifiers: Specifiers, declarator: Declarator, type: Type) -> Variable:
    storage = specifiers.storage
    location = declarator.location
    at_file_scope = cx.scopes.depth == 0
    if specifiers.is_constexpr:
        type = qualify(type, CONST)
        storage = Storage.STATIC if at_file_scope else storage
    if specifiers.is_inline:
        cx.error(location, "'inline' can only appear on functions")
    if at_file_scope and storage >= Storage.AUTO:
        cx.error(location, "illegal storage class on file-scoped variable")
    variable = Variable(declarator.name, location, type, declarator.attributes)
    variable.thread_local = specifiers.thread_local
    variable.is_constexpr = specifiers.is_constexpr
    if at_file_scope or storage is Storage.EXTERN:
        if type.is_variably_modified():
            variable.type = cx.reject_at(location, "variably modified type cannot have linkage").type
        linked = _link(cx, variable, storage)
        assert isinstance(linked, Variable)
        if linked.thread_local != variable.thread_local:
            cx.error(location, f"declarations of '{variable.name}' disagree about '_Thread_local'")
        if storage is not Storage.EXTERN and not linked.defined:
            linked.tentative = True
            linked.location = location
        return linked
    variable.automatic = storage is not Storage.STATIC
    variable.is_register = storage is Storage.REGISTER
    if variable.automatic and variable.thread_local:
        cx.error(location, "'_Thread_local' variables must have global storage")
    if not variable.automatic and type.dynamic_size is not None:
        variable.type = cx.reject_at(location, "variable length array cannot have static storage duration").type
    bind(cx, variable)
    return variable


def _link(cx: Context, fresh: Object, storage: Storage) -> Object:
    """The one entity behind every declaration of this name with linkage. It is now in scope."""
    name = fresh.name
    known = cx.linked.get(name)
    here = cx.scopes.find_here(name)
    fresh.external = storage is not Storage.STATIC
    result = fresh
    if here is not None and here is not known:
        report_redefinition(cx, fresh.location, here, " as a different kind of symbol")
    elif known is None:
        cx.linked[name] = fresh
        cx.unit.objects.append(fresh)
    elif isinstance(known, Function) != isinstance(fresh, Function):
        report_redefinition(cx, fresh.location, known, " as a different kind of symbol")
    elif _redeclare(cx, known, fresh, storage):
        result = known
    if here is not result:
        cx.scopes.declare(result)
    return result


def _redeclare(cx: Context, known: Object, fresh: Object, storage: Storage) -> bool:
    name = fresh.name
    if isinstance(known, Function):
        if known.implicit and (fresh.type.base.is_void or name in cx.library):
            known.type = fresh.type
        if known.external and storage is Storage.STATIC and (known.implicit or known.inline_only):
            known.external = False
        known.implicit = False
    if not compatible(cx.types, known.type, fresh.type):
        cx.error(fresh.location, f"conflicting types for '{name}': {describe(fresh.type)}")
        cx.note(known.location, f"previous declaration has type {describe(known.type)}")
        return False
    if known.external and storage is Storage.STATIC:
        cx.error(fresh.location, f"static declaration of '{name}' follows non-static declaration")
        cx.note(known.location, "previous declaration is here")
    elif not known.external and storage is Storage.NONE and isinstance(fresh, Variable):
        cx.error(fresh.location, f"non-static declaration of '{name}' follows static declaration")
        cx.note(known.location, "previous declaration is here")
    known.type = composite(cx.types, known.type, fresh.type)
    known.attributes = merged(known.attributes, fresh.attributes)
    return True


def complete_definition(cx: Context, variable: Variable) -> None:
    """Check that storage can be set aside for the variable."""
    type = variable.type
    variable.defined = True
    if 0 <= type.size <= MAX_OBJECT_SIZE or type.dynamic_size is not None:
        return
    what = "compound literal" if variable.name == "" and not variable.is_parameter else f"variable '{variable.name}'"
    if type.size > MAX_OBJECT_SIZE:
        text = f"{what} is too large: {type.size} bytes, and the limit is {MAX_OBJECT_SIZE}"
    elif type.is_array:
        text = f"{what} is an array, and needs a size or an initializer"
    else:
        text = f"{what} has incomplete type {describe(type)}"
    variable.type = cx.reject_at(variable.location, text).type


def _add_late_attributes(cx: Context, name: str, attributes: Attributes) -> None:
    """An alias declares its name, if nothing else has."""
    target = cx.linked.get(attributes.alias)
    if name not in cx.linked and target is not None:
        if isinstance(target, Function):
            cx.linked[name] = Function(name, attributes.location, target.type, external=True)
        else:
            cx.linked[name] = Variable(name, attributes.location, target.type, external=True)
        cx.unit.objects.append(cx.linked[name])
    if name in cx.linked:
        cx.linked[name].attributes = merged(cx.linked[name].attributes, attributes)


def finish_unit(cx: Context) -> None:
    """Turn tentative definitions into definitions, and settle which inline definitions are external."""
    for name, attributes in cx.late_attributes:
        _add_late_attributes(cx, name, attributes)
    for linked in cx.unit.objects:
        if isinstance(linked, Variable) and linked.tentative:
            if linked.type.is_array and linked.type.length == UNKNOWN:
                cx.warn("", linked.location, f"tentative array '{linked.name}' is assumed to have one element")
                linked.type = array_of(linked.type.base, 1)
            complete_definition(cx, linked)
        elif isinstance(linked, Function) and linked.defined:
            gnu_extern = linked.inline_only and uses_gnu_inline(cx, linked)
            linked.inline_only = (
                linked.external and linked.inline_only and (gnu_extern or not linked.declared_extern_or_plain)
            )
