"""Type names, and the operators and builtins that take one."""

from anycc.c.builtins.control import next_argument
from anycc.c.builtins.vectors import convert_lanes
from anycc.c.parse import declarators, expressions, specifiers
from anycc.c.parse.cursor import Parser
from anycc.c.pp.kinds import Kind
from anycc.c.pp.tokens import Token
from anycc.c.sema import lvalues, operators
from anycc.c.sema.context import Context
from anycc.c.sema.conversions import cast, rvalue
from anycc.c.sema.declarators import Specifiers, Storage, declared_type, size_of
from anycc.c.tree import Constant, Dereference, Expr, Member, Name
from anycc.c.types.model import Type
from anycc.c.types.relations import compatible, compatible_unqualified
from anycc.c.types.spelling import describe


def type_name(p: Parser) -> Type:
    """type-name: specifiers abstract-declarator  [C17 6.7.7]

    The caller takes the pending sizes of any variable-length arrays in it.
    """
    if not specifiers.starts_type(p, p.token):
        if not p.at(Kind.IDENTIFIER):
            p.expected("a type")
        specifiers.report_unknown_type(p.cx, p.advance())
        declarators.any_declarator(p)
        return p.cx.types.error
    specified = specifiers.specifiers(p, None)
    if specified.storage is not Storage.NONE:
        p.cx.error(specified.location, "a type name cannot have a storage class")
    return rest_of_type_name(p, specified)


def rest_of_type_name(p: Parser, specified: Specifiers) -> Type:
    specifiers.check_has_type(p.cx, specified, specified.location)
    declarator = declarators.any_declarator(p)
    if declarator.name != "":
        p.cx.error(declarator.location, f"unexpected name '{declarator.name}' in a type name")
    type = declared_type(p.cx, specified, declarator)
    if declarator.attributes is not None and declarator.attributes.align > type.align:
        type = type.variant()
        type.align = declarator.attributes.align
    return type


def unevaluated_type(p: Parser) -> Type:
    mark = len(p.cx.pending_sizes)
    p.cx.unevaluated_depth += 1
    type = type_name(p)
    p.cx.unevaluated_depth -= 1
    p.cx.take_pending_sizes(mark)
    return type


def _unevaluated(p: Parser, whole_expression: bool) -> Expr:
    p.cx.unevaluated_depth += 1
    operand = expressions.expression(p) if whole_expression else expressions.operand_of_prefix(p)
    p.cx.unevaluated_depth -= 1
    return operand


def _effects_of(cx: Context, operand: Expr) -> Expr:
    return cast(cx, cx.types.void, operand, operand.location)


def typeof_specifier(p: Parser) -> Type:
    """typeof-specifier: ('typeof' | 'typeof_unqual') '(' (type-name | expression) ')'  [C23 6.7.3.6]"""
    keeps_qualifiers = p.advance().kind is Kind.TYPEOF
    opening = p.open(Kind.L_PAREN)
    if specifiers.starts_type(p, p.token):
        type = type_name(p)
    else:
        operand = _unevaluated(p, True)
        type = operand.type
        if type.is_variably_modified():
            p.cx.pending_sizes.append(_effects_of(p.cx, operand))
    p.close(Kind.R_PAREN, opening)
    return type if keeps_qualifiers else type.unqualified


def size_or_alignment(p: Parser) -> Expr:
    """('sizeof' | '_Alignof') (unary | '(' type-name ')')  [C17 6.5.3.4]"""
    cx = p.cx
    keyword = p.advance()
    mark = len(cx.pending_sizes)
    operand: Expr | None = None
    if p.at(Kind.L_PAREN) and specifiers.starts_type(p, p.peek()):
        opening = p.open(Kind.L_PAREN)
        cx.unevaluated_depth += 1
        specified = specifiers.specifiers(p, None)
        type = rest_of_type_name(p, specified)
        cx.unevaluated_depth -= 1
        p.close(Kind.R_PAREN, opening)
        if p.at(Kind.L_BRACE):
            operand = expressions.postfix(p, expressions.compound_literal(p, specified, type, mark))
            type = operand.type
    else:
        operand = _unevaluated(p, False)
        type = operand.type
    effects = cx.take_pending_sizes(mark)
    if isinstance(operand, Member) and operand.member.is_bit_field():
        return cx.reject(operand, f"invalid application of '{keyword.word.text}' to bit-field")
    if keyword.kind is Kind.ALIGNOF:
        return _alignment_of(cx, type, operand, keyword)
    if type.dynamic_size is None:
        return size_of(cx, type, keyword.location)
    if operand is not None:
        effects.append(_effects_of(cx, operand))
    return operators.comma(
        cx, effects + [cx.nothing(keyword.location)], size_of(cx, type, keyword.location), keyword.location
    )


