"""Where meta paths lead from each seed: the matrix products of §4.4, under the three measures of §5.9."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct
from suchlike.expansion.methods.paths.search import MetaPath, Search

# Walking a fact, and keeping a seed's value at a node, cost far less than a tuple of the search.
_FACTS_PER_TUPLE = 4
_CELLS_PER_TUPLE = 32
_MOST_DETOURS = 8


class Reach(NamedTuple):
    nodes: Array
    """Sorted."""
    values: Array
    """The measure, with a row for each node and a column for each seed."""

    def of(self, nodes: Array) -> Array:
        values: Array = self.values.take(np.searchsorted(self.nodes, nodes), axis=0, mode="clip")
        return values * among(nodes, self.nodes)[:, None]


class _Allowance:
    def __init__(self, search: Search, multiple: int) -> None:
        self._search = search
        self._left = search.options.work_budget * multiple

    def spend(self, cost: int) -> bool:
        """No step may take over a quarter of what is left, so a crowded path starves no others."""
        if 4 * cost > self._left:
            self._search.over_budget = True
            return False
        self._left -= cost
        return True


class Walks:
    """Paths that begin alike share the work of their beginning."""

    def __init__(self, search: Search, measure: str) -> None:
        self._search = search
        self._measure = measure
        self._facts = _Allowance(search, _FACTS_PER_TUPLE)
        self._cells = _Allowance(search, _CELLS_PER_TUPLE)
        order = np.argsort(search.seeds)
        self._reached: dict[MetaPath, Reach | None] = {
            (): Reach(search.seeds[order], np.eye(len(order), dtype=np.float32)[order])
        }
        # Never cleared or scanned, so only the pages of the nodes reached are touched.
        self._places = np.empty(len(search.graph), np.int32)

    def along(self, path: MetaPath) -> Reach | None:
        """None if the path is too crowded for what is left of the budget."""
        if path not in self._reached:
            before = self.along(path[:-1])
            self._reached[path] = None if before is None else self._step(before, path[-1])
        return self._reached[path]

    def instance(self, path: MetaPath, end: int, seeds: Iterable[int]) -> list[int]:
        """A walk from `end` back to one of the seeds, given by number. One without repeats reads better."""
        walks = (
            walk for seed in seeds for walk in islice(self._walks_back(path, [end], seed), _MOST_DETOURS)
        )
        first = next(walks)
        for walk in chain([first], islice(walks, 3 * _MOST_DETOURS)):
            if len(set(walk)) == len(walk):
                return walk
        return first

    def _walks_back(self, path: MetaPath, walked: list[int], seed: int) -> Iterator[list[int]]:
        if not path:
            yield walked
            return
        graph, before = self._search.graph, self._reached[path[:-1]]
        assert before is not None
        _, nodes = graph.follow(np.array(walked[-1:]), path[-1] ^ 1)
        nodes = nodes[before.of(nodes)[:, seed] > 0]
        for node in nodes[np.argsort(graph.tiebreak(nodes))].tolist():
            yield from self._walks_back(path[:-1], [*walked, node], seed)

    def _step(self, before: Reach, step: int) -> Reach | None:
        facts = self._search.graph.facts
        sizes = facts.fan_sizes(before.nodes, step)
        per_seed = sizes.astype(np.float64) @ np.sign(before.values)
        hub_free = self._search.avoids_hubs(per_seed.sum() / max(np.count_nonzero(per_seed), 1))
        if not (hub_free and self._facts.spend(sizes.sum())):
            return None
        owners, ends = facts.follow(before.nodes, step)
        nodes = distinct(ends)
        if not self._cells.spend(len(nodes) * len(per_seed)):
            return None
        self._places[nodes] = np.arange(len(nodes))
        chances = 1 / sizes[owners] if self._measure == "pcrw" else np.ones(len(ends))
        links = coo_array((chances, (self._places[ends], owners)), shape=(len(nodes), len(before.nodes)))
        # Rounding hides the order of summation, which differs between layerings.
        values = (links @ before.values).astype(np.float32).reshape(len(nodes), len(per_seed))
        return Reach(nodes, np.sign(values) if self._measure == "reachability" else values)
