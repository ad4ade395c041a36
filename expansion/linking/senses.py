"""Which of the things that share a name is meant, judged by the other seeds.

Beside Texas and Ohio, Georgia is the state; beside Armenia and Spain, the country.
"""

from collections.abc import Sequence

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct, pack, unpack
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.node_names import ALIAS, OWN_NAME

_MOST_SENSES = 16
_LARGEST_FAN = 64
_ROUNDS = 8
_DECISIVENESS = 40
# The fit with the other seeds runs from 0 to 1. These are on the same scale.
_FAME_WEIGHT = 0.015
_OWN_NAME_WEIGHT = 0.1


def choose_senses(graph: KnowledgeGraph, senses: Sequence[Array]) -> list[Array]:
    """Each seed's possible nodes, best first."""
    if all(len(nodes) < 2 for nodes in senses):
        return list(senses)
    counts = [len(nodes) for nodes in senses]
    nodes, seed_of = np.concatenate(senses), np.repeat(np.arange(len(senses)), counts)
    prior = _priors(graph, nodes, seed_of)
    order = np.lexsort((graph.tiebreak(nodes), -prior, seed_of))
    nodes, prior = nodes[order], prior[order]
    heads = np.arange(len(nodes)) - np.searchsorted(seed_of, seed_of) < _MOST_SENSES
    scores = np.full(len(nodes), -np.inf)
    scores[heads] = _joint_scores(graph, nodes[heads], seed_of[heads], prior[heads])
    return np.split(nodes[np.lexsort((-scores, seed_of))], np.cumsum(counts)[:-1])


def _priors(graph: KnowledgeGraph, nodes: Array, seed_of: Array) -> Array:
    """Out of context, a name means the best-known thing that bears it as its own."""
    prior: Array = _FAME_WEIGHT * np.log1p(graph.facts.lengths(nodes) + (graph.types.lengths(nodes) > 0))
    # The name that was typed is the key that all of a seed's senses share.
    owners, keys = graph.keys_of(nodes)
    pairs, bearers = np.unique(pack(seed_of[owners], keys), return_counts=True)
    shared = pairs[bearers == np.bincount(seed_of)[unpack(pairs)[0]]]
    for weakest in (OWN_NAME, ALIAS):
        owners, keys = graph.keys_of(nodes, weakest)
        prior[distinct(owners[among(pack(seed_of[owners], keys), shared)])] += _OWN_NAME_WEIGHT / 2
    return prior


class _Aspect:
    """Traits of one kind, with which senses are compared by cosine."""

    def __init__(self, seed_of: Array, rows: Array, traits: Array) -> None:
        self._rows = rows
        self._values = np.bincount(rows)[rows] ** -0.5
        self._traits = np.unique(traits, return_inverse=True)[1]
        self._seed_traits = np.unique(pack(seed_of[rows], self._traits), return_inverse=True)[1]

    def likeness(self, belief: Array) -> Array:
        """Each sense's cosines with the senses of the other seeds, summed by the belief in those."""
        held = self._values * belief[self._rows]
        by_all, by_own = (np.bincount(groups, held)[groups] for groups in (self._traits, self._seed_traits))
        return np.bincount(self._rows, self._values * (by_all - by_own), len(belief))


def _traits(graph: KnowledgeGraph, nodes: Array) -> list[tuple[Array, Array]]:
    """Classes, kinds of link, and links with their ends, each with its position in `nodes`."""
    owners, steps, sizes = graph.facts.fans(nodes)
    small = np.flatnonzero(sizes <= _LARGEST_FAN)
    places, ends = graph.follow(nodes[owners[small]], steps[small])
    return [
        graph.classes_of(nodes),
        (owners, steps),
        (owners[small[places]], pack(steps[small[places]], ends)),
    ]


def _joint_scores(graph: KnowledgeGraph, nodes: Array, seed_of: Array, prior: Array) -> Array:
    """Start undecided, and let each seed lean, round by round, towards the senses that fit the others'."""
    aspects = [_Aspect(seed_of, *traits) for traits in _traits(graph, nodes)]
    comparisons = len(aspects) * max(len(distinct(seed_of)) - 1, 1)
    belief = 1 / np.bincount(seed_of)[seed_of]
    for _ in range(_ROUNDS):
        scores: Array = prior + sum(aspect.likeness(belief) for aspect in aspects) / comparisons
        leaning = np.exp(scores * _DECISIVENESS)
        # Going half way keeps two seeds from swapping senses for ever.
        belief = (belief + leaning / np.bincount(seed_of, leaning)[seed_of]) / 2
    return scores.astype(np.float32)
