"""Seed-based meta path generation (Algorithm 1): the meta paths that join enough pairs of seeds.

The paper grows one tree to depth four. We grow it to depth two and join its nodes where their tuples end at
the same entity. That finds the same paths, for about the square root of the work. The paper's order of
expansion (most sources, then fewest tuples) decides what is left out when the work budget runs short.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.expansion.graphs.id_sets import distinct, pack, starts_run, unpack
from suchlike.expansion.methods.paths.search import MetaPath, Search, reverse

_NONE = -1
# A join must avoid two entities (the other half's seed and middle), so one of any three middles will do.
_WITNESSES = 3
# Each tuple of the first level costs a look at all of its fans.
_FIRST_LEVEL_SHARE = 1 / 16


class _Tuples(NamedTuple):
    """Instances of half paths: the tree node, the seed's number, the entity between (or none), the end."""

    half: Array
    source: Array
    middle: Array
    end: Array

    def at(self, places: Array) -> "_Tuples":
        return _Tuples(*(column[places] for column in self))


@dataclass
class _Tree:
    """One row of `steps` for each tree node, padded with `_NONE`. Node 0 is the root."""

    steps: Array
    tuples: _Tuples


def paper_threshold(seed_count: int) -> int:
    return seed_count * (seed_count - 1) // 2 + 1


