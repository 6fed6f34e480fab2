"""Statements and blocks (C23 6.8)."""

from typing import Final

from anycc.c.attributes import UNUSED
from anycc.c.parse import assembly, attribute_lists, declarations, expressions, specifiers
from anycc.c.parse.cursor import Parser, SyntaxFault
from anycc.c.pp.kinds import Kind
from anycc.c.sema import jumps
from anycc.c.sema.context import FunctionScope
from anycc.c.sema.conversions import promote, rvalue
from anycc.c.sema.folding import convert, is_constant
from anycc.c.sema.scopes import Binding
from anycc.c.sema.usage import check_discarded, close_scope
from anycc.c.tree import (
    Block,
    ComputedGoto,
    Evaluate,
    Expr,
    Goto,
    Guard,
    If,
    Label,
    Labelled,
    Leave,
    Loop,
    StatementExpression,
    Stmt,
    Switch,
)
from anycc.c.types.spelling import describe

_STATEMENT_STARTS: Final = {
    Kind.ASM,
    Kind.BREAK,
    Kind.CONTINUE,
    Kind.DO,
    Kind.FOR,
    Kind.GOTO,
    Kind.IF,
    Kind.L_BRACE,
    Kind.RETURN,
    Kind.SEMICOLON,
    Kind.SWITCH,
    Kind.WHILE,
}


def function_body(p: Parser, scope: FunctionScope) -> int:
    """Read the block that shares its scope with the parameters, and give the location of its end."""
    end = _block_items(p, scope, scope.definition.body)
    _leave(scope, None, scope.definition.body, end)
    return end


def statement_expression(p: Parser) -> Expr:
    """GNU C's `({ ... })`, whose value is that of its last statement."""
    cx = p.cx
    scope = cx.function
    if scope is None:
        p.fail("statement expression not allowed at file scope")
    location = p.token.location
    outer = scope.guard
    body: list[Stmt] = []
    cx.scopes.open()
    labels_before = scope.label_count
    end = _block_items(p, scope, body)
    close_scope(cx)
    if scope.label_count != labels_before:
        scope.definition.has_label_in_expression = True
    result = cx.nothing(end)
    last = body[-1] if len(body) > 0 else None
    if isinstance(last, Evaluate):
        body.pop()
        result = last.expression
    leave = Leave(end, scope.guard, outer)
    scope.guard = outer
    if len(body) == 0 and is_constant(result):
        return result
    return StatementExpression(result.type.unqualified, location, body, result, leave)


def _block(p: Parser, scope: FunctionScope) -> Stmt:
    block = Block(p.token.location, [])
    outer = scope.guard
    p.cx.scopes.open()
    _leave(scope, outer, block.body, _block_items(p, scope, block.body))
    close_scope(p.cx)
    return block


def _leave(scope: FunctionScope, outer: Guard | None, out: list[Stmt], location: int) -> None:
    if scope.guard is not outer:
        out.append(Leave(location, scope.guard, outer))
        scope.guard = outer


def _block_items(p: Parser, scope: FunctionScope, out: list[Stmt]) -> int:
    """block: '{' (label | declaration | statement)* '}'"""
    opening = p.open(Kind.L_BRACE)
    nesting = p.nesting
    depth = p.cx.scopes.depth
    while p.kind is not Kind.R_BRACE and p.kind is not Kind.END:
        on_break = scope.on_break
        on_continue = scope.on_continue
        switch = scope.switch
        try:
            _block_item(p, scope, out)
        except SyntaxFault:
            p.recover(nesting, depth)
            scope.on_break = on_break
            scope.on_continue = on_continue
            scope.switch = switch
            p.skip_statement()
    return p.close(Kind.R_BRACE, opening).location


def _block_item(p: Parser, scope: FunctionScope, out: list[Stmt]) -> None:
    if p.kind in _STATEMENT_STARTS:
        out.append(_unlabelled(p, scope))
        return
    while p.kind is Kind.EXTENSION:
        p.advance()
    attributes = attribute_lists.attributes(p, None)
    if _starts_label(p):
        out.append(_label(p, scope, attributes is not None and attributes.flags & UNUSED != 0))
    elif _starts_declaration(p):
        declarations.declaration(p, attributes, out)
    elif p.at(Kind.LABEL):
        _local_labels(p)
    else:
        out.append(_unlabelled(p, scope))


def _starts_declaration(p: Parser) -> bool:
    return specifiers.starts_type(p, p.token) or p.kind is Kind.STATIC_ASSERT or specifiers.is_unknown_type(p)


