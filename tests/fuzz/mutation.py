"""Ways to damage a source text or a binary file a little."""

import re

TOKEN = re.compile(rb"""\s*(?:\w+|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[-+*/<>=!&|^%.:#]{1,3}|\S)|\s+""")
EDGES = [0, 1, 2, 3, 7, 8, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 65535, 65536]
EDGES += [(1 << bits) + step for bits in (28, 31, 32, 62, 63, 64) for step in (-1, 0)]
EDGE_NUMBERS = [b"%s%d" % (sign, edge) for edge in EDGES for sign in (b"", b"-")] + [b"1e999", b"0.5", b"1e-400"]


def tokens_of(text):
    """Each token carries the white space before it, so joining them gives the text again."""
    return TOKEN.findall(text)


def kind_of(token):
    first = token.lstrip()[:1]
    return "number" if first.isdigit() else "word" if first.isalpha() or first == b"_" else "other"


def respelled(token, spelling):
    return token[: len(token) - len(token.lstrip())] + spelling.lstrip()


def swap_like_for_like(random, tokens, donor):
    """The result usually still parses, so it reaches the stages behind the parser."""
    at = random.randrange(len(tokens))
    kind = kind_of(tokens[at])
    source = random.choice([tokens[max(0, at - 60) : at + 60], tokens, donor])
    alike = [token for token in random.choices(source, k=12) if kind_of(token) == kind]
    choices = EDGE_NUMBERS if kind == "number" else alike or donor
    tokens[at] = respelled(tokens[at], random.choice(choices))


def bracketed_span(random, tokens):
    """What stands between some opening bracket and its partner."""
    start = random.randrange(len(tokens))
    while start < len(tokens) and tokens[start].strip() not in (b"(", b"[", b"{"):
        start += 1
    depth = 0
    for end in range(start, len(tokens)):
        spelling = tokens[end].strip()
        depth += (spelling in (b"(", b"[", b"{")) - (spelling in (b")", b"]", b"}"))
        if depth == 0:
            return slice(start + 1, end)
    return short_span(random, tokens)


def short_span(random, tokens):
    start = random.randrange(len(tokens))
    return slice(start, start + random.choice([0, 1, 1, 2, 3, 8]))


def graft(random, tokens, donor):
    source = random.choice([tokens, tokens, donor])
    spans = [bracketed_span, bracketed_span, short_span]
    tokens[random.choice(spans)(random, tokens)] = source[random.choice(spans)(random, source)]


def delete(random, tokens, donor):
    del tokens[random.choice([bracketed_span, short_span])(random, tokens)]


def repeat(random, tokens, donor):
    span = short_span(random, tokens)
    tokens[span] *= random.choice([2, 2, 2, 3, 40, 2000])


def move_lines(random, tokens, donor):
    lines = b"".join(tokens).splitlines(keepends=True) or [b""]
    source = random.choice([lines, lines, b"".join(donor).splitlines(keepends=True)])
    at, start = random.randrange(len(lines)), random.randrange(len(source))
    lines[at : at + random.choice([0, 0, 1, 2])] = source[start : start + random.choice([0, 1, 1, 2, 5])]
    tokens[:] = tokens_of(b"".join(lines))


def corrupt(random, tokens, donor):
    at = random.randrange(len(tokens))
    if random.random() < 0.2:
        del tokens[at:]
    else:
        tokens[at] = mutate_bytes(random, tokens[at], b"\\\n\r\0\xff\"'")


TEXT_MUTATIONS = {swap_like_for_like: 10, graft: 6, move_lines: 4, delete: 2, repeat: 1, corrupt: 1}


def mutate_text(random, text, other):
    tokens, donor = tokens_of(text), tokens_of(other) or [b" "]
    for mutation in random.choices(list(TEXT_MUTATIONS), TEXT_MUTATIONS.values(), k=random.choice([1, 1, 2, 3, 8])):
        if tokens:
            mutation(random, tokens, donor)
    return b"".join(tokens)


def leb128(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + leb128(value >> 7)


def mutate_bytes(random, data, other):
    """Most changes keep the length, since any other shifts every field that follows."""
    data = bytearray(data)
    for _ in range(random.choice([1, 1, 1, 2, 4])):
        if not data:
            break
        at, start = random.randrange(len(data)), random.randrange(len(other))
        match random.randrange(10):
            case 0 | 1 | 2:
                data[at] ^= 1 << random.randrange(8)
            case 3 | 4:
                data[at] = (data[at] + random.choice([-2, -1, 1, 2])) % 256
            case 5:
                data[at] = random.choice(other)
            case 6 | 7:
                data[at : at + 1] = leb128(random.choice(EDGES))
            case 8:
                number = leb128(random.choice(EDGES))
                data[at : at + len(number)] = number
            case _:
                data[at : at + random.randrange(4)] = other[start : start + random.randrange(4)]
    return bytes(data)
