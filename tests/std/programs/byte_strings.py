"""`bytes` and `bytearray`."""

from dice import Dice


def immutable(dice: Dice, data: bytes, part: bytes) -> None:
    start = dice.between(-9, 9)
    stop = dice.between(-9, 9)
    print(data, data[start:stop], data[::-2], data + part, part * 2, data == part, data < part, part in data)
    print(data.find(part, start), data.rfind(part), data.count(part), data.startswith(part), data.endswith(part))
    print(data.replace(part, b"."), data.strip(), data.rstrip(part), part.join([data, data]), data.split(b"a"))
    print(data.hex(), 97 in data, [byte for byte in data], data.decode("latin-1").encode("latin-1"))
    print([ord(letter) for letter in data.decode("utf-8", "replace")])


def mutate(dice: Dice, buffer: bytearray, part: bytes) -> None:
    start = dice.between(-20, 20)
    stop = dice.between(-20, 20)
    choice = dice.below(9)
    if choice == 0:
        buffer.append(dice.below(256))
    elif choice == 1:
        buffer.extend(part)
    elif choice == 2:
        buffer += part * 3
    elif choice == 3:
        buffer[start:stop] = part
    elif choice == 4:
        del buffer[start:stop]
    elif choice == 5:
        buffer.insert(start, 7)
    elif choice == 6:
        buffer.reverse()
    elif choice == 7 and buffer:
        buffer[-1] = buffer[0]
        print(buffer.pop(dice.below(len(buffer))))
    else:
        print(bytes(buffer[start:stop]), buffer.endswith(part), 7 in buffer)
    print(bytes(buffer))


def main() -> None:
    dice = Dice(4)
    buffer = bytearray(3)
    for _ in range(400):
        alphabet = "aa \0\x80\xa0\xc3\xe0\xed\xf0\x90"
        part = dice.text(alphabet, 2).encode("latin-1")
        immutable(dice, dice.text(alphabet, 8).encode("latin-1"), part)
        mutate(dice, buffer, part)
    long = bytes([dice.below(256) for _ in range(300)])
    print([long.find(bytes([value]), value % 11, 300 - value % 7) for value in range(256)])
    print(bytes(4), bytes([1, 2, 255]), bytes(bytearray(b"ab")))


if __name__ == "__main__":
    main()