def _starts_label(p: Parser) -> bool:
    if p.kind is Kind.IDENTIFIER:
        return p.peek().kind is Kind.COLON
    return p.kind is Kind.CASE or p.kind is Kind.DEFAULT


def _label(p: Parser, scope: FunctionScope, may_be_unused: bool) -> Stmt:
    """label: (identifier | 'case' constant ('...' constant)? | 'default') ':'"""
    token = p.advance()
    scope.label_count += 1
    if token.kind is Kind.IDENTIFIER:
        p.advance()
        attributes = attribute_lists.attributes(p, None) if p.at(Kind.ATTRIBUTE) else None
        if may_be_unused or (attributes is not None and attributes.flags & UNUSED != 0):
            jumps.use_label(p.cx, scope, token.word.text, token.location)
        return Labelled(token.location, jumps.define_label(p.cx, scope, token.word.text, token.location))
    low = expressions.constant(p) if token.kind is Kind.CASE else None
    high = expressions.constant(p) if low is not None and p.accept(Kind.ELLIPSIS) else None
    p.expect(Kind.COLON)
    return jumps.case_label(p.cx, scope, low, high, token.location)


def _local_labels(p: Parser) -> None:
    """'__label__' identifier,+ ';'"""
    p.advance()
    while True:
        name = p.expect(Kind.IDENTIFIER)
        p.cx.scopes.add(Binding(name.word.text, None, None, Label(name.word.text, name.location, None, defined=False)))
        if not p.accept(Kind.COMMA):
            break
    p.end_with_semicolon("'__label__'")


def _statement(p: Parser, scope: FunctionScope) -> Stmt:
    """statement: label* attributes unlabelled-statement"""
    if p.kind is Kind.L_BRACE:
        return _block(p, scope)
    labels: list[Stmt] = []
    _open_statement_scope(p)
    attribute_lists.attributes(p, None)
    while _starts_label(p):
        labels.append(_label(p, scope, False))
        attribute_lists.attributes(p, None)
    p.descend()
    statement = _unlabelled(p, scope)
    p.ascend()
    _close_statement_scope(p)
    return statement if len(labels) == 0 else Block(statement.location, labels + [statement])


def _unlabelled(p: Parser, scope: FunctionScope) -> Stmt:
    kind = p.kind
    if kind not in _STATEMENT_STARTS:
        return _expression_statement(p)
    match kind:
        case Kind.IF:
            return _if(p, scope)
        case Kind.L_BRACE:
            return _block(p, scope)
        case Kind.SEMICOLON:
            return Stmt(p.advance().location)
        case Kind.FOR | Kind.WHILE | Kind.DO:
            return _loop(p, scope)
        case Kind.SWITCH:
            return _switch(p, scope)
        case Kind.ASM:
            return assembly.assembly_statement(p, scope)
        case _:
            keyword = p.token.word.text
            statement = _jump(p, scope)
            if not p.accept(Kind.SEMICOLON):
                p.end_with_semicolon(f"{keyword} statement")
            return statement


def _expression_statement(p: Parser) -> Stmt:
    location = p.token.location
    value = expressions.expression(p)
    p.end_with_semicolon("expression")
    gives_value = p.kind is Kind.R_BRACE and p.peek().kind is Kind.R_PAREN
    if not gives_value:
        check_discarded(p.cx, value)
    return Evaluate(location, rvalue(p.cx, value))


def _parenthesised_test(p: Parser) -> Expr:
    opening = p.open(Kind.L_PAREN)
    test = expressions.test(p)
    p.close(Kind.R_PAREN, opening)
    return test


def _if(p: Parser, scope: FunctionScope) -> Stmt:
    """'if' '(' expression ')' statement ('else' statement)?, with a chain of `else if` read in a loop."""
    _open_statement_scope(p)
    first = _if_arm(p, scope)
    last = first
    while p.accept(Kind.ELSE):
        if not p.at(Kind.IF):
            last.otherwise = _statement(p, scope)
            break
        arm = _if_arm(p, scope)
        last.otherwise = arm
        last = arm
    _close_statement_scope(p)
    return first


def _if_arm(p: Parser, scope: FunctionScope) -> If:
    location = p.advance().location
    test = _parenthesised_test(p)
    if p.at(Kind.SEMICOLON) and p.token.location == p.previous.location + 1 and p.peek().kind is not Kind.ELSE:
        p.cx.warn("empty-body", p.token.location, "if statement has empty body")
    return If(location, test, _statement(p, scope), None)


def _open_statement_scope(p: Parser) -> None:
    """Since C99 a selection or iteration statement is a block, and so is its body."""
    if p.cx.standard >= 1999:
        p.cx.scopes.open()


