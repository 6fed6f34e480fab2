"""Running the other programs that the seed's commands need."""

from anycc.driver.errors import DriverError
from anycc.lib.std import system


def output_of(words: list[str]) -> str:
    """What a program prints. It must succeed."""
    status, output = system.capture(words)
    if status != 0:
        raise DriverError(f"this failed with status {status}: {' '.join(words)}")
    return output.decode("latin-1")


def in_folder(folder: str, words: list[str]) -> list[str]:
    """The command that runs `words` with another current directory."""
    return ["sh", "-c", 'cd "$0" && exec "$@"', folder] + words


def git(checkout: str, words: list[str]) -> str:
    return output_of(["git", "-C", checkout] + words)


def tell(line: str) -> None:
    system.write_stdout(f"{line}\n".encode("latin-1"))
