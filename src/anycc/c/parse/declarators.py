"""Declarators and parameter lists (C23 6.7.7)."""

from anycc.c.parse import attribute_lists, expressions, specifiers
from anycc.c.parse.cursor import Parser
from anycc.c.pp.kinds import Kind
from anycc.c.sema.conversions import rvalue
from anycc.c.sema.declarations import bind
from anycc.c.sema.declarators import (
    ArrayDerivation,
    Declarator,
    Derivation,
    FunctionDerivation,
    Storage,
    parameter_type,
)
from anycc.c.tree import Expr, Variable
from anycc.c.types.model import Signature


def named_declarator(p: Parser) -> Declarator:
    result = Declarator("", p.token.location)
    _declarator(p, result, True)
    return result


def any_declarator(p: Parser) -> Declarator:
    """One that may be abstract."""
    result = Declarator("", p.token.location)
    _declarator(p, result, False)
    return result


def _declarator(p: Parser, result: Declarator, needs_name: bool) -> None:
    """declarator: ('*' qualifiers)* (identifier | '(' declarator ')')? (array-suffix | parameters)*"""
    steps = result.derivations
    result.attributes = attribute_lists.attributes(p, result.attributes)
    while p.at(Kind.STAR):
        location = p.advance().location
        steps.append(Derivation(location, _qualifiers(p, result)))
    # The suffixes apply from right to left, and before anything in parentheses.
    suffix_place = len(steps)
    if p.at(Kind.IDENTIFIER):
        result.location = p.token.location
        result.name = p.advance().word.text
    elif p.at(Kind.L_PAREN) and (needs_name or _starts_nested(p)):
        opening = p.open(Kind.L_PAREN)
        result.attributes = attribute_lists.attributes(p, result.attributes)
        if needs_name or not specifiers.starts_type(p, p.token):
            _declarator(p, result, needs_name)
        else:
            steps.append(_parameters(p, opening.location))
        p.close(Kind.R_PAREN, opening)
    elif needs_name:
        p.expected("identifier or '('")
    nesting = p.nesting
    while p.at(Kind.L_PAREN) or p.at(Kind.L_BRACKET):
        if attribute_lists.starts_attributes(p):
            result.attributes = attribute_lists.attributes(p, result.attributes)
            continue
        opening = p.open(p.kind)
        is_array = opening.kind is Kind.L_BRACKET
        steps.insert(
            suffix_place, _array(p, result, opening.location) if is_array else _parameters(p, opening.location)
        )
        p.close(Kind.R_BRACKET if is_array else Kind.R_PAREN, opening)
        p.descend()
    p.nesting = nesting


def _starts_nested(p: Parser) -> bool:
    """Whether the `(` of a declarator that may be abstract opens a declarator, and not a parameter list."""
    following = p.peek()
    if following.kind is Kind.ATTRIBUTE:
        return True
    return following.kind not in (Kind.R_PAREN, Kind.ELLIPSIS) and not specifiers.starts_type(p, following)


def _qualifiers(p: Parser, result: Declarator) -> int:
    qualifiers = 0
    while True:
        result.attributes = attribute_lists.attributes(p, result.attributes)
        if p.kind not in specifiers.QUALIFIERS:
            return qualifiers
        qualifiers |= specifiers.QUALIFIERS[p.advance().kind]


def _array(p: Parser, result: Declarator, location: int) -> Derivation:
    """array-suffix: '[' 'static'? qualifiers 'static'? (assignment | '*')? ']'"""
    p.accept(Kind.STATIC)
    qualifiers = _qualifiers(p, result)
    p.accept(Kind.STATIC)
    starred = p.at(Kind.STAR) and p.peek().kind is Kind.R_BRACKET and p.accept(Kind.STAR)
    length: Expr | None = None if p.at(Kind.R_BRACKET) else rvalue(p.cx, expressions.assignment(p))
    return ArrayDerivation(location, qualifiers, length, starred)


def _parameters(p: Parser, location: int) -> Derivation:
    """parameters: 'void' | (specifiers declarator attributes),* (',' '...')? | identifier,*"""
    cx = p.cx
    signature = Signature([], False, not p.at(Kind.R_PAREN) or cx.standard >= 2023)
    is_name_list = not signature.prototyped
    mark = len(cx.pending_sizes)
    cx.scopes.open()
    cx.parameter_depth += 1
    if is_name_list:
        cx.warn("strict-prototypes", location, "function declaration is not a prototype")
    elif p.at(Kind.IDENTIFIER) and not specifiers.starts_type(p, p.token) and not specifiers.is_unknown_type(p):
        is_name_list = True
        signature.prototyped = False
        _parameter_names(p, signature)
    elif not p.at(Kind.R_PAREN):
        _parameter_declarations(p, signature)
    cx.parameter_depth -= 1
    bindings = cx.scopes.innermost()
    cx.scopes.close()
    return FunctionDerivation(location, 0, signature, bindings, cx.take_pending_sizes(mark), is_name_list)


def _parameter_names(p: Parser, signature: Signature) -> None:
    while True:
        name = p.expect(Kind.IDENTIFIER)
        type = p.cx.types.signed_int
        signature.parameters.append(Variable(name.word.text, name.location, type, automatic=True, is_parameter=True))
        if not p.accept(Kind.COMMA):
            return


def _parameter_declarations(p: Parser, signature: Signature) -> None:
    cx = p.cx
    while not p.accept(Kind.ELLIPSIS):
        start = p.token
        specified = specifiers.specifiers(p, None)
        if p.token is start:
            if not p.at(Kind.IDENTIFIER):
                p.expected("a parameter declaration")
            specifiers.report_unknown_type(cx, p.advance())
        else:
            specifiers.check_has_type(cx, specified, p.token.location)
        declarator = any_declarator(p)
        if any(isinstance(step, ArrayDerivation) and step.starred for step in declarator.derivations):
            signature.has_starred_array = True
        declarator.attributes = attribute_lists.attributes(p, declarator.attributes)
        type = parameter_type(cx, specified, declarator)
        if type.is_void and declarator.name == "" and len(signature.parameters) == 0 and p.at(Kind.R_PAREN):
            return
        if type.is_void:
            type = cx.reject_at(specified.location, "'void' must be the first and only parameter if specified").type
        if specified.storage is not Storage.NONE and specified.storage is not Storage.REGISTER:
            cx.error(specified.location, "invalid storage class for a parameter")
        parameter = Variable(declarator.name, declarator.location, type, declarator.attributes, automatic=True)
        parameter.is_parameter = True
        signature.parameters.append(parameter)
        if parameter.name != "":
            bind(cx, parameter)
        if not p.accept(Kind.COMMA):
            return
    signature.variadic = True
