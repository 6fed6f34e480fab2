"""Expressions (C23 6.5)."""

from dataclasses import dataclass
from typing import Final

from anycc.c.builtins.library import library_function
from anycc.c.builtins.table import BUILTINS, PREFIX, SYNTAX_BUILTINS, expand_builtin
from anycc.c.parse import initialisers, specifiers, statements, type_names
from anycc.c.parse.cursor import Parser
from anycc.c.pp.kinds import Kind
from anycc.c.sema import calls, jumps, literals, lvalues, names, operators
from anycc.c.sema.conversions import cast, condition, rvalue
from anycc.c.sema.declarations import complete_definition
from anycc.c.sema.declarators import Specifiers, Storage
from anycc.c.sema.folding import constant_truth, is_constant
from anycc.c.tree import Assign, Binary, CompoundLiteral, Constant, Expr, Logical, Name, Operator, StringLiteral
from anycc.c.types.model import CONST, Type, qualify
from anycc.source.source_map import FIRST_MACRO_LOCATION


@dataclass(frozen=True, slots=True)
class _Infix:
    precedence: int
    operator: Operator


_LOGICAL_OR: Final = 1
_LOGICAL_AND: Final = 2
_BITWISE_AND: Final = 5

_INFIX: Final = {
    Kind.PIPE_PIPE: _Infix(_LOGICAL_OR, Operator.OR),
    Kind.AMP_AMP: _Infix(_LOGICAL_AND, Operator.AND),
    Kind.PIPE: _Infix(3, Operator.OR),
    Kind.CARET: _Infix(4, Operator.XOR),
    Kind.AMP: _Infix(_BITWISE_AND, Operator.AND),
    Kind.EQUAL_EQUAL: _Infix(6, Operator.EQUAL),
    Kind.BANG_EQUAL: _Infix(6, Operator.NOT_EQUAL),
    Kind.LESS: _Infix(7, Operator.LESS),
    Kind.LESS_EQUAL: _Infix(7, Operator.LESS_EQUAL),
    Kind.GREATER: _Infix(7, Operator.GREATER),
    Kind.GREATER_EQUAL: _Infix(7, Operator.GREATER_EQUAL),
    Kind.SHL: _Infix(8, Operator.SHIFT_LEFT),
    Kind.SHR: _Infix(8, Operator.SHIFT_RIGHT),
    Kind.PLUS: _Infix(9, Operator.ADD),
    Kind.MINUS: _Infix(9, Operator.SUBTRACT),
    Kind.STAR: _Infix(10, Operator.MULTIPLY),
    Kind.SLASH: _Infix(10, Operator.DIVIDE),
    Kind.PERCENT: _Infix(10, Operator.REMAINDER),
}

_COMPOUND_ASSIGNMENTS: Final = {
    Kind.PLUS_ASSIGN: Operator.ADD,
    Kind.MINUS_ASSIGN: Operator.SUBTRACT,
    Kind.STAR_ASSIGN: Operator.MULTIPLY,
    Kind.SLASH_ASSIGN: Operator.DIVIDE,
    Kind.PERCENT_ASSIGN: Operator.REMAINDER,
    Kind.AMP_ASSIGN: Operator.AND,
    Kind.PIPE_ASSIGN: Operator.OR,
    Kind.CARET_ASSIGN: Operator.XOR,
    Kind.SHL_ASSIGN: Operator.SHIFT_LEFT,
    Kind.SHR_ASSIGN: Operator.SHIFT_RIGHT,
}

_POSTFIX: Final = {Kind.L_PAREN, Kind.L_BRACKET, Kind.DOT, Kind.ARROW, Kind.PLUS_PLUS, Kind.MINUS_MINUS}
_PREFIX: Final = {
    Kind.AMP,
    Kind.STAR,
    Kind.PLUS,
    Kind.MINUS,
    Kind.TILDE,
    Kind.BANG,
    Kind.PLUS_PLUS,
    Kind.MINUS_MINUS,
    Kind.EXTENSION,
    Kind.REAL,
    Kind.IMAG,
}


