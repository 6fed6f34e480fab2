"""Natural numbers of any size, with just the operations that reading a decimal fraction needs."""

from __future__ import annotations

from typing import Final

from anycc.lib.std.intrinsics import leading_zeros

_LIMB_BITS: Final = 30
_LIMB_MASK: Final = (1 << _LIMB_BITS) - 1


class Natural:
    """Every operation changes the number in place. Factors and addends are below 2**30."""

    def __init__(self, value: int) -> None:
        self._limbs: list[int] = [value] if value != 0 else []

    def bit_length(self) -> int:
        limbs = self._limbs
        return (len(limbs) - 1) * _LIMB_BITS + 64 - leading_zeros(limbs[-1]) if limbs else 0

    def multiply_add(self, factor: int, addend: int) -> None:
        limbs = self._limbs
        carry = addend
        for index in range(len(limbs)):
            carry += limbs[index] * factor
            limbs[index] = carry & _LIMB_MASK
            carry >>= _LIMB_BITS
        if carry != 0:
            limbs.append(carry)

    def multiply_by_power(self, base: int, exponent: int) -> None:
        factor = 1
        for _ in range(exponent):
            if factor * base > _LIMB_MASK:
                self.multiply_add(factor, 0)
                factor = 1
            factor *= base
        self.multiply_add(factor, 0)

    def reduce(self, divisor: Natural) -> int:
        """Become the remainder of a division by `divisor`, and return the quotient, which must be below 2**62."""
        # Each step divides the leading bits alone, erring low, and so removes some 28 bits of the quotient.
        dropped = max(divisor.bit_length() - _LIMB_BITS, 0)
        rounded_up = divisor._leading(dropped) + (1 if dropped > 0 else 0)
        quotient = 0
        while not self._is_less(divisor):
            offset = max(self.bit_length() - divisor.bit_length(), 0) // _LIMB_BITS
            step = self._leading(dropped + offset * _LIMB_BITS) // rounded_up
            if step == 0 and offset > 0:
                offset -= 1
                step = self._leading(dropped + offset * _LIMB_BITS) // rounded_up
            step = max(step, 1)
            self._subtract_multiple(divisor, step, offset)
            quotient += step << offset * _LIMB_BITS
        return quotient

    def _leading(self, dropped: int) -> int:
        """The number without its lowest `dropped` bits. What is left must fit an `int`."""
        lowest, shift = divmod(dropped, _LIMB_BITS)
        value = 0
        for index in reversed(range(lowest + 1, len(self._limbs))):
            value = value << _LIMB_BITS | self._limbs[index]
        return value << (_LIMB_BITS - shift) | self._limbs[lowest] >> shift

    def _is_less(self, other: Natural) -> bool:
        if len(self._limbs) != len(other._limbs):
            return len(self._limbs) < len(other._limbs)
        for index in reversed(range(len(self._limbs))):
            if self._limbs[index] != other._limbs[index]:
                return self._limbs[index] < other._limbs[index]
        return False

    def _subtract_multiple(self, other: Natural, factor: int, offset: int) -> None:
        limbs = self._limbs
        borrow = 0
        for index in range(offset, len(limbs)):
            borrow += limbs[index]
            if index - offset < len(other._limbs):
                borrow -= other._limbs[index - offset] * factor
            limbs[index] = borrow & _LIMB_MASK
            borrow >>= _LIMB_BITS
        while limbs and limbs[-1] == 0:
            limbs.pop()
