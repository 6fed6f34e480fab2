"""What lives in an outer region survives the inner ones, whose memory is used again and again."""

from dice import Dice

from anycc.lib.std.regions import copy_text, region, region_of


class Refusal(Exception):
    def __init__(self, reasons: list[str]) -> None:
        super().__init__("refused")
        self.reasons = reasons


def litter(dice: Dice) -> int:
    with region():
        words = ["x" * dice.below(3000) for _ in range(dice.below(100))]
        numbers = list(range(dice.below(5000)))
        return len(words) + len(numbers)


def refuse(dice: Dice, depth: int) -> None:
    with region():
        reasons = [f"reason {depth} {index}" for index in range(1500)]
        litter(dice)
        if depth == 0:
            raise Refusal(reasons)
        refuse(dice, depth - 1)


def main() -> None:
    dice = Dice(7)
    numbers: list[int] = []
    names: dict[str, list[int]] = {}
    data = bytearray()
    for step in range(400):
        with region():
            name = f"name {dice.below(50)}"
            numbers.extend([litter(dice)] * 10)
            data += name.encode() * 10
            with region_of(names):
                names.setdefault(copy_text(name), []).append(step + litter(dice))
            litter(dice)
    for depth in range(3):
        with region():
            try:
                refuse(dice, depth)
            except Refusal as refusal:
                litter(dice)
                print(refusal, refusal.reasons[::400])
    print(names, numbers[::100], len(data), bytes(data[-30:]))


if __name__ == "__main__":
    main()
