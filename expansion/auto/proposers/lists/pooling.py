"""Pools lists that each hold a small part of one class, as hundreds of shops' pages do with brands."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct, tally
from suchlike.expansion.graphs.list_graph import ListGraph

_ROUNDS = 8
# The first lists are only samples of the class, so their names may take just a part of the budget.
_MOST_ENTRIES, _MOST_AT_FIRST = 1_000_000, 200_000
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
    pool, inside, usual_before, entries = np.sort(start), members[:0], 0.0, 0
    # Each list, once for every name of the pool that it holds.
    holding = start[:0]
    for _ in range(_ROUNDS):
        new = distinct(members)
        new = new[~among(new, inside)]
        inside, entries = np.sort(np.concatenate([inside, new])), entries + int(graph.degrees[new].sum())
        if entries > (_MOST_ENTRIES if len(holding) else _MOST_AT_FIRST):
            return start[:0]
        holding = np.concatenate([holding, graph.holders.take(new, "list")[1]])
        lists, shared = tally(holding)
        is_pooled = among(lists, pool)
        is_other = graph.is_printed[lists] & (graph.weights[lists] > 0) & ~is_pooled
        within, others, shared = shared[is_pooled].sum(), lists[is_other], shared[is_other]
        if not len(others):
            break
        shares = shared / graph.members.lengths(others)
        usual = _median(shares, shared)
        joins = (shared > 1) & (shares >= _LEAST_OF_USUAL_SHARE * usual)
        is_closing = usual >= min(_INSIDE, _LEAST_GAIN * usual_before)
        if not is_closing or shared @ joins < _LEAST_JOINING * shared.sum():
            # What is left only borders on the class, if it is little or the class was closed in on.
            if usual_before < _INSIDE and shared.sum() > _BORDER * within:
                return start[:0]
            break
        pool, usual_before = np.sort(np.concatenate([pool, others[joins]])), usual
        members = graph.members.take(others[joins], "entity")[1]
    return pool if len(pool) >= max(_FEWEST_LISTS, len(start) + 1) else start[:0]


def _median(values: Array, weights: Array) -> float:
    order = values.argsort()
    totals = weights[order].cumsum()
    return float(values[order[totals.searchsorted(totals[-1] / 2)]])


def _are_samples(graph: ListGraph, members: Array) -> bool:
    entities, counts = tally(members)
    unseen = np.count_nonzero((counts == 1) & (graph.degrees[entities] > 1))
    return bool(unseen >= max(_LEAST_UNSEEN * len(members), 1))
