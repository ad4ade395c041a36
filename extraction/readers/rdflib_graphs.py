"""A graph that is already in memory as an `rdflib.Graph`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa
    import rdflib


def read_rdflib(graph: "rdflib.Graph") -> "Iterator[pa.RecordBatch]":
    """The triples of a graph, or of all the graphs of a dataset, in sorted order."""
    import rdflib

    from suchlike.extraction.readers import terms
    from suchlike.extraction.text import without_surrogates

    def text(term: rdflib.term.Node) -> str:
        spelling = without_surrogates(str(term))
        if isinstance(term, rdflib.BNode):
            return f"_:{spelling}"
        return spelling if isinstance(term, rdflib.Literal) else terms.iri(spelling)

    # A graph gives its triples in an order that changes from one run to the next.
    rows = [
        (
            text(subject),
            text(predicate),
            text(target),
            terms.language(target.language) if isinstance(target, rdflib.Literal) else None,
        )
        for subject, predicate, target, *_ in graph
    ]
    rows.sort(key=lambda row: (*row[:3], row[3] is None, row[3]))
    return terms.batches(rows, "")
