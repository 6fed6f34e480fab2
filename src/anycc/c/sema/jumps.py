"""Labels, cases and the statements that jump to them (C17 6.8.1, 6.8.4.2, 6.8.6)."""

from anycc.c.attributes import NO_RETURN
from anycc.c.sema.constants import integer_constant
from anycc.c.sema.context import Context, FunctionScope
from anycc.c.sema.conversions import Purpose, assigned, rvalue
from anycc.c.sema.folding import wrapped
from anycc.c.sema.usage import check_escaping_address
from anycc.c.tree import Case, Constant, Expr, Goto, Guard, Label, Labelled, Return, Stmt, Switch
from anycc.c.types.model import Enumeration, Type
from anycc.ir.fold import minimum
from anycc.ir.types import Ty
from anycc.support.suggestions import did_you_mean


def named_label(cx: Context, scope: FunctionScope, name: str, location: int) -> Label:
    binding = cx.scopes.labels.get(name)
    label = scope.labels.get(name) if binding is None else binding.label
    if label is None:
        label = Label(name, location, None, defined=False)
        scope.labels[name] = label
    return label


def use_label(cx: Context, scope: FunctionScope, name: str, location: int) -> Label:
    label = named_label(cx, scope, name, location)
    if not label.used:
        label.used = True
        scope.used_labels.append(label)
    return label


def define_label(cx: Context, scope: FunctionScope, name: str, location: int) -> Label:
    label = named_label(cx, scope, name, location)
    if label.defined:
        cx.error(location, f"redefinition of label '{name}'")
        cx.note(label.location, "previous definition is here")
    label.defined = True
    label.location = location
    label.guard = scope.guard
    return label


def label_address(cx: Context, name: str, location: int) -> Expr:
    scope = cx.function
    if scope is None:
        return cx.reject_at(location, "address of a label taken outside of a function")
    label = use_label(cx, scope, name, location)
    if label.address == 0:
        scope.definition.addressed_labels.append(label)
        label.address = len(scope.definition.addressed_labels)
    return Constant(cx.types.void_pointer, location, label.address)


def goto(cx: Context, scope: FunctionScope, name: str, location: int) -> Stmt:
    statement = Goto(location, use_label(cx, scope, name, location), scope.guard)
    scope.gotos.append(statement)
    return statement


def check_labels(cx: Context, scope: FunctionScope) -> None:
    for label in scope.used_labels:
        if not label.defined:
            defined = [other.name for other in scope.labels.values() if other.defined]
            cx.error(label.location, f"use of undeclared label '{label.name}'{did_you_mean(label.name, defined)}")
    for label in scope.labels.values():
        if not label.used:
            cx.warn("unused-label", label.location, f"unused label '{label.name}'")
    for statement in scope.gotos:
        _check_jump(cx, statement.location, statement.guard, statement.label.guard)


def _check_jump(cx: Context, location: int, source: Guard | None, target: Guard | None) -> None:
    if target is None:
        return
    while source is not None and source is not target:
        source = source.outer
    if source is None:
        what = "a variably modified type" if target.cleanup is None else "a variable with a cleanup"
        cx.error(location, f"cannot jump into the scope of {what}")
        cx.note(target.entity.location, f"'{target.entity.name}' is declared here")


def case_label(cx: Context, scope: FunctionScope, low: Expr | None, high: Expr | None, location: int) -> Stmt:
    """With no value, this is `default`."""
    switch = scope.switch
    label = Label("", location, scope.guard)
    if switch is None:
        cx.error(location, f"'{'default' if low is None else 'case'}' label not within a switch statement")
        return Stmt(location)
    _check_jump(cx, location, switch.on_break.guard, scope.guard)
    if low is None:
        if switch.default is not None:
            cx.error(location, "multiple default labels in one switch")
            cx.note(switch.default.location, "previous default label is here")
        switch.default = label
        return Labelled(location, label)
    first = integer_constant(cx, low, "case value")
    last = first if high is None else integer_constant(cx, high, "case value")
    type = switch.value.type
    if first is not None and last is not None and type.is_integer:
        case = Case(wrapped(first.value, type), wrapped(last.value, type), label)
        label.location = low.location
        if _ordered(case.low, type) <= _ordered(case.high, type):
            switch.cases.append(case)
        else:
            cx.warn("", location, "empty case range specified")
    return Labelled(location, label)


def _ordered(value: int, type: Type) -> int:
    """A key that sorts values of `type`."""
    return value if type.signed else value ^ minimum(Ty.I64)


def check_cases(cx: Context, switch: Switch, enumeration: Enumeration | None) -> None:
    type = switch.value.type
    switch.cases.sort(key=lambda case: _ordered(case.low, type))
    for before, case in zip(switch.cases, switch.cases[1:]):
        if _ordered(case.low, type) <= _ordered(before.high, type):
            cx.error(case.label.location, f"duplicate case value '{case.low}'")
            cx.note(before.label.location, "previous case is here")
    is_wanted = cx.diagnostics.is_enabled("switch") or cx.diagnostics.is_enabled("return-type")
    if is_wanted and enumeration is not None and switch.default is None:
        _check_coverage(cx, switch, enumeration)


def _check_coverage(cx: Context, switch: Switch, enumeration: Enumeration) -> None:
    handled = {case.low for case in switch.cases}
    ranges = [case for case in switch.cases if case.low != case.high]
    missing: list[str] = []
    for member in enumeration.enumerators:
        if member.value not in handled and not any(case.low <= member.value <= case.high for case in ranges):
            missing.append(f"'{member.name}'")
    switch.is_exhaustive = len(missing) == 0
    if len(missing) > 0:
        names = ", ".join(missing[:3]) + (f" and {len(missing) - 3} more" if len(missing) > 3 else "")
        cx.warn_about(
            "switch", switch.value, f"enumeration value{'s' if len(missing) > 1 else ''} {names} not handled in switch"
        )


def return_statement(cx: Context, scope: FunctionScope, value: Expr | None, location: int) -> Stmt:
    name = scope.function.name
    if scope.function.has(NO_RETURN):
        cx.warn("invalid-noreturn", location, f"function '{name}' declared 'noreturn' should not return")
    if value is None:
        if not scope.result.is_void and not scope.result.is_error:
            option = "return-type" if cx.standard < 1999 else "return-mismatch"
            cx.warn(option, location, f"non-void function '{name}' should return a value")
    elif scope.result.is_void:
        value = rvalue(cx, value)
        if not value.type.is_void and not value.type.is_error:
            cx.warn_about("return-mismatch", value, f"void function '{name}' should not return a value")
    else:
        value = assigned(cx, value, scope.result, Purpose.RESULT)
        check_escaping_address(cx, value)
    return Return(location, value, scope.guard)
