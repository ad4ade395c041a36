"""Finds the lists that bear on a query, reading a bounded number of entries."""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import is_in, numbered, tally
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.memory import remembered
from suchlike.expansion.graphs.selection import likelihood, lookup, softmax, strongest, within_budget

# Of many names, a sample finds the lists: as many as are in this many lists together, and a few at least.
_HOLDER_BUDGET, _FEWEST_NAMES = 50_000, 4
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


class Gathered(NamedTuple):
    """Some lists. The first three have a value for each list, and the rest for each of their items."""

    lists: Array
    say: Array
    """A first guess at how far each should be heard."""
    hits: Array
    """How many seeds each holds."""
    holders: Array
    """Positions in `lists`."""
    entities: Array
    spellings: Array
    links: Array
    repeats: Array
    is_seed: Array


def gather_lists(graph: ListGraph, seeds: Array, rejected: Array) -> Gathered:
    return _gather(graph, tuple(sorted(seeds.tolist())), tuple(sorted(rejected.tolist())))


# Finding the seeds and ranking both ask for the same lists.
@remembered(2)
def _gather(graph: ListGraph, seeds: tuple[int, ...], rejected: tuple[int, ...]) -> Gathered:
    members = np.array(seeds, np.int64)
    return read_lists(graph, *_choose(graph, members, np.array(rejected, np.int64)), members)


def read_lists(graph: ListGraph, lists: Array, say: Array, seeds: Array) -> Gathered:
    holders, entities, spellings, links, repeats = graph.members.take(
        lists, "entity", "spelling", "link", "repeats"
    )
    is_seed = is_in(entities, seeds)
    hits = np.bincount(holders.compress(is_seed), minlength=len(lists))
    return Gathered(lists, say, hits, holders, entities, spellings, links, repeats, is_seed)


def _choose(graph: ListGraph, seeds: Array, rejected: Array) -> tuple[Array, Array]:
    asking = _affordable(graph, seeds)
    lists, hits = tally(graph.holding(asking))
    sizes, keys, weights = graph.members.lengths(lists), graph.contents[lists], graph.weights[lists]
    tainted, rejections = (
        tally(graph.holding(_affordable(graph, rejected))) if len(rejected) else (rejected, rejected)
    )
    fit = likelihood(hits, sizes, lookup(tainted, rejections, lists), len(asking)) + np.log(weights)
    printed = graph.is_printed[lists]
    best = _likeliest(fit, keys, printed)
    best = best[within_budget(sizes[best], _ENTRY_BUDGET)]

    # A list with no seed may still hold part of the class, or show what a rejection's kind is.
    leading, decided = best[:_LEADING_LISTS], np.concatenate([seeds, rejected])
    further, shared = _sharing_members(graph, lists[leading], softmax(fit[leading] / 2), decided)
    most = hits.max()
    is_wide = hits >= most - most // 6
    is_wide[best] = False
    if len(wide := is_wide.nonzero()[0]):
        merit = (lookup(further, shared, lists[wide]) + 0.1) * np.sqrt(weights[wide])
        best = np.concatenate([best, wide[_of_each_size(sizes[wide], printed[wide], merit, keys[wide])]])
    lists, say = lists[best], softmax(fit[best] / 2)

    sizes = graph.members.lengths(further)
    overlap = shared / np.sqrt(sizes * _PROBES)
    nearby = _best_new(graph, further, sizes, overlap, lists, _FURTHER_LISTS)
    lists, say = np.concatenate([lists, further[nearby]]), np.concatenate([say, overlap[nearby] * 0.01])
    if not len(tainted):
        return lists, say
    sizes = graph.members.lengths(tainted)
    merit = rejections / np.sqrt(sizes) + lookup(further, overlap, tainted)
    against = tainted[_best_new(graph, tainted, sizes, merit, lists, _REJECTION_LISTS)]
    return np.concatenate([lists, against]), np.concatenate([say, np.zeros(len(against))])


def _affordable(graph: ListGraph, entities: Array) -> Array:
    if len(entities) <= _FEWEST_NAMES or graph.degrees[entities].sum() <= _HOLDER_BUDGET:
        return entities
    entities = entities[graph.tiebreak(entities).argsort()]
    return entities[: max(graph.degrees[entities].cumsum().searchsorted(_HOLDER_BUDGET), _FEWEST_NAMES)]


def _likeliest(fit: Array, keys: Array, printed: Array) -> Array:
    """In order of fit."""
    if len(fit) <= _SEED_LISTS:
        return strongest(fit, keys, _SEED_LISTS)
    reserved = np.zeros(len(fit), bool)
    reserved[strongest(np.where(printed, fit, -np.inf), keys, _PRINTED_LISTS)] = True
    best = strongest(fit + _RESERVED * (reserved & printed), keys, _SEED_LISTS)
    ordered: Array = best[strongest(fit[best], keys[best], len(best))]
    return ordered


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
    entities, places = numbered(members)
    votes = np.bincount(places, say[holders]) * ~is_in(entities, decided)
    probes = strongest(votes, graph.tiebreak(entities), _PROBES)
    probes = probes[votes[probes] > 0]
    probes = probes[within_budget(graph.degrees[entities[probes]], _PROBE_BUDGET)]
    owners, holding = graph.holders.take(entities[probes], "list")
    further, places = numbered(holding)
    kept = (np.bincount(places) > 1).nonzero()[0]
    kept = kept[graph.weights[further[kept]] > 0]
    return further[kept], np.bincount(places, votes[probes][owners])[kept]


def _best_new(graph: ListGraph, lists: Array, sizes: Array, merit: Array, taken: Array, count: int) -> Array:
    """Positions in `lists`."""
    new = (~is_in(lists, taken) & (sizes <= _ENTRY_BUDGET / count)).nonzero()[0]
    lists = lists[new]
    best: Array = new[strongest(merit[new] * np.sqrt(graph.weights[lists]), graph.contents[lists], count)]
    return best
