"""Mutations that keep Python's syntax, as the dialect's front end stops at its first error."""

import ast
import functools
import itertools
import textwrap
import warnings

from tests.fuzz.mutation import mutate_text

NEAR = 25


@functools.lru_cache(maxsize=1000)
def spans_in(text):
    """Of the expressions and of the statements, in order: start, end and indentation."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [], []
    starts = [0, 0, *itertools.accumulate(map(len, text.splitlines(keepends=True)))]
    return [
        sorted(
            (starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset, node.col_offset)
            for node in nodes
            if isinstance(node, kind)
        )
        for kind in (ast.expr, ast.stmt)
    ]


def reindented(statement, old, new):
    lines = textwrap.dedent(" " * old + statement.decode("latin-1"))
    return textwrap.indent(lines, " " * new).lstrip().encode("latin-1")


def mutate_python(random, text, other):
    is_statement = random.random() < 0.4
    spans = spans_in(text)[is_statement]
    if not spans or random.random() < 0.2:
        return mutate_text(random, text, other)
    at = random.randrange(len(spans))
    start, end, indentation = spans[at]
    near = (text, spans[max(0, at - NEAR) : at + NEAR])
    source, choices = random.choice([near, near, near, (text, spans), (other, spans_in(other)[is_statement])])
    if not choices:
        return mutate_text(random, text, other)
    first, last, column = random.choice(choices)
    piece = source[first:last]
    if is_statement:
        piece = reindented(piece, column, indentation)
        piece += random.choice([b"", b"\n" + b" " * indentation + text[start:end]])
    return text[:start] + piece + text[end:]
