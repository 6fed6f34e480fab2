"""The intrinsics that the runtime is written over. The dialect's front end knows each by name.

None of them runs under CPython, which has built-in types of its own, and none checks anything.
docs/dialect-runtime.md has the whole contract.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, Generic, TypeVar, overload

from anycc.lib.builtin import ExternOptions

T = TypeVar("T")

# The front end gives these their real values, and folds branches on them.
COMPILED: Final[bool] = False
CHECKED: Final[bool] = False
POINTER_SIZE: Final[int] = 8

# Each is an `int`, but as a field, as a pointer's item or in an extern's signature it has a machine type.
Byte = int  # Widened with zeros.
Int32 = int  # Widened with its sign.
Word = int  # A `size_t`, widened with zeros.
SignedWord = int  # An `ssize_t`, widened with its sign.

# A place in the source: (index into `source_files()`) << SITE_LINE_BITS | line.
Site = int
SITE_LINE_BITS: Final = 20
# As a parameter's default, this stands for the site of each call that leaves the argument out.
CALLER: Final[Site] = 0


class Pointer(Generic[T]):
    """The address of values of type T that lie side by side. Indexes and offsets count items."""

    def __getitem__(self, index: int) -> T:
        raise NotImplementedError

    def __setitem__(self, index: int, value: T) -> None:
        raise NotImplementedError

    def __add__(self, offset: int) -> Pointer[T]:
        raise NotImplementedError


@overload
def extern(argument: ExternOptions) -> Callable[[T], T]: ...
@overload
def extern(argument: T) -> T: ...
def extern(argument: object) -> object:
    """Decorates the declaration of a foreign function. `@extern` is short for `@extern(ExternOptions())`."""
    return argument if callable(argument) else extern


def reinterpret(kind: Callable[..., T], reference: object) -> T:
    """A pointer, an object or None as another such type, written out: `reinterpret(Pointer[T], None)`."""
    raise NotImplementedError


def address_of(reference: object) -> int:
    """The address in a pointer or a reference; 0 for None."""
    raise NotImplementedError


def pointer_at(address: int) -> Pointer[Byte]:
    """The inverse of `address_of`."""
    raise NotImplementedError


def item_size(items: Pointer[T]) -> int:
    """The distance between two items in bytes, as a constant. Only the type of `items` matters."""
    raise NotImplementedError


def copy_items(destination: Pointer[T], source: Pointer[T], count: int) -> None:
    """`memmove`: the two may overlap."""
    raise NotImplementedError


def fill_bytes(destination: Pointer[Byte], value: int, count: int) -> None:
    """`memset`."""
    raise NotImplementedError


def check_references(holder: object, value: object, site: Site) -> None:
    """Call `heap.check_store(holder, reference, site)` for each reference in `value`; a tuple may have several."""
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
