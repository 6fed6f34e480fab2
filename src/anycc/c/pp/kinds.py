"""The kinds of token, and how punctuators and keywords are spelled."""

from enum import IntEnum, auto
from typing import Final


class Kind(IntEnum):
    END = 0
    NUMBER = auto()  # Any preprocessing number; `literals` tells what it means.
    CHARACTER = auto()
    STRING = auto()
    PRAGMA = auto()  # Only for -E: the text is the whole line.
    OTHER = auto()  # Only for -E: a stray character or an unclosed quote.

    L_PAREN = auto()
    R_PAREN = auto()
    L_BRACKET = auto()
    R_BRACKET = auto()
    L_BRACE = auto()
    R_BRACE = auto()
    DOT = auto()
    ARROW = auto()
    PLUS_PLUS = auto()
    MINUS_MINUS = auto()
    AMP = auto()
    STAR = auto()
    PLUS = auto()
    MINUS = auto()
    TILDE = auto()
    BANG = auto()
    SLASH = auto()
    PERCENT = auto()
    SHL = auto()
    SHR = auto()
    LESS = auto()
    GREATER = auto()
    LESS_EQUAL = auto()
    GREATER_EQUAL = auto()
    EQUAL_EQUAL = auto()
    BANG_EQUAL = auto()
    CARET = auto()
    PIPE = auto()
    AMP_AMP = auto()
    PIPE_PIPE = auto()
    QUESTION = auto()
    COLON = auto()
    COLON_COLON = auto()
    SEMICOLON = auto()
    ELLIPSIS = auto()
    COMMA = auto()
    ASSIGN = auto()
    STAR_ASSIGN = auto()
    SLASH_ASSIGN = auto()
    PERCENT_ASSIGN = auto()
    PLUS_ASSIGN = auto()
    MINUS_ASSIGN = auto()
    SHL_ASSIGN = auto()
    SHR_ASSIGN = auto()
    AMP_ASSIGN = auto()
    CARET_ASSIGN = auto()
    PIPE_ASSIGN = auto()
    HASH = auto()
    HASH_HASH = auto()

    # From here on every kind is spelled like an identifier.
    IDENTIFIER = auto()
    AUTO = auto()
    BREAK = auto()
    CASE = auto()
    CHAR = auto()
    CONST = auto()
    CONTINUE = auto()
    DEFAULT = auto()
    DO = auto()
    DOUBLE = auto()
    ELSE = auto()
    ENUM = auto()
    EXTERN = auto()
    FLOAT = auto()
    FOR = auto()
    GOTO = auto()
    IF = auto()
    INT = auto()
    LONG = auto()
    REGISTER = auto()
    RETURN = auto()
    SHORT = auto()
    SIGNED = auto()
    SIZEOF = auto()
    STATIC = auto()
    STRUCT = auto()
    SWITCH = auto()
    TYPEDEF = auto()
    UNION = auto()
    UNSIGNED = auto()
    VOID = auto()
    VOLATILE = auto()
    WHILE = auto()
    INLINE = auto()
    RESTRICT = auto()
    ALIGNAS = auto()
    ALIGNOF = auto()
    ATOMIC = auto()
    BIT_INT = auto()
    BOOL = auto()
    COMPLEX = auto()
    GENERIC = auto()
    NORETURN = auto()
    STATIC_ASSERT = auto()
    THREAD_LOCAL = auto()
    CONSTEXPR = auto()
    FALSE = auto()
    NULLPTR = auto()
    TRUE = auto()
    TYPEOF = auto()
    TYPEOF_UNQUAL = auto()
    ASM = auto()
    ATTRIBUTE = auto()
    AUTO_TYPE = auto()
    EXTENSION = auto()
    INT128 = auto()
    LABEL = auto()
    REAL = auto()
    IMAG = auto()
    CLI_IMPORT = auto()
    HOST_IMPORT = auto()


PUNCTUATORS: Final = {
    "(": Kind.L_PAREN,
    ")": Kind.R_PAREN,
    "[": Kind.L_BRACKET,
    "]": Kind.R_BRACKET,
    "{": Kind.L_BRACE,
    "}": Kind.R_BRACE,
    ".": Kind.DOT,
    "->": Kind.ARROW,
    "++": Kind.PLUS_PLUS,
    "--": Kind.MINUS_MINUS,
    "&": Kind.AMP,
    "*": Kind.STAR,
    "+": Kind.PLUS,
    "-": Kind.MINUS,
    "~": Kind.TILDE,
    "!": Kind.BANG,
    "/": Kind.SLASH,
    "%": Kind.PERCENT,
    "<<": Kind.SHL,
    ">>": Kind.SHR,
    "<": Kind.LESS,
    ">": Kind.GREATER,
    "<=": Kind.LESS_EQUAL,
    ">=": Kind.GREATER_EQUAL,
    "==": Kind.EQUAL_EQUAL,
    "!=": Kind.BANG_EQUAL,
    "^": Kind.CARET,
    "|": Kind.PIPE,
    "&&": Kind.AMP_AMP,
    "||": Kind.PIPE_PIPE,
    "?": Kind.QUESTION,
    ":": Kind.COLON,
    "::": Kind.COLON_COLON,
    ";": Kind.SEMICOLON,
    "...": Kind.ELLIPSIS,
    ",": Kind.COMMA,
    "=": Kind.ASSIGN,
    "*=": Kind.STAR_ASSIGN,
    "/=": Kind.SLASH_ASSIGN,
    "%=": Kind.PERCENT_ASSIGN,
    "+=": Kind.PLUS_ASSIGN,
    "-=": Kind.MINUS_ASSIGN,
    "<<=": Kind.SHL_ASSIGN,
    ">>=": Kind.SHR_ASSIGN,
    "&=": Kind.AMP_ASSIGN,
    "^=": Kind.CARET_ASSIGN,
    "|=": Kind.PIPE_ASSIGN,
    "#": Kind.HASH,
    "##": Kind.HASH_HASH,
}

