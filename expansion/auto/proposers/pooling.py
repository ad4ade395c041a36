"""Pools lists that each hold a small part of one class, as hundreds of shops' pages do with brands."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct
from suchlike.expansion.graphs.list_graph import ListGraph

_ROUNDS = 8
_MOST_ENTRIES = 1_000_000
_FEWEST_LISTS = 8
# Samples of one class seldom repeat each other, yet their names occur in other lists.
_LEAST_UNSEEN = 0.35
# In a class that is closed, each round of lists lies further inside the pool than the last, until wholly.
_LEAST_GAIN, _INSIDE = 1.7, 0.7
_LEAST_OF_USUAL_SHARE = 0.4
# And most of the other mentions of the pool's names are in the lists that join it.
_LEAST_JOINING, _BORDER = 0.6, 0.02


def pooled_lists(graph: ListGraph, start: Array) -> Array:
    """Printed lists: `start`, those that overlap it, and those that overlap them. None if that drifts."""
    members = graph.members.take(start, "entity")[1]
    if not _are_samples(graph, members):
        return start[:0]
    pool, inside = np.zeros(len(graph.weights), bool), np.zeros(len(graph.degrees), bool)
    shared, others = np.zeros(len(graph.weights), np.int32), start[:0]
    pool[start], usual_before, entries = True, 0.0, 0
    for _ in range(_ROUNDS):
        new = distinct(members[~inside[members]])
        inside[new], entries = True, entries + int(graph.degrees[new].sum())
        if entries > _MOST_ENTRIES:
            return start[:0]
        holding = graph.lists_of(new)[1]
        holding, counts = np.unique(holding[graph.is_printed[holding]], return_counts=True)
        shared[holding] += counts
        others = distinct(np.append(others, holding))
        others = others[~pool[others]]
        if not len(others):
            break
        shares = shared[others] / graph.members.lengths(others)
        usual = float(np.quantile(shares, 0.5, weights=shared[others], method="inverted_cdf"))
        joining = others[(shared[others] > 1) & (shares >= _LEAST_OF_USUAL_SHARE * usual)]
        is_closing = usual >= min(_INSIDE, _LEAST_GAIN * usual_before)
        if not is_closing or shared[joining].sum() < _LEAST_JOINING * shared[others].sum():
            # What is left only borders on the class, if it is little or the class was closed in on.
            if usual_before < _INSIDE and shared[others].sum() > _BORDER * shared[pool].sum():
                return start[:0]
            break
        pool[joining], usual_before, members = True, usual, graph.members.take(joining, "entity")[1]
    found = np.flatnonzero(pool)
    return found if len(found) >= max(_FEWEST_LISTS, len(start) + 1) else start[:0]


def _are_samples(graph: ListGraph, members: Array) -> bool:
    entities, counts = np.unique(members, return_counts=True)
    unseen = np.count_nonzero((counts == 1) & (graph.degrees[entities] > 1))
    return bool(unseen >= max(_LEAST_UNSEEN * len(members), 1))
