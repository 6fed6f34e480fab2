"""Collecting an initialiser's values into an object's `Contents`. Later values override earlier ones."""

from typing import Final

from anycc.c.limits import MAX_IMAGE_SIZE
from anycc.c.sema import operators
from anycc.c.sema.constants import constant_contents, static_address, stored_value
from anycc.c.sema.context import Context
from anycc.c.sema.conversions import is_lvalue
from anycc.c.sema.folding import constant_truth, is_constant, make_binary, make_conversion, make_unary
from anycc.c.sema.images import reserve, write_bit_field, write_constant, write_integer
from anycc.c.tree import (
    Binary,
    CompoundLiteral,
    Conditional,
    Constant,
    Contents,
    Convert,
    Expr,
    Logical,
    Not,
    Reinterpret,
    Store,
    StringLiteral,
    Unary,
)
from anycc.c.types.model import UNKNOWN, Field, Type, array_of

SMALL_OBJECT_SIZE: Final = 64
"""An automatic object up to this size is set by stores alone, so that the optimiser can split it."""

_FOLDING_DEPTH: Final = 1000


class ContentsBuilder:
    def __init__(self, cx: Context, type: Type, is_static: bool) -> None:
        self.cx = cx
        self.is_static = is_static
        self.uses_image = is_static or type.size == UNKNOWN or type.size > SMALL_OBJECT_SIZE
        self.image = bytearray()
        self.stores: list[Store] = []
        self.addresses: dict[int, Store] = {}  # A static object's stores, by offset.
        self.end = 0  # Of all that has been set.
        self.stores_end = 0

    def finish(self, size: int) -> Contents:
        if self.is_static:
            self.stores = [self.addresses[offset] for offset in sorted(list(self.addresses.keys()))]
        self.cx.image_bytes += len(self.image)
        return Contents(max(size, self.end), self.image, self.stores)

    def put(self, offset: int, value: Expr, bit_field: Field | None) -> None:
        """`value` has the type of the part that it sets. A string is no longer than its array."""
        if value.type.is_error:
            return
        size = value.type.size if bit_field is None else (bit_field.bit + bit_field.width + 7) // 8
        self.end = max(self.end, offset + size)
        if self.is_static:
            self._put_static(offset, size, value, bit_field)
        elif not (self.uses_image and offset >= self.stores_end and self._write(offset, value, bit_field)):
            self.stores.append(Store(offset, value, bit_field))
            self.stores_end = max(self.stores_end, offset + size)

    def room_for_integers(self, offset: int, size: int) -> int:
        """How many may go to `put_integers`."""
        if not self.uses_image or offset < self.stores_end:
            return 0
        return (MAX_IMAGE_SIZE - self.cx.image_bytes - offset) // size

    def put_integers(self, offset: int, size: int, values: list[int]) -> None:
        for value in values:
            write_integer(self.cx.types, self.image, offset, size, value)
            offset += size
        self.end = max(self.end, offset)

    def clear(self, offset: int, size: int) -> None:
        """Forget what was put in a part that is about to be initialised again."""
        if offset >= self.end or size <= 0:
            return
        for index in range(offset, min(offset + size, len(self.image))):
            self.image[index] = 0
        if self.is_static:
            self._drop_addresses(offset, size)
        elif offset < self.stores_end:
            zeros = StringLiteral(array_of(self.cx.types.char, size), 0, b"")
            self.stores.append(Store(offset, zeros, None))

    def _write(self, offset: int, value: Expr, bit_field: Field | None) -> bool:
        """Put the value in the image, if it is one that an image can hold."""
        if not is_constant(value) and not isinstance(value, StringLiteral):
            return False
        if self.cx.image_bytes + offset > MAX_IMAGE_SIZE:
            self.cx.diagnostics.fatal(value.location, f"initializers reach over more than {MAX_IMAGE_SIZE} bytes")
        if isinstance(value, StringLiteral):
            self.clear(offset, value.type.size)
            self._write_bytes(offset, value.data)
        elif bit_field is not None and isinstance(value, Constant):
            write_bit_field(self.cx.types, self.image, offset, bit_field, value.value)
        else:
            write_constant(self.cx.types, self.image, offset, value)
        return True

    def _write_bytes(self, offset: int, data: bytes) -> None:
        reserve(self.image, offset)
        overlap = min(len(data), len(self.image) - offset)
        for index in range(overlap):
            self.image[offset + index] = data[index]
        self.image.extend(data[overlap:])

    def _drop_addresses(self, offset: int, size: int) -> None:
        for place in range(offset - self.cx.types.void_pointer.size + 1, min(offset + size, self.stores_end)):
            if place in self.addresses:
                del self.addresses[place]

    def _put_static(self, offset: int, size: int, value: Expr, bit_field: Field | None) -> None:
        if offset < self.stores_end:
            self._drop_addresses(offset, size)
        if self._write(offset, value, bit_field):
            return
        value = _read_constants(self.cx, value, _FOLDING_DEPTH)
        if self._write(offset, value, bit_field):
            return
        address = static_address(self.cx, value) if bit_field is None and value.type.is_scalar else None
        if address is not None:
            self.clear(offset, min(size, len(self.image) - offset))
            self.addresses[offset] = Store(offset, address, None)
            self.stores_end = max(self.stores_end, offset + size)
        elif not self._put_copy(offset, value):
            self.cx.reject(value, "initializer element is not a compile-time constant")

    def _put_copy(self, offset: int, value: Expr) -> bool:
        """GNU C lets a compound literal or a const variable give a static object its value."""
        while not value.type.is_scalar and (isinstance(value, Convert) or isinstance(value, Reinterpret)):
            value = value.operand
        if isinstance(value, CompoundLiteral) and value.variable.value is not None:
            self.put(offset, value.variable.value, None)
            return True
        contents = constant_contents(value)
        if contents is None:
            return False
        self.clear(offset, value.type.size)
        self._write_bytes(offset, bytes(contents.image[: value.type.size]))
        for store in contents.stores:
            if store.offset < value.type.size:
                self.put(offset + store.offset, store.value, store.bit_field)
        return True


def _read_constants(cx: Context, value: Expr, depth: int) -> Expr:
    """Fold again, now reading elements of string literals and of const objects, as gcc does here."""
    if depth == 0:
        return value
    if isinstance(value, Convert) and value.type.is_scalar:
        return make_conversion(cx, _read_constants(cx, value.operand, depth - 1), value.type, value.location)
    if isinstance(value, Unary):
        return make_unary(cx, value.location, value.operator, _read_constants(cx, value.operand, depth - 1))
    if isinstance(value, Binary):
        left = _read_constants(cx, value.left, depth - 1)
        return make_binary(
            cx, value.type, value.location, value.operator, left, _read_constants(cx, value.right, depth - 1)
        )
    if isinstance(value, Not):
        return operators.logical_not(cx, _read_constants(cx, value.operand, depth - 1), value.location)
    if isinstance(value, Conditional):
        test = _read_constants(cx, value.test, depth - 1)
        chosen = value.then if is_constant(test) and constant_truth(cx, test) else value.otherwise
        return _read_constants(cx, chosen, depth - 1) if is_constant(test) else value
    if isinstance(value, Logical):
        result = _read_constants(cx, value.operands[0], depth - 1)
        for operand in value.operands[1:]:
            result = operators.logical(
                cx, value.is_and, result, _read_constants(cx, operand, depth - 1), value.location
            )
        return result
    return stored_value(cx, value) if is_lvalue(value) else value