def expression(p: Parser) -> Expr:
    """expression: assignment (',' assignment)*"""
    last = assignment(p)
    if p.kind is not Kind.COMMA:
        return last
    location = p.token.location
    effects: list[Expr] = []
    while p.accept(Kind.COMMA):
        effects.append(rvalue(p.cx, last))
        last = assignment(p)
    return operators.comma(p.cx, effects, last, location)


def test(p: Parser) -> Expr:
    """The expression that controls a statement."""
    value = expression(p)
    if isinstance(value, Assign) and value is not p.parenthesised:
        p.cx.warn_about("parentheses", value, "assignment used as a condition; did you mean '=='?")
    return condition(p.cx, value)


def constant(p: Parser) -> Expr:
    return rvalue(p.cx, _conditional(p, _binary(p, _LOGICAL_OR)))


def assignment(p: Parser) -> Expr:
    """assignment: conditional | unary assignment-operator assignment"""
    target = _binary(p, _LOGICAL_OR)
    if p.kind is Kind.QUESTION:
        target = _conditional(p, target)
    kind = p.kind
    if kind is not Kind.ASSIGN and kind not in _COMPOUND_ASSIGNMENTS:
        return target
    location = p.advance().location
    p.descend()
    value = assignment(p)
    p.ascend()
    if kind is Kind.ASSIGN:
        return lvalues.assign(p.cx, target, value, location)
    return lvalues.update(p.cx, _COMPOUND_ASSIGNMENTS[kind], target, value, False, location)


def _conditional(p: Parser, first: Expr) -> Expr:
    """conditional: logical-or ('?' expression? ':' conditional)?"""
    if not p.at(Kind.QUESTION):
        return first
    cx = p.cx
    question = p.open(Kind.QUESTION)
    if p.accept(Kind.COLON):
        otherwise = constant(p)
        p.ascend()
        return operators.conditional_without_middle(cx, first, otherwise, question.location)
    first = condition(cx, first)
    skips_then = _skips_when(p, first, False)
    cx.unevaluated_depth += skips_then
    then = expression(p)
    cx.unevaluated_depth -= skips_then
    p.close(Kind.COLON, question)
    skips_otherwise = _skips_when(p, first, True)
    cx.unevaluated_depth += skips_otherwise
    p.descend()
    otherwise = constant(p)
    p.ascend()
    cx.unevaluated_depth -= skips_otherwise
    return operators.conditional(cx, first, then, otherwise, question.location)


def _skips_when(p: Parser, tested: Expr, outcome: bool) -> int:
    """1 if the test is known to have this outcome, which leaves an operand unevaluated."""
    return 1 if is_constant(tested) and constant_truth(p.cx, tested) == outcome else 0


def _binary(p: Parser, lowest: int) -> Expr:
    """binary: unary (binary-operator unary)*, with operators that bind at least as tightly as `lowest`."""
    cx = p.cx
    left = _unary(p)
    while True:
        infix = _INFIX.get(p.kind)
        if infix is None or infix.precedence < lowest:
            return left
        location = p.advance().location
        if infix.precedence <= _BITWISE_AND:
            _check_grouping(p, infix, left, location)
        p.nesting += 1
        if infix.precedence > _LOGICAL_AND:
            right = _binary(p, infix.precedence + 1)
            if infix.precedence <= _BITWISE_AND:
                _check_grouping(p, infix, right, location)
            left = operators.binary(cx, infix.operator, left, right, location)
        else:
            is_and = infix.precedence == _LOGICAL_AND
            left = condition(cx, left)
            skips = _skips_when(p, left, not is_and)
            cx.unevaluated_depth += skips
            right = _binary(p, infix.precedence + 1)
            cx.unevaluated_depth -= skips
            _check_grouping(p, infix, right, location)
            left = operators.logical(cx, is_and, left, condition(cx, right), location)
        p.nesting -= 1


