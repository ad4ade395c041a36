"""The one spelling of each node, and the batches in which triples leave the readers."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from suchlike.extraction.segments import TRIPLES
from suchlike.extraction.text import without_surrogates

if TYPE_CHECKING:
    import rdflib

Row: TypeAlias = tuple[str, str, str, str | None]
"""A triple in the columns of `TRIPLES`."""

BATCH_ROWS = 1 << 16
NOT_IN_IRI = r'\x00-\x20<>"{}|^`\\'
OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
YAGO = "http://yago-knowledge.org/resource/"

_NOT_IN_IRI = re.compile(f"[{NOT_IN_IRI}]")
_NOT_IN_YAGO_NAME = re.compile(f"[{NOT_IN_IRI}?#]|%(?![0-9A-F]{{2}})")
_ABSOLUTE = re.compile(r"[a-z][a-z0-9+.-]*://|urn:|mailto:")
_YAGO_LANGUAGES = {
    "ara": "ar", "deu": "de", "eng": "en", "fas": "fa", "fra": "fr",
    "ita": "it", "nld": "nl", "pol": "pl", "ron": "ro", "spa": "es",
}  # fmt: skip


def iri(text: str) -> str:
    """Percent-encodes what an IRI may not hold, so that a careless dump joins a careful one."""
    return _NOT_IN_IRI.sub(_percent_encoded, text)


def yago_iri(text: str) -> str:
    """YAGO writes bare page titles between brackets, where `?`, `%` and `Mission:` are not syntax."""
    if _ABSOLUTE.match(text) and not text.startswith(YAGO):
        return iri(text)
    return YAGO + _NOT_IN_YAGO_NAME.sub(_percent_encoded, text.removeprefix(YAGO))


def language(tag: str | None) -> str:
    """In lower case. YAGO 3 has three-letter codes for languages that everyone else tags with two."""
    tag = (tag or "").lower()
    return _YAGO_LANGUAGES.get(tag, tag)


def batches(rows: Iterable[Row], origin: str) -> Iterator[pa.RecordBatch]:
    rows = iter(rows)
    while some := list(islice(rows, BATCH_ROWS)):
        yield with_own_blank_nodes(batch_of(some), origin)


def batch_of(rows: list[Row]) -> pa.RecordBatch:
    return pa.RecordBatch.from_struct_array(pa.array(rows, pa.struct(TRIPLES)))


def with_own_blank_nodes(batch: pa.RecordBatch, origin: str) -> pa.RecordBatch:
    """Labels mean nothing outside their file, and one archive may hold many files."""
    prefix = f"_:{xxhash.xxh64_hexdigest(origin.encode())}-"
    subjects, predicates, objects, languages = batch.columns

    def relabelled(column: pa.Array, is_blank: pa.Array) -> pa.Array:
        if not is_blank.true_count:
            return column
        labels = pc.binary_replace_slice(column.filter(is_blank), 0, len("_:"), prefix)
        return pc.replace_with_mask(column, is_blank, labels)

    subjects = relabelled(subjects, pc.starts_with(subjects, "_:"))
    objects = relabelled(objects, pc.and_(pc.starts_with(objects, "_:"), languages.is_null()))
    return pa.record_batch([subjects, predicates, objects, languages], schema=TRIPLES)


def _percent_encoded(character: re.Match[str]) -> str:
    return f"%{ord(character[0]):02X}"


def read_rdflib(graph: "rdflib.Graph") -> Iterator[pa.RecordBatch]:
    """The triples of a graph, or of all the graphs of a dataset, in sorted order."""
    import rdflib

    def text(term: rdflib.term.Node) -> str:
        spelling = without_surrogates(str(term))
        if isinstance(term, rdflib.BNode):
            return f"_:{spelling}"
        return spelling if isinstance(term, rdflib.Literal) else iri(spelling)

    # A graph gives its triples in an order that changes from one run to the next.
    rows = [
        (
            text(subject),
            text(predicate),
            text(target),
            language(target.language) if isinstance(target, rdflib.Literal) else None,
        )
        for subject, predicate, target, *_ in graph
    ]
    rows.sort(key=lambda row: (*row[:3], row[3] is None, row[3]))
    return batches(rows, "")
