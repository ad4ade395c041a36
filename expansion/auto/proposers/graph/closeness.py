"""How close a graph's candidates are to the seeds in general: the clue left when facts are missing."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import numbered
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.selection import lookup

_LARGEST_DEGREE = 400
_FACTS_PER_STEP = 8_000


def kinship(graph: KnowledgeGraph, nodes: Array, seeds: Array) -> Array:
    """The mean cosine with the seeds (positions in `nodes`), on types and kinds of fact, by rarity."""
    linked, steps, _ = graph.facts.fans(nodes)
    typed, classes = graph.types.take(nodes, "node")
    owners = np.concatenate([linked, typed])
    _, traits = numbered(np.concatenate([steps, classes + 2 * len(graph.relations)]))
    bearers = np.bincount(traits)
    values = np.log(4 * len(nodes) / bearers)[traits]
    values /= np.sqrt(np.bincount(owners, values**2))[owners]
    is_seed = np.isin(np.arange(len(nodes)), seeds)
    of_seeds = np.bincount(traits, values * is_seed[owners], len(bearers)) / len(seeds)
    return np.bincount(owners, values * of_seeds[traits], len(nodes))


class Nearness:
    """A walk from the seeds over facts of any relation, in either direction."""

    def __init__(self, graph: KnowledgeGraph, seeds: Array) -> None:
        self._steps = [_step(graph, seeds, 1 / len(seeds) / np.sqrt(graph.facts.lengths(seeds) + 1))]
        for spreading in (0.7, 1):
            reached, flow = self._steps[-1]
            self._steps.append(_step(graph, reached, flow / graph.facts.lengths(reached) ** spreading))

    def of(self, nodes: Array) -> Array:
        """Two rows, on a logarithmic scale from zero: what arrives within two steps, and at the third."""
        first, second, third = (lookup(reached, flow, nodes) for reached, flow in self._steps)
        nearness: Array = np.log1p(1e4 * np.array([0.5 * first + second, third]))
        return nearness


def _step(graph: KnowledgeGraph, nodes: Array, flow: Array) -> tuple[Array, Array]:
    """The strongest flows go on first, as far as the budget allows."""
    degrees = graph.facts.lengths(nodes)
    order = np.lexsort((graph.tiebreak(nodes), -flow.astype(np.float32)))
    order = order[degrees[order] <= _LARGEST_DEGREE]
    order = order[np.cumsum(degrees[order]) <= _FACTS_PER_STEP]
    owners, ends = graph.facts.take(nodes[order], "node")
    reached, places = numbered(ends)
    return reached, np.bincount(places, flow[order][owners], len(reached))
