"""`list`, through a long run of random changes."""

from dice import Dice


def mutate(dice: Dice, items: list[int]) -> None:
    start = dice.between(-30, 30)
    stop = dice.between(-30, 30)
    value = dice.below(10)
    choice = dice.below(11)
    if choice < 2:
        items.append(value)
    elif choice == 2:
        items.insert(start, value)
    elif choice == 3:
        items.extend([value, start, stop] if len(items) > 10 else items)
    elif choice == 4:
        items[start:stop] = [value] * dice.between(-1, 5)
    elif choice == 5:
        del items[start : start + 2]
    elif choice == 6:
        items.reverse()
    elif choice == 7 and value in items:
        print(items.index(value), items.count(value))
        items.remove(value)
    elif choice == 8 and -len(items) <= start < len(items):
        items[start] += 1
        print(items.pop(start), items[-1:])
    elif choice == 9 and items:
        print(min(items), max(items), sum(items), max(items, key=lambda item: item % 3), items.pop())
    else:
        print(items[start:stop], items[start:stop:-2], items[::3], items[:2] * 2 + items[-2:])
        print(items[:start] == items[:stop], items[start:] < items[stop:])
    print(items)


def sorting(dice: Dice, count: int) -> None:
    numbers = [dice.below(50) for _ in range(count)]
    words = [dice.text("abc", 3) for _ in range(count)]
    pairs = [(number % 4, word) for number, word in zip(numbers, words, strict=True)]
    print(sorted(numbers), sorted(words, reverse=True), [f"{number}{word}" for number, word in sorted(pairs)])
    numbers.sort(key=lambda number: number % 5)
    words.sort(key=lambda word: len(word), reverse=True)  # noqa: PLW0108
    print(numbers, words)


def large(dice: Dice) -> None:
    """Several lists grow side by side, out of their chunks and into blocks."""
    lists: list[list[int]] = [[] for _ in range(5)]
    for value in range(60_000):
        lists[dice.below(5)].append(value * 7919 % 10007)
    for items in lists:
        items.sort()
        print(len(items), sum(items), items[::997])


def main() -> None:
    dice = Dice(5)
    items: list[int] = []
    for _ in range(1500):
        mutate(dice, items)
    for count in range(40):
        sorting(dice, count)
    large(dice)


if __name__ == "__main__":
    main()
