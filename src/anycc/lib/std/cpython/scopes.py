"""Regions under CPython, whose own collector does the work."""

from contextlib import nullcontext
from typing import Final

_NOTHING: Final = nullcontext()


def region() -> nullcontext[None]:
    return _NOTHING


def region_of(older: object) -> nullcontext[None]:
    return _NOTHING


def copy_text(text: str) -> str:
    return text
