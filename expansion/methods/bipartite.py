"""Iterative expansion on the entity–list graph.

Du, Yahaya, Li, Wang and Dong, "Domain-oriented Entity Set Extension Based on Bipartite Graph".
Score every entity by its similarity to the seeds and to the current set; let the set's size change for a
few rounds; then hold the size, and swap members until the set is the top of its own ranking.

    library.expand(["Ohio", "Texas"], method="bipartite", options=suchlike.Options(alpha=0.3))
"""

import numpy as np

from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.methods.list_ranking import (
    edge_weights,
    list_evidence,
    listed_ids,
    listed_seeds,
    require_lists,
)
from suchlike.expansion.options import Options
from suchlike.expansion.ranker import Query, Ranking, Sources, best_first, otsu_cut

# Entity–list–entity walks per batch, which bounds memory.
_BATCH_WALKS = 2_000_000


class Bipartite:
    def __init__(self, sources: Sources) -> None:
        self._graph = graph = require_lists(sources)
        printed = np.flatnonzero(graph.weights * graph.is_printed)
        self._printed = graph.only(printed) if graph.site_set_count else graph

    def rank(self, query: Query) -> Ranking:
        # The paper's graph is of the lists that pages print. Site sets serve where those lack a seed.
        are_printed = self._printed.degrees[listed_seeds(query.seeds)].all()
        search = _Search(self._printed if are_printed else self._graph, query)
        search.resize()
        search.swap()
        entities, scores = search.ranked()
        wanted = ~among(entities, search.seeds)
        inside = np.isin(entities, search.current.members)
        # After a cycle or the cap, the set is not quite the top of its own ranking. It still comes first.
        order = np.concatenate([np.flatnonzero(wanted & inside), np.flatnonzero(wanted & ~inside)])
        entities, scores = entities[order], np.minimum.accumulate(scores[order])
        return Ranking(
            entities,
            np.full(len(entities), MISSING),
            scores,
            cut=int((wanted & inside).sum()),
            explain=lambda position: search.explain(entities[position : position + 1]),
            quality=search.quality(),
        )


class _Search:
    """One entity's coherence is always 1, so Q(entity, X) orders entities as their mean similarity does."""

    def __init__(self, graph: ListGraph, query: Query) -> None:
        self._graph = graph
        self._options = query.options
        self._rejected = listed_ids(query.rejected)
        self.seeds = listed_seeds(query.seeds)
        self._to_seeds = SimilaritySums(graph, query.options, self.seeds)
        self.current = SimilaritySums(graph, query.options, self.seeds)

    def ranked(self) -> tuple[Array, Array]:
        """The entities with a score g above zero, best first. While the set is the seeds, g is Q1."""
        entities = distinct(np.concatenate([self._to_seeds.reached, self.current.reached]))
        gamma = self._options.gamma
        scores = gamma * self._to_seeds.mean(entities) + (1 - gamma) * self.current.mean(entities)
        kept = (scores > 0) & ~among(entities, self._rejected)
        entities, scores = entities[kept], scores[kept]
        order = best_first(scores, self._graph.tiebreak(entities))
        return entities[order], scores[order]

    def resize(self) -> None:
        for _ in range(1 + self._options.dynamic_rounds):
            entities, scores = self.ranked()
            self.current.become(entities[: self._options.set_size or otsu_cut(scores)])

    def swap(self) -> None:
        """The paper's loop can cycle. On a repeat or at the cap, the set with the best Q stays."""
        seen: dict[bytes, tuple[float, Array]] = {}
        while (key := np.sort(self.current.members).tobytes()) not in seen:
            members = self.current.members
            seen[key] = (self.quality(), members)
            entities, _ = self.ranked()
            inside = np.isin(entities, members)
            if inside[: len(members)].all():
                return
            if len(seen) > self._options.max_swaps:
                break
            # A member whose score has fallen to zero is not ranked at all, so it is the last.
            falling = np.concatenate([entities[inside], np.setdiff1d(members, entities[inside])])
            self.current.become(np.append(falling[:-1], entities[~inside][0]))
        self.current.become(max(seen.values(), key=lambda tried: np.float32(tried[0]))[1])

    def quality(self) -> float:
        """Eq. 6."""
        members, beta = self.current.members, self._options.beta
        return float(
            beta * self._to_seeds.mean(members).mean() + (1 - beta) * self.current.mean(members).mean()
        )

    def explain(self, candidate: Array) -> tuple[Evidence, ...]:
        """A list's share follows its part in the cosine."""
        graph, gamma = self._graph, self._options.gamma
        lists = distinct(graph.lists_of(candidate)[1])
        holders, others = graph.members.take(lists, "entity")
        pull = gamma * np.isin(others, self.seeds) / len(self.seeds)
        pull += (1 - gamma) * np.isin(others, self.current.members) / len(self.current.members)
        pull *= (others != candidate[0]) / graph.norms[others]
        strengths = np.bincount(holders, pull) * edge_weights(graph, lists, self._options) ** 2
        return list_evidence(graph, candidate, self.seeds, lists, strengths)


