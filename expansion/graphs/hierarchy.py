"""Walks up and down a hierarchy of classes or concepts. It may be deep, with several parents and cycles."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np

from suchlike.expansion.evidence import Evidence, Hop, a_few_of
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct, numbered, pack, unpack
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph, closure
from suchlike.expansion.graphs.selection import lookup

_STOPS_IN_WORDS = 6


def is_term(graph: KnowledgeGraph, nodes: Array) -> Array:
    """Marks the nodes that have a place in a hierarchy."""
    placed: Array = graph.superclasses.lengths(nodes) + graph.subclasses.lengths(nodes) > 0
    return placed


class Ancestry:
    """The tops of all branches that hold any of some terms. A term with children tops its own."""

    def __init__(self, graph: KnowledgeGraph, terms: Array) -> None:
        self._graph = graph
        levels = [found := pack(np.arange(len(terms)), terms)]
        while len(levels[-1]):
            owners, nodes = unpack(levels[-1])
            places, parents = graph.superclasses.take(nodes, "node")
            reached = distinct(pack(owners[places], parents))
            levels.append(reached[~among(reached, found)])
            found = np.sort(np.concatenate([found, levels[-1]]))
        steps = np.repeat(np.arange(len(levels)), list(map(len, levels)))
        nodes = unpack(np.concatenate(levels))[1]
        has_children = graph.subclasses.lengths(nodes) > 0
        self.tops, top = numbered(nodes[has_children])
        self.hits = np.bincount(top)
        """For each top: how many of the terms its branch holds."""
        self.distances = np.bincount(top, steps[has_children]) / self.hits
        """How many steps they lie below it, on average."""

    @cached_property
    def links(self) -> tuple[Array, Array]:
        """Children and their parents, as positions in `tops`."""
        children, parents = self._graph.superclasses.take(self.tops, "node")
        return children, np.searchsorted(self.tops, parents)

    @cached_property
    def is_lowest(self) -> Array:
        """Marks the tops under which no other holds the same terms. On a cycle, the nearest counts."""
        children, parents = self.links
        same = self.hits[children] == self.hits[parents]
        unclear = np.flatnonzero(same & (self.distances[children] >= self.distances[parents]))
        above = pack(*closure(self._graph.superclasses, unclear, self.tops[parents[unclear]]))
        same[unclear] = ~among(pack(unclear, self.tops[children[unclear]]), above)
        lowest: Array = np.bincount(parents[same], minlength=len(self.tops)) == 0
        return lowest

    def above(self, marked: Array) -> Array:
        children, parents = self.links
        return np.bincount(parents[marked[children]], minlength=len(self.tops)) > 0

    def below(self, marked: Array) -> Array:
        children, parents = self.links
        return np.bincount(children[marked[parents]], minlength=len(self.tops)) > 0

    def best(self, marked: Array, count: int) -> Array:
        """Of the marked tops, those that hold most terms, and then the nearest."""
        order = np.lexsort((self._graph.tiebreak(self.tops), self.distances, -self.hits))
        tops: Array = self.tops[order[marked[order]][:count]]
        return tops

    def lowest_common(self, count: int) -> Array:
        """The tops of the lowest branches that hold as many of the terms as any does."""
        return self.best(self.is_lowest & (self.hits == self.hits.max(initial=0)), count)


class Branches:
    """Up to 64 branches, each with its top. A bit for each tells who is in it."""

    def __init__(self, graph: KnowledgeGraph) -> None:
        self._graph = graph
        self.nodes, self._bits = np.empty(0, np.int64), np.empty(0, np.uint64)
        """All that any walk has met, sorted."""
        self.tops, self.sizes, self.heights = np.empty((3, 0), np.int64)
        self.is_whole = np.empty(0, bool)
        """False for a branch that outgrew its limit, and was given up."""

    def add(self, tops: Array, limit: int) -> None:
        """Walks down from those of the tops that are new, all at once."""
        tops = np.array([top for top in dict.fromkeys(tops.tolist()) if top not in self.tops], np.int64)
        bits = np.uint64(1) << np.arange(len(self.tops), len(self.tops) + len(tops), dtype=np.uint64)
        sizes, heights = np.zeros((2, len(tops)), np.int64)
        owners, nodes, is_whole = np.arange(len(tops)), tops, np.ones(len(tops), bool)
        while len(nodes):
            self._mark(nodes, bits[owners])
            found = np.bincount(owners, minlength=len(tops))
            sizes, heights = sizes + found, heights + (found > 0)
            # Counting first spares reading a class with a million children. Some may be known already.
            children = np.bincount(owners, self._graph.subclasses.lengths(nodes), len(tops))
            is_whole &= (sizes <= limit) & (children <= 2 * limit)
            places, nodes = self._graph.subclasses.take(nodes[is_whole[owners]], "node")
            owners = owners[is_whole[owners]][places]
            nodes, owners = unpack(distinct(pack(nodes, owners)))
            is_new = self.bits_of(nodes) & bits[owners] == 0
            nodes, owners = nodes[is_new], owners[is_new]
        self.tops, self.sizes = np.append(self.tops, tops), np.append(self.sizes, sizes)
        self.heights, self.is_whole = np.append(self.heights, heights), np.append(self.is_whole, is_whole)

    def _mark(self, nodes: Array, bits: Array) -> None:
        new = distinct(nodes)
        if len(new := new[~among(new, self.nodes)]):
            places = self.nodes.searchsorted(new)
            self.nodes, self._bits = np.insert(self.nodes, places, new), np.insert(self._bits, places, 0)
        np.add.at(self._bits, self.nodes.searchsorted(nodes), bits)

    def bit(self, tops: Iterable[int]) -> np.uint64:
        """The bits of these branches."""
        wanted = set(tops)
        return np.uint64(sum(1 << place for place, top in enumerate(self.tops.tolist()) if top in wanted))

    def bits_of(self, nodes: Array) -> Array:
        return lookup(self.nodes, self._bits, nodes)


def chain(graph: KnowledgeGraph, node: int, tops: list[int]) -> list[int]:
    """A shortest way up from the node to one of the tops, with both ends; empty if there is none."""
    way_down, queue = {node: node}, [node]
    for lower in queue:
        if lower in tops:
            way = [lower]
            while way[-1] != node:
                way.append(way_down[way[-1]])
            return way[::-1]
        parents = graph.superclasses.row(lower, "node")
        for parent in parents[np.argsort(graph.tiebreak(parents))].tolist():
            if parent not in way_down:
                way_down[parent] = lower
                queue.append(parent)
    return []


def chain_evidence(graph: KnowledgeGraph, way: list[int], seeds: Array, size: int, share: float) -> Evidence:
    """The text leaves out the middle of a long chain; the path has it all."""
    names, company = list(map(graph.class_name, way)), graph.names(seeds)
    stops = names if len(names) <= _STOPS_IN_WORDS else [*names[:3], "…", *names[-2:]]
    return Evidence(
        "graph",
        " —under→ ".join(stops) + (f", like {a_few_of(company)}" if company else ""),
        share,
        tuple(company),
        heading=names[-1],
        size=size,
        path=tuple(Hop(lower, "under", upper) for lower, upper in pairwise(names)),
    )
