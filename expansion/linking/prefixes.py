"""People leave out what all the names of a kind share: they type `commit` for `git-commit`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import tally
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.names import is_identifier, name_keys

_JOINTS = ("-", "_", ".", "/", ":", " ")
_FEWEST_SEEDS, _MOST_SEEDS = 2, 8
# A list that holds the names as they were typed is worth this many that hold them with a prefix.
_AS_TYPED = 5
_FEWEST_LISTS, _LEAST_CHANCE, _LIKELY = 5, 0.28, 0.5
# A longer list may hold the names as they were typed by chance.
_TELLING_LIST = 100


class Prefix(NamedTuple):
    text: str
    chance: float
    """That it is meant, judged by how many lists hold all the names with it, and how many without."""


def shared_prefix(graph: ListGraph, names: Sequence[str]) -> Prefix | None:
    """That with which most lists hold all the names, if it may be meant. This scans the library's names."""
    if not _may_be_short(names):
        return None
    keys = name_keys(names)
    longest = max(keys, key=len)
    longer = graph.keys.texts(graph.keys.containing(longest))
    starts = sorted({name.removesuffix(longest) for name in longer if name.endswith(longest)})
    counts = {
        start: len(_holding_all(graph, graph.keys.find(start + key for key in keys)))
        for start in starts
        if start.endswith(_JOINTS) and start[0].isalnum()
    }
    if (most := max(counts.values(), default=0)) < _FEWEST_LISTS:
        return None
    chance = most / (most + _AS_TYPED * len(_holding_all(graph, graph.find(keys))))
    return Prefix(max(counts, key=counts.__getitem__), chance) if chance >= _LEAST_CHANCE else None


def with_implied_prefix(graph: ListGraph, names: Sequence[str], entities: Array, seed_count: int) -> Array:
    """The names' `entities`, or else those with a prefix, if only with it the seeds make a set."""
    seeds = names[:seed_count]
    if not _may_be_short(seeds):
        return entities
    if np.any(graph.members.lengths(_holding_all(graph, entities[:seed_count])) <= _TELLING_LIST):
        return entities
    if (prefix := shared_prefix(graph, seeds)) is None or prefix.chance < _LIKELY:
        return entities
    longer = graph.find([prefix.text + key for key in name_keys(names)])
    return np.where(longer == MISSING, entities, longer)


def _may_be_short(names: Sequence[str]) -> bool:
    return _FEWEST_SEEDS <= len(names) <= _MOST_SEEDS and all(name and is_identifier(name) for name in names)


def _holding_all(graph: ListGraph, entities: Array) -> Array:
    if MISSING in entities:
        return entities[:0]
    lists, hits = tally(graph.holding(entities))
    holding: Array = lists[hits == len(entities)]
    return holding