def _check_grouping(p: Parser, infix: _Infix, operand: Expr, location: int) -> None:
    if operand is p.parenthesised or operand.location >= FIRST_MACRO_LOCATION:
        return
    if infix.precedence == _LOGICAL_OR and isinstance(operand, Logical) and operand.is_and:
        p.cx.warn_about("parentheses", operand, "'&&' within '||'; parentheses would make the grouping clear")
    elif infix.precedence > _LOGICAL_AND and isinstance(operand, Binary):
        if Operator.EQUAL <= operand.operator <= Operator.GREATER_EQUAL:
            inner = operators.SPELLINGS[operand.operator]
            p.cx.warn(
                "parentheses", location, f"'{operators.SPELLINGS[infix.operator]}' has lower precedence than '{inner}'"
            )


def _unary(p: Parser) -> Expr:
    """unary: prefix-operator unary | '(' type-name ')' unary | primary postfix-operator*"""
    kind = p.kind
    if kind is Kind.IDENTIFIER:
        operand = _identifier(p)
    elif kind is Kind.NUMBER:
        operand = literals.number(p.cx, p.advance())
    elif kind is Kind.L_PAREN:
        return _parenthesised(p)
    elif kind in _PREFIX:
        return _prefixed(p)
    elif kind is Kind.SIZEOF or kind is Kind.ALIGNOF:
        return type_names.size_or_alignment(p)
    else:
        operand = _primary(p)
    return postfix(p, operand) if p.kind in _POSTFIX else operand


def operand_of_prefix(p: Parser) -> Expr:
    p.descend()
    operand = _unary(p)
    p.ascend()
    return operand


def _prefixed(p: Parser) -> Expr:
    cx = p.cx
    token = p.advance()
    location = token.location
    operand = operand_of_prefix(p)
    match token.kind:
        case Kind.AMP:
            return lvalues.address_of(cx, operand, location)
        case Kind.STAR:
            return lvalues.dereference(cx, operand, location)
        case Kind.BANG:
            return operators.logical_not(cx, operand, location)
        case Kind.MINUS:
            return operators.unary(cx, Operator.NEGATE, operand, location)
        case Kind.TILDE:
            return operators.unary(cx, Operator.COMPLEMENT, operand, location)
        case Kind.PLUS:
            return operators.unary_plus(cx, operand, location)
        case Kind.PLUS_PLUS:
            return lvalues.increment(cx, Operator.ADD, operand, False, location)
        case Kind.MINUS_MINUS:
            return lvalues.increment(cx, Operator.SUBTRACT, operand, False, location)
        case Kind.EXTENSION:
            return operand
        case _:
            return lvalues.complex_part(cx, operand, token.kind is Kind.IMAG, location)


def _parenthesised(p: Parser) -> Expr:
    """'(' expression ')' | '(' block ')' | '(' type-name ')' (unary | initialiser-list)"""
    cx = p.cx
    opening = p.open(Kind.L_PAREN)
    if not specifiers.starts_type(p, p.token):
        inner = statements.statement_expression(p) if p.kind is Kind.L_BRACE else expression(p)
        p.close(Kind.R_PAREN, opening)
        p.parenthesised = inner
        return postfix(p, inner) if p.kind in _POSTFIX else inner
    mark = len(cx.pending_sizes)
    specified = specifiers.specifiers(p, None)
    type = type_names.rest_of_type_name(p, specified)
    p.close(Kind.R_PAREN, opening)
    if p.at(Kind.L_BRACE):
        return postfix(p, compound_literal(p, specified, type, mark))
    if specified.storage is not Storage.NONE:
        cx.error(specified.location, "a type name cannot have a storage class")
    result = cast(cx, type, operand_of_prefix(p), opening.location)
    return result if len(cx.pending_sizes) == mark else operators.after(cx.take_pending_sizes(mark), result)


def compound_literal(p: Parser, specified: Specifiers, type: Type, mark: int) -> Expr:
    """The braces after `(type)`. `mark` counts the sizes that were pending before the type."""
    cx = p.cx
    location = specified.location
    sizes = cx.take_pending_sizes(mark)
    if type.dynamic_size is not None:
        type = cx.reject_at(location, "compound literal has variable-length array type").type
    variable = cx.temporary(qualify(type, CONST) if specified.is_constexpr else type, location)
    in_function = cx.function is not None or cx.parameter_depth > 0 or cx.unevaluated_depth > 0
    variable.automatic = in_function and specified.storage is not Storage.STATIC
    variable.thread_local = specified.thread_local
    variable.address_taken = True
    initialisers.initialiser(p, variable)
    complete_definition(cx, variable)
    if not variable.automatic:
        return Name(variable.type, location, variable)
    return lvalues.lvalue_after(cx, sizes, CompoundLiteral(variable.type, location, variable))


