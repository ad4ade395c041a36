"""The libraries to train on: the real pages and graphs, whole and with parts taken away."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike import Library
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.extraction.index.graph import build_graph_layer
from suchlike.extraction.index.statistics import build_statistics
from suchlike.extraction.segments import read_triples
from suchlike.store.index import load_layer
from suchlike.store.manifest import SEGMENTS, read_manifest

SOURCES = {
    "wikipedia": "pages/wikipedia",
    "yago": "graphs/yago.nt",
    "dbpedia": "graphs/dbpedia.nt",
    "freebase": "graphs/freebase.nt",
}


class World:
    def __init__(self, data: Path, work: Path, name: str) -> None:
        self.library = Library(work / name)
        self.library.add(data / SOURCES[name])
        manifest = read_manifest(self.library.path)
        self.segments = [self.library.path / SEGMENTS / segment.id for segment in manifest.segments]
        index = manifest.index
        self._layers = [load_layer(self.library.path, layer.id) for layer in index.lists + index.graph]

    def lists(self, segments: list[Path] | None = None) -> ListGraph:
        """With only the pages of `segments`, if given. Ids are the same either way."""
        return ListGraph(self._layers, build_statistics(self._layers, segments or self.segments))

    def graph(self, removed: float = 0, seed: int = 0) -> KnowledgeGraph:
        """Without a share of the facts and types. Labels and the taxonomy stay."""
        if not removed:
            return KnowledgeGraph(self._layers)
        chance = np.random.default_rng(seed)

        def thinned() -> Iterator[pa.RecordBatch]:
            for batch in read_triples(self.segments):
                taxonomy = pc.ends_with(batch["predicate"].cast(pa.string()), "subClassOf")
                stays = pc.or_(batch["language"].is_valid(), taxonomy).to_numpy(zero_copy_only=False)
                yield batch.filter(stays | (chance.random(len(batch)) >= removed))

        return KnowledgeGraph([build_graph_layer(thinned(), [], ["en"])])
