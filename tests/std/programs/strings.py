"""The methods of `str`, on narrow and wide text."""

from dice import Dice


def search(dice: Dice, text: str, part: str) -> None:
    start = dice.between(-12, 12)
    stop = dice.between(-12, 12)
    print(text.find(part), text.find(part, start), text.find(part, start, stop), text.rfind(part, start, stop))
    print(text.count(part), text.count(part, start, stop), part in text, text.rfind(part))
    print(text.startswith(part), text.startswith(part, start), text.endswith(part))
    print([text[start:stop], text[start:], text[:stop], text[::-1], text[start:stop:2], text[start:stop:-3]])
    print(text[start:stop] == part, text < part, text >= part, text + part, part * dice.between(-1, 3))
    if -len(text) <= start < len(text):
        print(text[start], ord(text[start]), text[start] == "a", chr(ord(text[start])) == text[start])


def cut(dice: Dice, text: str, part: str) -> None:
    limit = dice.between(-1, 2)
    print([text.strip(), text.lstrip(part), text.rstrip(part), text.removeprefix(part), text.removesuffix(part)])
    print(text.split(), text.split(None, limit), text.splitlines(), text.isspace())
    print([text.replace(part, "<>"), text.replace(part, "", limit), part.join([text, part, ""])])
    print([text.ljust(8), text.rjust(8, "."), text.zfill(8), f"{text:>9}|{text:€^7}|{text:.2}|{part}"])
    if part:
        print(text.split(part), text.split(part, limit), text.rsplit(part, limit))
        before, middle, after = text.partition(part)
        print([before, middle, after])
        before, middle, after = text.rpartition(part)
        print([before, middle, after])


def every_latin1_character() -> None:
    for code in range(256):
        letter = chr(code)
        print(repr(letter), letter.isalpha(), letter.isdigit(), letter.isalnum(), letter.isspace(), letter.isascii())
        print(letter.isupper(), letter.islower(), letter.upper().encode(), letter.lower().encode("latin-1"))


def main() -> None:
    dice = Dice(3)
    for alphabet in ["ab", "ab \n\r", "a-'\"\\é", "aé€😀 "]:
        for _ in range(120):
            text = dice.text(alphabet, 10)
            part = dice.text(alphabet, 2)
            search(dice, text, part)
            cut(dice, text, part)
            print(text.encode(), text.encode().decode() == text, [ord(letter) for letter in text])
    every_latin1_character()


if __name__ == "__main__":
    main()
