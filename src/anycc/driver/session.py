"""What every stage of one compiler run shares."""

from collections.abc import Callable

from anycc.driver.options import Options
from anycc.lib.std import system
from anycc.source.diagnostics import Diagnostics, FatalError


class Session:
    def __init__(self, options: Options, library: str) -> None:
        self.options = options
        self.library = library  # The lib directory.
        self.diagnostics = Diagnostics(options.diagnostics)
        self._stage_started = system.clock_nanoseconds()

    def workers(self) -> int:
        return self.options.workers or system.core_count()

    def for_each_variant(self, job: Callable[[int, Diagnostics], None]) -> None:
        """Do a job once for each of the target's data models, and take in what it reports."""
        variants = [Diagnostics(self.options.diagnostics) for _ in self.options.target.translations()]
        for index, diagnostics in enumerate(variants):
            try:
                job(index, diagnostics)
            except FatalError:
                pass  # There are too many errors, which ends the stage.
        merged = merge_variants(variants)
        self.diagnostics.absorb(merged.take_output(), merged.error_count, merged.warning_count)

    def end_stage(self, name: str) -> None:
        """Print the stage's diagnostics, and go no further if one was an error."""
        system.write_stderr(self.diagnostics.take_output())
        if self.options.timings:
            now = system.clock_nanoseconds()
            tenths = (now - self._stage_started) // 100_000
            say(f"anycc: {tenths // 10:>7}.{tenths % 10} ms  {name}")
            self._stage_started = now
        if self.diagnostics.error_count:
            raise FatalError()


def merge_variants(variants: list[Diagnostics]) -> Diagnostics:
    """The reports of a job that ran once for each data model, each report once."""
    if len(variants) == 1:
        return variants[0]
    merged = Diagnostics(variants[0].options)
    merged.absorb_variants(variants[0], "32-bit pointers", variants[1], "64-bit pointers")
    return merged


def say(line: str) -> None:
    """Write a line to the standard error stream."""
    system.write_stderr(f"{line}\n".encode("latin-1"))
