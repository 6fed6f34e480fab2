"""Input files for the workloads. Each function gives the same bytes for the same size."""

import random
import re

from tests.harness.corpus import PROJECTS

MEGABYTE = 1_000_000


def mixed_files(megabytes):
    """Real data: SQLite's sources, scripts and test databases, repeated if need be."""
    tree = PROJECTS["sqlite"].tree
    files = [path for folder in ("src", "test", "ext") for path in sorted((tree / folder).rglob("*"))]
    data = b"".join(path.read_bytes()[:200_000] for path in files if path.is_file())
    size = int(megabytes * MEGABYTE)
    return (data * (size // len(data) + 1))[:size]


def xml_document(megabytes):
    """bzip2's manual, which is DocBook, over and over. The last tag is missing, so that a parser says where it is."""
    manual = (PROJECTS["bzip2"].tree / "manual.xml").read_bytes()
    chapters = manual[manual.index(b"<chapter") : manual.rindex(b"</book>")]
    chapters = re.sub(rb"&(?!(lt|gt|amp);)", b"&amp;", chapters)
    chapters = re.sub(rb"<(?![a-z/!])", b"&lt;", chapters)
    return b"<book>" + chapters * (int(megabytes * MEGABYTE) // len(chapters) + 1)


def clauses(size):
    """Random 3-SAT with just too many clauses to satisfy. Its cost grows steeply with its size."""
    variables = int(150 + size)
    chance = random.Random(1)
    count = int(variables * 4.8)
    rows = [[chance.choice((-1, 1)) * name for name in chance.sample(range(1, variables + 1), 3)] for _ in range(count)]
    return "".join([f"p cnf {variables} {count}\n", *(f"{a} {b} {c} 0\n" for a, b, c in rows)]).encode()
