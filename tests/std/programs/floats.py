"""Printing, parsing and dividing `float`."""

from dice import Dice


def show(value: float) -> None:
    print(value, float(str(value)), f"{value:e} {value:g} {value:.0f} {value:+012.3f} {value:.3} {value:,.2f}")
    print(f"{value:.17g} {value:.0e} {value:>10.1%}")


def main() -> None:
    dice = Dice(2)
    for text in ["0", "-0.0", "5e-324", "1.7976931348623157e308", "1e16", "1E23", ".5", "2.5", "1_0.", "inf", "nan"]:
        show(float(text))
    show(float("5.684341886080802e-14"))  # A power of two, whose neighbour below is nearer than the one above.
    for _ in range(150):
        show(float(f"{dice.number(64)}e{dice.between(-330, 280)}"))
        value = dice.number(40) / (dice.below(1000) + 1)
        divisor = dice.number(12) + 0.25
        show(value)
        print(int(value), value // divisor, value % divisor, value < divisor)


if __name__ == "__main__":
    main()
