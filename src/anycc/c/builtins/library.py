"""The library functions whose types the compiler knows, and the few whose calls it replaces."""

from typing import Final

from anycc.c.attributes import NO_RETURN, Attributes
from anycc.c.builtins.invocation import type_named
from anycc.c.builtins.string_calls import STRING_CALLS
from anycc.c.sema.context import Context
from anycc.c.sema.folding import convert, is_constant, make_binary
from anycc.c.tree import (
    Call,
    Constant,
    Expr,
    Function,
    Held,
    Let,
    Operator,
    Primitive,
    PrimitiveCall,
)
from anycc.c.types.model import Signature, function_returning
from anycc.source.source_map import NO_LOCATION

# The result, the parameters, and the functions of that type.
_FUNCTIONS: Final = [
    ("void", "", "abort"),
    ("void", "int", "exit _exit _Exit"),
    ("void", "void*, int", "longjmp _longjmp siglongjmp"),
    ("void", "void*", "free"),
    ("void", "void*, size_t", "bzero"),
    ("void", "const void*, void*, size_t", "bcopy"),
    ("void*", "size_t", "malloc alloca"),
    ("void*", "size_t, size_t", "calloc aligned_alloc"),
    ("void*", "void*, size_t", "realloc"),
    ("void*", "void*, const void*, size_t", "memcpy memmove mempcpy"),
    ("void*", "void*, int, size_t", "memset"),
    ("void*", "const void*, int, size_t", "memchr"),
    ("int", "const void*, const void*, size_t", "memcmp bcmp"),
    ("char*", "char*, const char*", "strcpy strcat stpcpy"),
    ("char*", "char*, const char*, size_t", "strncpy strncat stpncpy"),
    ("char*", "const char*", "strdup"),
    ("char*", "const char*, size_t", "strndup"),
    ("char*", "const char*, int", "strchr strrchr index rindex"),
    ("char*", "const char*, const char*", "strstr strpbrk"),
    ("size_t", "const char*", "strlen"),
    ("size_t", "const char*, size_t", "strnlen"),
    ("size_t", "const char*, const char*", "strspn strcspn"),
    ("int", "const char*, const char*", "strcmp strcasecmp"),
    ("int", "const char*, const char*, size_t", "strncmp strncasecmp"),
    ("int", "int", "abs putchar tolower toupper isalnum isalpha isblank iscntrl isdigit isgraph islower isprint"),
    ("int", "int", "ispunct isspace isupper isxdigit"),
    ("long", "long", "labs"),
    ("long long", "long long", "llabs"),
    ("int64_t", "int64_t", "imaxabs"),
    ("int", "const char*", "puts"),
    ("int", "const char*, void*", "fputs"),
    ("int", "int, void*", "fputc putc"),
    ("size_t", "const void*, size_t, size_t, void*", "fwrite"),
    ("int", "const char*, ...", "printf scanf"),
    ("int", "void*, const char*, ...", "fprintf fscanf"),
    ("int", "char*, const char*, ...", "sprintf"),
    ("int", "const char*, const char*, ...", "sscanf"),
    ("int", "char*, size_t, const char*, ...", "snprintf"),
    ("int", "const char*, char*", "vprintf"),
    ("int", "void*, const char*, char*", "vfprintf"),
    ("int", "char*, const char*, char*", "vsprintf"),
    ("int", "char*, size_t, const char*, char*", "vsnprintf"),
]

# Each of these has a version for each floating type T.
_MATH_FUNCTIONS: Final = [
    ("T", "T", "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor lgamma"),
    ("T", "T", "log log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc"),
    ("T", "T, T", "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"),
    ("T", "T, T, T", "fma"),
    ("T", "T, int", "ldexp scalbn"),
    ("T", "T, long", "scalbln"),
    ("T", "T, long double", "nexttoward"),
    ("T", "T, T, int*", "remquo"),
    ("T", "T, int*", "frexp"),
    ("T", "T, T*", "modf"),
    ("int", "T", "ilogb"),
    ("long", "T", "lrint lround"),
    ("long long", "T", "llrint llround"),
    ("T", "complex T", "cabs carg cimag creal"),
    ("complex T", "complex T", "cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj cproj csin csinh"),
    ("complex T", "complex T", "csqrt ctan ctanh"),
    ("complex T", "complex T, complex T", "cpow"),
]

FLOATING_SUFFIXES: Final = [("", "double"), ("f", "float"), ("l", "long double")]


def _prototypes() -> dict[str, tuple[str, str]]:
    prototypes: dict[str, tuple[str, str]] = {}
    for result, parameters, names in _FUNCTIONS:
        for name in names.split(" "):
            prototypes[name] = (result, parameters)
    for suffix, word in FLOATING_SUFFIXES:
        for result, parameters, names in _MATH_FUNCTIONS:
            prototype = (result.replace("T", word), parameters.replace("T", word))
            for name in names.split(" "):
                prototypes[name + suffix] = prototype
    return prototypes


