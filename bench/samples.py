"""Input files for the workloads. Each function gives the same bytes for the same size."""

import math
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


def yaml_documents(megabytes):
    """The examples that come with libyaml, over and over."""
    examples = sorted((PROJECTS["yaml"].tree / "examples").glob("*.yaml"))
    texts = (path.read_bytes() for path in examples)
    stream = b"".join(b"---\n" + text.removeprefix(b"---\n") + b"\n" for text in texts if b"%" not in text)
    return stream * (int(megabytes * MEGABYTE) // len(stream) + 1)


def clauses(size):
    """Random 3-SAT with just too many clauses to satisfy. Twenty more variables about double its cost."""
    variables = int(310 + 20 * math.log2(size / 100))
    chance = random.Random(1)
    count = int(variables * 4.8)
    rows = [[chance.choice((-1, 1)) * name for name in chance.sample(range(1, variables + 1), 3)] for _ in range(count)]
    return "".join([f"p cnf {variables} {count}\n", *(f"{a} {b} {c} 0\n" for a, b, c in rows)]).encode()
