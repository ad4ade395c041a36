"""What the rankers on lists share: their seeds, their edge weights, and lists as evidence."""

import numpy as np

from suchlike.expansion.errors import QueryError
from suchlike.expansion.evidence import MOST_EVIDENCE, Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.site_sets import in_words
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.options import Options
from suchlike.expansion.ranker import Entity, Sources

_MOST_ITEMS = 60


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


def describe_list(graph: ListGraph, number: int, names: Array, seeds: Array, share: float) -> Evidence:
    (place,) = graph.places(np.array([number]))
    entities, spellings = (graph.members.row(number, column) for column in ("entity", "spelling"))
    is_seed = np.isin(entities, seeds)
    marked = np.flatnonzero(is_seed | np.isin(entities, names))
    distances = np.abs(np.arange(len(entities))[:, None] - marked[:_MOST_ITEMS]).min(axis=1)
    shown = np.sort(np.argsort(distances, kind="stable")[:_MOST_ITEMS])
    seed_names = tuple(graph.spellings.texts(spellings[is_seed]))
    heading = " › ".join(dict.fromkeys(filter(None, (place.heading or place.title, place.column))))
    company = ", ".join(seed_names[:3]) + (f" and {len(seed_names) - 3} more" if len(seed_names) > 3 else "")
    text, where = f"“{heading}”" if heading else "a list", "on"
    if (scope := graph.scope(number)) is not None:
        (traits,) = graph.traits(np.array([number]))
        text = in_words(traits, len(entities), place.heading, place.column, scope)
        if traits["pages"] > 1:
            heading, where = " › ".join(dict.fromkeys(filter(None, (place.heading, place.column)))), "as on"
    text += f", {len(entities)} names with {company or 'other members'}, {where} {place.page}"
    items = tuple(graph.spellings.texts(spellings[shown]))
    return Evidence("lists", text, share, seed_names, place.page, heading, items, len(entities))
