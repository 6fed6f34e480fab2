"""Turn source files into object files or preprocessed text, each in a region of its own and on any core."""

from __future__ import annotations

from dataclasses import dataclass

from anycc.driver.front_ends import Source, Variant
from anycc.driver.options import Input, Options, Stage
from anycc.driver.session import Session, merge_variants
from anycc.ir.object_file import write_object
from anycc.lib.std import system
from anycc.lib.std.regions import region
from anycc.support.binary import Reader, write_bytes, write_text, write_unsigned


@dataclass(eq=False)
class Translation:
    """What became of one source."""

    succeeded: bool
    files_read: list[str]
    product: bytes  # An object file, or what the preprocessor wrote.


def read_source(entry: Input) -> Source:
    if entry.path == "-":
        return Source(entry.kind, "<stdin>", system.read_stdin())
    return Source(entry.kind, entry.path, system.read_file(entry.path))


def translate_all(session: Session, sources: list[Source]) -> list[Translation]:
    """The translations, and their diagnostics too, come in the order of the sources whoever finishes first."""
    order = sorted(list(range(len(sources))), key=lambda index: -len(sources[index].text))
    replies = system.parallel_map(len(order), lambda turn: _translate(session, sources[order[turn]]), session.workers())
    turn_of = {index: turn for turn, index in enumerate(order)}
    translations: list[Translation] = []
    for index in range(len(sources)):
        reply = Reader(replies[turn_of[index]])
        errors = reply.unsigned()
        warnings = reply.unsigned()
        session.diagnostics.absorb(reply.blob(), errors, warnings)
        files_read = [reply.text() for _ in range(reply.unsigned())]
        translations.append(Translation(errors == 0, files_read, reply.data[reply.at :]))
    return translations


def _translate(session: Session, source: Source) -> bytes:
    """The reply that `translate_all` reads: only bytes leave the region, or a worker process."""
    options = session.options
    reply = bytearray()
    with region():
        variants = [Variant(source, options, target) for target in options.target.translations()]
        for variant in variants:
            variant.translate(session.library)
        diagnostics = merge_variants([variant.diagnostics for variant in variants])
        write_unsigned(reply, diagnostics.error_count)
        write_unsigned(reply, diagnostics.warning_count)
        write_bytes(reply, diagnostics.take_output())
        files_read = {path: True for variant in variants for path in variant.files_read}
        write_unsigned(reply, len(files_read))
        for path in files_read:
            write_text(reply, path)
        if diagnostics.error_count == 0:
            _write_product(reply, options, variants)
    return bytes(reply)


def _write_product(reply: bytearray, options: Options, variants: list[Variant]) -> None:
    if options.stage >= Stage.COMPILE:
        write_object(reply, options.target.name(), [variant.module for variant in variants])
    elif variants[0].text == variants[-1].text:
        reply.extend(variants[0].text)
    else:
        # Under `dynamic` the text holds both translations, so that it compiles to what the source does.
        for part in [b"#if __SIZEOF_POINTER__ == 4\n", variants[0].text, b"#else\n", variants[1].text, b"#endif\n"]:
            reply.extend(part)