def postfix(p: Parser, operand: Expr) -> Expr:
    """postfix-operator: '[' expression ']' | arguments | ('.' | '->') identifier | '++' | '--'"""
    cx = p.cx
    while p.kind in _POSTFIX:
        kind = p.kind
        location = p.token.location
        if kind is Kind.ARROW or kind is Kind.DOT:
            p.advance()
            name = p.expect(Kind.IDENTIFIER)
            operand = lvalues.member(cx, operand, name.word.text, kind is Kind.ARROW, name.location)
        elif kind is Kind.L_PAREN:
            operand = calls.call(cx, operand, _arguments(p), location)
        elif kind is Kind.L_BRACKET:
            opening = p.open(kind)
            index = expression(p)
            p.close(Kind.R_BRACKET, opening)
            operand = lvalues.subscript(cx, operand, index, location)
        else:
            p.advance()
            operand = lvalues.increment(
                cx, Operator.ADD if kind is Kind.PLUS_PLUS else Operator.SUBTRACT, operand, True, location
            )
    return operand


def _arguments(p: Parser) -> list[Expr]:
    """arguments: '(' assignment,* ')'"""
    opening = p.open(Kind.L_PAREN)
    arguments: list[Expr] = []
    if p.kind is not Kind.R_PAREN:
        arguments.append(assignment(p))
        while p.accept(Kind.COMMA):
            arguments.append(assignment(p))
    p.close(Kind.R_PAREN, opening)
    return arguments


def _identifier(p: Parser) -> Expr:
    cx = p.cx
    token = p.advance()
    name = token.word.text
    location = token.location
    entity = cx.scopes.find(name)
    if entity is not None and not (name.startswith("__") and name in BUILTINS):
        return names.reference(cx, entity, location)
    if name in BUILTINS:
        result = expand_builtin(cx, name, _arguments(p), location)
        p.parenthesised = result
        return result
    if name in SYNTAX_BUILTINS:
        return type_names.syntax_builtin(p, name, location)
    if name.startswith(PREFIX):
        entity = library_function(cx, name[len(PREFIX) :])
        declared = cx.linked.get(name[len(PREFIX) :])
        if entity is None and declared is not None and cx.diagnostics.sources.in_system_header(declared.location):
            entity = declared
        if entity is None:
            return cx.reject_at(location, f"use of unknown builtin '{name}'")
        return names.reference(cx, entity, location)
    return names.implicit_function(cx, name, location) if p.at(Kind.L_PAREN) else names.undeclared(cx, name, location)


def _primary(p: Parser) -> Expr:
    cx = p.cx
    location = p.token.location
    match p.kind:
        case Kind.STRING:
            return string(p)
        case Kind.CHARACTER:
            return literals.character(cx, p.advance())
        case Kind.GENERIC:
            return type_names.generic_selection(p)
        case Kind.TRUE | Kind.FALSE:
            return Constant(cx.types.boolean, location, 1 if p.advance().kind is Kind.TRUE else 0)
        case Kind.NULLPTR:
            return Constant(cx.types.nullptr, p.advance().location, 0)
        case Kind.AMP_AMP:
            p.advance()
            return jumps.label_address(cx, p.expect(Kind.IDENTIFIER).word.text, location)
    return p.expected("expression")


def string(p: Parser) -> StringLiteral:
    tokens = [p.expect(Kind.STRING)]
    while p.at(Kind.STRING):
        tokens.append(p.advance())
    return literals.string(p.cx, tokens)


def text(p: Parser) -> str:
    """A string literal that is meant for the compiler."""
    return string(p).data.decode("latin-1")
