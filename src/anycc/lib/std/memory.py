"""The intrinsics that the runtime is written over. The dialect's front end knows each by name.

None of them runs under CPython, which has built-in types of its own. An address travels as an
`int`; nothing here checks one. docs/dialect-runtime.md has the whole contract.
"""

from collections.abc import Callable
from typing import Final, Generic, TypeVar

T = TypeVar("T")

# The front end gives these their real values, and folds branches on them.
COMPILED: Final[bool] = False
CHECKED: Final[bool] = False
POINTER_SIZE: Final[int] = 8

# An `int` everywhere but in a field or an extern's signature, where the name picks the machine type.
Int32 = int  # C's `int`; widened with its sign.
Word = int  # A pointer or a `size_t`; widened with zeros.
SignedWord = int  # An `ssize_t`; widened with its sign.

# A place in the source: (index into `source_files()`) << SITE_LINE_BITS | line.
Site = int
SITE_LINE_BITS: Final = 16
# As a parameter's default, this stands for the site of each call that leaves the argument out.
CALLER: Final[Site] = 0


class Array(Generic[T]):
    """Values of type T, side by side. A reference to one is the address of its first item."""


def extern(declaration: T) -> T:
    """Decorates the declaration of the C function with the same name."""
    return declaration


def address_of(reference: object) -> int:
    """The address of an object, a string or a container; 0 for None."""
    raise NotImplementedError


def object_at(kind: Callable[..., T], address: int) -> T:
    """The inverse of `address_of`. `kind` is written as a type: `object_at(Array[T], address)`."""
    raise NotImplementedError


def load_u8(address: int) -> int:
    raise NotImplementedError


def load_i32(address: int) -> int:
    raise NotImplementedError


def load_i64(address: int) -> int:
    raise NotImplementedError


def load_word(address: int) -> int:
    raise NotImplementedError


def store_u8(address: int, value: int) -> None:
    raise NotImplementedError


def store_i32(address: int, value: int) -> None:
    raise NotImplementedError


def store_i64(address: int, value: int) -> None:
    raise NotImplementedError


def store_word(address: int, value: int) -> None:
    raise NotImplementedError


def item_size(items: Array[T]) -> int:
    """The distance between two items, as a constant. Only the type of `items` matters."""
    raise NotImplementedError


def load_item(items: Array[T], index: int) -> T:
    raise NotImplementedError


def store_item(items: Array[T], index: int, value: T) -> None:
    raise NotImplementedError


def check_references(holder: int, value: object, site: Site) -> None:
    """Call `heap.check_store(holder, address, site)` for each reference in `value`; a tuple may have several."""
    raise NotImplementedError


def hash_of(value: object) -> int:
    """A number's or an enum's own value, `__hash__()` where the class has one, else the address.

    A tuple folds its members' hashes with `operations.combine_hashes`.
    """
    raise NotImplementedError


def less(left: T, right: T) -> bool:
    """`left < right`, which mypy does not accept on a bare type variable."""
    raise NotImplementedError


def float_bits(value: float) -> int:
    raise NotImplementedError


def float_from_bits(bits: int) -> float:
    raise NotImplementedError


def source_files() -> list[str]:
    """The names of the program's files, as a constant that a `Site` indexes."""
    raise NotImplementedError
