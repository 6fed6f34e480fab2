"""Declarations, function definitions and the translation unit (C23 6.7, 6.9)."""

from anycc.c.attributes import Attributes
from anycc.c.parse import assembly, attribute_lists, declarators, expressions, initialisers, specifiers, statements
from anycc.c.parse.cursor import Parser, SyntaxFault
from anycc.c.pp.kinds import Kind
from anycc.c.sema import calls, definitions, lvalues
from anycc.c.sema.context import Context
from anycc.c.sema.conversions import rvalue
from anycc.c.sema.declarations import (
    bind,
    complete_definition,
    declare_function,
    declare_typedef,
    declare_variable,
    report_redefinition,
)
from anycc.c.sema.declarators import Declarator, FunctionDerivation, Specifiers, Storage, declared_type, parameter_type
from anycc.c.sema.folding import constant_truth, is_constant
from anycc.c.tree import Define, Entity, Evaluate, Expr, Guard, Name, Stmt, Variable
from anycc.c.types.model import Type, qualify


def translation_unit(p: Parser) -> None:
    """translation-unit: (declaration | function-definition | ';')*"""
    no_statements: list[Stmt] = []
    while not p.at(Kind.END):
        try:
            if p.at(Kind.ASM):
                assembly.file_scope_assembly(p)
            elif not p.accept(Kind.SEMICOLON) and not p.accept(Kind.EXTENSION):
                declaration(p, attribute_lists.attributes(p, None), no_statements)
        except SyntaxFault:
            p.recover(0, 0)
            p.cx.function = None
            p.skip_statement()
            p.accept(Kind.R_BRACE)


def declaration(p: Parser, attributes: Attributes | None, out: list[Stmt]) -> None:
    """declaration: specifiers (declarator asm-label? attributes ('=' initialiser)?),* ';' | static-assertion

    What must run when execution reaches it is added to `out`.
    """
    cx = p.cx
    if p.at(Kind.STATIC_ASSERT):
        static_assertion(p)
        return
    mark = len(cx.pending_sizes)
    specified = specifiers.specifiers(p, attributes)
    if p.accept(Kind.SEMICOLON):
        if specified.type.tag() is None and not specified.implicit_int and not specified.type.is_error:
            cx.warn("missing-declarations", specified.location, "declaration does not declare anything")
        _run_pending_sizes(cx, mark, out)
        return
    while True:
        declarator = declarators.named_declarator(p)
        specifiers.check_has_type(cx, specified, declarator.location)
        if p.at(Kind.ASM):
            declarator.attributes = attribute_lists.named_mark(p, declarator.attributes)
        declarator.attributes = attribute_lists.attributes(p, declarator.attributes)
        step = declarator.derivations[-1] if len(declarator.derivations) > 0 else None
        if isinstance(step, FunctionDerivation) and _starts_definition(p, step):
            _function_definition(p, specified, declarator, step)
            return
        _declare(p, specified, declarator, mark, out)
        if not p.accept(Kind.COMMA):
            break
    p.end_with_semicolon("declaration")


def _run_pending_sizes(cx: Context, mark: int, out: list[Stmt]) -> None:
    if len(cx.pending_sizes) > mark:
        for size in cx.take_pending_sizes(mark):
            out.append(Evaluate(size.location, size))


def _declare(p: Parser, specified: Specifiers, declarator: Declarator, mark: int, out: list[Stmt]) -> None:
    cx = p.cx
    type = declared_type(cx, specified, declarator)
    value: Expr | None = None
    if specified.infers_type:
        if len(declarator.derivations) > 0 or not p.accept(Kind.ASSIGN):
            p.fail("a declaration that infers its type needs a plain name and an initializer")
        value = rvalue(cx, expressions.assignment(p))
        type = qualify(value.type.unqualified, type.qualifiers)
    _run_pending_sizes(cx, mark, out)
    if specified.storage is Storage.TYPEDEF:
        _guard(cx, declare_typedef(cx, declarator, type), None)
    elif type.is_function:
        declare_function(cx, specified, declarator, type)
    else:
        _variable(p, specified, declarator, type, value, out)
    if p.at(Kind.ASSIGN):
        p.fail("only variables can be initialized")


