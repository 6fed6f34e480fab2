"""Goes wrong in the way that its argument names. A comment gives the message for each line that traps."""

from dataclasses import dataclass

from anycc.lib.std import system
from anycc.lib.std.regions import region, region_of


@dataclass(eq=False)
class Holder:
    text: str = ""


class Unexpected(Exception):
    pass


class Early:
    def __init__(self, fault: str) -> None:
        self.same: Early = self
        self.shown = fault == "early" and self.same.show()
        self.size = 1

    def show(self) -> bool:
        return self.size > 0  # early: the field 'size' has not been assigned


class Sometimes:
    def __init__(self, present: bool) -> None:
        if present:
            self.name = "name"


class Base:
    def __init__(self) -> None:
        self.count = 1


class Forgetful(Base):
    def __init__(self) -> None:
        self.other = 2


def unassigned(fault: str, zero: int) -> None:
    def late() -> int:
        return last  # closure: 'last' has not been assigned

    if zero:
        word = "word"
    for index in range(zero):
        print(index)
    if fault == "branch":
        print(word)  # branch: 'word' has not been assigned
    elif fault == "loop":
        print(index)  # loop: 'index' has not been assigned
    elif fault == "closure":
        print(late())
    elif fault == "sometimes":
        print(Sometimes(False).name)  # sometimes: the field 'name' has not been assigned
    elif fault == "forgetful":
        print(Forgetful().count)  # forgetful: the field 'count' has not been assigned
    last = Early(fault).size


def arithmetic(fault: str, zero: int) -> None:
    largest = 9223372036854775807 + zero
    if fault == "add":
        print(largest + 1)  # add: integer overflow
    elif fault == "multiply":
        print(largest // 2 * 3)  # multiply: integer overflow
    elif fault == "shift":
        print(zero + 1 << 63)  # shift: integer overflow
    elif fault == "negate":
        print(-(-largest - 1))  # negate: integer overflow
    elif fault == "quotient":
        print((-largest - 1) // (zero - 1))  # quotient: integer overflow
    elif fault == "power":
        print((zero + 2) ** 63)  # power: integer overflow
    elif fault == "parse":
        print(int("9223372036854775808"))  # parse: integer overflow
    elif fault == "digits":
        print(int("1__0"))  # digits: not an integer: '1__0'
    elif fault == "divide":
        print(1 % zero)  # divide: division by zero


def containers(fault: str, zero: int) -> None:
    numbers = [1, 2]
    if fault == "high":
        print(numbers[zero + 2])  # high: index out of range
    elif fault == "low":
        numbers[zero - 3] = 0  # low: index out of range
    elif fault == "text":
        print(fault[4])  # text: index out of range
    elif fault == "pop":
        print(numbers[:zero].pop())  # pop: index out of range
    elif fault == "key":
        print({"a": 1}[fault])  # key: key not found
    elif fault == "grow":
        table = {1: 1}
        for key in table:  # grow: the container changed size during the loop
            table[key + 1] = 1
    elif fault == "byte":
        bytearray().append(zero + 256)  # byte: a byte must be in range(0, 256)
    elif fault == "decode":
        print(b"\xff".decode())  # decode: the bytes are not valid UTF-8


def escapes(fault: str) -> None:
    holder = Holder()
    pairs: list[tuple[int, str]] = []
    table: dict[str, int] = {}
    with region():
        inner = fault * 2
        if fault == "field":
            holder.text = inner  # field: a reference would outlive its region
        elif fault == "large":
            holder.text = inner * 10_000  # large: a reference would outlive its region
        elif fault == "tuple":
            pairs.append((1, inner))  # tuple: a reference would outlive its region
        elif fault == "copy":
            words = [inner]
            with region_of(table):
                print(words.copy())  # copy: a reference would outlive its region
        elif fault == "visit":
            with region_of(table):
                table[inner] = 1  # visit: a reference would outlive its region


def main() -> None:
    fault = system.arguments()[1]
    zero = len(system.arguments()) - 2
    print("before")
    arithmetic(fault, zero)
    containers(fault, zero)
    escapes(fault)
    unassigned(fault, zero)
    assert fault != "assert", "as asked"  # assert: assertion failed: as asked
    if fault == "raise":
        raise Unexpected("on purpose")
    if fault == "memory":
        print(len([zero] * (1 << 40)))
    if fault == "report":
        system.set_trap_report("tool: internal error: ", "Please report it.")
        print(1 // zero)


if __name__ == "__main__":
    main()
