"""The basic types of one data model, and the arithmetic conversions between them."""

from typing import Final

from anycc.c.types.model import UNKNOWN, Type, TypeKind
from anycc.target.data_model import DataModel

MAX_ALIGN: Final = 16
"""What `__attribute__((aligned))` gives with no argument."""

MAX_BIT_INT_WIDTH: Final = 64

# An integer's rank is its width, and then its place among the types of that width (C23 6.3.1.1).
_PLACES: Final = 4
_BIT_PRECISE: Final = 0
_ORDINARY: Final = 1
_LONG: Final = 2
_LONG_LONG: Final = 3


def _integer(name: str, size: int, align: int, signed: bool, place: int) -> Type:
    type = Type(TypeKind.INTEGER, size, align)
    type.name = name
    type.bits = size * 8
    type.signed = signed
    type.rank = type.bits * _PLACES + place
    return type


def _basic(kind: TypeKind, name: str, size: int, align: int, rank: int) -> Type:
    type = Type(kind, size, align)
    type.name = name
    type.bits = max(size, 0) * 8
    type.rank = rank
    return type


def is_bit_precise(type: Type) -> bool:
    return type.kind is TypeKind.INTEGER and type.rank % _PLACES == _BIT_PRECISE


class TypeTable:
    def __init__(self, model: DataModel) -> None:
        self.model = model
        long_align = model.long_long_align if model.long_size == 8 else model.long_size
        self.error = _basic(TypeKind.ERROR, "<error>", 1, 1, 0)
        self.void = _basic(TypeKind.VOID, "void", UNKNOWN, 1, 0)
        self.boolean = _basic(TypeKind.BOOL, "_Bool", 1, 1, 1)
        self.boolean.bits = 1
        self.char = _integer("char", 1, 1, model.char_is_signed, _ORDINARY)
        self.signed_char = _integer("signed char", 1, 1, True, _ORDINARY)
        self.unsigned_char = _integer("unsigned char", 1, 1, False, _ORDINARY)
        self.short = _integer("short", 2, 2, True, _ORDINARY)
        self.unsigned_short = _integer("unsigned short", 2, 2, False, _ORDINARY)
        self.signed_int = _integer("int", model.int_size, model.int_size, True, _ORDINARY)
        self.unsigned_int = _integer("unsigned int", model.int_size, model.int_size, False, _ORDINARY)
        self.long = _integer("long", model.long_size, long_align, True, _LONG)
        self.unsigned_long = _integer("unsigned long", model.long_size, long_align, False, _LONG)
        self.long_long = _integer("long long", 8, model.long_long_align, True, _LONG_LONG)
        self.unsigned_long_long = _integer("unsigned long long", 8, model.long_long_align, False, _LONG_LONG)
        self.int128 = _integer("__int128", 16, 16, True, _ORDINARY)
        self.unsigned_int128 = _integer("unsigned __int128", 16, 16, False, _ORDINARY)
        self.single = _basic(TypeKind.FLOAT, "float", 4, 4, 1)
        self.double = _basic(TypeKind.FLOAT, "double", 8, model.double_align, 2)
        self.long_double = _basic(TypeKind.FLOAT, "long double", 8, model.double_align, 3)
        self.nullptr = _basic(TypeKind.NULLPTR, "nullptr_t", model.pointer_size, model.pointer_size, 0)
        self.signed_integers = [self.signed_char, self.short, self.signed_int, self.long, self.long_long, self.int128]
        self.unsigned_integers = [
            self.unsigned_char,
            self.unsigned_short,
            self.unsigned_int,
            self.unsigned_long,
            self.unsigned_long_long,
            self.unsigned_int128,
        ]
        self.complex_types: dict[Type, Type] = {}
        self.bit_precise_types: dict[int, Type] = {}
        self.size_t = self.integer_of_size(model.pointer_size, False)
        self.ptrdiff_t = self.integer_of_size(model.pointer_size, True)
        self.wchar_t = self.integer_of_size(model.wchar_size, model.wchar_size == 4)
        self.void_pointer = self.pointer_to(self.void)
        self.char_pointer = self.pointer_to(self.char)
        # Small enough that a size in bits cannot overflow.
        self.max_object_size = (1 << min(model.pointer_size * 8 - 1, 59)) - 1

    def integer_of_size(self, size: int, signed: bool) -> Type:
        """The narrowest standard integer type with at least `size` bytes."""
        candidates = self.signed_integers if signed else self.unsigned_integers
        for type in candidates:
            if type.size >= size:
                return type
        return candidates[-1]

    def pointer_to(self, target: Type) -> Type:
        pointer = target.pointer
        if pointer is None:
            pointer = _basic(TypeKind.POINTER, "", self.model.pointer_size, self.model.pointer_size, 0)
            pointer.base = target
            pointer.depth = target.depth + 1
            pointer.weight = target.weight + 1
            target.pointer = pointer
        return pointer

    def complex_of(self, part: Type) -> Type:
        type = self.complex_types.get(part.plain)
        if type is None:
            type = Type(TypeKind.COMPLEX, part.size * 2, part.plain.align)
            type.name = f"_Complex {part.name}"
            type.base = part.plain
            type.length = 2
            self.complex_types[part.plain] = type
        return type

    def bit_precise(self, width: int, signed: bool) -> Type:
        key = width if signed else -width
        type = self.bit_precise_types.get(key)
        if type is None:
            storage = self.integer_of_size((width + 7) // 8, signed)
            name = f"_BitInt({width})" if signed else f"unsigned _BitInt({width})"
            type = _integer(name, storage.size, storage.align, signed, _BIT_PRECISE)
            type.bits = width
            type.rank = width * _PLACES + _BIT_PRECISE
            self.bit_precise_types[key] = type
        return type

    def unsigned_version(self, type: Type) -> Type:
        if is_bit_precise(type):
            return self.bit_precise(type.bits, False)
        for candidate in self.unsigned_integers:
            if candidate.rank == type.rank:
                return candidate
        return type

    def promoted(self, type: Type) -> Type:
        """The integer promotions (C17 6.3.1.1)."""
        if type.is_integer and type.rank < self.signed_int.rank and not is_bit_precise(type):
            fits = type.signed or type.size < self.signed_int.size
            return self.signed_int if fits else self.unsigned_int
        if type.enumeration is not None:
            return type.base if type.size != UNKNOWN else self.signed_int
        return type.unqualified

    def argument_type(self, type: Type) -> Type:
        """The default argument promotions (C17 6.5.2.2)."""
        return self.double if type.plain is self.single else self.promoted(type)

    def common(self, left: Type, right: Type) -> Type:
        """The usual arithmetic conversions (C17 6.3.1.8), of types that are already promoted."""
        if left.plain is right.plain:
            return left
        if left.is_complex or right.is_complex:
            return self.complex_of(self.common(real_part_type(left), real_part_type(right)))
        if left.is_float != right.is_float:
            return left if left.is_float else right
        higher = left if left.rank >= right.rank else right
        lower = right if higher is left else left
        if higher.signed and not lower.signed and higher.bits == lower.bits:
            return self.unsigned_version(higher)
        return higher


def real_part_type(type: Type) -> Type:
    return type.base if type.is_complex else type
