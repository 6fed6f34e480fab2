"""A program in the Python dialect: `python primes.py` and `anycc run primes.py` print the same."""


def primes_below(limit: int) -> list[int]:
    composite = bytearray(limit)
    found: list[int] = []
    for number in range(2, limit):
        if not composite[number]:
            found.append(number)
            for multiple in range(number * number, limit, number):
                composite[multiple] = 1
    return found


def main() -> None:
    primes = primes_below(10_000_000)
    print(f"There are {len(primes)} primes below ten million, and the last is {primes[-1]}.")


main()
