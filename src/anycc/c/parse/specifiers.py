"""Declaration specifiers (C23 6.7.2 to 6.7.6)."""

from typing import Final

from anycc.c.attributes import NO_RETURN, Attributes, merged
from anycc.c.parse import attribute_lists, expressions, tag_specifiers, type_names
from anycc.c.parse.cursor import Parser
from anycc.c.pp.kinds import Kind
from anycc.c.pp.tokens import Token
from anycc.c.sema.constants import integer_constant
from anycc.c.sema.context import Context
from anycc.c.sema.declarators import Specifiers, Storage
from anycc.c.sema.headers import providing_header, suggest_header
from anycc.c.sema.usage import note_use
from anycc.c.tree import Typedef
from anycc.c.types.model import ATOMIC, CONST, RESTRICT, VOLATILE, Type, qualify
from anycc.c.types.spelling import describe
from anycc.c.types.table import MAX_BIT_INT_WIDTH
from anycc.support.suggestions import did_you_mean

QUALIFIERS: Final = {Kind.CONST: CONST, Kind.VOLATILE: VOLATILE, Kind.RESTRICT: RESTRICT, Kind.ATOMIC: ATOMIC}

_STORAGE: Final = {
    Kind.TYPEDEF: Storage.TYPEDEF,
    Kind.EXTERN: Storage.EXTERN,
    Kind.STATIC: Storage.STATIC,
    Kind.REGISTER: Storage.REGISTER,
}

# The keywords of a basic type come in any order, so they are summed, with room to count each.
_VOID: Final = 1 << 0
_BOOL: Final = 1 << 2
_CHAR: Final = 1 << 4
_SHORT: Final = 1 << 6
_INT: Final = 1 << 8
_LONG: Final = 1 << 10
_INT128: Final = 1 << 12
_FLOAT: Final = 1 << 14
_DOUBLE: Final = 1 << 16
_BIT_INT: Final = 1 << 18
_SIGNED: Final = 1 << 20
_UNSIGNED: Final = 1 << 22
_COMPLEX: Final = 1 << 24

_WEIGHTS: Final = {
    Kind.VOID: _VOID,
    Kind.BOOL: _BOOL,
    Kind.CHAR: _CHAR,
    Kind.SHORT: _SHORT,
    Kind.INT: _INT,
    Kind.LONG: _LONG,
    Kind.INT128: _INT128,
    Kind.FLOAT: _FLOAT,
    Kind.DOUBLE: _DOUBLE,
    Kind.BIT_INT: _BIT_INT,
    Kind.SIGNED: _SIGNED,
    Kind.UNSIGNED: _UNSIGNED,
    Kind.COMPLEX: _COMPLEX,
}

# Without its sign, each integer type's place in the type table's lists.
_INTEGER_PLACES: Final = {
    _CHAR: 0,
    _SHORT: 1,
    _SHORT + _INT: 1,
    0: 2,
    _INT: 2,
    _LONG: 3,
    _LONG + _INT: 3,
    2 * _LONG: 4,
    2 * _LONG + _INT: 4,
    _INT128: 5,
}

_NAMED_TYPES: Final = [Kind.STRUCT, Kind.UNION, Kind.ENUM, Kind.TYPEOF, Kind.TYPEOF_UNQUAL]
_OTHERS: Final = [
    Kind.ALIGNAS,
    Kind.ATTRIBUTE,
    Kind.AUTO,
    Kind.AUTO_TYPE,
    Kind.CLI_IMPORT,
    Kind.CONSTEXPR,
    Kind.HOST_IMPORT,
    Kind.INLINE,
    Kind.NORETURN,
    Kind.THREAD_LOCAL,
]
_KEYWORDS: Final = set(list(_WEIGHTS.keys()) + list(QUALIFIERS.keys()) + list(_STORAGE.keys()) + _NAMED_TYPES + _OTHERS)


def starts_type(p: Parser, token: Token) -> bool:
    """Whether the token can begin specifiers."""
    if token.kind is Kind.IDENTIFIER:
        return isinstance(p.cx.scopes.find(token.word.text), Typedef)
    return token.kind in _KEYWORDS


