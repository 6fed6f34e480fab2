"""`dict` and `set`, through long runs of random changes."""

from typing import Final

from dice import Dice

SQUARES: Final = {f"n{number}": number * number for number in range(50)}
VOWELS: Final = {"a", "e", "i"}


class Node:
    def __init__(self, number: int) -> None:
        self.number = number


def mutate(dice: Dice, table: dict[str, int]) -> None:
    key = dice.text("ab€", 3)
    value = dice.below(100)
    choice = dice.below(100)
    if choice < 40:
        table[key] = value
    elif choice < 50:
        print(table.setdefault(key, value))
    elif choice < 70:
        print(table.pop(key, -1))
    elif choice < 80 and key in table:
        table[key] += 1
        print(table[key])
        del table[key]
    elif choice < 85 and table:
        key, value = table.popitem()
        print(key, value)
    elif choice == 85:
        table.clear()
    elif choice < 90:
        other = table.copy()
        other.update({key: value})
        print(other == table, list(other), list(other.values()))
    print(table, len(table), table.get(key) is None, table.get(key, 0))


def sets(dice: Dice) -> None:
    left = {dice.below(12) for _ in range(dice.below(12))}
    right = {dice.below(12) for _ in range(dice.below(12))}
    left.discard(3)
    right.add(5)
    for result in [left | right, left & right, left - right]:
        print(len(result), [number for number in range(12) if number in result])
    print(left == right, left.issubset(right), left.isdisjoint(right), left <= right, left > right)


def large(dice: Dice) -> None:
    nodes = [Node(number) for number in range(3000)]
    by_identity: dict[Node, int] = {}
    by_pair: dict[tuple[int, str], Node] = {}
    for step in range(30_000):
        node = nodes[dice.below(len(nodes))]
        pair = (node.number << 32, "xy"[step & 1])
        if node in by_identity:
            del by_identity[node]
            by_pair.pop(pair, None)
        else:
            by_identity[node] = step
            by_pair[pair] = node
    print([node.number + step for node, step in by_identity.items()][::50])
    print([node.number for node in by_pair.values()][::50])


def main() -> None:
    dice = Dice(6)
    table: dict[str, int] = {}
    for _ in range(1500):
        mutate(dice, table)
    for _ in range(100):
        sets(dice)
    large(dice)
    print([SQUARES.get(f"n{number}", -1) for number in range(45, 55)], [letter in VOWELS for letter in "abe"])


if __name__ == "__main__":
    main()