PROTOTYPES: Final = _prototypes()
_NEVER_RETURN: Final = ["abort", "exit", "_exit", "_Exit", "longjmp", "_longjmp", "siglongjmp"]
_POWERS: Final = ["pow", "powf", "powl"]
_COMPUTED: Final = set(["abs", "labs", "llabs"] + _POWERS + list(STRING_CALLS))
_REPLACED: Final = {
    "alloca": Primitive.ALLOCA,
    "memcpy": Primitive.COPY,
    "memset": Primitive.FILL,
    "setjmp": Primitive.SETJMP,
    "_setjmp": Primitive.SETJMP,
    "sigsetjmp": Primitive.SETJMP,
}


def library_function(cx: Context, name: str) -> Function | None:
    """A declaration of the function that is in no scope."""
    function = cx.library.get(name)
    if function is None and name in PROTOTYPES:
        result, listed = PROTOTYPES[name]
        words = [word for word in listed.split(", ") if word not in ("", "...")]
        parameters = [cx.temporary(type_named(cx.types, word), NO_LOCATION) for word in words]
        signature = Signature(parameters, listed.endswith("..."), True)
        function = Function(
            name, NO_LOCATION, function_returning(type_named(cx.types, result), signature), external=True
        )
        if name in _NEVER_RETURN:
            function.attributes = Attributes(NO_LOCATION, NO_RETURN)
        cx.library[name] = function
    return function


def known_call(cx: Context, function: Function, call: Call) -> Expr:
    """What stands for a checked call of an external function, which is nearly always the call itself."""
    name = function.name
    arguments = call.arguments
    if len(arguments) == 0 or (name not in _REPLACED and name not in _COMPUTED):
        return call
    first = arguments[0]
    is_builtin = cx.library.get(name) is function
    may_replace = cx.options.builtins or is_builtin
    if name in _COMPUTED:
        return _computed(cx, name, call) if may_replace else call
    primitive = _REPLACED[name]
    if primitive is Primitive.SETJMP:
        return setjmp_call(cx, first, call.location) if first.type.is_pointer else call
    if primitive is Primitive.ALLOCA:
        if first.type.is_integer and call.type.is_pointer:
            return PrimitiveCall(call.type, call.location, primitive, [convert(cx, first, cx.types.size_t)])
        return call
    if len(arguments) == 3 and (is_builtin or (may_replace and isinstance(arguments[2], Constant))):
        return _block_operation(cx, primitive, call)
    return call


def _computed(cx: Context, name: str, call: Call) -> Expr:
    if name in STRING_CALLS:
        return STRING_CALLS[name](cx, call)
    if name in _POWERS:
        return _square(cx, call) if len(call.arguments) == 2 else call
    return _absolute(cx, call, call.arguments[0]) if len(call.arguments) == 1 and call.type.is_integer else call


def _square(cx: Context, call: Call) -> Expr:
    """`pow(x, 2)` is one product, which is correctly rounded. As with gcc, it leaves `errno` alone."""
    type = call.type
    power = call.arguments[1]
    if not type.is_float or any(argument.type.plain is not type.plain for argument in call.arguments):
        return call
    if not isinstance(power, Constant) or power.value != 1 << (type.bits - 2):  # the bits of 2.0
        return call
    held = Held(type, call.location)
    product = make_binary(cx, type, call.location, Operator.MULTIPLY, held, held)
    return Let(type, call.location, held, call.arguments[0], product)


def _absolute(cx: Context, call: Call, value: Expr) -> Expr:
    """Without a branch, which the sign would seldom let the processor predict."""
    type = call.type
    location = call.location
    if value.type.plain is not type.plain or not type.signed:
        return call
    held = Held(type, location)
    operand = value if is_constant(value) else held
    sign = make_binary(cx, type, location, Operator.SHIFT_RIGHT, operand, cx.integer(type.bits - 1, location))
    flipped = make_binary(cx, type, location, Operator.XOR, operand, sign)
    result = make_binary(cx, type, location, Operator.SUBTRACT, flipped, sign)
    return result if is_constant(value) else Let(type, location, held, value, result)


def setjmp_call(cx: Context, buffer: Expr, location: int) -> Expr:
    if cx.function is not None:
        cx.function.definition.calls_setjmp = True
    return PrimitiveCall(cx.types.signed_int, location, Primitive.SETJMP, [buffer])


def _block_operation(cx: Context, primitive: Primitive, call: Call) -> Expr:
    """`memcpy` or `memset` in a form that the optimiser can see through."""
    target = call.arguments[0]
    source = call.arguments[1]
    size = call.arguments[2]
    source_fits = source.type.is_pointer if primitive is Primitive.COPY else source.type.plain is cx.types.signed_int
    if not (size.type.is_integer and source_fits and target.type.is_pointer and call.type.is_pointer):
        return call
    return PrimitiveCall(call.type, call.location, primitive, [target, source, convert(cx, size, cx.types.size_t)])
