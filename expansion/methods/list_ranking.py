"""What the rankers on lists share: their seeds, their edge weights, and lists as evidence."""

import numpy as np

from suchlike.expansion.errors import QueryError
from suchlike.expansion.evidence import MOST_EVIDENCE, Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct
from suchlike.expansion.graphs.list_evidence import describe_list
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.options import Options
from suchlike.expansion.ranker import Entity, Sources


def require_lists(sources: Sources) -> ListGraph:
    if sources.lists is None:
        raise QueryError("This method ranks from lists, and there are none to use. Add pages, or use `auto`.")
    return sources.lists


def listed_ids(entities: tuple[Entity, ...]) -> Array:
    return distinct(np.array([entity.listed for entity in entities if entity.listed != MISSING], np.int64))


def listed_seeds(seeds: tuple[Entity, ...]) -> Array:
    ids = listed_ids(seeds)
    if not len(ids):
        raise QueryError("No list holds any of the seeds. Add pages that name them, or use `auto`.")
    return ids


def edge_weights(graph: ListGraph, lists: Array, options: Options) -> Array:
    return np.ones(len(lists)) if options.edge_weights == "unit" else graph.weights[lists].astype(np.float64)


def list_evidence(
    graph: ListGraph, names: Array, seeds: Array, lists: Array, strengths: Array
) -> tuple[Evidence, ...]:
    """The strongest of `lists` (sorted) that hold a candidate under one of its `names`."""
    holding = distinct(graph.lists_of(names)[1])
    holding = holding[among(holding, lists)]
    strength = strengths[np.searchsorted(lists, holding)]
    best = np.lexsort((graph.contents[holding], -strength.astype(np.float32)))[:MOST_EVIDENCE]
    best = best[strength[best] > 0]
    shares = (strength[best] / strength.sum()).tolist()
    return tuple(
        describe_list(graph, number, names, seeds, share)
        for number, share in zip(holding[best].tolist(), shares, strict=True)
    )
