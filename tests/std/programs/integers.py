"""Arithmetic, parsing and formatting of `int`."""

from dice import Dice

from anycc.lib.std.digest import digest


def arithmetic(dice: Dice) -> None:
    a = dice.number(62)
    b = dice.number(62)
    small = dice.number(31)
    shift = dice.below(31)
    print(a + b, a - b, small * dice.number(31), a & b, a | b, a ^ b, ~a, -a, abs(a), a < b, a == b, min(a, b))
    print(a >> dice.below(80), small << shift, a.bit_length(), a.bit_count(), dice.number(5) ** dice.below(15))
    if b != 0:
        quotient, remainder = divmod(a, b)
        print(a // b, a % b, quotient, remainder, a // 8, a % 8, a // -7, a % -7)


def conversions(value: int) -> None:
    print(f"{value} {value:x} {value:#X} {value:o} {value:#b} {value:08x} {value:>12} {value:<7}| {value:*^25d}")
    print(f"{value:+} {value: d} {value:,} {value:_x} {value:012,} {value:#018x} {value:=+9}")
    print(int(str(value)), int(f"{value:x}", 16), int(f" {value:#_b}\n", 0), int(f"{value:#o}", 8), int(f"{value:+}"))
    data = value.to_bytes(9, "little", signed=True)
    print(data, value.to_bytes(8, "big", signed=True).hex(), int.from_bytes(data, "little", signed=True))
    print(digest(data), digest(data * 5))


def main() -> None:
    dice = Dice(1)
    largest = 9223372036854775807
    for value in [0, 1, -1, 255, 999, 1000, largest, -largest, -largest - 1]:
        conversions(value)
    for _ in range(300):
        arithmetic(dice)
        conversions(dice.number(64))
    print(int("zz", 36), int("0_0", 0), int("0x_ff", 16), int("0b1", 16), sum([1, 2, largest - 3]))


if __name__ == "__main__":
    main()
