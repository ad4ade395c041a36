"""The libraries to train on: real pages and graphs, whole and with parts taken away."""

import subprocess
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike import Library
from suchlike.evaluation import GoldClass
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.names import name_keys
from suchlike.extraction.index.graph import build_graph_layer
from suchlike.extraction.index.layer_file import open_layers
from suchlike.extraction.index.partitions import BuildContext
from suchlike.extraction.jobs import write_triples
from suchlike.extraction.segments import TRIPLES, read_triples
from suchlike.store.manifest import read_manifest

_OTHER_PAGES = [0, 0, 0, 1, 3, 10, 30]
# Most pages have far fewer lists than Wikipedia's.
_SHARES_OF_LISTS = [0.02, 0.2, 1]


def unpack_package(name: str, folder: Path) -> None:
    """The files of a Debian package, which is not installed. Needs apt-get and dpkg-deb."""
    with TemporaryDirectory(dir=folder.parent) as scratch:
        subprocess.run(["apt-get", "download", name], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        subprocess.run(["dpkg-deb", "--extract", next(Path(scratch).glob("*.deb")), folder], check=True)


@cache
def library_of(work: Path, *sources: Path) -> Library:
    """Built on first use, and kept for later runs."""
    library = Library(work / "libraries" / (sources[0].name if len(sources) == 1 else "together"))
    library.add(sources)
    return library


def thinned_graph(library: Library, removed: float, chance: np.random.Generator) -> KnowledgeGraph:
    """Without a share of the facts and types. Labels and the taxonomy stay."""
    segments = [segment.folder(library.path) for segment in read_manifest(library.path).segments]

    def batches() -> Iterator[pa.RecordBatch]:
        for batch in chain.from_iterable(map(read_triples, segments)):
            taxonomy = pc.ends_with(batch["predicate"].cast(pa.string()), "subClassOf")
            stays = pc.or_(batch["language"].is_valid(), taxonomy).to_numpy(zero_copy_only=False)
            yield batch.filter(stays | (chance.random(len(batch)) >= removed))

    return graph_of_triples(batches())


def graph_of_triples(batches: Iterable[pa.RecordBatch]) -> KnowledgeGraph:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        segment = write_triples((batch.cast(TRIPLES) for batch in batches), Path(folder)).folder
        layer = build_graph_layer(BuildContext(Path(folder)), [segment], [], ["en"])
        assert layer is not None
        return KnowledgeGraph(open_layers([layer]))


class Excerpts:
    """Smaller libraries, as a shorter crawl would give. Ids stay those of the whole."""

    def __init__(self, whole: ListGraph, chance: np.random.Generator) -> None:
        self._whole, self._chance = whole, chance
        self._live = np.flatnonzero(whole.weights)
        self._pages = whole.about(self._live, "page")

    def some_pages(self, share: float) -> ListGraph:
        kept = self._chance.random(self._pages.max() + 1) < share
        return self._whole.only(self._live[kept[self._pages]])

    def holds_some(self, gold: GoldClass) -> bool:
        return len(self._entities(gold)) > 1

    def about(self, gold: GoldClass) -> ListGraph:
        """A few pages, some of which list the class."""
        return self._around(self._lists_like(self._entities(gold)))

    def with_a_rival(self, gold: GoldClass) -> tuple[ListGraph, Array] | None:
        """Also gives the rival: a set that shares some members with the class, as gods do with planets."""
        whole, members = self._whole, self._entities(gold)
        lists, shared = np.unique(whole.lists_of(members)[1], return_counts=True)
        sizes = whole.members.lengths(lists)
        odds = (shared >= 2) * (shared < 0.7 * np.minimum(sizes, len(members))) * (shared / sizes) ** 2
        if not odds.any():
            return None
        chosen = self._chance.choice(lists, p=odds / odds.sum())
        rival = whole.members.row(chosen, "entity")
        lists = np.concatenate([[chosen], self._lists_like(members), self._lists_like(rival)])
        return self._around(lists), rival

    def _entities(self, gold: GoldClass) -> Array:
        found = self._whole.find(name_keys([name for names in gold.members for name in names]))
        known: Array = found[found != MISSING]
        return known

    def _lists_like(self, entities: Array) -> Array:
        """A few lists, drawn by how well they match."""
        lists, shared = np.unique(self._whole.lists_of(entities)[1], return_counts=True)
        odds = (shared / (len(entities) + self._whole.members.lengths(lists) - shared)) ** 4
        drawn: Array = self._chance.choice(lists, self._chance.choice([1, 2, 4, 8]), p=odds / odds.sum())
        return drawn

    def _around(self, lists: Array) -> ListGraph:
        chance = self._chance
        others = chance.choice(self._pages, chance.choice(_OTHER_PAGES))
        on_pages = self._live[np.isin(self._pages, np.append(self._whole.about(lists, "page"), others))]
        kept = np.union1d(lists, on_pages[chance.random(len(on_pages)) < chance.choice(_SHARES_OF_LISTS)])
        small = self._whole.only(kept)
        small.copies = np.minimum(small.copies, 1)
        return small
