"""The XML file from which editors show a library's comments."""

from typing import Final

from anycc.backend.cil.encoding import code_points

_ESCAPES: Final = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def _escaped(text: str) -> str:
    """Plain ASCII, whatever encoding the source had. XML cannot hold control characters."""
    parts: list[str] = []
    for point in code_points(text):
        if 32 <= point < 127 or point == 10:
            parts.append(_ESCAPES.get(chr(point), chr(point)))
        else:
            is_allowed = 127 <= point < 0xD800 or 0xE000 <= point < 0xFFFE or 0x10000 <= point <= 0x10FFFF
            parts.append(f"&#{point};" if is_allowed else " ")
    return "".join(parts)


class Documentation:
    def __init__(self, assembly: str) -> None:
        self.api_class = ""
        self._assembly = assembly
        self._members: list[str] = []

    def add(self, kind: str, name: str, comment: str) -> None:
        if comment:
            summary = "".join([f"<para>{_escaped(paragraph)}</para>" for paragraph in comment.split("\n\n")])
            self._members.append(f'<member name="{kind}:{_escaped(name)}"><summary>{summary}</summary></member>\n')

    def add_method(self, name: str, parameters: list[str], comment: str) -> None:
        self.add("M", f"{self.api_class}.{name}" + (f"({','.join(parameters)})" if parameters else ""), comment)

    def finish(self) -> bytes:
        """Nothing if there are no comments."""
        if not self._members:
            return b""
        head = (
            f'<?xml version="1.0"?>\n<doc>\n<assembly><name>{_escaped(self._assembly)}</name></assembly>\n<members>\n'
        )
        return (head + "".join(self._members) + "</members>\n</doc>\n").encode("latin-1")
