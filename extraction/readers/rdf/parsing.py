"""From pyoxigraph's parsers to rows of triples."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote

import pyarrow as pa
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from suchlike.extraction.inputs import NotReadableError, ReadError
from suchlike.extraction.limits import LINE_BYTES, megabytes
from suchlike.extraction.readers.failures import detail
from suchlike.extraction.readers.rdf import terms
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.streams import stream_of

NO_TRIPLES = "It holds no triples; check that it is the whole file."
ABOUT_TRIPLES = "statements about other triples (RDF-star)"
DEEP_TRIPLE_TERMS = re.compile(rb"\)>>(?:(?:\s|#.{0,200}\n)*+\)>>){64}")
"""pyoxigraph handles nested triple terms by recursion, and dies with the process when the stack ends."""

_RANDOM_LABEL = re.compile(r"[0-9a-f]{24,32}")
_NUMBERED_LABELS = 1 << 20
_NO_BASE = "file://document/"


def read_document(
    source: InputFile, chunks: Iterable[bytes], syntax: RdfFormat, has_lines: bool = True
) -> Iterator[pa.RecordBatch]:
    """A file in a syntax that gives no safe place to resume after an error."""
    batches = terms.batches(_rows(source, chunks, syntax), source.origin)
    try:
        if (first := next(batches, None)) is None:
            raise NotReadableError(NO_TRIPLES)
        yield first
        yield from batches
    except MemoryError as error:
        raise ReadError(
            f"A term in it is longer than {megabytes(LINE_BYTES)}; remove that triple."
        ) from error
    except SyntaxError as error:
        place = f"Line {error.lineno}" if error.lineno and has_lines else "It"
        cause = detail(re.sub(r"^Parser error .*?: ", "", error.msg))
        raise ReadError(f"{place} is not valid {syntax.name} ({cause}); mend it.") from error


def row_of(quad: Quad, iri: Callable[[str], str], label: Callable[[str], str] = str) -> terms.Row | None:
    """None for a statement about a triple. The name of the graph is dropped."""
    subject, target = quad.subject, quad.object
    start = iri(subject.value) if isinstance(subject, NamedNode) else "_:" + label(subject.value)  # type: ignore[union-attr]
    predicate = iri(quad.predicate.value)
    if isinstance(target, NamedNode):
        return start, predicate, iri(target.value), None
    if isinstance(target, Literal):
        return start, predicate, target.value, terms.language(target.language)
    if isinstance(target, BlankNode):
        return start, predicate, "_:" + label(target.value), None
    return None


def _rows(source: InputFile, chunks: Iterable[bytes], syntax: RdfFormat) -> Iterator[terms.Row]:
    numbers: dict[str, int] = {}

    def repeatable(label: str) -> str:
        # The parser labels anonymous nodes at random. Past the cap, bounded memory matters more.
        if len(numbers) < _NUMBERED_LABELS and _RANDOM_LABEL.fullmatch(label):
            numbers.setdefault(label, len(numbers))
        return f"-{numbers[label]}" if label in numbers else label

    def as_written(text: str) -> str:
        """With no base declared, `<#x>` belongs to this file, and `<x>` is a bare name, as in a table."""
        is_bare = text.startswith(_NO_BASE) and not text.startswith(base + "#")
        return _closed_iri(text[len(_NO_BASE) :] if is_bare else text)

    base = _NO_BASE + quote(source.stem + source.suffix)
    parser = parse(stream_of(chunks), syntax, base_iri=base, lenient=True)
    spell = None
    for quad in parser:
        spell = spell or (terms.yago_iri if parser.base_iri == terms.YAGO else as_written)
        if row := row_of(quad, spell, repeatable):
            yield row
        else:
            source.skips.add(ABOUT_TRIPLES, source.origin)


def _closed_iri(text: str) -> str:
    # The lenient parser reads on to the next `>`, which swallows whatever lies between.
    if "<" in text and ("\n" in text or " <" in text):
        raise SyntaxError(f"no > closes <{text.split()[0]}")
    return terms.iri(text)
