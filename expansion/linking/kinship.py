"""How far graph nodes are of one kind: the cosine of their classes and facts, each weighed by its rarity."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import pack
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph, closure
from suchlike.expansion.graphs.selection import lookup, strongest

_LARGEST_FAN = 16
_SAMPLE = 2_000
# A trait is a step and its end. Classes and bare steps stand in for the step, above any real one.
_IS_A, _UNDER, _HAS_STEP = (1 << 30) + np.arange(3)
# Most ends are a node's alone, and say little of its kind.
_END_WEIGHT = 0.4

_frequencies: WeakKeyDictionary[KnowledgeGraph, tuple[Array, Array]] = WeakKeyDictionary()


class Profiles(NamedTuple):
    """Sparse rows of unit length, one per node."""

    rows: Array
    traits: Array
    values: Array
    size: int

    def mixed(self, weights: Array) -> tuple[Array, Array]:
        """The weighted sum of the rows: its traits, sorted, and their values."""
        traits, places = np.unique(self.traits, return_inverse=True)
        return traits, np.bincount(places, self.values * weights[self.rows], len(traits))

    def dot(self, traits: Array, values: Array) -> Array:
        return np.bincount(self.rows, self.values * lookup(traits, values, self.traits), self.size)

    def dot_within(self, groups: Array, weights: Array) -> Array:
        """Each row's product with the weighted sum of the rows of its own group."""
        traits = np.unique(self.traits, return_inverse=True)[1]
        places = np.unique(pack(groups[self.rows], traits), return_inverse=True)[1]
        sums = np.bincount(places, self.values * weights[self.rows])
        return np.bincount(self.rows, self.values * sums[places], self.size)


def profiles(graph: KnowledgeGraph, nodes: Array) -> Profiles:
    rows, traits = _traits(graph, nodes)
    values = -np.log(np.maximum(lookup(*_trait_frequencies(graph), traits), 1 / _SAMPLE))
    values[traits >> 32 < _IS_A] *= _END_WEIGHT
    # A node with fifty classes and three facts is told as much by its facts as by its classes.
    aspects = 3 * rows + np.digitize(traits >> 32, [_IS_A, _HAS_STEP])
    values /= np.bincount(aspects)[aspects] ** 0.25
    return Profiles(rows, traits, values / np.sqrt(np.bincount(rows, values**2))[rows], len(nodes))


def _traits(graph: KnowledgeGraph, nodes: Array) -> tuple[Array, Array]:
    owners, steps, sizes = graph.facts.fans(nodes)
    small = np.flatnonzero(sizes <= _LARGEST_FAN)
    places, ends = graph.follow(nodes[owners[small]], steps[small])
    typed, classes = graph.classes_of(nodes)
    below, ancestors = closure(graph.superclasses, *graph.superclasses.take(nodes, "node"))
    kinds = [np.full(len(typed), _IS_A), np.full(len(below), _UNDER), np.full(len(owners), _HAS_STEP)]
    return (
        np.concatenate([typed, below, owners, owners[small[places]]]),
        pack(
            np.concatenate([*kinds, steps[small[places]]]), np.concatenate([classes, ancestors, steps, ends])
        ),
    )


def _trait_frequencies(graph: KnowledgeGraph) -> tuple[Array, Array]:
    """From a sample, which is drawn by hash so as not to depend on how the graph is layered."""
    if graph not in _frequencies:
        hashes = graph.nodes.hashes.whole()
        sample = strongest(hashes, hashes, _SAMPLE)
        traits, counts = np.unique(_traits(graph, sample)[1], return_counts=True)
        _frequencies[graph] = traits, counts / (len(sample) + 1)
    return _frequencies[graph]