def generate_paths(search: Search, min_pairs: int, symmetric_only: bool = False) -> dict[MetaPath, int]:
    """Meta paths with their SC, the number of ordered seed pairs joined: most pairs, then fewest tuples."""
    options, seed_count = search.options, len(search.seeds)
    tree = _grow(search, fewest_sources=-(-min_pairs // (seed_count - 1)))
    sizes = np.bincount(tree.tuples.half, minlength=len(tree.steps))
    first, second, pairs = _join(search, tree)
    kept = (pairs >= min_pairs) & ((first == second) | (not symmetric_only))
    first, second, pairs = first[kept], second[kept], pairs[kept]

    rank = np.argsort(_tie_order(search, tree.steps))
    # A path and its reverse tie on all but the last key, so the cap does not favour one direction.
    low, high = np.minimum(rank[first], rank[second]), np.maximum(rank[first], rank[second])
    order = np.lexsort((rank[first], high, low, sizes[first] + sizes[second], -pairs))
    if len(order) > options.max_paths:
        search.notes.append(
            f"Of {len(order):,} meta paths, the {options.max_paths:,} that join most seeds were kept. "
            "Raise the option max_paths to score more."
        )
    return {
        _half(tree, first[place]) + reverse(_half(tree, second[place])): int(pairs[place])
        for place in order[: options.max_paths]
    }


def _half(tree: _Tree, number: int) -> MetaPath:
    return tuple(step for step in tree.steps[number].tolist() if step != _NONE)


def _grow(search: Search, fewest_sources: int) -> _Tree:
    seeds, budget = search.seeds, search.options.work_budget
    level = _Tuples(np.zeros_like(seeds), np.arange(len(seeds)), np.full_like(seeds, _NONE), seeds)
    levels, steps = [level], np.full((1, 2), _NONE)
    for depth in range((search.options.max_length + 1) // 2):
        owners, fan_steps, fan_sizes = search.fans(level.end)
        children, child_of = np.unique(pack(level.half[owners], fan_steps), return_inverse=True)
        parents, last_steps = unpack(children)
        child_steps = steps[parents]
        child_steps[:, depth] = last_steps
        sources = _source_counts(child_of, level.source[owners], len(children))
        sizes = np.bincount(child_of, fan_sizes, len(children))
        order = _expansion_order(search, child_steps, sources, sizes)
        order = order[sources[order] >= fewest_sources]
        order = order[search.avoids_hubs(sizes[order] / sources[order])]
        chosen = _afford(search, order, sizes, budget if depth else budget * _FIRST_LEVEL_SHARE)

        numbers = np.full(len(children), _NONE)
        numbers[chosen] = len(steps) + np.arange(len(chosen))
        fans = np.flatnonzero(numbers[child_of] != _NONE)
        places, ends = search.graph.follow(level.end[owners[fans]], fan_steps[fans])
        before = level.at(owners[fans][places])
        middles = before.end if depth else before.middle
        level = _Tuples(numbers[child_of[fans]][places], before.source, middles, ends)
        level = level.at(np.flatnonzero((ends != before.end) & (ends != seeds[before.source])))
        levels.append(level)
        steps = np.concatenate([steps, child_steps[chosen]])
    return _Tree(steps, _Tuples(*map(np.concatenate, zip(*levels, strict=True))))


def _source_counts(halves: Array, sources: Array, half_count: int) -> Array:
    return np.bincount(distinct(pack(halves, sources)) >> 32, minlength=half_count)


def _tie_order(search: Search, steps: Array) -> Array:
    hashes = np.zeros(steps.shape, np.uint64)
    hashes[steps != _NONE] = search.graph.step_tiebreak(steps[steps != _NONE])
    return np.lexsort(hashes.T)


def _expansion_order(search: Search, steps: Array, sources: Array, sizes: Array) -> Array:
    ties = _tie_order(search, steps)
    order: Array = ties[np.lexsort((sizes[ties], -sources[ties]))]
    return order


def _afford(search: Search, order: Array, costs: Array, allowance: float) -> Array:
    """Those in `order` that fit. None may take over half of what is left, so a hub starves no others."""
    if costs[order].sum() <= allowance:
        return order
    search.over_budget = True
    chosen = []
    for number, cost in zip(order.tolist(), costs[order].tolist(), strict=True):
        if 2 * cost <= allowance:
            chosen.append(number)
            allowance -= cost
    return np.array(chosen, np.int64)


def _join(search: Search, tree: _Tree) -> tuple[Array, Array, Array]:
    """For each meta path: its first half, its second half as seen from the far end, and its SC."""
    seeds, half_count = search.seeds, len(tree.steps)
    tuples = _affordable(search, tree, _meeting(tree.tuples, half_count, len(seeds)))
    # Each tuple is paired with the earlier ones at its end; the reverse paths are added afterwards.
    starts = starts_run(tuples.end)
    first_at_end = np.flatnonzero(starts)[np.cumsum(starts) - 1]
    earlier = np.arange(len(starts)) - first_at_end
    left, right = np.repeat(np.arange(len(starts)), earlier), spans(first_at_end, earlier)
    apart = tuples.source[left] != tuples.source[right]
    near, far = tuples.at(left[apart]), tuples.at(right[apart])
    simple = (near.middle != far.middle) | (near.middle == _NONE)
    simple &= (near.middle != seeds[far.source]) & (far.middle != seeds[near.source])
    near_ids, far_ids = ((side.half[simple], side.source[simple]) for side in (near, far))

    lengths = (tree.steps != _NONE).sum(axis=1)
    joined = []
    for (first, source), (second, target) in (near_ids, far_ids), (far_ids, near_ids):
        # A path could be cut anywhere. It is counted where the first half is as long, or one longer.
        surplus = lengths[first] - lengths[second]
        kept = (
            (surplus >= 0) & (surplus <= 1) & (lengths[first] + lengths[second] <= search.options.max_length)
        )
        joined.append((((first * half_count + second) * len(seeds) + source) * len(seeds) + target)[kept])
    paths, pairs = np.unique(distinct(np.concatenate(joined)) // len(seeds) ** 2, return_counts=True)
    return paths // half_count, paths % half_count, pairs


def _meeting(tuples: _Tuples, half_count: int, seed_count: int) -> _Tuples:
    """The tuples whose end two seeds reach, sorted by that end, without needless witnesses."""
    ends = distinct(pack(tuples.end, tuples.source)) >> 32
    tuples = tuples.at(np.flatnonzero(np.isin(tuples.end, ends[~starts_run(ends)])))
    keys = (tuples.end * half_count + tuples.half) * seed_count + tuples.source
    order = np.argsort(keys)
    keys = keys[order]
    needed = np.ones(len(keys), bool)
    needed[_WITNESSES:] = keys[_WITNESSES:] != keys[:-_WITNESSES]
    return tuples.at(order[needed])


def _affordable(search: Search, tree: _Tree, tuples: _Tuples) -> _Tuples:
    """Drop tree nodes, last in the order of expansion first, until the join fits the budget."""
    meeting_places = np.cumsum(starts_run(tuples.end)) - 1
    crowds = np.bincount(meeting_places)
    allowance = search.options.work_budget
    if crowds @ (crowds - 1) // 2 <= allowance:
        return tuples
    search.over_budget = True
    half_count = len(tree.steps)
    sources = _source_counts(tree.tuples.half, tree.tuples.source, half_count)
    sizes = np.bincount(tree.tuples.half, minlength=half_count)
    halves_and_places, counts = np.unique(pack(tuples.half, meeting_places), return_counts=True)
    halves, places = unpack(halves_and_places)
    bounds = np.searchsorted(halves, np.arange(half_count + 1)).tolist()
    crowds[:] = 0
    chosen = np.zeros(half_count, bool)
    for half in _expansion_order(search, tree.steps, sources, sizes).tolist():
        here, added = places[bounds[half] : bounds[half + 1]], counts[bounds[half] : bounds[half + 1]]
        cost = int(added @ (2 * crowds[here] + added - 1)) // 2
        if 2 * cost <= allowance:
            chosen[half] = True
            crowds[here] += added
            allowance -= cost
    return tuples.at(np.flatnonzero(chosen[tuples.half]))
