"""How far graph nodes are of one kind: the cosine of their classes and facts, each weighed by its rarity."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import pack, sums_by, tally
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph, closure
from suchlike.expansion.graphs.memory import remembered
from suchlike.expansion.graphs.selection import lookup

_LARGEST_FAN = 16
_SAMPLE = 2_000
# A trait is a step and its end. Classes and bare steps stand in for the step, above any real one.
_IS_A, _UNDER, _HAS_STEP = (1 << 30) + np.arange(3)
# Most ends are a node's alone, and say little of its kind.
_END_WEIGHT = 0.4


class Profiles:
    """Sparse rows of unit length, one per node. The nodes come in groups, such as the senses of one name."""

    def __init__(self, graph: KnowledgeGraph, nodes: Array, groups: Array) -> None:
        self._size, (self._rows, traits) = len(nodes), _traits(graph, nodes)
        known, self._traits, _ = sums_by(traits, None)
        common, frequencies = _trait_frequencies(graph)
        values = -np.log(np.maximum(lookup(common, frequencies, known), 1 / _SAMPLE))
        values[known >> 32 < _IS_A] *= _END_WEIGHT
        # A node with fifty classes and three facts is told as much by its facts as by its classes.
        aspects = 3 * self._rows + np.digitize(known >> 32, [_IS_A, _HAS_STEP])[self._traits]
        values = values[self._traits] * (np.maximum(np.bincount(aspects), 1) ** -0.25)[aspects]
        self._values = values / np.sqrt(np.bincount(self._rows, values**2))[self._rows]
        self._of_group = sums_by(pack(groups[self._rows], self._traits), None)[1]
        self.has_traits = np.bincount(self._rows, minlength=len(nodes)) > 0

    def with_others(self, weights: Array) -> Array:
        """Each row's product with the weighted sum of the rows of the other groups."""
        held = self._values * weights[self._rows]
        by_all, by_own = (np.bincount(some, held)[some] for some in (self._traits, self._of_group))
        return np.bincount(self._rows, self._values * (by_all - by_own), self._size)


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


@remembered(1)
def _trait_frequencies(graph: KnowledgeGraph) -> tuple[Array, Array]:
    """From a sample, which is drawn by hash so as not to depend on how the graph is layered."""
    sample = graph.greatest_hashes(_SAMPLE)
    traits, counts = tally(_traits(graph, sample)[1])
    return traits, counts / (len(sample) + 1)