def _close_statement_scope(p: Parser) -> None:
    if p.cx.standard >= 1999:
        p.cx.scopes.close()


def _loop(p: Parser, scope: FunctionScope) -> Stmt:
    """'while' '(' expression ')' statement | 'do' statement 'while' '(' expression ')' ';' | for-statement"""
    keyword = p.advance()
    location = keyword.location
    outer = scope.guard
    parts: list[Stmt] = []
    test: Expr | None = None
    step: Expr | None = None
    p.cx.scopes.open()
    if keyword.kind is Kind.WHILE:
        test = _parenthesised_test(p)
    elif keyword.kind is Kind.FOR:
        opening = p.open(Kind.L_PAREN)
        _for_start(p, parts)
        test = None if p.at(Kind.SEMICOLON) else expressions.test(p)
        p.expect(Kind.SEMICOLON)
        step = None if p.at(Kind.R_PAREN) else rvalue(p.cx, expressions.expression(p))
        p.close(Kind.R_PAREN, opening)
    on_break = Label("", location, scope.guard)
    on_continue = Label("", location, scope.guard)
    outer_break = scope.on_break
    outer_continue = scope.on_continue
    scope.on_break = on_break
    scope.on_continue = on_continue
    body = _statement(p, scope)
    scope.on_break = outer_break
    scope.on_continue = outer_continue
    if keyword.kind is Kind.DO:
        p.expect(Kind.WHILE)
        test = _parenthesised_test(p)
        p.end_with_semicolon("do/while statement")
    parts.append(Loop(location, test, keyword.kind is not Kind.DO, step, body, on_break, on_continue))
    _leave(scope, outer, parts, location)
    close_scope(p.cx)
    return parts[0] if len(parts) == 1 else Block(location, parts)


def _for_start(p: Parser, out: list[Stmt]) -> None:
    """for-statement: 'for' '(' (declaration | expression? ';') expression? ';' expression? ')' statement"""
    p.accept(Kind.EXTENSION)
    attributes = attribute_lists.attributes(p, None)
    if _starts_declaration(p):
        declarations.declaration(p, attributes, out)
    elif not p.accept(Kind.SEMICOLON):
        out.append(_expression_statement(p))


def _switch(p: Parser, scope: FunctionScope) -> Stmt:
    """'switch' '(' expression ')' statement"""
    cx = p.cx
    location = p.advance().location
    _open_statement_scope(p)
    opening = p.open(Kind.L_PAREN)
    written = expressions.expression(p)
    p.close(Kind.R_PAREN, opening)
    value = promote(cx, written)
    if not value.type.is_integer:
        value = cx.reject(value, f"statement requires expression of integer type ({describe(value.type)} invalid)")
    elif value.type.has_parts:
        value = cx.reject(value, "switch on a 128-bit integer is not supported")
    switch = Switch(location, value, [], None, Stmt(location), Label("", location, scope.guard))
    outer_break = scope.on_break
    outer_switch = scope.switch
    scope.on_break = switch.on_break
    scope.switch = switch
    switch.body = _statement(p, scope)
    scope.on_break = outer_break
    scope.switch = outer_switch
    jumps.check_cases(cx, switch, written.type.enumeration)
    _close_statement_scope(p)
    return switch


def _jump(p: Parser, scope: FunctionScope) -> Stmt:
    """'return' expression? | 'break' | 'continue' | 'goto' identifier | 'goto' '*' expression"""
    cx = p.cx
    keyword = p.advance()
    location = keyword.location
    if keyword.kind is Kind.RETURN:
        return jumps.return_statement(cx, scope, None if p.at(Kind.SEMICOLON) else expressions.expression(p), location)
    if keyword.kind is not Kind.GOTO:
        label = scope.on_break if keyword.kind is Kind.BREAK else scope.on_continue
        if label is not None:
            return Goto(location, label, scope.guard)
        where = "loop or switch" if keyword.kind is Kind.BREAK else "loop"
        cx.error(location, f"'{keyword.word.text}' statement not in {where} statement")
        return Stmt(location)
    if not p.accept(Kind.STAR):
        name = p.expect(Kind.IDENTIFIER)
        return jumps.goto(cx, scope, name.word.text, name.location)
    address = rvalue(cx, expressions.expression(p))
    if not address.type.is_pointer and not address.type.is_integer:
        address = cx.reject(address, f"computed goto needs a pointer, not {describe(address.type)}")
    return ComputedGoto(location, convert(cx, address, cx.types.void_pointer))