DIGRAPHS: Final = {"<:": "[", ":>": "]", "<%": "{", "%>": "}", "%:": "#", "%:%:": "##"}

KEYWORDS: Final = {
    "auto": Kind.AUTO,
    "break": Kind.BREAK,
    "case": Kind.CASE,
    "char": Kind.CHAR,
    "const": Kind.CONST,
    "__const": Kind.CONST,
    "__const__": Kind.CONST,
    "continue": Kind.CONTINUE,
    "default": Kind.DEFAULT,
    "do": Kind.DO,
    "double": Kind.DOUBLE,
    "else": Kind.ELSE,
    "enum": Kind.ENUM,
    "extern": Kind.EXTERN,
    "float": Kind.FLOAT,
    "for": Kind.FOR,
    "goto": Kind.GOTO,
    "if": Kind.IF,
    "int": Kind.INT,
    "long": Kind.LONG,
    "register": Kind.REGISTER,
    "return": Kind.RETURN,
    "short": Kind.SHORT,
    "signed": Kind.SIGNED,
    "__signed": Kind.SIGNED,
    "__signed__": Kind.SIGNED,
    "sizeof": Kind.SIZEOF,
    "static": Kind.STATIC,
    "struct": Kind.STRUCT,
    "switch": Kind.SWITCH,
    "typedef": Kind.TYPEDEF,
    "union": Kind.UNION,
    "unsigned": Kind.UNSIGNED,
    "void": Kind.VOID,
    "volatile": Kind.VOLATILE,
    "__volatile": Kind.VOLATILE,
    "__volatile__": Kind.VOLATILE,
    "while": Kind.WHILE,
    "__inline": Kind.INLINE,
    "__inline__": Kind.INLINE,
    "__restrict": Kind.RESTRICT,
    "__restrict__": Kind.RESTRICT,
    "_Alignas": Kind.ALIGNAS,
    "_Alignof": Kind.ALIGNOF,
    "__alignof": Kind.ALIGNOF,
    "__alignof__": Kind.ALIGNOF,
    "_Atomic": Kind.ATOMIC,
    "_BitInt": Kind.BIT_INT,
    "_Bool": Kind.BOOL,
    "_Complex": Kind.COMPLEX,
    "__complex": Kind.COMPLEX,
    "__complex__": Kind.COMPLEX,
    "_Generic": Kind.GENERIC,
    "_Noreturn": Kind.NORETURN,
    "_Static_assert": Kind.STATIC_ASSERT,
    "_Thread_local": Kind.THREAD_LOCAL,
    "__thread": Kind.THREAD_LOCAL,
    "__typeof": Kind.TYPEOF,
    "__typeof__": Kind.TYPEOF,
    "__typeof_unqual": Kind.TYPEOF_UNQUAL,
    "__typeof_unqual__": Kind.TYPEOF_UNQUAL,
    "__asm": Kind.ASM,
    "__asm__": Kind.ASM,
    "__attribute": Kind.ATTRIBUTE,
    "__attribute__": Kind.ATTRIBUTE,
    "__auto_type": Kind.AUTO_TYPE,
    "__extension__": Kind.EXTENSION,
    "__int128": Kind.INT128,
    "__int128__": Kind.INT128,
    "__label__": Kind.LABEL,
    "__real": Kind.REAL,
    "__real__": Kind.REAL,
    "__imag": Kind.IMAG,
    "__imag__": Kind.IMAG,
    "__cli_import": Kind.CLI_IMPORT,
    "__host_import": Kind.HOST_IMPORT,
}

# Words that older programs may use as names: the first standard to reserve each, and whether GNU C always has.
LATER_KEYWORDS: Final = [
    ("inline", Kind.INLINE, 1999, True),
    ("restrict", Kind.RESTRICT, 1999, False),
    ("asm", Kind.ASM, 9999, True),
    ("typeof", Kind.TYPEOF, 2023, True),
    ("alignas", Kind.ALIGNAS, 2023, False),
    ("alignof", Kind.ALIGNOF, 2023, False),
    ("bool", Kind.BOOL, 2023, False),
    ("constexpr", Kind.CONSTEXPR, 2023, False),
    ("false", Kind.FALSE, 2023, False),
    ("nullptr", Kind.NULLPTR, 2023, False),
    ("static_assert", Kind.STATIC_ASSERT, 2023, False),
    ("thread_local", Kind.THREAD_LOCAL, 2023, False),
    ("true", Kind.TRUE, 2023, False),
    ("typeof_unqual", Kind.TYPEOF_UNQUAL, 2023, False),
]

_DESCRIPTIONS: Final = {
    Kind.END: "end of input",
    Kind.NUMBER: "number",
    Kind.CHARACTER: "character constant",
    Kind.STRING: "string literal",
    Kind.IDENTIFIER: "identifier",
}


def kind_spelling(kind: Kind) -> str:
    """How a message names a kind of token: "';'", "'while'", "identifier"."""
    for text, later, _, _ in LATER_KEYWORDS:
        if later is kind:
            return f"'{text}'"
    for table in [PUNCTUATORS, KEYWORDS]:
        for text, listed in table.items():
            if listed is kind:
                return f"'{text}'"
    return _DESCRIPTIONS.get(kind, "token")
