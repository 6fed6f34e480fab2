"""Shrink a faulty input for as long as it shows the same fault."""

import time

from tests.fuzz.mutation import tokens_of


def without_needless(pieces, still_fails, deadline):
    size = max(1, len(pieces) // 2)
    while size:
        end = len(pieces)
        while end > 0 and time.monotonic() < deadline:
            shorter = pieces[: max(0, end - size)] + pieces[end:]
            if still_fails(b"".join(shorter)):
                pieces = shorter
                end -= size
            else:
                end -= size if size > 4 else 1
        size = size // 2 if size > 4 else size - 1
    return b"".join(pieces)


def reduce_text(text, still_fails, seconds):
    deadline = time.monotonic() + seconds
    while True:
        shorter = without_needless(text.splitlines(keepends=True), still_fails, deadline)
        shorter = without_needless(tokens_of(shorter), still_fails, deadline)
        if shorter == text:
            return text
        text = shorter
