import hashlib
import random

from anycc.support.hashes import sha256_hex


def test_sha256_at_every_length_around_the_padding():
    for length in range(200):
        data = random.Random(length).randbytes(length)
        assert sha256_hex(data) == hashlib.sha256(data).hexdigest()