def similarities(graph: ListGraph, entities: Array, options: Options) -> tuple[Array, Array]:
    """For each pair of one of `entities` and an entity that shares a list with it: the latter, and Sim."""
    from scipy.sparse import csr_array

    owners, lists = graph.lists_of(entities)
    lists, list_places = np.unique(lists, return_inverse=True)
    holders, members = graph.members.take(lists, "entity")
    others, other_places = np.unique(members, return_inverse=True)
    # One product gives both: the real part counts shared lists, the imaginary part is the dot product.
    shares = 1 + 1j * edge_weights(graph, lists, options)[list_places] ** 2
    entity_lists = csr_array((shares, (owners, list_places)), shape=(len(entities), len(lists)))
    list_others = csr_array((np.ones(len(members)), (holders, other_places)), shape=(len(lists), len(others)))
    shared = (entity_lists @ list_others).tocoo()
    one, other = entities[shared.row], others[shared.col]
    jaccard = shared.data.real / (graph.degrees[one] + graph.degrees[other] - shared.data.real)
    cosine = shared.data.imag / (_norms(graph, one, options) * _norms(graph, other, options))
    return other, options.alpha * jaccard + (1 - options.alpha) * cosine


def _norms(graph: ListGraph, entities: Array, options: Options) -> Array:
    norms: Array = (
        np.sqrt(graph.degrees[entities]) if options.edge_weights == "unit" else graph.norms[entities]
    )
    return norms


class SimilaritySums:
    """For every entity, the sum of its similarities to the members of a set."""

    def __init__(self, graph: ListGraph, options: Options, members: Array) -> None:
        self._graph = graph
        self._options = options
        # The system hands out zeroed memory lazily, so only the entries reached cost anything.
        self._sums = np.zeros(len(graph.degrees))
        self._neighbours = np.zeros(len(graph.degrees), np.int32)
        self.members = np.empty(0, np.int64)
        self.reached = np.empty(0, np.int64)
        """The entities whose sum is above zero, sorted."""
        self.become(members)

    def mean(self, entities: Array) -> Array:
        means: Array = np.where(self._neighbours[entities] > 0, self._sums[entities], 0) / len(self.members)
        return means

    def become(self, members: Array) -> None:
        """Only the members that enter or leave cost work."""
        self._change(np.setdiff1d(members, self.members), 1)
        self._change(np.setdiff1d(self.members, members), -1)
        self.members = members
        self.reached = self.reached[self._neighbours[self.reached] > 0]

    def _change(self, entities: Array, sign: int) -> None:
        if not len(entities):
            return
        owners, lists = self._graph.lists_of(entities)
        walks = np.cumsum(np.bincount(owners, self._graph.members.lengths(lists), len(entities)))
        for batch in np.split(entities, np.flatnonzero(np.diff(walks // _BATCH_WALKS)) + 1):
            others, similarity = similarities(self._graph, batch, self._options)
            new = others[self._neighbours[others] == 0]
            if len(new):
                self.reached = distinct(np.concatenate([self.reached, new]))
            np.add.at(self._sums, others, sign * similarity)
            np.add.at(self._neighbours, others, np.int32(sign))
