"""Finds the lists that bear on a query, reading a bounded number of entries."""

from weakref import WeakKeyDictionary

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.selection import likelihood, lookup, softmax, strongest, within_budget

_SEED_LISTS = 80
# Site sets are many and alike, so printed lists keep some places to themselves.
_PRINTED_LISTS = 56
_FURTHER_LISTS = 24
_REJECTION_LISTS = 16
_ENTRY_BUDGET, _WIDE_BUDGET = 16_000, 6_000
_PROBES = 48
_PROBE_BUDGET = 6_000
_LEADING_LISTS = 12
_RESERVED = 1e3
# Lists whose sizes differ by this factor compete for separate places.
_SIZE_BAND, _PER_BAND, _FEW_WIDE = 1.6, 2, 4

_last_gathered: WeakKeyDictionary[ListGraph, tuple[object, tuple[Array, Array]]] = WeakKeyDictionary()


def gather_lists(graph: ListGraph, seeds: Array, rejected: Array) -> tuple[Array, Array]:
    """The lists, and a first guess at the say that each should have.

    Finding the seeds and ranking both ask this, so each graph remembers its last answer.
    """
    asked, last = (np.sort(seeds).tolist(), np.sort(rejected).tolist()), _last_gathered.get(graph)
    if last is None or last[0] != asked:
        last = _last_gathered[graph] = asked, _gather(graph, seeds, rejected)
    return last[1]


def _gather(graph: ListGraph, seeds: Array, rejected: Array) -> tuple[Array, Array]:
    lists, hits = np.unique(graph.lists_of(seeds)[1], return_counts=True)
    tainted, rejections = np.unique(graph.lists_of(rejected)[1], return_counts=True)
    sizes, keys, printed = graph.members.lengths(lists), graph.contents[lists], graph.is_printed[lists]
    fit = likelihood(hits, sizes, lookup(tainted, rejections, lists), len(seeds)) + np.log(
        graph.weights[lists]
    )
    reserved = np.zeros(len(lists), bool)
    reserved[strongest(np.where(printed, fit, -np.inf), keys, _PRINTED_LISTS)] = True
    best = strongest(fit + _RESERVED * (reserved & printed), keys, _SEED_LISTS)
    best = best[strongest(fit[best], keys[best], len(best))]
    best = best[within_budget(sizes[best], _ENTRY_BUDGET)]

    # A list with no seed may still hold part of the class, or show what a rejection's kind is.
    leading = best[:_LEADING_LISTS]
    further, shared = _sharing_members(
        graph, lists[leading], softmax(fit[leading] / 2), np.append(seeds, rejected)
    )
    wide = np.setdiff1d(np.flatnonzero(hits >= hits.max() - hits.max() // 6), best)
    merit = (lookup(further, shared, lists[wide]) + 0.1) * np.sqrt(graph.weights[lists[wide]])
    best = np.append(best, wide[_of_each_size(sizes[wide], printed[wide], merit, keys[wide])])
    lists, say = lists[best], softmax(fit[best] / 2)

    overlap = shared / np.sqrt(graph.members.lengths(further) * _PROBES)
    nearby = _best_new(graph, further, overlap, lists, _FURTHER_LISTS)
    merit = rejections / np.sqrt(graph.members.lengths(tainted)) + lookup(further, overlap, tainted)
    against = _best_new(graph, tainted, merit, np.concatenate([lists, nearby]), _REJECTION_LISTS)
    faint = lookup(further, overlap, nearby) * 0.01
    return np.concatenate([lists, nearby, against]), np.concatenate([say, faint, np.zeros(len(against))])


def _of_each_size(sizes: Array, printed: Array, merit: Array, keys: Array) -> Array:
    """The size principle favours small lists, so the class at its widest needs places of its own.

    Where there are few, all are taken whatever they cost.
    """
    bands = 2 * (np.log(sizes) // np.log(_SIZE_BAND)) + printed
    order = np.lexsort((keys, -merit.astype(np.float32), bands))
    order = order[np.arange(len(order)) - np.searchsorted(bands[order], bands[order]) < _PER_BAND]
    kept: Array = order[(np.cumsum(sizes[order]) <= _WIDE_BUDGET) | (len(order) <= _FEW_WIDE)]
    return kept


def _sharing_members(graph: ListGraph, lists: Array, say: Array, decided: Array) -> tuple[Array, Array]:
    """Lists that hold two or more likely members, and the votes for those that they hold."""
    holders, members = graph.members.take(lists, "entity")
    entities, places = np.unique(members, return_inverse=True)
    votes = np.bincount(places, say[holders]) * ~np.isin(entities, decided)
    probes = strongest(votes, graph.tiebreak(entities), _PROBES)
    probes = probes[votes[probes] > 0]
    probes = probes[within_budget(graph.degrees[entities[probes]], _PROBE_BUDGET)]
    owners, holding = graph.lists_of(entities[probes])
    further, places, shared = np.unique(holding, return_inverse=True, return_counts=True)
    overlap = np.bincount(places, votes[probes][owners], len(further))[shared > 1]
    return further[shared > 1], overlap


def _best_new(graph: ListGraph, lists: Array, merit: Array, taken: Array, count: int) -> Array:
    new = ~np.isin(lists, taken) & (graph.members.lengths(lists) <= _ENTRY_BUDGET / count)
    lists, merit = lists[new], merit[new]
    best: Array = lists[strongest(merit * np.sqrt(graph.weights[lists]), graph.contents[lists], count)]
    return best
