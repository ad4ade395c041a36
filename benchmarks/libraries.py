"""The libraries that the benchmarks ask, built from their data."""

from functools import cache
from pathlib import Path

from suchlike import Library
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph


@cache
def library_of(data: Path, work: Path, *sources: str) -> Library:
    """Of some paths under `data`. It is kept in `work`, so a later run reads only what has changed."""
    library = Library(work / "+".join(Path(source).name for source in sources))
    library.add([data / source for source in sources])
    return library


def load_graph(triples: Path) -> KnowledgeGraph:
    """The arrays stay mapped after their temporary library is gone."""
    library = Library.temporary()
    library.add(triples)
    graph = library.indexed().graph
    assert graph is not None
    return graph
