"""Running the preprocessor in this process, and gcc's beside it."""

import re
import subprocess
import sys

from anycc.c.pp.kinds import Kind
from anycc.c.pp.options import PreprocessorOptions
from anycc.c.pp.output import preprocessed_text
from anycc.c.pp.preprocessor import Preprocessor
from anycc.source.diagnostics import Diagnostics, FatalError
from anycc.source.warning_options import DiagnosticOptions
from anycc.target.data_model import LP64

sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))

_TOKEN = re.compile(
    r"""(?:u8|[LuU])?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\.?\d(?:[eEpP][+-]|[\w.]|'\w)*|[\w$]+"""
    r"""|\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||\#\#|[-+*/%&|^<>=!]=|\S"""
)


def split(text):
    return _TOKEN.findall(text)


def opened(source, path="main.c", model=LP64, warnings=(), **options):
    settings = DiagnosticOptions()
    for warning in warnings:
        settings.apply_warning_option(warning)
    diagnostics = Diagnostics(settings)
    preprocessor = Preprocessor(
        PreprocessorOptions(**options), model, diagnostics, "packed".__eq__, "__builtin_expect".__eq__
    )
    preprocessor.open(path, source.encode() if isinstance(source, str) else source)
    return preprocessor


def messages_of(preprocessor):
    return preprocessor.context.diagnostics.output.decode("latin-1")


def text_of(source, line_markers=False, **options):
    preprocessor = opened(source, **options)
    text = preprocessed_text(preprocessor, line_markers).decode("latin-1")
    assert messages_of(preprocessor) == ""
    return text


def expand(source, **options):
    return " ".join(split(text_of(source, **options)))


def pull_all(preprocessor):
    tokens = []
    while (token := preprocessor.next()).kind is not Kind.END:
        tokens.append(token)
    return tokens


def messages(source, **options):
    """The diagnostics of reading `source` as the parser would."""
    preprocessor = opened(source, **options)
    try:
        pull_all(preprocessor)
    except FatalError:
        assert "fatal error" in messages_of(preprocessor)
    return messages_of(preprocessor)


def gcc_text(source, *flags):
    command = ["gcc", "-E", "-P", "-w", *flags, "-x", "c", "-"]
    return subprocess.run(command, input=source.encode(), capture_output=True, check=True).stdout.decode("latin-1")