def _variable(
    p: Parser, specified: Specifiers, declarator: Declarator, type: Type, value: Expr | None, out: list[Stmt]
) -> None:
    cx = p.cx
    variable = declare_variable(cx, specified, declarator, type)
    has_linkage = cx.scopes.depth == 0 or specified.storage is Storage.EXTERN
    if value is not None or p.accept(Kind.ASSIGN):
        if has_linkage and cx.scopes.depth > 0:
            cx.error(declarator.location, "a block-scope 'extern' declaration cannot have an initializer")
        elif variable.defined:
            report_redefinition(cx, declarator.location, variable)
        variable.location = declarator.location
        if not variable.type.is_array:
            complete_definition(cx, variable)
        if value is None:
            initialisers.initialiser(p, variable)
        else:
            initialisers.initialise_with(p, variable, value)
        complete_definition(cx, variable)
    elif variable.is_constexpr:
        cx.error(declarator.location, f"constexpr variable '{variable.name}' must be initialized")
    elif not has_linkage:
        complete_definition(cx, variable)
    if variable.automatic:
        out.append(Define(declarator.location, variable))
    _guard(cx, variable, _cleanup_call(cx, variable))


def _cleanup_call(cx: Context, variable: Variable) -> Expr | None:
    function = None if variable.attributes is None else variable.attributes.cleanup
    if function is None or not variable.automatic:
        return None
    location = variable.location
    address = lvalues.address_of(cx, Name(variable.type, location, variable), location)
    return calls.call(cx, function, [address], location)


def _guard(cx: Context, entity: Entity, cleanup: Expr | None) -> None:
    scope = cx.function
    if scope is not None and (cleanup is not None or entity.type.is_variably_modified()):
        scope.guard = Guard(entity, cleanup, scope.guard)


def static_assertion(p: Parser) -> None:
    """static-assertion: '_Static_assert' '(' constant (',' string)? ')' ';'  [C23 6.7.12]"""
    p.advance()
    opening = p.open(Kind.L_PAREN)
    claim = expressions.constant(p)
    message = ": " + expressions.text(p) if p.accept(Kind.COMMA) else ""
    p.close(Kind.R_PAREN, opening)
    if not is_constant(claim) or not claim.type.is_scalar:
        p.cx.reject(claim, "static assertion expression is not an integer constant expression")
    elif not constant_truth(p.cx, claim):
        p.cx.reject(claim, f"static assertion failed{message}")
    p.end_with_semicolon("static assertion")


def _starts_definition(p: Parser, step: FunctionDerivation) -> bool:
    has_names = step.is_name_list and len(step.signature.parameters) > 0
    if p.at(Kind.L_BRACE) or (has_names and specifiers.starts_type(p, p.token)):
        return True
    if has_names:
        p.cx.warn("", step.location, "parameter names without types in a function declaration")
    return False


def _function_definition(p: Parser, specified: Specifiers, declarator: Declarator, step: FunctionDerivation) -> None:
    """function-definition: specifiers declarator declaration* block"""
    cx = p.cx
    if cx.scopes.depth > 0:
        p.fail("function definition is not allowed here")
    if step.is_name_list:
        _old_style_parameters(p, step)
    type = declared_type(cx, specified, declarator)
    if type.is_error or specified.storage is Storage.TYPEDEF:
        if not type.is_error:
            cx.error(declarator.location, "function definition declared 'typedef'")
        raise SyntaxFault()
    scope = definitions.begin_function(cx, specified, declarator, type, step)
    definitions.end_function(cx, scope, statements.function_body(p, scope))


def _old_style_parameters(p: Parser, step: FunctionDerivation) -> None:
    cx = p.cx
    by_name = {parameter.name: parameter for parameter in step.signature.parameters}
    mark = len(cx.pending_sizes)
    cx.scopes.open()
    cx.parameter_depth += 1
    while not p.at(Kind.L_BRACE):
        if not specifiers.starts_type(p, p.token):
            p.expected("a parameter declaration or '{'")
        specified = specifiers.specifiers(p, None)
        while not p.at(Kind.SEMICOLON):
            declarator = declarators.named_declarator(p)
            declarator.attributes = attribute_lists.attributes(p, declarator.attributes)
            parameter = by_name.get(declarator.name)
            if parameter is None:
                cx.error(declarator.location, f"parameter named '{declarator.name}' is missing")
            else:
                parameter.type = parameter_type(cx, specified, declarator)
                parameter.attributes = declarator.attributes
                bind(cx, parameter)
            if not p.accept(Kind.COMMA):
                break
        p.end_with_semicolon("declaration")
    for listed in step.signature.parameters:
        if cx.scopes.find_here(listed.name) is not listed:
            if cx.standard >= 1999:
                cx.warn("implicit-int", listed.location, f"type of '{listed.name}' defaults to 'int'")
            bind(cx, listed)
    cx.parameter_depth -= 1
    step.bindings = cx.scopes.innermost()
    step.sizes = cx.take_pending_sizes(mark)
    cx.scopes.close()
