"""`raise`, `try` and `with`, and every way out of them."""

from collections.abc import Callable
from typing import NoReturn


class Problem(Exception):
    def __init__(self, code: int) -> None:
        super().__init__(f"problem {code}")
        self.code = code


class Serious(Problem):
    pass


class Unrelated(Exception):
    pass


class Guard:
    def __init__(self, name: str) -> None:
        self.name = name

    def __enter__(self) -> str:
        print("enter", self.name)
        return self.name * 2

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        print("exit", self.name, error is None)


def fail(code: int) -> NoReturn:
    if code == 1:
        raise Problem(code)
    if code == 2:
        raise Serious(code)
    raise Unrelated("something else")


def attempt(code: int) -> int:
    if code != 0:
        fail(code)
    return 42


def handle(code: int) -> str:
    progress = 0
    try:
        progress = 1
        progress += attempt(code)
    except Serious as error:
        print("passing on", error, progress)
        raise
    except Problem as error:
        return f"handled {error.code} at {progress}"
    else:
        print("no exception")
    finally:
        print("finally", code)
    return f"finished {progress}"


def leave_loops() -> int:
    for step in range(5):
        try:
            with Guard(f"g{step}") as doubled:
                if step == 0:
                    continue
                if step == 2:
                    break
                print(doubled)
        finally:
            print("after", step)
    with Guard("outer"), Guard("inner"):
        return attempt(0)


def drop_exceptions() -> int:
    """A jump out of `finally` ends the exception, and the block has run once."""
    for step in range(4):
        try:
            fail(step)
        finally:
            with Guard(f"dropping {step}"):
                if step < 3:
                    continue  # noqa: B012
            return step  # noqa: B012
    return -1


def handle_while_leaving() -> None:
    try:
        with Guard("failing"):
            fail(1)
    finally:
        try:
            fail(3)
        except Unrelated as error:
            print("inside finally:", error)


def replace_exception() -> None:
    try:
        fail(3)
    except Unrelated:
        raise Serious(9) from None


def report(action: Callable[[], None]) -> None:
    try:
        action()
    except (Problem, Unrelated) as error:
        print("caught", error, isinstance(error, Serious))


def main() -> None:
    for code in range(4):
        try:
            print(handle(code))
        except (Serious, Unrelated) as error:
            print("outside:", error)
    print(leave_loops(), drop_exceptions())
    report(handle_while_leaving)
    report(replace_exception)
    report(lambda: print(sorted([0, 2, 0], key=attempt)))


if __name__ == "__main__":
    main()
