"""Errors, warnings and notes, in gcc's shape.

Reports are rendered at once into `output`, a bytearray, so any region may report. The driver prints it.
"""

from __future__ import annotations

from typing import Final, NoReturn

from anycc.lib.std.regions import region
from anycc.source.excerpt import excerpt
from anycc.source.source_map import FIRST_MACRO_LOCATION, NO_LOCATION, SourceFile, SourceMap
from anycc.source.warning_options import DiagnosticOptions, Severity, parent_group

_LABELS: Final = ["", "note", "warning", "error", "fatal error"]
_COLOURS: Final = ["", "01;36", "01;35", "01;31", "01;31"]
_BOLD: Final = "01"
_BACKTRACE_LIMIT: Final = 10
_MOST_WARNINGS: Final = 10_000
_MOST_ERRORS: Final = 10_000


class FatalError(Exception):
    """The compile cannot go on. The reason is already in the diagnostics."""


class Diagnostics:
    """`first` and `last`, where given, are the locations of the first and last token to underline."""

    def __init__(self, options: DiagnosticOptions) -> None:
        self.options = options
        self.sources = SourceMap()
        self.error_count = 0
        self.warning_count = 0
        self.output = bytearray()
        self._report_starts: list[int] = []
        self._last_was_shown = True
        self._last_include_site = NO_LOCATION
        self._override_names: list[str] = []
        self._override_severities: list[Severity] = []
        self._override_locations: list[int] = []
        self._override_previous: list[int] = []
        self._pushed_overrides: list[int] = []

    def error(self, location: int, text: str, first: int = NO_LOCATION, last: int = NO_LOCATION) -> None:
        self._begin(Severity.ERROR)
        self._render(Severity.ERROR, location, text, first, last)

    def warning(self, name: str, location: int, text: str, first: int = NO_LOCATION, last: int = NO_LOCATION) -> None:
        """`name` is the warning's option without `-W`, or "" if it has none."""
        severity = self._severity(name, location)
        self._last_was_shown = False
        if severity is not Severity.IGNORED and (name == "cpp" or not self.sources.in_system_header(location)):
            if severity is not Severity.WARNING or self.warning_count < _MOST_WARNINGS:
                self._begin(severity)
                self._render(severity, location, text + self._option_tag(name, severity), first, last)
                if severity is Severity.WARNING and self.warning_count == _MOST_WARNINGS:
                    self.note_at("", 0, 0, f"that makes {_MOST_WARNINGS} warnings; no more are shown")

    def note(self, location: int, text: str, first: int = NO_LOCATION, last: int = NO_LOCATION) -> None:
        """Add to the last report. The note of a warning that was not shown is not shown either."""
        if self._last_was_shown:
            self._render(Severity.NOTE, location, text, first, last)

    def fatal(self, location: int, text: str) -> NoReturn:
        self._begin(Severity.FATAL)
        self._render(Severity.FATAL, location, text, NO_LOCATION, NO_LOCATION)
        raise FatalError()

    def error_at(self, path: str, line: int, column: int, text: str) -> None:
        """Report without the source at hand. The line and column may be 0, and the path ""."""
        self._begin(Severity.ERROR)
        self._headline(Severity.ERROR, path, line, column, text)

    def warning_at(self, name: str, path: str, line: int, column: int, text: str) -> None:
        severity = self.options.severity(name)
        self._last_was_shown = False
        if severity is not Severity.IGNORED:
            self._begin(severity)
            self._headline(severity, path, line, column, text + self._option_tag(name, severity))

    def note_at(self, path: str, line: int, column: int, text: str) -> None:
        if self._last_was_shown:
            self._headline(Severity.NOTE, path, line, column, text)

    def is_enabled(self, name: str) -> bool:
        """Might this warning be shown? Ask before doing costly work for it."""
        return self.options.severity(name) is not Severity.IGNORED or name in self._override_names

    def override(self, name: str, severity: Severity, location: int) -> None:
        """Obey `#pragma GCC diagnostic` from `location` on. `name` must live as long as this object."""
        self._add_override(name, severity, location, len(self._override_names) - 1)

    def push_overrides(self) -> None:
        self._pushed_overrides.append(len(self._override_names) - 1)

    def pop_overrides(self, location: int) -> None:
        self._add_override(
            "", Severity.IGNORED, location, self._pushed_overrides.pop() if self._pushed_overrides else -1
        )

    def reports(self) -> list[bytes]:
        """The output cut into reports, each with its notes."""
        starts = self._report_starts
        ends = starts[1:] + [len(self.output)]
        return [bytes(self.output[starts[index] : ends[index]]) for index in range(len(starts))]

    def take_output(self) -> bytes:
        """Hand over what has been rendered and forget it. The counts stay."""
        text = bytes(self.output)
        self.output.clear()
        self._report_starts.clear()
        return text

    def absorb(self, output: bytes, error_count: int, warning_count: int) -> None:
        """Take in the results of another `Diagnostics`, such as one in a worker process."""
        self._report_starts.append(len(self.output))
        self.output.extend(output)
        self.error_count += error_count
        self.warning_count += warning_count

    def absorb_variants(self, one: Diagnostics, one_name: str, other: Diagnostics, other_name: str) -> None:
        """Take in two translations of one file: a shared report once, any other with a note that names its variant."""
        first_reports = one.reports()
        second_reports = other.reports()
        in_first = set(first_reports)
        in_second = set(second_reports)
        for report in first_reports:
            self.absorb(report, 0, 0)
            if report not in in_second:
                self._headline(Severity.NOTE, "", 0, 0, f"this holds only for {one_name}")
        for report in second_reports:
            if report not in in_first:
                self.absorb(report, 0, 0)
                self._headline(Severity.NOTE, "", 0, 0, f"this holds only for {other_name}")
        self.error_count += max(one.error_count, other.error_count)
        self.warning_count += max(one.warning_count, other.warning_count)

    def _add_override(self, name: str, severity: Severity, location: int, previous: int) -> None:
        self._override_names.append(name)
        self._override_severities.append(severity)
        self._override_locations.append(self.sources.file_location(location))
        self._override_previous.append(previous)

    def _severity(self, name: str, location: int) -> Severity:
        if name and self._override_names and location != NO_LOCATION and not self.options.suppress_warnings:
            location = self.sources.file_location(location)
            index = len(self._override_names) - 1
            while index >= 0 and self.sources.precedes(location, self._override_locations[index]):
                index -= 1
            while index >= 0:
                group = name
                while group:
                    if group == self._override_names[index]:
                        return self._override_severities[index]
                    group = parent_group(group)
                index = self._override_previous[index]
        return self.options.severity(name)

    def _begin(self, severity: Severity) -> None:
        limit = min(self.options.error_limit or _MOST_ERRORS, _MOST_ERRORS)
        self._report_starts.append(len(self.output))
        self._last_was_shown = True
        if limit <= self.error_count:
            self._headline(Severity.FATAL, "", 0, 0, f"too many errors; stopping now [-fmax-errors={limit}]")
            raise FatalError()
        if severity is Severity.WARNING:
            self.warning_count += 1
        else:
            self.error_count += 1

    def _option_tag(self, name: str, severity: Severity) -> str:
        if severity is Severity.ERROR:
            return f" [-Werror={name}]" if name else " [-Werror]"
        return f" [-W{name}]" if name else ""

    def _render(self, severity: Severity, location: int, text: str, first: int, last: int) -> None:
        """Report at the place in the user's file, then walk into the macros that lead to the token."""
        if location == NO_LOCATION:
            self._headline(severity, "", 0, 0, text)
            return
        sources = self.sources
        site = sources.file_location(location)
        self._include_backtrace(sources.file_at(site))
        self._located(severity, site, text, sources.file_location(first), sources.file_location(last))
        chain: list[int] = []
        while location >= FIRST_MACRO_LOCATION and severity is not Severity.NOTE:
            chain.append(location)
            location = sources.expansion(location)[2]
        for depth, link in enumerate(reversed(chain)):
            if depth < _BACKTRACE_LIMIT - 1 or depth == len(chain) - 1:
                name, spelled, _ = sources.expansion(link)
                self._located(Severity.NOTE, spelled, f"expanded from macro '{name}'", NO_LOCATION, NO_LOCATION)

    def _include_backtrace(self, file: SourceFile) -> None:
        site = file.included_from
        if site == self._last_include_site:
            return
        self._last_include_site = site
        lead = "In file included from"
        depth = 0
        while site != NO_LOCATION:
            path, line, _ = self.sources.position(site)
            site = self.sources.file_at(site).included_from
            if depth < _BACKTRACE_LIMIT - 1 or site == NO_LOCATION:
                place = self._paint(_BOLD, f"{path}:{line}")
                self._write(f"{lead} {place}{':' if site == NO_LOCATION else ','}\n")
                lead = "                 from"
            depth += 1

    def _located(self, severity: Severity, location: int, text: str, first: int, last: int) -> None:
        with region():
            file = self.sources.file_at(location)
            caret = location - file.base
            path, line, column = file.position(caret)
            self._headline(severity, path, line, column, text)
            start = first - file.base if file.base <= first <= location else caret
            end = last - file.base if location <= last < file.base + len(file.text) else caret
            shown, marks = excerpt(file, caret, start, end)
            number = f"{line:>5}"
            self._write(f"{number} | {shown}\n{' ' * len(number)} | {self._paint(_COLOURS[severity], marks)}\n")

    def _headline(self, severity: Severity, path: str, line: int, column: int, text: str) -> None:
        place = path or "anycc"
        if line > 0:
            place = f"{place}:{line}:{column}" if column > 0 else f"{place}:{line}"
        label = self._paint(_COLOURS[severity], _LABELS[severity] + ":")
        self._write(f"{self._paint(_BOLD, _printable(place) + ':')} {label} {_printable(text)}\n")

    def _paint(self, colour: str, text: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[m" if self.options.colour else text

    def _write(self, text: str) -> None:
        self.output.extend(text.encode("latin-1"))


def _is_control(character: str) -> bool:
    return (ord(character) < 32 and character not in "\n\t") or ord(character) == 127


def _printable(text: str) -> str:
    """Messages quote users' text, which must not drive their terminal."""
    if not any(_is_control(character) for character in text):
        return text
    return "".join([f"\\x{ord(character):02x}" if _is_control(character) else character for character in text])