def _alignment_of(cx: Context, type: Type, operand: Expr | None, keyword: Token) -> Expr:
    align = type.align
    if isinstance(operand, Member):
        align = operand.member.align
    elif isinstance(operand, Name) and operand.target.attributes is not None and operand.target.attributes.align > 0:
        align = operand.target.attributes.align
    elif not type.innermost_element().is_complete() and not type.is_void and not type.is_function:
        text = f"invalid application of '{keyword.word.text}' to an incomplete type {describe(type)}"
        return cx.reject_at(keyword.location, text)
    return cx.size(align, keyword.location)


def generic_selection(p: Parser) -> Expr:
    """'_Generic' '(' (assignment | type-name) (',' (type-name | 'default') ':' assignment)+ ')'  [C17 6.5.1.1]"""
    cx = p.cx
    location = p.advance().location
    opening = p.open(Kind.L_PAREN)
    cx.unevaluated_depth += 1
    is_type = specifiers.starts_type(p, p.token)
    type = unevaluated_type(p) if is_type else rvalue(cx, expressions.assignment(p)).type.unqualified
    cx.unevaluated_depth -= 1
    chosen: Expr | None = None
    default: Expr | None = None
    while p.accept(Kind.COMMA):
        start = p.token.location
        candidate = None if p.accept(Kind.DEFAULT) else unevaluated_type(p)
        p.expect(Kind.COLON)
        matches = candidate is not None and compatible(cx.types, type, candidate)
        cx.unevaluated_depth += 0 if matches else 1
        value = expressions.assignment(p)
        cx.unevaluated_depth -= 0 if matches else 1
        if (candidate is None and default is not None) or (matches and chosen is not None and not type.is_error):
            cx.error(start, "duplicate association in generic selection")
        if candidate is None:
            default = value
        elif matches:
            chosen = value
    p.close(Kind.R_PAREN, opening)
    if type.is_error:
        return cx.invalid(location)
    if chosen is not None:
        return chosen
    if default is not None:
        return default
    return cx.reject_at(location, f"controlling expression type {describe(type)} matches no generic association")


def syntax_builtin(p: Parser, name: str, location: int) -> Expr:
    cx = p.cx
    opening = p.open(Kind.L_PAREN)
    mark = len(cx.pending_sizes)
    if name == "__builtin_offsetof":
        result = _offset_of(p, location)
    elif name == "__builtin_types_compatible_p":
        first = unevaluated_type(p)
        p.expect(Kind.COMMA)
        result = cx.integer(1 if compatible_unqualified(cx.types, first, unevaluated_type(p)) else 0, location)
    else:
        operand = expressions.assignment(p)
        p.expect(Kind.COMMA)
        type = type_name(p)
        is_va_arg = name == "__builtin_va_arg"
        result = next_argument(cx, operand, type, location) if is_va_arg else convert_lanes(cx, operand, type, location)
    p.close(Kind.R_PAREN, opening)
    return operators.after(cx.take_pending_sizes(mark), result)


def _offset_of(p: Parser, location: int) -> Expr:
    """type-name ',' identifier ('.' identifier | '[' expression ']')*"""
    cx = p.cx
    type = type_name(p)
    p.expect(Kind.COMMA)
    name = p.expect(Kind.IDENTIFIER)
    whole = Dereference(type, location, Constant(cx.types.pointer_to(type), location, 0))
    part = expressions.postfix(p, lvalues.member(cx, whole, name.word.text, False, name.location))
    return cast(cx, cx.types.size_t, lvalues.address_of(cx, part, location), location)
