"""The two ways of working out a digest agree."""

from hypothesis import given
from hypothesis import strategies as st

from anycc.lib.std.digest import digest, digest_by_words


@given(st.binary(max_size=100) | st.integers(0, 40).map(lambda count: b"\xff" * count))
def test_big_division_agrees_with_word_steps(data):
    assert 0 <= digest(data) == digest_by_words(data) < 1 << 63


def test_small_changes_give_other_digests():
    variants = {bytes(count) for count in range(40)} | {(1 << bit).to_bytes(32, "little") for bit in range(256)}
    assert len({digest(data) for data in variants}) == len(variants)
