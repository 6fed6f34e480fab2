"""Attributes in GNU's and C23's syntax, `_Alignas`, `asm` labels and import marks."""

from anycc.c import attributes as known
from anycc.c.attributes import Attributes, FormatCheck, bare_name, merged
from anycc.c.limits import MAX_ALIGNMENT
from anycc.c.parse import expressions, specifiers, type_names
from anycc.c.parse.cursor import Parser
from anycc.c.pp.kinds import Kind
from anycc.c.sema.constants import integer_constant
from anycc.c.types.table import MAX_ALIGN


def starts_attributes(p: Parser) -> bool:
    return p.kind is Kind.ATTRIBUTE or (p.kind is Kind.L_BRACKET and p.peek().kind is Kind.L_BRACKET)


def attributes(p: Parser, earlier: Attributes | None) -> Attributes | None:
    """attributes: ('__attribute__' '((' attribute,* '))' | '[[' attribute,* ']]')*  [C23 6.7.13]"""
    if not starts_attributes(p):
        return earlier
    found = Attributes(p.token.location)
    while starts_attributes(p):
        is_gnu = p.accept(Kind.ATTRIBUTE)
        outer = p.open(Kind.L_PAREN if is_gnu else Kind.L_BRACKET)
        inner = p.open(outer.kind)
        while p.kind >= Kind.IDENTIFIER or p.at(Kind.COMMA):
            if not p.accept(Kind.COMMA):
                _attribute(p, found)
        p.close(Kind.R_PAREN if is_gnu else Kind.R_BRACKET, inner)
        p.close(Kind.R_PAREN if is_gnu else Kind.R_BRACKET, outer)
    return merged(earlier, found)


def _attribute(p: Parser, found: Attributes) -> None:
    """attribute: (word '::')? word ('(' arguments ')')?"""
    location = p.token.location
    name = bare_name(p.advance().word.text)
    if p.accept(Kind.COLON_COLON):
        rest = bare_name(p.advance().word.text)
        name = rest if name == "gnu" else f"{name}::{rest}"
    opening = p.open(Kind.L_PAREN) if p.at(Kind.L_PAREN) else None
    if name in known.ATTRIBUTES_WITH_ARGUMENTS:
        found.flags |= known.ATTRIBUTES_WITH_ARGUMENTS[name]
        if opening is not None and not p.at(Kind.R_PAREN):
            _arguments(p, found, name)
        elif name == "aligned":
            found.align = max(found.align, MAX_ALIGN)
    elif name in known.FLAG_ATTRIBUTES:
        found.flags |= known.FLAG_ATTRIBUTES[name]
    elif name in known.REFUSED_ATTRIBUTES:
        p.cx.error(location, f"attribute '{name}' is not supported")
    elif name not in known.IGNORED_ATTRIBUTES:
        p.cx.warn("attributes", location, f"unknown attribute '{name}' ignored")
    if opening is not None:
        p.skip_to_closing(Kind.L_PAREN, Kind.R_PAREN)
        p.close(Kind.R_PAREN, opening)


def _arguments(p: Parser, found: Attributes, name: str) -> None:
    if name == "aligned":
        found.align = max(found.align, _alignment(p))
    elif name == "alias" or name == "weakref":
        found.alias = expressions.text(p)
    elif name == "cleanup":
        found.cleanup = expressions.assignment(p)
    elif name == "constructor":
        found.constructor_priority = _number(p, "priority")
    elif name == "destructor":
        found.destructor_priority = _number(p, "priority")
    elif name == "deprecated":
        found.deprecation = expressions.text(p)
    elif name == "format":
        found.format = _format(p)
    elif name == "mode":
        found.mode = bare_name(p.expect(Kind.IDENTIFIER).word.text)
    elif name == "vector_size":
        found.vector_size = _number(p, "vector size")
    elif name == "visibility":
        found.flags |= known.VISIBLE if expressions.text(p) in ("default", "protected") else known.HIDDEN


def _format(p: Parser) -> FormatCheck | None:
    style = bare_name(p.expect(Kind.IDENTIFIER).word.text).replace("gnu_", "")
    p.expect(Kind.COMMA)
    format_index = _number(p, "format argument")
    p.expect(Kind.COMMA)
    first_checked = _number(p, "format argument")
    return FormatCheck(style == "scanf", format_index, first_checked) if style in ("printf", "scanf") else None


def _number(p: Parser, what: str) -> int:
    constant = integer_constant(p.cx, expressions.constant(p), what)
    if constant is not None and not 0 <= constant.value <= MAX_ALIGNMENT:
        p.cx.reject(constant, f"{what} is not between 0 and {MAX_ALIGNMENT}")
        return 0
    return 0 if constant is None else constant.value


def _alignment(p: Parser) -> int:
    location = p.token.location
    align = _number(p, "requested alignment")
    if align & (align - 1) != 0:
        p.cx.error(location, "requested alignment is not a power of 2")
        return 0
    return align


def alignment_specifier(p: Parser, earlier: Attributes | None) -> Attributes | None:
    """alignment-specifier: '_Alignas' '(' (type-name | constant) ')'  [C17 6.7.5]"""
    found = Attributes(p.advance().location)
    opening = p.open(Kind.L_PAREN)
    found.align = type_names.unevaluated_type(p).align if specifiers.starts_type(p, p.token) else _alignment(p)
    p.close(Kind.R_PAREN, opening)
    return merged(earlier, found)


def named_mark(p: Parser, earlier: Attributes | None) -> Attributes | None:
    """mark: ('asm' | '__cli_import' | '__host_import') '(' string ')'"""
    keyword = p.advance()
    opening = p.open(Kind.L_PAREN)
    name = expressions.text(p)
    p.close(Kind.R_PAREN, opening)
    found = Attributes(keyword.location)
    if keyword.kind is Kind.CLI_IMPORT:
        found.cli_import = name
    elif keyword.kind is Kind.HOST_IMPORT:
        found.host_import = name
    else:
        found.symbol_name = name
    return merged(earlier, found)