def is_unknown_type(p: Parser) -> bool:
    """Whether an identifier that is no type stands where only a type makes sense."""
    if not p.at(Kind.IDENTIFIER):
        return False
    following = p.peek().kind
    if following is Kind.IDENTIFIER:
        return True
    name = p.token.word.text
    return (following is Kind.STAR or following in QUALIFIERS) and p.cx.scopes.find(name) is None


def specifiers(p: Parser, attributes: Attributes | None) -> Specifiers:
    """specifiers: (storage-class | type-specifier | qualifier | function-specifier | alignment | attributes)+"""
    cx = p.cx
    result = Specifiers(p.token.location, cx.types.signed_int, attributes=attributes)
    named: Type | None = None
    keywords = 0
    qualifiers = 0
    width = 0
    has_auto = False
    while True:
        kind = p.kind
        if kind is Kind.IDENTIFIER:
            if named is not None or keywords != 0:
                break
            named = _typedef_name(p)
            if named is None:
                break
        elif kind in _WEIGHTS:
            weight = _WEIGHTS[kind]
            if named is not None or keywords // weight % 4 == (2 if weight == _LONG else 1):
                _cannot_combine(p)
            p.advance()
            keywords += weight
            if weight == _BIT_INT:
                width = _bit_int_width(p)
        elif kind in _NAMED_TYPES or (kind is Kind.ATOMIC and p.peek().kind is Kind.L_PAREN):
            if named is not None or keywords != 0:
                _cannot_combine(p)
            named = _named_type(p)
        elif kind in QUALIFIERS:
            qualifiers |= QUALIFIERS[p.advance().kind]
        elif kind in _STORAGE:
            if result.storage is not Storage.NONE:
                _cannot_combine(p)
            result.storage = _STORAGE[p.advance().kind]
        elif kind is Kind.AUTO:
            has_auto = p.accept(kind)
        elif not _other_specifier(p, result):
            break
    if keywords != 0:
        named = _basic_type(cx, keywords, width, result.location)
    if named is not None and result.infers_type:
        cx.error(result.location, "'__auto_type' cannot be combined with a type")
    if named is None:
        result.infers_type = result.infers_type or (has_auto and cx.standard >= 2023)
        result.implicit_int = not result.infers_type
        named = cx.types.signed_int
    if has_auto and not result.infers_type:
        if result.storage is not Storage.NONE:
            cx.error(result.location, "'auto' cannot be combined with another storage class")
        result.storage = Storage.AUTO
    result.type = named if qualifiers == 0 else _qualified(cx, named, qualifiers, result.location)
    return result


def _cannot_combine(p: Parser) -> None:
    if p.previous.kind is Kind.R_BRACE:
        p.fail("expected ';' after struct, union or enum definition")
    p.fail(f"cannot combine '{p.token.word.text}' with the specifiers before it")


def _other_specifier(p: Parser, result: Specifiers) -> bool:
    kind = p.kind
    if attribute_lists.starts_attributes(p):
        result.attributes = attribute_lists.attributes(p, result.attributes)
    elif kind is Kind.ALIGNAS:
        result.attributes = attribute_lists.alignment_specifier(p, result.attributes)
    elif kind is Kind.CLI_IMPORT or kind is Kind.HOST_IMPORT:
        result.attributes = attribute_lists.named_mark(p, result.attributes)
    elif kind is Kind.NORETURN:
        result.attributes = merged(result.attributes, Attributes(p.advance().location, NO_RETURN))
    elif p.accept(Kind.INLINE):
        result.is_inline = True
    elif p.accept(Kind.THREAD_LOCAL):
        result.thread_local = True
    elif p.accept(Kind.CONSTEXPR):
        result.is_constexpr = True
    elif p.accept(Kind.AUTO_TYPE):
        result.infers_type = True
    else:
        return p.accept(Kind.EXTENSION)
    return True


def _typedef_name(p: Parser) -> Type | None:
    cx = p.cx
    name = p.token.word.text
    entity = cx.scopes.find(name)
    if isinstance(entity, Typedef):
        note_use(cx, entity, p.advance().location)
        return entity.spelled
    if not is_unknown_type(p):
        return None
    report_unknown_type(cx, p.advance())
    return cx.types.error


