"""Finds the lists that bear on a query, reading a bounded number of entries."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.selection import likelihood, lookup, softmax, strongest, within_budget

_SEED_LISTS = 80
_BROAD_LISTS = 16
_FURTHER_LISTS = 24
_REJECTION_LISTS = 16
_ENTRY_BUDGET = 40_000
_PROBES = 48
_PROBE_BUDGET = 4_000
_LEADING_LISTS = 12


def gather_lists(graph: ListGraph, seeds: Array, rejected: Array) -> tuple[Array, Array]:
    """The lists, and a first guess at the say that each should have."""
    lists, hits = np.unique(graph.lists_of(seeds)[1], return_counts=True)
    tainted, rejections = np.unique(graph.lists_of(rejected)[1], return_counts=True)
    sizes = graph.members.lengths(lists)
    fit = likelihood(hits, sizes, lookup(tainted, rejections, lists), len(seeds)) + np.log(
        graph.weights[lists]
    )
    best = strongest(fit, graph.contents[lists], _SEED_LISTS)
    # The size principle favours small lists, so the class at its widest needs places of its own.
    wide = np.setdiff1d(np.flatnonzero((hits == hits.max()) & (sizes <= _ENTRY_BUDGET / _BROAD_LISTS)), best)
    merit = sizes[wide] * graph.weights[lists[wide]] ** 2
    best = np.concatenate([best, wide[strongest(merit, graph.contents[lists[wide]], _BROAD_LISTS)]])
    best = best[within_budget(sizes[best], _ENTRY_BUDGET)]
    lists, say = lists[best], softmax(fit[best] / 2)

    # A list with no seed may still hold part of the class, or show what a rejection's kind is.
    further, overlap = _sharing_members(
        graph, lists[:_LEADING_LISTS], say[:_LEADING_LISTS], np.append(seeds, rejected)
    )
    nearby = _best_new(graph, further, overlap, lists, _FURTHER_LISTS)
    merit = rejections / np.sqrt(graph.members.lengths(tainted)) + lookup(further, overlap, tainted)
    against = _best_new(graph, tainted, merit, np.concatenate([lists, nearby]), _REJECTION_LISTS)
    faint = lookup(further, overlap, nearby) * 0.01
    return np.concatenate([lists, nearby, against]), np.concatenate([say, faint, np.zeros(len(against))])


def _sharing_members(graph: ListGraph, lists: Array, say: Array, decided: Array) -> tuple[Array, Array]:
    """Lists that hold two or more likely members, and roughly their cosine with those."""
    holders, members = graph.members.take(lists, "entity")
    entities, places = np.unique(members, return_inverse=True)
    votes = np.bincount(places, say[holders]) * ~np.isin(entities, decided)
    probes = strongest(votes, graph.tiebreak(entities), _PROBES)
    probes = probes[votes[probes] > 0]
    probes = probes[within_budget(graph.degrees[entities[probes]], _PROBE_BUDGET)]
    owners, holding = graph.lists_of(entities[probes])
    further, places, shared = np.unique(holding, return_inverse=True, return_counts=True)
    overlap = np.bincount(places, votes[probes][owners], len(further))[shared > 1]
    further = further[shared > 1]
    return further, overlap / np.sqrt(graph.members.lengths(further) * max(len(probes), 1))


def _best_new(graph: ListGraph, lists: Array, merit: Array, taken: Array, count: int) -> Array:
    new = ~np.isin(lists, taken) & (graph.members.lengths(lists) <= _ENTRY_BUDGET / count)
    lists, merit = lists[new], merit[new]
    best: Array = lists[strongest(merit * np.sqrt(graph.weights[lists]), graph.contents[lists], count)]
    return best
