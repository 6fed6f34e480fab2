"""Struct, union and enum specifiers (C23 6.7.3.2 to 6.7.3.4)."""

from anycc.c.attributes import Attributes
from anycc.c.parse import attribute_lists, declarations, declarators, expressions, specifiers
from anycc.c.parse.cursor import Parser, SyntaxFault
from anycc.c.pp.kinds import Kind
from anycc.c.sema import tags
from anycc.c.sema.constants import integer_constant
from anycc.c.sema.declarators import Declarator, Storage, declared_type
from anycc.c.tree import Constant, Expr
from anycc.c.types.model import Enumeration, Record, Tag, Type


def tag_specifier(p: Parser) -> Type:
    """tag-specifier: ('struct' | 'union' | 'enum') attributes identifier? (':' specifiers)? body?"""
    cx = p.cx
    keyword = p.advance().word.text
    attributes = attribute_lists.attributes(p, None)
    location = p.token.location
    name = p.advance().word.text if p.at(Kind.IDENTIFIER) else ""
    underlying: Type | None = None
    if keyword == "enum" and p.at(Kind.COLON) and specifiers.starts_type(p, p.peek()):
        p.advance()
        underlying = specifiers.specifiers(p, None).type
    defines = p.at(Kind.L_BRACE)
    if name == "" and not defines:
        p.expected("identifier or '{'")
    first = tags.find_tag(cx, keyword, name, location, defines or p.at(Kind.SEMICOLON))
    tag = tags.new_tag(keyword, name, location) if defines and first.has_body else first
    if underlying is not None and isinstance(tag, Enumeration):
        tags.fix_enumeration(cx, tag, underlying, location)
    if defines:
        _body(p, tag, location, attributes)
    if tag is not first:
        tags.check_redefinition(cx, first, tag)
    return first.type


def _body(p: Parser, tag: Tag, location: int, attributes: Attributes | None) -> None:
    tag.has_body = True
    tag.location = location
    opening = p.open(Kind.L_BRACE)
    nesting = p.nesting
    depth = p.cx.scopes.depth
    while not p.at(Kind.R_BRACE) and not p.at(Kind.END):
        try:
            if isinstance(tag, Record):
                _member_declaration(p, tag)
            elif isinstance(tag, Enumeration):
                _enumerators(p, tag)
        except SyntaxFault:
            p.recover(nesting, depth)
            p.skip_statement()
    if isinstance(tag, Enumeration) and p.previous is opening:
        p.cx.error(opening.location, "an enumeration needs an enumerator")
    pragma_limit = p.preprocessor.packing_at(p.close(Kind.R_BRACE, opening).location)
    if p.at(Kind.ATTRIBUTE):
        attributes = attribute_lists.attributes(p, attributes)
    if isinstance(tag, Record):
        tags.finish_record(p.cx, tag, attributes, pragma_limit)
    elif isinstance(tag, Enumeration):
        tags.finish_enumeration(p.cx, tag, attributes)


def _member_declaration(p: Parser, record: Record) -> None:
    """member-declaration: specifiers (declarator? (':' constant)? attributes),* ';' | static-assertion"""
    cx = p.cx
    if p.accept(Kind.SEMICOLON) or p.accept(Kind.EXTENSION):
        return
    if p.at(Kind.STATIC_ASSERT):
        declarations.static_assertion(p)
        return
    start = p.token
    specified = specifiers.specifiers(p, None)
    if p.token is start:
        p.expected("a member declaration")
    if specified.storage is not Storage.NONE or specified.infers_type:
        cx.error(specified.location, "a member cannot have a storage class")
    specifiers.check_has_type(cx, specified, p.token.location)
    if p.accept(Kind.SEMICOLON):
        inner = specified.type.record
        if inner is not None and inner.name == "" and specified.type.typedef is None:
            tags.add_field(
                cx, record, Declarator("", specified.location, [], specified.attributes), specified.type, None
            )
        elif specified.type.enumeration is None:
            cx.warn("missing-declarations", specified.location, "declaration does not declare anything")
        return
    while True:
        declarator = Declarator("", p.token.location) if p.at(Kind.COLON) else declarators.named_declarator(p)
        width: Expr | None = expressions.constant(p) if p.accept(Kind.COLON) else None
        declarator.attributes = attribute_lists.attributes(p, declarator.attributes)
        tags.add_field(cx, record, declarator, declared_type(cx, specified, declarator), width)
        if not p.accept(Kind.COMMA):
            break
    if p.at(Kind.R_BRACE):
        cx.warn("", p.token.location, "no semicolon at end of struct or union")
    else:
        p.end_with_semicolon("member declaration")


def _enumerators(p: Parser, enumeration: Enumeration) -> None:
    """enumerators: (identifier attributes ('=' constant)?),+ ','?"""
    cx = p.cx
    value: Constant = cx.integer(-1, p.token.location)
    while not p.at(Kind.R_BRACE):
        name = p.expect(Kind.IDENTIFIER)
        declarator = Declarator(name.word.text, name.location, [], attribute_lists.attributes(p, None))
        given = integer_constant(cx, expressions.constant(p), "enumerator value") if p.accept(Kind.ASSIGN) else None
        value = tags.next_enumerator_value(cx, value, name.location) if given is None else given
        tags.add_enumerator(cx, enumeration, declarator, value)
        if not p.accept(Kind.COMMA) and not p.at(Kind.R_BRACE):
            p.expected("',' or '}'")
