"""`#embed` and `__has_embed`.  [C23 6.10.4]"""

from __future__ import annotations

from typing import Final

from anycc.c.pp import limits
from anycc.c.pp.context import Context
from anycc.c.pp.headers import HeaderName, read_header_name
from anycc.c.pp.kinds import Kind
from anycc.c.pp.macros import closing_parenthesis
from anycc.c.pp.words import COMMA_WORD, SPACING, pack_token

_NOT_FOUND: Final = 0
_FOUND: Final = 1
_EMPTY: Final = 2
_PARAMETERS: Final = ["limit", "prefix", "suffix", "if_empty"]


def without_underscores(name: str) -> str:
    return name[2:-2] if len(name) > 4 and name.startswith("__") and name.endswith("__") else name


class _Request:
    """A resource's name and parameters: `"logo.png" limit(4) suffix(, 0)`."""

    def __init__(self, context: Context, name: HeaderName, line: list[int]) -> None:
        self.parameters: dict[str, list[int]] = {}
        self.unknown = -1  # The index of the first parameter that is not understood.
        self._context = context
        self._name = name
        self._end_token = line[-1]
        index = name.end
        while index < len(line) - 1 and self.unknown < 0:
            parameter = without_underscores(context.text(line[index]))
            close = closing_parenthesis(context.words, line, index + 1)
            if parameter in _PARAMETERS and parameter not in self.parameters and close >= 0:
                self.parameters[parameter] = line[index + 2 : close]
                index = close + 1
            else:
                self.unknown = index

    def data(self) -> bytes | None:
        context = self._context
        resource = context.headers.find_resource(self._name, context.files[-1].header)
        if resource is None:
            return None
        data = context.headers.read(resource, self._name.location)
        if "limit" not in self.parameters:
            return data
        limit = context.evaluator.evaluate(self.parameters["limit"] + [self._end_token])
        if limit < 0:
            context.diagnostics.error(self._name.location, "the limit of an #embed cannot be negative")
        return data[: max(limit, 0)]

    def emit(self, parameter: str) -> None:
        if parameter in self.parameters:
            self._context.expander.output.extend(self.parameters[parameter])


def has_embed(context: Context, line: list[int]) -> int:
    name = read_header_name(line, context.words, context.diagnostics)
    if name is None:
        return _NOT_FOUND
    request = _Request(context, name, line)
    data = request.data() if request.unknown < 0 else None
    return _NOT_FOUND if data is None else _FOUND if len(data) > 0 else _EMPTY


def embed(context: Context, line: list[int]) -> None:
    """Append the resource's bytes to the output, as a list of numbers."""
    name = read_header_name(line, context.words, context.diagnostics)
    if name is None:
        return
    request = _Request(context, name, line)
    if request.unknown >= 0:
        token = line[request.unknown]
        context.error(token, f"unknown, repeated or malformed #embed parameter '{context.text(token)}'")
        return
    data = request.data()
    if data is None:
        context.diagnostics.fatal(name.location, f"{name.text}: No such file or directory")
    if len(data) > limits.EMBED_BYTES:
        context.diagnostics.fatal(name.location, f"cannot embed more than {limits.EMBED_BYTES} bytes")
    if len(data) == 0:
        request.emit("if_empty")
        return
    output = context.expander.output
    numbers = [pack_token(context.words.intern(str(byte), Kind.NUMBER).index, name.location, 0) for byte in range(256)]
    comma = pack_token(COMMA_WORD, name.location, 0)
    start = len(output)
    request.emit("prefix")
    for byte in data:
        output.append(numbers[byte])
        output.append(comma)
    output.pop()
    request.emit("suffix")
    output[start] |= SPACING