def report_unknown_type(cx: Context, token: Token) -> None:
    name = token.word.text
    tag = cx.scopes.tags[name].tag if name in cx.scopes.tags else None
    if tag is not None:
        cx.error(token.location, f"must use '{tag.keyword()}' tag to refer to type '{name}'")
        return
    known = [other for other, binding in cx.scopes.names.items() if isinstance(binding.entity, Typedef)]
    known.extend("char const double float int long short signed static struct typedef unsigned void".split(" "))
    suggestion = "" if providing_header(name) != "" else did_you_mean(name, known)
    cx.error(token.location, f"unknown type name '{name}'{suggestion}")
    suggest_header(cx, name, token.location)


def _named_type(p: Parser) -> Type:
    if p.at(Kind.TYPEOF) or p.at(Kind.TYPEOF_UNQUAL):
        return type_names.typeof_specifier(p)
    if not p.at(Kind.ATOMIC):
        return tag_specifiers.tag_specifier(p)
    location = p.advance().location
    opening = p.open(Kind.L_PAREN)
    type = type_names.type_name(p)
    p.close(Kind.R_PAREN, opening)
    return _qualified(p.cx, type, ATOMIC, location)


def _qualified(cx: Context, type: Type, qualifiers: int, location: int) -> Type:
    if qualifiers & ATOMIC and type.decays:
        return cx.reject_at(location, f"'_Atomic' cannot be applied to array or function type {describe(type)}").type
    if qualifiers & RESTRICT and not type.innermost_element().is_pointer and not type.is_error:
        return cx.reject_at(location, f"'restrict' requires a pointer ({describe(type)} is invalid)").type
    return qualify(type, qualifiers)


def _bit_int_width(p: Parser) -> int:
    opening = p.open(Kind.L_PAREN)
    constant = integer_constant(p.cx, expressions.constant(p), "width of '_BitInt'")
    p.close(Kind.R_PAREN, opening)
    if constant is not None and not 1 <= constant.value <= MAX_BIT_INT_WIDTH:
        p.cx.reject(constant, f"'_BitInt' must have a width from 1 to {MAX_BIT_INT_WIDTH}")
        return MAX_BIT_INT_WIDTH
    return MAX_BIT_INT_WIDTH if constant is None else constant.value


def _basic_type(cx: Context, keywords: int, width: int, location: int) -> Type:
    types = cx.types
    if keywords & _COMPLEX:
        part = _basic_type(cx, _DOUBLE if keywords == _COMPLEX else keywords - _COMPLEX, width, location)
        if part.is_real and not part.has_parts and not part.is_bool:
            return types.complex_of(part)
        return part if part.is_error else cx.reject_at(location, f"'_Complex {part.name}' is not supported").type
    sign = keywords & (_SIGNED | _UNSIGNED)
    rest = keywords - sign
    if keywords == _CHAR:
        return types.char
    if sign != _SIGNED | _UNSIGNED:
        if rest in _INTEGER_PLACES:
            return (types.unsigned_integers if sign == _UNSIGNED else types.signed_integers)[_INTEGER_PLACES[rest]]
        if rest == _BIT_INT and (width > 1 or sign == _UNSIGNED):
            return types.bit_precise(width, sign != _UNSIGNED)
    if keywords in (_VOID, _BOOL):
        return types.void if keywords == _VOID else types.boolean
    if keywords in (_FLOAT, _DOUBLE):
        return types.single if keywords == _FLOAT else types.double
    if keywords == _LONG + _DOUBLE:
        return types.long_double
    return cx.reject_at(location, "invalid combination of type specifiers").type


def check_has_type(cx: Context, specified: Specifiers, location: int) -> None:
    if specified.implicit_int and cx.standard >= 2023:
        cx.error(location, "a type specifier is required for all declarations")
    elif specified.implicit_int and cx.standard >= 1999:
        cx.warn("implicit-int", location, "type specifier missing, defaults to 'int'")
