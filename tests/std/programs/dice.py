"""Seeded random values for the programs beside this file."""

from anycc.lib.std.intrinsics import unsigned_shr, wrap_add, wrap_mul


class Dice:
    def __init__(self, seed: int) -> None:
        self.state = seed

    def word(self) -> int:
        self.state = wrap_add(wrap_mul(self.state, 6364136223846793005), 1442695040888963407)
        return self.state ^ unsigned_shr(self.state, 33)

    def below(self, limit: int) -> int:
        return unsigned_shr(self.word(), 8) % limit

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def number(self, bits: int) -> int:
        """A signed number of any size up to `bits` bits."""
        return self.word() >> 64 - self.between(1, bits)

    def text(self, alphabet: str, longest: int) -> str:
        return "".join([alphabet[self.below(len(alphabet))] for _ in range(self.below(longest + 1))])
