"""Every builtin that is called like a function."""

from typing import Final

from anycc.c.builtins import atomics, control, floating, integers, vectors
from anycc.c.builtins.invocation import Builtin, Invocation
from anycc.c.builtins.library import FLOATING_SUFFIXES
from anycc.c.limits import MAX_VECTOR_LANES
from anycc.c.sema.context import Context
from anycc.c.tree import Expr, Operator

PREFIX: Final = "__builtin_"
_ANY: Final = 64

# These are all spelled with the prefix.
_SINGLES: Final = {
    "anycc_setjmp": Builtin(control.setjmp, 1, 1),
    "anycc_threaded": Builtin(control.simple, 0, 0, word="threaded"),
    "anycc_umulh": Builtin(integers.multiply_high, 2, 2, word="unsigned long long"),
    "anycc_unwind": Builtin(control.simple, 0, 0, word="unwind"),
    "assume": Builtin(control.ignore, 1, 1),
    "assume_aligned": Builtin(control.first_argument, 2, 3, word="void*"),
    "bswap16": Builtin(integers.swap_bytes, 1, 1, word="unsigned short"),
    "bswap32": Builtin(integers.swap_bytes, 1, 1, word="unsigned int"),
    "bswap64": Builtin(integers.swap_bytes, 1, 1, word="unsigned int64_t"),
    "bswap128": Builtin(integers.swap_bytes, 1, 1, word="unsigned __int128"),
    "choose_expr": Builtin(control.choose, 3, 3),
    "classify_type": Builtin(control.classify_type, 1, 1),
    "__clear_cache": Builtin(control.only_evaluate, 2, 2),
    "complex": Builtin(floating.make_complex, 2, 2),
    "constant_p": Builtin(control.is_known, 1, 1),
    "dynamic_object_size": Builtin(control.object_size, 2, 2),
    "expect": Builtin(control.expect, 2, 2),
    "expect_with_probability": Builtin(control.expect, 3, 3),
    "extract_return_addr": Builtin(control.first_argument, 1, 1, word="void*"),
    "fpclassify": Builtin(floating.classify, 6, 6),
    "frame_address": Builtin(control.frame_address, 1, 1),
    "FUNCTION": Builtin(control.source_function, 0, 0),
    "isfinite": Builtin(floating.compare_with_infinity, 1, 1, Operator.LESS),
    "isgreater": Builtin(floating.compare, 2, 2, Operator.GREATER),
    "isgreaterequal": Builtin(floating.compare, 2, 2, Operator.GREATER_EQUAL),
    "isinf_sign": Builtin(floating.infinite_sign, 1, 1),
    "isless": Builtin(floating.compare, 2, 2, Operator.LESS),
    "islessequal": Builtin(floating.compare, 2, 2, Operator.LESS_EQUAL),
    "islessgreater": Builtin(floating.is_less_or_greater, 2, 2),
    "isnormal": Builtin(floating.is_normal, 1, 1),
    "isunordered": Builtin(floating.is_unordered, 2, 2),
    "LINE": Builtin(control.source_line, 0, 0),
    "longjmp": Builtin(control.longjmp, 2, 2),
    "object_size": Builtin(control.object_size, 2, 2),
    "prefetch": Builtin(control.prefetch, 1, 3),
    "return_address": Builtin(control.return_address, 1, 1),
    "setjmp": Builtin(control.setjmp, 1, 1),
    "shuffle": Builtin(vectors.shuffle, 2, 3),
    "shufflevector": Builtin(vectors.shuffle_by_constants, 3, 2 + MAX_VECTOR_LANES),
    "trap": Builtin(control.simple, 0, 0, word="trap"),
    "unpredictable": Builtin(control.first_argument, 1, 1, word="long"),
    "unreachable": Builtin(control.simple, 0, 0, word="unreachable"),
    "va_copy": Builtin(control.copy_arguments, 2, 2),
    "va_end": Builtin(control.only_evaluate, 1, 1),
    "va_start": Builtin(control.start_arguments, 1, 2),
}

_ATOMICS: Final = {
    "__atomic_always_lock_free": Builtin(atomics.is_lock_free, 2, 2),
    "__atomic_clear": Builtin(atomics.clear, 2, 2, word="flag"),
    "__atomic_compare_exchange": Builtin(atomics.compare_exchange, 6, 6, word="by address"),
    "__atomic_compare_exchange_n": Builtin(atomics.compare_exchange, 6, 6),
    "__atomic_exchange": Builtin(atomics.exchange, 4, 4, word="by address"),
    "__atomic_exchange_n": Builtin(atomics.exchange, 3, 3),
    "__atomic_is_lock_free": Builtin(atomics.is_lock_free, 2, 2),
    "__atomic_load": Builtin(atomics.load, 3, 3, word="by address"),
    "__atomic_load_n": Builtin(atomics.load, 2, 2),
    "__atomic_signal_fence": Builtin(atomics.fence, 1, 1),
    "__atomic_store": Builtin(atomics.store, 3, 3, word="by address"),
    "__atomic_store_n": Builtin(atomics.store, 3, 3),
    "__atomic_test_and_set": Builtin(atomics.test_and_set, 2, 2),
    "__atomic_thread_fence": Builtin(atomics.fence, 1, 1),
    "__sync_bool_compare_and_swap": Builtin(atomics.compare_and_swap, 3, _ANY, word="bool"),
    "__sync_lock_release": Builtin(atomics.clear, 1, _ANY),
    "__sync_lock_test_and_set": Builtin(atomics.exchange, 2, _ANY),
    "__sync_synchronize": Builtin(atomics.fence, 0, _ANY),
    "__sync_val_compare_and_swap": Builtin(atomics.compare_and_swap, 3, _ANY),
}

_INTEGER_SUFFIXES: Final = [("", "int"), ("l", "long"), ("ll", "long long")]
_WIDTHS: Final = [("8", "char"), ("16", "short"), ("32", "int"), ("64", "int64_t")]
_CHECKED: Final = [("add", Operator.ADD), ("sub", Operator.SUBTRACT), ("mul", Operator.MULTIPLY)]
_MODIFIERS: Final = [
    ("add", Operator.ADD),
    ("sub", Operator.SUBTRACT),
    ("and", Operator.AND),
    ("or", Operator.OR),
    ("xor", Operator.XOR),
    ("nand", Operator.COMPLEMENT),
]


def _integer_families(table: dict[str, Builtin]) -> None:
    for suffix, word in _INTEGER_SUFFIXES:
        unsigned = f"unsigned {word}"
        table[f"clz{suffix}"] = Builtin(integers.count_bits, 1, 1, Operator.LEADING_ZEROS, unsigned)
        table[f"ctz{suffix}"] = Builtin(integers.count_bits, 1, 1, Operator.TRAILING_ZEROS, unsigned)
        table[f"popcount{suffix}"] = Builtin(integers.count_bits, 1, 1, Operator.COUNT_ONES, unsigned)
        table[f"parity{suffix}"] = Builtin(integers.parity, 1, 1, Operator.COUNT_ONES, unsigned)
        table[f"ffs{suffix}"] = Builtin(integers.first_set, 1, 1, word=word)
        table[f"clrsb{suffix}"] = Builtin(integers.redundant_sign_bits, 1, 1, word=word)
        for name, operator in _CHECKED:
            table[f"s{name}{suffix}_overflow"] = Builtin(integers.overflow, 3, 3, operator, word)
            table[f"u{name}{suffix}_overflow"] = Builtin(integers.overflow, 3, 3, operator, unsigned)
    for name, operator in _CHECKED:
        table[f"{name}_overflow"] = Builtin(integers.overflow, 3, 3, operator)
        table[f"{name}_overflow_p"] = Builtin(integers.would_overflow, 3, 3, operator)
    for suffix, word in _WIDTHS:
        table[f"rotateleft{suffix}"] = Builtin(integers.rotate, 2, 2, Operator.SHIFT_LEFT, f"unsigned {word}")
        table[f"rotateright{suffix}"] = Builtin(integers.rotate, 2, 2, Operator.SHIFT_RIGHT, f"unsigned {word}")


def _floating_families(table: dict[str, Builtin]) -> None:
    for suffix, word in FLOATING_SUFFIXES:
        table[f"inf{suffix}"] = Builtin(floating.infinity, 0, 0, word=word)
        table[f"huge_val{suffix}"] = Builtin(floating.infinity, 0, 0, word=word)
        table[f"nan{suffix}"] = Builtin(floating.not_a_number, 1, 1, word=word)
        table[f"nans{suffix}"] = Builtin(floating.not_a_number, 1, 1, word=word)
        table[f"isnan{suffix}"] = Builtin(floating.compare_with_infinity, 1, 1, Operator.GREATER)
        table[f"isinf{suffix}"] = Builtin(floating.compare_with_infinity, 1, 1, Operator.EQUAL)
        table[f"finite{suffix}"] = Builtin(floating.compare_with_infinity, 1, 1, Operator.LESS)
        table[f"signbit{suffix}"] = Builtin(floating.sign_bit, 1, 1)
        table[f"fabs{suffix}"] = Builtin(floating.with_sign, 1, 1, word=word)
        table[f"copysign{suffix}"] = Builtin(floating.with_sign, 2, 2, word=word)
        table[f"creal{suffix}"] = Builtin(floating.complex_part, 1, 1, word=word)
        table[f"cimag{suffix}"] = Builtin(floating.complex_part, 1, 1, word=word)
        table[f"conj{suffix}"] = Builtin(floating.conjugate, 1, 1, word=word)


def _all_builtins() -> dict[str, Builtin]:
    families: dict[str, Builtin] = {}
    _integer_families(families)
    _floating_families(families)
    table = {name: builtin for name, builtin in _ATOMICS.items()}
    for prefixed in [_SINGLES, families]:
        for name, builtin in prefixed.items():
            table[PREFIX + name] = builtin
    for name, operator in _MODIFIERS:
        table[f"__atomic_fetch_{name}"] = Builtin(atomics.modify, 3, 3, operator, "old")
        table[f"__atomic_{name}_fetch"] = Builtin(atomics.modify, 3, 3, operator, "new")
        table[f"__sync_fetch_and_{name}"] = Builtin(atomics.modify, 2, _ANY, operator, "old")
        table[f"__sync_{name}_and_fetch"] = Builtin(atomics.modify, 2, _ANY, operator, "new")
    return table


BUILTINS: Final = _all_builtins()

SYNTAX_BUILTINS: Final = [
    "__builtin_convertvector",
    "__builtin_offsetof",
    "__builtin_types_compatible_p",
    "__builtin_va_arg",
]
"""These take a type, so the parser reads them."""


def expand_builtin(cx: Context, name: str, arguments: list[Expr], location: int) -> Expr:
    builtin = BUILTINS[name]
    if not builtin.fewest <= len(arguments) <= builtin.most:
        too_few = len(arguments) < builtin.fewest
        expected = f"expected {builtin.fewest if too_few else builtin.most}, have {len(arguments)}"
        return cx.reject_at(location, f"too {'few' if too_few else 'many'} arguments to '{name}', {expected}")
    if any(argument.type.is_error for argument in arguments):
        return cx.invalid(location)
    use = Invocation(cx, name, builtin, arguments, location)
    return use.finish(builtin.expand(use))
